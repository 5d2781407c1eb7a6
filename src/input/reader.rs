//! The source that reads text.

use std::fs::File;
use std::io::Read;

use super::shortcuts::Shortcuts;
use super::text::Text;
use super::token::{is_line_end, is_separator, parse_number};
use super::window::Window;
use super::{GridRequest, Request, Source};
use super::{layout, plain_numbers};
use crate::budget::Buffer;
use crate::diagnostics::{self, Diagnostic, Excerpt, LastRead, ReadProblem, Reading};
use crate::grid::{Contents, Shape};
use crate::span::Span;

/// No number is written with more bytes than this, so a longer token is refused without finding its end.
const LONGEST_NUMBER: usize = 1 << 12;

pub struct Reader<'a> {
    text: Text<'a>,
    last: LastRead,
    /// The name that the last number or word went to.
    name: String,
    /// A position before which the input is known not to end.
    goes_on_to: Option<u64>,
    /// The first `?` or `eof`, with which a program can run to its end on an empty input.
    open_question: Option<Span>,
    /// The row being parsed. It is kept from one grid to the next, for inputs of many small ones.
    row: Buffer<i64>,
    typed: bool,
    shortcuts: Shortcuts,
}

impl<'a> Reader<'a> {
    pub fn new(input: impl Read + 'a) -> Self {
        Self::through(Window::new(input, None))
    }

    /// A large file is mapped and not copied, so it must not be cut short while it is read.
    pub fn of_file(file: &'a File) -> Self {
        Self::through(Window::new(file, Some(file)))
    }

    fn through(window: Window<'a>) -> Self {
        Self {
            text: Text::new(window),
            last: LastRead::Nothing,
            name: String::new(),
            goes_on_to: None,
            open_question: None,
            row: Buffer::new(),
            typed: false,
            shortcuts: Shortcuts::ALL,
        }
    }

    /// A person is typing the input, and should not have to end it once the program has all that it needs.
    pub fn typed(self) -> Self {
        Self { typed: true, ..self }
    }

    #[cfg(any(test, fuzzing))]
    pub fn shortcuts(self, shortcuts: Shortcuts) -> Self {
        Self { shortcuts, ..self }
    }

    /// Whether a `read` stopped in this line, so that one comma or semicolon may come next.
    fn is_mid_line(&self) -> bool {
        matches!(self.last, LastRead::Number | LastRead::Word)
    }

    /// The length of the token at the cursor, up to `longest`.
    #[inline]
    fn token_length(&mut self, longest: usize, ends: impl Fn(u8) -> bool) -> Result<usize, Box<Diagnostic>> {
        let mut length = 0;
        while length < longest
            && self.text.peek(length)?.is_some_and(|byte| !is_line_end(byte) && !ends(byte))
            && self.text.blank_at(length)? == 0
        {
            length += 1;
        }
        Ok(length)
    }

    fn take(&mut self, length: usize, kind: LastRead, request: &Request<'_>) {
        self.text.take(length);
        self.last = kind;
        request.name.clone_into(&mut self.name);
    }

    #[cold]
    fn refuse(&mut self, request: &Request<'_>, problem: ReadProblem<'_>, length: usize) -> Box<Diagnostic> {
        let excerpt = match problem {
            ReadProblem::Ended { .. } => self.text.recent(),
            _ => Some(self.text.excerpt(0..length)),
        };
        let &Request { name, span, record, .. } = request;
        Reading { name, span, record, after: self.last }.diagnose(problem, excerpt)
    }

    /// Moves to the next number and gives it with its length, if one space or line feed is all that comes before it.
    #[inline]
    fn plain_number(&mut self) -> Option<(i64, usize)> {
        let ahead = self.text.ahead();
        let (&gap, rest) = ahead.split_first().filter(|(_, rest)| rest.len() > 1 && self.is_mid_line())?;
        let found = plain_numbers::leading_number(&self.text.ahead_with_slack()[1..], rest.len());
        // A number that ends with what has arrived may go on.
        let found = found.filter(|&(_, length)| length < rest.len() && self.shortcuts.fast_paths)?;
        match gap {
            b' ' => self.text.advance(1),
            b'\n' => self.text.end_line(),
            _ => return None,
        }
        Some(found)
    }

    /// Moves to the next number and gives it with its length.
    fn any_number(&mut self, request: &Request<'_>) -> Result<(i64, usize), Box<Diagnostic>> {
        let mid_line = self.is_mid_line();
        match skip_to_item(&mut self.text, mid_line)? {
            None => return Err(self.refuse(request, ReadProblem::Ended { word: false }, 0)),
            Some(byte) if is_separator(byte) => return Err(self.refuse(request, ReadProblem::Separator, 1)),
            Some(_) => {}
        }
        let length = self.token_length(LONGEST_NUMBER, is_separator)?;
        let token = &self.text.ahead()[..length];
        let Some(number) = parse_number(token).filter(|_| length < LONGEST_NUMBER) else {
            let token = token.to_vec();
            return Err(self.refuse(request, ReadProblem::NotNumber(&token), length));
        };
        Ok((number, length))
    }

    /// Leaves the line that a `read` stopped in.
    fn leave_line(&mut self, grid: Span) -> Result<(), Box<Diagnostic>> {
        match skip_separator(&mut self.text)? {
            Some(byte) if !is_line_end(byte) => {
                let length = self.token_length(LONGEST_NUMBER, |_| false)?;
                let rest = self.text.ahead()[..length].to_vec();
                Err(diagnostics::more_before_grid(&self.name, &rest, self.text.excerpt(0..length), grid))
            }
            _ => {
                self.text.end_line();
                Ok(())
            }
        }
    }
}

/// Gives the first byte that is no blank.
#[inline]
fn skip_blanks(text: &mut Text<'_>) -> Result<Option<u8>, Box<Diagnostic>> {
    while let length @ 1.. = text.blank_at(0)? {
        text.advance(length);
    }
    text.peek(0)
}

/// Skips blanks and at most one comma or semicolon among them, and gives the byte after.
#[inline]
fn skip_separator(text: &mut Text<'_>) -> Result<Option<u8>, Box<Diagnostic>> {
    if skip_blanks(text)?.is_some_and(is_separator) {
        text.advance(1);
    }
    skip_blanks(text)
}

/// Moves to the next thing to read, on whatever line, and gives its first byte.
#[inline]
fn skip_to_item(text: &mut Text<'_>, allows_separator: bool) -> Result<Option<u8>, Box<Diagnostic>> {
    if allows_separator {
        skip_separator(text)?;
    }
    loop {
        text.start_line()?;
        match skip_blanks(text)? {
            Some(byte) if is_line_end(byte) => text.end_line(),
            next => return Ok(next),
        }
    }
}

impl Source for Reader<'_> {
    fn number(&mut self, request: &Request<'_>) -> Result<i64, Box<Diagnostic>> {
        let (number, length) = match self.plain_number() {
            Some(found) => found,
            None => self.any_number(request)?,
        };
        if let Some(range) = request.range.as_ref().filter(|range| !range.contains(&number)) {
            return Err(self.refuse(request, ReadProblem::OutOfRange { number, range }, length));
        }
        self.take(length, LastRead::Number, request);
        Ok(number)
    }

    fn word(&mut self, request: &Request<'_>) -> Result<Buffer<char>, Box<Diagnostic>> {
        // A comma may be part of a word, unless it is the one that ended a number.
        let ends_number = self.last == LastRead::Number && self.text.peek(0)?.is_some_and(is_separator);
        if skip_to_item(&mut self.text, ends_number)?.is_none() {
            return Err(self.refuse(request, ReadProblem::Ended { word: true }, 0));
        }
        let length = self.token_length(usize::MAX, |_| false)?;
        let token = &self.text.ahead()[..length];
        let valid = token.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let sound = valid.find('\0').unwrap_or(valid.len());
        if let Some(&byte) = token.get(sound) {
            return Err(diagnostics::input_is_not_text(byte, self.text.excerpt(sound..sound + 1)));
        }
        let word = Buffer::collect(valid.chars())?;
        self.take(length, LastRead::Word, request);
        Ok(word)
    }

    fn grid(&mut self, request: &GridRequest<'_>) -> Result<(Shape, Contents), Box<Diagnostic>> {
        if self.is_mid_line() {
            self.leave_line(request.span)?;
        }
        let unknown = || request.sizes.iter().find(|(size, _)| size.is_none()).map(|&(_, span)| span);
        self.open_question = self.open_question.or_else(unknown);
        let grid = layout::read(&mut self.text, request, &mut self.row, self.last, self.shortcuts)?;
        let rows = request.sizes.iter().rev().nth(1).map(|&(size, span)| (size.is_some(), span));
        self.last = LastRead::Grid { rows };
        Ok(grid)
    }

    fn at_end(&mut self, span: Span) -> Result<bool, Box<Diagnostic>> {
        self.open_question.get_or_insert(span);
        if self.goes_on_to.is_some_and(|position| self.text.position() <= position) {
            return Ok(false);
        }
        let mid_line = self.is_mid_line();
        // Blank lines are rows to a grid whose cells may be spaces, so they stay unread.
        self.goes_on_to =
            self.text.look_ahead(|text| skip_to_item(text, mid_line).map(|next| next.map(|_| text.position())))?;
        Ok(self.goes_on_to.is_none())
    }

    fn position(&self) -> u64 {
        self.text.position()
    }

    fn last_read(&self) -> Option<Excerpt> {
        Some(self.last.label(&self.name, self.text.recent()?))
    }

    fn finish(&mut self) -> Result<Option<Diagnostic>, Box<Diagnostic>> {
        if self.typed && !self.text.ahead().iter().any(|&byte| byte.is_ascii_graphic() && !is_separator(byte)) {
            return Ok(None);
        }
        let mid_line = self.is_mid_line();
        if skip_to_item(&mut self.text, mid_line)?.is_none() {
            return Ok(self.open_question.filter(|_| self.text.recent().is_none()).map(diagnostics::input_is_empty));
        }
        let rest = self.text.excerpt(0..usize::from(u16::MAX));
        Ok(Some(diagnostics::input_left_over(rest, self.text.recent(), self.last)))
    }
}
