//! Finding how far the cells of a dense layer that differ from its outside value reach.

use std::ops::Range;

use super::regions::{Extent, column_bits};
use crate::budget::{self, Exhausted};
use crate::grid::{Body, Encoding, Layer, Narrow, Shape, Width, Word, with_numbers};

pub struct Departures<'a> {
    shape: &'a Shape,
    layer: &'a Layer,
    /// The outside value, as the layer's planes would hold it.
    code: usize,
}

impl<'a> Departures<'a> {
    pub fn new(shape: &'a Shape, layer: &'a Layer) -> Self {
        let code = match &layer.body {
            Body::Coded(coded) => coded.palette.code(layer.outside).unwrap_or(0),
            _ => Encoding::Region.code(layer.outside),
        };
        Self { shape, layer, code }
    }

    /// Widens the box to take in those of these cells that differ.
    pub fn include_words(&self, known: &mut Extent, words: &[Word]) -> Result<(), Exhausted> {
        budget::spend(words.len())?;
        let last = known.len() - 1;
        for word in words.iter().filter(|word| word.bits != 0) {
            let first = self.shape.cell_in_word(word.index, 0);
            let columns =
                |bits: u64| first.column + bits.trailing_zeros() as usize..first.column + bits.ilog2() as usize + 1;
            let is_row_known = match last {
                1 => known[0].contains(&first.row),
                _ => (0..last).all(|axis| known[axis].contains(&self.shape.coordinate(first, axis))),
            };
            let changed = columns(word.bits);
            if is_row_known && known[last].start <= changed.start && changed.end <= known[last].end {
                continue;
            }
            let differing =
                word.cells(self.shape).filter(|&cell| self.layer.get(self.shape, cell) != self.layer.outside);
            let bits = differing.fold(0, |bits, cell| bits | 1 << (cell.column % 64));
            if bits != 0 {
                for (axis, range) in known[..last].iter_mut().enumerate() {
                    let place = self.shape.coordinate(first, axis);
                    include(range, place..place + 1);
                }
                include(&mut known[last], columns(bits));
            }
        }
        Ok(())
    }

    /// Widens the box to take in all that differs in a larger one, at the cost of what lies between the two.
    pub fn include_within(&self, known: &mut Extent, larger: &Extent) -> Result<(), Exhausted> {
        for axis in 0..known.len() {
            if let Some(place) = self.outermost(larger, axis, larger[axis].start..known[axis].start, false)? {
                known[axis].start = place;
            }
            if let Some(place) = self.outermost(larger, axis, known[axis].end..larger[axis].end, true)? {
                known[axis].end = place + 1;
            }
        }
        Ok(())
    }

    /// The first or the last of these places along an axis where a cell of the box differs.
    fn outermost(
        &self,
        whole: &Extent,
        axis: usize,
        mut places: Range<usize>,
        is_last: bool,
    ) -> Result<Option<usize>, Exhausted> {
        let mut slab = whole.clone();
        let mut differs_in = |places: Range<usize>| {
            slab[axis] = places;
            self.any_in(&slab)
        };
        if !differs_in(places.clone())? {
            return Ok(None);
        }
        while places.len() > 1 {
            let middle = places.start + places.len() / 2;
            let mut outer = places.start..middle;
            let mut inner = middle..places.end;
            if is_last {
                std::mem::swap(&mut outer, &mut inner);
            }
            places = if differs_in(outer.clone())? { outer } else { inner };
        }
        Ok(Some(places.start))
    }

    fn any_in(&self, slab: &Extent) -> Result<bool, Exhausted> {
        budget::visit(slab.iter().map(Range::len).product())?;
        Ok(!slab.iter().any(Range::is_empty) && self.any_below(slab, 0))
    }

    /// `row` is where the axes before those of `slab` have led.
    fn any_below(&self, slab: &[Range<usize>], row: usize) -> bool {
        let first = row * self.shape.sizes()[self.shape.dimensions() - slab.len()];
        match slab {
            [columns] => self.any_in_rows(0..1, columns),
            [rows, columns] => self.any_in_rows(first + rows.start..first + rows.end, columns),
            _ => slab[0].clone().any(|place| self.any_below(&slab[1..], first + place)),
        }
    }

    fn any_in_rows(&self, rows: Range<usize>, columns: &Range<usize>) -> bool {
        if let Body::Array(array) = &self.layer.body {
            if Width::of(self.layer.outside) > array.numbers().width() {
                return true;
            }
            return with_numbers!(array.numbers(), items => self.any_item(items, rows, columns));
        }
        let stride = self.shape.stride();
        self.layer.planes().iter().enumerate().any(|(bit, plane)| {
            let usual = if self.code >> bit & 1 == 1 { !0 } else { 0 };
            let words = &plane.bits()[rows.start * stride..rows.end * stride];
            (columns.start / 64..columns.end.div_ceil(64)).any(|place| {
                let differing = words[place..].iter().step_by(stride).fold(0, |bits, word| bits | word ^ usual);
                differing & column_bits(columns, place) != 0
            })
        })
    }

    fn any_item<T: Narrow>(&self, items: &[T], mut rows: Range<usize>, columns: &Range<usize>) -> bool {
        let usual = T::narrow(self.layer.outside);
        rows.any(|row| items[row * self.shape.width()..][columns.clone()].iter().any(|&item| item != usual))
    }
}

fn include(range: &mut Range<usize>, more: Range<usize>) {
    *range = range.start.min(more.start)..range.end.max(more.end);
}
