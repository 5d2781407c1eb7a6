//! Reads rows into a store, each by the fastest path that can take it.

use std::ops::Range;

use super::doubts::Sample;
use super::packing::Packer;
use super::row::{Flaw, RowRules};
use super::shortcuts::Shortcuts;
use super::store::Store;
use super::text::Text;
use super::token::trimmed;
use super::{Form, GridRequest, plain_numbers};
use crate::budget::{self, Buffer};
use crate::diagnostics::{CellProblem, Diagnostic, Excerpt, GridProblem, GridReading, LastRead};
use crate::grid::Format;

/// What a blank line means among these rows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    IsSkipped,
    IsRow,
    Ends,
}

pub struct Rows<'a, 'input> {
    text: &'a mut Text<'input>,
    request: &'a GridRequest<'a>,
    rules: &'a RowRules<'a>,
    scratch: &'a mut Buffer<i64>,
    sample: &'a mut Sample,
    after: LastRead,
    /// Without one, the rows are only measured, and the width is that of the longest so far.
    store: Option<&'a mut Store>,
    packer: Packer<'a>,
    width: Option<usize>,
    count: usize,
    first_line: usize,
}

impl<'a, 'input> Rows<'a, 'input> {
    pub fn new(
        text: &'a mut Text<'input>,
        request: &'a GridRequest<'a>,
        rules: &'a RowRules<'a>,
        scratch: &'a mut Buffer<i64>,
        sample: &'a mut Sample,
        after: LastRead,
    ) -> Self {
        let packer = Packer::new(Shortcuts::ALL, request.threads);
        Self { text, request, rules, scratch, sample, after, store: None, packer, width: None, count: 0, first_line: 0 }
    }

    pub fn storing(self, store: &'a mut Store, width: Option<usize>, shortcuts: Shortcuts) -> Self {
        Self { store: Some(store), width, packer: Packer::new(shortcuts, self.request.threads), ..self }
    }

    pub fn spaces_are_cells(&self) -> bool {
        self.rules.spaces
    }

    /// Whether an empty line is one of the `?` rows, and does not end them.
    pub fn run_to_the_end(&self) -> bool {
        self.rules.spaces && self.request.sizes.len() == 2 && self.request.form != Form::UntilBlank
    }

    pub fn width(&self) -> Option<usize> {
        self.width
    }

    /// Skips at most this many blank lines, and tells whether the input goes on.
    pub fn skip_gaps(&mut self, mut most: usize) -> Result<bool, Box<Diagnostic>> {
        while let Some(length) = self.text.line()? {
            if most == 0 || !self.rules.is_gap(&self.text.ahead()[..length]) {
                return Ok(true);
            }
            self.text.advance(length);
            self.text.end_line();
            most -= 1;
        }
        Ok(false)
    }

    /// Moves past the blank line that ended the rows, without waiting for the line after it.
    pub fn skip_gap(&mut self) -> Result<(), Box<Diagnostic>> {
        if let Some(length) = self.text.line()?
            && self.rules.is_gap(&self.text.ahead()[..length])
        {
            self.text.advance(length);
            self.text.end_line();
        }
        Ok(())
    }

    /// Reads at most this many rows, and counts them.
    pub fn read(&mut self, most: usize, gap: Gap) -> Result<usize, Box<Diagnostic>> {
        let start = self.count;
        while self.count - start < most && self.skip_gaps(if gap == Gap::IsSkipped { usize::MAX } else { 0 })? {
            let length = self.text.line()?.unwrap_or(0);
            if gap == Gap::Ends && self.rules.is_gap(&self.text.ahead()[..length]) {
                break;
            }
            if self.count == 0 {
                self.first_line = self.text.line_number();
            }
            if gap == Gap::IsRow && most == usize::MAX {
                self.sample.note_open_row(self.text, length);
            }
            self.count += self.read_some(length, most - (self.count - start))?;
        }
        Ok(self.count - start)
    }

    /// Reads the row at the cursor, and perhaps some of those after it.
    fn read_some(&mut self, length: usize, most: usize) -> Result<usize, Box<Diagnostic>> {
        let width = match self.width {
            Some(width) if self.store.is_some() => width,
            longest => self.measure(length)?.max(longest.unwrap_or(0)),
        };
        self.width = Some(width);
        let mut rows = 1;
        let mut last_row = 0..length;
        if let Some(store) = &mut self.store {
            let packed = self.packer.pack(self.text, length, self.rules, width, most, store)?;
            if packed.rows == 0 {
                self.parse(length, width)?;
            } else {
                rows = packed.rows;
                last_row = packed.last_row;
            }
        }
        self.sample.note_rows(self.text.line_number(), &self.text.ahead()[..last_row.end]);
        self.text.pass_lines(rows - 1, last_row.start);
        self.text.take(last_row.len());
        self.text.end_line();
        Ok(rows)
    }

    /// The cells of the row at the cursor, for a width of `?`.
    fn measure(&mut self, length: usize) -> Result<usize, Box<Diagnostic>> {
        let line = &self.text.ahead()[..length];
        if self.rules.spaces
            && line.iter().all(|&byte| byte.is_ascii() && byte >= b' ' && !self.rules.parts_cells(byte))
            && !self.rules.has_quotes(line)
        {
            return Ok(length);
        }
        let run = self.rules.digit_run(line);
        if let Some(mark) = run.clone().filter(|_| !self.rules.has_only_digits()) {
            return Err(self.refuse(GridProblem::DigitRun, length, mark));
        }
        let mut cells = 0;
        match self.rules.scan(line, run.is_some(), |_, _| cells += 1) {
            Err(flaw) => Err(self.refuse_cell(flaw, cells, length)),
            Ok(()) if cells == 0 && !self.rules.spaces => Err(self.refuse(GridProblem::NoCells, length, 0..length)),
            Ok(()) => Ok(cells),
        }
    }

    /// Stores the row at the cursor by way of its values.
    fn parse(&mut self, length: usize, width: usize) -> Result<(), Box<Diagnostic>> {
        budget::spend(length.max(width))?;
        self.scratch.resize(width.min(length), 0)?;
        let is_plain = self.packer.shortcuts.fast_paths
            && self.rules.legend.format == Format::Numbers
            && (2..=length).contains(&width)
            && plain_numbers::parse_row(self.text.ahead_with_slack(), length, self.rules.legend, self.scratch);
        if !is_plain {
            self.parse_carefully(length, width)?;
        }
        Ok(self.store.as_mut().map_or(Ok(()), |store| store.push(self.scratch))?)
    }

    fn parse_carefully(&mut self, length: usize, width: usize) -> Result<(), Box<Diagnostic>> {
        let line = &self.text.ahead()[..length];
        let width_is_open = self.request.width_is_open();
        if width_is_open && let Some(mark) = self.rules.uneven_field(line) {
            return Err(self.refuse(GridProblem::UnevenField, length, mark));
        }
        // One number cannot fill a wider row, so there a run of any length is judged by its digits.
        let run = self.rules.digit_run(line).is_some() && (width != 1 || width_is_open && self.rules.has_only_digits());
        let (mut found, mut last, mut surplus) = (0, trimmed(line), None);
        let (values, spaces) = (&mut self.scratch[..], self.rules.spaces);
        let scanned = self.rules.scan(line, run, |value, place| {
            if found < width {
                values[found] = value;
            } else if !(spaces && value == i64::from(b' ')) {
                surplus = Some(surplus.as_ref().map_or(place.start, |surplus: &Range<usize>| surplus.start)..place.end);
            }
            (found, last) = (found + 1, place);
        });
        if let Err(flaw) = scanned {
            // A spreadsheet pads its rows to the length of a longer line, such as the header.
            let is_padding = flaw.problem == CellProblem::Separator && self.rules.is_gap(&line[flaw.mark.start..]);
            if !is_padding || width_is_open || found != width {
                return Err(self.refuse_cell(flaw, found, length));
            }
        }
        if let Some(mark) = surplus.or((found < width && !spaces).then_some(last)) {
            return Err(self.refuse(GridProblem::RowLength { found, expected: width, digit_run: run }, length, mark));
        }
        self.scratch.truncate(found);
        Ok(self.scratch.resize(width, b' '.into())?)
    }

    fn refuse_cell(&mut self, flaw: Flaw, column: usize, length: usize) -> Box<Diagnostic> {
        let problem = GridProblem::Cell { problem: flaw.problem, column, bytes: flaw.mark.clone() };
        self.refuse(problem, length, flaw.mark)
    }

    /// Reports a problem in the row at the cursor.
    #[cold]
    fn refuse(&mut self, problem: GridProblem, length: usize, mark: Range<usize>) -> Box<Diagnostic> {
        let excerpt = self.text.excerpt(mark);
        let mut error = self.diagnose(problem, length, Some(excerpt));
        self.sample.note_failure(self.text.line_number(), &self.text.ahead()[..length]);
        if let Some(doubt) = self.sample.cause_of_failure(self.rules, self.count) {
            doubt.explain(&mut error);
        }
        error
    }

    /// Reports a problem that shows after the last row.
    #[cold]
    pub fn refuse_after(&self, problem: GridProblem) -> Box<Diagnostic> {
        self.diagnose(problem, 0, self.text.recent())
    }

    fn diagnose(&self, problem: GridProblem, length: usize, excerpt: Option<Excerpt>) -> Box<Diagnostic> {
        let &GridRequest { sizes, legend, span, .. } = self.request;
        let (row, first_line, line) = (self.count, self.first_line, &self.text.ahead()[..length]);
        GridReading { sizes, legend, span, after: self.after, row, first_line, line }.diagnose(problem, excerpt)
    }
}
