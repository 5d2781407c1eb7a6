//! The nodes whose shape lets the engine take a shorter way.

use rustc_hash::{FxHashMap, FxHashSet};

use super::overwrites::Overwrite;
use super::questions::Question;
use super::{Plan, sideways};
use crate::grid::Encoding;
use crate::ir::{Builtin, Effects, NodeId, Operator, Slot, Statement, StatementKind, Type, VariableId, flatten};

/// From so many axes on, passes along each are quicker than adding every neighbour. Truths are added 64 at a time, so
/// for them it takes more.
const FIELD_AXES: usize = 3;
const REGION_AXES: usize = 5;

#[derive(Debug, Default)]
pub struct Patterns {
    /// For each `ReduceCells` node.
    pub questions: FxHashMap<NodeId, Question>,
    pub overwrites: FxHashMap<NodeId, Overwrite>,
    /// The kinds whose region is the one plane that the grid is stored in.
    pub stored_kinds: Vec<usize>,
    /// A tall grid up to this wide is stored on its side.
    pub sideways_width: usize,
}

impl Patterns {
    pub(super) fn find(plan: &Plan) -> Self {
        let mut patterns = Self::default();
        let varying = varying_variables(plan);
        for id in (0..plan.graph.nodes.len() as u32).map(NodeId) {
            if let Some(question) = Question::new(plan, id, &varying) {
                patterns.questions.insert(id, question);
            }
        }
        // A write to an endless plane may first have to move its window.
        if plan.optimized && !plan.is_growing {
            let statements = flatten(&plan.body).into_iter();
            patterns.overwrites.extend(statements.filter_map(|statement| Overwrite::recognize(plan, statement)));
        }
        if let (Some(legend), Encoding::Coded(palette), true) = (&plan.legend, &plan.encoding, plan.optimized)
            && let [clear, set] = *palette.0
        {
            let is_stored = |&kind: &usize| legend.kinds[kind].holds(set) && !legend.kinds[kind].holds(clear);
            patterns.stored_kinds.extend((0..legend.kinds.len()).filter(is_stored));
        }
        patterns.sideways_width = sideways::widest(plan);
        patterns
    }
}

/// Those that a loop, a list builder or a search gives one value after another.
fn varying_variables(plan: &Plan) -> FxHashSet<VariableId> {
    let mut varying: FxHashSet<_> =
        plan.graph.nodes.iter().flat_map(|node| node.bound_variables(&plan.graph)).collect();
    let mut pending: Vec<&Statement> = plan.body.iter().collect();
    while let Some(statement) = pending.pop() {
        if matches!(statement.kind, StatementKind::Loop(_) | StatementKind::For { .. }) {
            let effects = Effects::of(&plan.graph, std::slice::from_ref(statement));
            varying.extend(effects.assigned.into_iter().chain(effects.declared));
        } else {
            pending.extend(statement.blocks().flatten());
        }
    }
    varying
}

impl Plan {
    /// Whether a node is a sum over `surrounding` that takes one pass an axis.
    pub fn sums_by_axes(&self, id: NodeId) -> bool {
        let Operator::Neighbors { operand, links } = self.graph[id].operator else { return false };
        let least = if self.graph[operand].value_type == Type::Region { REGION_AXES } else { FIELD_AXES };
        self.optimized
            && self.legend.as_ref().is_some_and(|legend| legend.dimensions >= least)
            && self.graph[self.graph.clauses(links).offsets].operator == Operator::Offsets(Builtin::Surrounding)
            && self.are_plain(links)
    }

    /// Whether a region is a variable, or the one plane that the grid is stored in.
    pub fn is_stored_region(&self, region: NodeId) -> bool {
        let operator = &self.graph[region].operator;
        matches!(operator, Operator::Variable(_))
            || matches!(operator, Operator::Kind(kind) if self.patterns.stored_kinds.contains(kind))
    }

    /// A flood that is written in place changes what it reads, and so does its `first`. Keeping them would gain nothing.
    pub(super) fn drop_written_floods(&mut self) {
        for rule in self.patterns.overwrites.values().filter(|rule| rule.writes_grid) {
            let Operator::Flood { seeds, .. } = self.graph[rule.region].operator else { continue };
            for id in [rule.region, seeds] {
                let usage = &mut self.usage[id.index()];
                let is_passing = matches!(self.graph[id].operator, Operator::Flood { .. } | Operator::First(_));
                if is_passing && usage.users == 1 && usage.reads.contains(&Slot::CONTENTS) {
                    usage.kept = false;
                }
            }
        }
    }

    /// Whether a `Links` node may be judged only where a small search goes.
    pub fn may_judge_on_demand(&self, links: NodeId) -> bool {
        self.optimized && self.usage[links.index()].repeats && self.are_steps(links) && !self.are_plain(links)
    }
}
