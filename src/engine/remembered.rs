//! What an operator keeps from one time that it runs to the next, besides its value.

use super::cache::Cache;
use super::tallies::Tally;
use crate::budget::Buffer;
use crate::grid::{Layer, Word};
use crate::ir::{NodeId, Slot};
use crate::kernels::cellwise::Evaluator;
use crate::kernels::components::GrowingCount;
use crate::kernels::flood::{Drain, RepeatedFlood};
use crate::kernels::kinds::KindPlane;
use crate::kernels::search::Trail;
use crate::kernels::states::Lane;

/// Each operator uses the parts that are its own. All of it goes when the grid changes its shape.
#[derive(Default)]
pub struct Remembered {
    pub flood: RepeatedFlood,
    pub drain: Drain,
    pub trail: Trail,
    pub count: GrowingCount,
    pub kind: Option<KindPlane>,
    pub rent: Rent,
    pub tally: Tally,
    /// The cells of the last write in place.
    pub written: Buffer<Word>,
    /// Of a sum that takes one pass an axis.
    pub passes: Vec<(Evaluator, Layer)>,
    /// How a search last packed its states.
    pub lanes: Vec<Lane>,
    /// When a step last swept the whole grid.
    pub swept: Option<u64>,
}

/// What doing without some whole-grid preparation has cost since its operands last changed. Preparing only once that
/// is as much as its price is never worse than twice the better choice.
#[derive(Clone, Copy, Default)]
pub struct Rent {
    since: u64,
    pub paid: u64,
}

impl Cache {
    #[inline]
    pub fn remembered(&mut self, id: NodeId) -> &mut Remembered {
        self.entry(id).remembered.get_or_insert_default()
    }

    /// As `remembered`, with the rent and the tally forgotten if any of the slots was written.
    #[inline]
    pub fn remembered_while(&mut self, id: NodeId, reads: &[Slot]) -> &mut Remembered {
        let since = self.remembered(id).rent.since;
        if !self.is_unwritten_since(since, reads) {
            let rent = Rent { since: self.now(), paid: 0 };
            let remembered = self.remembered(id);
            remembered.rent = rent;
            remembered.tally = Tally::Unmade;
        }
        self.remembered(id)
    }
}
