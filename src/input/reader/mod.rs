//! The source that reads text.

mod grids;
mod items;
mod lines;

use std::io::Read;
use std::ops::Range;

use super::doubts::Sample;
use super::matching::Matcher;
use super::shortcuts::Shortcuts;
use super::spacing::{Filler, skip_to_item};
use super::text::Text;
use super::token::is_separator;
use super::window::Window;
use super::{GridRequest, Pattern, Record, RecordRequest, Request, Source};
use crate::budget::Buffer;
use crate::diagnostics::{self, Category, Diagnostic, Excerpt, LastRead};
use crate::grid::{Contents, Shape};
use crate::span::Span;

pub struct Reader<'a> {
    text: Text<'a>,
    last: LastRead,
    /// Whether something was read from this line, so that one comma or semicolon may come next.
    mid_line: bool,
    /// What a line may hold after the last grid, and still be blank.
    filler_after_grid: Filler,
    /// The name that the last number, word or line went to.
    name: String,
    /// A position before which the input is known not to end.
    goes_on_to: Option<u64>,
    /// The first `?` or `eof`, with which a program can run to its end on an empty input.
    open_question: Option<Span>,
    /// The row being parsed. It is kept from one grid to the next, for inputs of many small ones.
    row: Buffer<i64>,
    sample: Sample,
    /// One for each way in which a grid may have been misread.
    warnings: Vec<Diagnostic>,
    matcher: Matcher,
    /// The holes of a matched line that are still to be asked for, the next one last. They count from the cursor.
    holes: Vec<Range<usize>>,
    /// The bytes of that line.
    matched_length: usize,
    typed: bool,
    shortcuts: Shortcuts,
}

impl<'a> Reader<'a> {
    pub fn new(input: impl Read + 'a) -> Self {
        Self::through(Window::new(input))
    }

    /// A large file is mapped and not copied. On Unix that installs a handler for SIGBUS.
    #[cfg(feature = "host")]
    pub fn of_file(file: &'a std::fs::File) -> Self {
        Self::through(Window::of_file(file))
    }

    fn through(window: Window<'a>) -> Self {
        Self {
            text: Text::new(window),
            last: LastRead::Nothing,
            mid_line: false,
            filler_after_grid: Filler::Blanks,
            name: String::new(),
            goes_on_to: None,
            open_question: None,
            row: Buffer::new(),
            sample: Sample::default(),
            warnings: Vec::new(),
            matcher: Matcher::default(),
            holes: Vec::new(),
            matched_length: 0,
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

    /// Where the program asked how much input there is, if it has read nothing and there is nothing to read.
    fn asked_of_empty_input(&self) -> Option<Span> {
        let has_read = self.last == LastRead::File || self.text.recent().is_some();
        self.open_question.filter(|_| !has_read && self.text.is_used_up())
    }

    /// The warning about input that was left unread or never came.
    fn leftover(&mut self) -> Result<Option<Diagnostic>, Box<Diagnostic>> {
        if self.typed && !self.text.ahead().iter().any(|&byte| byte.is_ascii_graphic() && !is_separator(byte)) {
            return Ok(None);
        }
        let filler = match self.last {
            LastRead::Number => Filler::BlanksAndSeparators,
            LastRead::Grid { .. } => self.filler_after_grid,
            LastRead::Nothing | LastRead::File | LastRead::Word | LastRead::Line | LastRead::Pattern => Filler::Blanks,
        };
        if skip_to_item(&mut self.text, self.mid_line, filler)?.is_none() {
            return Ok(self.asked_of_empty_input().map(diagnostics::input_is_empty));
        }
        let rest = self.text.excerpt(0..usize::from(u16::MAX));
        Ok(Some(diagnostics::input_left_over(rest, self.text.recent(), self.last)))
    }
}

impl Source for Reader<'_> {
    fn number(&mut self, request: &Request<'_>) -> Result<i64, Box<Diagnostic>> {
        match self.holes.pop() {
            Some(hole) => self.number_in_hole(hole, request),
            None => self.next_number(request),
        }
    }

    fn word(&mut self, request: &Request<'_>) -> Result<Buffer<char>, Box<Diagnostic>> {
        match self.holes.pop() {
            Some(hole) => self.text_in_hole(hole, request),
            None => self.next_word(request),
        }
    }

    fn line(&mut self, request: &Request<'_>) -> Result<Buffer<char>, Box<Diagnostic>> {
        match self.holes.pop() {
            Some(hole) => self.text_in_hole(hole, request),
            None => self.next_line(request),
        }
    }

    fn pattern(&mut self, pattern: &Pattern, record: Option<Record>) -> Result<(), Box<Diagnostic>> {
        self.match_line(pattern, record)
    }

    fn has_record(&mut self, request: &RecordRequest) -> Result<bool, Box<Diagnostic>> {
        self.open_question.get_or_insert(request.span);
        self.find_record(request)
    }

    fn grid(&mut self, request: &GridRequest<'_>) -> Result<(Shape, Contents), Box<Diagnostic>> {
        let unknown = || request.sizes.iter().find(|(size, _)| size.is_none()).map(|&(_, span)| span);
        self.open_question = self.open_question.or_else(unknown);
        self.next_grid(request)
    }

    fn at_end(&mut self, span: Span) -> Result<bool, Box<Diagnostic>> {
        self.open_question.get_or_insert(span);
        if self.goes_on_to.is_some_and(|position| self.text.position() <= position) {
            return Ok(false);
        }
        let mid_line = self.mid_line;
        let filler = if matches!(self.last, LastRead::Grid { .. }) { self.filler_after_grid } else { Filler::Blanks };
        // Blank lines are rows to a grid whose cells may be spaces, so they stay unread.
        let next_item = |text: &mut Text<'_>| Ok(skip_to_item(text, mid_line, filler)?.map(|_| text.position()));
        self.goes_on_to = self.text.look_ahead::<Result<_, Box<Diagnostic>>>(next_item)?;
        Ok(self.goes_on_to.is_none())
    }

    fn position(&self) -> u64 {
        self.text.position()
    }

    fn last_read(&self) -> Option<Excerpt> {
        if self.last == LastRead::File {
            return None;
        }
        Some(self.last.label(&self.name, self.text.recent()?))
    }

    fn finish(&mut self) -> Result<Vec<Diagnostic>, Box<Diagnostic>> {
        let leftover = match self.leftover() {
            // The program has done its work, whether or not the writer ever ends the input.
            Err(_) if self.text.has_timed_out() => None,
            leftover => leftover?,
        };
        self.text.check_whole()?;
        Ok(self.warnings.drain(..).chain(leftover).collect())
    }

    fn explain(&mut self, mut error: Box<Diagnostic>) -> Box<Diagnostic> {
        if error.category() == Category::Input
            && let Err(shortened) = self.text.check_whole()
        {
            return shortened;
        }
        if self.last == LastRead::Nothing && error.category() == Category::Input {
            diagnostics::explain_by_signature(&mut error, self.text.opening());
        }
        // The run may have failed because of what they are about, and a failed run shows no warnings.
        error.notes.extend(self.warnings.iter().map(|warning| format!("{}; {}", warning.message, warning.help)));
        match self.asked_of_empty_input() {
            Some(asked) if matches!(self.last, LastRead::Grid { .. }) => {
                diagnostics::failed_on_empty_input(error, asked)
            }
            _ => error,
        }
    }
}
