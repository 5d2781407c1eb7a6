//! A file that is not in the form that its `grid` statement names, or does not fit that grid.

use super::cell::{listed_values, spelled};
use super::{SEND_INPUT, counted, input_error};
use crate::diagnostics::{Diagnostic, Excerpt};
use crate::grid::Legend;
use crate::number::LARGEST;
use crate::span::Span;

#[derive(Clone, Debug)]
pub enum FileProblem {
    Empty,
    /// A state of a cellular automaton past the legend's last kind.
    NoKind {
        state: usize,
    },
    NotLifeCell,
    BadHeader,
    SecondHeader,
    LeadingZero,
    /// A count with no symbol just after it.
    LoneCount,
    NotRun,
    /// With the usual extension of the format that it has instead, if that is known.
    NotPicture(Option<&'static str>),
    BrokenPicture(String),
    NotArray {
        is_archive: bool,
    },
    BrokenArray(String),
    ItemType(String),
    ShortArray {
        found: usize,
        expected: usize,
    },
    AfterArray,
}

/// A grid that is being read as a nested list or as a whole file.
pub struct FormReading<'a> {
    /// `None` is a `?`.
    pub sizes: &'a [(Option<usize>, Span)],
    pub legend: &'a Legend,
    pub span: Span,
}

const SAVE_AGAIN: &str = "check that the file is complete and was copied as binary, or save it again";

impl FormReading<'_> {
    pub fn refuse_file(&self, problem: FileProblem, excerpt: Option<Excerpt>) -> Box<Diagnostic> {
        let malformed = |message: &str, help: &str| input_error("E0621", message).with_help(help);
        let diagnostic = match problem {
            FileProblem::Empty => {
                input_error("E0601", "the input is empty, or ends before the grid").with_help(SEND_INPUT)
            }
            FileProblem::NoKind { state } => {
                let kinds = counted(self.legend.kinds.len(), "kind");
                input_error("E0609", format!("the pattern has state {state}, but the legend has only {kinds}"))
                    .with_help("the legend's kinds stand for the states in order, from 0: give it one for each")
            }
            FileProblem::NotLifeCell => malformed(
                "a row of this Life pattern has something other than `.`, `O` and `*`",
                "a comment starts with `!`; a file with `#` comments and an `x = ` line needs `as rle`",
            ),
            FileProblem::BadHeader => {
                malformed("the pattern's header cannot be read", "write it as `x = 3, y = 4`, with any rule after that")
            }
            FileProblem::SecondHeader => malformed(
                "a header comes in the middle of the pattern",
                "keep one pattern in a file, and end it with `!`",
            ),
            FileProblem::LeadingZero => malformed("a count in the pattern starts with 0", "write counts as in `3o2b`"),
            FileProblem::LoneCount => malformed(
                "a count in the pattern has no symbol just after it",
                "check that the pattern is complete, and write counts as in `3o2b`",
            ),
            FileProblem::NotRun => malformed(
                "this is not part of a run-length encoded pattern",
                "its symbols are `b`, `o`, `.`, `A` to `X`, `pA` to `yO`, `$` and `!`, and a comment starts with `#`; \
                 a file with `!` comments needs `as cells`",
            ),
            FileProblem::NotPicture(Some(extension)) => {
                malformed(&format!("a `.{extension}` picture cannot be read"), "save it as PNG, GIF, BMP or Netpbm")
            }
            FileProblem::NotPicture(None) => {
                malformed("the input is not a PNG, GIF, BMP or Netpbm picture", "if it is text, drop `as image`")
            }
            FileProblem::BrokenPicture(reason) => malformed("the picture is damaged", SAVE_AGAIN).with_note(reason),
            FileProblem::NotArray { is_archive: true } => {
                malformed("the input is an archive, such as `.npz`", "unzip it, or save one array with `numpy.save`")
            }
            FileProblem::NotArray { is_archive: false } => {
                malformed("the input is not a `.npy` file", "write it with `numpy.save`; if it is text, drop `as npy`")
            }
            FileProblem::BrokenArray(reason) => {
                malformed("the array's header cannot be read", SAVE_AGAIN).with_note(reason)
            }
            FileProblem::ItemType(name) => malformed(
                &format!("the array holds {name}, which are not truths, integers or floats"),
                "convert it before saving, as with `array.astype(int)`",
            ),
            FileProblem::ShortArray { found, expected } => malformed(
                &format!("the file ends after {found} of the array's {}", counted(expected, "item")),
                SAVE_AGAIN,
            ),
            FileProblem::AfterArray => malformed("the file goes on after the array", "save one array in a file"),
        };
        Box::new(diagnostic.showing(excerpt, "here").with_label(self.span, "read here"))
    }

    pub fn other_sizes(&self, found: &[usize]) -> Box<Diagnostic> {
        let joined = |sizes: Vec<String>| if sizes.is_empty() { "one number".into() } else { sizes.join(" by ") };
        let theirs = joined(found.iter().map(usize::to_string).collect());
        let ours =
            joined(self.sizes.iter().map(|(size, _)| size.map_or("?".into(), |size| size.to_string())).collect());
        let is_swapped = self.sizes.iter().rev().map(|(size, _)| *size).eq(found.iter().copied().map(Some));
        let help = if found.len() != self.sizes.len() {
            "give the grid one size for each axis of the file"
        } else if is_swapped {
            "the sizes seem to be swapped: the height comes before the width"
        } else {
            "write `?` for a size that the file should set"
        };
        let span = self.sizes.iter().map(|&(_, span)| span).reduce(Span::to).unwrap_or(self.span);
        let diagnostic = input_error("E0620", format!("the file is {theirs}, but the grid is {ours}"));
        Box::new(diagnostic.with_label(span, "the grid's sizes").with_help(help))
    }

    /// `index` counts the cells in reading order.
    pub fn unnamed_in_file(&self, value: i64, sizes: &[usize], index: usize) -> Box<Diagnostic> {
        let place = coordinates(sizes, index);
        let value = spelled(self.legend, value);
        let diagnostic = input_error("E0609", format!("cell {place} is {value}, which the legend does not name"))
            .with_label(self.span, format!("the legend has {}", listed_values(self.legend)))
            .with_help("name it, or a range; a picture's grey levels go from 0 to 255, as in `dark: 0 to 127, light: 128 to 255`");
        Box::new(diagnostic)
    }

    pub fn unfit_item(&self, item: String, sizes: &[usize], index: usize) -> Box<Diagnostic> {
        let message =
            format!("expected a whole number for cell {}, but the array has {item}", coordinates(sizes, index));
        let diagnostic = input_error("E0602", message)
            .with_label(self.span, "read here")
            .with_note(format!("numbers go from -{LARGEST} to {LARGEST}"))
            .with_help(
                "round or scale the array before saving it, and replace what is missing, as with `numpy.nan_to_num`",
            );
        Box::new(diagnostic)
    }
}

fn coordinates(sizes: &[usize], mut index: usize) -> String {
    let mut parts = vec![String::new(); sizes.len()];
    for (part, size) in parts.iter_mut().zip(sizes).rev() {
        *part = (index % size).to_string();
        index /= size;
    }
    format!("({})", parts.join(", "))
}
