//! Running `solve`, and reading a variable that it has left partly spoilt.

mod flattening;
mod givens;
mod spoilt;

use std::rc::Rc;

use self::flattening::flatten;
pub use self::spoilt::Spoilt;
use super::value::Value;
use super::{Engine, Outcome};
use crate::budget::{self, Buffer, Exhausted};
use crate::grid::{Layer, Narrow, Numbers, Shape, with_numbers};
use crate::ir::{NodeId, Type, VariableId};
use crate::kernels::recurrence::{self, Solution};
use crate::span::Span;

impl Engine<'_> {
    pub(super) fn solve(&mut self, variable: VariableId, id: NodeId, span: Span) -> Outcome {
        // The last round's cells are freed before this one's are made.
        self.take(variable);
        let (recurrence, failures) = flatten(self, variable, id)?;
        let value_type = self.plan.graph[id].value_type;
        let value = match recurrence::solve(recurrence, self.plan.optimized)? {
            Solution::Whole(numbers) => layer_of(&self.world.shape, numbers, value_type)?.into(),
            Solution::Partial(unsolved) => {
                Value::Spoilt(Rc::new(Spoilt::new(*unsolved, failures, value_type, span, self.world.frame().origin)?))
            }
        };
        self.set(variable, value);
        Ok(())
    }
}

fn layer_of(shape: &Shape, numbers: Numbers, value_type: Type) -> Result<Layer, Exhausted> {
    if value_type != Type::Region {
        return Ok(Layer::array(numbers));
    }
    budget::spend(shape.cells())?;
    let mut plane = Buffer::<u64>::zeroed(shape.words())?;
    with_numbers!(&numbers, truths => {
        for (words, row) in plane.chunks_mut(shape.stride()).zip(truths.chunks(shape.width().max(1))) {
            for (word, truths) in words.iter_mut().zip(row.chunks(64)) {
                *word = truths.iter().rev().fold(0, |bits, truth| bits << 1 | truth.finite() as u64);
            }
        }
    });
    Ok(Layer::dense(plane))
}
