//! Searches that turn out to reach few cells. The others first lay out the whole grid, which a loop of many short
//! queries would pay for each time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::weighted::TOO_FAR;
use super::{Search, price};
use crate::budget::{self, Buffer};
use crate::grid::{Body, Cell, Layer, Spots};
use crate::kernels::Stop;
use crate::kernels::links::Swept;
use crate::number::INF;

/// Following one link here takes about as long as laying out this many words of bits, or one of distances.
const WORDS_PER_LINK: usize = 8;
/// Keeps the collections, which the budget does not count, within a few megabytes.
const MAX_LINKS: usize = 1 << 16;

/// The distance to the targets, if they are close or few cells can be reached.
pub fn nearest(search: &Search<'_>, targets: &Layer) -> Result<Option<i64>, Stop> {
    let (shape, mut least) = (&*search.links.shape, INF);
    let finished = explore(search, shape.words() / WORDS_PER_LINK, |cell, distance| {
        least = if targets.get(shape, cell) != 0 { distance } else { INF };
        least == INF
    })?;
    Ok(finished.then_some(least))
}

/// Every distance, if few cells can be reached.
pub fn field(search: &Search<'_>) -> Result<Option<Layer>, Stop> {
    let mut reached = Vec::new();
    let finished = explore(search, search.links.shape.words(), |cell, distance| {
        reached.push((cell, distance));
        true
    })?;
    if !finished {
        return Ok(None);
    }
    reached.sort_unstable();
    Ok(Some(Body::Spots(Rc::new(Spots { background: INF, cells: Buffer::copied(&reached)? })).into()))
}

/// Dijkstra's method on a hash set, for as long as `take` wants more cells. It tells whether it finished: it gives up
/// after `most_links`, which should cost about as much as the layout would.
fn explore(search: &Search<'_>, most_links: usize, mut take: impl FnMut(Cell, i64) -> bool) -> Result<bool, Stop> {
    let (links, shape) = (search.links, &*search.links.shape);
    let mut cells_left = most_links.min(MAX_LINKS) / links.offsets.len().max(1);
    if search.from.is_dense() || search.from.count()? > cells_left as u64 {
        return Ok(false);
    }
    let mut queue: BinaryHeap<_> = search.from.cells(shape).map(|cell| Reverse((0, cell))).collect();
    let mut taken = FxHashSet::default();
    while let Some(Reverse((distance, cell))) = queue.pop() {
        if !taken.insert(cell) {
            continue;
        }
        if distance >= TOO_FAR || cells_left == 0 {
            return Ok(false);
        }
        if !take(cell, distance as i64) {
            break;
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
    Ok(true)
}
