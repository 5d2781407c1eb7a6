//! Changing one cell of a layer.

use std::rc::Rc;

use super::{Array, Body, Canvas, Cell, Encoding, Layer, Plane, Shape, Word};
use crate::budget::{Buffer, Exhausted};

impl Layer {
    /// A layer that is sparse and not tiny, or has no code for the value, is laid out in full first.
    #[inline]
    pub fn set(&mut self, shape: &Shape, cell: Cell, value: i64) -> Result<(), Exhausted> {
        let word = Word::of(shape, cell);
        match &mut self.body {
            Body::Plane(plane) => Plane::put(plane, word, value != 0),
            Body::Coded(coded) if let Some(code) = coded.palette.code(value) => {
                let mut planes = Rc::make_mut(coded).planes.iter_mut().enumerate();
                planes.try_for_each(|(bit, plane)| Plane::put(plane, word, code >> bit & 1 == 1))
            }
            Body::Array(array) if array.numbers().get(shape.index(cell)) == value => Ok(()),
            Body::Array(array) => Array::write(array, shape, &[word], &[value]),
            // Copying the list for each write has not yet cost what laying out the grid would.
            Body::Words(words) if words.len().pow(2) < shape.words() / 8 => {
                let old = Word::find(words, word.index);
                let bits = if value == 0 { old & !word.bits } else { old | word.bits };
                let others = words.iter().copied().filter(|other| other.index != word.index);
                self.body = Self::sparse(Buffer::collect(others.chain([Word { bits, ..word }]))?).body;
                Ok(())
            }
            Body::Words(_) | Body::Coded(_) | Body::Spots(_) => self.lay_out_and_set(shape, cell, value),
        }
    }

    #[cold]
    fn lay_out_and_set(&mut self, shape: &Shape, cell: Cell, value: i64) -> Result<(), Exhausted> {
        self.body = match self.body {
            Body::Words(_) => Body::Plane(self.to_plane(shape)?),
            _ => Canvas::draw(shape, Encoding::Array, |cell| self.get(shape, cell))?.body,
        };
        self.set(shape, cell, value)
    }
}
