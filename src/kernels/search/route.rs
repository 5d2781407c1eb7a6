//! One cheapest way, with ties broken as the language defines.
//!
//! Once distances are known, a breadth-first search over the moves that lie on cheapest ways finds the fewest moves.
//! It takes starts in reading order and links in their order, so the first way to arrive also wins every other tie.

use super::{Aim, Search, price, weighted};
use crate::budget::{self, Buffer};
use crate::grid::{Canvas, Cell, Encoding, Layer, Word};
use crate::kernels::Stop;
use crate::kernels::links::Swept;
use crate::number::INF;

pub struct Route {
    /// `inf` if there is no way.
    pub cost: i64,
    /// Each cell from the start, with the index of the move that entered it.
    pub cells: Buffer<(Cell, usize)>,
}

impl Search<'_> {
    pub fn route(&self, targets: &Layer) -> Result<Route, Stop> {
        let (links, shape) = (self.links, &*self.links.shape);
        let mut route = Route { cost: self.nearest(targets)?, cells: Buffer::new() };
        if route.cost == INF {
            return Ok(route);
        }
        let (mut distances, mut swept) = (None, Swept::default());
        if self.counts_moves() {
            swept = links.unswept()?;
        } else {
            let mut canvas = Canvas::filled(shape, Encoding::Array, INF)?;
            weighted::search(self, Aim::Field(&mut canvas), route.cost)?;
            distances = Some(canvas.finish());
        }
        let is_cheapest = |from: Cell, to: Cell, toll: i64| {
            distances.as_ref().is_none_or(|distances| {
                let (before, after) = (distances.get(shape, from), distances.get(shape, to));
                after != INF
                    && price(self.cost.get(shape, to), toll).is_some_and(|price| before as u64 + price == after as u64)
            })
        };

        // Each entry is a cell's index, the move that entered it, and one more than the entry that it was entered from.
        let mut reached = Buffer::collect(self.from.cells(shape).map(|cell| (shape.index(cell), 0, 0)))?;
        let (mut open, mut taken) = (self.open_cells()?, 0);
        loop {
            let cell = shape.cell(reached[taken].0);
            taken += 1;
            if targets.get(shape, cell) != 0 {
                break;
            }
            budget::visit(1)?;
            links.follow(cell, &mut swept, |index, target, toll| {
                let Some((target, word)) = target.map(|target| (target, Word::of(shape, target))) else {
                    return Ok(());
                };
                if open[word.index] & word.bits != 0 && is_cheapest(cell, target, toll) {
                    open[word.index] ^= word.bits;
                    reached.push((shape.index(target), index, taken))?;
                }
                Ok(())
            })?;
        }
        while taken > 0 {
            let (index, entered_by, before) = reached[taken - 1];
            route.cells.push((shape.cell(index), entered_by))?;
            taken = before;
        }
        route.cells.reverse();
        Ok(route)
    }
}
