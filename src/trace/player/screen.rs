//! Laying out the player's screen.

use std::io;

use crossterm::style::{Print, Stylize};
use crossterm::terminal::{BeginSynchronizedUpdate, Clear, ClearType, EndSynchronizedUpdate};
use crossterm::{cursor, queue};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{Player, SPEEDS, board};
use crate::trace::text;

const OUTPUT_LINES: usize = 2;
const LEGEND_LINES: usize = 2;
/// For a terminal that does not know its size.
const USUAL_SIZE: (usize, usize) = (80, 24);

/// The bytes that replace what is on the screen.
pub fn draw(player: &Player<'_>, (width, height): (u16, u16)) -> io::Result<Vec<u8>> {
    let (width, height) = if width == 0 || height == 0 { USUAL_SIZE } else { (width.into(), height.into()) };
    let (cursor, frame) = (&player.cursor, player.cursor.frame());
    let heading = clipped(&text::heading(cursor), width);
    let mut lines = vec![
        if player.colors.is_some() { heading.bold().to_string() } else { heading },
        clipped(&format!("line {}: {}", frame.line + 1, cursor.source_line()), width),
    ];

    let mut below = legend(player, width);
    below.resize(LEGEND_LINES, String::new());
    below.extend(cursor.output(OUTPUT_LINES).iter().map(|line| clipped(&format!("> {line}"), width)));
    below.resize(LEGEND_LINES + OUTPUT_LINES, String::new());
    below.extend(cursor.recording.notes.iter().map(|note| clipped(note, width)));

    let room = height.saturating_sub(lines.len() + below.len() + 2).max(1);
    let (board, stride) = board::lines(cursor, player.shown_slice(), player.colors, (width, room));
    lines.extend(board.into_iter().chain(below));
    lines.resize(height.saturating_sub(2), String::new());
    let slice_keys = if frame.board.shown[0] > 1 { "  ↑↓ slice" } else { "" };
    let keys = format!("space play/pause  ←→ step{slice_keys}  home/end  +/- speed  q quit");
    lines.extend([status(player, stride), keys].map(|line| clipped(&line, width)));

    let mut bytes = Vec::new();
    queue!(bytes, BeginSynchronizedUpdate)?;
    for (row, line) in lines.iter().take(height).enumerate() {
        queue!(bytes, cursor::MoveTo(0, row as u16), Clear(ClearType::CurrentLine), Print(line))?;
    }
    queue!(bytes, EndSynchronizedUpdate)?;
    Ok(bytes)
}

fn status(player: &Player<'_>, stride: usize) -> String {
    let (cursor, board) = (&player.cursor, &player.cursor.frame().board);
    let state = if player.due.is_some() { "playing" } else { "paused" };
    let mut parts = vec![format!("frame {} of {}", cursor.index() + 1, cursor.recording.frames.len()), state.into()];
    parts.extend((SPEEDS[player.speed] != 1.0).then(|| format!("speed ×{}", SPEEDS[player.speed])));
    parts.extend((board.shown[0] > 1).then(|| board.slice_name(player.shown_slice())));
    parts.extend((stride > 1).then(|| format!("1 row and column in {stride}, to fit")));
    parts.join(" · ")
}

fn legend(player: &Player<'_>, width: usize) -> Vec<String> {
    // Each with the columns that it takes.
    let entries: Vec<(String, usize)> = match player.colors {
        None => text::legend(&player.cursor).into_iter().map(|entry| (entry.clone(), entry.width())).collect(),
        Some(colors) => (player.cursor.frame().legend.iter())
            .map(|key| {
                let block = if key.paints.len() == 1 { "  " } else { " " };
                let swatch: String = key.paints.iter().map(|&paint| block.on(colors.of(paint)).to_string()).collect();
                (format!("{swatch} {}", key.label), block.len() * key.paints.len() + 1 + key.label.width())
            })
            .collect(),
    };
    let (mut lines, mut used) = (Vec::<String>::new(), 0);
    for (entry, columns) in entries {
        match lines.last_mut() {
            Some(line) if used + 2 + columns <= width => {
                *line += &format!("  {entry}");
                used += 2 + columns;
            }
            _ => {
                lines.push(entry);
                used = columns;
            }
        }
    }
    lines
}

fn clipped(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.into();
    }
    let mut used = 0;
    let fits = |character: &char| {
        used += character.width().unwrap_or(0);
        used < width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}
