//! A fixed outside that stands in for an endless plane, and fails to.

use crate::diagnostics::{Category, Diagnostic};
use crate::span::Span;

/// `grid` is the statement that the outside belongs to.
pub fn padding_reached(step: Span, grid: Span) -> Diagnostic {
    Diagnostic::new("W0620", Category::Run, "the pattern reached the end of its padding, and the steps went on")
        .with_label(step, "this cannot change a cell beyond the edge")
        .with_label(grid, "this grid is padded by a fixed amount")
        .with_help("write `growing` in place of `padded`, as in `outside dead growing`, or pad by more")
}

pub fn outside_would_change(step: Span, grid: Span) -> Diagnostic {
    Diagnostic::new("W0621", Category::Run, "a rule applies to the outside too, which stays as it is")
        .with_label(step, "this would change a cell that has only the outside around it")
        .with_label(grid, "the outside of this grid is fixed")
        .with_help("if the plane is endless, add `growing` to the `outside`, in place of any `padded`")
}
