//! A traced run: its frames, each stored as what differs from the one before.

use unicode_width::UnicodeWidthChar;

use super::board::Board;
use super::look::Look;
use super::palette::Paint;
use super::track;
use crate::diagnostics::printable;
use crate::grid::{Format, Kind};
use crate::number::INF;

pub struct Recording {
    /// The program's name and the input's.
    pub name: String,
    pub lines: Vec<String>,
    pub coloring: Coloring,
    /// There is at least one.
    pub frames: Vec<Frame>,
    /// For each frame and each of the three [`Planes`].
    pub differences: Vec<[Vec<u8>; 3]>,
    /// What was left out, in sentences.
    pub notes: Vec<String>,
    pub failure: Option<Failure>,
}

/// What a program's cells hold and how they are drawn, whatever the input.
pub struct Coloring {
    pub format: Format,
    pub kinds: Vec<(Kind, Paint)>,
    /// The paint of empty space.
    pub ground: Paint,
    /// Whether the program uses the neighbourhood `axial`, whose cells are hexagons.
    pub is_axial: bool,
}

/// The error that ended the run. Its texts are safe to write to a terminal.
pub struct Failure {
    pub title: String,
    /// As the command reports it.
    pub report: String,
    /// The case that it came in, or 0 if that was before the first grid.
    pub case: u64,
    /// The program's line that it is about, from 0.
    pub line: Option<usize>,
    /// The frame that shows it, unless that is in a case which was not recorded.
    pub frame: Option<usize>,
    /// The coordinates of the cell that it is about, if there is one.
    pub cell: Option<Vec<i64>>,
}

/// Every text here is safe to write to a terminal.
#[derive(Clone, Default)]
pub struct Frame {
    pub board: Board,
    /// An index into [`Recording::lines`].
    pub line: usize,
    pub title: String,
    pub detail: String,
    /// The case and the rounds that the title does not name.
    pub context: String,
    pub legend: Vec<Key>,
    /// The names of the regions that [`Look::region`] flags.
    pub regions: Vec<String>,
    /// What the cells' numbers are, if they have any.
    pub number_name: Option<String>,
    /// How far a wave has come, while it spreads. Cells with greater numbers are not yet reached.
    pub front: Option<i64>,
    /// Whether its first region is a flood that has cubes only at a volume's far sides.
    pub is_cut_away: bool,
    /// The case that it belongs to, from 1, or 0 before the first grid.
    pub case: u64,
    /// The cells of a route, in stretches that a line may join.
    pub route: Vec<Vec<usize>>,
    /// The lines printed since the frame before.
    pub printed: Vec<String>,
    pub milliseconds: u32,
}

/// One entry of a legend.
#[derive(Clone)]
pub struct Key {
    pub paints: Vec<Paint>,
    pub label: String,
    /// What stands for it where there are no colours.
    pub mark: String,
}

impl Key {
    pub fn new(paint: Paint, label: impl Into<String>, mark: impl Into<String>) -> Self {
        Self { paints: vec![paint], label: label.into(), mark: mark.into() }
    }
}

/// The cells of one frame: their looks, their values, and their numbers as [`pack_number`] gives them.
pub type Planes = [Vec<u64>; 3];

/// Makes `inf` 0 and keeps small numbers small, so that both take few bytes.
pub fn pack_number(number: i64) -> u64 {
    if number == INF { 0 } else { (number << 1 ^ number >> 63) as u64 + 1 }
}

/// A value as the input would have it.
pub fn value_text(format: Format, value: i64) -> String {
    if format != Format::Chars {
        return value.to_string();
    }
    let symbol = u32::try_from(value).ok().and_then(char::from_u32);
    symbol.filter(|symbol| symbol.width().is_some_and(|width| width > 0)).map_or("?".into(), |symbol| {
        Some(printable(&symbol.to_string())).filter(|text| text.chars().count() == 1).unwrap_or("?".into())
    })
}

impl Recording {
    /// The cells of the largest board.
    pub fn most_cells(&self) -> usize {
        self.frames.iter().map(|frame| frame.board.cells()).max().unwrap_or(0)
    }

    /// The slices of the deepest grid, shown or not. It is at least 1.
    pub fn most_slices(&self) -> usize {
        self.frames.iter().map(|frame| frame.board.sizes.iter().rev().skip(2).product()).fold(1, usize::max)
    }

    /// At the frame of this index.
    pub fn cursor(&self, index: usize) -> Cursor<'_> {
        let mut cursor = Cursor { recording: self, index: 0, planes: [(); 3].map(|()| vec![0; self.most_cells()]) };
        cursor.flip(0);
        cursor.seek(index);
        cursor
    }
}

/// One frame with its cells, which can move to any other.
pub struct Cursor<'a> {
    pub recording: &'a Recording,
    index: usize,
    planes: Planes,
}

impl<'a> Cursor<'a> {
    pub fn index(&self) -> usize {
        self.index
    }

    pub fn frame(&self) -> &'a Frame {
        &self.recording.frames[self.index]
    }

    /// It stops at the last frame.
    pub fn seek(&mut self, index: usize) {
        let index = index.min(self.recording.frames.len() - 1);
        (self.index.min(index) + 1..=self.index.max(index)).for_each(|between| self.flip(between));
        self.index = index;
    }

    fn flip(&mut self, frame: usize) {
        for (plane, difference) in self.planes.iter_mut().zip(&self.recording.differences[frame]) {
            track::apply(plane, difference);
        }
    }

    pub fn look(&self, cell: usize) -> Look {
        Look(self.planes[0][cell])
    }

    pub fn value_text(&self, cell: usize) -> String {
        value_text(self.recording.coloring.format, self.planes[1][cell] as i64)
    }

    pub fn number(&self, cell: usize) -> Option<i64> {
        self.planes[2][cell].checked_sub(1).map(|folded| (folded >> 1) as i64 ^ -((folded & 1) as i64))
    }

    /// What to write on the cell if there is room.
    pub fn label(&self, cell: usize) -> Option<String> {
        match self.look(cell) {
            look if look.has(Look::SHOWS_NUMBER) => self.number(cell).map(|number| number.to_string()),
            look => look.has(Look::SHOWS_VALUE).then(|| self.value_text(cell)),
        }
    }

    /// The line of the program that the frame is about.
    pub fn source_line(&self) -> &'a str {
        self.recording.lines[self.frame().line].trim()
    }

    /// The last lines of the output so far.
    pub fn output(&self, lines: usize) -> Vec<&'a str> {
        let printed = self.recording.frames[..=self.index].iter().flat_map(|frame| &frame.printed);
        let mut last: Vec<&str> = printed.rev().take(lines).map(String::as_str).collect();
        last.reverse();
        last
    }
}
