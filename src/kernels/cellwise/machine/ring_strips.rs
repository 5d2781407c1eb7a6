//! Counting the eight surrounding cells down strips of one vector's width, so that the sums of the rows above stay in
//! the processor's registers.

use std::array::from_fn;
use std::ops::Range;

use super::ring::add;
use crate::grid::{Shape, words_per_row};
use crate::kernels::cellwise::tally::{Tally, for_tally};
use crate::simd::{has_avx512, prefetch, vectorized_widely};

/// Whether a run is whole rows, enough of them and long enough for little to be computed twice.
pub fn suit(shape: &Shape, run: &Range<usize>) -> bool {
    let is_whole = || shape.split(run.start).1 == 0 && shape.split(run.end).1 == 0;
    shape.stride() >= 16 && run.len() >= 4 * shape.stride() && is_whole()
}

/// `words` is the run, with a row and a word more on each side. A word that has no cells may get no count.
pub fn count(words: &[u64], width: usize, tally: Tally, counts: [&mut [u64]; 4]) {
    let count = if has_avx512() { for_tally!(tally, by_strips, 8) } else { for_tally!(tally, by_strips, 4) };
    count(words, width, counts);
}

/// The two bits of some sums along a row.
struct Sums<const LANES: usize> {
    /// Of the cells to the left and right.
    beside: [[u64; LANES]; 2],
    /// Of those and the cell itself.
    across: [[u64; LANES]; 2],
}

impl<const LANES: usize> Sums<LANES> {
    /// `words` starts with the word before the first.
    #[inline(always)]
    fn of(words: &[u64]) -> Self {
        Self::between(&words[..LANES], &words[1..][..LANES], &words[2..][..LANES])
    }

    #[inline(always)]
    fn between(before: &[u64], own: &[u64], after: &[u64]) -> Self {
        let [before, own, after]: [[u64; LANES]; 3] =
            [from_fn(|lane| before[lane]), from_fn(|lane| own[lane]), from_fn(|lane| after[lane])];
        let west: [u64; LANES] = from_fn(|lane| (own[lane] << 1) | (before[lane] >> 63));
        let east: [u64; LANES] = from_fn(|lane| (own[lane] >> 1) | (after[lane] << 63));
        Self { beside: add_lanes(west, east, [0; LANES]), across: add_lanes(west, east, own) }
    }
}

#[inline(always)]
fn add_lanes<const LANES: usize>(one: [u64; LANES], two: [u64; LANES], three: [u64; LANES]) -> [[u64; LANES]; 2] {
    let mut sums = [[0; LANES]; 2];
    for lane in 0..LANES {
        (sums[0][lane], sums[1][lane]) = add(one[lane], two[lane], three[lane]);
    }
    sums
}

fn by_strips<const LANES: usize, const TALLY: usize>(words: &[u64], width: usize, counts: [&mut [u64]; 4]) {
    vectorized_widely(
        #[inline(always)]
        || {
            let (length, stride) = (counts[0].len(), words_per_row(width));
            let [all_ones, all_twos, all_fours, all_eights] = counts.map(|counts| &mut counts[..length]);
            // A strip reads too far apart for the processor to foresee, so the rows of the next run are asked for meanwhile.
            let mut ahead = words.len();
            for top in (0..width.div_ceil(64)).step_by(LANES).map(|top| top.min(stride - LANES)) {
                let mut above = Sums::<LANES>::of(&words[top..top + LANES + 2]);
                let mut level = Sums::of(&words[top + stride..top + stride + LANES + 2]);
                // Going by whole rows leaves no bound to check within the loop.
                let rows = |skipped: usize| words[2 * stride + skipped..].chunks_exact(stride);
                let inputs = rows(0).zip(rows(1)).zip(rows(2));
                let low = all_ones.chunks_exact_mut(stride).zip(all_twos.chunks_exact_mut(stride));
                let high = all_fours.chunks_exact_mut(stride).zip(all_eights.chunks_exact_mut(stride));
                let strip = top..top + LANES;
                assert!(strip.start <= strip.end && strip.end <= stride);
                for (((before, own), after), (low, high)) in inputs.zip(low.zip(high)) {
                    prefetch(words, ahead);
                    ahead += LANES;
                    let below = Sums::between(&before[strip.clone()], &own[strip.clone()], &after[strip.clone()]);
                    let [ones, carry] = add_lanes(above.across[0], level.beside[0], below.across[0]);
                    let [twos, fours] = add_lanes(above.across[1], level.beside[1], below.across[1]);
                    let tally = Tally::ALL[TALLY];
                    let upper = |bit: usize| -> [u64; LANES] {
                        from_fn(|lane| tally.upper(carry[lane], twos[lane], fours[lane])[bit])
                    };
                    low.0[strip.clone()].copy_from_slice(&ones);
                    low.1[strip.clone()].copy_from_slice(&upper(0));
                    if tally.upper_registers() > 1 {
                        high.0[strip.clone()].copy_from_slice(&upper(1));
                    }
                    if tally.upper_registers() > 2 {
                        high.1[strip.clone()].copy_from_slice(&upper(2));
                    }
                    above = level;
                    level = below;
                }
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use super::{by_strips, words_per_row};

    #[test]
    fn strips_of_either_width_count_each_cells_neighbours() {
        let mut random = fastrand::Rng::with_seed(1);
        for (width, rows) in [(960, 4), (1023, 5), (1024, 6), (1025, 7), (2048, 13), (4000, 4)] {
            let (stride, length) = (words_per_row(width), rows * words_per_row(width));
            let words: Vec<u64> = (0..length + 2 * stride + 2).map(|_| random.u64(..) | random.u64(..)).collect();
            for count in [by_strips::<4, 0>, by_strips::<8, 0>] {
                let mut counts = [(); 4].map(|()| vec![0; length]);
                count(&words, width, counts.each_mut().map(Vec::as_mut_slice));
                let bit = |words: &[u64], place: usize| (words[place / 64] >> (place % 64)) & 1;
                for cell in (0..64 * length).filter(|cell| cell % (64 * stride) < width) {
                    let block = (0..9).filter(|&place| place != 4);
                    let expected = block.map(|place| bit(&words, cell + 63 + place / 3 * stride * 64 + place % 3));
                    assert_eq!(
                        (0..4).map(|weight| bit(&counts[weight], cell) << weight).sum::<u64>(),
                        expected.sum::<u64>()
                    );
                }
            }
        }
    }
}
