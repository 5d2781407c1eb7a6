//! Changing one cell of a layer.

use std::rc::Rc;

use super::{Array, Body, Canvas, Cell, Encoding, Layer, Plane, Shape, Word};
use crate::budget::Exhausted;

impl Layer {
    /// A layer that is sparse, or has no code for the value, is laid out in full first.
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
