//! Cheapest ways when moves differ in cost or length, one cell at a time.

use super::queue::Queue;
use super::{Aim, Search, price};
use crate::budget::{self, Buffer, Exhausted};
use crate::grid::{Cell, Interval, Shape, Word, set_bits};
use crate::kernels::Stop;
use crate::number::INF;

/// Stands for every distance past the largest number. It is a fault only if such a distance is wanted.
pub const TOO_FAR: u64 = INF as u64;

/// Without tolls every way into a cell costs the same, so the first is the best and the cell closes at once.
/// With them a cell stays open until it is taken, and its best offer so far turns worse ones away.
struct Frontier<'a, const TOLLS: bool> {
    search: &'a Search<'a>,
    shape: &'a Shape,
    costs: Interval,
    queue: Queue,
    open: Buffer<u64>,
    /// With tolls, one more than each cell's best offer, or 0 if it has had none that fits.
    offers: Buffer<u32>,
}

/// Cells farther than `farthest` are left unreached.
pub fn search(search: &Search<'_>, aim: Aim<'_, '_>, farthest: i64) -> Result<i64, Stop> {
    if search.links.toll == Interval::of(0) {
        Frontier::<false>::new(search)?.run(aim, farthest)
    } else {
        Frontier::<true>::new(search)?.run(aim, farthest)
    }
}

impl<'a, const TOLLS: bool> Frontier<'a, TOLLS> {
    fn new(search: &'a Search<'a>) -> Result<Self, Exhausted> {
        let (shape, costs) = (&*search.links.shape, search.cost.interval());
        let mut queue = Queue::new(search.dearest_move());
        search.from.cells(shape).try_for_each(|cell| queue.push(cell, 0))?;
        let (mut open, mut offers) = (search.open_cells()?, Buffer::zeroed(if TOLLS { shape.cells() } else { 0 })?);
        if TOLLS {
            search.from.words().for_each(|Word { index, bits }| open[index] |= bits);
            search.from.cells(shape).for_each(|cell| offers[shape.index(cell)] = 1);
        }
        Ok(Self { search, shape, costs, queue, open, offers })
    }

    fn run(mut self, mut aim: Aim<'_, '_>, farthest: i64) -> Result<i64, Stop> {
        let links = self.search.links;
        let (mut swept, flat_steps) = (links.unswept()?, links.flat_steps());
        while let Some((cell, distance)) = self.queue.pop()?.filter(|&(_, distance)| distance <= farthest as u64) {
            if TOLLS && !self.is_open(cell) {
                continue;
            }
            let word = Word::of(self.shape, cell);
            self.open[word.index] &= !word.bits;
            budget::visit(1)?;
            let exact = || if distance < TOO_FAR { Ok(distance as i64) } else { Err(Stop::Overflow(cell)) };
            match &mut aim {
                Aim::Nearest(targets) if targets.word(word.index) & word.bits != 0 => return exact(),
                Aim::Nearest(_) => {}
                Aim::Field(distances) => distances.set(std::iter::once(cell), exact()?)?,
            }
            let Some(steps) = flat_steps else {
                links.follow(cell, &mut swept, |_, end, toll| {
                    Ok(end.map_or(Ok(()), |end| self.offer(distance, end, toll))?)
                })?;
                continue;
            };
            for offset in set_bits(steps.passing(cell, self.may_improve(distance))) {
                self.offer(distance, steps.end(cell, offset), links.toll_of(cell, offset))?;
            }
        }
        Ok(INF)
    }

    #[inline(always)]
    fn is_open(&self, cell: Cell) -> bool {
        self.open[self.shape.word(cell)] >> (cell.column % 64) & 1 == 1
    }

    /// Rules out most offers without a branch, by the least that they can be.
    #[inline(always)]
    fn may_improve(&self, distance: u64) -> impl Fn(Cell, i64) -> bool {
        let (offers, width, bottleneck) = (&*self.offers, self.shape.width(), self.search.bottleneck);
        #[inline(always)]
        move |end, toll| {
            if !TOLLS {
                return self.is_open(end);
            }
            let least = if bottleneck { distance.max(toll as u64) } else { distance.wrapping_add(toll as u64) };
            least < u64::from(offers[end.row * width + end.column]).wrapping_sub(1)
        }
    }

    #[inline(always)]
    fn offer(&mut self, distance: u64, end: Cell, toll: i64) -> Result<(), Exhausted> {
        let (shape, costs) = (self.shape, self.costs);
        // A start outside the region is open only so that it is taken once, and its toll was never checked.
        if !self.is_open(end) || (TOLLS && self.offers[shape.index(end)] == 1) {
            return Ok(());
        }
        let cost = if costs == Interval::of(costs.low) { costs.low } else { self.search.cost.get(shape, end) };
        let Some(price) = price(cost, toll) else { return Ok(()) };
        let offer = self.search.extended(distance, price);
        if !TOLLS {
            self.open[shape.word(end)] ^= 1 << (end.column % 64);
        } else if let Ok(offer) = u32::try_from(offer + 1) {
            let best = &mut self.offers[shape.index(end)];
            if *best != 0 && *best <= offer {
                return Ok(());
            }
            *best = offer;
        }
        self.queue.push(end, offer)
    }
}
