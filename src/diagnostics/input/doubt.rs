//! Ways in which rows are read otherwise than their owner probably means.

use super::input_error;
use crate::diagnostics::{Diagnostic, Excerpt};
use crate::span::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    SeparatorsAsCells,
    Brackets,
    Quotes,
    DroppedSpaces,
    EmptyTabFields,
    Margin,
    Ruler,
    Table,
    MergedGrids,
    CommasInNumbers,
    GroupedThousands,
    NumbersAsDigits,
    JoinedCharacters,
    Invisible,
    Fence,
    PaddedFields,
}

struct Wording {
    code: &'static str,
    message: &'static str,
    label: &'static str,
    help: &'static str,
}

impl Doubt {
    pub fn warning(self, excerpt: Excerpt, grid: Span) -> Diagnostic {
        let Wording { code, message, label, help } = self.wording();
        input_error(code, message).showing(excerpt, label).with_label(grid, "read here").with_help(help)
    }

    /// Names this as the cause of an error in a row.
    pub fn explain(self, error: &mut Diagnostic) {
        if error.code != "E0612" {
            error.help = self.wording().help.into();
        }
    }

    fn wording(self) -> Wording {
        match self {
            Self::SeparatorsAsCells => Wording {
                code: "W0603",
                message: "the commas or semicolons between the fields were read as cells",
                label: "this is a cell",
                help: "commas and semicolons are cells under `of chars`: to part cells with them, drop `of chars` \
                       and name every character in the legend",
            },
            Self::Brackets => Wording {
                code: "W0604",
                message: "the brackets of a nested list were read as cells",
                label: "this is a cell",
                help: "every character is a cell under `of chars`: to read a nested list, end the statement with `as list`",
            },
            Self::Quotes => Wording {
                code: "W0604",
                message: "the quotes around the rows were read as cells",
                label: "this is a cell",
                help: "quotes are cells under `of chars`: drop `of chars` and name every character in the legend, \
                       or put the rows in brackets and add `as list`",
            },
            Self::DroppedSpaces => Wording {
                code: "W0605",
                message: "spaces were skipped, so the cells after them moved to other columns",
                label: "this is no cell",
                help: "spaces are skipped; if they are cells, name them in the legend, as in `empty: ' '`",
            },
            Self::EmptyTabFields => Wording {
                code: "W0606",
                message: "empty fields between tabs were skipped, so the cells after them moved to other columns",
                label: "an empty field",
                help: "tabs are skipped, so an empty field is no cell: fill those in, or save the sheet as CSV \
                       and name `' '` in the legend",
            },
            Self::Margin => Wording {
                code: "W0607",
                message: "the rows seem to be numbered, and their numbers were read as cells",
                label: "this is read as part of the row",
                help: "remove the margin of row numbers; pandas leaves its index out with `index=False`",
            },
            Self::Ruler => Wording {
                code: "W0607",
                message: "the first row seems to number the columns, and was read as cells",
                label: "this is a row of the grid",
                help: "a ruler or header of column labels is no row: skip it with `read line _`, and remove any row numbers; \
                       pandas leaves both out with `header=False, index=False`",
            },
            Self::Table => Wording {
                code: "W0604",
                message: "the lines of a table were read as cells",
                label: "this is a cell",
                help: "this looks like a Markdown or ASCII table: remove its bars and its lines of dashes",
            },
            Self::MergedGrids => Wording {
                code: "W0608",
                message: "rows on both sides of an empty line were read as one grid",
                label: "the grid goes on here",
                help: "where spaces are cells, `?` rows run to the end: to stop at an empty line, add `until blank`",
            },
            Self::CommasInNumbers => Wording {
                code: "W0609",
                message: "what may be a decimal comma or a thousands separator was read as parting two numbers",
                label: "this is more than one cell",
                help: "a comma parts cells, even a decimal comma or one between thousands: export whole numbers \
                       without grouping, or give the width if these are separate numbers",
            },
            Self::GroupedThousands => Wording {
                code: "W0609",
                message: "a point or a space that may group thousands was not read so",
                label: "is this one large number?",
                help: "a point is a decimal point and a space parts cells, even between thousands: \
                       export whole numbers without grouping",
            },
            Self::NumbersAsDigits => Wording {
                code: "W0610",
                message: "numbers of several figures were read a digit a cell",
                label: "this is more than one cell",
                help: "under `of digits` each digit is a cell: for a number a cell, write `of numbers`",
            },
            Self::Invisible => Wording {
                code: "W0611",
                message: "a character that cannot be seen was read as a cell",
                label: "this is a cell of its own",
                help: "remove it: web pages leave zero-width characters, and terminals the escapes of their colours",
            },
            Self::PaddedFields => Wording {
                code: "W0603",
                message: "the spaces beside the commas or semicolons were read as cells",
                label: "this field is more than one cell",
                help: "the legend makes each space a cell: remove those that only pad a field",
            },
            Self::Fence => Wording {
                code: "W0604",
                message: "Markdown's fence around code was read as a row",
                label: "these are cells",
                help: "this line is Markdown's fence around code: remove it, and the one at the end",
            },
            Self::JoinedCharacters => Wording {
                code: "W0611",
                message: "a symbol made of several code points was read as several cells",
                label: "this is a cell of its own",
                help: "a cell is one code point: replace flags, skin tones, keycaps and separate accents with single characters",
            },
        }
    }
}
