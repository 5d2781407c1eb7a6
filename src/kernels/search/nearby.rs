//! Searches that turn out to reach few cells. The others first lay out the whole grid, which a loop of many short
//! queries would pay for each time. Each of these gives up once it has cost about as much as that would.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use super::route::Route;
use super::walk::{Ending, Trail};
use super::weighted::TOO_FAR;
use super::{Search, price};
use crate::budget::{self, Buffer, Exhausted};
use crate::grid::{Body, Cell, Layer, Spots, Word};
use crate::kernels::Stop;
use crate::kernels::links::Swept;
use crate::number::INF;

/// Following one link takes about as long as laying out this many cells as bits.
const BITS_PER_LINK: usize = 256;
/// The same for a field of distances, or for a route, which is walked cell by cell in the end anyway.
const DISTANCES_PER_LINK: usize = 16;
/// Keeps the heap, which the budget does not count, within a few megabytes.
const MAX_HEAP_LINKS: usize = 1 << 16;

/// The distance to the targets.
pub fn nearest(search: &Search<'_>, targets: &Layer, trail: &mut Trail) -> Result<Option<i64>, Stop> {
    let Some(most_cells) = allowance(search, BITS_PER_LINK)? else { return Ok(None) };
    if is_shut(search, targets) {
        return Ok(Some(INF));
    }
    if search.counts_moves() {
        return Ok(match count_moves(search, targets, most_cells, trail)? {
            Ending::Arrived => Some(trail.moves()),
            Ending::NoWay => Some(INF),
            Ending::GaveUp => None,
        });
    }
    let mut least = INF;
    let finished = cheapest_first(search, most_cells, trail, |cell, distance| {
        if targets.get(&search.links.shape, cell) != 0 {
            least = distance;
        }
        Ok(least == INF)
    })?;
    Ok(finished.then_some(least))
}

/// Every distance.
pub fn field(search: &Search<'_>, trail: &mut Trail) -> Result<Option<Layer>, Stop> {
    let Some(most_cells) = allowance(search, DISTANCES_PER_LINK)? else { return Ok(None) };
    if search.counts_moves() {
        if count_moves(search, &Layer::empty(), most_cells, trail)? == Ending::GaveUp {
            return Ok(None);
        }
        return Ok(Some(sparse_field(trail.distances(&search.links.shape)?)));
    }
    let mut reached = Buffer::new();
    let finished = cheapest_first(search, most_cells, trail, |cell, distance| {
        reached.push((cell, distance))?;
        Ok(true)
    })?;
    Ok(finished.then(|| sparse_field(reached)))
}

pub fn route(search: &Search<'_>, targets: &Layer, trail: &mut Trail) -> Result<Option<Route>, Stop> {
    let shape = &*search.links.shape;
    let Some(most_cells) = allowance(search, DISTANCES_PER_LINK)? else { return Ok(None) };
    if is_shut(search, targets) {
        return Ok(Some(Route::NONE));
    }
    if search.counts_moves() {
        return Ok(match count_moves(search, targets, most_cells, trail)? {
            Ending::Arrived => Some(Route { cost: trail.moves(), cells: trail.way(shape)? }),
            Ending::NoWay => Some(Route::NONE),
            Ending::GaveUp => None,
        });
    }
    // It goes on past the first target to all cells that are as near, since one of those may win a tie.
    let mut cost = INF;
    let mut reached = Buffer::new();
    let finished = cheapest_first(search, most_cells, trail, |cell, distance| {
        if distance > cost {
            return Ok(false);
        }
        if targets.get(shape, cell) != 0 {
            cost = distance;
        }
        reached.push((cell, distance))?;
        Ok(true)
    })?;
    if !finished {
        return Ok(None);
    }
    if cost == INF {
        return Ok(Some(Route::NONE));
    }
    search.cheapest_route(cost, &sparse_field(reached), targets, trail).map(Some)
}

/// How many cells a small search may go on from. `None` if it has more starts than that.
fn allowance(search: &Search<'_>, cells_per_link: usize) -> Result<Option<usize>, Exhausted> {
    let links = search.links;
    let mut most_links = links.shape.words() * 64 / cells_per_link;
    if !search.counts_moves() {
        most_links = most_links.min(MAX_HEAP_LINKS);
    }
    let most_cells = most_links / links.offsets.len().max(1);
    let has_few_starts = !search.from.is_dense() && search.from.count()? <= most_cells as u64;
    Ok(has_few_starts.then_some(most_cells))
}

/// Whether it is quickly seen that no target is a start or can be entered, which a search would be long in finding.
fn is_shut(search: &Search<'_>, targets: &Layer) -> bool {
    const MOST_WORDS: usize = 64;
    let is_barred = |word: Word| word.bits & (search.through.word(word.index) | search.from.word(word.index)) == 0;
    targets.stored_words() <= MOST_WORDS && targets.words().all(is_barred)
}

fn sparse_field(mut cells: Buffer<(Cell, i64)>) -> Layer {
    cells.sort_unstable();
    Body::Spots(Rc::new(Spots { background: INF, cells })).into()
}

fn count_moves(search: &Search<'_>, targets: &Layer, most_cells: usize, trail: &mut Trail) -> Result<Ending, Stop> {
    trail.walk(search, targets, most_cells, &mut Swept::default(), |_, _, _| true)
}

/// Dijkstra's method, for as long as `take` wants more cells. False if it gave up.
fn cheapest_first(
    search: &Search<'_>,
    mut cells_left: usize,
    trail: &mut Trail,
    mut take: impl FnMut(Cell, i64) -> Result<bool, Exhausted>,
) -> Result<bool, Stop> {
    let shape = &*search.links.shape;
    let taken = &mut trail.marks;
    taken.clear(shape)?;
    let mut queue: BinaryHeap<_> = search.from.cells(shape).map(|cell| Reverse((0, cell))).collect();
    while let Some(Reverse((distance, cell))) = queue.pop() {
        if taken.has(Word::of(shape, cell)) {
            continue;
        }
        if distance >= TOO_FAR || cells_left == 0 {
            return Ok(false);
        }
        if !take(cell, distance as i64)? {
            break;
        }
        taken.add(Word::of(shape, cell))?;
        cells_left -= 1;
        budget::visit(1)?;
        search.links.follow(cell, &mut Swept::default(), |_, target, toll| {
            if let Some(target) = target
                && search.through.get(shape, target) != 0
                && !taken.has(Word::of(shape, target))
                && let Some(price) = price(search.cost.get(shape, target), toll)
            {
                queue.push(Reverse((search.extended(distance, price), target)));
            }
            Ok(())
        })?;
    }
    Ok(true)
}
