//! Totals that are read from a table, or straight from a stored field, with no expression to bind.
//!
//! Each gives `None` where anything faults. A guard may hide that fault, which only the general way can tell.

use std::rc::Rc;

use super::binding::{Binding, Context};
use super::value::Value;
use super::{Engine, Outcome};
use crate::budget::Budget;
use crate::grid::{Array, Body, Plane};
use crate::ir::{NodeId, Operator, Reduction};
use crate::kernels::Total;
use crate::kernels::cellwise::{Evaluator, TermId};
use crate::kernels::tallies::{self, Groups, SummedArea};
use crate::plan::{Question, Selector};

/// Making a table takes about as long as this many sweeps.
const SWEEPS_PER_TABLE: u64 = 4;

#[derive(Default)]
pub enum Tally {
    #[default]
    Unmade,
    /// Making it faulted somewhere, or it would be too large.
    Refused,
    Groups(Groups),
    Boxes(SummedArea),
}

/// `None` for a fault. Any other error ends the run.
pub(super) fn unless_fault<T>(outcome: Outcome<T>) -> Outcome<Option<T>> {
    match outcome {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.is_fault() => Ok(None),
        Err(error) => Err(error),
    }
}

impl Engine<'_> {
    /// From the question's table, which is made once the answers without it have cost as much.
    pub(super) fn look_up(&mut self, id: NodeId, question: &Question) -> Outcome<Option<Total>> {
        let price = SWEEPS_PER_TABLE * self.world.shape.cells() as u64;
        let remembered = self.cache.remembered_while(id, &question.reads);
        match remembered.tally {
            Tally::Unmade if remembered.rent.paid > price => {
                let tally = unless_fault(self.make_tally(id, question))?.flatten();
                self.cache.remembered(id).tally = tally.unwrap_or(Tally::Refused);
            }
            Tally::Unmade | Tally::Refused => return Ok(None),
            Tally::Groups(_) | Tally::Boxes(_) => {}
        }
        match &question.selector {
            Some(Selector::Key { key, .. }) => {
                let Some(key) = unless_fault(self.number(*key))? else { return Ok(None) };
                let Tally::Groups(groups) = &self.cache.remembered(id).tally else { return Ok(None) };
                Ok(Some(groups.total(key)))
            }
            Some(Selector::Area(area)) => {
                let Some(extent) = unless_fault(self.area_extent(area))?.flatten() else { return Ok(None) };
                let Tally::Boxes(table) = &self.cache.remembered(id).tally else { return Ok(None) };
                Ok(Some(Total::of(table.sum(&self.world.shape, &extent))))
            }
            None => Ok(None),
        }
    }

    /// For a routine, which has the selector's numbers at hand. It computes no layer, so the routine's views stand.
    pub(super) fn answer_at_once(&mut self, id: NodeId, numbers: &[i64]) -> Outcome<Option<i64>> {
        let plan = self.plan;
        let question = &plan.patterns.questions[&id];
        let Operator::ReduceCells { reduction, .. } = plan.graph[id].operator else { unreachable!("it is a total") };
        if let Some(region) = question.counted_region() {
            let count = self.stored_plane(region).and_then(Plane::known_count);
            return Ok(count.and_then(|count| self.reduced(reduction, Total::of(count as i64))));
        }
        let shape = &*self.world.shape;
        let total = match (&self.cache.remembered_while(id, &question.reads).tally, &question.selector) {
            (Tally::Groups(groups), _) => groups.total(numbers[0]),
            (tally, Some(Selector::Area(area))) => {
                let Some(extent) = self.world.extent_of_area(area, numbers) else { return Ok(None) };
                if let Tally::Boxes(table) = tally {
                    Total::of(table.sum(shape, &extent))
                } else if question.conditions.is_empty()
                    && matches!(reduction, Reduction::Min | Reduction::Max)
                    && let Some(Body::Array(array)) = question.field.and_then(|field| self.stored_body(field))
                {
                    tallies::total_in_box(shape, array.numbers(), &extent)?
                } else {
                    return Ok(None);
                }
            }
            _ => return Ok(None),
        };
        Ok(self.reduced(reduction, total))
    }

    /// The count of a stored region's components, if it is being kept up and its links stand.
    #[inline]
    pub(super) fn kept_up_count(&mut self, id: NodeId, region: NodeId, links: NodeId) -> Outcome<Option<i64>> {
        let Some(remembered) = &mut self.cache.entry(id).remembered else { return Ok(None) };
        if !remembered.count.is_kept_up() || !self.plan.is_stored_region(region) || self.plan.is_growing {
            return Ok(None);
        }
        let mut growing = std::mem::take(&mut remembered.count);
        let links = self.cache.current(links, &self.plan.usage[links.index()].reads);
        let count = match (self.stored_plane(region), links) {
            (Some(plane), Some(Value::Links(links))) => growing.count(plane, links)?,
            _ => None,
        };
        self.cache.remembered(id).count = growing;
        Ok(count.map(|count| count as i64))
    }

    /// Of a region for which [`Plan::is_stored_region`](crate::plan::Plan::is_stored_region) holds, if it is dense.
    fn stored_plane(&self, region: NodeId) -> Option<&Plane> {
        if let Operator::Kind(_) = self.plan.graph[region].operator {
            return if let [plane] = self.world.cells.planes() { Some(plane) } else { None };
        }
        if let Body::Plane(plane) = self.stored_body(region)? { Some(plane) } else { None }
    }

    /// Of the grid, or of a variable that is a plain layer.
    fn stored_body(&self, layer: NodeId) -> Option<&Body> {
        let operator = &self.plan.graph[layer].operator;
        if let Operator::Variable(variable) = operator
            && let Value::Layer(layer) = &self.variables[variable.index()]
        {
            return Some(&layer.body);
        }
        (*operator == Operator::Value).then_some(&self.world.cells.body)
    }

    fn make_tally(&mut self, id: NodeId, question: &Question) -> Outcome<Option<Tally>> {
        if !Budget::current().can_spare(self.world.shape.cells().saturating_mul(2)) {
            return Ok(None);
        }
        let mut binding = self.binding();
        let window = self.bind_window(&mut binding)?;
        let mut wanted = window.unwrap_or_else(|| binding.expression.constant(1));
        for &condition in &question.conditions {
            let term = self.bind(&mut binding, condition, Context::GUARDED)?;
            wanted = binding.expression.and(wanted, term);
        }
        let mut summand = None;
        if let Some(field) = question.field {
            let field = self.bind(&mut binding, field, Context::GUARDED)?;
            let zero = binding.expression.constant(0);
            summand = Some(binding.expression.choose(wanted, field, zero));
        }
        let Some(Selector::Key { keys, .. }) = question.selector else {
            let field = self.array(id, &binding, summand.unwrap_or(wanted))?;
            return Ok(SummedArea::new(&self.world.shape, &field)?.map(Tally::Boxes));
        };
        let keys = self.bind(&mut binding, keys, Context::GUARDED)?;
        let keys = self.array(id, &binding, keys)?;
        let is_partial = window.is_some() || !question.conditions.is_empty();
        let wanted = is_partial.then(|| self.array(id, &binding, wanted)).transpose()?;
        let summands = summand.map(|summand| self.array(id, &binding, summand)).transpose()?;
        let groups = Groups::new(&keys, wanted.as_deref().map(Array::numbers), summands.as_deref().map(Array::numbers));
        Ok(groups?.map(Tally::Groups))
    }

    fn array(&self, id: NodeId, binding: &Binding, term: TermId) -> Outcome<Rc<Array>> {
        let array = Evaluator::array(&binding.expression, term, self.threads);
        array.map_err(|stop| self.explain(stop, &binding.failures, self.plan.graph[id].span))
    }

    /// Of an array within a box or a sparse region, or of a region's cells within a box.
    pub(super) fn total_of_stored(&mut self, question: &Question) -> Outcome<Option<Total>> {
        let mut extent = None;
        if let Some(Selector::Area(area)) = &question.selector {
            let Some(found) = self.area_extent(area)? else { return Ok(None) };
            extent = Some(found);
        }
        let region = question.conditions.first().map(|&region| self.members(region)).transpose()?;
        let field = question.field.map(|field| self.layer(field)).transpose()?;
        let shape = &*self.world.shape;
        Ok(Some(match (field.as_ref().map(|field| &field.body), &region, &extent) {
            (Some(Body::Array(array)), None, Some(extent)) => tallies::total_in_box(shape, array.numbers(), extent)?,
            (Some(Body::Array(array)), Some(region), None) if let Body::Words(words) = &region.body => {
                tallies::total_in_words(shape, array.numbers(), words)?
            }
            (None, Some(region), Some(extent)) => Total::of(tallies::count_in_box(shape, region, extent)? as i64),
            (None, None, Some(extent)) => Total::of(extent.iter().map(|range| range.len() as i64).product()),
            _ => return Ok(None),
        }))
    }
}
