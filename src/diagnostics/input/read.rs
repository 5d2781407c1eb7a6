//! Problems that a `read` meets, and input that nothing reads.

use std::ops::RangeInclusive;

use super::token::{BY_PATTERN, misplaced_separator, not_a_number, quoted};
use super::{SEND_INPUT, input_error};
use crate::diagnostics::{Diagnostic, Excerpt, Label};
use crate::number::Shown;
use crate::span::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LastRead {
    Nothing,
    Number,
    Word,
    Line,
    Pattern,
    /// A grid whose form takes the rest of the input.
    File,
    /// If it has two dimensions or more: whether the program gave the number of rows, and where it speaks of that.
    Grid {
        rows: Option<(bool, Span)>,
    },
}

impl LastRead {
    pub fn label(self, name: &str, excerpt: Excerpt) -> Excerpt {
        let label = match self {
            Self::Grid { .. } => "the grid ends with this row".into(),
            Self::Pattern => "this line was the last thing read".into(),
            _ => format!("`{name}` was the last thing read"),
        };
        Excerpt { label, ..excerpt }
    }
}

#[derive(Clone, Copy)]
pub enum ReadProblem<'a> {
    Ended {
        unit: &'static str,
    },
    /// A blank line or the end, in the middle of a record of a `[?]`.
    Unfinished,
    Unlisted {
        word: &'a [char],
        choices: &'a [&'a [char]],
    },
    Separator,
    NotNumber(&'a [u8]),
    OutOfRange {
        number: i64,
        range: &'a RangeInclusive<i64>,
    },
}

/// One name of a `read`.
pub struct Reading<'a> {
    pub name: &'a str,
    pub span: Span,
    /// Which record, from 0, of how many.
    pub record: Option<(usize, Option<usize>)>,
    pub after: LastRead,
}

impl Reading<'_> {
    pub fn diagnose(&self, problem: ReadProblem<'_>, excerpt: Option<Excerpt>) -> Box<Diagnostic> {
        let wanted = match self.record {
            Some((index, _)) => format!("`{}[{index}]`", self.name),
            None => format!("`{}`", self.name),
        };
        let diagnostic = match problem {
            ReadProblem::Ended { unit } => self.ended(&wanted, unit, excerpt),
            ReadProblem::Unfinished => input_error("E0616", format!("the last record stops before {wanted}"))
                .showing(excerpt, "the records end after this")
                .with_help("complete the record, and check that each has one item for every name of the `read`"),
            ReadProblem::Unlisted { word, choices } => unlisted(&wanted, word, choices, excerpt),
            ReadProblem::Separator => misplaced_separator(excerpt, &wanted),
            ReadProblem::NotNumber(token) => not_a_number(token, excerpt, &wanted, &self.likely_cause(token)),
            ReadProblem::OutOfRange { number, range } => {
                let (least, most) = (Shown(*range.start()), Shown(*range.end()));
                input_error("E0604", format!("{wanted} is {number}, but must be from {least} to {most}"))
                    .showing(excerpt, if number < least.0 { "too small" } else { "too large" })
                    .with_help("correct the input, or widen the range after `in`")
            }
        };
        Box::new(record_note(diagnostic, self.record).with_label(self.span, "read here"))
    }

    fn ended(&self, wanted: &str, unit: &str, excerpt: Option<Excerpt>) -> Diagnostic {
        if self.after == LastRead::Nothing {
            return input_error("E0601", format!("the input is empty, but {wanted} needs a {unit}"))
                .with_help(SEND_INPUT);
        }
        if self.after == LastRead::Line {
            return input_error("E0601", format!("the input ends before the {unit} for {wanted}"))
                .showing(excerpt, "a `read line` has taken this already")
                .with_help(
                    "check that the input is complete; the numbers of a line that has been read are `numbers(line)`",
                );
        }
        input_error("E0601", format!("the input ends before the {unit} for {wanted}"))
            .showing(excerpt, "nothing comes after this")
            .with_help("check that the input is complete, and that no count in it is too large")
    }

    fn likely_cause(&self, token: &[u8]) -> String {
        let name = self.name;
        let is_prose =
            String::from_utf8_lossy(token).chars().any(|character| character.is_alphabetic() && character != 'X')
                || matches!(token, b"#" | b"//");
        let has_digit = token.iter().any(u8::is_ascii_digit);
        match self.after {
            _ if has_digit || token.ends_with(b":") || token.ends_with(b"=") || token == b"->" => BY_PATTERN.into(),
            LastRead::Nothing if is_prose => format!(
                "if it is a text, take it with `read word {name}`; if this line is a title, skip it with `read line _`; if it holds the numbers, use a pattern: `read \"size {{n}}\"`"
            ),
            LastRead::Nothing => {
                "if the input starts with the grid itself, drop the `read` and write `grid ? by ?`".into()
            }
            LastRead::Grid { .. } if is_prose || token.iter().all(|byte| b"^v<>".contains(byte)) => format!(
                "if it is a text, take it with `read word {name}`; if it is one more row, the grid has more rows than its size says"
            ),
            LastRead::Grid { .. } => {
                "if this is one more row, the grid before it has more rows than its size says".into()
            }
            _ if is_prose => format!(
                "take a text with a `read word {name}` of its own, or the whole line with a pattern, as in `read \"move {{n}} to {{m}}\"`"
            ),
            _ => format!(
                "if this is a row of a grid, the lines before it hold fewer numbers than the program reads\ntake a sign with `read word {name}`, or the whole line with a pattern, as in `read \"{{a}},{{b}} -> {{c}},{{d}}\"`"
            ),
        }
    }
}

pub(super) fn record_note(diagnostic: Diagnostic, record: Option<(usize, Option<usize>)>) -> Diagnostic {
    match record {
        Some((index, Some(count))) => diagnostic.with_note(format!("in record {} of {count}", index + 1)),
        Some((index, None)) => diagnostic.with_note(format!("in record {}", index + 1)),
        None => diagnostic,
    }
}

fn unlisted(wanted: &str, word: &[char], choices: &[&[char]], excerpt: Option<Excerpt>) -> Diagnostic {
    const MOST_LISTED: usize = 8;
    let spelled = |word: &[char]| word.iter().take(64).collect::<String>();
    let word = spelled(word);
    let listed: Vec<String> = choices.iter().take(MOST_LISTED).map(|choice| quoted(&spelled(choice))).collect();
    let allowed = match choices.len() {
        0 => "the list allows no word".into(),
        1..=MOST_LISTED => format!("must be one of {}", listed.join(", ")),
        count => format!("must be one of {} and {} more", listed.join(", "), count - MOST_LISTED),
    };
    let mut spellings = choices.iter().map(|choice| spelled(choice));
    let help = match spellings.find(|choice| choice.to_lowercase() == word.to_lowercase()) {
        Some(choice) => format!("letter case matters: the list has {}", quoted(&choice)),
        None if word.contains([',', ';']) => "a word runs to the next blank; a pattern can part words at commas".into(),
        None => "correct the input, or add the word to the list after `in`".into(),
    };
    input_error("E0604", format!("{wanted} is {}, but {allowed}", quoted(&word)))
        .showing(excerpt, "not in the list")
        .with_help(help)
}

/// `rest` is the first token left on the line where `name` was read, or without one, where a nested list ended.
pub fn more_before_grid(name: Option<&str>, rest: &[u8], excerpt: Excerpt, grid: Span) -> Box<Diagnostic> {
    let help = match rest {
        [b',' | b';', ..] => "remove the empty field, or fill it in and `read` the rest of the line",
        [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => {
            "if this line holds more numbers, `read` them too; if it is a row, the sizes are missing from the input"
        }
        [b'[' | b'{', ..] => "if this is the grid as a nested list, end the statement with `as list`",
        _ => "remove it, or start a new line here if it is the first row",
    };
    let read = name.map_or("the list".into(), |name| format!("`{name}`"));
    let message = format!("the line goes on with {} after {read} was read", quoted(&String::from_utf8_lossy(rest)));
    let diagnostic = input_error("E0606", message).showing(excerpt, "nothing reads this");
    Box::new(diagnostic.with_label(grid, "a grid starts on a fresh line").with_help(help))
}

/// `asked` is the `?` or `eof` that let the program go on without any input.
pub fn input_is_empty(asked: Span) -> Diagnostic {
    input_error("W0602", "the input is empty").with_label(asked, "this found nothing to read").with_help(SEND_INPUT)
}

/// A fault on a grid that got no input at all is that input's doing.
pub fn failed_on_empty_input(error: Box<Diagnostic>, asked: Span) -> Box<Diagnostic> {
    if !error.code.starts_with("E07") {
        return error;
    }
    let mut diagnostic = input_error("E0601", "the input is empty, and the program cannot do without it")
        .with_label(asked, "this found nothing to read")
        .with_help(SEND_INPUT);
    diagnostic.labels.extend(error.labels.first().map(|label| Label { span: label.span, text: error.message.clone() }));
    Box::new(diagnostic)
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
        LastRead::Line | LastRead::Pattern => warning.with_help(
            "`[?]` stops at a blank line; take each block in turn with `repeat until eof { read line block[?] }`, or every line that is not blank with `repeat until eof { read line text }`",
        ),
        _ => warning.with_help("if the input holds several cases, put the program in `repeat until eof { ... }`"),
    }
}
