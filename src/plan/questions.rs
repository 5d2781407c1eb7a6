//! Totals over cells, taken apart into what picks the cells and what may stay the same from one question to the next.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::areas::{Area, Limit};
use super::{Plan, is_fused};
use crate::ir::{NodeId, Operator, Reduction, Slot, Type, VariableId};
use crate::kernels::choice::Fact;
use crate::kernels::tallies::SummedArea;
use crate::number::Comparison;

/// More conditions than this are not taken apart, since shared ones could be exponentially many.
const MAX_CONDITIONS: usize = 16;

#[derive(Debug)]
pub struct Question {
    pub selector: Option<Selector>,
    /// The other regions that a cell must be in, each guarding the next.
    pub conditions: Vec<NodeId>,
    /// What is summed or compared. Without it, cells are counted.
    pub field: Option<NodeId>,
    /// What all but the selector's numbers read. A table stands for as long as none of these is written.
    pub reads: Vec<Slot>,
    pub facts: SmallVec<[Fact; 4]>,
}

#[derive(Debug)]
pub enum Selector {
    /// `keys == key`.
    Key {
        keys: NodeId,
        key: NodeId,
    },
    Area(Area),
}

impl Question {
    /// `varying` are the variables that some loop changes.
    pub(super) fn new(plan: &Plan, id: NodeId, varying: &FxHashSet<VariableId>) -> Option<Self> {
        let Operator::ReduceCells { reduction, operand, within } = plan.graph[id].operator else { return None };
        let region = within.unwrap_or(operand);
        let field = within.map(|_| operand);
        let mut conditions = conjuncts(plan, region).unwrap_or_else(|| vec![region]);
        let limits: Vec<Limit> = conditions.iter().filter_map(|&condition| Limit::of(plan, condition)).collect();
        let rest: Vec<NodeId> =
            conditions.iter().copied().filter(|&condition| Limit::of(plan, condition).is_none()).collect();
        // The numbers that vary fastest are those that read the variable that was declared last.
        let selectors = conditions.iter().enumerate().filter_map(|(place, &condition)| {
            let selector = Selector::of(plan, condition)?;
            let varying = if let Selector::Key { key, .. } = selector { key } else { condition };
            Some((*plan.usage[varying.index()].reads.last()?, place, selector))
        });
        let chosen = selectors.max_by_key(|&(slot, ..)| slot);
        // A box that stays is better left in the region, whose count is then kept up as its cells change.
        let latest = |ids: &mut dyn Iterator<Item = NodeId>| {
            let variables = ids.flat_map(|id| &plan.usage[id.index()].reads).filter_map(|slot| slot.variable());
            variables.filter(|variable| varying.contains(variable)).max()
        };
        if latest(&mut limits.iter().map(|limit| limit.number)) > latest(&mut rest.iter().copied()) {
            let limited = Self::with(plan, id, Some(Selector::Area(Area::Limits(limits))), rest, field, reduction);
            if chosen.is_none() || limited.facts.contains(&Fact::StoredOperands) {
                return Some(limited);
            }
        }
        let selector = chosen.map(|(_, place, selector)| {
            conditions.remove(place);
            selector
        });
        Some(Self::with(plan, id, selector, conditions, field, reduction))
    }

    fn with(
        plan: &Plan,
        id: NodeId,
        selector: Option<Selector>,
        conditions: Vec<NodeId>,
        field: Option<NodeId>,
        reduction: Reduction,
    ) -> Self {
        let mut question = Self { selector, conditions, field, reads: vec![Slot::SHAPE], facts: SmallVec::new() };
        let parts: Vec<NodeId> = question.parts().collect();
        question.reads.extend(parts.iter().flat_map(|part| &plan.usage[part.index()].reads));
        question.find_facts(plan, id, reduction);
        question
    }

    /// The region, if all that is asked is how many cells it has.
    pub fn counted_region(&self) -> Option<NodeId> {
        if let (None, None, &[region]) = (&self.selector, self.field, &*self.conditions) { Some(region) } else { None }
    }

    /// Whether the selector's numbers may be all that an answer needs.
    pub fn may_be_quick(&self) -> bool {
        self.facts.iter().any(|fact| matches!(fact, Fact::OverKey | Fact::SumsBox | Fact::StoredOperands))
    }

    /// All but the selector's numbers.
    pub fn parts(&self) -> impl Iterator<Item = NodeId> {
        let keys = if let Some(Selector::Key { keys, .. }) = self.selector { Some(keys) } else { None };
        self.conditions.iter().copied().chain(self.field).chain(keys)
    }

    fn find_facts(&mut self, plan: &Plan, id: NodeId, reduction: Reduction) {
        if self.field.is_none() {
            self.facts.push(Fact::CountsRegion);
        }
        if !plan.optimized || reduction == Reduction::Product {
            return;
        }
        self.facts.push(Fact::Rewrites);
        if !plan.usage[id.index()].repeats || self.reads.contains(&Slot::INPUT) {
            return;
        }
        let operator = |id: NodeId| &plan.graph[id].operator;
        let is_stored = |id: NodeId| {
            matches!(operator(id), Operator::Value | Operator::Variable(_) | Operator::Kind(_))
                || (!is_fused(plan, id) && plan.usage[id.index()].kept)
        };
        let is_box = matches!(self.selector, Some(Selector::Area(_)));
        if let Some(Selector::Key { .. }) = self.selector {
            self.facts.push(Fact::OverKey);
        }
        let has_few_axes = plan.legend.as_ref().is_some_and(|legend| legend.dimensions <= SummedArea::MAX_DIMENSIONS);
        let adds = !matches!(reduction, Reduction::Min | Reduction::Max);
        if is_box && adds && has_few_axes && self.parts().next().is_some() {
            self.facts.push(Fact::SumsBox);
        }
        match (self.field, &self.selector, &*self.conditions) {
            (None, _, []) if is_box => self.facts.push(Fact::StoredOperands),
            (Some(stored), _, []) | (None, _, &[stored]) if is_box && is_stored(stored) => {
                self.facts.push(Fact::StoredOperands);
            }
            (Some(field), None, &[region]) if is_stored(field) => {
                if *operator(region) == Operator::Cells && reduction == Reduction::Sum {
                    self.facts.push(Fact::SumsWholeField);
                } else if !is_fused(plan, region) && is_stored(region) {
                    self.facts.push(Fact::StoredOperands);
                }
            }
            _ => {}
        }
    }
}

impl Selector {
    pub fn numbers(&self) -> Vec<NodeId> {
        match self {
            Self::Key { key, .. } => vec![*key],
            Self::Area(area) => area.numbers(),
        }
    }

    fn of(plan: &Plan, region: NodeId) -> Option<Self> {
        if let Some(area) = Area::of_box(plan, region) {
            return Some(Self::Area(area));
        }
        let operator = &plan.graph[region].operator;
        let &Operator::Compare { comparison: Comparison::Equal, left, right } = operator else { return None };
        let types = [left, right].map(|side| plan.graph[side].value_type);
        if types == [Type::Field, Type::Number] {
            return Some(Self::Key { keys: left, key: right });
        }
        (types == [Type::Number, Type::Field]).then_some(Self::Key { keys: right, key: left })
    }
}

/// The regions that `and` joins, in order. `None` if they are too many, or a plain truth is among them.
pub(super) fn conjuncts(plan: &Plan, region: NodeId) -> Option<Vec<NodeId>> {
    let mut found = Vec::new();
    let mut pending = vec![region];
    while let Some(id) = pending.pop() {
        let node = &plan.graph[id];
        if node.value_type != Type::Region || found.len() + pending.len() > MAX_CONDITIONS {
            return None;
        }
        if let Operator::And { left, right } = node.operator {
            pending.extend([right, left]);
        } else {
            found.push(id);
        }
    }
    Some(found)
}
