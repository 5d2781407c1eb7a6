//! A set of keys: a bitmap where their space is small, and otherwise a hash table of its words that are not empty.

use crate::budget::{self, Buffer, Exhausted};
use crate::grid::set_bits;

/// 2^64 over the golden ratio, which spreads keys that differ in few bits over a table.
pub const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;
/// A bitmap of this many words is cleared sooner than a table is grown.
const FREE_WORDS: u64 = 1 << 12;
/// A bitmap is so much quicker that it may take this many times the room of a table.
const BITMAP_PREMIUM: u64 = 4;

pub enum Marks {
    Bitmap(Buffer<u64>),
    Table(Table),
}

pub struct Table {
    /// The position of a word of the bitmap, and its bits, which are 0 in a free slot.
    slots: Buffer<[u64; 2]>,
    used: usize,
    /// Of the bitmap that it stands for.
    words: u64,
}

impl Marks {
    /// For keys of so many bits, if that is bounded, and about so many of them.
    pub fn new(bits: Option<u32>, expected: u64) -> Result<Self, Exhausted> {
        let words = bits.map_or(u64::MAX, |bits| (1u64 << bits).div_ceil(64));
        if words <= FREE_WORDS.max(expected / 4) {
            return Ok(Self::Bitmap(Buffer::zeroed(words as usize)?));
        }
        Ok(Self::Table(Table { slots: Buffer::zeroed(64)?, used: 0, words }))
    }

    #[inline(always)]
    pub fn contains(&self, key: u64) -> bool {
        let word = match self {
            Self::Bitmap(words) => words[(key / 64) as usize],
            Self::Table(table) => table.slots[table.place(key / 64)][1],
        };
        word >> (key % 64) & 1 == 1
    }

    /// Tells whether the key is new.
    #[inline(always)]
    pub fn insert(&mut self, key: u64) -> Result<bool, Exhausted> {
        self.add(key / 64, 1 << (key % 64))
    }

    /// Adds some keys of the word at a position, and tells whether they were all new.
    #[inline(always)]
    pub fn add(&mut self, position: u64, bits: u64) -> Result<bool, Exhausted> {
        let word = match self {
            Self::Bitmap(words) => &mut words[position as usize],
            Self::Table(table) if table.used * 4 >= table.slots.len() * 3 => return self.grow_and_add(position, bits),
            Self::Table(table) => {
                let place = table.place(position);
                let [own, word] = &mut table.slots[place];
                *own = position;
                table.used += usize::from(*word == 0);
                word
            }
        };
        let is_new = *word & bits == 0;
        *word |= bits;
        Ok(is_new)
    }

    #[cold]
    fn grow_and_add(&mut self, position: u64, bits: u64) -> Result<bool, Exhausted> {
        if let Self::Table(table) = self {
            budget::spend(table.slots.len())?;
            let size = table.slots.len() * 2;
            let filled = table.slots.iter().filter(|slot| slot[1] != 0);
            *self = if table.words <= BITMAP_PREMIUM * 2 * size as u64 {
                let mut words = Buffer::zeroed(table.words as usize)?;
                filled.for_each(|&[position, bits]| words[position as usize] = bits);
                Self::Bitmap(words)
            } else {
                let mut larger = Table { slots: Buffer::zeroed(size)?, used: table.used, words: table.words };
                for &slot in filled {
                    let place = larger.place(slot[0]);
                    larger.slots[place] = slot;
                }
                Self::Table(larger)
            };
        }
        self.add(position, bits)
    }

    pub fn keys(&self) -> impl Iterator<Item = u64> {
        self.words().flat_map(|[position, bits]| set_bits(bits).map(move |bit| position * 64 + bit as u64))
    }

    /// The position and the bits of each word that is not empty.
    pub fn words(&self) -> impl Iterator<Item = [u64; 2]> {
        let (words, slots): (&[u64], &[[u64; 2]]) = match self {
            Self::Bitmap(words) => (words, &[]),
            Self::Table(table) => (&[], &table.slots),
        };
        let all = (0..).zip(words).map(|(position, &bits)| [position, bits]).chain(slots.iter().copied());
        all.filter(|&[_, bits]| bits != 0)
    }
}

impl Table {
    /// The slot that holds a word, or the free one where it belongs.
    #[inline(always)]
    fn place(&self, position: u64) -> usize {
        let mask = self.slots.len() - 1;
        // Low bits of the hash choose the slot, so that filling a small table from a large one makes no long runs.
        let scattered = u128::from(position) * u128::from(SCATTER);
        let mut place = (((scattered >> 64) as u64 ^ scattered as u64).wrapping_mul(SCATTER) >> 28) as usize & mask;
        while self.slots[place][1] != 0 && self.slots[place][0] != position {
            place = (place + 1) & mask;
        }
        place
    }
}
