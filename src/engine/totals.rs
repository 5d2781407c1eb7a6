//! Counts, sums and extremes of the cells of a region or field.

use super::binding::{Binding, Context};
use super::builders::finish_product;
use super::list::List;
use super::value::Value;
use super::{Engine, Outcome};
use crate::budget;
use crate::diagnostics::Fault;
use crate::grid::{Body, Encoding, Layer};
use crate::ir::{NodeId, Operator, Reduction};
use crate::kernels::Product;
use crate::kernels::cellwise::TermId;
use crate::number::{INF, LARGEST};

impl Engine<'_> {
    pub(super) fn reduce_cells(
        &mut self,
        id: NodeId,
        reduction: Reduction,
        operand: NodeId,
        within: Option<NodeId>,
    ) -> Outcome<i64> {
        let Some(within) = within else {
            let count = self.layer(operand)?.count()?;
            return Ok(match reduction {
                Reduction::Any => (count > 0).into(),
                Reduction::All => (count == self.world.shape.cells() as u64).into(),
                Reduction::Count | Reduction::Sum | Reduction::Product | Reduction::Min | Reduction::Max => {
                    count as i64
                }
            });
        };
        if reduction != Reduction::Product {
            return self.total(id, reduction, operand, within);
        }
        let mut product = Product::default();
        self.each_value(id, operand, within, |factor| {
            product.multiply(factor);
            Ok(())
        })?;
        finish_product(product).map_err(|fault| fault.at(self.plan.graph[id].span))
    }

    pub(super) fn values_within(&mut self, id: NodeId, field: NodeId, within: NodeId) -> Outcome<Value> {
        let mut values = List::new();
        self.each_value(id, field, within, |number| values.push(Value::Number(number)))?;
        Ok(values.into())
    }

    /// The terms for a region and for a field that it guards. If the region is all cells, nothing is guarded.
    fn bind_within(&mut self, field: NodeId, within: NodeId) -> Outcome<(Binding, Option<TermId>, TermId)> {
        let mut binding = self.binding();
        let is_partial = self.plan.graph[within].operator != Operator::Cells;
        let within = is_partial.then(|| self.bind(&mut binding, within, Context::default())).transpose()?;
        let field = self.bind(&mut binding, field, if is_partial { Context::GUARDED } else { Context::default() })?;
        Ok((binding, within, field))
    }

    fn total(&mut self, id: NodeId, reduction: Reduction, field: NodeId, region: NodeId) -> Outcome<i64> {
        let (mut binding, within, mut root) = self.bind_within(field, region)?;
        if let (Reduction::Sum, None, true) = (reduction, within, self.plan.optimized)
            && let Some(Layer { body: Body::Array(array), .. }) = binding.expression.as_input(root)
            && !array.interval().infinite
            && let Ok(sum) = i64::try_from(array.sum()?)
            && (-LARGEST..=LARGEST).contains(&sum)
        {
            return Ok(sum);
        }
        let neutral = match reduction {
            Reduction::Sum => 0,
            Reduction::Min => INF,
            _ => binding.expression.interval(root).low.min(0),
        };
        if let Some(within) = within {
            let elsewhere = binding.expression.constant(neutral);
            root = binding.expression.choose(within, root, elsewhere);
        }
        let (setting, span) = (self.setting(), self.plan.graph[id].span);
        let total = self.with_evaluator(id, |evaluator| evaluator.total(&binding.expression, root, setting));
        let total = total.map_err(|stop| self.explain(stop, &binding.failures, span))?;
        match reduction {
            Reduction::Sum => total.sum().ok_or_else(|| Fault::TotalOverflow("the sum").at(span)),
            Reduction::Min => Ok(total.min()),
            _ if total.max() == neutral && neutral < 0 && self.layer(region)?.count()? == 0 => Ok(0),
            _ => Ok(total.max()),
        }
    }

    /// Shows the field's numbers within the region, in reading order.
    fn each_value(
        &mut self,
        id: NodeId,
        field: NodeId,
        region: NodeId,
        mut visit: impl FnMut(i64) -> Outcome,
    ) -> Outcome {
        let (mut binding, within, mut root) = self.bind_within(field, region)?;
        if let Some(within) = within.filter(|_| binding.expression.as_input(root).is_none()) {
            let elsewhere = binding.expression.constant(0);
            root = binding.expression.choose(within, root, elsewhere);
        }
        let setting = self.setting();
        let field =
            self.with_evaluator(id, |evaluator| evaluator.layer(&binding.expression, root, &Encoding::Array, setting));
        let field = field.map_err(|stop| self.explain(stop, &binding.failures, self.plan.graph[id].span))?;
        let (region, shape) = (self.layer(region)?, &*self.world.shape);
        budget::visit(region.stored_words() * 64)?;
        region.cells(shape).try_for_each(|cell| visit(field.get(shape, cell)))
    }
}
