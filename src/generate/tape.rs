//! An input as the things that a program read, which can be edited and then written as text.

use std::rc::Rc;

use crate::diagnostics::Diagnostic;
use crate::grid::{Axes, Contents, Shape};
use crate::input::{Form, GridRequest, Store};
use crate::span::Span;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tape(pub Vec<Entry>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The place in the program that asked for it.
    pub span: Span,
    pub item: Item,
    pub layout: Layout,
    /// Whether it is there to end a loop.
    pub is_sentinel: bool,
}

/// What follows a number or a word.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Layout {
    Space,
    LineEnd,
    /// In a pattern, the texts before it and after it.
    Between(Rc<[String; 2]>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Item {
    /// `simplest` is as near to zero as the number may be brought.
    Number {
        value: i64,
        simplest: i64,
    },
    /// Or a line, or a pattern's text.
    Word(Vec<char>),
    /// The line of a pattern that has no names.
    Literal(String),
    Grid(Box<Cells>),
    /// What `eof` said.
    AtEnd(bool),
    /// Whether a `[?]` has one more record.
    More(bool),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cells {
    pub sizes: Axes<usize>,
    /// For each axis, whether its size is `?`.
    pub open: Axes<bool>,
    pub form: Form,
    /// In reading order.
    pub values: Vec<i64>,
}

impl Entry {
    /// One that has a line to itself, or no text at all.
    pub fn alone(span: Span, item: Item) -> Self {
        Self { span, item, layout: Layout::LineEnd, is_sentinel: false }
    }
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
}

impl Item {
    /// Its numbers, letters or cells.
    pub fn parts(&self) -> usize {
        match self {
            Self::Number { .. } => 1,
            Self::Word(word) => word.len(),
            Self::Grid(cells) => cells.values.len(),
            Self::Literal(_) | Self::AtEnd(_) | Self::More(_) => 0,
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
}
