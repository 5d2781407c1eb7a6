//! Reads rows into a store, each by the fastest path that can take it.

use std::ops::Range;

use super::packing::Packer;
use super::row::{Flaw, RowRules};
use super::shortcuts::Shortcuts;
use super::store::Store;
use super::text::Text;
use super::token::trimmed;
use super::{GridRequest, plain_numbers};
use crate::budget::{self, Buffer};
use crate::diagnostics::{Diagnostic, Excerpt, GridProblem, GridReading, LastRead};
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
        after: LastRead,
    ) -> Self {
        let packer = Packer::new(Shortcuts::ALL, request.threads);
        Self { text, request, rules, scratch, after, store: None, packer, width: None, count: 0, first_line: 0 }
    }

    pub fn storing(self, store: &'a mut Store, width: Option<usize>, shortcuts: Shortcuts) -> Self {
        Self { store: Some(store), width, packer: Packer::new(shortcuts, self.request.threads), ..self }
    }

    pub fn spaces_are_cells(&self) -> bool {
        self.rules.spaces
    }

    pub fn dimensions(&self) -> usize {
        self.request.sizes.len()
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
            self.count += self.read_some(length, most - (self.count - start))?;
        }
        Ok(self.count - start)
    }

    /// Reads the row at the cursor, and perhaps some of those after it.
    fn read_some(&mut self, mut length: usize, most: usize) -> Result<usize, Box<Diagnostic>> {
        let width = match self.width {
            Some(width) if self.store.is_some() => width,
            longest => self.measure(length)?.max(longest.unwrap_or(0)),
        };
        self.width = Some(width);
        let mut rows = 1;
        if let Some(store) = &mut self.store {
            let packed = self.packer.pack(self.text, length, self.rules, width, most, store)?;
            if packed.rows == 0 {
                self.parse(length, width)?;
            } else {
                self.text.pass_lines(packed.rows - 1, packed.last_row.start);
                (rows, length) = (packed.rows, packed.last_row.len());
            }
        }
        self.text.take(length);
        self.text.end_line();
        Ok(rows)
    }

    /// The cells of the row at the cursor, for a width of `?`.
    fn measure(&mut self, length: usize) -> Result<usize, Box<Diagnostic>> {
        let line = &self.text.ahead()[..length];
        if self.rules.spaces
            && line.iter().all(|&byte| byte.is_ascii() && byte >= b' ' && !self.rules.parts_cells(byte))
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
        let width_is_open = self.request.sizes.last().is_some_and(|(size, _)| size.is_none());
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
            return Err(self.refuse_cell(flaw, found, length));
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
        self.diagnose(problem, length, Some(excerpt))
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
