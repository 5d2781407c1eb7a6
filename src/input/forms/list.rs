//! A grid written as nested lists, as Python, JSON, numpy or C write them.

use super::escapes::first_character;
use super::opening::{LONGEST_OPENING, Opening, can_start, closing_bracket, find_opening};
use crate::budget::{self, Buffer};
use crate::diagnostics::{self, Diagnostic, ListProblem};
use crate::grid::{Axes, Contents, Format, Shape};
use crate::input::GridRequest;
use crate::input::row::RowRules;
use crate::input::spacing::{Filler, skip_blanks, skip_to_item};
use crate::input::spelling::parse_cell;
use crate::input::store::Store;
use crate::input::text::Text;
use crate::input::token::{is_line_end, is_quote, is_separator, trimmed};

/// No cell is written with more bytes than this, so a longer item is refused without finding its end.
const LONGEST_ITEM: usize = 1 << 12;

type Outcome<T = ()> = Result<T, Box<Diagnostic>>;

struct ListReader<'a, 'input> {
    text: &'a mut Text<'input>,
    request: &'a GridRequest<'a>,
    rules: &'a RowRules<'a>,
    row: &'a mut Buffer<i64>,
    store: Store,
    /// As the program gives them, or else as the first list along each axis has set them.
    sizes: Axes<Option<usize>>,
}

/// Whether a list starts in this line, and the line could not be a row.
pub fn starts_here(text: &mut Text<'_>, rules: &RowRules<'_>) -> Outcome<bool> {
    if rules.legend.format == Format::Chars && !rules.legend.closed {
        return Ok(false);
    }
    Ok(match opening(text)? {
        Some(Opening::Bracket { at, .. }) => !rules.can_be_cell(text.ahead()[at]),
        Some(Opening::NameAlone(length)) => rules.scan(&text.ahead()[..length], false, |_, _| {}).is_err(),
        None => false,
    })
}

#[inline]
fn opening(text: &mut Text<'_>) -> Outcome<Option<Opening>> {
    let mut indent = 0;
    while let blank @ 1.. = text.blank_at(indent)? {
        indent += blank;
    }
    if !text.peek(indent)?.is_some_and(can_start) {
        return Ok(None);
    }
    let mut length = indent;
    while length < LONGEST_OPENING && text.peek(length)?.is_some_and(|byte| !is_line_end(byte)) {
        length += 1;
    }
    Ok(find_opening(&text.ahead()[..length]))
}

/// Leaves the cursor after the closing bracket and one comma or semicolon.
pub fn read(
    text: &mut Text<'_>,
    request: &GridRequest<'_>,
    rules: &RowRules<'_>,
    row: &mut Buffer<i64>,
) -> Outcome<(Shape, Contents)> {
    let sizes: Axes<Option<usize>> = request.sizes.iter().map(|&(size, _)| size).collect();
    request.shape(&sizes.iter().map(|size| size.unwrap_or(1)).collect::<Axes<usize>>())?;
    let mut reader = ListReader { text, request, rules, row, store: Store::new(request.palette, None), sizes };
    let is_in_call = reader.pass_opening()?;
    reader.list(0)?;
    if is_in_call {
        reader.pass_rest_of_call()?;
    }
    if skip_blanks(reader.text)?.is_some_and(is_separator) {
        reader.text.advance(1);
    }
    let sizes: Axes<usize> = reader.sizes.iter().map(|size| size.unwrap_or(0)).collect();
    Ok((request.shape(&sizes)?, reader.store.finish()?))
}

impl ListReader<'_, '_> {
    /// Moves to the first bracket, and tells whether that is inside a call.
    fn pass_opening(&mut self) -> Outcome<bool> {
        if self.next_byte()?.is_none() {
            return Err(self.request.reading().refuse_list(ListProblem::Missing, self.text.recent()));
        }
        let mut found = opening(self.text)?;
        if let Some(Opening::NameAlone(length)) = found {
            self.text.advance(length);
            self.next_byte()?;
            found = opening(self.text)?;
        }
        let Some(Opening::Bracket { at, is_in_call }) = found else { return Err(self.refuse(ListProblem::NoList, 1)) };
        self.text.advance(at);
        Ok(is_in_call)
    }

    /// Moves past further arguments, such as `dtype=int8`, and the parenthesis after them.
    fn pass_rest_of_call(&mut self) -> Outcome {
        let mut depth = 1;
        while depth > 0 {
            match self.next_byte()? {
                None => return Err(self.unclosed(b')')),
                Some(b'(') => depth += 1,
                Some(b')') => depth -= 1,
                Some(_) => {}
            }
            self.text.advance(1);
        }
        Ok(())
    }

    /// Reads the list at the cursor, whose items lie along this axis.
    fn list(&mut self, axis: usize) -> Outcome {
        let is_row = axis + 1 == self.sizes.len();
        let first = self.text.ahead()[0];
        self.row.clear();
        let length = match closing_bracket(first) {
            Some(closing) => {
                let count = self.items(axis, closing)?;
                self.check_length(axis, count, 1)?;
                1
            }
            None if is_row && is_quote(first) => {
                let length = self.quoted_length()?;
                if self.text.peek(length)? == Some(b':') {
                    return Err(self.refuse(ListProblem::Keyed, length));
                }
                self.quoted_row(length)?;
                self.check_length(axis, self.row.len(), length)?;
                length
            }
            None => {
                let length = self.bare_length()?;
                let problem = self.foreign_item(length).unwrap_or(ListProblem::Shallow { axis });
                return Err(self.refuse(problem, length));
            }
        };
        self.text.take(length);
        if is_row {
            self.store.push(self.row)?;
        }
        Ok(())
    }

    /// Reads from an opening bracket up to its closing one, and counts the items.
    fn items(&mut self, axis: usize, closing: u8) -> Outcome<usize> {
        self.text.take(1);
        let mut count = 0;
        let mut allows_comma = false;
        loop {
            budget::spend(4)?;
            match self.next_byte()? {
                None => return Err(self.unclosed(closing)),
                Some(byte) if byte == closing => return Ok(count),
                Some(b',') if allows_comma => {
                    self.text.advance(1);
                    allows_comma = false;
                    continue;
                }
                Some(b',') => return Err(self.refuse(ListProblem::EmptyItem, 1)),
                Some(byte @ (b']' | b'}' | b')' | b';')) => {
                    return Err(self.refuse(ListProblem::Unexpected { found: byte.into(), closing: closing.into() }, 1));
                }
                Some(_) if axis + 1 < self.sizes.len() => self.list(axis + 1)?,
                Some(byte) => self.cell(byte)?,
            }
            count += 1;
            allows_comma = true;
        }
    }

    fn check_length(&mut self, axis: usize, found: usize, marked: usize) -> Outcome {
        match *self.sizes[axis].get_or_insert(found) {
            expected if expected != found => Err(self.refuse(ListProblem::Length { axis, found, expected }, marked)),
            _ => Ok(()),
        }
    }

    /// Reads the item that starts with this byte into the row.
    fn cell(&mut self, first: u8) -> Outcome {
        if closing_bracket(first).is_some() {
            return Err(self.refuse(ListProblem::Deep, 1));
        }
        let quotes = usize::from(is_quote(first));
        let length = if quotes == 1 { self.quoted_length()? } else { self.bare_length()? };
        let item = &self.text.ahead()[quotes..length - quotes];
        let value = match self.rules.legend.format {
            _ if length >= LONGEST_ITEM => None,
            Format::Numbers => parse_cell(&item[trimmed(item)]),
            Format::Digits => parse_cell(&item[trimmed(item)]).filter(|value| (0..10).contains(value)),
            // An empty text is a spreadsheet's empty field.
            Format::Chars if item.is_empty() && self.rules.spaces => Some(b' '.into()),
            Format::Chars => self.only_character(item, quotes == 1),
        };
        match value {
            Some(value) if self.rules.legend.allows(value) => self.row.push(value)?,
            Some(value) => return Err(self.refuse(ListProblem::Unnamed(value), length)),
            None => {
                let not_cell = || ListProblem::NotCell(item[..item.len().min(256)].to_vec());
                let problem = self.foreign_item(length).unwrap_or_else(not_cell);
                return Err(self.refuse(problem, length));
            }
        }
        self.text.take(length);
        Ok(())
    }

    fn only_character(&self, item: &[u8], has_escapes: bool) -> Option<i64> {
        let item = str::from_utf8(item).ok()?;
        let (first, length) = if has_escapes { first_character(item)? } else { (item.chars().next()?, 0) };
        let rest = &item[length.max(first.len_utf8())..];
        let is_selector = |(next, length): (char, usize)| length == rest.len() && self.follows_as_selector(first, next);
        let is_alone = rest.is_empty() || first_character(rest).is_some_and(is_selector);
        (is_alone && first != '\0').then_some(u32::from(first).into())
    }

    fn follows_as_selector(&self, character: char, next: char) -> bool {
        self.rules.is_ignored_selector(next, character.encode_utf8(&mut [0; 4]).as_bytes())
    }

    /// Reads the quoted text at the cursor as a whole row.
    fn quoted_row(&mut self, length: usize) -> Outcome {
        let legend = self.rules.legend;
        if legend.format == Format::Numbers && !self.rules.has_only_digits() {
            return Err(self.refuse(ListProblem::TextForNumbers, length));
        }
        budget::spend(length)?;
        let Ok(contents) = str::from_utf8(&self.text.ahead()[1..length - 1]) else {
            return Err(diagnostics::input_is_not_text(u8::MAX, self.text.excerpt(0..length)));
        };
        let mut at = 0;
        let mut previous = ' ';
        while at < contents.len() {
            let Some((character, bytes)) = first_character(&contents[at..]).filter(|&(first, _)| first != '\0') else {
                self.text.advance(1 + at);
                return Err(self.refuse(ListProblem::Escape, 1));
            };
            let value = match legend.format {
                Format::Chars => Some(u32::from(character)),
                Format::Digits | Format::Numbers => character.to_digit(10),
            };
            let problem = match value.map(i64::from) {
                _ if self.follows_as_selector(previous, character) => None,
                Some(value) if legend.allows(value) => self.row.push(value).map(|()| None)?,
                _ if character == ' ' => None,
                Some(value) => Some(ListProblem::Unnamed(value)),
                None => Some(ListProblem::NotCell(character.to_string().into())),
            };
            if let Some(problem) = problem {
                self.text.advance(1 + at);
                return Err(self.refuse(problem, bytes));
            }
            previous = character;
            at += bytes;
        }
        Ok(())
    }

    /// The bytes of the quoted text at the cursor, with its quotes.
    fn quoted_length(&mut self) -> Outcome<usize> {
        let quote = self.text.ahead()[0];
        let mut length = 1;
        let mut is_escaped = false;
        while let Some(byte) = self.text.peek(length)?.filter(|&byte| !is_line_end(byte)) {
            length += 1;
            if byte == quote && !is_escaped {
                return Ok(length);
            }
            is_escaped = byte == b'\\' && !is_escaped;
        }
        Err(self.refuse(ListProblem::UnclosedQuote, length))
    }

    /// The bytes of the item at the cursor, which has at least one.
    fn bare_length(&mut self) -> Outcome<usize> {
        let mut length = 1;
        while length < LONGEST_ITEM
            && self.text.peek(length)?.is_some_and(|byte| !b",;[]{}()\r\n".contains(&byte))
            && self.text.blank_at(length)? == 0
        {
            length += 1;
        }
        Ok(length)
    }

    /// What the item at the cursor is, if it is something that programs write among the cells.
    fn foreign_item(&self, length: usize) -> Option<ListProblem> {
        match &self.text.ahead()[..length] {
            b"..." => Some(ListProblem::Elision),
            [b'n', b'p', b'.', ..] => Some(ListProblem::Wrapped),
            b"#" if self.rules.legend.format != Format::Chars => Some(ListProblem::Comment),
            [b'/', b'/' | b'*', ..] => Some(ListProblem::Comment),
            _ => None,
        }
    }

    #[inline]
    fn next_byte(&mut self) -> Outcome<Option<u8>> {
        skip_to_item(self.text, false, Filler::Blanks)
    }

    fn unclosed(&self, closing: u8) -> Box<Diagnostic> {
        self.request.reading().refuse_list(ListProblem::Unclosed(closing.into()), self.text.recent())
    }

    #[cold]
    fn refuse(&mut self, problem: ListProblem, length: usize) -> Box<Diagnostic> {
        self.request.reading().refuse_list(problem, Some(self.text.excerpt(0..length)))
    }
}
