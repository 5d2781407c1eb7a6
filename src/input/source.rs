//! What a running program asks of its input.

use std::ops::RangeInclusive;

use super::Pattern;
use crate::budget::Buffer;
use crate::diagnostics::{self, Diagnostic, Excerpt};
use crate::grid::{Contents, Legend, Palette, Shape};
use crate::kernels::Threads;
use crate::span::Span;

/// Where a run gets its input: a reader of text, or a generator that makes it up on demand.
pub trait Source {
    fn number(&mut self, request: &Request<'_>) -> Result<i64, Box<Diagnostic>>;

    fn word(&mut self, request: &Request<'_>) -> Result<Buffer<char>, Box<Diagnostic>>;

    /// The next line that is not blank, or what is left of this one.
    fn line(&mut self, request: &Request<'_>) -> Result<Buffer<char>, Box<Diagnostic>>;

    /// Starts on a line of this pattern. Each of its holes is then asked for in turn, by [`Self::number`],
    /// [`Self::word`] or, for a text, [`Self::line`], so that a range may use the names before it.
    fn pattern(&mut self, pattern: &Pattern, record: Option<Record>) -> Result<(), Box<Diagnostic>>;

    /// Whether a `read` with `[?]` has one more record. If not, the blank line that ends them is used up.
    fn has_record(&mut self, request: &RecordRequest) -> Result<bool, Box<Diagnostic>>;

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

    /// Called when the program has ended: the warnings about input that it may have misread, left unread or never got.
    fn finish(&mut self) -> Result<Vec<Diagnostic>, Box<Diagnostic>> {
        Ok(Vec::new())
    }

    /// Called when an error has stopped the program: that error, or one that names its cause in the input.
    fn explain(&mut self, error: Box<Diagnostic>) -> Box<Diagnostic> {
        error
    }
}

/// One name of a `read` statement.
#[derive(Clone, Debug)]
pub struct Request<'a> {
    pub name: &'a str,
    /// The name's place, which tells one `read` from another.
    pub span: Span,
    pub range: Option<RangeInclusive<i64>>,
    /// The words that `read word w in [...]` allows.
    pub choices: Option<&'a [&'a [char]]>,
    pub record: Option<Record>,
    pub place: Place,
}

/// One round of a `read` into lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    /// From 0.
    pub index: usize,
    /// `None` for `[?]`.
    pub count: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct RecordRequest {
    /// The statement's place.
    pub span: Span,
    /// The records that it has read so far.
    pub index: usize,
    /// Whether a record starts with a number, so that a line of only commas or semicolons is blank.
    pub starts_with_number: bool,
}

/// A name's position in its `read` statement.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub first: bool,
    pub last: bool,
}

/// How a grid is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A row a line, or a nested list where that cannot be mistaken for rows.
    Rows,
    /// As `Rows`, but `?` rows end at an empty line even if spaces are cells, and take that line.
    UntilBlank,
    List,
    Rle,
    Cells,
    Image,
    Npy,
}

pub struct GridRequest<'a> {
    /// Each size, `None` for `?`, with the place where the program gives it.
    pub sizes: &'a [(Option<usize>, Span)],
    pub legend: &'a Legend,
    pub form: Form,
    /// If given, it holds exactly the values of the closed legend.
    pub palette: Option<&'a Palette>,
    pub threads: &'a Threads,
    pub span: Span,
}

impl GridRequest<'_> {
    pub fn width_is_open(&self) -> bool {
        self.sizes.last().is_some_and(|(size, _)| size.is_none())
    }

    /// The shape of these sizes, unless it has too many cells.
    pub fn shape(&self, sizes: &[usize]) -> Result<Shape, Box<Diagnostic>> {
        let wide = || sizes.iter().map(|&size| size as u128).collect::<Vec<_>>();
        Shape::new(sizes).map_err(|_| diagnostics::too_many_cells(&wide(), self.span))
    }
}
