//! Counts, sums and extremes of the cells of a region or field.

use super::binding::{Binding, Context};
use super::builders::finish_product;
use super::list::List;
use super::tallies::unless_fault;
use super::value::Value;
use super::{Engine, Outcome};
use crate::budget;
use crate::diagnostics::Fault;
use crate::grid::{Body, Encoding, Layer};
use crate::ir::{NodeId, Operator, Reduction};
use crate::kernels::cellwise::TermId;
use crate::kernels::choice::tables::{TOTALLING, Totalling};
use crate::kernels::{Product, Total, choice};
use crate::number::{INF, LARGEST};

/// What a question costs besides its cells, in cells that could be swept instead.
const LEAST_RENT: u64 = 256;

struct BoundTotal {
    binding: Binding,
    /// The field within the region, and elsewhere the number that makes no difference.
    root: TermId,
    neutral: i64,
}

impl Engine<'_> {
    pub(super) fn reduce_cells(
        &mut self,
        id: NodeId,
        reduction: Reduction,
        operand: NodeId,
        within: Option<NodeId>,
    ) -> Outcome<i64> {
        let Some(within) = within.filter(|_| reduction == Reduction::Product) else {
            return self.total(id, reduction, operand, within);
        };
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
        let mut within = is_partial.then(|| self.bind(&mut binding, within, Context::default())).transpose()?;
        if let Some(region) = within {
            within = Some(self.inside_window(&mut binding, region)?);
        }
        let field = self.bind(&mut binding, field, if is_partial { Context::GUARDED } else { Context::default() })?;
        Ok((binding, within, field))
    }

    fn total(&mut self, id: NodeId, reduction: Reduction, operand: NodeId, within: Option<NodeId>) -> Outcome<i64> {
        let question = &self.plan.patterns.questions[&id];
        let visited = budget::cells_visited();
        let mut bound = None;
        let holds = |fact| question.facts.contains(&fact);
        let total = choice::run(TOTALLING, holds, |method| match method {
            Totalling::Table => self.look_up(id, question),
            Totalling::Stored => Ok(unless_fault(self.total_of_stored(question))?.flatten()),
            Totalling::KeptSum => self.kept_sum(operand),
            Totalling::Bits => {
                let region = self.layer(operand)?;
                Ok(Some(Total::of(region.count()? as i64 - region.outside * self.world.slack() as i64)))
            }
            Totalling::Sparse | Totalling::Sweep => {
                let within = within.expect("a field has a region");
                let bound = match &mut bound {
                    Some(bound) => bound,
                    None => bound.insert(self.bind_total(reduction, operand, within)?),
                };
                self.total_of_bound(id, bound, within, matches!(method, Totalling::Sparse))
            }
        })?;
        if question.selector.is_some() {
            self.cache.remembered(id).rent.paid += budget::cells_visited() - visited + LEAST_RENT;
        }
        self.reduced(reduction, total).ok_or_else(|| Fault::TotalOverflow("the sum").at(self.plan.graph[id].span))
    }

    /// `None` if the sum overflows.
    #[inline]
    pub(super) fn reduced(&self, reduction: Reduction, total: Total) -> Option<i64> {
        Some(match reduction {
            Reduction::Any => (total.sum()? > 0).into(),
            Reduction::All => (total.sum()? == (self.world.shape.cells() - self.world.slack()) as i64).into(),
            Reduction::Min => total.min(),
            Reduction::Max => total.max(),
            Reduction::Count | Reduction::Sum | Reduction::Product => total.sum()?,
        })
    }

    fn kept_sum(&mut self, field: NodeId) -> Outcome<Option<Total>> {
        let Layer { body: Body::Array(array), outside } = self.layer(field)? else { return Ok(None) };
        if array.interval().infinite {
            return Ok(None);
        }
        let in_slack = i128::from(outside) * self.world.slack() as i128;
        Ok(i64::try_from(array.sum()? - in_slack).ok().filter(|sum| (-LARGEST..=LARGEST).contains(sum)).map(Total::of))
    }

    fn bind_total(&mut self, reduction: Reduction, field: NodeId, region: NodeId) -> Outcome<BoundTotal> {
        let (mut binding, within, mut root) = self.bind_within(field, region)?;
        let within = if within.is_some() { within } else { self.bind_window(&mut binding)? };
        let neutral = if reduction == Reduction::Max {
            binding.expression.interval(root).low.min(0)
        } else if reduction == Reduction::Min {
            INF
        } else {
            0
        };
        if let Some(within) = within {
            let elsewhere = binding.expression.constant(neutral);
            root = binding.expression.choose(within, root, elsewhere);
        }
        Ok(BoundTotal { binding, root, neutral })
    }

    fn total_of_bound(
        &mut self,
        id: NodeId,
        bound: &BoundTotal,
        region: NodeId,
        is_sparse: bool,
    ) -> Outcome<Option<Total>> {
        let BoundTotal { ref binding, root, neutral } = *bound;
        let threads = self.threads;
        let total = self.with_evaluator(id, |evaluator| {
            if is_sparse {
                evaluator.sparse_total(&binding.expression, root)
            } else {
                evaluator.total(&binding.expression, root, threads).map(Some)
            }
        });
        let total = total.map_err(|stop| self.explain(stop, &binding.failures, self.plan.graph[id].span))?;
        // The greatest of no cells is not the number that stood in for them.
        if neutral < 0 && total.is_some_and(|total| total.max() == neutral) && self.members(region)?.count()? == 0 {
            return Ok(Some(Total::default()));
        }
        Ok(total)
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
        let within = if within.is_some() { within } else { self.bind_window(&mut binding)? };
        if let Some(within) = within.filter(|_| binding.expression.as_input(root).is_none()) {
            let elsewhere = binding.expression.constant(0);
            root = binding.expression.choose(within, root, elsewhere);
        }
        let setting = self.setting();
        let field =
            self.with_evaluator(id, |evaluator| evaluator.layer(&binding.expression, root, &Encoding::Array, setting));
        let field = field.map_err(|stop| self.explain(stop, &binding.failures, self.plan.graph[id].span))?;
        let (region, shape) = (self.members(region)?, &*self.world.shape);
        budget::visit(region.stored_words() * 64)?;
        region.cells(shape).try_for_each(|cell| visit(field.get(shape, cell)))
    }
}
