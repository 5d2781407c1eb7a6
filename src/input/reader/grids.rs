//! Where a grid starts, and which reader takes it.

use super::Reader;
use super::items::LONGEST_NUMBER;
use crate::diagnostics::{self, Diagnostic, LastRead};
use crate::grid::{Contents, Shape};
use crate::input::spacing::{Filler, skip_blank_line, skip_separator};
use crate::input::{GridRequest, layout};
use crate::span::Span;

impl Reader<'_> {
    pub(super) fn next_grid(&mut self, request: &GridRequest<'_>) -> Result<(Shape, Contents), Box<Diagnostic>> {
        if self.mid_line {
            self.start_fresh_line(request.span)?;
        }
        let grid = layout::read(&mut self.text, request, &mut self.row, self.last, self.shortcuts)?;
        let rows = request.sizes.iter().rev().nth(1).map(|&(size, span)| (size.is_some(), span));
        self.last = LastRead::Grid { rows };
        Ok(grid)
    }

    /// Leaves the line that a `read` stopped in, which a spreadsheet may have padded to the width of the rows.
    fn start_fresh_line(&mut self, grid: Span) -> Result<(), Box<Diagnostic>> {
        skip_separator(&mut self.text)?;
        if !skip_blank_line(&mut self.text, Filler::BlanksAndSeparators)? {
            let length = self.token_length(LONGEST_NUMBER, |_| false)?;
            let rest = self.text.ahead()[..length].to_vec();
            return Err(diagnostics::more_before_grid(&self.name, &rest, self.text.excerpt(0..length), grid));
        }
        self.mid_line = false;
        Ok(())
    }
}
