//! What each loop changes, which is what its rounds must be compared by.

use rustc_hash::FxHashMap;

use super::{Plan, Spreading};
use crate::ir::{Effects, History, Loop, Operator, Statement, StatementKind, VariableId};

#[derive(Debug)]
pub struct LoopPlan {
    pub effects: Effects,
    /// Whether it is inside another loop.
    pub nested: bool,
    /// Whether the cells may lie elsewhere from one round to the next, since the grid grows or is reshaped.
    pub moves_cells: bool,
    /// Whether its history tells which cells changed.
    pub counts_changes: bool,
    pub spreading: Option<Spreading>,
}

struct Analysis<'a> {
    plan: &'a Plan,
    loops: FxHashMap<usize, LoopPlan>,
    /// The variables that can be named at the current place and may hold cells.
    layered: Vec<VariableId>,
}

pub fn analyze(plan: &Plan) -> FxHashMap<usize, LoopPlan> {
    let mut analysis = Analysis { plan, loops: FxHashMap::default(), layered: Vec::new() };
    analysis.block(&plan.body, false);
    for node in &plan.graph.nodes {
        if let Operator::Explore(exploration) = &node.operator {
            analysis.block(&exploration.body, true);
        }
    }
    analysis.loops
}

impl Analysis<'_> {
    fn block(&mut self, block: &[Statement], nested: bool) {
        let outer = self.layered.len();
        for statement in block {
            let before = self.layered.len();
            if let StatementKind::Loop(inner) = &statement.kind {
                self.loops.insert(inner.id, self.plan_loop(inner, nested));
            }
            if let StatementKind::For { variable, .. } = statement.kind {
                self.declare(variable);
            }
            let nested = nested || matches!(statement.kind, StatementKind::Loop(_) | StatementKind::For { .. });
            statement.blocks().for_each(|block| self.block(block, nested));
            self.layered.truncate(before);
            if let StatementKind::Let { variable, .. } | StatementKind::Solve { variable, .. } = statement.kind {
                self.declare(variable);
            }
            if let StatementKind::Loop(inner) = &statement.kind {
                inner.history.variables().for_each(|variable| self.declare(variable));
            }
        }
        self.layered.truncate(outer);
    }

    fn declare(&mut self, variable: VariableId) {
        if self.plan.variables[variable.index()].value_type.holds_cells() {
            self.layered.push(variable);
        }
    }

    fn plan_loop(&self, statement: &Loop, nested: bool) -> LoopPlan {
        let plan = self.plan;
        let mut effects = Effects::of(&plan.graph, &statement.body);
        let keeps_grid = !effects.makes_grid();
        if effects.reshapes() && keeps_grid {
            // A reshaping changes every variable that holds cells.
            effects.assigned.extend(&self.layered);
            effects.assigned.sort_unstable();
            effects.assigned.dedup();
            effects.grown.retain(|variable| !self.layered.contains(variable));
        }
        let History { last, time, changes, .. } = statement.history;
        LoopPlan {
            moves_cells: keeps_grid && (effects.reshapes() || plan.growth.is_some()),
            counts_changes: last.or(time).or(changes).is_some(),
            spreading: plan.optimized.then(|| Spreading::recognize(plan, statement)).flatten(),
            effects,
            nested,
        }
    }
}
