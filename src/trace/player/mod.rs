//! The terminal player.

mod board;
mod screen;
mod terminal;

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use self::board::Colors;
use self::terminal::Terminal;
use super::recording::{Cursor, Recording};

/// How soon the screen is drawn again after the process has been suspended.
const LONGEST_WAIT: Duration = Duration::from_millis(200);
const SPEEDS: [f64; 7] = [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const USUAL_SPEED: usize = 3;

struct Player<'a> {
    cursor: Cursor<'a>,
    slice: usize,
    /// When to show the next frame. `None` while paused.
    due: Option<Instant>,
    /// An index into [`SPEEDS`].
    speed: usize,
    /// `None` under `NO_COLOR`.
    colors: Option<Colors>,
}

/// Whether standard output is a terminal that can move its cursor, and there is one to take keys from.
pub fn is_possible() -> bool {
    let has_keys = || cfg!(not(unix)) || io::stdin().is_terminal() || File::open("/dev/tty").is_ok();
    io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb") && has_keys()
}

/// Plays until the user leaves. With a frame to start at, it starts paused.
pub fn play(recording: &Recording, frame: Option<usize>, slice: usize) -> io::Result<()> {
    let terminal = Terminal::take()?;
    let cursor = recording.cursor(frame.unwrap_or(0));
    let slice = cursor.frame().board.shown_slice(slice).unwrap_or(slice);
    let mut player = Player { cursor, slice, due: None, speed: USUAL_SPEED, colors: Colors::of_environment() };
    player.keep_playing(frame.is_none());
    let mut is_stale = true;
    loop {
        // Keys that are already waiting come first, so that holding one down never builds up a queue.
        if (is_stale || terminal.was_wiped()) && !event::poll(Duration::from_millis(1))? {
            let screen = screen::draw(&player, crossterm::terminal::size()?)?;
            let mut output = io::stdout().lock();
            output.write_all(&screen).and_then(|()| output.flush())?;
            is_stale = false;
        }
        let wait = player.due.map_or(LONGEST_WAIT, |due| due.saturating_duration_since(Instant::now()));
        if event::poll(wait.clamp(Duration::from_millis(1), LONGEST_WAIT))? {
            is_stale = true;
            let Event::Key(key) = event::read()? else { continue };
            match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
                _ if key.kind == KeyEventKind::Release => {}
                (KeyCode::Char('q' | 'Q') | KeyCode::Esc, _) | (KeyCode::Char('c' | 'd'), true) => return Ok(()),
                (KeyCode::Char('z'), true) => terminal.suspend(),
                _ => player.press(key),
            }
        } else if player.due.is_some_and(|due| due <= Instant::now()) {
            player.cursor.seek(player.cursor.index() + 1);
            player.keep_playing(true);
            is_stale = true;
        }
    }
}

impl Player<'_> {
    fn is_at_end(&self) -> bool {
        self.cursor.index() + 1 == self.cursor.recording.frames.len()
    }

    /// The chosen slice may be past the last of this frame's board.
    fn shown_slice(&self) -> usize {
        self.slice.min(self.cursor.frame().board.shown[0].saturating_sub(1))
    }

    fn keep_playing(&mut self, plays: bool) {
        let time = Duration::from_millis(self.cursor.frame().milliseconds.into()).div_f64(SPEEDS[self.speed]);
        self.due = (plays && !self.is_at_end()).then(|| Instant::now() + time);
    }

    fn go_to(&mut self, frame: usize) {
        self.cursor.seek(frame);
        self.due = None;
    }

    fn press(&mut self, key: KeyEvent) {
        let index = self.cursor.index();
        match key.code {
            KeyCode::Char(' ' | 'p') | KeyCode::Enter => {
                if self.is_at_end() {
                    self.go_to(0);
                }
                self.keep_playing(self.due.is_none());
            }
            KeyCode::Left | KeyCode::Char('h') => self.go_to(index.saturating_sub(1)),
            KeyCode::Right | KeyCode::Char('l') => self.go_to(index + 1),
            KeyCode::PageUp => self.go_to(index.saturating_sub(10)),
            KeyCode::PageDown => self.go_to(index + 10),
            KeyCode::Home | KeyCode::Char('g') => self.go_to(0),
            KeyCode::End | KeyCode::Char('G') => self.go_to(usize::MAX),
            KeyCode::Up | KeyCode::Char('k') => self.slice = self.shown_slice().saturating_sub(1),
            KeyCode::Down | KeyCode::Char('j') => self.slice = self.shown_slice() + 1,
            KeyCode::Char('+' | '=') => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            KeyCode::Char('-') => self.speed = self.speed.saturating_sub(1),
            _ => {}
        }
    }
}
