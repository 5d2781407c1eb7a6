//! The wording of what `solve` could not work out.

use std::fmt::Display;

use super::fault::tuple;
use super::{Category, Diagnostic};
use crate::span::Span;

/// Of a longer cycle, so many cells are shown from each end.
const ENDS_SHOWN: usize = 5;

/// Each of the cells reads the next, and the last reads the first.
pub fn circular(
    statement: Span,
    cells: impl DoubleEndedIterator<Item = impl AsRef<[i64]>> + ExactSizeIterator + Clone,
) -> Box<Diagnostic> {
    let length = cells.len();
    let cell = cells.clone().next().map(|cell| cell.as_ref().into());
    let mut cells = cells;
    let mut shown: Vec<String> = cells.by_ref().take(ENDS_SHOWN).map(|cell| tuple(cell.as_ref())).collect();
    let last: Vec<String> = cells.rev().take(ENDS_SHOWN).map(|cell| tuple(cell.as_ref())).collect();
    if length > 2 * ENDS_SHOWN {
        shown.push(format!("… {} more …", length - 2 * ENDS_SHOWN));
    }
    shown.extend(last.into_iter().rev());
    let first = &shown[0];
    let diagnostic = Diagnostic::new("E0718", Category::Run, format!("cell {first} depends on itself"))
        .with_label(statement, format!("{} → {first}", shown.join(" → ")))
        .with_help("each cell reads the next; break the cycle with `via`, `where` or an `if`\nfor what spreads every way, use `flood` or `distance`");
    Box::new(Diagnostic { cell, ..diagnostic })
}

/// Adds, to the reason that a cell is spoilt, the use that needed it.
pub fn needs_spoilt_cell<T: Display>(cause: Diagnostic, user: Span, subject: &str, cell: &[T]) -> Box<Diagnostic> {
    Box::new(cause.with_label(user, format!("{subject} reads cell {}, which that has spoilt", tuple(cell))))
}
