//! What one line of a grid means. Every faster way of reading a row must agree with this one.

use std::ops::Range;

use super::spelling::parse_cell;
use super::token::{blank_length, is_quote, is_separator, is_variation_selector, skip_blanks, trimmed, unquoted};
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

    /// Whether this ASCII character could be a cell.
    #[inline]
    pub fn can_be_cell(&self, byte: u8) -> bool {
        byte.is_ascii() && self.single_bytes >> byte & 1 == 1
    }

    /// Whether the line is no row, but a gap. A spreadsheet writes an empty row as its separators.
    #[inline]
    pub fn is_gap(&self, mut line: &[u8]) -> bool {
        if line.first().is_some_and(|&first| self.can_be_cell(first)) {
            return false;
        }
        loop {
            line = match line {
                [] => return true,
                [byte, rest @ ..] if self.parts_cells(*byte) => rest,
                [b'"', b'"', rest @ ..] if !self.can_be_cell(b'"') => rest,
                _ if !self.spaces && blank_length(line) > 0 => &line[blank_length(line)..],
                _ => return false,
            };
        }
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
        let quotes = usize::from(line.get(row.start).copied().is_some_and(is_quote));
        let start = row.start + quotes;
        let end = start + line[start..row.end].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let rest = line[end..row.end].strip_prefix(&line[row.start..start])?;
        (end - start >= 2 && matches!(rest[skip_blanks(rest, 0)..], [] | [b',' | b';'])).then_some(start..end)
    }

    /// The place of a field of several digits, if a row of digits has fields of unequal lengths, as only numbers do.
    pub fn uneven_field(&self, line: &[u8]) -> Option<Range<usize>> {
        if self.legend.format != Format::Digits {
            return None;
        }
        memchr::memchr3(b',', b';', b'\t', line)?;
        let mut start = 0;
        let mut shortest = usize::MAX;
        let mut longest = (0, 0..0);
        for field in line.split(|&byte| is_separator(byte) || byte == b'\t') {
            let place = trimmed(field);
            let digits = unquoted(&field[place.clone()]);
            if !digits.iter().all(u8::is_ascii_digit) {
                return None;
            }
            if !digits.is_empty() {
                shortest = shortest.min(digits.len());
            }
            if digits.len() > longest.0 {
                longest = (digits.len(), start + place.start..start + place.end);
            }
            start += field.len() + 1;
        }
        (shortest < longest.0).then_some(longest.1)
    }

    /// Calls `visit` with each cell's value and place. With `digit_run`, a row of numbers has a digit a cell.
    pub fn scan(&self, line: &[u8], digit_run: bool, visit: impl FnMut(i64, Range<usize>)) -> Result<(), Flaw> {
        if self.is_gap(line) {
            Ok(())
        } else if self.legend.format == Format::Numbers && !digit_run {
            self.scan_numbers(line, visit)
        } else {
            self.scan_characters(line, visit)
        }
    }

    fn scan_numbers(&self, line: &[u8], mut visit: impl FnMut(i64, Range<usize>)) -> Result<(), Flaw> {
        let mut at = skip_blanks(line, 0);
        while at < line.len() {
            let ends_token = |&end: &usize| is_separator(line[end]) || blank_length(&line[end..]) > 0;
            let after_quotes = closing_quote(line, at).map_or(at, |closing| closing + 1);
            let mark = at..(after_quotes..line.len()).find(ends_token).unwrap_or(line.len());
            let token = unquoted(&line[mark.clone()]);
            let token = if after_quotes > at { &token[trimmed(token)] } else { token };
            match parse_cell(token) {
                Some(value) if self.legend.allows(value) => visit(value, mark.clone()),
                Some(value) => return Err(Flaw { problem: CellProblem::Unnamed(value), mark }),
                None if token.is_empty() => return Err(Flaw { problem: CellProblem::Separator, mark: at..at + 1 }),
                None => return Err(Flaw { problem: CellProblem::NotNumber, mark }),
            }
            at = skip_blanks(line, mark.end);
            if line.get(at).copied().is_some_and(is_separator) {
                at = skip_blanks(line, at + 1);
            }
        }
        Ok(())
    }

    /// Whether the line holds a quote that is no cell.
    pub fn has_quotes(&self, line: &[u8]) -> bool {
        b"\"'".iter().any(|&quote| !self.can_be_cell(quote) && memchr::memchr(quote, line).is_some())
    }

    /// Where the quotes close, if a quoted field starts here.
    fn quoted_field(&self, line: &[u8], at: usize) -> Option<usize> {
        let is_edge = |byte: Option<&u8>| byte.is_none_or(|&byte| is_separator(byte) || matches!(byte, b' ' | b'\t'));
        if self.can_be_cell(line[at]) || !is_edge(line[..at].last()) {
            return None;
        }
        closing_quote(line, at).filter(|closing| is_edge(line.get(closing + 1)))
    }

    fn scan_characters(&self, line: &[u8], mut visit: impl FnMut(i64, Range<usize>)) -> Result<(), Flaw> {
        let valid = line.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let last_cell_end = trimmed(line).end;
        let zero = i64::from(self.zero());
        let has_quotes = self.has_quotes(line);
        // Where every field is quoted, only what is inside the quotes can be a cell.
        let quotes_all = has_quotes && self.quoted_field(line, skip_blanks(line, 0)).is_some();
        let mut closing = None;
        let mut field_is_empty = true;
        let mut had_empty_field = false;
        for (at, character) in valid.char_indices() {
            let mark = at..at + character.len_utf8();
            let byte = line[at];
            if !has_quotes && self.can_be_cell(byte) {
                visit(i64::from(byte) - zero, mark);
                field_is_empty = false;
                continue;
            }
            if has_quotes {
                if closing.take_if(|closing| *closing == at).is_some() {
                    continue;
                }
                if closing.is_none() {
                    closing = self.quoted_field(line, at);
                    if closing.is_some() || quotes_all && blank_length(&line[at..]) > 0 {
                        continue;
                    }
                }
            }
            if is_separator(byte) && closing.is_none() && (has_quotes || self.parts_cells(byte)) {
                if std::mem::replace(&mut field_is_empty, true) {
                    if !self.spaces {
                        return Err(Flaw { problem: CellProblem::Separator, mark });
                    }
                    had_empty_field = true;
                    visit(b' '.into(), mark);
                }
                continue;
            }
            let value = if self.can_be_cell(byte) {
                Ok(Some(i64::from(byte) - zero))
            } else if self.is_ignored_selector(character, &line[..at]) {
                Ok(None)
            } else {
                self.unusual_cell(character, at < last_cell_end)
            };
            match value {
                Ok(Some(value)) => visit(value, mark),
                Ok(None) => continue,
                Err(problem) => return Err(Flaw { problem, mark }),
            }
            field_is_empty = false;
        }
        if valid.len() < line.len() {
            return Err(Flaw { problem: CellProblem::NotText, mark: valid.len()..valid.len() + 1 });
        }
        // One separator may just end a row, but a row with other empty fields is a spreadsheet's.
        if field_is_empty && had_empty_field {
            visit(b' '.into(), line.len() - 1..line.len());
        }
        Ok(())
    }

    /// Whether the character is a variation selector that belongs to the emoji which ends `before`.
    pub fn is_ignored_selector(&self, character: char, before: &[u8]) -> bool {
        is_variation_selector(character)
            && before.last().is_some_and(|byte| !byte.is_ascii())
            && !self.legend.names(u32::from(character).into())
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
            '\0' => Err(CellProblem::NotText),
            _ if self.legend.format != Format::Chars => {
                Err(character.to_digit(10).map_or(CellProblem::NotDigit, |digit| CellProblem::Unnamed(digit.into())))
            }
            _ if self.legend.allows(code) => Ok(Some(code)),
            _ => Err(CellProblem::Unnamed(code)),
        }
    }
}

/// The place of the quote that closes the one at `at`, if there are both.
fn closing_quote(line: &[u8], at: usize) -> Option<usize> {
    let quote = line.get(at).copied().filter(|&byte| is_quote(byte))?;
    Some(at + 1 + memchr::memchr(quote, &line[at + 1..])?)
}
