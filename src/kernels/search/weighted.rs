//! Cheapest ways when moves differ in cost or length, one cell at a time.

use super::queue::Queue;
use super::{Aim, Search, price};
use crate::budget::{self, Buffer};
use crate::grid::{Interval, Word};
use crate::kernels::Stop;
use crate::number::INF;

/// Stands for every distance past the largest number. It is a fault only if such a distance is wanted.
pub const TOO_FAR: u64 = INF as u64;

/// Cells farther than `farthest` are left unreached.
pub fn search(search: &Search<'_>, mut aim: Aim<'_, '_>, farthest: i64) -> Result<i64, Stop> {
    let (links, shape) = (search.links, &*search.links.shape);
    let costs = search.cost.interval();
    let uniform_cost = (costs == Interval::of(costs.low)).then_some(costs.low);
    let dearest = |interval: Interval| interval.high.max(0) as u64;
    let mut queue = Queue::new(dearest(costs) + dearest(links.toll));
    search.from.cells(shape).try_for_each(|cell| queue.push(cell, 0))?;
    let (mut open, mut swept) = (search.open_cells()?, links.unswept()?);

    // Without tolls every way into a cell costs the same, so the first is the best and the cell closes at once.
    // With them a cell stays open until it is taken, and one more than its best offer so far turns worse ones away.
    let has_tolls = links.toll != Interval::of(0);
    let mut offers = Buffer::<u32>::zeroed(if has_tolls { shape.cells() } else { 0 })?;
    if has_tolls {
        search.from.words().for_each(|Word { index, bits }| open[index] |= bits);
        search.from.cells(shape).for_each(|cell| offers[shape.index(cell)] = 1);
    }
    while let Some((cell, distance)) = queue.pop()?.filter(|&(_, distance)| distance <= farthest as u64) {
        let word = Word::of(shape, cell);
        if has_tolls && open[word.index] & word.bits == 0 {
            continue;
        }
        open[word.index] &= !word.bits;
        budget::visit(1)?;
        let exact = || if distance < TOO_FAR { Ok(distance as i64) } else { Err(Stop::Overflow(cell)) };
        match &mut aim {
            Aim::Nearest(targets) if targets.word(word.index) & word.bits != 0 => return exact(),
            Aim::Nearest(_) => {}
            Aim::Field(canvas) => canvas.set(cell, exact()?)?,
        }
        links.follow(
            cell,
            &mut swept,
            #[inline(always)]
            |_, target, toll| {
                let Some(target) = target else { return Ok(()) };
                let word = Word::of(shape, target);
                // A start outside the region is open only so that it is taken once, and its toll was never checked.
                if open[word.index] & word.bits == 0 || (has_tolls && offers[shape.index(target)] == 1) {
                    return Ok(());
                }
                let Some(price) = price(uniform_cost.unwrap_or_else(|| search.cost.get(shape, target)), toll) else {
                    return Ok(());
                };
                let offer = search.extended(distance, price);
                if !has_tolls {
                    open[word.index] ^= word.bits;
                } else if let Ok(offer) = u32::try_from(offer + 1) {
                    let best = &mut offers[shape.index(target)];
                    if *best != 0 && *best <= offer {
                        return Ok(());
                    }
                    *best = offer;
                }
                Ok(queue.push(target, offer)?)
            },
        )?;
    }
    Ok(INF)
}
