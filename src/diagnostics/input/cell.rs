//! A cell that the grid cannot hold.

use std::ops::{Range, RangeInclusive};

use super::token::{
    BY_PATTERN, is_invisible, misplaced_separator, not_a_number, plain_twin, quoted, stray_character_help,
};
use super::{GridReading, LastRead, input_error, input_is_not_text};
use crate::diagnostics::{Diagnostic, Excerpt};
use crate::grid::{Format, Legend};

/// The ranges of a legend that a label lists.
const MOST_LISTED: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellProblem {
    /// A value outside a closed legend.
    Unnamed(i64),
    NotDigit,
    NotNumber,
    Separator,
    NotText,
    /// A tab where spaces are cells.
    Tab,
}

impl GridReading<'_> {
    /// `column` counts cells from 0, and `bytes` is the cell's place in the line.
    pub(super) fn bad_cell(
        &self,
        problem: CellProblem,
        column: usize,
        bytes: Range<usize>,
        excerpt: Option<Excerpt>,
    ) -> Diagnostic {
        let token = &self.line[bytes];
        let text = String::from_utf8_lossy(token);
        let cell = format!("cell {} of {}", column + 1, self.row_name());
        let (diagnostic, expected) = match problem {
            CellProblem::NotText => return *input_is_not_text(token[0], excerpt),
            CellProblem::Separator if self.legend.format == Format::Chars => {
                let diagnostic = input_error("E0605", format!("{cell} is an empty field"))
                    .showing(excerpt, "no cell comes before this")
                    .with_help("fill it in, or name the blank in the legend, as in `empty: ' '`, to make it a cell");
                (diagnostic, format!("the legend has {}", listed_values(self.legend)))
            }
            CellProblem::Separator => (misplaced_separator(excerpt, &cell), "the cells are numbers".into()),
            CellProblem::NotNumber => {
                let advice = self.misplaced_line().unwrap_or(
                    "if the cells are characters, write `of chars` after the sizes, or give the legend's values in quotes, as in `'#'`",
                );
                (not_a_number(token, excerpt, &cell, advice), "the cells are numbers".into())
            }
            CellProblem::NotDigit => {
                let advice = self.misplaced_line().unwrap_or("write `of numbers` for signed numbers, or `of chars`");
                let diagnostic = input_error("E0609", format!("{cell} is {}, which is not a digit", quoted(&text)))
                    .showing(excerpt, "not a digit")
                    .with_help(stray_character_help(&text).unwrap_or(advice.into()));
                (diagnostic, "the cells are digits".into())
            }
            CellProblem::Tab => {
                let diagnostic =
                    input_error("E0613", format!("a tab in {} hides which column comes next", self.row_name()))
                        .showing(excerpt, "this could stand for any number of cells")
                        .with_help(
                            "write spaces instead of the tab; if tabs part a spreadsheet's fields, save it as CSV",
                        );
                (diagnostic, "the legend makes each space a cell".into())
            }
            CellProblem::Unnamed(value) => {
                let message = format!("{cell} is {}, which the legend does not name", quoted(&text));
                let diagnostic = input_error("E0609", message).showing(excerpt, "not in the legend");
                (
                    diagnostic.with_help(self.unnamed_help(value, &text)),
                    format!("the legend has {}", listed_values(self.legend)),
                )
            }
        };
        diagnostic.with_label(self.span, expected)
    }

    /// The advice for a whole line that seems to be something other than a row.
    fn misplaced_line(&self) -> Option<&'static str> {
        let line = String::from_utf8_lossy(&self.line[..self.line.len().min(200)]);
        let words = || line.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty());
        let is_header = words().count() <= 4 && words().all(|word| word.parse::<i32>().is_ok());
        let is_foreign = |letter: char| letter.is_alphabetic() && !self.legend.names(u32::from(letter).into());
        let is_prose = words().any(|word| {
            let mut letters: Vec<char> = word.chars().filter(|&letter| is_foreign(letter)).collect();
            letters.sort_unstable();
            letters.dedup();
            letters.len() >= 3
        });
        let is_named_number = |word: &str| {
            let (name, number) = word.split_once('=').unwrap_or_default();
            name.ends_with(is_foreign)
                && number.trim_start_matches(['<', '(', '-']).starts_with(|first: char| first.is_ascii_digit())
        };
        if words().any(is_named_number) {
            return Some(BY_PATTERN);
        }
        let is_row_of_numbers = 2 * words().filter(|word| word.parse::<f64>().is_ok()).count() > words().count();
        if is_row_of_numbers && self.legend.format != Format::Chars && is_prose {
            return Some("the rest of this line looks like a row: remove the text, or put a number in its place");
        }
        let is_comment =
            line.starts_with(['#', ';', '%', '/']) && line.get(1..).is_some_and(|rest| rest.starts_with([' ', '/']));
        let is_prose = is_prose
            || is_comment && !line.chars().next().is_some_and(|first| self.legend.names(u32::from(first).into()));
        match (self.row, is_header && self.legend.format == Format::Chars) {
            (0, true) if !is_comment => {
                Some("this line looks like sizes or a count: `read` its numbers before the grid")
            }
            (1.., true) if !is_comment => {
                Some("this line looks like the numbers after the grid: the grid has fewer rows than expected")
            }
            (0, _) if is_prose && self.legend.format != Format::Chars && words().count() == 1 => Some(
                "if these letters are the cells, write `of chars` after the grid's sizes; if this line is a title, skip it with `read line _`",
            ),
            (0, _) if is_prose => {
                Some("if this line is a title or a header, skip it with `read line _`: a row must come here")
            }
            _ if is_prose => Some("if this line is a remark and not a row, remove it"),
            _ => None,
        }
    }

    fn unnamed_help(&self, value: i64, text: &str) -> String {
        let add = format!("correct the input, or add {} to the legend", spelled(self.legend, value));
        if self.legend.format != Format::Chars {
            let is_header = self.row == 0 && self.after == LastRead::Nothing;
            return if is_header {
                format!("if this line gives sizes, `read` them before the grid; or else {add}")
            } else {
                add
            };
        }
        if let Some(advice) = self.misplaced_line() {
            return advice.into();
        }
        let found = text.chars().next().unwrap_or_default();
        if "[]{}".contains(found) && self.line.contains(&b',') {
            return "a nested list must start where the grid does: `read` what comes before it, and add `as list`"
                .into();
        }
        if found == '"' {
            return "a quote is dropped only as one of a pair around a whole field".into();
        }
        let kind_of = |character: char| self.legend.kinds.iter().find(|kind| kind.holds(u32::from(character).into()));
        let other_case =
            found.to_uppercase().chain(found.to_lowercase()).find_map(|other| Some((other, kind_of(other)?)));
        if let Some((other, kind)) = other_case {
            let name = &kind.name;
            return format!("letter case matters: write `{other}`, or allow both with `{name}: '{other}' | '{found}'`");
        }
        let mut lookalikes = ["0Oo", "1lI|"].into_iter().filter(|alike| alike.contains(found)).flat_map(str::chars);
        match lookalikes.find(|&other| kind_of(other).is_some()) {
            Some(other) => format!("the legend has `{other}`, which only looks like `{found}`"),
            None if plain_twin(found).is_some_and(|twin| kind_of(twin).is_none()) => add,
            None => stray_character_help(text).unwrap_or(add),
        }
    }
}

/// A value as a legend would give it.
pub(super) fn spelled(legend: &Legend, value: i64) -> String {
    match u32::try_from(value).ok().and_then(char::from_u32).filter(|_| legend.format == Format::Chars) {
        Some(character) if is_invisible(character) => format!("U+{value:04X}"),
        Some(character @ ('\'' | '\\')) => format!("'\\{character}'"),
        Some(character) => format!("'{character}'"),
        None => value.to_string(),
    }
}

pub(super) fn listed_values(legend: &Legend) -> String {
    let spell = |range: &RangeInclusive<i64>| match (*range.start(), *range.end()) {
        (first, last) if first == last => spelled(legend, first),
        (first, last) => format!("{} to {}", spelled(legend, first), spelled(legend, last)),
    };
    let mut listed: Vec<String> = Vec::new();
    for range in legend.kinds.iter().flat_map(|kind| &kind.values).map(spell) {
        if listed.len() == MOST_LISTED {
            return listed.join(", ") + " and more";
        } else if !listed.contains(&range) {
            listed.push(range);
        }
    }
    format!("only {}", listed.join(", "))
}
