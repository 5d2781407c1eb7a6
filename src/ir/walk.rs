//! Visiting the parts of a statement.

use super::{History, NodeId, Schedule, Statement, StatementKind, VariableId};

/// The body of both visitors, which differ only in how they borrow.
macro_rules! visit_nodes {
    ($kind:expr, $visit:ident, $iter:ident $(, $mutable:tt)?) => {
        match $kind {
            StatementKind::Read { targets, count } => {
                count.$iter().for_each(&mut $visit);
                for (low, high) in targets.$iter().flat_map(|target| target.range.$iter()) {
                    [low, high].into_iter().for_each(&mut $visit);
                }
            }
            StatementKind::Grid(grid) => {
                grid.sizes.$iter().flat_map(|size| size.value.$iter()).chain(grid.filled.$iter()).for_each(&mut $visit);
                for outside in grid.outside.$iter() {
                    $visit(& $($mutable)? outside.value);
                    outside.padding.$iter().for_each(&mut $visit);
                }
                grid.wrap.$iter().for_each($visit);
            }
            StatementKind::Require { condition, message } => [condition].into_iter().chain(message).for_each($visit),
            StatementKind::Let { value: node, .. }
            | StatementKind::Assign { value: node, .. }
            | StatementKind::If { condition: node, .. }
            | StatementKind::For { items: node, .. }
            | StatementKind::Write(node) => $visit(node),
            StatementKind::SetItem { index, value, .. } => [index, value].into_iter().for_each($visit),
            StatementKind::Print(nodes) | StatementKind::Tile(nodes) => nodes.$iter().for_each($visit),
            StatementKind::Step(rules) => {
                rules.$iter().flat_map(|rule| [& $($mutable)? rule.region, & $($mutable)? rule.value]).for_each($visit);
            }
            StatementKind::Loop(inner) => {
                if let Schedule::Times(node) | Schedule::Until(node) = & $($mutable)? inner.schedule {
                    $visit(node);
                }
            }
            StatementKind::Slide { region, offset, through } => [region, through].into_iter().chain(offset).for_each($visit),
            StatementKind::Break => {}
        }
    };
}

impl Statement {
    /// Visits the statement's own expressions, and not those of its blocks.
    pub fn for_each_node(&self, mut visit: impl FnMut(NodeId)) {
        let mut visit = |id: &NodeId| visit(*id);
        visit_nodes!(&self.kind, visit, iter);
    }

    pub fn for_each_node_mut(&mut self, mut visit: impl FnMut(&mut NodeId)) {
        visit_nodes!(&mut self.kind, visit, iter_mut, mut);
    }

    pub fn blocks(&self) -> impl Iterator<Item = &[Self]> {
        let blocks = match &self.kind {
            StatementKind::If { then, otherwise, .. } => [Some(then), Some(otherwise)],
            StatementKind::For { body, .. } => [Some(body), None],
            StatementKind::Loop(inner) => [Some(&inner.body), None],
            _ => [None, None],
        };
        blocks.into_iter().flatten().map(Vec::as_slice)
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut [Self]> {
        let blocks = match &mut self.kind {
            StatementKind::If { then, otherwise, .. } => [Some(then), Some(otherwise)],
            StatementKind::For { body, .. } => [Some(body), None],
            StatementKind::Loop(inner) => [Some(&mut inner.body), None],
            _ => [None, None],
        };
        blocks.into_iter().flatten().map(Vec::as_mut_slice)
    }
}

impl History {
    pub fn variables(&self) -> impl Iterator<Item = VariableId> {
        [self.rounds, self.last, self.time, self.changes, self.stable, self.period].into_iter().flatten()
    }
}
