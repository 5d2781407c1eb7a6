//! A copy of the cells that is compared with them after a reshaping, which has moved both alike.

use super::Linter;
use crate::diagnostics::Surprise;
use crate::ir::{NodeId, Operator, Reshaping, Statement, StatementKind};

impl Linter<'_, '_> {
    pub(super) fn reshaped_copies(&mut self, statements: &[&Statement]) {
        use StatementKind::{Assign, Let, Poke, Reshape, SetItem, Slide, Step, Write};
        let has = |test: &dyn Fn(&StatementKind) -> bool| statements.iter().any(|statement| test(&statement.kind));
        // Release 1.0 had `tile`, and must get no new warning.
        let is_turned = has(&|kind| matches!(kind, Reshape(how) if !matches!(how, Reshaping::Tile(_))));
        if !is_turned || has(&|kind| matches!(kind, Poke { .. } | Step(_) | Write(_) | Slide { .. })) {
            return;
        }
        let graph = &self.program.graph;
        let is_copy_of = |copy: NodeId, cells: NodeId| {
            let cells = &graph[cells].operator;
            let (&Operator::Variable(copy), Operator::Value | Operator::Kind(_)) = (&graph[copy].operator, cells)
            else {
                return false;
            };
            has(&|kind| matches!(*kind, Let { variable, value } if variable == copy && graph[value].operator == *cells))
                && !has(&|kind| matches!(*kind, Assign { variable, .. } | SetItem { variable, .. } if variable == copy))
        };
        for node in &graph.nodes {
            if let Operator::Compare { left, right, .. } = node.operator
                && (is_copy_of(left, right) || is_copy_of(right, left))
            {
                return self.problems.report(node.span, Surprise::ReshapedCopy);
            }
        }
    }
}
