//! Storing a tall, thin grid on its side, where the planner has shown that the program cannot tell.

use super::world::World;
use super::{Engine, Outcome};
use crate::diagnostics::Fault;
use crate::grid::{Axes, Cell, Layer, Shape};
use crate::kernels::choice;
use crate::kernels::reshape::{Reshaping, Way};
use crate::span::Span;

/// A shorter grid takes few words either way.
const LEAST_ROWS: usize = 256;

impl Engine<'_> {
    /// A new grid as it is to be stored. One that is being watched is shown as it is stored, so it stays upright.
    pub(super) fn lay_down(&mut self, shape: Shape, cells: Layer) -> Outcome<(Shape, Layer)> {
        let is_thin = (1..=self.plan.patterns.sideways_width).contains(&shape.width()) && shape.rows() >= LEAST_ROWS;
        if !is_thin || self.observer.is_some() {
            return Ok((shape, cells));
        }
        let lying = Shape::new(&[shape.width(), shape.rows()]).expect("it has as many cells");
        let cells = Reshaping { from: &shape, to: &lying, way: Way::Transpose }.layer(&cells)?;
        self.world.is_sideways = true;
        choice::note("on its side");
        Ok((lying, cells))
    }
}

impl World {
    /// Takes one item an axis from the program's order to the stored one, or back.
    #[inline]
    pub fn reordered<T>(&self, mut items: Axes<T>) -> Axes<T> {
        if self.is_sideways {
            items.reverse();
        }
        items
    }

    /// The cell that `at` names.
    pub fn named_cell(&self, coordinates: &[i64], span: Span) -> Outcome<Cell> {
        if !self.is_sideways {
            return self.cell(coordinates, span);
        }
        self.locate(coordinates.iter().rev().copied()).ok_or_else(|| {
            let sizes = self.shape.sizes().iter().rev().copied().collect();
            Fault::OffGrid { coordinates: coordinates.to_vec(), sizes }.at(span)
        })
    }
}
