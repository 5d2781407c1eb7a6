//! Which loops and list builders become register programs. The printed plan and the engine both ask here.

use super::Plan;
use crate::ir::{Effects, NodeId, Operator, Reduction, Statement, StatementKind, Type};

/// What is worked out from a list's items.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScalarTotal {
    Length,
    Of(Reduction),
}

impl Plan {
    /// Whether a statement is a loop that is compiled, with all the loops inside it.
    pub fn compiles_loop(&self, statement: &Statement) -> bool {
        let body = if let StatementKind::Loop(inner) = &statement.kind {
            // The rounds of a step are whole-grid work, and may be one search.
            if matches!(*inner.body, [Statement { kind: StatementKind::Write(_), .. }]) {
                return false;
            }
            &inner.body
        } else if let StatementKind::For { body, .. } = &statement.kind {
            body
        } else {
            return false;
        };
        let effects = Effects::of(&self.graph, body);
        self.optimized && !effects.makes_grid() && !effects.reshapes()
    }

    /// Whether a block changes the grid only one cell at a time, so that a list of those writes can undo it.
    pub fn only_pokes(&self, body: &[Statement]) -> bool {
        let changes_many =
            |statement: &&Statement| matches!(statement.kind, StatementKind::Write(_) | StatementKind::Slide { .. });
        !self.is_growing && !crate::ir::flatten(body).iter().any(changes_many)
    }

    /// Whether a node is a literal, a variable or a part of one, which cannot fault.
    pub fn is_plain_number(&self, id: NodeId) -> bool {
        matches!(self.graph[id].operator, Operator::Number(_) | Operator::Variable(_) | Operator::Part { .. })
            && self.usage[id.index()].depth <= 2
    }

    /// Whether a node is a list builder of numbers, truths or points.
    pub fn builds_scalars(&self, id: NodeId) -> bool {
        let node = &self.graph[id];
        matches!(node.operator, Operator::Each { .. }) && node.value_type.item().and_then(Type::width).is_some()
    }

    /// If a node is a number that can be kept up item by item: which, and of what list.
    pub fn scalar_total(&self, id: NodeId) -> Option<(ScalarTotal, NodeId)> {
        let node = &self.graph[id];
        if let Operator::Length(list) = node.operator {
            return Some((ScalarTotal::Length, list));
        }
        let Operator::ReduceList { reduction, list } = node.operator else { return None };
        (reduction != Reduction::Product && node.value_type.width() == Some(1))
            .then_some((ScalarTotal::Of(reduction), list))
    }
}
