//! Problems that a `read` meets, and input that nothing reads.

use std::ops::RangeInclusive;

use super::token::{misplaced_separator, not_a_number, quoted};
use super::{SEND_INPUT, input_error};
use crate::diagnostics::{Diagnostic, Excerpt};
use crate::number::Shown;
use crate::span::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LastRead {
    Nothing,
    Number,
    Word,
    /// If it has two dimensions or more: whether the program gave the number of rows, and where it speaks of that.
    Grid {
        rows: Option<(bool, Span)>,
    },
}

impl LastRead {
    pub fn label(self, name: &str, excerpt: Excerpt) -> Excerpt {
        let label = match self {
            Self::Grid { .. } => "the grid ends with this row".into(),
            _ => format!("`{name}` was the last thing read"),
        };
        Excerpt { label, ..excerpt }
    }
}

#[derive(Clone, Copy)]
pub enum ReadProblem<'a> {
    Ended { word: bool },
    Separator,
    NotNumber(&'a [u8]),
    OutOfRange { number: i64, range: &'a RangeInclusive<i64> },
}

/// One name of a `read`.
pub struct Reading<'a> {
    pub name: &'a str,
    pub span: Span,
    /// Which record, from 0, of how many.
    pub record: Option<(usize, usize)>,
    pub after: LastRead,
}

impl Reading<'_> {
    pub fn diagnose(&self, problem: ReadProblem<'_>, excerpt: Option<Excerpt>) -> Box<Diagnostic> {
        let wanted = match self.record {
            Some((index, _)) => format!("`{}[{index}]`", self.name),
            None => format!("`{}`", self.name),
        };
        let mut diagnostic = match problem {
            ReadProblem::Ended { word } => self.ended(&wanted, word, excerpt),
            ReadProblem::Separator => misplaced_separator(excerpt, &wanted),
            ReadProblem::NotNumber(token) => not_a_number(token, excerpt, &wanted, self.likely_cause(token)),
            ReadProblem::OutOfRange { number, range } => {
                let (least, most) = (Shown(*range.start()), Shown(*range.end()));
                input_error("E0604", format!("{wanted} is {number}, but must be from {least} to {most}"))
                    .showing(excerpt, if number < least.0 { "too small" } else { "too large" })
                    .with_help("correct the input, or widen the range after `in`")
            }
        };
        if let Some((index, count)) = self.record {
            diagnostic = diagnostic.with_note(format!("in record {} of {count}", index + 1));
        }
        Box::new(diagnostic.with_label(self.span, "read here"))
    }

    fn ended(&self, wanted: &str, word: bool, excerpt: Option<Excerpt>) -> Diagnostic {
        let unit = if word { "word" } else { "number" };
        if self.after == LastRead::Nothing {
            return input_error("E0601", format!("the input is empty, but {wanted} needs a {unit}"))
                .with_help(SEND_INPUT);
        }
        input_error("E0601", format!("the input ends before the {unit} for {wanted}"))
            .showing(excerpt, "nothing comes after this")
            .with_help("check that the input is complete, and that no count in it is too large")
    }

    fn likely_cause(&self, token: &[u8]) -> &'static str {
        let is_prose =
            String::from_utf8_lossy(token).chars().any(|character| character.is_alphabetic() && character != 'X')
                || matches!(token, b"#" | b"//");
        match self.after {
            LastRead::Nothing if is_prose => {
                "if this line is a title or a comment, remove it: the input must start with what the program reads first"
            }
            LastRead::Nothing => "if the input starts with the grid itself, drop the `read` and write `grid ? by ?`",
            LastRead::Grid { .. } => "if this is one more row, the grid before it has more rows than its size says",
            _ if is_prose => "remove the text from the input, or read it with `read word`",
            _ => "if this is a row of the grid, the lines before it hold fewer numbers than the program reads",
        }
    }
}

/// `rest` is the first token left on the line where `name` was read.
pub fn more_before_grid(name: &str, rest: &[u8], excerpt: Excerpt, grid: Span) -> Box<Diagnostic> {
    let help = match rest {
        [b',' | b';', ..] => "remove the extra separators, which a spreadsheet adds to make its lines equally long",
        [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => {
            "if this line holds more numbers, `read` them too; if it is a row, the sizes are missing from the input"
        }
        _ => "remove it, or start a new line here if it is the first row",
    };
    let message = format!("the line goes on with {} after `{name}` was read", quoted(&String::from_utf8_lossy(rest)));
    let diagnostic = input_error("E0606", message).showing(excerpt, "nothing reads this");
    Box::new(diagnostic.with_label(grid, "a grid starts on a fresh line").with_help(help))
}

/// `asked` is the `?` or `eof` that let the program go on without any input.
pub fn input_is_empty(asked: Span) -> Diagnostic {
    input_error("W0602", "the input is empty").with_label(asked, "this found nothing to read").with_help(SEND_INPUT)
}

/// `recent` is the last thing that was read.
pub fn input_left_over(rest: Excerpt, recent: Option<Excerpt>, last: LastRead) -> Diagnostic {
    let is_like_a_row = recent.as_ref().is_some_and(|row| row.text.trim().len() == rest.text.trim().len());
    let warning = input_error("W0601", "the program ended without reading all of the input")
        .showing(rest, "nothing from here on was read");
    match last {
        LastRead::Grid { rows: Some((false, span)) } => warning
            .with_label(span, "these rows ended at a blank line")
            .with_help("remove the blank line, or put the program in `repeat until eof { ... }` to read every grid"),
        LastRead::Grid { rows: Some((true, span)) } if is_like_a_row => warning
            .with_label(span, "only this many rows were read")
            .with_help("this looks like one more row: check the number of rows"),
        _ => warning.with_help("if the input holds several cases, put the program in `repeat until eof { ... }`"),
    }
}
