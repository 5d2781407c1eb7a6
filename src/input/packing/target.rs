//! Where blocks of cells go: into bit planes, or into an array of bytes.

use smallvec::SmallVec;

use super::block::Block;
use crate::grid::{Palette, words_per_row};
use crate::input::row::RowRules;

pub trait Target {
    /// The same target from this row on, cut to so many blocks, which spares each of them a check of its bounds.
    fn row(&mut self, row: usize, blocks: usize) -> impl Row;
}

pub trait Row {
    /// Stores one block, of which only the bytes in `wanted` are cells. Flags the bytes that are valid cells.
    fn put<B: Block>(&mut self, block: usize, cells: B, wanted: u64) -> B;
}

/// `CODES` is two to the power of `PLANES`.
pub struct Planes<'a, const PLANES: usize, const CODES: usize> {
    planes: [&'a mut [u64]; PLANES],
    stride: usize,
    /// For each code, its byte, and a flag that is clear if no single byte stands for it.
    spellings: [(u8, u8); CODES],
}

impl<'a, const PLANES: usize, const CODES: usize> Planes<'a, PLANES, CODES> {
    pub fn new(planes: [&'a mut [u64]; PLANES], palette: &Palette, rules: &RowRules<'_>, width: usize) -> Self {
        let spell = |code: usize| {
            let byte = u8::try_from(*palette.0.get(code)?).ok()?.checked_add(rules.zero())?;
            (rules.single_bytes().unbounded_shr(byte.into()) & 1 == 1).then_some((byte, u8::MAX))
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
    fn row(&mut self, row: usize, blocks: usize) -> impl Row {
        let start = row * self.stride;
        (self.planes.each_mut().map(|plane| &mut plane[start..][..blocks]), self.spellings)
    }
}

impl<const PLANES: usize, const CODES: usize> Row for ([&mut [u64]; PLANES], [(u8, u8); CODES]) {
    #[inline(always)]
    fn put<B: Block>(&mut self, block: usize, cells: B, wanted: u64) -> B {
        let (planes, spellings) = self;
        let (mut bits, mut valid) = ([B::repeat(0); PLANES], B::repeat(0));
        for (code, &(byte, exists)) in spellings.iter().enumerate() {
            let found = cells.equal(B::repeat(byte)).and(B::repeat(exists));
            valid = valid.or(found);
            for (bit, flags) in bits.iter_mut().enumerate() {
                *flags = if code >> bit & 1 == 1 { flags.or(found) } else { *flags };
            }
        }
        for (plane, flags) in planes.iter_mut().zip(bits) {
            plane[block] = flags.mask() & wanted;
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
    fn row(&mut self, row: usize, blocks: usize) -> impl Row {
        // What spills past the row's end is overwritten by the next row, or cut off with the slack.
        (&mut self.bytes[row * self.width..].as_chunks_mut().0[..blocks], self.zero, &self.valid[..])
    }
}

impl Row for (&mut [[u8; 64]], u8, &[(u8, u8)]) {
    #[inline(always)]
    fn put<B: Block>(&mut self, block: usize, cells: B, _: u64) -> B {
        let (blocks, zero, stretches) = self;
        blocks[block] = cells.minus(B::repeat(*zero)).bytes();
        let mut valid = B::repeat(0);
        for &(first, last) in *stretches {
            let above = cells.minus(B::repeat(first));
            valid = valid.or(above.equal(above.min(B::repeat(last - first))));
        }
        valid
    }
}
