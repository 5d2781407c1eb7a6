//! Moving 64 cells at a time by each offset of a neighbourhood.

use std::ops::Range;

use super::{Offsets, Shape, Word};
use crate::budget::{Buffer, Exhausted};
use crate::limits::MAX_DIMENSIONS;

/// A neighbourhood prepared for one shape.
#[derive(Debug)]
pub struct Mover {
    shape: Shape,
    groups: Vec<Group>,
    steps: Vec<Step>,
    shifts: Vec<Shift>,
}

/// Offsets that lead to the same row.
#[derive(Debug)]
struct Group {
    steps: Range<usize>,
    shifts: Range<usize>,
}

/// A move along one outer axis.
#[derive(Debug)]
struct Step {
    axis: usize,
    by: i64,
    /// The rows between two cells that are next to each other on this axis.
    rows: usize,
}

/// A move along the row. An offset that wraps is two of them, one each way.
#[derive(Debug)]
struct Shift {
    offset: usize,
    words: isize,
    bits: u32,
}

/// Cells that one offset leads to.
#[derive(Clone, Copy, Debug)]
pub struct Arrival {
    pub word: Word,
    /// Rotating the bits right by this much gives the cells that they came from.
    pub rotation: u32,
}

impl Mover {
    pub fn new(shape: &Shape, offsets: &Offsets) -> Self {
        let mut mover = Self { shape: shape.clone(), groups: Vec::new(), steps: Vec::new(), shifts: Vec::new() };
        let (last, width) = (shape.dimensions() - 1, shape.width() as i64);
        let mut previous = None;
        for (index, offset) in offsets.iter().enumerate().filter(|(_, offset)| shape.can_move_by(offset)) {
            if previous.replace(&offset[..last]) != Some(&offset[..last]) {
                let start = mover.steps.len();
                let rows = |axis: usize| shape.sizes()[axis + 1..last].iter().product();
                let moving = (0..last).filter(|&axis| offset[axis] != 0);
                mover.steps.extend(moving.map(|axis| Step { axis, by: offset[axis], rows: rows(axis) }));
                mover.groups.push(Group { steps: start..mover.steps.len(), shifts: mover.shifts.len()..0 });
            }
            let by = if shape.wraps(last) { offset[last].rem_euclid(width) } else { offset[last] };
            for by in [Some(by), (shape.wraps(last) && by != 0).then(|| by - width)].into_iter().flatten() {
                mover.shifts.push(Shift { offset: index, words: (by >> 6) as isize, bits: (by & 63) as u32 });
            }
            mover.groups.last_mut().expect("the first offset starts a group").shifts.end = mover.shifts.len();
        }
        mover
    }

    /// The most words that one word can spread to.
    #[inline]
    pub fn most_arrivals(&self) -> usize {
        2 * self.shifts.len()
    }

    pub fn spread_into(&self, word: Word, words: &mut Buffer<Word>) -> Result<(), Exhausted> {
        words.reserve(self.most_arrivals())?;
        self.spread(word, |word| words.push_reserved(word));
        Ok(())
    }

    /// Moves the word's cells by every offset, and reports those that stay on the grid.
    #[inline(always)]
    pub fn spread(&self, word: Word, mut arrive: impl FnMut(Word)) {
        self.spread_where(word, |_| !0, |arrival| arrive(arrival.word));
    }

    /// As `spread`, but each offset moves only the cells that `movable` gives for its index.
    #[inline(always)]
    pub fn spread_where(&self, word: Word, movable: impl Fn(usize) -> u64, mut arrive: impl FnMut(Arrival)) {
        let (shape, stride) = (&self.shape, self.shape.stride());
        let (row, place) = shape.split(word.index);
        let mut coordinates = [row; MAX_DIMENSIONS];
        for axis in (1..shape.dimensions() - 1).rev() {
            let size = shape.sizes()[axis];
            (coordinates[0], coordinates[axis]) = (coordinates[0] / size, coordinates[0] % size);
        }
        'groups: for group in &self.groups {
            let mut target_row = row;
            for step in &self.steps[group.steps.clone()] {
                let Some(to) = shape.step(step.axis, coordinates[step.axis], step.by) else { continue 'groups };
                target_row = target_row + to * step.rows - coordinates[step.axis] * step.rows;
            }
            for shift in &self.shifts[group.shifts.clone()] {
                let moved = u128::from(word.bits & movable(shift.offset)) << shift.bits;
                for (part, bits) in [moved as u64, (moved >> 64) as u64].into_iter().enumerate() {
                    let place = place.wrapping_add_signed(shift.words).wrapping_add(part);
                    let bits = bits & shape.word_mask(place.min(stride));
                    if bits != 0 && place < stride {
                        arrive(Arrival {
                            word: Word { index: target_row * stride + place, bits },
                            rotation: shift.bits,
                        });
                    }
                }
            }
        }
    }
}
