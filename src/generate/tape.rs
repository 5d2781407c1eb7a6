//! An input as the things that a program read, which can be edited and then written as text.

use std::fmt::Write;

use crate::budget::growth;
use crate::diagnostics::Diagnostic;
use crate::grid::{Axes, Contents, Format, Shape};
use crate::input::{GridRequest, Store};
use crate::span::Span;

/// A blank, a number, and the line ends that may follow it.
const LONGEST_CELL_BYTES: usize = 24;
/// The rounds that each number, letter or cell of an input may take.
const ROUNDS_PER_ITEM: u64 = 16;
/// A larger count of rounds is meant to be cut short by a cycle.
pub const LONGEST_COUNT: u64 = 1 << 24;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tape(pub Vec<Entry>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The place in the program that asked for it.
    pub span: Span,
    pub item: Item,
    /// Whether a line end follows a number or word.
    pub ends_line: bool,
    /// Whether it is there to end a loop.
    pub is_sentinel: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    /// `simplest` is as near to zero as the number may be brought.
    Number {
        value: i64,
        simplest: i64,
    },
    Word(Vec<char>),
    Grid(Box<Cells>),
    /// What `eof` said.
    AtEnd(bool),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cells {
    pub sizes: Axes<usize>,
    /// For each axis, whether its size is `?`.
    pub open: Axes<bool>,
    /// In reading order.
    pub values: Vec<i64>,
}

impl Cells {
    pub fn width(&self) -> usize {
        self.sizes[self.sizes.len() - 1]
    }

    /// The grid as a source hands it to the engine.
    pub fn deliver(&self, request: &GridRequest<'_>) -> Result<(Shape, Contents), Box<Diagnostic>> {
        let shape = request.shape(&self.sizes)?;
        let mut store = Store::new(request.palette, Some(shape.rows()));
        self.values.chunks(self.width().max(1)).try_for_each(|row| store.push(row))?;
        Ok((shape, store.finish()?))
    }

    fn write(&self, format: Format, text: &mut String) {
        let height = self.sizes.iter().rev().nth(1).copied().unwrap_or(1);
        let parts_slices = self.open.iter().rev().skip(1).any(|&open| open);
        for (index, row) in self.values.chunks(self.width().max(1)).enumerate() {
            if parts_slices && index > 0 && index % height == 0 {
                text.push('\n');
            }
            for (column, &value) in row.iter().enumerate() {
                text.reserve_exact(growth(text.len(), text.capacity(), LONGEST_CELL_BYTES));
                match format {
                    Format::Chars => text.extend(char::from_u32(value as u32)),
                    Format::Numbers if column > 0 => _ = write!(text, " {value}"),
                    _ => _ = write!(text, "{value}"),
                }
            }
            text.push('\n');
        }
    }
}

impl Item {
    /// Its numbers, letters or cells.
    pub fn parts(&self) -> usize {
        match self {
            Self::Number { .. } => 1,
            Self::Word(word) => word.len(),
            Self::Grid(cells) => cells.values.len(),
            Self::AtEnd(_) => 0,
        }
    }

    pub fn cells(&self) -> Option<&Cells> {
        if let Self::Grid(cells) = self { Some(cells) } else { None }
    }
}

impl Tape {
    /// What `eof` last said, if nothing has been read since.
    pub fn standing_answer(&self) -> Option<bool> {
        if let Item::AtEnd(at_end) = self.0.last()?.item { Some(at_end) } else { None }
    }

    /// The rounds of all loops that this input could reasonably ask for. Any number may be a count of them.
    pub fn rounds(&self) -> u64 {
        let share = |entry: &Entry| match &entry.item {
            Item::Number { value, .. } => value.unsigned_abs().min(LONGEST_COUNT) * 2 + ROUNDS_PER_ITEM,
            Item::Word(word) => word.len() as u64 * ROUNDS_PER_ITEM,
            Item::Grid(cells) => cells.values.len() as u64 * ROUNDS_PER_ITEM,
            Item::AtEnd(_) => 0,
        };
        self.0.iter().map(share).sum::<u64>().min(4 * LONGEST_COUNT).next_power_of_two()
    }

    pub fn text(&self, format: Format) -> String {
        let mut text = String::new();
        let mut needs_blank_line = false;
        for entry in self.0.iter().filter(|entry| !matches!(entry.item, Item::AtEnd(_))) {
            if std::mem::take(&mut needs_blank_line) {
                text.push('\n');
            }
            let end = if entry.ends_line { '\n' } else { ' ' };
            match &entry.item {
                Item::Number { value, .. } => _ = write!(text, "{value}{end}"),
                Item::Word(word) => text.extend(word.iter().chain([&end])),
                Item::Grid(cells) => {
                    cells.write(format, &mut text);
                    needs_blank_line = cells.open.iter().rev().nth(1) == Some(&true);
                }
                Item::AtEnd(_) => {}
            }
        }
        text
    }
}
