//! Frames as plain text: the grid's own symbols, and beside them a mark for whatever is laid over each cell.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::look::{Look, MAX_REGIONS};
use super::palette::Paint;
use super::recording::{Cursor, Recording};
use crate::grid::Format;

/// On a wider board a number is cut to its last digit.
const WIDEST_WITH_WHOLE_NUMBERS: usize = 40;
const UNMARKED: &str = ".";

/// The notes, and then each frame or the chosen one, with all its slices or the chosen one.
pub fn frames(recording: &Recording, frame: Option<usize>, slice: Option<usize>) -> impl Iterator<Item = String> {
    let indices = frame.map_or(0..recording.frames.len(), |frame| frame..frame + 1);
    let mut cursor = recording.cursor(indices.start);
    recording.notes.iter().map(|note| format!("{note}\n")).chain(indices.map(move |index| {
        cursor.seek(index);
        lines(&cursor, slice).join("\n") + "\n\n"
    }))
}

fn lines(cursor: &Cursor<'_>, slice: Option<usize>) -> Vec<String> {
    let (frame, board) = (cursor.frame(), &cursor.frame().board);
    let mut lines = vec![
        format!("--- frame {} of {}: {}", cursor.index() + 1, cursor.recording.frames.len(), heading(cursor)),
        format!("line {}: {}", frame.line + 1, cursor.source_line()),
    ];
    let slices = slice.and_then(|slice| board.shown_slice(slice)).map_or(0..board.shown[0], |slice| slice..slice + 1);
    let panels = Panels::new(cursor, slices.clone(), 1);
    for slice in slices {
        lines.extend((board.sizes.len() > 2).then(|| format!("{}:", board.slice_name(slice))));
        lines.extend(panels.rows(slice));
    }
    let keys = legend(cursor);
    lines.extend((!keys.is_empty()).then(|| format!("key: {}", keys.join(", "))));
    lines.extend(frame.printed.iter().map(|line| format!("> {line}")));
    lines
}

/// Such as `Round 2, 5 cells changed (case 1 of 3)`.
pub fn heading(cursor: &Cursor<'_>) -> String {
    let frame = cursor.frame();
    let detail = if frame.detail.is_empty() { String::new() } else { format!(", {}", frame.detail) };
    let context = if frame.context.is_empty() { String::new() } else { format!(" ({})", frame.context) };
    format!("{}{detail}{context}", frame.title)
}

pub fn legend(cursor: &Cursor<'_>) -> Vec<String> {
    let marked = cursor.frame().legend.iter().filter(|key| !key.mark.is_empty());
    marked.map(|key| format!("[{}] {}", key.mark, key.label)).collect()
}

/// The values and the marks of some slices, in columns that line up.
pub struct Panels<'a> {
    cursor: &'a Cursor<'a>,
    /// One row and column in this many is shown.
    stride: usize,
    value_width: usize,
    /// 0 if no cell has a mark.
    mark_width: usize,
}

impl<'a> Panels<'a> {
    pub fn new(cursor: &'a Cursor<'a>, slices: Range<usize>, stride: usize) -> Self {
        let mut panels = Self { cursor, stride, value_width: 1, mark_width: 0 };
        for cell in slices.flat_map(|slice| panels.cells(slice)).flatten().collect::<Vec<_>>() {
            panels.value_width = panels.value_width.max(cursor.value_text(cell).width());
            panels.mark_width = panels.mark_width.max(panels.mark(cell).map_or(0, |mark| mark.len()));
        }
        panels
    }

    fn cells(&self, slice: usize) -> impl Iterator<Item = std::iter::StepBy<Range<usize>>> + use<'a> {
        let (board, stride) = (&self.cursor.frame().board, self.stride);
        let starts = (0..board.shown[1]).step_by(stride).map(move |row| board.index([slice, row, 0]));
        starts.map(move |start| (start..start + board.shown[2]).step_by(stride))
    }

    pub fn rows(&self, slice: usize) -> impl Iterator<Item = String> {
        let has_gaps = self.cursor.recording.coloring.format == Format::Numbers;
        self.cells(slice).map(move |cells| {
            let values = cells.clone().map(|cell| self.cursor.value_text(cell));
            let values = aligned(values, self.value_width, has_gaps);
            if self.mark_width == 0 {
                return values;
            }
            let marks = cells.map(|cell| self.mark(cell).unwrap_or(UNMARKED.into()));
            format!("{values}  |  {}", aligned(marks, self.mark_width, has_gaps || self.mark_width > 1))
        })
    }

    fn mark(&self, cell: usize) -> Option<String> {
        let (look, frame) = (self.cursor.look(cell), self.cursor.frame());
        let has_numbers = frame.number_name.is_some();
        let region =
            |index: &usize| [true, false].map(|on_ground| Paint::region(*index, on_ground)).contains(&look.paint());
        let symbol = match look.block_paint() {
            Paint::APPEARED => '+',
            Paint::VANISHED => '-',
            Paint::FRONT => '*',
            // A flood's front, as only a flood has both regions and numbers.
            paint if has_numbers && paint == Paint::region(0, false) => '*',
            Paint::START if has_numbers && look.has(Look::SOLID) => 'S',
            Paint::TARGET if has_numbers && look.has(Look::SOLID) => 'T',
            _ if look.has(Look::SHOWS_NUMBER) => {
                let number = self.cursor.number(cell)?;
                let is_whole = frame.board.shown[2] <= WIDEST_WITH_WHOLE_NUMBERS;
                return Some(if is_whole { number } else { (number % 10).abs() }.to_string());
            }
            _ => char::from(b'a' + (0..MAX_REGIONS).find(region)? as u8),
        };
        Some(symbol.into())
    }
}

fn aligned(cells: impl Iterator<Item = String>, width: usize, has_gaps: bool) -> String {
    let padded: Vec<String> = cells.map(|cell| " ".repeat(width.saturating_sub(cell.width())) + &cell).collect();
    padded.join(if has_gaps { " " } else { "" })
}
