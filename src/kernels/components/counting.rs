//! Counting components while holding the runs of only two slabs of the grid, so that the work stays in cache.
//!
//! A slab is a stretch of rows long enough that no link skips one. Each thread takes a range of slabs that shares its
//! first with the range before, and the shared slabs' runs then tell which components are the same.

use std::ops::Range;

use super::forest::{singletons, unite};
use crate::budget::{self, Buffer, Exhausted};
use crate::grid::{Axes, Offsets, Shape};
use crate::kernels::cellwise::load_run;
use crate::kernels::{Links, Threads};
use crate::simd::vectorized;

const LEAST_SLAB_WORDS: usize = 1024;
const WORDS_PER_THREAD: usize = 8192;
/// Links are listed for this many words and then united, since both loops run faster alone.
const BLOCK_WORDS: usize = 128;

pub struct Counter<'a> {
    shape: &'a Shape,
    plane: &'a [u64],
    backwards: Vec<Backward>,
    slab_words: usize,
}

/// An offset that leads to an earlier row.
struct Backward {
    offset: Axes<i64>,
    /// How many words earlier.
    words: usize,
    /// Offsets that, where all lead to set cells, join the same two cells another way round.
    detour: Vec<Axes<i64>>,
}

/// The runs of the last slab and the current one.
#[derive(Default)]
struct Window {
    starts: Buffer<u64>,
    /// One less than the number of the first run that starts in each word.
    ranks: Buffer<u32>,
    /// Numbered in this order: the range's first slab, the current slab, the last. The smallest member is a set's root,
    /// so dropping the last slab never drops the root of a set that goes on.
    parents: Buffer<u32>,
    first_runs: usize,
    current_runs: usize,
}

/// What a range of slabs tells its neighbours.
struct Edges {
    components: u64,
    first_runs: usize,
    /// The first slab's runs and then, unless it is the same, the last's.
    parents: Vec<u32>,
    last_runs: usize,
}

impl<'a> Counter<'a> {
    /// The links must be the same everywhere, and near. `None` if they span too many rows.
    pub fn new(plane: &'a [u64], links: &'a Links) -> Option<Self> {
        let shape = &*links.shape;
        let offsets = links.offsets.one_way();
        let mut backwards: Vec<Backward> = Vec::new();
        // Farthest first: those runs already belong to large sets, which new runs then join directly.
        for offset in offsets.iter().filter(|offset| shape.can_move_by(offset)) {
            let rows = -shape.rows_moved(offset);
            if rows > 0 {
                backwards.push(Backward {
                    offset: offset.into(),
                    words: rows as usize * shape.stride(),
                    detour: detour(&offsets, offset),
                });
            }
        }
        let reach = backwards.iter().map(|backward| backward.words).max().unwrap_or(0);
        let slab_words = reach.max(LEAST_SLAB_WORDS).next_multiple_of(shape.stride());
        // Three slabs' runs, at most 32 a word, must be numbered in 32 bits.
        (slab_words < 1 << 25).then_some(Self { shape, plane, backwards, slab_words })
    }

    pub fn count(&self, threads: &Threads) -> Result<u64, Exhausted> {
        budget::visit(self.shape.cells())?;
        let slabs = self.plane.len().div_ceil(self.slab_words);
        let parts = threads.parts(self.plane.len(), WORDS_PER_THREAD.max(4 * self.slab_words));
        let ranges = (0..parts).map(|part| (slabs * part / parts).saturating_sub(1)..slabs * (part + 1) / parts);
        let edges = threads.map(ranges.collect(), |slabs| self.count_range(slabs, parts > 1));
        let edges: Vec<Edges> = edges.into_iter().collect::<Result<_, _>>()?;

        let mut components = edges.iter().map(|edges| edges.components).sum();
        let mut parents = singletons::<usize>(edges.iter().map(|edges| edges.parents.len()).sum())?;
        let mut start = 0;
        for pair in edges.windows(2) {
            let (earlier, later, next) = (&pair[0], &pair[1], start + pair[0].parents.len());
            let shared = earlier.parents[earlier.parents.len() - earlier.last_runs..]
                .iter()
                .zip(&later.parents[..later.first_runs]);
            for (&ours, &theirs) in shared {
                components -= u64::from(unite(&mut parents, start + ours as usize, next + theirs as usize));
            }
            start = next;
        }
        Ok(components)
    }

    fn count_range(&self, slabs: Range<usize>, has_neighbors: bool) -> Result<Edges, Exhausted> {
        let mut window = Window::default();
        let mut links = Buffer::zeroed(self.plane.len().min(BLOCK_WORDS) * 32 + 8)?;
        let mut components = 0;
        for slab in slabs.clone() {
            let words = slab * self.slab_words..self.plane.len().min((slab + 1) * self.slab_words);
            budget::spend(words.len() * (64 + self.backwards.len()))?;
            vectorized(
                #[inline(always)]
                || {
                    window.advance(&self.plane[words.clone()], slab - slabs.start, has_neighbors)?;
                    components += window.current_runs as u64;
                    let earliest = if slab == slabs.start { words.start } else { words.start - self.slab_words };
                    for start in words.clone().step_by(BLOCK_WORDS) {
                        for backward in &self.backwards {
                            let block = start.max(earliest + backward.words)..words.end.min(start + BLOCK_WORDS);
                            let listed = self.list_links(backward, block, earliest, &window, &mut links);
                            let parents = &mut *window.parents;
                            for &[one, other] in &links[..listed] {
                                components -= u64::from(unite(parents, one, other));
                            }
                        }
                    }
                    Ok(())
                },
            )?;
        }
        let kept = window.first_runs + window.current_runs;
        let parents = &mut window.parents[..if has_neighbors { kept } else { 0 }];
        (0..parents.len()).for_each(|run| parents[run] = parents[parents[run] as usize]);
        let first_runs = if slabs.len() == 1 { window.current_runs } else { window.first_runs };
        Ok(Edges { components, first_runs, parents: parents.to_vec(), last_runs: window.current_runs })
    }

    /// Lists the pairs of runs that one offset joins, from the cells of a block. The window starts at word `earliest`.
    #[inline(always)]
    fn list_links(
        &self,
        backward: &Backward,
        block: Range<usize>,
        earliest: usize,
        window: &Window,
        links: &mut [[u32; 2]],
    ) -> usize {
        if block.is_empty() {
            return 0;
        }
        let (mut pairs, mut implied, mut loaded) = ([0; BLOCK_WORDS], [0; BLOCK_WORDS], [0; BLOCK_WORDS]);
        let (pairs, implied, loaded) =
            (&mut pairs[..block.len()], &mut implied[..block.len()], &mut loaded[..block.len()]);
        load_run(self.shape, self.plane, &backward.offset, block.clone(), pairs);
        pairs.iter_mut().zip(&self.plane[block.clone()]).for_each(|(pairs, bits)| *pairs &= bits);
        implied.fill(if backward.detour.is_empty() { 0 } else { !0 });
        for offset in &backward.detour {
            load_run(self.shape, self.plane, offset, block.clone(), loaded);
            implied.iter_mut().zip(&*loaded).for_each(|(implied, bits)| *implied &= bits);
        }
        let sideways = backward.offset[backward.offset.len() - 1];
        // Of a stretch of pairs, all but the first join the same two runs again. Finding the first ones in a pass of
        // their own lets it be vectorised.
        let firsts = loaded;
        firsts[0] = pairs[0] & !(pairs[0] << 1) & !implied[0];
        for word in 1..firsts.len() {
            firsts[word] = pairs[word] & !(pairs[word] << 1 | pairs[word - 1] >> 63) & !implied[word];
        }
        let mut listed = 0;
        for (mut fresh, here) in firsts.iter().copied().zip(block.start - earliest..) {
            if fresh == 0 {
                continue;
            }
            let there = here - backward.words;
            let (starts, rank) = (window.starts[here], window.ranks[here]);
            let (mut other_starts, mut other_rank) = (window.starts[there], window.ranks[there]);
            if sideways < 0 {
                other_starts <<= 1;
            } else if sideways > 0 {
                other_rank = other_rank.wrapping_add(other_starts as u32 & 1);
                other_starts = other_starts >> 1 | window.starts[there + 1] << 63;
            }
            let end = listed + fresh.count_ones() as usize;
            // Four at a time, the spare ones being overwritten later, so that the loop's exit is easier to predict.
            while fresh != 0 {
                for link in &mut links[listed..listed + 4] {
                    let up_to = fresh ^ fresh.wrapping_sub(1);
                    *link = [
                        rank.wrapping_add((starts & up_to).count_ones()),
                        other_rank.wrapping_add((other_starts & up_to).count_ones()),
                    ];
                    fresh &= fresh.wrapping_sub(1);
                }
                listed += 4;
            }
            listed = end;
        }
        listed
    }
}

/// Offsets whose cells, if set, make a link along `offset` needless. No detour relies on a link that relies on it: a
/// slanting link gives way to the straight one beside it, and a straight one to a square whose far side is earlier.
fn detour(offsets: &Offsets, offset: &[i64]) -> Vec<Axes<i64>> {
    let last = offset.len() - 1;
    let mut other: Axes<i64> = offset.into();
    other[last] = 0;
    if offset[last] != 0 {
        return if offsets.contains(&other) { vec![other] } else { Vec::new() };
    }
    let up: Axes<i64> = (0..=last).map(|axis| if axis + 1 == last { -1 } else { 0 }).collect();
    if last == 0 || up == other || !offsets.contains(&up) {
        return Vec::new();
    }
    other[last - 1] -= 1;
    vec![up, other]
}

impl Window {
    /// Makes the current slab the last and numbers the runs of a new one, the range's `nth`.
    #[inline(always)]
    fn advance(&mut self, slab: &[u64], nth: usize, keeps_first: bool) -> Result<(), Exhausted> {
        let (last_words, last_runs) = (if nth == 0 { 0 } else { self.starts.len() / nth.min(2) }, self.current_runs);
        let dropped = self.starts.len() - last_words;
        self.starts.copy_within(dropped.., 0);
        self.ranks.copy_within(dropped.., 0);
        self.starts.resize(last_words + slab.len(), 0)?;
        self.ranks.resize(last_words + slab.len(), 0)?;
        let pins_last = nth == 1 && keeps_first;
        let first = if pins_last { last_runs } else { self.first_runs };

        let (mut rank, mut carried) = ((first as u32).wrapping_sub(1), 0);
        for ((&bits, starts), ranks) in
            slab.iter().zip(&mut self.starts[last_words..]).zip(&mut self.ranks[last_words..])
        {
            (*starts, *ranks) = (bits & !(bits << 1 | carried), rank);
            (rank, carried) = (rank.wrapping_add(starts.count_ones()), bits >> 63);
        }
        let runs = rank.wrapping_add(1) as usize - first;
        (self.first_runs, self.current_runs) = (first, runs);

        self.parents.resize(self.parents.len().max(first + runs + last_runs), 0)?;
        let parents = &mut *self.parents;
        if !pins_last {
            (first..first + last_runs).for_each(|run| parents[run] = parents[parents[run] as usize]);
            parents.copy_within(first..first + last_runs, first + runs);
            let moved = |run: &mut u32| *run += if *run >= first as u32 { runs as u32 } else { 0 };
            parents[first + runs..][..last_runs].iter_mut().for_each(moved);
            self.ranks[..last_words].iter_mut().for_each(|rank| *rank = rank.wrapping_add(runs as u32));
        }
        parents[first..first + runs].iter_mut().zip(first as u32..).for_each(|(parent, run)| *parent = run);
        Ok(())
    }
}
