//! A line that is not as its pattern says.

use super::read::record_note;
use super::token::{quoted, stray_character_help};
use super::{LastRead, SEND_INPUT, input_error};
use crate::diagnostics::{Diagnostic, Excerpt};
use crate::span::Span;

/// What the pattern has at the place where the line parts from it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Expected<'a> {
    Literal(&'a str),
    Blank,
    Number,
    Word,
    Text,
    End,
}

/// One `read` of a pattern.
pub struct PatternReading {
    pub span: Span,
    /// Which record, from 0, of how many.
    pub record: Option<(usize, Option<usize>)>,
    pub after: LastRead,
}

pub fn closing_quote(pattern: Span) -> Span {
    Span::new(pattern.end.saturating_sub(1), pattern.end)
}

impl PatternReading {
    pub fn ended(&self, excerpt: Option<Excerpt>) -> Box<Diagnostic> {
        let diagnostic = if self.after == LastRead::Nothing {
            input_error("E0601", "the input is empty, but the pattern needs a line").with_help(SEND_INPUT)
        } else {
            input_error("E0601", "the input ends before the line for this pattern")
                .showing(excerpt, "nothing comes after this")
                .with_help("check that the input is complete, and that no count in it is too large")
        };
        Box::new(record_note(diagnostic.with_label(self.span, "read here"), self.record))
    }

    /// `rest` is the start of what the line has instead.
    pub fn mismatch(&self, expected: Expected<'_>, place: Span, rest: &str, excerpt: Excerpt) -> Box<Diagnostic> {
        let wanted = match expected {
            Expected::Literal(literal) => quoted(literal),
            Expected::Blank => "a blank".into(),
            Expected::Number => "a whole number".into(),
            Expected::Word => "a word".into(),
            Expected::Text => "some text".into(),
            Expected::End => "the end of the line".into(),
        };
        let found =
            if rest.is_empty() { "the line ends here".into() } else { format!("the line has {}", quoted(rest)) };
        let first = rest.chars().next().map(String::from).unwrap_or_default();
        let is_fraction = matches!(rest.as_bytes(), [b'.', b'0'..=b'9', ..]);
        let is_later_record = self.record.is_some_and(|(index, count)| index > 0 && count.is_none());
        let help = match expected {
            _ if is_fraction => "numbers are whole: read the two sides of the point as `{whole}.{word decimals}`",
            Expected::End => {
                "the pattern must match the whole line: end it with `{text _}` to ignore the rest, or take lines of any length with `read line` and `numbers`"
            }
            _ if rest.starts_with([' ', '\t']) => {
                "a blank in the line needs one in the pattern, except before a number"
            }
            Expected::Number if !is_later_record && !rest.is_empty() => {
                "to take other characters here, write `{word NAME}` or `{text NAME}`"
            }
            _ if is_later_record => {
                "every line up to the next blank one must match; read lines of several kinds with `read line`"
            }
            _ => "correct the line or the pattern; `{word NAME}` and `{text NAME}` take what varies",
        };
        let diagnostic = input_error("E0617", format!("line {} does not match the pattern", excerpt.line))
            .showing(excerpt, found)
            .with_label(place, format!("the pattern expects {wanted}"))
            .with_help(stray_character_help(&first).unwrap_or(help.into()));
        Box::new(record_note(diagnostic, self.record))
    }
}
