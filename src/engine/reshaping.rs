//! The statements that move the grid's cells about.

use std::rc::Rc;

use super::frame::{Frame, Turn};
use super::world::sized;
use super::{Engine, Outcome};
use crate::diagnostics::Fault;
use crate::grid::Axes;
use crate::ir::{NodeId, Reshaping, Slot};
use crate::kernels::reshape::{self, Along, Way};
use crate::kernels::slide::slide;
use crate::span::Span;

impl Engine<'_> {
    pub(super) fn slide(&mut self, region: NodeId, offset: &[NodeId], through: NodeId, span: Span) -> Outcome {
        let moving = self.layer(region)?;
        let mut by = Axes::new();
        for &part in offset {
            by.push(self.amount(part, "an offset", None, span)?);
        }
        let free = self.layer(through)?;
        let shape = &*self.world.shape;
        if by.iter().all(|&by| by == 0) {
            return Err(Fault::SlideNowhere.at(span));
        }
        if by.iter().enumerate().any(|(axis, &by)| by != 0 && shape.wraps(axis)) {
            return Err(Fault::SlideAlongWrap.at(span));
        }
        if let Some(cells) = slide(&self.world.cells, shape, moving, &free, &by)? {
            self.world.cells = cells;
            self.cache.touch(Slot::CONTENTS);
            self.follow_changes(None)?;
        }
        Ok(())
    }

    pub(super) fn reshape(&mut self, reshaping: &Reshaping, span: Span) -> Outcome {
        let dimensions = self.world.shape.dimensions();
        let turn = self.world.turn;
        let turn = match reshaping {
            Reshaping::Tile(counts) => return self.multiply(counts, Along::Tile, "a count of tiles", span),
            Reshaping::Stretch(counts) => return self.multiply(counts, Along::Stretch, "a count of copies", span),
            Reshaping::Transpose => turn.then_transposed(dimensions),
            Reshaping::RotateLeft => turn.then_transposed(dimensions).then_flipped(1 << (dimensions - 2)),
            Reshaping::RotateRight => turn.then_transposed(dimensions).then_flipped(1 << (dimensions - 1)),
            Reshaping::Flip(axes) => {
                let mut flipped = 0;
                for &axis in axes {
                    flipped |= 1 << self.axis(axis, span)?;
                }
                turn.then_flipped(flipped)
            }
        };
        self.turn_to(turn, span)
    }

    fn turn_to(&mut self, turn: Turn, span: Span) -> Outcome {
        let mut sizes: Axes<u128> = self.world.shape.sizes().iter().map(|&size| size as u128).collect();
        if turn.is_transposed != self.world.turn.is_transposed {
            let last = sizes.len() - 1;
            sizes.swap(last - 1, last);
        }
        let shape = Rc::new(sized(&self.world.shape, sizes.into_iter(), span)?);
        self.move_to(Frame { shape, turn, ..self.world.frame() })
    }

    fn multiply(&mut self, counts: &[NodeId], along: Along, what: &'static str, span: Span) -> Outcome {
        let from = self.world.shape.clone();
        let mut sizes = Axes::new();
        for (&count, &size) in counts.iter().zip(from.sizes()) {
            sizes.push(size as u128 * self.amount(count, what, Some(1), span)? as u128);
        }
        let shape = Rc::new(sized(&from, sizes.into_iter(), span)?);
        let axes = Axes::from_elem(along, counts.len());
        let reshaping = reshape::Reshaping { from: &from, to: &shape, way: Way::Along(&axes) };
        self.move_by(Frame { shape: shape.clone(), ..self.world.frame() }, &|layer| reshaping.layer(layer))
    }
}
