//! Cheapest ways: the choice of algorithm.

mod breadth_first;
mod detours;
mod distances;
mod nearby;
mod queue;
mod route;
mod strides;
mod tiles;
mod walk;
mod wave;
mod weighted;

pub use queue::MAX_BUCKETED_COST;
pub use route::Route;
pub use walk::Trail;
pub use wave::Wave;

use self::distances::Distances;
use super::choice::tables::{SEARCHING, Searching};
use super::choice::{self, Fact};
use super::links::Swept;
use super::{Links, Stop};
use crate::budget;
use crate::grid::{Cell, Interval, Layer, Word};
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
    Field(&'a mut Distances<'b>),
    /// The least distance to one of these cells, after which it stops.
    Nearest(&'a Layer),
}

impl Search<'_> {
    pub fn field(&self, trail: &mut Trail) -> Result<Layer, Stop> {
        self.refuse_negative_costs()?;
        let field = choice::run(
            SEARCHING,
            |fact| self.holds(fact, None),
            |method| {
                if let Searching::Nearby = method {
                    return nearby::field(self, trail);
                }
                self.links.expect_judged()?;
                let mut distances = Distances::new(&self.links.shape)?;
                self.run(method, Aim::Field(&mut distances))?;
                Ok(Some(distances.finish()))
            },
        )?;
        Ok(field.with_outside(INF))
    }

    pub fn nearest(&self, targets: &Layer, trail: &mut Trail) -> Result<i64, Stop> {
        self.refuse_negative_costs()?;
        choice::run(
            SEARCHING,
            |fact| self.holds(fact, Some(targets)),
            |method| match method {
                Searching::Nearby => nearby::nearest(self, targets, trail),
                _ => self.run(method, Aim::Nearest(targets)).map(Some),
            },
        )
    }

    fn holds(&self, fact: Fact, targets: Option<&Layer>) -> bool {
        match fact {
            Fact::Repeats => self.repeats,
            Fact::FourRows => self.links.shape.rows() >= 4,
            Fact::CountsMoves => self.counts_moves(),
            Fact::CheapMoves => self.dearest_move() <= MAX_BUCKETED_COST,
            Fact::BetweenTwoCells => targets.is_some_and(|targets| self.two_cells(targets).is_some()),
            _ => self.links.holds(fact),
        }
    }

    fn dearest_move(&self) -> u64 {
        self.cost.interval().high.max(0) as u64 + self.links.toll.high.max(0) as u64
    }

    /// The cost of a way after one more move.
    #[inline(always)]
    fn extended(&self, distance: u64, price: u64) -> u64 {
        if self.bottleneck { distance.max(price) } else { (distance + price).min(weighted::TOO_FAR) }
    }

    fn counts_moves(&self) -> bool {
        !self.bottleneck && self.cost.interval() == Interval::of(1) && self.links.toll == Interval::of(0)
    }

    /// By one of the algorithms that lay out the grid.
    fn run(&self, method: Searching, aim: Aim<'_, '_>) -> Result<i64, Stop> {
        self.links.expect_judged()?;
        budget::visit(self.links.shape.words())?;
        match (method, aim) {
            (Searching::Detours, Aim::Nearest(targets)) => {
                let (start, goal) = self.two_cells(targets).expect("it is chosen only between two cells");
                Ok(detours::distance(&self.links.shape, self.through, start, goal)?)
            }
            (Searching::Tiles, aim) => Ok(breadth_first::by_tiles(self, aim)?),
            (Searching::Words, aim) => Ok(breadth_first::by_words(self, aim)?),
            (_, aim) => weighted::search(self, aim, INF),
        }
    }

    fn two_cells(&self, targets: &Layer) -> Option<(Cell, Cell)> {
        Some((self.only_cell(self.from)?, self.only_cell(targets)?))
    }

    fn only_cell(&self, region: &Layer) -> Option<Cell> {
        let mut cells = region.cells(&self.links.shape);
        cells.next().filter(|_| cells.next().is_none())
    }

    fn refuse_negative_costs(&self) -> Result<(), Stop> {
        let shape = &*self.links.shape;
        if self.cost.interval().low < 0 {
            for cell in self.through.cells(shape) {
                budget::visit(1)?;
                if let cost @ ..0 = self.cost.get(shape, cell) {
                    return Err(Stop::NegativeCost(cell, cost));
                }
            }
        }
        if self.links.toll.low >= 0 {
            return Ok(());
        }
        for cell in shape.all_cells() {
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
