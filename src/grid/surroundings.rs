//! Finding the words near a change.

use super::{Mover, Offsets, Shape, Word};

/// The words that a neighbourhood may lead to from some cells, and possibly a few more. That is quicker to find than
/// the cells themselves, since the edges can be ignored.
pub enum Surroundings {
    /// For each distance in words, the bits that reach that far.
    Flat(Vec<(isize, u64)>),
    Wrapped(Box<Mover>),
}

impl Surroundings {
    pub fn new(shape: &Shape, offsets: &Offsets) -> Self {
        if shape.wraps_anywhere() {
            return Self::Wrapped(Box::new(Mover::new(shape, offsets)));
        }
        let mut reaches = std::collections::BTreeMap::<isize, u64>::new();
        for offset in offsets.iter().filter(|offset| shape.can_move_by(offset)) {
            let by = offset[offset.len() - 1];
            let (words, staying) =
                ((shape.rows_moved(offset) * shape.stride() as i64 + (by >> 6)) as isize, !0 >> (by & 63));
            *reaches.entry(words).or_default() |= staying;
            *reaches.entry(words + 1).or_default() |= !staying;
        }
        Self::Flat(reaches.into_iter().filter(|&(_, bits)| bits != 0).collect())
    }

    pub fn most_words(&self) -> usize {
        match self {
            Self::Flat(reaches) => reaches.len(),
            Self::Wrapped(mover) => mover.most_arrivals(),
        }
    }

    /// An index that it gives may be past the end of the plane.
    #[inline(always)]
    pub fn each(&self, word: Word, mut visit: impl FnMut(usize)) {
        match self {
            Self::Flat(reaches) => {
                for &(words, bits) in reaches {
                    if word.bits & bits != 0 {
                        visit(word.index.wrapping_add_signed(words));
                    }
                }
            }
            Self::Wrapped(mover) => mover.spread(word, |word| visit(word.index)),
        }
    }
}
