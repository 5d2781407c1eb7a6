//! The algorithms. They work on layers and shapes, and know nothing of the language or of places in a program.

pub mod cellwise;
pub mod choice;
pub mod components;
pub mod departures;
pub mod flood;
pub mod kinds;
mod links;
mod marks;
pub mod overwrite;
#[cfg_attr(not(feature = "host"), path = "lone_pool.rs")]
mod pool;
pub mod recurrence;
pub mod regions;
pub mod reshape;
pub mod search;
pub mod sight;
pub mod slide;
pub mod states;
pub mod tallies;
mod threads;
mod total;
pub mod unpack;

pub use links::{Clauses, Links, Purpose};
pub use threads::Threads;
pub use total::{Fold, Product, Total};

use crate::budget::Exhausted;
use crate::grid::Cell;

/// Why a kernel has no result.
#[derive(Debug)]
pub enum Stop {
    Exhausted(Exhausted),
    Failed(Box<cellwise::Failure>),
    /// A distance or a sum of neighbours is too large.
    Overflow(Cell),
    NegativeCost(Cell, i64),
    /// At the cell that the link leaves.
    NegativeToll(Cell, i64),
    /// The search is not small, so it needs links that are judged in advance.
    Unjudged,
}

impl From<Exhausted> for Stop {
    fn from(exhausted: Exhausted) -> Self {
        Self::Exhausted(exhausted)
    }
}

impl From<Box<cellwise::Failure>> for Stop {
    fn from(failure: Box<cellwise::Failure>) -> Self {
        Self::Failed(failure)
    }
}
