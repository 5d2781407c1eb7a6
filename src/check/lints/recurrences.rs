//! A `solve` that takes in the `inf` which a `peek` finds beyond the edge, or which is the extreme of no neighbours.

use rustc_hash::FxHashSet;

use super::Linter;
use crate::diagnostics::Lint;
use crate::ir::{GridStatement, NodeId, Operator, Statement, StatementKind, VariableId};
use crate::number::Arithmetic;

/// A bit for each axis.
type AxisSet = u16;

const ALL_AXES: AxisSet = AxisSet::MAX;

/// What stands around a node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Surroundings {
    /// Whether a `min` or an `otherwise` takes an `inf` from it as "no way".
    expects_infinity: bool,
    /// The axes that wrap, or on whose coordinate a guard depends.
    safe_axes: AxisSet,
    /// Whether any condition or comparison stands around it.
    is_tested: bool,
}

impl Linter<'_, '_> {
    pub(super) fn unguarded_peeks(&mut self, statements: &[&Statement]) {
        let mut grid: Option<&GridStatement> = None;
        for statement in statements {
            if let StatementKind::Grid(made) = &statement.kind {
                grid = Some(made);
            }
            if let StatementKind::Solve { variable, value } = statement.kind
                && let Some(grid) = grid.filter(|grid| grid.outside.is_none())
            {
                let wrapped = grid.wrap.iter().fold(0, |axes, &axis| axes | self.axes_named_by(axis));
                self.recurrence(variable, value, wrapped);
            }
        }
    }

    fn recurrence(&mut self, variable: VariableId, root: NodeId, wrapped: AxisSet) {
        let recurrent = self.dependents(variable, root);
        let mut seen = FxHashSet::default();
        let mut reported = FxHashSet::default();
        let mut pending = vec![(root, Surroundings { expects_infinity: false, safe_axes: wrapped, is_tested: false })];
        while let Some((id, around)) = pending.pop().filter(|_| self.spend(1)) {
            if !recurrent.contains(&id) || !seen.insert((id, around)) {
                continue;
            }
            let operator = &self.node(id).operator;
            let mut inner = around;
            match *operator {
                Operator::Arithmetic { operator: operator @ (Arithmetic::Add | Arithmetic::Subtract), left, right } => {
                    // Taking `inf` away is a fault, whatever stands around it.
                    let may_pass = [around.expects_infinity, around.expects_infinity && operator == Arithmetic::Add];
                    for (term, may_pass) in [left, right].into_iter().zip(may_pass) {
                        let may_leave = recurrent.contains(&term) && self.axes_moved(term) & !around.safe_axes != 0;
                        if may_leave && !may_pass && reported.insert(self.node(term).span) {
                            self.problems.report(self.node(term).span, Lint::PeekPastEdge);
                        }
                    }
                }
                Operator::Arithmetic { operator: Arithmetic::Min, .. } => inner.expects_infinity = true,
                Operator::Compare { .. } => inner.is_tested = true,
                // Some cell comes first, and so has no link.
                Operator::NeighborsExtreme { .. } if !around.expects_infinity && !around.is_tested => {
                    self.problems.report(self.node(id).span, Lint::ExtremeOfNothing);
                }
                Operator::Otherwise { value, fallback } => {
                    pending.extend([(value, Surroundings { expects_infinity: true, ..around }), (fallback, around)]);
                    continue;
                }
                Operator::If { condition, .. }
                | Operator::And { left: condition, .. }
                | Operator::Or { left: condition, .. } => {
                    inner.safe_axes |= self.axes_tested(condition);
                    inner.is_tested = true;
                }
                _ => {}
            }
            pending.extend(operator.operands().into_iter().map(|operand| (operand, inner)));
        }
    }

    /// The nodes under the root that depend on the variable.
    fn dependents(&mut self, variable: VariableId, root: NodeId) -> FxHashSet<NodeId> {
        let mut nodes = self.reach([root], |node| node.value_type.is_cellwise());
        nodes.sort_unstable();
        let mut dependents = FxHashSet::default();
        for id in nodes {
            let operator = &self.node(id).operator;
            if *operator == Operator::Variable(variable)
                || operator.operands().iter().any(|operand| dependents.contains(operand))
            {
                dependents.insert(id);
            }
        }
        dependents
    }

    /// Those along which a node may peek, if it is a `peek`.
    fn axes_moved(&self, id: NodeId) -> AxisSet {
        let (Operator::Peek { offset, .. } | Operator::PeekBy { offset, .. }) = &self.node(id).operator else {
            return 0;
        };
        let moves = |by: NodeId| {
            let plain = if let Operator::Spread(plain) = self.node(by).operator { plain } else { by };
            self.node(plain).operator != Operator::Number(0)
        };
        offset.iter().enumerate().fold(0, |axes, (axis, &by)| if moves(by) { axes | 1 << axis } else { axes })
    }

    fn axes_tested(&mut self, condition: NodeId) -> AxisSet {
        let mut axes = 0;
        for id in self.reach([condition], |node| node.operator.is_pointwise()) {
            match self.node(id).operator {
                Operator::Coordinate { axis } => axes |= self.axes_named_by(axis),
                Operator::Border | Operator::Box { .. } => axes = ALL_AXES,
                _ => {}
            }
        }
        axes
    }

    /// An axis that only the run knows may be any.
    fn axes_named_by(&self, axis: NodeId) -> AxisSet {
        match self.node(axis).operator {
            Operator::Number(axis @ 0..16) => 1 << axis,
            _ => ALL_AXES,
        }
    }
}
