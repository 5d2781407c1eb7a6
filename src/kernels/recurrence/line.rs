//! A straight line of cells, and moving its numbers between the grid's storage and lanes.

use std::ops::Range;

use crate::grid::{Cell, Narrow, Numbers, Shape, with_numbers};
use crate::simd::vectorized;

/// The most cells in a line.
pub const LANES: usize = 256;

#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub first: Cell,
    /// The rows and the columns from each cell to the next.
    pub step: [isize; 2],
    pub length: usize,
}

impl Line {
    #[inline(always)]
    pub fn cell(&self, lane: usize) -> Cell {
        let [rows, columns] = self.step.map(|by| by * lane as isize);
        Cell { row: self.first.row.wrapping_add_signed(rows), column: self.first.column.wrapping_add_signed(columns) }
    }

    /// From one cell's place to the next one's, where a row takes `pitch` places.
    #[inline(always)]
    pub fn stride(&self, pitch: usize) -> isize {
        self.step[0] * pitch as isize + self.step[1]
    }

    /// The line of some of its lanes.
    #[inline(always)]
    pub fn part(&self, lanes: Range<usize>) -> Self {
        Self { first: self.cell(lanes.start), length: lanes.len(), ..*self }
    }

    /// The first lane from which an offset stays on the grid, and the cells that it leads to from there on. It must not
    /// move along an axis that wraps.
    pub fn shifted(&self, shape: &Shape, offset: &[i64]) -> Option<(usize, Self)> {
        let target = |lane: usize| shape.shifted(self.cell(lane), offset);
        let (start, first) = (0..self.length).find_map(|lane| Some((lane, target(lane)?)))?;
        let last = (start..self.length).rfind(|&lane| target(lane).is_some())?;
        Some((start, Self { first, length: last + 1 - start, ..*self }))
    }

    /// The cells' places, where a row takes `pitch` of them. It does not end with the line.
    #[inline(always)]
    fn places(&self, pitch: usize) -> impl Iterator<Item = usize> + use<> {
        let stride = self.stride(pitch);
        let mut place = (self.first.row * pitch + self.first.column).wrapping_add_signed(-stride);
        std::iter::repeat_with(move || {
            place = place.wrapping_add_signed(stride);
            place
        })
    }

    pub fn load(&self, shape: &Shape, numbers: &Numbers, lanes: &mut [i64]) {
        with_numbers!(numbers, items => self.load_items(shape, items, lanes));
    }

    #[inline(always)]
    fn load_items<T: Narrow>(&self, shape: &Shape, items: &[T], lanes: &mut [i64]) {
        if self.step == [0, 1] {
            let items = &items[shape.index(self.first)..];
            return vectorized(
                #[inline(always)]
                || lanes.iter_mut().zip(items).for_each(|(lane, item)| *lane = item.widen()),
            );
        }
        for (lane, place) in lanes.iter_mut().zip(self.places(shape.width())) {
            *lane = items[place].widen();
        }
    }

    /// Gives `visit` each lane with its cell's bit of a plane, of which `word` gives the words.
    #[inline(always)]
    pub fn each_bit(
        &self,
        shape: &Shape,
        word: impl Fn(usize) -> u64,
        lanes: &mut [i64],
        visit: impl Fn(&mut i64, i64),
    ) {
        vectorized(
            #[inline(always)]
            || {
                for (lane, place) in lanes.iter_mut().zip(self.places(64 * shape.stride())) {
                    visit(lane, (word(place / 64) >> (place % 64) & 1) as i64);
                }
            },
        );
    }

    /// The lanes must fit the width of the numbers.
    pub fn store(&self, shape: &Shape, lanes: &[i64], numbers: &mut Numbers) {
        with_numbers!(numbers, items => self.store_items(shape, lanes, items));
    }

    #[inline(always)]
    fn store_items<T: Narrow>(&self, shape: &Shape, lanes: &[i64], items: &mut [T]) {
        let mut narrowed = [T::truncate(0); LANES];
        let is_contiguous = self.step == [0, 1];
        let target = if is_contiguous { &mut items[shape.index(self.first)..] } else { &mut narrowed[..] };
        vectorized(
            #[inline(always)]
            || target.iter_mut().zip(lanes).for_each(|(item, &lane)| *item = T::narrow(lane)),
        );
        if !is_contiguous {
            for (&item, place) in narrowed[..lanes.len()].iter().zip(self.places(shape.width())) {
                items[place] = item;
            }
        }
    }
}
