//! What an operator costs in each round of the loop around it.
//!
//! The engine finds this out as it goes, from what actually changes. This is the forecast that `gridlang plan` prints.

use rustc_hash::FxHashSet;

use super::{Plan, Question, is_fused, is_stencil, operator_name, precedes_stencil};
use crate::grid::Encoding;
use crate::ir::{Effects, NodeId, Operator, Reduction, Slot, Type, VariableId, Way};
use crate::kernels::choice::Fact;
use crate::number::Comparison;

/// A loop or list builder.
pub struct Rounds {
    pub effects: Effects,
    variable: Option<VariableId>,
    /// Whether the variable goes through components or single cells.
    is_sparse: bool,
}

pub enum Cost {
    Hoisted,
    PerComponent,
    Frontier,
    Growing,
    KeptUp,
    /// Looked up in a table of all that stays the same.
    Tabled,
    /// A count of components.
    Joined,
    /// A flood or search that is started afresh, but lays out the whole grid only if it gets far.
    Reached(Cause),
    WholeGrid(Cause),
    Unoptimized,
}

/// An operand whose changes cannot be followed cell by cell.
pub struct Cause(NodeId);

/// A cell-by-cell expression, taken apart.
#[derive(Default)]
pub struct FusedParts {
    /// What it reads that is not computed in the same pass.
    pub operands: Vec<NodeId>,
    /// Those of them in which a change anywhere may matter to any cell.
    pub looked_into: Vec<NodeId>,
    pub has_stencil: bool,
    pub sums_by_axes: bool,
    /// Whether it uses `next` or `move` outside any stencil of its own.
    pub is_link_clause: bool,
}

impl Rounds {
    pub fn of(effects: Effects) -> Self {
        Self { effects, variable: None, is_sparse: false }
    }

    pub fn over(plan: &Plan, variable: VariableId, items: NodeId, effects: Effects) -> Self {
        let mut items = &plan.graph[items];
        while let Operator::Reverse(list) | Operator::Distinct(list) | Operator::Take { list, .. } = items.operator {
            items = &plan.graph[list];
        }
        Self {
            effects,
            variable: Some(variable),
            is_sparse: items.value_type == Type::List(crate::ir::Item::REGION)
                && !matches!(items.operator, Operator::List(_)),
        }
    }

    fn changes(&self, plan: &Plan, id: NodeId) -> bool {
        plan.usage[id.index()]
            .reads
            .iter()
            .any(|&slot| self.effects.writes(slot) || self.variable.map(Slot::of) == Some(slot))
    }
}

impl Cause {
    pub fn excerpt(&self, plan: &Plan, source: &str) -> String {
        plan.names.get(&self.0).cloned().unwrap_or_else(|| plan.graph[self.0].span.excerpt(source))
    }
}

impl Plan {
    pub(super) fn fused_parts(&self, root: NodeId) -> FusedParts {
        let (mut parts, mut seen) = (FusedParts::default(), FxHashSet::default());
        let mut pending = vec![(root, false)];
        while let Some((id, in_stencil)) = pending.pop() {
            let node = &self.graph[id];
            if !seen.insert(id) {
                continue;
            } else if !(is_fused(self, id) || (matches!(node.operator, Operator::Links(_)) && self.are_steps(id))) {
                parts.operands.push(id);
                continue;
            }
            let is_stencil = is_stencil(&node.operator);
            parts.has_stencil |= is_stencil;
            parts.sums_by_axes |= self.sums_by_axes(id);
            parts.is_link_clause |= !in_stencil && node.operator.needs_link();
            let operands = node.operator.operands();
            let looked_into = node.operator.looked_into();
            let first_is_whole = looked_into.is_some() || is_stencil && precedes_stencil(self, operands[0]);
            let (earlier, fused) = operands.split_at(usize::from(first_is_whole));
            parts.looked_into.extend(looked_into);
            parts.operands.extend(earlier);
            pending.extend(fused.iter().rev().map(|&operand| (operand, in_stencil || is_stencil)));
        }
        parts
    }

    /// The total that a node is, if it can be tabled and the innermost loop changes nothing that its table is made of.
    pub(super) fn tabled(&self, id: NodeId, rounds: &[Rounds]) -> Option<&Question> {
        let question = self.patterns.questions.get(&id)?;
        let innermost = rounds.last()?;
        let has_table = question.facts.contains(&Fact::OverKey) || question.facts.contains(&Fact::SumsBox);
        (has_table && !question.parts().any(|part| innermost.changes(self, part))).then_some(question)
    }

    /// Whether a chain of rules names only small regions.
    pub(super) fn is_poke(&self, mut next: NodeId, rounds: &[Rounds]) -> bool {
        while let Operator::If { condition: region, otherwise: rest, .. } = self.graph[next].operator {
            if !self.is_sparse(region, rounds, 0) {
                return false;
            }
            next = rest;
        }
        self.optimized
    }

    /// Whether a layer is the same everywhere but near some cells, lines, boxes or components.
    fn is_sparse(&self, id: NodeId, rounds: &[Rounds], depth: usize) -> bool {
        /// Shared operands could make a deeper look take exponential time.
        const DEEPEST: usize = 12;
        let node = &self.graph[id];
        let is_sparse = |operand: NodeId| depth < DEEPEST && self.is_sparse(operand, rounds, depth + 1);
        let is_uniform = |operand: NodeId| !self.graph[operand].value_type.is_cellwise();
        let is_coordinate = |operand: NodeId| matches!(self.graph[operand].operator, Operator::Coordinate { .. });
        #[expect(clippy::wildcard_enum_match_arm, reason = "any other operator is rightly taken to cover the grid")]
        match node.operator {
            Operator::At(_) | Operator::Box { .. } | Operator::First(_) | Operator::Union(_) => true,
            Operator::Variable(variable) => {
                rounds.iter().any(|rounds| rounds.is_sparse && rounds.variable == Some(variable))
            }
            Operator::And { left, right } => is_sparse(left) || is_sparse(right),
            Operator::Or { left, right } => is_sparse(left) && is_sparse(right),
            Operator::Neighbors { operand, .. } | Operator::Peek { operand, .. } | Operator::Bounds(operand) => {
                is_sparse(operand)
            }
            Operator::If { condition, otherwise, .. } => is_sparse(condition) && is_uniform(otherwise),
            Operator::Compare { comparison: Comparison::Equal, left, right } => {
                is_uniform(left) && is_coordinate(right) || is_coordinate(left) && is_uniform(right)
            }
            Operator::Compare { comparison: Comparison::GreaterOrEqual | Comparison::Greater, left, right } => {
                is_sparse(left) && is_uniform(right)
            }
            _ => false,
        }
    }

    /// Whether all that follow some links are floods and searches from few cells.
    fn serves_small_searches(&self, links: NodeId, rounds: &[Rounds]) -> bool {
        let users = self.graph.nodes.iter().zip(&self.usage).filter(|(_, usage)| usage.users > 0);
        users.filter(|(node, _)| node.operator.operands().contains(&links)).all(|(node, _)| {
            matches!(node.operator, Operator::Flood { seeds: from, .. } | Operator::Search(Way { from, .. })
                if self.is_sparse(from, rounds, 0))
        })
    }

    /// `None` outside any loop, in one that makes a new grid each round, and for work that is not on the grid.
    pub(super) fn cost(&self, id: NodeId, rounds: &[Rounds]) -> Option<Cost> {
        let (innermost, node) = (rounds.last().filter(|rounds| !rounds.effects.makes_grid())?, &self.graph[id]);
        let changing = |operand: &&NodeId| innermost.changes(self, **operand);
        if operator_name(self, id) == Some("list") || matches!(node.operator, Operator::Union(_)) {
            return None;
        } else if !self.optimized {
            return Some(Cost::Unoptimized);
        } else if !innermost.changes(self, id) {
            return Some(Cost::Hoisted);
        }
        let is_sparse = |id: &NodeId| self.is_sparse(*id, rounds, 0);
        let is_followed = |id: &NodeId| {
            let is_variable = matches!(self.graph[*id].operator, Operator::Variable(variable) if Some(variable) != innermost.variable);
            matches!(self.graph[*id].operator, Operator::Flood { .. })
                || is_fused(self, *id)
                || is_sparse(id)
                || (is_variable && self.graph[*id].value_type.is_cellwise())
        };
        let unless = |cause: Option<&NodeId>, cost| cause.map_or(cost, |&cause| Cost::WholeGrid(Cause(cause)));
        let operands = node.operator.operands();
        let first_changing = Cause(*operands.iter().find(changing).unwrap_or(&id));
        #[expect(clippy::wildcard_enum_match_arm, reason = "any other operator is redone whole")]
        Some(match &node.operator {
            _ if self.tabled(id, rounds).is_some() => Cost::Tabled,
            _ if is_fused(self, id) && is_sparse(&id) => Cost::PerComponent,
            _ if is_fused(self, id) => {
                let parts = self.fused_parts(id);
                let unfollowed = parts.operands.iter().filter(|operand| !is_followed(operand));
                unless(unfollowed.chain(&parts.looked_into).find(changing), Cost::Frontier)
            }
            Operator::ReduceCells { .. } | Operator::Values { .. } if operands.iter().any(is_sparse) => {
                Cost::PerComponent
            }
            Operator::Perimeter { region, .. }
            | Operator::Bounds(region)
            | Operator::First(region)
            | Operator::Components { region, .. }
            | Operator::CountComponents { region, .. }
                if is_sparse(region) =>
            {
                Cost::PerComponent
            }
            Operator::ReduceCells { reduction: Reduction::Count | Reduction::Any | Reduction::All, .. } => Cost::KeptUp,
            &Operator::ReduceCells { reduction: Reduction::Sum, operand, within: Some(within) }
                if self.encoding == Encoding::Array
                    && self.graph[operand].operator == Operator::Value
                    && self.graph[within].operator == Operator::Cells =>
            {
                Cost::KeptUp
            }
            Operator::First(_) => Cost::KeptUp,
            Operator::CountComponents { links, .. } if !changing(&links) && self.are_steps(*links) => Cost::Joined,
            Operator::Links(_) if self.may_judge_on_demand(id) && self.serves_small_searches(id, rounds) => {
                Cost::Reached(first_changing)
            }
            Operator::Flood { seeds, links, .. } if changing(&links) && is_sparse(seeds) && self.are_steps(*links) => {
                Cost::Reached(Cause(*links))
            }
            Operator::Flood { region, seeds, links } => {
                let is_item = |id: &&NodeId| {
                    innermost.variable.is_some_and(|item| self.usage[id.index()].reads.contains(&Slot::of(item)))
                };
                let are_redone = |links: &&NodeId| changing(links) || !self.are_steps(**links);
                let cost = match [region, seeds].into_iter().find(is_item) {
                    Some(&cause) if is_sparse(seeds) => Cost::Reached(Cause(cause)),
                    cause => unless(cause, Cost::Growing),
                };
                unless(Some(links).filter(are_redone), cost)
            }
            Operator::Search(way) if is_sparse(&way.from) && self.are_steps(way.links) => Cost::Reached(first_changing),
            _ => Cost::WholeGrid(first_changing),
        })
    }
}
