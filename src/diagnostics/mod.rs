//! Errors and warnings. Each stage reports a problem as data; this module words it and renders it.

mod diagnostic;
mod explanation;
mod keywords;
mod render;
mod snippet;

pub use diagnostic::{Category, Diagnostic, Edit, Excerpt, Label, Position, Severity};
pub use explanation::Explanation;
pub use keywords::keyword;
pub use render::{Sources, printable, steers_terminal};

// Problems in how a run is asked for.
mod parameter;
pub use parameter::{parameter_out_of_range, unknown_parameter};

// Problems in a program.
mod program;
pub use program::{
    Clue, Habit, Lint, NameProblem, PointProblem, Problem, Problems, Role, StateProblem, Surprise, SyntaxProblem,
    TypeProblem, Wanted, WorldProblem, described, form, no_start, operand,
};

// Problems in the input.
mod generation;
mod input;
pub use generation::{is_unmet_requirement, no_valid_input, nothing_to_draw, too_much_to_generate};
pub(crate) use input::*;

// Problems at run time.
mod fault;
mod limit;
mod recurrence;
mod search;

pub use search::{StateSpread, in_state, too_many_states};

pub use fault::{Fault, never_held, requirement_failed};
pub use limit::{TooLong, cannot_write, no_clock, short_of_memory_to_grow, too_many_cells, window_too_large};
pub use recurrence::{circular, needs_spoilt_cell};
