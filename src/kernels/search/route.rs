//! One cheapest way. Once distances are known, a walk over the moves that lie on cheapest ways finds it.

use super::walk::Trail;
use super::{Aim, Distances, Search, nearby, price, weighted};
use crate::budget::Buffer;
use crate::grid::{Cell, Layer};
use crate::kernels::Stop;
use crate::kernels::choice;
use crate::kernels::choice::tables::{SEARCHING, Searching};
use crate::kernels::links::Swept;
use crate::number::INF;

pub struct Route {
    /// `inf` if there is no way.
    pub cost: i64,
    /// Each cell from the start, with the index of the move that entered it.
    pub cells: Buffer<(Cell, usize)>,
}

impl Route {
    pub(super) const NONE: Self = Self { cost: INF, cells: Buffer::new() };
}

impl Search<'_> {
    pub fn route(&self, targets: &Layer, trail: &mut Trail) -> Result<Route, Stop> {
        self.refuse_negative_costs()?;
        choice::run(
            SEARCHING,
            |fact| self.holds(fact, Some(targets)),
            |method| match method {
                Searching::Nearby => nearby::route(self, targets, trail),
                _ => self.far_route(method, targets, trail).map(Some),
            },
        )
    }

    fn far_route(&self, method: Searching, targets: &Layer, trail: &mut Trail) -> Result<Route, Stop> {
        let shape = &*self.links.shape;
        let cost = self.run(method, Aim::Nearest(targets))?;
        if cost == INF {
            return Ok(Route::NONE);
        }
        if self.counts_moves() {
            trail.walk(self, targets, usize::MAX, &mut self.links.unswept()?, |_, _, _| true)?;
            return Ok(Route { cost, cells: trail.way(shape)? });
        }
        let mut distances = Distances::new(shape)?;
        weighted::search(self, Aim::Field(&mut distances), cost)?;
        self.cheapest_route(cost, &distances.finish(), targets, trail)
    }

    /// `distances` has every cell that is no farther than the cost, and no other.
    pub(super) fn cheapest_route(
        &self,
        cost: i64,
        distances: &Layer,
        targets: &Layer,
        trail: &mut Trail,
    ) -> Result<Route, Stop> {
        let shape = &*self.links.shape;
        let is_cheapest = |from: Cell, to: Cell, toll: i64| {
            let before = distances.get(shape, from);
            let after = distances.get(shape, to);
            after != INF
                && price(self.cost.get(shape, to), toll).is_some_and(|price| before as u64 + price == after as u64)
        };
        trail.walk(self, targets, usize::MAX, &mut Swept::default(), is_cheapest)?;
        Ok(Route { cost, cells: trail.way(shape)? })
    }
}
