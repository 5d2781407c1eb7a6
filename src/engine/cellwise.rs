//! Running cell-by-cell expressions, for a node's value, a variable or the grid, and placing their faults.

use super::binding::{Binding, Context};
use super::world::World;
use super::{Engine, Outcome};
use crate::diagnostics::{Diagnostic, Fault};
use crate::grid::{Body, Cell, Encoding, Layer, Shape};
use crate::ir::Slot;
use crate::ir::{NodeId, Operator, Type, VariableId};
use crate::kernels::cellwise::{Cause, Coverage, Evaluator, TermId, Update};
use crate::kernels::kinds::KindPlane;
use crate::kernels::{Stop, choice};
use crate::plan::{last_resort, operator_name};
use crate::span::Span;

impl Engine<'_> {
    /// `stale` is the node's last value, which is brought up to date if that is quicker.
    pub(super) fn cellwise(&mut self, id: NodeId, stale: Option<Layer>) -> Outcome<Layer> {
        let operator = &self.plan.graph[id].operator;
        if let Operator::Value = operator {
            return Ok(self.world.cells.clone());
        }
        if let Operator::Kind(kind) = *operator
            && self.plan.optimized
        {
            return self.kind(id, kind, stale);
        }
        self.bound_cellwise(id, stale)
    }

    /// The grid's own plane, if that is the kind's region.
    #[inline(always)]
    pub(super) fn stored_kind(&self, kind: usize) -> Option<Layer> {
        let World { cells, has_outside, .. } = &self.world;
        let ([plane], true) = (cells.planes(), self.plan.patterns.stored_kinds.contains(&kind)) else { return None };
        let outside = (*has_outside && self.legend().kinds[kind].holds(cells.outside)).into();
        Some(Layer { body: Body::Plane(plane.clone()), outside })
    }

    fn kind(&mut self, id: NodeId, kind: usize, mut stale: Option<Layer>) -> Outcome<Layer> {
        if let Some(plane) = self.stored_kind(kind) {
            choice::note("stored");
            return Ok(plane);
        }
        let kind = &self.legend().kinds[kind];
        let World { shape, cells, has_outside, .. } = &self.world;
        let Body::Coded(grid) = &cells.body else { return self.bound_cellwise(id, stale) };
        let outside = (*has_outside && kind.holds(cells.outside)).into();
        let known = self.cache.remembered(id).kind.get_or_insert_with(|| KindPlane::new(grid, kind));
        if let Some(Layer { body: Body::Plane(region), .. }) = &mut stale
            && known.catch_up(shape, grid, region)?
        {
            choice::note("frontier");
            return Ok(stale.expect("it was brought up to date").with_outside(outside));
        }
        let region = self.bound_cellwise(id, stale)?;
        if let (Body::Coded(grid), Some(known), [plane]) =
            (&self.world.cells.body, &mut self.cache.remembered(id).kind, region.planes())
        {
            known.agree(grid, plane);
        }
        Ok(region)
    }

    fn bound_cellwise(&mut self, id: NodeId, stale: Option<Layer>) -> Outcome<Layer> {
        let mut binding = self.binding();
        let root = self.bind_root(&mut binding, id, Context::default())?;
        let root = self.confined(&mut binding, root, None)?;
        let mut layer = stale.unwrap_or_else(Layer::empty);
        let usage = &self.plan.usage[id.index()];
        let update = Update {
            root,
            encoding: self.encoding_of(id),
            unchanged: None,
            repeats: usage.repeats && usage.kept,
            feeds_itself: false,
        };
        self.update(id, binding, update, &mut layer)?;
        Ok(layer)
    }

    pub(super) fn assign_cellwise(&mut self, variable: VariableId, id: NodeId) -> Outcome {
        if self.overwrite(id, Some(variable))? {
            return Ok(());
        }
        let mut binding = self.binding();
        let encoding = self.encoding_of(id);
        let current = self.variables[variable.index()].layer();
        binding.target = last_resort(&self.plan.graph, variable, id)
            .filter(|_| current.is_dense() && Encoding::of(current) == *encoding)
            .map(|own| (own, binding.expression.input(current.clone())));
        let feeds_itself = !is_speck(current);
        let root = self.bind_root(&mut binding, id, Context::default())?;
        let unchanged = binding.target.map(|(_, term)| term);
        let root = self.confined(&mut binding, root, unchanged)?;
        // An update by rules leaves the outside alone, as the grid's must.
        let outside = unchanged.map(|_| binding.expression.outside(root));
        let mut layer = self.take(variable).into_layer();
        let update = Update { root, encoding, unchanged, repeats: self.plan.usage[id.index()].repeats, feeds_itself };
        let outcome = self.update(id, binding, update, &mut layer);
        layer.outside = outside.unwrap_or(layer.outside);
        self.set(variable, layer.into());
        outcome
    }

    /// One round of a step, given the node for every cell's next value.
    pub(super) fn write(&mut self, id: NodeId) -> Outcome {
        if let Some(growth) = &self.plan.growth {
            return self.write_growing(id, growth);
        }
        if self.overwrite(id, None)? {
            return Ok(());
        }
        let mut binding = self.binding();
        binding.swept = self.cache.remembered(id).swept;
        let root = self.bind_root(&mut binding, id, Context::default())?;
        self.watch_edges(id, &binding, root);
        self.write_bound(id, binding, root)
    }

    /// `id` only names the evaluator to use.
    pub(super) fn write_bound(&mut self, id: NodeId, mut binding: Binding, root: TermId) -> Outcome {
        let (plan, unchanged) = (self.plan, Some(self.bind_value(&mut binding)));
        let update = Update {
            root,
            encoding: &plan.encoding,
            unchanged,
            repeats: plan.usage[id.index()].repeats,
            feeds_itself: false,
        };
        let mut cells = std::mem::replace(&mut self.world.cells, Layer::empty());
        let outside = cells.outside;
        let outcome = self.update(id, binding, update, &mut cells);
        self.world.cells = cells.with_outside(outside);
        self.cache.touch(Slot::CONTENTS);
        outcome
    }

    pub(super) fn encoding_of(&self, id: NodeId) -> &'static Encoding {
        if self.plan.graph[id].value_type == Type::Region { &Encoding::Region } else { &Encoding::Array }
    }

    fn update(&mut self, id: NodeId, binding: Binding, update: Update<'_>, target: &mut Layer) -> Outcome {
        let (Binding { expression, failures, .. }, setting) = (binding, self.setting());
        let outcome = self.with_evaluator(id, |evaluator| evaluator.update(expression, update, target, setting));
        let coverage = outcome.map_err(|stop| self.explain(stop, &failures, self.plan.graph[id].span))?;
        if matches!(coverage, Coverage::Sweep) && update.repeats && self.plan.optimized {
            self.cache.remembered(id).swept = Some(self.cache.now());
        }
        // One that has no row of its own would give its name to its user's.
        if self.profile.is_some() && operator_name(self.plan, id).is_some() {
            choice::note(coverage.name());
        }
        Ok(())
    }

    /// A node that may be asked for again keeps its evaluator, with the kernel and all that it remembers.
    pub(super) fn with_evaluator<T>(&mut self, id: NodeId, work: impl FnOnce(&mut Evaluator) -> T) -> T {
        if self.plan.usage[id.index()].repeats {
            work(self.cache.entry(id).evaluator.get_or_insert_default())
        } else {
            work(&mut Evaluator::default())
        }
    }

    /// Words a kernel's failure. `span` is the place of any that does not know its own.
    #[cold]
    pub(super) fn explain(&self, stop: Stop, failures: &[Diagnostic], span: Span) -> Box<Diagnostic> {
        let (fault, cell, span): (Fault, Cell, Span) = match stop {
            Stop::Exhausted(exhausted) => return exhausted.into(),
            Stop::Unjudged => unreachable!("whoever asks for links on demand judges them for a large search"),
            Stop::Overflow(cell) => (Fault::TotalOverflow("a total"), cell, span),
            Stop::NegativeCost(cell, value) => (Fault::NegativeCost { what: "cost", value }, cell, span),
            Stop::NegativeToll(cell, value) => (Fault::NegativeCost { what: "toll", value }, cell, span),
            Stop::Failed(failure) => match self.fault_of(failure.cause, failures, &self.world.shape) {
                Ok(fault) => (fault, failure.cell, self.plan.graph[NodeId(failure.origin)].span),
                Err(diagnostic) => return diagnostic,
            },
        };
        fault.in_cell(span, &self.world.reordered(self.world.point_of(cell)))
    }

    /// An error if it is the fault of a whole operand, which is worded already.
    pub(super) fn fault_of(&self, cause: Cause, failures: &[Diagnostic], shape: &Shape) -> Outcome<Fault> {
        Ok(match cause {
            Cause::Operand(index) => return Err(Box::new(failures[index].clone())),
            Cause::Arithmetic { operator, left, right, why } => Fault::Arithmetic { operator, left, right, why },
            Cause::Unwritable(value) => Fault::Unwritable { value, format: self.legend().format },
            Cause::SumOverflow => Fault::TotalOverflow("the sum of the neighbours"),
            Cause::NoItem { index, length } => Fault::NoItem { index, length },
            Cause::OffGrid(coordinates) => Fault::LooksOffGrid { coordinates, sizes: shape.sizes().to_vec() },
        })
    }
}

/// Whether a variable is so small that making it afresh each round beats ever making it dense, after which finding
/// the one cell of a walker would take a scan of the grid.
fn is_speck(layer: &Layer) -> bool {
    const MOST_WORDS: usize = 16;
    matches!(&layer.body, Body::Words(words) if words.len() <= MOST_WORDS)
}
