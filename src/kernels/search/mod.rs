//! Cheapest ways: the choice of algorithm.

mod breadth_first;
mod detours;
mod nearby;
mod queue;
mod route;
mod tiles;
mod wave;
mod weighted;

pub use wave::Wave;

use super::links::Swept;
use super::{Links, Stop};
use crate::budget;
use crate::grid::{Canvas, Cell, Encoding, Interval, Layer, Word};
use crate::number::INF;

pub struct Search<'a> {
    pub from: &'a Layer,
    pub through: &'a Layer,
    /// Of entering each cell.
    pub cost: &'a Layer,
    pub links: &'a Links,
    /// Whether a way costs its dearest move rather than all its moves.
    pub bottleneck: bool,
    /// Whether it is one of many, so that it pays to try a small search first.
    pub repeats: bool,
}

/// What a search is for.
enum Aim<'a, 'b> {
    Field(&'a mut Canvas<'b>),
    /// The least distance to one of these cells, after which it stops.
    Nearest(&'a Layer),
}

impl Search<'_> {
    pub fn field(&self) -> Result<Layer, Stop> {
        self.refuse_negative_costs()?;
        if let Some(field) = self.repeats.then(|| nearby::field(self)).transpose()?.flatten() {
            return Ok(field.with_outside(INF));
        }
        let mut canvas = Canvas::filled(&self.links.shape, Encoding::Array, INF)?;
        self.run(Aim::Field(&mut canvas))?;
        Ok(canvas.finish().with_outside(INF))
    }

    pub fn nearest(&self, targets: &Layer) -> Result<i64, Stop> {
        self.refuse_negative_costs()?;
        let nearby = if self.repeats { nearby::nearest(self, targets)? } else { None };
        nearby.map_or_else(|| self.run(Aim::Nearest(targets)), Ok)
    }

    /// The cost of a way after one more move.
    #[inline(always)]
    fn extended(&self, distance: u64, price: u64) -> u64 {
        if self.bottleneck { distance.max(price) } else { (distance + price).min(weighted::TOO_FAR) }
    }

    fn counts_moves(&self) -> bool {
        !self.bottleneck && self.cost.interval() == Interval::of(1) && self.links.toll == Interval::of(0)
    }

    fn run(&self, aim: Aim<'_, '_>) -> Result<i64, Stop> {
        budget::visit(self.links.shape.words())?;
        if !(self.counts_moves() && self.links.are_steps()) {
            return weighted::search(self, aim, INF);
        }
        let Some(corners) = Wave::suits(self.links) else { return Ok(breadth_first::by_words(self, aim)?) };
        if let (Aim::Nearest(targets), false) = (&aim, corners)
            && let (Some(start), Some(goal)) = (self.only_cell(self.from), self.only_cell(targets))
        {
            return Ok(detours::distance(&self.links.shape, self.through, start, goal)?);
        }
        Ok(breadth_first::by_tiles(self, aim, corners)?)
    }

    fn only_cell(&self, region: &Layer) -> Option<Cell> {
        let mut cells = region.cells(&self.links.shape);
        cells.next().filter(|_| cells.next().is_none())
    }

    fn refuse_negative_costs(&self) -> Result<(), Stop> {
        let shape = &*self.links.shape;
        for cell in self.through.cells(shape).take(if self.cost.interval().low < 0 { usize::MAX } else { 0 }) {
            budget::visit(1)?;
            if let cost @ ..0 = self.cost.get(shape, cell) {
                return Err(Stop::NegativeCost(cell, cost));
            }
        }
        for cell in shape.all_cells().take_while(|_| self.links.toll.low < 0) {
            budget::visit(1)?;
            self.links.follow(cell, &mut Swept::default(), |_, target, toll| match target {
                Some(target) if toll < 0 && self.through.get(shape, target) != 0 => Err(Stop::NegativeToll(cell, toll)),
                _ => Ok(()),
            })?;
        }
        Ok(())
    }

    /// The cells that a move may enter and that the search does not start from.
    fn open_cells(&self) -> Result<budget::Buffer<u64>, budget::Exhausted> {
        let mut open = self.through.clone().into_bits(&self.links.shape)?;
        self.from.words().for_each(|Word { index, bits }| open[index] &= !bits);
        Ok(open)
    }
}

/// What one move costs, which may be just past the largest number. `None` if it is barred.
#[inline(always)]
fn price(cost: i64, toll: i64) -> Option<u64> {
    (cost != INF && toll != INF).then(|| (cost as u64 + toll as u64).min(weighted::TOO_FAR))
}
