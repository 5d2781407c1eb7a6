//! What a running program asks of its input.

use std::ops::RangeInclusive;

use crate::budget::Buffer;
use crate::diagnostics::{self, Diagnostic, Excerpt};
use crate::grid::{Contents, Legend, Palette, Shape};
use crate::kernels::Threads;
use crate::span::Span;

/// Where a run gets its input: a reader of text, or a generator that makes it up on demand.
pub trait Source {
    fn number(&mut self, request: &Request<'_>) -> Result<i64, Box<Diagnostic>>;

    fn word(&mut self, request: &Request<'_>) -> Result<Buffer<char>, Box<Diagnostic>>;

    /// The contents are coded if the request has a palette, and plain otherwise.
    fn grid(&mut self, request: &GridRequest<'_>) -> Result<(Shape, Contents), Box<Diagnostic>>;

    /// Whether only blanks and line ends are left. It uses up nothing that a later request could see.
    fn at_end(&mut self, span: Span) -> Result<bool, Box<Diagnostic>>;

    /// A number that grows whenever a request uses up input.
    fn position(&self) -> u64;

    /// The last thing read, for a failed `require` to show.
    fn last_read(&self) -> Option<Excerpt> {
        None
    }

    /// Called when the program has ended: the warning about input that it left unread or never got, if any.
    fn finish(&mut self) -> Result<Option<Diagnostic>, Box<Diagnostic>> {
        Ok(None)
    }
}

/// One name of a `read` statement.
#[derive(Clone, Debug)]
pub struct Request<'a> {
    pub name: &'a str,
    /// The name's place, which tells one `read` from another.
    pub span: Span,
    pub range: Option<RangeInclusive<i64>>,
    /// For `read x[n]`: which record, from 0, of how many.
    pub record: Option<(usize, usize)>,
    pub place: Place,
}

/// A name's position in its `read` statement.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub first: bool,
    pub last: bool,
}

pub struct GridRequest<'a> {
    /// Each size, `None` for `?`, with the place where the program gives it.
    pub sizes: &'a [(Option<usize>, Span)],
    pub legend: &'a Legend,
    /// If given, it holds exactly the values of the closed legend.
    pub palette: Option<&'a Palette>,
    pub threads: &'a Threads,
    pub span: Span,
}

impl GridRequest<'_> {
    /// The shape of these sizes, unless it has too many cells.
    pub fn shape(&self, sizes: &[usize]) -> Result<Shape, Box<Diagnostic>> {
        let wide = || sizes.iter().map(|&size| size as u128).collect::<Vec<_>>();
        Shape::new(sizes).map_err(|_| diagnostics::too_many_cells(&wide(), self.span))
    }
}
