//! The instructions that look into a list or another layer, one lane at a time.

use super::lanes::stretches;
use super::{Position, View};
use crate::grid::{Axes, Cell, Narrow, Shape, Word};
use crate::kernels::cellwise::lookup::{Aim, Found, Mapping};

pub fn map<T: Narrow>(mapping: &Mapping, keys: &[T], output: &mut [T], faults: &mut [u64]) {
    let lanes = output.len() / faults.len();
    for ((output, keys), faults) in output.chunks_exact_mut(lanes).zip(keys.chunks_exact(lanes)).zip(faults) {
        *faults = 0;
        for (lane, (output, key)) in output.iter_mut().zip(keys).enumerate() {
            match mapping.get(key.widen()) {
                Some(number) => *output = T::narrow(number),
                None => *faults |= 1 << lane,
            }
        }
    }
}

/// Reading a layer in the cells that lanes of numbers name.
pub struct Gather<'a> {
    pub shape: &'a Shape,
    pub view: &'a View<'a>,
    /// The number for each code, if the layer is stored as bits.
    pub palette: &'a [i64],
    pub aim: &'a Aim,
    /// From the cells being computed to those that the aim is taken from.
    pub offset: &'a [i64],
}

impl Gather<'_> {
    /// `numbers` has a register for each axis.
    pub fn run<T: Narrow>(&self, positions: &[Position], numbers: &[&[T]], output: &mut [T], faults: &mut [u64]) {
        match *numbers {
            [rows, columns] => {
                let mut pair = [0; 2];
                self.each_lane(positions, output, faults, |from, lane| {
                    pair = [rows[lane].widen(), columns[lane].widen()];
                    self.aim.find(self.shape, from, &pair)
                })
            }
            _ => self.each_lane(positions, output, faults, |from, lane| {
                let numbers: Axes<i64> = numbers.iter().map(|register| register[lane].widen()).collect();
                self.aim.find(self.shape, from, &numbers)
            }),
        }
    }

    #[inline(always)]
    fn each_lane<T: Narrow>(
        &self,
        positions: &[Position],
        output: &mut [T],
        faults: &mut [u64],
        mut find: impl FnMut(Cell, usize) -> Found,
    ) {
        let lanes = output.len() / faults.len();
        faults.fill(0);
        for (unit, &position) in positions.iter().enumerate() {
            stretches(self.shape, self.offset, position, 1, |stretch, first| {
                for (bit, column) in stretch.zip(first.column..) {
                    let lane = unit * lanes + bit;
                    match find(Cell { column, ..first }, lane) {
                        Found::Cell(cell) => output[lane] = T::narrow(self.number_in(cell)),
                        Found::Number(number) => output[lane] = T::narrow(number),
                        Found::Fault => faults[unit] |= 1 << bit,
                    }
                }
            });
        }
    }

    #[inline(always)]
    fn number_in(&self, cell: Cell) -> i64 {
        let bit = |bits: u64| (bits >> (cell.column % 64) & 1) as usize;
        match self.view {
            View::Numbers(numbers) => numbers.get(self.shape.index(cell)),
            View::Planes(planes) => {
                let words = planes.iter().rev().filter_map(|plane| plane.get(self.shape.word(cell)));
                self.palette[words.fold(0, |code, &bits| code << 1 | bit(bits))]
            }
            View::Words(words) => bit(Word::find(words, self.shape.word(cell))) as i64,
            View::Spots(spots) => {
                let found = spots.cells.binary_search_by_key(&cell, |spot| spot.0);
                found.map_or(spots.background, |found| spots.cells[found].1)
            }
        }
    }
}
