//! Neighbourhoods, as lists of offsets.

use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offsets {
    dimensions: usize,
    count: usize,
    numbers: Arc<[i64]>,
}

impl Offsets {
    /// The numbers of one offset after another's.
    pub fn new(dimensions: usize, numbers: impl IntoIterator<Item = i64>) -> Self {
        let numbers: Arc<[i64]> = numbers.into_iter().collect();
        Self { dimensions, count: numbers.len() / dimensions, numbers }
    }

    /// In reading order, the offsets that move along at most `axes` axes by at most `reach`, and that `keep` accepts.
    pub fn within(dimensions: usize, reach: i64, axes: usize, keep: impl Fn(&[i64]) -> bool) -> Self {
        fn extend(start: &mut Vec<i64>, dimensions: usize, reach: i64, axes: usize, found: &mut impl FnMut(&[i64])) {
            if start.len() == dimensions {
                return found(start);
            }
            for by in if axes == 0 { 0..=0 } else { -reach..=reach } {
                start.push(by);
                extend(start, dimensions, reach, axes - usize::from(by != 0), found);
                start.pop();
            }
        }
        let mut numbers = Vec::new();
        extend(&mut Vec::new(), dimensions, reach, axes, &mut |offset| {
            if offset.iter().any(|&by| by != 0) && keep(offset) {
                numbers.extend_from_slice(offset);
            }
        });
        Self::new(dimensions, numbers)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn get(&self, index: usize) -> &[i64] {
        &self.numbers[index * self.dimensions..][..self.dimensions]
    }

    #[inline]
    pub fn iter(&self) -> std::slice::ChunksExact<'_, i64> {
        self.numbers.chunks_exact(self.dimensions)
    }

    /// The offsets as pairs, if they are in two dimensions and each number fits an address.
    #[inline]
    pub fn flat(&self) -> Option<&[[i64; 2]]> {
        (self.dimensions == 2 && usize::BITS == 64).then(|| self.numbers.as_chunks().0)
    }

    pub fn contains(&self, offset: &[i64]) -> bool {
        self.iter().any(|ours| ours == offset)
    }

    /// The first offset that moves by this much along the last axis alone.
    pub fn along_row(&self, by: i64) -> Option<usize> {
        let last = self.dimensions - 1;
        self.iter().position(|offset| offset[last] == by && offset[..last].iter().all(|&by| by == 0))
    }

    /// Whether they join the cells of a row, move by at most one column, and are few enough to compare in pairs.
    pub fn are_near(&self) -> bool {
        const MOST: usize = 1024;
        let joins_rows = || self.along_row(-1).or(self.along_row(1)).is_some();
        self.len() <= MOST && self.iter().all(|offset| offset[self.dimensions - 1].abs() <= 1) && joins_rows()
    }

    pub fn reversed(&self) -> Self {
        Self::new(self.dimensions, self.numbers.iter().map(|by| -by))
    }

    /// Each offset or its reverse, whichever leads to an earlier cell, once and in reading order.
    pub fn one_way(&self) -> Self {
        let reversed = self.reversed();
        let is_backward = |offset: &&[i64]| offset.iter().find(|&&by| by != 0).is_some_and(|&by| by < 0);
        let mut offsets: Vec<&[i64]> = self.iter().chain(reversed.iter()).filter(is_backward).collect();
        offsets.sort_unstable();
        offsets.dedup();
        Self::new(self.dimensions, offsets.concat())
    }

    /// Whether these are the four sides of a square in the last two axes, or with `corners` the eight cells round it.
    pub fn is_flat_ring(&self, corners: bool) -> bool {
        let (Some(outer), true) = (self.dimensions.checked_sub(2), self.len() == if corners { 8 } else { 4 }) else {
            return false;
        };
        let place = |offset: &[i64]| match (&offset[..outer], offset[outer], offset[outer + 1]) {
            (rest, down @ -1..=1, right @ -1..=1) if rest.iter().all(|&by| by == 0) => 1 << (3 * down + right + 4),
            _ => 0,
        };
        self.iter().map(place).fold(0, |seen, place| seen | place)
            == if corners { 0b111_101_111 } else { 0b010_101_010 }
    }
}
