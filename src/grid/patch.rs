//! Changes to a few cells of a dense layer.

use std::rc::Rc;

use super::{Array, Body, Cell, Layer, Plane, Shape, Word};
use crate::budget::{Buffer, Exhausted};

/// It is made while the layer is still being read, and applied afterwards. No cell may be added twice.
#[derive(Debug, Default)]
pub struct Patch {
    /// The bits to flip in each plane; for an array, the first lists the cells to write.
    words: [Buffer<Word>; 3],
    /// For an array, the new number of each of those cells.
    numbers: Buffer<i64>,
}

impl Patch {
    /// Flips bits of one of the layer's planes.
    #[inline]
    pub fn flip(&mut self, plane: usize, flips: impl ExactSizeIterator<Item = Word>) -> Result<(), Exhausted> {
        let words = &mut self.words[plane];
        let mut length = words.len();
        words.resize(length + flips.len(), Word { index: 0, bits: 0 })?;
        // Empty words are overwritten rather than skipped, since which they are cannot be predicted.
        for word in flips {
            words[length] = word;
            length += usize::from(word.bits != 0);
        }
        words.truncate(length);
        Ok(())
    }

    /// Gives one cell of an array a new number. Within a word, cells must come in order.
    #[inline]
    pub fn write(&mut self, shape: &Shape, cell: Cell, number: i64) -> Result<(), Exhausted> {
        let word = Word::of(shape, cell);
        match self.words[0].last_mut().filter(|last| last.index == word.index) {
            Some(last) => last.bits |= word.bits,
            None => self.words[0].push(word)?,
        }
        self.numbers.push(number)
    }

    /// Makes the cells of the words as they are in `source`, which is stored as `target` is.
    pub fn copy(&mut self, shape: &Shape, target: &Layer, words: &[Word], source: &Layer) -> Result<(), Exhausted> {
        if source.planes().is_empty() {
            let mut cells = words.iter().flat_map(|word| word.cells(shape));
            return cells.try_for_each(|cell| self.write(shape, cell, source.get(shape, cell)));
        }
        for (place, (ours, theirs)) in target.planes().iter().zip(source.planes()).enumerate() {
            let flip =
                |word: &Word| Word { bits: (ours.bits()[word.index] ^ theirs.bits()[word.index]) & word.bits, ..*word };
            self.flip(place, words.iter().map(flip))?;
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|words| words.is_empty())
    }

    pub fn clear(&mut self) {
        self.words.iter_mut().for_each(Buffer::clear);
        self.numbers.clear();
    }

    pub fn apply(&self, shape: &Shape, target: &mut Layer) -> Result<(), Exhausted> {
        if self.is_empty() {
            return Ok(());
        }
        match &mut target.body {
            Body::Plane(plane) => Plane::flip(plane, &self.words[0]),
            Body::Coded(coded) => {
                let mut planes = Rc::make_mut(coded).planes.iter_mut().zip(&self.words);
                planes.try_for_each(|(plane, flips)| Plane::flip(plane, flips))
            }
            Body::Array(array) => Array::write(array, shape, &self.words[0], &self.numbers),
            Body::Words(_) | Body::Spots(_) => unreachable!("only dense layers are patched"),
        }
    }
}
