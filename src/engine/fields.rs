//! The sum, product, least or greatest of a list of fields, cell by cell.

use super::builders::finish_product;
use super::{Engine, Outcome};
use crate::budget;
use crate::diagnostics::Fault;
use crate::grid::{Body, Canvas, Encoding, Layer, Patch, Spots};
use crate::ir::{NodeId, Reduction};
use crate::kernels::{Product, Stop, Total};
use crate::number::{Arithmetic, INF};

impl Engine<'_> {
    /// Folds the fields in one at a time, so that only two are held.
    pub(super) fn reduce_fields(&mut self, id: NodeId, reduction: Reduction, list: NodeId) -> Outcome<Layer> {
        let (operator, of_nothing) = match reduction {
            Reduction::Sum => (Arithmetic::Add, 0),
            Reduction::Min => (Arithmetic::Min, INF),
            Reduction::Max => (Arithmetic::Max, 0),
            Reduction::Count | Reduction::Any | Reduction::All | Reduction::Product => {
                return self.reduce_exactly(id, reduction, list);
            }
        };
        let (mut result, mut outside, mut overflowed) = (None, Total::default(), false);
        self.each_item(list, &mut |engine, field| {
            let field = field.into_layer();
            outside.add(field.outside, 1);
            match result.as_mut().map(|result| engine.fold(id, operator, result, &field)) {
                None => result = Some(field),
                Some(Err(Stop::Exhausted(exhausted))) => return Err(exhausted.into()),
                Some(outcome) => overflowed |= outcome.is_err(),
            }
            Ok(())
        })?;
        if overflowed {
            return self.reduce_exactly(id, reduction, list);
        }
        let outside = if reduction == Reduction::Sum {
            outside.sum().unwrap_or(INF)
        } else if reduction == Reduction::Min {
            outside.min()
        } else {
            outside.max()
        };
        Ok(result.unwrap_or_else(|| Layer::uniform(of_nothing)).with_outside(outside))
    }

    fn fold(&mut self, id: NodeId, operator: Arithmetic, result: &mut Layer, field: &Layer) -> Result<(), Stop> {
        let shape = &*self.world.shape.clone();
        if let Body::Spots(spots) = &field.body
            && self.plan.optimized
        {
            if !matches!(result.body, Body::Array(_)) {
                *result = Canvas::draw(shape, Encoding::Array, |cell| result.get(shape, cell))?;
            }
            if leaves_alone(operator, result, spots) {
                budget::visit(spots.cells.len())?;
                let mut patch = Patch::default();
                for &(cell, number) in spots.cells.iter() {
                    patch.write(
                        shape,
                        cell,
                        operator.apply(result.get(shape, cell), number).or(Err(Stop::Overflow(cell)))?,
                    )?;
                }
                return Ok(patch.apply(shape, result)?);
            }
        }
        let (mut expression, setting) = (self.binding().expression, self.setting());
        let (left, right) = (expression.input(result.clone()), expression.input(field.clone()));
        let root = expression.arithmetic(operator, left, right);
        *result = self.with_evaluator(id, |evaluator| evaluator.layer(&expression, root, &Encoding::Array, setting))?;
        Ok(())
    }

    /// A sum or product faults only if its exact result does, which takes all the items of a cell at once.
    fn reduce_exactly(&mut self, id: NodeId, reduction: Reduction, list: NodeId) -> Outcome<Layer> {
        let (fields, shape) = (self.value(list)?, &*self.world.shape.clone());
        let reduce = |number: &dyn Fn(&Layer) -> i64| {
            let numbers = fields.list().iter().map(|field| number(field.layer()));
            if reduction == Reduction::Sum {
                let mut total = Total::default();
                numbers.for_each(|number| total.add(number, 1));
                return total.sum().ok_or(Fault::TotalOverflow("the sum"));
            }
            let mut product = Product::default();
            numbers.for_each(|number| product.multiply(number));
            finish_product(product)
        };
        let mut canvas = Canvas::filled(shape, Encoding::Array, 0)?;
        for cell in shape.all_cells() {
            budget::spend(fields.list().len())?;
            let number = reduce(&|field| field.get(shape, cell));
            canvas.set(
                cell,
                number.map_err(|fault| fault.in_cell(self.plan.graph[id].span, &self.world.point_of(cell)))?,
            )?;
        }
        Ok(canvas.finish().with_outside(reduce(&|field| field.outside).unwrap_or(INF)))
    }
}

/// Whether a sparse field's background makes no difference to the result so far.
fn leaves_alone(operator: Arithmetic, result: &Layer, spots: &Spots) -> bool {
    let bounds = result.interval();
    #[expect(clippy::wildcard_enum_match_arm, reason = "the only other fold is `max`")]
    match operator {
        Arithmetic::Add => spots.background == 0,
        Arithmetic::Min => spots.background >= if bounds.infinite { INF } else { bounds.high },
        _ => spots.background <= bounds.low,
    }
}
