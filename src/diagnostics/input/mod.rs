//! Problems in the input, each with its likely cause.

mod cell;
mod doubt;
mod edges;
mod form;
mod grid;
mod line;
mod list;
mod pattern;
mod read;
mod signature;
mod stream;
mod token;

pub use cell::CellProblem;
pub use doubt::Doubt;
pub use edges::{outside_would_change, padding_reached};
pub use form::{FileProblem, FormReading};
pub use grid::{GridProblem, GridReading};
pub use line::InputLine;
pub use list::ListProblem;
pub use pattern::{Expected, PatternReading, closing_quote};
pub use read::{
    LastRead, ReadProblem, Reading, failed_on_empty_input, input_is_empty, input_left_over, more_before_grid,
};
pub use signature::explain_by_signature;
#[cfg(feature = "host")]
pub use stream::input_was_shortened;
pub use stream::{input_is_not_text, line_too_long, program_is_not_text, unreadable_input};

use super::{Category, Diagnostic, Excerpt};

const SEND_INPUT: &str = "name an input file after the program, or send the input to standard input";

fn input_error(code: &'static str, message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(code, Category::Input, message)
}

impl Diagnostic {
    fn showing(mut self, excerpt: impl Into<Option<Excerpt>>, label: impl Into<String>) -> Self {
        self.excerpt = excerpt.into().map(|excerpt| Excerpt { label: label.into(), ..excerpt });
        self
    }
}

/// `1 row`, `2 rows`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
