//! Evaluating the parts of a recurrence that do not depend on the name being solved.
//!
//! Each is computed for the whole grid by the usual kernels. If that faults, it is left to be worked out in the cells
//! that ask for it, so that the fault spoils only those.

use crate::diagnostics::Diagnostic;
use crate::engine::binding::{Binding, Context};
use crate::engine::{Engine, Outcome};
use crate::grid::Body;
use crate::ir::NodeId;
use crate::kernels::cellwise::TermId;
use crate::kernels::recurrence::Given;
use crate::kernels::{Clauses, Links, Purpose, Stop};

pub enum Evaluated {
    Constant(i64),
    /// With its outside value.
    Varying(Given, i64),
}

impl Engine<'_> {
    /// Binds with the faults that are known so far, to which any more are added.
    fn bind_among<T>(
        &mut self,
        failures: &mut Vec<Diagnostic>,
        bind: impl FnOnce(&mut Self, &mut Binding) -> Outcome<T>,
    ) -> Outcome<(Binding, T)> {
        let mut binding = self.binding();
        std::mem::swap(&mut binding.failures, failures);
        let bound = bind(self, &mut binding);
        std::mem::swap(&mut binding.failures, failures);
        Ok((binding, bound?))
    }

    pub(super) fn given(&mut self, id: NodeId, failures: &mut Vec<Diagnostic>) -> Outcome<Evaluated> {
        if !self.plan.graph[id].value_type.is_cellwise() {
            return self.number(id).map(Evaluated::Constant);
        }
        let (Binding { expression, .. }, term) =
            self.bind_among(failures, |engine, binding| engine.bind(binding, id, Context::GUARDED))?;
        if let Some(number) = expression.as_constant(term) {
            return Ok(Evaluated::Constant(number));
        }
        let outside = expression.outside(term);
        let is_slight = expression.is_slight(term);
        if let Some(layer) = expression.as_input(term)
            && (is_slight || matches!(layer.body, Body::Plane(_) | Body::Array(_)))
        {
            return Ok(Evaluated::Varying(Given::Stored(layer.clone()), outside));
        }
        if !is_slight {
            let encoding = self.encoding_of(id);
            let threads = self.threads;
            match self.with_evaluator(id, |evaluator| evaluator.dense_layer(&expression, term, encoding, threads)) {
                Ok(layer) => return Ok(Evaluated::Varying(Given::Stored(layer), outside)),
                Err(Stop::Exhausted(exhausted)) => return Err(exhausted.into()),
                Err(_) => {}
            }
        }
        Ok(Evaluated::Varying(Given::Computed(Box::new(expression), term), outside))
    }

    /// Also gives how many links a cell far outside keeps.
    pub(super) fn given_links(&mut self, id: NodeId, failures: &mut Vec<Diagnostic>) -> Outcome<(Links, u64)> {
        let plan = self.plan;
        let reach_outside = self.world.has_outside;
        let offsets = self.offsets(id)?;
        let shape = self.world.shape.clone();
        let plain = || Links::plain(shape.clone(), offsets.clone());
        if plan.are_plain(id) {
            let mut links = plain();
            links.reaches_outside = reach_outside;
            return Ok((links, offsets.len() as u64));
        }
        let context = Context::link(id, &offsets, plan.are_steps(id));
        let nodes = plan.graph.clauses(id);
        let (Binding { expression, .. }, [stride, past, keep, toll]) =
            self.bind_among(failures, |engine, binding| {
                let stride = match plan.literal(nodes.stride) {
                    Some(stride) => binding.expression.constant(stride),
                    None => engine.bind_stencil_operand(binding, nodes.stride)?,
                };
                let mut clause = |node: NodeId| -> Outcome<TermId> { engine.bind(binding, node, context) };
                Ok([stride, clause(nodes.past)?, clause(nodes.keep)?, clause(nodes.toll)?])
            })?;
        let clauses = Clauses { expression, stride, past, keep, toll };
        let kept_outside = if reach_outside { clauses.kept_outside(&offsets) } else { 0 };
        if !clauses.expression.is_slight(keep) {
            let purpose = if reach_outside { Purpose::ReachingOutside } else { Purpose::AnySearch };
            match plain().judged(clauses.clone(), purpose, self.threads) {
                Ok(links) => return Ok((links, kept_outside)),
                Err(Stop::Exhausted(exhausted)) => return Err(exhausted.into()),
                Err(_) => {}
            }
        }
        Ok((plain().judged_when_followed(clauses, reach_outside), kept_outside))
    }
}
