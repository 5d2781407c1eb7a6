//! What each loop changes, which is what its rounds must be compared by.

use rustc_hash::FxHashMap;

use super::{Plan, Spreading};
use crate::ir::{Effects, Operator, Statement, StatementKind};

#[derive(Debug)]
pub struct LoopPlan {
    pub effects: Effects,
    /// Whether it is inside another loop.
    pub nested: bool,
    pub spreading: Option<Spreading>,
}

pub fn analyze(plan: &Plan) -> FxHashMap<usize, LoopPlan> {
    fn visit(plan: &Plan, block: &[Statement], nested: bool, loops: &mut FxHashMap<usize, LoopPlan>) {
        for statement in block {
            if let StatementKind::Loop(inner) = &statement.kind {
                let spreading = plan.optimized.then(|| Spreading::recognize(plan, inner)).flatten();
                loops.insert(inner.id, LoopPlan { effects: Effects::of(&plan.graph, &inner.body), nested, spreading });
            }
            let nested = nested || matches!(statement.kind, StatementKind::Loop(_) | StatementKind::For { .. });
            statement.blocks().for_each(|block| visit(plan, block, nested, loops));
        }
    }
    let mut loops = FxHashMap::default();
    visit(plan, &plan.body, false, &mut loops);
    for node in &plan.graph.nodes {
        if let Operator::Explore(exploration) = &node.operator {
            visit(plan, &exploration.body, true, &mut loops);
        }
    }
    loops
}
