//! What is read a line at a time: texts, patterns, and records up to a blank line.

use std::ops::Range;

use super::Reader;
use crate::budget::Buffer;
use crate::diagnostics::{self, Diagnostic, Expected, LastRead, PatternReading, ReadProblem};
use crate::input::matching::Mismatch;
use crate::input::spacing::{Filler, blank_rest, skip_blank_line, skip_blank_lines, skip_blanks, skip_separator};
use crate::input::text::Text;
use crate::input::token::{is_line_end, parse_number, trimmed};
use crate::input::{Hole, Part, Pattern, Record, RecordRequest, Request};

impl Reader<'_> {
    pub(super) fn next_line(&mut self, request: &Request<'_>) -> Result<Buffer<char>, Box<Diagnostic>> {
        let Some(length) = self.find_line(true)? else {
            return Err(self.refuse(request, ReadProblem::Ended { unit: "line" }, 0..0));
        };
        let content = 0..trimmed(&self.text.ahead()[..length]).end;
        let line = self.characters(content.clone())?;
        self.check_choice(&line, content, request)?;
        self.take(length, LastRead::Line, request);
        self.leave_line();
        Ok(line)
    }

    pub(super) fn match_line(&mut self, pattern: &Pattern, record: Option<Record>) -> Result<(), Box<Diagnostic>> {
        let record = record.map(|record| (record.index, record.count));
        let reading = PatternReading { span: pattern.span, record, after: self.last };
        let wants_separator =
            matches!(pattern.parts.first(), Some((Part::Literal(literal), _)) if literal.starts_with([',', ';']));
        let Some(length) = self.find_line(!wants_separator)? else { return Err(reading.ended(self.text.recent())) };
        self.check_text(0..length)?;
        let content = trimmed(&self.text.ahead()[..length]);
        self.text.advance(content.start);
        if let Err(mismatch) = self.matcher.run(pattern, &self.text.ahead()[..content.len()])? {
            return Err(self.refuse_line(&reading, pattern, mismatch, content.len()));
        }
        let holes = pattern.parts.iter().enumerate().filter(|(_, (part, _))| matches!(part, Part::Hole(_)));
        self.holes.extend(holes.rev().map(|(index, _)| self.matcher.bytes(index)));
        self.matched_length = length - content.start;
        self.leave_matched_line();
        Ok(())
    }

    pub(super) fn number_in_hole(&mut self, hole: Range<usize>, request: &Request<'_>) -> Result<i64, Box<Diagnostic>> {
        let token = &self.text.ahead()[hole.clone()];
        let Some(number) = parse_number(token) else {
            let token = token.to_vec();
            return Err(self.refuse(request, ReadProblem::NotNumber(&token), hole));
        };
        self.check_range(number, hole, request)?;
        self.leave_matched_line();
        Ok(number)
    }

    pub(super) fn text_in_hole(
        &mut self,
        hole: Range<usize>,
        request: &Request<'_>,
    ) -> Result<Buffer<char>, Box<Diagnostic>> {
        let text = self.characters(hole.clone())?;
        self.check_choice(&text, hole, request)?;
        self.leave_matched_line();
        Ok(text)
    }

    pub(super) fn find_record(&mut self, request: &RecordRequest) -> Result<bool, Box<Diagnostic>> {
        let filler = if request.starts_with_number { Filler::BlanksAndSeparators } else { Filler::Blanks };
        if request.index > 0 && !self.meets_blank_line(filler)? {
            return Ok(true);
        }
        if self.mid_line && !self.text.look_ahead(|text| ends_line(text, self.last))? {
            return Ok(true);
        }
        if std::mem::take(&mut self.mid_line) {
            ends_line(&mut self.text, self.last)?;
        }
        if request.index == 0 {
            return skip_blank_lines(&mut self.text, filler);
        }
        skip_blank_line(&mut self.text, filler)?;
        Ok(false)
    }

    /// Whether a blank line or the end comes before anything else to read.
    #[inline]
    pub(super) fn meets_blank_line(&mut self, filler: Filler) -> Result<bool, Box<Diagnostic>> {
        if self.mid_line && matches!(self.text.ahead(), [b' ' | b'\n' | b',', b'0'..=b'9', ..]) {
            return Ok(false);
        }
        self.text.look_ahead(|text| {
            if self.mid_line && !ends_line(text, self.last)? {
                return Ok(false);
            }
            text.start_line()?;
            Ok(blank_rest(text, filler)?.is_some())
        })
    }

    /// Moves to what is left of this line, or to the next that is not blank, and gives its length.
    fn find_line(&mut self, number_keeps_separator: bool) -> Result<Option<usize>, Box<Diagnostic>> {
        if number_keeps_separator && self.stands_on_end_of_number()? {
            self.text.advance(1);
        }
        if self.mid_line {
            skip_blanks(&mut self.text)?;
        }
        if skip_blank_lines(&mut self.text, Filler::Blanks)? { self.text.line() } else { Ok(None) }
    }

    /// Moves on once the last hole has been asked for.
    fn leave_matched_line(&mut self) {
        if self.holes.is_empty() {
            self.text.take(self.matched_length);
            self.last = LastRead::Pattern;
            self.leave_line();
        }
    }

    fn leave_line(&mut self) {
        self.text.end_line();
        self.mid_line = false;
    }

    #[cold]
    fn refuse_line(
        &mut self,
        reading: &PatternReading,
        pattern: &Pattern,
        mismatch: Mismatch,
        length: usize,
    ) -> Box<Diagnostic> {
        let (expected, place) = match pattern.parts.get(mismatch.part) {
            Some((Part::Literal(literal), span)) => (Expected::Literal(literal), *span),
            Some((Part::Blanks, span)) => (Expected::Blank, *span),
            Some((Part::Hole(Hole::Number), span)) => (Expected::Number, *span),
            Some((Part::Hole(Hole::Word), span)) => (Expected::Word, *span),
            Some((Part::Hole(Hole::Text), span)) => (Expected::Text, *span),
            None => (Expected::End, diagnostics::closing_quote(pattern.span)),
        };
        let rest = &self.text.ahead()[mismatch.at..length];
        let rest = String::from_utf8_lossy(&rest[..rest.len().min(128)]).into_owned();
        let marked = if expected == Expected::End { rest.len() } else { rest.chars().next().map_or(0, char::len_utf8) };
        reading.mismatch(expected, place, &rest, self.text.excerpt(mismatch.at..mismatch.at + marked))
    }
}

/// Moves past the end of the line that a `read` stopped in, and tells whether nothing else was left on it.
fn ends_line(text: &mut Text<'_>, last: LastRead) -> Result<bool, Box<Diagnostic>> {
    // After a word, a comma is the next word.
    let next = if last == LastRead::Word { skip_blanks(text)? } else { skip_separator(text)? };
    if next.is_some_and(|byte| !is_line_end(byte)) {
        return Ok(false);
    }
    text.end_line();
    Ok(true)
}
