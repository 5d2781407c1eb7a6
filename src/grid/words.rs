//! Sparse sets of cells, as lists of the words of a bit plane that are not empty.

use std::ops::{Deref, Range};
use std::rc::Rc;

use super::{Cell, Shape};
use crate::budget::{Buffer, Exhausted};

/// Up to 64 cells of one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word {
    pub index: usize,
    pub bits: u64,
}

impl Word {
    #[inline]
    pub fn of(shape: &Shape, cell: Cell) -> Self {
        Self { index: shape.word(cell), bits: 1 << (cell.column % 64) }
    }

    #[inline]
    pub fn cells(self, shape: &Shape) -> impl Iterator<Item = Cell> + use<> {
        let first = shape.cell_in_word(self.index, 0);
        set_bits(self.bits).map(move |bit| Cell { column: first.column + bit, ..first })
    }

    /// Sorts the words and merges those with the same index.
    pub fn normalize(words: &mut Buffer<Self>) {
        words.sort_unstable_by_key(|word| word.index);
        words.dedup_by(|later, earlier| {
            let same = later.index == earlier.index;
            earlier.bits |= if same { later.bits } else { 0 };
            same
        });
    }

    /// The bits at an index of a sorted list.
    #[inline]
    pub fn find(words: &[Self], index: usize) -> u64 {
        words.binary_search_by_key(&index, |word| word.index).map_or(0, |found| words[found].bits)
    }

    pub fn count(words: &[Self]) -> u64 {
        words.iter().map(|word| u64::from(word.bits.count_ones())).sum()
    }
}

#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// Words in order, none empty. Lists share their store, so a million components are one allocation.
#[derive(Clone, Debug)]
pub enum WordList {
    Empty,
    One(Word),
    Part(Rc<Buffer<Word>>, Range<usize>),
}

impl WordList {
    /// The words may come in any order, and more than once.
    pub fn new(mut words: Buffer<Word>) -> Self {
        words.retain(|word| word.bits != 0);
        Word::normalize(&mut words);
        match *words {
            [] => Self::Empty,
            [word] => Self::One(word),
            _ => {
                let all = 0..words.len();
                Self::Part(Rc::new(words), all)
            }
        }
    }

    pub fn to_plane(&self, shape: &Shape) -> Result<Buffer<u64>, Exhausted> {
        let mut plane = Buffer::zeroed(shape.words())?;
        self.iter().for_each(|word| plane[word.index] = word.bits);
        Ok(plane)
    }
}

impl Deref for WordList {
    type Target = [Word];

    #[inline]
    fn deref(&self) -> &[Word] {
        match self {
            Self::Empty => &[],
            Self::One(word) => std::slice::from_ref(word),
            Self::Part(store, range) => &store[range.clone()],
        }
    }
}

impl PartialEq for WordList {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq::<[Word]>(&**self, &**other) || **self == **other
    }
}
