//! A sum over `surrounding` in one pass an axis, rather than one for each of its 3^n - 1 offsets.
//!
//! After the pass along an axis, a cell has the sum of its neighbours along that and the earlier axes: what it and the
//! two cells beside it had before, and those two cells' own numbers. Nothing is subtracted, so `inf` stays right.

use super::binding::Binding;
use super::{Engine, Outcome};
use crate::grid::{Encoding, Interval, Layer, Offsets};
use crate::ir::NodeId;
use crate::kernels::cellwise::{Evaluator, Expression, TermId, Update};
use crate::kernels::{Fold, choice};
use crate::number::Arithmetic;

impl Engine<'_> {
    /// The term for the last pass. `None` if the node is no such sum, or a part of the sum could overflow.
    pub(super) fn bind_by_axes(
        &mut self,
        binding: &mut Binding,
        id: NodeId,
        operand: NodeId,
    ) -> Outcome<Option<TermId>> {
        if !self.plan.sums_by_axes(id) {
            return Ok(None);
        }
        let operand = self.layer(operand)?;
        let dimensions = self.world.shape.dimensions();
        let (_, may_overflow) =
            operand.interval().union(Interval::of(operand.outside)).summed(3usize.pow(dimensions as u32));
        if may_overflow {
            return Ok(None);
        }
        let sums = self.measured("stencil", self.plan.graph[id].span, |engine| engine.earlier_passes(id, &operand))?;
        binding.spills = true;
        Ok(Some(pass(&mut binding.expression, &operand, sums, dimensions - 1)))
    }

    /// Each pass of a sum that repeats is kept, and brought up to date as any other expression is.
    fn earlier_passes(&mut self, id: NodeId, operand: &Layer) -> Outcome<Option<Layer>> {
        let repeats = self.plan.usage[id.index()].repeats;
        let mut stale = std::mem::take(&mut self.cache.remembered(id).passes).into_iter();
        let mut sums = None;
        for axis in 0..self.world.shape.dimensions() - 1 {
            let (mut evaluator, mut layer) = stale.next().unwrap_or_else(|| (Evaluator::default(), Layer::empty()));
            let mut expression = self.binding().expression;
            let root = pass(&mut expression, operand, sums, axis);
            let update = Update { root, encoding: &Encoding::Array, unchanged: None, repeats, feeds_itself: false };
            let outcome = evaluator.update(expression, update, &mut layer, self.setting());
            outcome.map_err(|stop| self.explain(stop, &[], self.plan.graph[id].span))?;
            sums = Some(layer.clone());
            if repeats {
                self.cache.remembered(id).passes.push((evaluator, layer));
            }
        }
        choice::note("axis by axis");
        Ok(sums)
    }
}

fn pass(expression: &mut Expression, operand: &Layer, earlier: Option<Layer>, axis: usize) -> TermId {
    let dimensions = expression.shape().dimensions();
    let mut sum_along = |layer: Layer, moves: &[i64]| {
        let offsets = moves.iter().flat_map(|&by| (0..dimensions).map(move |other| if other == axis { by } else { 0 }));
        let term = expression.input(layer);
        let always = expression.constant(1);
        expression.neighbors(Fold::Sum, term, always, Offsets::new(dimensions, offsets))
    };
    let beside = sum_along(operand.clone(), &[-1, 1]);
    let Some(earlier) = earlier else { return beside };
    let carried = sum_along(earlier, &[-1, 0, 1]);
    expression.arithmetic(Arithmetic::Add, beside, carried)
}
