//! A bit a cell.

use std::cell::Cell;
use std::rc::Rc;

use super::journal::Journal;
use super::{Shape, Word};
use crate::budget::{self, Buffer, Exhausted};
use crate::simd::vectorized;

/// Rows of [`Shape::stride`] words, the bits past the last column being zero.
#[derive(Debug)]
pub struct Plane {
    bits: Buffer<u64>,
    pub(super) journal: Journal,
    /// Counted when first asked for, and kept up to date from then on.
    count: Cell<Option<u64>>,
    /// No word before this has a cell, so that each search for the first cell resumes the last.
    clear_until: Cell<usize>,
}

impl Plane {
    pub fn new(bits: Buffer<u64>) -> Rc<Self> {
        Rc::new(Self { bits, journal: Journal::new(), count: Cell::new(None), clear_until: Cell::new(0) })
    }

    /// The words of a plane with every cell set.
    pub fn full(shape: &Shape) -> Result<Buffer<u64>, Exhausted> {
        let mut bits = Buffer::filled(!0, shape.words())?;
        let last = shape.stride() - 1;
        bits.chunks_exact_mut(shape.stride()).for_each(|row| row[last] = shape.word_mask(last));
        Ok(bits)
    }

    #[inline]
    pub fn bits(&self) -> &[u64] {
        &self.bits
    }

    pub fn into_bits(self) -> Buffer<u64> {
        self.bits
    }

    #[inline]
    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    pub fn first_word(&self) -> Result<Option<Word>, Exhausted> {
        let start = self.clear_until.get();
        let index = start + self.bits[start..].iter().take_while(|&&bits| bits == 0).count();
        self.clear_until.set(index);
        budget::visit((index - start + 1) * 64)?;
        Ok(self.bits.get(index).map(|&bits| Word { index, bits }))
    }

    /// Its count, if that is being kept up.
    #[inline]
    pub fn known_count(&self) -> Option<u64> {
        self.count.get()
    }

    #[inline]
    pub fn count(&self) -> Result<u64, Exhausted> {
        if let Some(count) = self.count.get() {
            return Ok(count);
        }
        budget::visit(self.bits.len() * 64)?;
        let count = vectorized(
            #[inline(always)]
            || self.bits.iter().map(|word| u64::from(word.count_ones())).sum(),
        );
        self.count.set(Some(count));
        Ok(count)
    }

    /// Lends the words to `edit`, which lists the bits that it flipped, each once. A shared plane is copied first.
    #[inline]
    pub fn edit<Flips: std::ops::Deref<Target = [Word]>>(
        plane: &mut Rc<Self>,
        edit: impl FnOnce(&mut [u64]) -> Result<Flips, Exhausted>,
    ) -> Result<(), Exhausted> {
        let plane = Self::unshared(plane)?;
        let flipped = edit(&mut plane.bits)?;
        plane.note(&flipped)
    }

    /// Flips each of the bits, none of which may be listed twice.
    pub fn flip(plane: &mut Rc<Self>, flips: &[Word]) -> Result<(), Exhausted> {
        if flips.is_empty() {
            return Ok(());
        }
        let plane = Self::unshared(plane)?;
        flips.iter().for_each(|word| plane.bits[word.index] ^= word.bits);
        plane.note(flips)
    }

    /// Sets or clears one cell.
    #[inline]
    pub fn put(plane: &mut Rc<Self>, cell: Word, is_set: bool) -> Result<(), Exhausted> {
        if (plane.bits[cell.index] & cell.bits != 0) == is_set {
            return Ok(());
        }
        let plane = Self::unshared(plane)?;
        plane.bits[cell.index] ^= cell.bits;
        plane.clear_until.set(plane.clear_until.get().min(cell.index));
        if let Some(count) = plane.count.get_mut() {
            *count = if is_set { *count + 1 } else { *count - 1 };
        }
        plane.journal.record(&[cell], plane.bits.len())
    }

    #[cfg(feature = "machine-code")]
    pub(super) fn lend(&mut self, may_forget: bool) -> Option<&mut [u64]> {
        if !self.journal.falls_dormant(may_forget)
            || (self.count.get().is_some() || self.clear_until.get() > 0) && !may_forget
        {
            return None;
        }
        self.count.set(None);
        self.clear_until.set(0);
        Some(&mut self.bits)
    }

    fn note(&mut self, flipped: &[Word]) -> Result<(), Exhausted> {
        if flipped.is_empty() {
            return Ok(());
        }
        let clear_until = self.clear_until.get_mut();
        if *clear_until > 0 {
            *clear_until = flipped.iter().map(|word| word.index).fold(*clear_until, usize::min);
        }
        if let Some(count) = self.count.get_mut() {
            let now_set = |word: &Word| u64::from((word.bits & self.bits[word.index]).count_ones());
            *count = *count + 2 * flipped.iter().map(now_set).sum::<u64>() - Word::count(flipped);
        }
        self.journal.record(flipped, self.bits.len())
    }

    #[inline]
    fn unshared(plane: &mut Rc<Self>) -> Result<&mut Self, Exhausted> {
        if Rc::get_mut(plane).is_none() {
            budget::visit(plane.bits.len() * 64)?;
            let (bits, journal) = (Buffer::copied(&plane.bits)?, plane.journal.duplicate()?);
            *plane =
                Rc::new(Self { bits, journal, count: plane.count.clone(), clear_until: plane.clear_until.clone() });
        }
        Ok(Rc::get_mut(plane).expect("a fresh copy has one owner"))
    }
}
