//! What a judge does: finds test cases, runs commands within limits, and compares answers.

mod answer;
mod cases;
mod checker;
mod comparison;
mod execution;
mod naming;
mod process_group;

pub use crate::generate::Capped;
pub use answer::Answer;
pub use cases::{Case, Finds, Unused, find_cases};
pub use checker::{Cause, Checker, CheckerFailure, Question};
pub use comparison::{Comparison, Objection};
pub use execution::{Ending, Execution};
pub use naming::has_input_extension;
pub use process_group::Stopwatch;
