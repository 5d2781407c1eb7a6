//! A grid whose file tells its sizes before its cells, and may give those in any order.

use std::ops::Range;

use crate::budget;
use crate::diagnostics::{Diagnostic, FormReading};
use crate::grid::{Canvas, Cell, Contents, Encoding, Legend, Shape};
use crate::input::GridRequest;

impl<'a> GridRequest<'a> {
    pub(super) fn reading(&self) -> FormReading<'a> {
        FormReading { sizes: self.sizes, legend: self.legend, span: self.span }
    }

    /// The shape of a file's sizes, which must be those that the program gives.
    pub(super) fn shape_of_file(&self, sizes: &[usize]) -> Result<Shape, Box<Diagnostic>> {
        let fits = |(&(asked, _), &size): (&(Option<usize>, _), &usize)| asked.is_none_or(|asked| asked == size);
        if sizes.len() != self.sizes.len() || !self.sizes.iter().zip(sizes).all(fits) {
            return Err(self.reading().other_sizes(sizes));
        }
        self.shape(sizes)
    }
}

/// The value of a cellular automaton's state, if the legend has a kind for it.
pub fn value_of_state(legend: &Legend, state: usize) -> Option<i64> {
    if legend.kinds.is_empty() { Some(state as i64) } else { Some(legend.kinds.get(state)?.first_value()) }
}

pub struct Sheet<'a> {
    canvas: Canvas<'a>,
    request: &'a GridRequest<'a>,
    shape: &'a Shape,
    background: i64,
}

impl<'a> Sheet<'a> {
    /// It takes all its memory now, so a header that promises too much is refused before any cell is read.
    pub fn new(request: &'a GridRequest<'a>, shape: &'a Shape, background: i64) -> Result<Self, Box<Diagnostic>> {
        let encoding = request.palette.cloned().map_or(Encoding::Array, Encoding::Coded);
        Ok(Self { canvas: Canvas::filled(shape, encoding, background)?, request, shape, background })
    }

    #[inline]
    pub fn set(&mut self, cell: Cell, value: i64) -> Result<(), Box<Diagnostic>> {
        if !self.request.legend.allows(value) {
            return Err(self.request.reading().unnamed_in_file(value, self.shape.sizes(), self.shape.index(cell)));
        }
        budget::spend(1)?;
        Ok(self.canvas.set(cell, value)?)
    }

    pub fn set_run(&mut self, row: usize, mut columns: Range<usize>, value: i64) -> Result<(), Box<Diagnostic>> {
        // A mapped file that is rewritten meanwhile may no longer fit the sizes that were measured.
        if value == self.background || row >= self.shape.rows() || columns.end > self.shape.width() {
            return Ok(());
        }
        columns.try_for_each(|column| self.set(Cell { row, column }, value))
    }

    pub fn finish(self) -> Contents {
        self.canvas.into_contents()
    }
}
