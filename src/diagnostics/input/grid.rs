//! Rows and slices that do not fit a grid's sizes.

use std::ops::Range;

use super::{CellProblem, LastRead, SEND_INPUT, counted, input_error};
use crate::diagnostics::{Diagnostic, Excerpt};
use crate::grid::{Format, Kind, Legend};
use crate::span::Span;

#[derive(Clone, Debug)]
pub enum GridProblem {
    /// `column` counts cells from 0, and `bytes` is the cell's place in the line.
    Cell {
        problem: CellProblem,
        column: usize,
        bytes: Range<usize>,
    },
    /// With `digit_run`, the cells found are the digits of one number.
    RowLength {
        found: usize,
        expected: usize,
        digit_run: bool,
    },
    /// A first row of `?` width that holds only what is skipped.
    NoCells,
    /// A field of several digits beside a shorter one, in a row of digits.
    UnevenField,
    /// A first row of `?` width that could be one number or a digit a cell.
    DigitRun,
    MissingRows {
        found: usize,
        expected: usize,
    },
    MissingSlices {
        found: usize,
        expected: usize,
    },
    /// `slice` counts from 0.
    SliceHeight {
        slice: usize,
        found: usize,
        expected: usize,
    },
    UnevenSlices {
        slices: usize,
        volumes: usize,
    },
}

/// A grid that is being read.
pub struct GridReading<'a> {
    /// `None` is a `?`.
    pub sizes: &'a [(Option<usize>, Span)],
    pub legend: &'a Legend,
    pub span: Span,
    pub after: LastRead,
    /// The rows read so far, in all slices.
    pub row: usize,
    /// The number of the first row's line.
    pub first_line: usize,
    /// The line that holds the problem, if one does.
    pub line: &'a [u8],
}

impl GridReading<'_> {
    pub fn diagnose(&self, problem: GridProblem, excerpt: Option<Excerpt>) -> Box<Diagnostic> {
        let has_sizes = self.sizes.iter().all(|(size, _)| size.is_some());
        let may_be_absent = match problem {
            GridProblem::Cell { column, .. } => column <= 1,
            GridProblem::RowLength { .. } | GridProblem::MissingRows { found: 0, .. } => true,
            _ => false,
        };
        let mut diagnostic = self.worded(problem, excerpt);
        if has_sizes && may_be_absent && self.row == 0 {
            let is_blank = |kind: &&Kind| kind.holds('.' as i64) || kind.holds(0);
            let kind = self.legend.kinds.iter().find(is_blank).or(self.legend.kinds.first());
            let plain = if self.legend.format == Format::Chars { "'.'" } else { "0" };
            let filling = kind.map_or(plain, |kind| &kind.name);
            diagnostic.help +=
                &format!("\nif the input holds no grid, end the `grid` statement with `filled {filling}`");
        }
        diagnostic
    }

    fn worded(&self, problem: GridProblem, excerpt: Option<Excerpt>) -> Box<Diagnostic> {
        Box::new(match problem {
            GridProblem::Cell { problem, column, bytes } => self.bad_cell(problem, column, bytes, excerpt),
            GridProblem::RowLength { found, expected, digit_run } => {
                self.row_length(found, expected, digit_run, excerpt)
            }
            GridProblem::NoCells => input_error("E0607", "the first row has no cells")
                .showing(excerpt, "nothing here is a cell")
                .with_label(self.size(0).1, "the first row sets this width")
                .with_help("remove the line"),
            GridProblem::UnevenField => input_error(
                "E0618",
                format!("{} has fields of several digits, but a cell is one digit", self.row_name()),
            )
            .showing(excerpt, "one cell or several?")
            .with_label(self.span, "the cells are digits")
            .with_help("write `of numbers` for a number a field, or give the width for a digit a cell"),
            GridProblem::DigitRun => input_error("E0610", "the first row could be one number, or a digit a cell")
                .showing(excerpt, "one cell or several?")
                .with_label(self.size(0).1, "the width is not given")
                .with_help("write `of digits` after the sizes for a digit a cell, or `by 1` for one number a row"),
            GridProblem::MissingRows { found, expected } => self.missing_rows(found, expected, excerpt),
            GridProblem::MissingSlices { found, expected } => {
                input_error("E0608", format!("the input ends after {found} of the grid's {expected} slices"))
                    .showing(excerpt, "nothing comes after this")
                    .with_label(self.size(1).1, "each slice runs to a blank line")
                    .with_help("check that the input is complete, and that a blank line parts each slice from the next")
            }
            GridProblem::SliceHeight { slice, found, expected } => {
                let message =
                    format!("slice {} has {}, but the first has {expected}", slice + 1, counted(found, "row"));
                input_error("E0611", message)
                    .showing(excerpt, "the slice ends with this row")
                    .with_label(self.size(1).1, "each slice runs to a blank line")
                    .with_help("look for a missing row, or for a blank line that is missing or out of place")
            }
            GridProblem::UnevenSlices { slices, volumes } => input_error(
                "E0611",
                format!("{} cannot be shared evenly among {volumes} volumes", counted(slices, "slice")),
            )
            .showing(excerpt, "the last slice ends with this row")
            .with_label(self.size(2).1, format!("the sizes before this multiply to {volumes}"))
            .with_help("look for a missing slice, or for a blank line that is missing or out of place"),
        })
    }

    /// A size by its place from the end, so 0 is the width. One that the grid lacks is 1.
    fn size(&self, place: usize) -> (Option<usize>, Span) {
        self.sizes.iter().rev().nth(place).copied().unwrap_or((Some(1), self.span))
    }

    pub(super) fn row_name(&self) -> String {
        match self.size(1).0 {
            Some(height @ 1..) if self.sizes.len() > 2 => {
                format!("row {} of slice {}", self.row % height + 1, self.row / height + 1)
            }
            _ => format!("row {}", self.row + 1),
        }
    }

    fn row_length(&self, found: usize, expected: usize, digit_run: bool, excerpt: Option<Excerpt>) -> Diagnostic {
        let has = counted(found, if digit_run { "digit" } else { "cell" });
        let message = format!("{} has {has}, but the grid is {expected} wide", self.row_name());
        let label = match found.checked_sub(expected) {
            Some(surplus) => format!("{} too many", counted(surplus, "cell")),
            None => format!("the row ends here, {} short", counted(expected - found, "cell")),
        };
        let diagnostic = input_error("E0607", message).showing(excerpt, label);
        let (width, span) = self.size(0);
        if width.is_none() {
            let first = self.first_line;
            let help = match self.row {
                1 if !self.has_missing_cells(found, expected) => format!(
                    "make the rows equally long; if line {first} is a title, skip it with `read line _`, and if it gives sizes, `read` them"
                ),
                _ => self.uneven_row_help(found, expected).into(),
            };
            return diagnostic.with_label(span, format!("line {first} made this {expected}")).with_help(help);
        }
        let diagnostic = diagnostic.with_label(span, format!("this is {expected}"));
        let outer = &self.sizes[..self.sizes.len() - 1];
        let cells = self.sizes.iter().map(|(size, _)| *size).product::<Option<usize>>();
        match outer.iter().rfind(|(size, _)| *size == Some(found)) {
            Some(&(_, other)) if self.row == 0 => diagnostic.with_label(other, format!("this is {found}")).with_help(
                "the sizes seem to be swapped: if the input gives the width first, `read` the names in that order",
            ),
            _ if self.row == 0 && cells == Some(found) => diagnostic.with_help(
                "the whole grid seems to be on one line: give each row its own, or use `read x[n]` and `filled x`",
            ),
            _ if self.row == 0 && self.legend.format == Format::Chars && found + 1 == 2 * expected => diagnostic
                .with_help(
                    "commas and semicolons are cells under `of chars`: use a legend without `of`, or remove them",
                ),
            _ => diagnostic.with_help(self.uneven_row_help(found, expected)),
        }
    }

    /// Whether a short row shows where its missing cells are: in spaces, or in an empty last field.
    fn has_missing_cells(&self, found: usize, expected: usize) -> bool {
        let has_spaces = self.legend.format == Format::Chars && self.line.trim_ascii_end().contains(&b' ');
        found < expected && (has_spaces || self.ends_in_empty_field())
    }

    fn ends_in_empty_field(&self) -> bool {
        matches!(self.line.last(), Some(b',' | b';' | b'\t'))
    }

    fn uneven_row_help(&self, found: usize, expected: usize) -> &'static str {
        let is_numbers = self.legend.format == Format::Numbers;
        match self.row {
            _ if found < expected && self.ends_in_empty_field() => "the row ends with an empty field: fill it in",
            _ if self.has_missing_cells(found, expected) => {
                "spaces are skipped; if they are cells, name them in the legend, as in `empty: ' '`"
            }
            0 if is_numbers && found < expected => {
                "check the width; if this line is more of the header, `read` its numbers before the grid"
            }
            0 => "check that the width is right, and that the sizes are read in the order that the input has them",
            _ if found == 2 * expected => "two rows seem to share this line: put a line end between them",
            _ if found < expected => "complete the row; if this line is not meant as a row, a row is missing before it",
            _ => "remove the extra cells: every row must be as long as the rows before it",
        }
    }

    fn missing_rows(&self, found: usize, expected: usize, excerpt: Option<Excerpt>) -> Diagnostic {
        let rows = counted(expected, "row");
        let (message, help) = match (self.size(2).0, self.after) {
            (_, LastRead::Nothing) if self.row == 0 => {
                (format!("the input is empty, but the grid needs {rows}"), SEND_INPUT)
            }
            (None, _) => (
                format!("the input ends after {found} of the last slice's {rows}"),
                "check that the input is complete, and that the number of rows is right",
            ),
            _ if found == 0 => (format!("the input ends before the grid's {rows}"), "check that the input is complete"),
            _ => (
                format!("the input ends after {found} of the grid's {rows}"),
                "check that the input is complete, and that the number of rows is right",
            ),
        };
        let outer = &self.sizes[..self.sizes.len() - 1];
        let span = outer.iter().map(|&(_, span)| span).reduce(Span::to).unwrap_or(self.span);
        input_error("E0608", message)
            .showing(excerpt, "nothing comes after this")
            .with_label(span, format!("this asks for {rows}"))
            .with_help(help)
    }
}
