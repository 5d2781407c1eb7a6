//! Recurrences: fields whose cells depend on their other cells.
//!
//! A [`Recurrence`] is a flat program for one cell. Where its offsets allow an `order`, a `sweep` runs it on whole lines
//! of cells that do not depend on each other. Otherwise, and after any fault, `depth_first` runs it a cell at a time.

mod depth_first;
mod lanes;
mod line;
mod order;
mod program;
mod sweep;

pub use depth_first::{Blame, Unsolved};
pub use order::Order;
pub use program::{Equation, Given, Instruction, Recurrence, Register, Step};

use super::choice::tables::{SOLVING, Solving};
use super::choice::{self, Fact};
use crate::budget::Exhausted;
use crate::grid::Numbers;

pub enum Solution {
    /// A number for each cell.
    Whole(Numbers),
    Partial(Box<Unsolved>),
}

/// Without `shortcuts` there is no sweep.
pub fn solve(recurrence: Recurrence, shortcuts: bool) -> Result<Solution, Exhausted> {
    let orders = if shortcuts { recurrence.orders() } else { Vec::new() };
    let holds = |fact: Fact| orders.iter().any(|order| order.holds(fact));
    let mut recurrence = Some(recurrence);
    choice::run(SOLVING, holds, |method| match method {
        Solving::Rows | Solving::Diagonals => {
            let recurrence = recurrence.as_ref().expect("only the last way takes it");
            let swept = orders.iter().find_map(|order| sweep::solve(recurrence, order).transpose());
            Ok(swept.transpose()?.map(Solution::Whole))
        }
        Solving::DepthFirst => depth_first::solve(recurrence.take().expect("it never gives up")).map(Some),
    })
}
