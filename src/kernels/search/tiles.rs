//! A flat grid as tiles of 8 by 8 cells, one byte a row. A slanting front crosses a tile in up to eight cells, where
//! it crosses a word of a plane in one.

use crate::budget::{self, Buffer, Exhausted};
use crate::grid::{Body, Cell, Layer, Shape, Word, set_bits};
use crate::simd::vectorized;

pub const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;
pub const RIGHT_COLUMN: u64 = LEFT_COLUMN << 7;

/// The layout of a shape's tiles. An empty band lies above and below them, and the clear bit that ends each row of a
/// plane keeps one band's last tile from touching the next one's first. So every tile has all its neighbours.
#[derive(Clone, Copy)]
pub struct Tiles<'a> {
    shape: &'a Shape,
    /// The tiles of one band.
    pub pitch: usize,
}

impl<'a> Tiles<'a> {
    pub fn new(shape: &'a Shape) -> Self {
        Self { shape, pitch: shape.stride() * 8 }
    }

    pub fn len(self) -> usize {
        (self.shape.rows().div_ceil(8) + 2) * self.pitch + 2
    }

    /// The index of a cell's tile, and its bit there.
    pub fn locate(self, cell: Cell) -> Word {
        Word {
            index: (cell.row / 8 + 1) * self.pitch + cell.column / 8 + 1,
            bits: 1 << (cell.row % 8 * 8 + cell.column % 8),
        }
    }

    #[inline]
    pub fn cells(self, tile: Word) -> impl Iterator<Item = Cell> + use<> {
        let (row, column) = (((tile.index - 1) / self.pitch - 1) * 8, (tile.index - 1) % self.pitch * 8);
        set_bits(tile.bits).map(move |bit| Cell { row: row + bit / 8, column: column + bit % 8 })
    }

    pub fn of(self, region: &Layer) -> Result<Buffer<u64>, Exhausted> {
        let mut tiles = Buffer::zeroed(self.len())?;
        let Body::Plane(plane) = &region.body else {
            self.each(region, |tile| tiles[tile.index] |= tile.bits)?;
            return Ok(tiles);
        };
        // A plane gives each tile once, so eight are stored at a time and none is read first.
        budget::spend(region.stored_words() * 8)?;
        let stride = self.shape.stride();
        vectorized(
            #[inline(always)]
            || {
                for (band, words) in plane.bits().chunks(8 * stride).enumerate() {
                    let (eights, _) = tiles[(band + 1) * self.pitch + 1..][..self.pitch].as_chunks_mut::<8>();
                    for (place, eight) in eights.iter_mut().enumerate() {
                        *eight = eight_tiles(words, stride, place);
                    }
                }
            },
        );
        Ok(tiles)
    }

    /// Shows the region's cells tile by tile. A tile may be shown more than once, or with no cells.
    #[inline(always)]
    pub fn each(self, region: &Layer, mut visit: impl FnMut(Word)) -> Result<(), Exhausted> {
        budget::spend(region.stored_words() * 8)?;
        let Body::Plane(plane) = &region.body else {
            region.cells(self.shape).for_each(|cell| visit(self.locate(cell)));
            return Ok(());
        };
        let stride = self.shape.stride();
        vectorized(
            #[inline(always)]
            || {
                for (band, words) in plane.bits().chunks(8 * stride).enumerate() {
                    for place in 0..stride {
                        let first = (band + 1) * self.pitch + place * 8 + 1;
                        eight_tiles(words, stride, place)
                            .into_iter()
                            .zip(first..)
                            .for_each(|(bits, index)| visit(Word { index, bits }));
                    }
                }
            },
        );
        Ok(())
    }

    /// The plane whose tiles are as `tile` gives them.
    pub fn to_plane(self, tile: impl Fn(usize) -> u64) -> Result<Buffer<u64>, Exhausted> {
        let (mut plane, stride) = (Buffer::zeroed(self.shape.words())?, self.shape.stride());
        for (band, words) in plane.chunks_mut(8 * stride).enumerate() {
            for place in 0..stride {
                let rows =
                    transposed(std::array::from_fn(|column| tile((band + 1) * self.pitch + place * 8 + 1 + column)));
                words.iter_mut().skip(place).step_by(stride).zip(rows).for_each(|(word, bits)| *word = bits);
            }
        }
        Ok(plane)
    }
}

/// The tiles under one word of each row of a band. The grid's last band may have fewer than eight rows.
#[inline(always)]
fn eight_tiles(band: &[u64], stride: usize, place: usize) -> [u64; 8] {
    let mut rows = [0; 8];
    for (row, word) in rows.iter_mut().enumerate() {
        *word = band.get(row * stride + place).copied().unwrap_or(0);
    }
    transposed(rows)
}

/// Swaps the rows and columns of 8 by 8 bytes, by exchanging halves, then quarters, then single bytes.
#[inline(always)]
fn transposed(mut words: [u64; 8]) -> [u64; 8] {
    for (gap, mask) in [(4, 0x0000_0000_ffff_ffff), (2, 0x0000_ffff_0000_ffff), (1, 0x00ff_00ff_00ff_00ff)] {
        for low in 0..8 {
            if low & gap == 0 {
                let swapped = (words[low] >> (8 * gap) ^ words[low + gap]) & mask;
                words[low] ^= swapped << (8 * gap);
                words[low + gap] ^= swapped;
            }
        }
    }
    words
}
