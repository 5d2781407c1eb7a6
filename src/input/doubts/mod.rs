//! Signs that rows which can be read are not meant as they are read, and the likely cause when they cannot be.
//!
//! A file is written in one style throughout, so only the first rows of the first grids are looked at. That keeps the
//! cost the same for any input, and the verdict the same on every path through it.

mod blanks;
mod marks;
mod rulers;

use std::borrow::Cow;
use std::ops::Range;

use super::row::RowRules;
use super::text::Text;
use crate::diagnostics::{Diagnostic, Doubt, Excerpt, InputLine};
use crate::span::Span;

const MOST_GRIDS: usize = 4;
const MOST_ROWS: usize = 32;
/// Rows are added while the sample is smaller than this, or has fewer than [`LEAST_ROWS`].
const MOST_BYTES: usize = 8 << 10;
const LEAST_ROWS: usize = 3;
/// A longer row is cut.
const MOST_ROW_BYTES: usize = 16 << 10;

/// A doubt, with the row of the sample and the bytes of that row which raise it.
struct Finding {
    doubt: Doubt,
    row: usize,
    mark: Range<usize>,
}

/// The first rows of the grid that is being read.
#[derive(Default)]
pub struct Sample {
    bytes: Vec<u8>,
    /// Each row's line number and bytes.
    rows: Vec<(usize, Range<usize>)>,
    grids: usize,
    wants_rows: bool,
    /// If the program gives the width and the rows have it, they were parted into cells as meant.
    width_is_open: bool,
    /// The line of the first row that is not empty.
    first_cells: Option<usize>,
    /// The first empty line after that.
    first_gap: Option<usize>,
    /// The first row after such a line, among rows that run to the end of the input.
    after_gap: Option<Excerpt>,
}

impl Sample {
    #[inline]
    pub fn begin(&mut self, width_is_open: bool) {
        self.bytes.clear();
        self.rows.clear();
        self.grids += 1;
        self.wants_rows = self.grids <= MOST_GRIDS;
        self.width_is_open = width_is_open;
        self.first_cells = None;
        self.first_gap = None;
    }

    /// Takes in rows that were read, of which the first is on this line.
    #[inline]
    pub fn note_rows(&mut self, line: usize, rows: &[u8]) {
        if self.wants_rows {
            self.copy_rows(line, rows);
        }
    }

    fn copy_rows(&mut self, mut line: usize, mut rows: &[u8]) {
        while self.wants_rows {
            let length = memchr::memchr2(b'\n', b'\r', rows).unwrap_or(rows.len());
            if self.rows.is_empty() && !self.width_is_open && memchr::memchr(b'\t', &rows[..length]).is_none() {
                self.wants_rows = false;
                return;
            }
            self.add(line, &rows[..length]);
            self.wants_rows =
                self.rows.len() < LEAST_ROWS || self.rows.len() < MOST_ROWS && self.bytes.len() < MOST_BYTES;
            if length == rows.len() {
                return;
            }
            rows = rows[length..].strip_prefix(b"\r\n").unwrap_or(&rows[length + 1..]);
            line += 1;
        }
    }

    /// Takes in the row that could not be read.
    pub fn note_failure(&mut self, line: usize, row: &[u8]) {
        self.add(line, row);
    }

    fn add(&mut self, line: usize, row: &[u8]) {
        // Rows whose cells may be spaces are gone through twice.
        if !row.is_empty() && self.rows.last().is_none_or(|(last, _)| *last < line) {
            let start = self.bytes.len();
            self.bytes.extend_from_slice(&row[..row.len().min(MOST_ROW_BYTES)]);
            self.rows.push((line, start..self.bytes.len()));
        }
    }

    /// Takes in the row at the cursor, one of those that run to the end of the input.
    pub fn note_open_row(&mut self, text: &mut Text<'_>, length: usize) {
        let line = text.line_number();
        if length == 0 {
            if self.first_cells.is_some_and(|first| first < line) {
                self.first_gap.get_or_insert(line);
            }
        } else if self.first_gap.is_some_and(|gap| gap < line) {
            self.after_gap.get_or_insert_with(|| text.excerpt(0..length));
        } else {
            self.first_cells.get_or_insert(line);
        }
    }

    /// The warnings about a grid that was read.
    #[inline]
    pub fn warnings(&mut self, rules: &RowRules<'_>, grid: Span) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        if let Some(excerpt) = self.after_gap.take() {
            warnings.push(Doubt::MergedGrids.warning(excerpt, grid));
        }
        if !self.rows.is_empty() && !self.is_plain(rules) {
            warnings.extend(self.warning_about_style(rules, grid));
        }
        warnings
    }

    /// Whether the rows lack all the characters that a doubt starts from, as a judge's do.
    fn is_plain(&self, rules: &RowRules<'_>) -> bool {
        let has_any = |[first, second, third]: [u8; 3]| memchr::memchr3(first, second, third, &self.bytes).is_some();
        let may_be_numbered = !rules.legend.closed && matches!(self.bytes[0], b'0' | b'1');
        self.bytes.is_ascii() && !may_be_numbered && ![*b" \t,", *b";:|", *b"\"[{", *b"'`\x1B"].into_iter().any(has_any)
    }

    fn warning_about_style(&self, rules: &RowRules<'_>, grid: Span) -> Option<Diagnostic> {
        let texts = self.texts();
        let rows: Vec<&str> = texts.iter().map(AsRef::as_ref).collect();
        let finding =
            if self.width_is_open { misread(&rows, rules, false) } else { blanks::uneven_tabs(&rows, rules) }?;
        let line = InputLine { number: self.rows[finding.row].0, hidden: 0, bytes: rows[finding.row].as_bytes() };
        Some(finding.doubt.warning(line.excerpt(finding.mark), grid))
    }

    /// Why the last row could not be read, if the sample tells.
    pub fn cause_of_failure(&self, rules: &RowRules<'_>, rows_before: usize) -> Option<Doubt> {
        let texts = self.texts();
        let rows: Vec<&str> = texts.iter().map(AsRef::as_ref).collect();
        if rows.is_empty() {
            return None;
        }
        let cause = marks::table(&rows, rules)
            .or_else(|| rulers::refused_labels(&rows, rules).filter(|_| rows.len() > rows_before));
        let cause = cause.or_else(|| misread(&rows, rules, true).map(|finding| finding.doubt));
        cause.or_else(|| self.after_gap.is_some().then_some(Doubt::MergedGrids))
    }

    fn texts(&self) -> Vec<Cow<'_, str>> {
        self.rows.iter().map(|(_, bytes)| String::from_utf8_lossy(&self.bytes[bytes.clone()])).collect()
    }
}

/// The likeliest way in which the rows are misread. Once a row has failed, less evidence is enough.
fn misread(rows: &[&str], rules: &RowRules<'_>, has_failed: bool) -> Option<Finding> {
    marks::invisible_characters(rows, rules)
        .or_else(|| marks::fence(rows, rules))
        .or_else(|| marks::brackets(rows, rules))
        .or_else(|| marks::separators_as_cells(rows, rules))
        .or_else(|| marks::commas_in_numbers(rows, rules))
        .or_else(|| marks::grouped_thousands(rows, rules))
        .or_else(|| rulers::margin(rows, rules, has_failed))
        .or_else(|| rulers::touching_margin(rows, rules))
        .or_else(|| rulers::column_numbers(rows, rules))
        .or_else(|| marks::numbers_as_digits(rows, rules))
        .or_else(|| blanks::uneven_tabs(rows, rules))
        .or_else(|| blanks::uneven_spaces(rows, rules))
        .or_else(|| blanks::padded_fields(rows, rules))
        .or_else(|| marks::joined_characters(rows, rules))
}

/// The place of a part within its row.
fn place_in(row: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr() as usize - row.as_ptr() as usize;
    start..start + part.len()
}

/// What stands between blanks, commas and semicolons, without its quotes.
fn words(row: &str) -> impl Iterator<Item = &str> {
    row.split([' ', '\t', '\u{A0}', ',', ';']).map(|word| word.trim_matches('"')).filter(|word| !word.is_empty())
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
