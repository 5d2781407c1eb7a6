//! Tells the user where a long run is, and when it is waiting for them.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::console;
use crate::Options;
use crate::engine::Progress;
use crate::lines::Lines;

/// A run that ends within this time shows nothing.
const PATIENCE: Duration = Duration::from_millis(1500);
const REFRESH: Duration = Duration::from_millis(200);

/// Counts each start and end of a wait for typing, so it is odd during one.
static TYPING: AtomicU64 = AtomicU64::new(0);

/// Input from a terminal.
pub struct Typed<R>(pub R);

impl<R: Read> Read for Typed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if TYPING.fetch_add(1, Relaxed) == 0 {
            let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
            console::say(format_args!("Waiting for input: type or paste it ({end} ends it), or name an input file."));
        }
        console::progress("");
        let result = self.0.read(buffer);
        TYPING.fetch_add(1, Relaxed);
        result
    }
}

/// Calls `run`, and meanwhile shows its progress through the program's text, where progress is shown at all.
pub fn watch<T>(text: &str, options: Options, run: impl FnOnce(&Options) -> T) -> T {
    if !console::shows_progress() {
        return run(&options);
    }
    let progress = Arc::new(Progress::default());
    let options = options.progress(Arc::clone(&progress));
    let (running, ended) = mpsc::channel::<()>();
    let report = move || {
        let (mut start, mut typing, lines) = (Instant::now(), 0, Lines::new(text));
        while ended.recv_timeout(REFRESH) == Err(RecvTimeoutError::Timeout) {
            if std::mem::replace(&mut typing, TYPING.load(Relaxed)) != typing || typing % 2 == 1 {
                start = Instant::now();
            }
            if start.elapsed() < PATIENCE {
                continue;
            }
            let round = match progress.round() {
                Some((round, Some(rounds))) => format!(", round {round} of {rounds}"),
                Some((round, None)) => format!(", round {round}"),
                None => String::new(),
            };
            let states = progress
                .states()
                .map_or_else(String::new, |(states, cost)| format!(", {states} states up to cost {cost}"));
            let (seconds, line) = (start.elapsed().as_secs(), lines.line_of(progress.statement()) + 1);
            console::progress(format_args!("running for {seconds} s: line {line}{round}{states}"));
        }
        console::progress("");
    };
    thread::scope(|scope| {
        // Without a thread to spare, the run goes on unwatched.
        let _ = thread::Builder::new().spawn_scoped(scope, report);
        let _running = running;
        run(&options)
    })
}
