//! Numbers and words, on whatever lines they are.

use std::ops::Range;

use super::Reader;
use crate::budget::{self, Buffer};
use crate::diagnostics::{self, Diagnostic, LastRead, ReadProblem, Reading};
use crate::input::spacing::{Filler, skip_to_item};
use crate::input::text::Cursor;
use crate::input::token::{is_line_end, is_separator, parse_number, unquoted};
use crate::input::{Record, Request, plain_numbers};

/// No number is written with more bytes than this, so a longer token is refused without finding its end.
pub const LONGEST_NUMBER: usize = 1 << 12;

impl Reader<'_> {
    #[inline]
    pub(super) fn next_number(&mut self, request: &Request<'_>) -> Result<i64, Box<Diagnostic>> {
        if let Some((number, length, start)) = self.plain_number() {
            self.check_range(number, 0..length, request)?;
            self.text.take_from(start, length);
            self.note(LastRead::Number, request);
            return Ok(number);
        }
        let (number, length) = self.any_number(request)?;
        self.check_range(number, 0..length, request)?;
        self.take(length, LastRead::Number, request);
        Ok(number)
    }

    pub(super) fn next_word(&mut self, request: &Request<'_>) -> Result<Buffer<char>, Box<Diagnostic>> {
        self.check_record_goes_on(request, Filler::Blanks)?;
        // A comma may be part of a word, unless it is the one that ended a number.
        let ends_number = self.stands_on_end_of_number()?;
        if skip_to_item(&mut self.text, ends_number, Filler::Blanks)?.is_none() {
            return Err(self.refuse(request, ReadProblem::Ended { unit: "word" }, 0..0));
        }
        let length = self.token_length(usize::MAX, |_| false)?;
        let word = self.characters(0..length)?;
        self.check_choice(&word, 0..length, request)?;
        self.take(length, LastRead::Word, request);
        Ok(word)
    }

    /// Whether the cursor is on a comma or semicolon that directly follows a number.
    pub(super) fn stands_on_end_of_number(&mut self) -> Result<bool, Box<Diagnostic>> {
        Ok(self.last == LastRead::Number && self.mid_line && self.text.peek(0)?.is_some_and(is_separator))
    }

    /// Fails unless these bytes ahead of the cursor are text.
    pub(super) fn check_text(&mut self, bytes: Range<usize>) -> Result<(), Box<Diagnostic>> {
        let token = &self.text.ahead()[bytes.clone()];
        let valid = str::from_utf8(token).map_or_else(|error| error.valid_up_to(), str::len);
        let sound = memchr::memchr(0, &token[..valid]).unwrap_or(valid);
        let Some(&byte) = token.get(sound) else { return Ok(()) };
        Err(diagnostics::input_is_not_text(byte, self.text.excerpt(bytes.start + sound..bytes.start + sound + 1)))
    }

    pub(super) fn characters(&mut self, bytes: Range<usize>) -> Result<Buffer<char>, Box<Diagnostic>> {
        self.check_text(bytes.clone())?;
        budget::spend(bytes.len())?;
        let text = str::from_utf8(&self.text.ahead()[bytes]).unwrap_or_default();
        let mut characters = Buffer::with_capacity(text.chars().count())?;
        text.chars().try_for_each(|character| characters.push(character))?;
        Ok(characters)
    }

    #[inline]
    pub(super) fn check_range(
        &mut self,
        number: i64,
        mark: Range<usize>,
        request: &Request<'_>,
    ) -> Result<(), Box<Diagnostic>> {
        match &request.range {
            Some(range) if !range.contains(&number) => {
                Err(self.refuse(request, ReadProblem::OutOfRange { number, range }, mark))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn check_choice(
        &mut self,
        word: &[char],
        mark: Range<usize>,
        request: &Request<'_>,
    ) -> Result<(), Box<Diagnostic>> {
        let Some(choices) = request.choices else { return Ok(()) };
        budget::spend(choices.len())?;
        if choices.contains(&word) {
            return Ok(());
        }
        Err(self.refuse(request, ReadProblem::Unlisted { word, choices }, mark))
    }

    /// The length of the token at the cursor, up to `longest`.
    #[inline]
    pub(super) fn token_length(&mut self, longest: usize, ends: impl Fn(u8) -> bool) -> Result<usize, Box<Diagnostic>> {
        let mut length = 0;
        while length < longest
            && self.text.peek(length)?.is_some_and(|byte| !is_line_end(byte) && !ends(byte))
            && self.text.blank_at(length)? == 0
        {
            length += 1;
        }
        Ok(length)
    }

    #[inline(always)]
    pub(super) fn take(&mut self, length: usize, kind: LastRead, request: &Request<'_>) {
        self.text.take(length);
        self.note(kind, request);
    }

    #[inline(always)]
    fn note(&mut self, kind: LastRead, request: &Request<'_>) {
        self.last = kind;
        self.mid_line = true;
        // Most names are a letter or two, which are copied sooner than a call is made.
        self.name.clear();
        request.name.chars().for_each(|letter| self.name.push(letter));
    }

    #[cold]
    pub(super) fn refuse(
        &mut self,
        request: &Request<'_>,
        problem: ReadProblem<'_>,
        mark: Range<usize>,
    ) -> Box<Diagnostic> {
        let excerpt = match problem {
            ReadProblem::Ended { .. } | ReadProblem::Unfinished => self.text.recent(),
            _ => Some(self.text.excerpt(mark)),
        };
        let record = request.record.map(|record| (record.index, record.count));
        Reading { name: request.name, span: request.span, record, after: self.last }.diagnose(problem, excerpt)
    }

    /// A blank line ends the records of a `[?]`, so none may reach across one.
    fn check_record_goes_on(&mut self, request: &Request<'_>, filler: Filler) -> Result<(), Box<Diagnostic>> {
        let is_open = matches!(request.record, Some(Record { count: None, .. }));
        if is_open && !request.place.first && self.meets_blank_line(filler)? {
            return Err(self.refuse(request, ReadProblem::Unfinished, 0..0));
        }
        Ok(())
    }

    /// Moves to the next number and gives it with its length, if one space or line feed is all that comes before it.
    #[inline]
    fn plain_number(&mut self) -> Option<(i64, usize, Cursor)> {
        let ahead = self.text.ahead();
        let (&gap, rest) = ahead.split_first().filter(|(_, rest)| rest.len() > 1 && self.mid_line)?;
        let found = plain_numbers::leading_number(&self.text.ahead_with_slack()[1..], rest.len());
        // A number that ends with what has arrived may go on.
        let found = found.filter(|&(_, length)| length < rest.len() && self.shortcuts.fast_paths)?;
        if !matches!(gap, b' ' | b'\n') {
            return None;
        }
        Some((found.0, found.1, self.text.pass_gap(gap == b'\n')))
    }

    /// Moves to the next number and gives it with its length.
    fn any_number(&mut self, request: &Request<'_>) -> Result<(i64, usize), Box<Diagnostic>> {
        self.check_record_goes_on(request, Filler::BlanksAndSeparators)?;
        match skip_to_item(&mut self.text, self.mid_line, Filler::BlanksAndSeparators)? {
            None => return Err(self.refuse(request, ReadProblem::Ended { unit: "number" }, 0..0)),
            Some(byte) if is_separator(byte) => return Err(self.refuse(request, ReadProblem::Separator, 0..1)),
            Some(_) => {}
        }
        let length = self.token_length(LONGEST_NUMBER, is_separator)?;
        let token = &self.text.ahead()[..length];
        let Some(number) = parse_number(unquoted(token)).filter(|_| length < LONGEST_NUMBER) else {
            let token = token.to_vec();
            return Err(self.refuse(request, ReadProblem::NotNumber(&token), 0..length));
        };
        Ok((number, length))
    }
}
