//! Where a grid starts, and which reader takes it.

use super::Reader;
use super::items::LONGEST_NUMBER;
use crate::diagnostics::{self, Diagnostic, LastRead};
use crate::grid::{Contents, Shape};
use crate::input::forms::{self, list, opening};
use crate::input::row::RowRules;
use crate::input::spacing::{Filler, skip_blank_line, skip_blank_lines, skip_separator};
use crate::input::{Form, GridRequest, layout};
use crate::span::Span;

type Grid = Result<(Shape, Contents), Box<Diagnostic>>;

impl Reader<'_> {
    pub(super) fn next_grid(&mut self, request: &GridRequest<'_>) -> Grid {
        let rules = RowRules::new(request.legend);
        self.filler_after_grid = if rules.parts_cells(b',') { Filler::BlanksAndSeparators } else { Filler::Blanks };
        if self.mid_line && self.text.ahead().starts_with(b"\n") {
            self.text.end_line();
            self.mid_line = false;
        } else if self.mid_line {
            skip_separator(&mut self.text)?;
            // A spreadsheet pads a header to the width of the rows.
            self.mid_line = !skip_blank_line(&mut self.text, Filler::BlanksAndSeparators)?;
        }
        let read_file = match request.form {
            Form::List => return self.list(request, &rules),
            Form::Rows | Form::UntilBlank if self.meets_list(request, &rules)? => return self.list(request, &rules),
            _ if self.mid_line => return Err(self.refuse_rest_of_line(request.span)?),
            Form::Rows | Form::UntilBlank => return self.rows(request, &rules),
            Form::Rle => forms::read_rle,
            Form::Cells => forms::read_cells,
            Form::Image => forms::read_image,
            Form::Npy => forms::read_npy,
        };
        self.text.start_line()?;
        self.last = LastRead::File;
        let grid = read_file(&mut self.text, request)?;
        self.text.skip_rest()?;
        Ok(grid)
    }

    fn rows(&mut self, request: &GridRequest<'_>, rules: &RowRules<'_>) -> Grid {
        self.sample.begin(request.width_is_open());
        let grid =
            layout::read(&mut self.text, request, rules, &mut self.row, &mut self.sample, self.last, self.shortcuts)?;
        for warning in self.sample.warnings(rules, request.span) {
            if self.warnings.iter().all(|earlier| earlier.code != warning.code) {
                self.warnings.push(warning);
            }
        }
        let rows = request.sizes.iter().rev().nth(1).map(|&(size, span)| (size.is_some(), span));
        self.last = LastRead::Grid { rows };
        Ok(grid)
    }

    fn list(&mut self, request: &GridRequest<'_>, rules: &RowRules<'_>) -> Grid {
        let grid = list::read(&mut self.text, request, rules, &mut self.row)?;
        self.last = LastRead::Grid { rows: None };
        self.mid_line = true;
        Ok(grid)
    }

    /// Whether what comes next is a nested list that could not be a row.
    #[inline]
    fn meets_list(&mut self, request: &GridRequest<'_>, rules: &RowRules<'_>) -> Result<bool, Box<Diagnostic>> {
        let starts_row = |&first: &u8| first.is_ascii_graphic() && !opening::can_start(first);
        if self.text.ahead().first().is_some_and(starts_row) || request.sizes.iter().any(|&(size, _)| size == Some(0)) {
            return Ok(false);
        }
        self.text.start_line()?;
        // Where spaces are cells, an empty first line is a row.
        if !rules.spaces {
            skip_blank_lines(&mut self.text, Filler::Blanks)?;
        }
        list::starts_here(&mut self.text, rules)
    }

    fn refuse_rest_of_line(&mut self, grid: Span) -> Result<Box<Diagnostic>, Box<Diagnostic>> {
        let length = self.token_length(LONGEST_NUMBER, |_| false)?;
        let rest = self.text.ahead()[..length].to_vec();
        let name = (!matches!(self.last, LastRead::Grid { .. })).then_some(self.name.as_str());
        Ok(diagnostics::more_before_grid(name, &rest, self.text.excerpt(0..length), grid))
    }
}
