//! Counting the eight surrounding cells. Each line of three is added once, and serves the cells on both sides of it.

use std::ops::Range;

use super::{Batch, Position, ring_strips, shift};
use crate::grid::Shape;
use crate::kernels::cellwise::tally::{Tally, for_tally};
use crate::simd::vectorized_widely;

pub struct Ring<'a> {
    pub shape: &'a Shape,
    pub plane: &'a [u64],
    /// Whether to count the cells that are clear.
    pub inverted: bool,
    pub tally: Tally,
    /// The offsets of the row above, the row itself and the row below.
    pub rows: [&'a [i64]; 3],
}

#[derive(Default)]
pub struct Scratch {
    rows: [Vec<u64>; 3],
    /// The two bits of each column's sum.
    sums: [Vec<u64>; 2],
}

impl Ring<'_> {
    #[inline]
    pub fn count_run(&self, run: Range<usize>, scratch: &mut Scratch, counts: [&mut [u64]; 4]) {
        let (stride, length) = (self.shape.stride(), run.len());
        // With a word to spare on each side, the run and the rows next to it lie within one slice.
        let slice = stride * self.shape.height();
        let start = if run.start < slice { run.start } else { run.start % slice };
        let is_in_place = start > stride && start + length + stride < slice && !self.inverted;
        if is_in_place && ring_strips::suit(self.shape, &run) {
            let words = &self.plane[run.start - stride - 1..=run.end + stride];
            return ring_strips::count(words, self.shape.width(), self.tally, counts);
        }
        scratch.sums.iter_mut().for_each(|sums| sums.resize(sums.len().max(length + 2), 0));
        let rows = if is_in_place {
            [run.start - stride, run.start, run.start + stride].map(|start| &self.plane[start - 1..][..length + 2])
        } else {
            for (row, offset) in scratch.rows.iter_mut().zip(self.rows) {
                self.gather(offset, &run, row, &mut scratch.sums[0]);
            }
            scratch.rows.each_ref().map(Vec::as_slice)
        };
        let [low, high] = &mut scratch.sums;
        add_columns(rows, &mut low[..length + 2], &mut high[..length + 2]);
        let add_across = for_tally!(self.tally, add_across);
        add_across([rows[0], rows[2]], [low, high], counts);
    }

    /// Copies the run and a word on each side of it, as seen from one of the three rows.
    fn gather(&self, offset: &[i64], run: &Range<usize>, row: &mut Vec<u64>, spare: &mut [u64]) {
        let wider = run.start.saturating_sub(1)..(run.end + 1).min(self.shape.words());
        row.clear();
        row.resize(run.len() + 2, 0);
        let row = &mut row[usize::from(run.start == 0)..][..wider.len()];
        shift::load_run(self.shape, self.plane, offset, wider.clone(), row);
        if self.inverted {
            let inside = &mut spare[..wider.len()];
            shift::inside(self.shape, offset, &Batch::Run(wider), &[], inside);
            row.iter_mut().zip(inside).for_each(|(word, inside)| *word ^= *inside);
        }
    }

    #[inline]
    pub fn count_scattered(&self, positions: &[Position], mut counts: [&mut [u64]; 4]) {
        let (shape, stride) = (self.shape, self.shape.stride());
        let (inverse, is_flat) = (if self.inverted { !0 } else { 0 }, shape.dimensions() == 2);
        for (unit, position) in positions.iter().enumerate() {
            // Away from the edges, the nine words are cells from end to end.
            let is_interior = is_flat
                && (1..shape.rows() - 1).contains(&position.row)
                && (1..stride.saturating_sub(2)).contains(&position.place);
            let three = |row: usize| -> [u64; 3] {
                let words = &self.plane[row * stride + position.place - 1..][..3];
                [words[0] ^ inverse, words[1] ^ inverse, words[2] ^ inverse]
            };
            let [above, level, below] = if is_interior {
                [three(position.row - 1), three(position.row), three(position.row + 1)]
            } else {
                self.rows.map(|offset| {
                    let Some(row) = shape.shifted_row(position.row, offset) else { return [0; 3] };
                    let row = &self.plane[row * stride..][..stride];
                    let cells = |place: usize| if self.inverted { shape.word_mask(place) } else { 0 };
                    let word = |place: usize| row.get(place).map_or(0, |word| word ^ cells(place));
                    [word(position.place.wrapping_sub(1)), word(position.place), word(position.place + 1)]
                })
            };
            let (west, middle, east) = (
                add(above[0], level[0], below[0]),
                add(above[1], level[1], below[1]),
                add(above[2], level[2], below[2]),
            );
            let total = around(self.tally, above[1], below[1], [west.0, middle.0, east.0], [west.1, middle.1, east.1]);
            counts.iter_mut().zip(total).for_each(|(counts, bits)| counts[unit] = bits);
        }
    }
}

fn add_columns([above, level, below]: [&[u64]; 3], low: &mut [u64], high: &mut [u64]) {
    vectorized_widely(
        #[inline(always)]
        || {
            let length = low.len();
            let (above, level, below, high) =
                (&above[..length], &level[..length], &below[..length], &mut high[..length]);
            for unit in 0..length {
                (low[unit], high[unit]) = add(above[unit], level[unit], below[unit]);
            }
        },
    );
}

fn add_across<const TALLY: usize>(rows: [&[u64]; 2], sums: [&[u64]; 2], [ones, twos, fours, eights]: [&mut [u64]; 4]) {
    /// The outputs are parameters so that the compiler knows that they do not overlap.
    #[inline(always)]
    fn sweep<const TALLY: usize>(
        rows: [&[u64]; 2],
        sums: [&[u64]; 2],
        ones: &mut [u64],
        twos: &mut [u64],
        fours: &mut [u64],
        eights: &mut [u64],
    ) {
        let (length, tally) = (ones.len(), Tally::ALL[TALLY]);
        let (twos, fours, eights) = (&mut twos[..length], &mut fours[..length], &mut eights[..length]);
        let (above, below) = (&rows[0][1..][..length], &rows[1][1..][..length]);
        let low = [&sums[0][..length], &sums[0][1..][..length], &sums[0][2..][..length]];
        let high = [&sums[1][..length], &sums[1][1..][..length], &sums[1][2..][..length]];
        for unit in 0..length {
            let low = [low[0][unit], low[1][unit], low[2][unit]];
            let high = [high[0][unit], high[1][unit], high[2][unit]];
            let count = around(tally, above[unit], below[unit], low, high);
            [ones[unit], twos[unit]] = [count[0], count[1]];
            if tally.upper_registers() > 1 {
                fours[unit] = count[2];
            }
            if tally.upper_registers() > 2 {
                eights[unit] = count[3];
            }
        }
    }
    vectorized_widely(
        #[inline(always)]
        || sweep::<TALLY>(rows, sums, ones, twos, fours, eights),
    );
}

/// The low and high bit of the sum of three bits.
#[inline(always)]
pub(super) fn add(one: u64, two: u64, three: u64) -> (u64, u64) {
    (one ^ two ^ three, one & two | three & (one ^ two))
}

/// The count's four registers, from the cells above and below and the column sums of the word and those next to it.
#[inline(always)]
fn around(tally: Tally, above: u64, below: u64, low: [u64; 3], high: [u64; 3]) -> [u64; 4] {
    let west = |words: [u64; 3]| words[1] << 1 | words[0] >> 63;
    let east = |words: [u64; 3]| words[1] >> 1 | words[2] << 63;
    let (ones, carry) = add(west(low), east(low), above ^ below);
    let (twos, fours) = add(west(high), east(high), above & below);
    let [twos, fours, eights] = tally.upper(carry, twos, fours);
    [ones, twos, fours, eights]
}
