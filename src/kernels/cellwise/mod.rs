//! Cell-by-cell expressions: operators, neighbour counts and peeks, fused into one pass.
//!
//! An [`Expression`] is built once its numbers and operands are known. It can be asked about one cell (`point`), or
//! compiled (`compile`) into instructions that a `machine` runs on batches of 64-cell words. An [`Evaluator`] chooses
//! between them, skips the cells where the result is known (`support`), and in a loop redoes only what changed.

mod compile;
mod evaluator;
mod expression;
mod kernel;
mod lookup;
mod machine;
mod point;
mod support;
mod sweep;
mod tally;
mod update;

pub use evaluator::{Evaluator, Setting};
pub use expression::{Expression, TermId};
pub use lookup::{Aim, Found, Mapping};
pub use machine::shift::load_run;
pub use point::{Cause, Failure, Link};
pub use update::{Coverage, Update};
