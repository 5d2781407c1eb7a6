//! The distance to a target that turns out to be close. The other searches first lay out the whole grid, which a loop
//! of many short queries would pay for each time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::weighted::TOO_FAR;
use super::{Search, price};
use crate::budget;
use crate::grid::Layer;
use crate::kernels::Stop;
use crate::kernels::links::Swept;
use crate::number::INF;

/// Following one link here takes about as long as laying out this many words.
const WORDS_PER_LINK: usize = 8;
/// Keeps the collections, which the budget does not count, within a few megabytes.
const MAX_LINKS: usize = 1 << 16;

/// Dijkstra's method on a hash set. It gives up once it has cost as much as the layout would.
pub fn nearest(search: &Search<'_>, targets: &Layer) -> Result<Option<i64>, Stop> {
    let (links, shape) = (search.links, &*search.links.shape);
    let mut cells_left = (shape.words() / WORDS_PER_LINK).min(MAX_LINKS) / links.offsets.len().max(1);
    if !links.are_steps() || search.from.is_dense() || search.from.count()? > cells_left as u64 {
        return Ok(None);
    }
    let mut queue: BinaryHeap<_> = search.from.cells(shape).map(|cell| Reverse((0, cell))).collect();
    let mut taken = FxHashSet::default();
    while let Some(Reverse((distance, cell))) = queue.pop() {
        if !taken.insert(cell) {
            continue;
        }
        if distance >= TOO_FAR || cells_left == 0 {
            return Ok(None);
        }
        if targets.get(shape, cell) != 0 {
            return Ok(Some(distance as i64));
        }
        cells_left -= 1;
        budget::visit(1)?;
        links.follow(cell, &mut Swept::default(), |_, target, toll| {
            if let Some(target) = target
                && search.through.get(shape, target) != 0
                && !taken.contains(&target)
                && let Some(price) = price(search.cost.get(shape, target), toll)
            {
                queue.push(Reverse((search.extended(distance, price), target)));
            }
            Ok(())
        })?;
    }
    Ok(Some(INF))
}
