//! Where blocks of cells go: into bit planes, or into an array of bytes.

use smallvec::SmallVec;

use super::block::Block;
use crate::grid::{Palette, words_per_row};
use crate::input::row::RowRules;

pub trait Target {
    /// Stores one block of a row, of which only the bytes in `wanted` are cells. Gives the bytes that are valid cells.
    fn put<B: Block>(&mut self, row: usize, block: usize, cells: B, wanted: u64) -> u64;
}

/// `CODES` is two to the power of `PLANES`.
pub struct Planes<'a, const PLANES: usize, const CODES: usize> {
    planes: [&'a mut [u64]; PLANES],
    stride: usize,
    /// For each code, its byte, and a mask that is empty if no single byte stands for it.
    spellings: [(u8, u64); CODES],
}

impl<'a, const PLANES: usize, const CODES: usize> Planes<'a, PLANES, CODES> {
    pub fn new(planes: [&'a mut [u64]; PLANES], palette: &Palette, rules: &RowRules<'_>, width: usize) -> Self {
        let spell = |code: usize| {
            let byte = u8::try_from(*palette.0.get(code)?).ok()?.checked_add(rules.zero())?;
            (rules.single_bytes().unbounded_shr(byte.into()) & 1 == 1).then_some((byte, u64::MAX))
        };
        Self {
            planes,
            stride: words_per_row(width),
            spellings: std::array::from_fn(|code| spell(code).unwrap_or((0, 0))),
        }
    }
}

impl<const PLANES: usize, const CODES: usize> Target for Planes<'_, PLANES, CODES> {
    #[inline(always)]
    fn put<B: Block>(&mut self, row: usize, block: usize, cells: B, wanted: u64) -> u64 {
        let (mut words, mut valid) = ([0; PLANES], 0);
        for (code, &(byte, exists)) in self.spellings.iter().enumerate() {
            let found = cells.equal(byte) & exists;
            valid |= found;
            for (bit, word) in words.iter_mut().enumerate() {
                *word |= if code >> bit & 1 == 1 { found } else { 0 };
            }
        }
        for (plane, word) in self.planes.iter_mut().zip(words) {
            plane[row * self.stride + block] = word & wanted;
        }
        valid
    }
}

pub struct Bytes<'a> {
    bytes: &'a mut [u8],
    width: usize,
    zero: u8,
    /// The first and last byte of each stretch of valid ones.
    valid: SmallVec<[(u8, u8); 8]>,
}

impl<'a> Bytes<'a> {
    pub fn new(bytes: &'a mut [u8], rules: &RowRules<'_>, width: usize) -> Self {
        let (mut valid, mut rest) = (SmallVec::new(), rules.single_bytes());
        while rest != 0 {
            let first = rest.trailing_zeros();
            let end = first + (rest >> first).trailing_ones();
            valid.push((first as u8, end as u8 - 1));
            rest &= u128::MAX.unbounded_shl(end);
        }
        Self { bytes, width, zero: rules.zero(), valid }
    }
}

impl Target for Bytes<'_> {
    #[inline(always)]
    fn put<B: Block>(&mut self, row: usize, block: usize, cells: B, _: u64) -> u64 {
        // What spills past the row's end is overwritten by the next row, or cut off with the slack.
        cells.store_less(self.zero, &mut self.bytes[row * self.width + block * 64..].as_chunks_mut().0[0]);
        let mut valid = 0;
        for &(first, last) in &self.valid {
            valid |= cells.within(first, last);
        }
        valid
    }
}
