//! The commonest links, which are the quickest to follow: a few single steps on a flat grid that does not wrap.

use super::Links;
use crate::grid::{Cell, Narrow, with_numbers};

#[derive(Clone, Copy)]
pub struct FlatSteps<'a> {
    pub(super) links: &'a Links,
    pub(super) offsets: &'a [[i64; 2]],
}

impl FlatSteps<'_> {
    #[inline(always)]
    pub fn end(self, start: Cell, offset: usize) -> Cell {
        let [down, right] = self.offsets[offset];
        Cell { row: start.row.wrapping_add(down as usize), column: start.column.wrapping_add(right as usize) }
    }

    /// A bit for each offset whose link exists and passes a test of its end and toll. Gathering the outcomes as bits
    /// spares a search a branch that it could not predict for each link.
    #[inline(always)]
    pub fn passing(self, start: Cell, test: impl Fn(Cell, i64) -> bool) -> u64 {
        let (links, shape) = (self.links, &*self.links.shape);
        let first = shape.index(start) * self.offsets.len();
        let mut passing = match &links.tolls {
            Some(tolls) => with_numbers!(tolls, tolls => {
                self.testing(start, tolls[first..].iter().map(|toll| toll.widen()), test)
            }),
            None => self.testing(start, std::iter::repeat(0), test),
        };
        for (offset, kept) in links.kept.iter().enumerate() {
            passing &= !((!kept.bits()[shape.word(start)] >> (start.column % 64) & 1) << offset);
        }
        passing
    }

    #[inline(always)]
    fn testing(self, start: Cell, tolls: impl Iterator<Item = i64>, test: impl Fn(Cell, i64) -> bool) -> u64 {
        let (rows, width, mut passing) = (self.links.shape.rows(), self.links.shape.width(), 0);
        for (offset, toll) in (0..self.offsets.len()).zip(tolls) {
            let end = self.end(start, offset);
            if end.row < rows && end.column < width {
                passing |= u64::from(test(end, toll)) << offset;
            }
        }
        passing
    }
}
