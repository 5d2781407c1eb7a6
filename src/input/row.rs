//! What one line of a grid means. Every faster way of reading a row must agree with this one.

use std::ops::Range;

use super::token::{blank_length, is_separator, parse_number, skip_blanks, trimmed};
use crate::diagnostics::CellProblem;
use crate::grid::{Format, Legend};

const NO_BREAK_SPACE: char = '\u{A0}';

/// What is wrong with a row, and at which of its bytes.
pub struct Flaw {
    pub problem: CellProblem,
    pub mark: Range<usize>,
}

pub struct RowRules<'a> {
    pub legend: &'a Legend,
    /// Whether spaces are cells, and not blanks.
    pub spaces: bool,
    /// Bit `b` is set if the byte `b` alone is a valid cell.
    single_bytes: u128,
}

pub fn spaces_are_cells(legend: &Legend) -> bool {
    legend.format == Format::Chars && legend.names(b' '.into())
}

/// The bits from `first` to `last`, of those that there are.
fn bits(first: i64, last: i64) -> u128 {
    let (first, last) = (first.max(0), last.min(127));
    if first > last { 0 } else { (u128::MAX >> (127 - last)) & (u128::MAX << first) }
}

impl<'a> RowRules<'a> {
    pub fn new(legend: &'a Legend) -> Self {
        let spaces = spaces_are_cells(legend);
        let ranges = legend.kinds.iter().flat_map(|kind| &kind.values);
        let named = ranges.fold(0, |named, range| named | bits(*range.start(), *range.end()));
        let allowed = if legend.closed { named } else { u128::MAX };
        let single_bytes = match legend.format {
            // 127 stands for `inf` in an array of bytes.
            Format::Chars => allowed & bits(i64::from(if spaces { b' ' } else { b'!' }), 126),
            Format::Digits | Format::Numbers => (allowed & bits(0, 9)) << b'0',
        };
        Self { legend, spaces, single_bytes }
    }

    pub fn single_bytes(&self) -> u128 {
        self.single_bytes
    }

    /// The byte that would stand for the value 0.
    pub fn zero(&self) -> u8 {
        if self.legend.format == Format::Chars { 0 } else { b'0' }
    }

    /// Whether the byte may stand between two cells.
    pub fn parts_cells(&self, byte: u8) -> bool {
        match byte {
            b' ' | b'\t' => !self.spaces,
            _ => is_separator(byte) && (self.legend.format != Format::Chars || !self.legend.allows(byte.into())),
        }
    }

    /// Whether the line is no row, but a gap.
    pub fn is_gap(&self, line: &[u8]) -> bool {
        if self.spaces { line.is_empty() } else { skip_blanks(line, 0) == line.len() }
    }

    /// Whether a run of digits can only be meant a digit a cell.
    pub fn has_only_digits(&self) -> bool {
        let mut ranges = self.legend.kinds.iter().flat_map(|kind| &kind.values);
        self.legend.closed && ranges.all(|range| *range.start() >= 0 && *range.end() <= 9)
    }

    /// The place of the digits, if a row of numbers is one run of two or more.
    pub fn digit_run(&self, line: &[u8]) -> Option<Range<usize>> {
        if self.legend.format != Format::Numbers {
            return None;
        }
        let row = trimmed(line);
        let end = row.start + line[row.clone()].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let rest = &line[skip_blanks(&line[..row.end], end)..row.end];
        (end - row.start >= 2 && matches!(rest, [] | [b',' | b';'])).then_some(row.start..end)
    }

    /// Calls `visit` with each cell's value and place. With `digit_run`, a row of numbers has a digit a cell.
    pub fn scan(&self, line: &[u8], digit_run: bool, visit: impl FnMut(i64, Range<usize>)) -> Result<(), Flaw> {
        if self.legend.format == Format::Numbers && !digit_run {
            self.scan_numbers(line, visit)
        } else {
            self.scan_characters(line, visit)
        }
    }

    fn scan_numbers(&self, line: &[u8], mut visit: impl FnMut(i64, Range<usize>)) -> Result<(), Flaw> {
        let mut at = skip_blanks(line, 0);
        while at < line.len() {
            let ends_token = |&end: &usize| is_separator(line[end]) || blank_length(&line[end..]) > 0;
            let mark = at..(at..line.len()).find(ends_token).unwrap_or(line.len());
            match parse_number(&line[mark.clone()]) {
                Some(value) if self.legend.allows(value) => visit(value, mark.clone()),
                Some(value) => return Err(Flaw { problem: CellProblem::Unnamed(value), mark }),
                None if mark.is_empty() => return Err(Flaw { problem: CellProblem::Separator, mark: at..at + 1 }),
                None => return Err(Flaw { problem: CellProblem::NotNumber, mark }),
            }
            at = skip_blanks(line, mark.end);
            if line.get(at).copied().is_some_and(is_separator) {
                at = skip_blanks(line, at + 1);
            }
        }
        Ok(())
    }

    fn scan_characters(&self, line: &[u8], mut visit: impl FnMut(i64, Range<usize>)) -> Result<(), Flaw> {
        let valid = line.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let (last_cell_end, zero) = (trimmed(line).end, i64::from(self.zero()));
        for (at, character) in valid.char_indices() {
            let mark = at..at + character.len_utf8();
            if character.is_ascii() && self.single_bytes >> u32::from(character) & 1 == 1 {
                visit(i64::from(u32::from(character)) - zero, mark);
                continue;
            }
            match self.unusual_cell(character, at < last_cell_end) {
                Ok(Some(value)) => visit(value, mark),
                Ok(None) => {}
                Err(problem) => return Err(Flaw { problem, mark }),
            }
        }
        match valid.len() {
            end if end < line.len() => Err(Flaw { problem: CellProblem::NotText, mark: end..end + 1 }),
            _ => Ok(()),
        }
    }

    /// The value of a character that is not among the single bytes, or `None` if it is skipped.
    fn unusual_cell(&self, character: char, before_a_cell: bool) -> Result<Option<i64>, CellProblem> {
        let code = i64::from(u32::from(character));
        match character {
            '\t' | NO_BREAK_SPACE if self.spaces && self.legend.names(code) => Ok(Some(code)),
            // Skipping either would move the cells after it, and the padding would hide that.
            NO_BREAK_SPACE if self.spaces => Ok(Some(b' '.into())),
            '\t' if self.spaces && before_a_cell => Err(CellProblem::Tab),
            ' ' | '\t' | NO_BREAK_SPACE => Ok(None),
            ',' | ';' if self.parts_cells(character as u8) => Ok(None),
            '\0' => Err(CellProblem::NotText),
            _ if self.legend.format != Format::Chars => {
                Err(character.to_digit(10).map_or(CellProblem::NotDigit, |digit| CellProblem::Unnamed(digit.into())))
            }
            _ if self.legend.allows(code) => Ok(Some(code)),
            _ => Err(CellProblem::Unnamed(code)),
        }
    }
}
