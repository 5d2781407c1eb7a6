//! A nested list that is malformed, or does not fit its grid.

use super::cell::{listed_values, spelled};
use super::token::{not_a_number, quoted, stray_character_help};
use super::{FormReading, SEND_INPUT, counted, input_error};
use crate::diagnostics::{Diagnostic, Excerpt};
use crate::grid::Format;

#[derive(Clone, Debug)]
pub enum ListProblem {
    /// The input ends before it.
    Missing,
    NoList,
    Unclosed(char),
    Unexpected {
        found: char,
        closing: char,
    },
    UnclosedQuote,
    Escape,
    EmptyItem,
    /// The `...` of numpy.
    Elision,
    /// The `np.int64(` that numpy prints around each item of a plain list.
    Wrapped,
    Comment,
    /// A JSON object or a Python dictionary.
    Keyed,
    /// A cell where the list for this axis should be.
    Shallow {
        axis: usize,
    },
    /// A list where a cell should be.
    Deep,
    TextForNumbers,
    Length {
        axis: usize,
        found: usize,
        expected: usize,
    },
    NotCell(Vec<u8>),
    Unnamed(i64),
}

impl FormReading<'_> {
    pub fn refuse_list(&self, problem: ListProblem, excerpt: Option<Excerpt>) -> Box<Diagnostic> {
        let malformed = |message: &str, label: &str, help: &str| {
            input_error("E0619", message).showing(excerpt.clone(), label).with_help(help)
        };
        let axes = self.sizes.len();
        let diagnostic = match problem {
            ListProblem::Missing if excerpt.is_none() => {
                input_error("E0601", "the input is empty, but the grid needs a list").with_help(SEND_INPUT)
            }
            ListProblem::Missing => input_error("E0601", "the input ends before the grid's list")
                .showing(excerpt, "nothing comes after this")
                .with_help("check that the input is complete"),
            ListProblem::NoList => malformed(
                "expected a nested list for the grid",
                "no list starts here",
                "a list starts with a bracket, perhaps after `name =`; `as list` is not for plain rows",
            ),
            ListProblem::Unclosed(closing) => malformed(
                &format!("the input ends before the list's closing `{closing}`"),
                "nothing comes after this",
                "check that the whole list was copied",
            ),
            ListProblem::Unexpected { found, closing } => malformed(
                &format!("expected an item or `{closing}` in the list, but the input has `{found}`"),
                "out of place",
                "give each row brackets of its own, as in `[[1, 0], [0, 1]]`, and put such a cell in quotes",
            ),
            ListProblem::UnclosedQuote => malformed(
                "a quote in the list is not closed",
                "the line ends inside this",
                "close it; a backslash is written `\\\\`",
            ),
            ListProblem::Escape => {
                malformed("a text in the list has an escape that is no cell", "here", "a backslash is written `\\\\`")
            }
            ListProblem::EmptyItem => {
                malformed("the list has an empty item", "no item comes before this", "fill it in, or remove the comma")
            }
            ListProblem::Elision => malformed(
                "a part of the array was left out when it was printed",
                "this stands for the missing items",
                "print all of it with `print(array.tolist())`, or use `numpy.save` and `as npy`",
            ),
            ListProblem::Wrapped => malformed(
                "an item of the list is written with its numpy type",
                "this is no cell",
                "print plain items with `print(numpy.array(rows).tolist())`",
            ),
            ListProblem::Comment => malformed("the list has a comment in it", "this is no item", "remove the comment"),
            ListProblem::Keyed => malformed(
                "the input is an object with keys, not a list",
                "this is a key",
                "keep only the list that holds the grid, as `jq .KEY` would",
            ),
            ListProblem::Shallow { axis } => malformed(
                &format!("the list is {axis} deep here, but the grid has {axes} dimensions"),
                "a list should start here",
                "if each row is a list of its own, put one more pair of brackets around them all",
            ),
            ListProblem::Deep => malformed(
                &format!("the list is more than {axes} deep, but the grid has {}", counted(axes, "dimension")),
                "a cell should be here",
                "give the grid one size for each level of the list",
            ),
            ListProblem::TextForNumbers => malformed(
                "the list has a text where a row of numbers should be",
                "a text",
                "a text is a row only under `of digits`, `of chars` or a legend of characters",
            ),
            ListProblem::Length { axis, found, expected } => {
                let (size, span) = self.sizes[axis];
                let unit = if axis + 1 == axes { "cell" } else { "item" };
                let (label, help) = match size {
                    Some(_) => {
                        (format!("this is {expected}"), "correct the list, or write `?` for a size that it should set")
                    }
                    None => (format!("the first such list made this {expected}"), "make the lists equally long"),
                };
                let message = format!("a list has {}, but the grid needs {expected}", counted(found, unit));
                let diagnostic = input_error("E0607", message).showing(excerpt, "the list ends here");
                return Box::new(diagnostic.with_label(span, label).with_help(help));
            }
            ListProblem::NotCell(item) => self.not_a_cell(&item, excerpt),
            ListProblem::Unnamed(value) => {
                let value = spelled(self.legend, value);
                let diagnostic = input_error("E0609", format!("the list has {value}, which the legend does not name"))
                    .showing(excerpt, "not in the legend")
                    .with_label(self.span, format!("the legend has {}", listed_values(self.legend)));
                return Box::new(diagnostic.with_help(format!("correct the input, or add {value} to the legend")));
            }
        };
        Box::new(diagnostic.with_label(self.span, "read here"))
    }

    fn not_a_cell(&self, item: &[u8], excerpt: Option<Excerpt>) -> Diagnostic {
        let text = String::from_utf8_lossy(item);
        let (unit, help) = match self.legend.format {
            Format::Numbers => {
                let help = "if the cells are characters, write `of chars` and `as list`, or give the legend's values in quotes";
                return not_a_number(item, excerpt, "a cell", help);
            }
            Format::Digits => ("digit", "write `of numbers` for numbers of any size, or `of chars` and `as list`"),
            Format::Chars => {
                ("character", "each innermost item is one cell; a whole row is a text without brackets around it")
            }
        };
        input_error("E0609", format!("the list has {}, which is not one {unit}", quoted(&text)))
            .showing(excerpt, format!("not a {unit}"))
            .with_help(stray_character_help(&text).unwrap_or(help.into()))
    }
}
