//! Writes of one rule whose cells are listed, as a box's or a small flood's are, and whose new number depends on nothing
//! in the grid but the cell's old one. These are made in place, with no expression to compile.

use super::areas::{Area, Limit};
use super::questions::conjuncts;
use super::{Plan, is_fused, last_resort};
use crate::ir::{NodeId, Operator, Statement, StatementKind};
use crate::number::Arithmetic;

#[derive(Debug)]
pub struct Overwrite {
    pub writes_grid: bool,
    pub region: NodeId,
    /// The same region, if it is a box.
    pub area: Option<Area>,
    /// In the order that they apply.
    pub operations: Vec<Operation>,
}

/// Each node is a plain number or truth.
#[derive(Clone, Copy, Debug)]
pub enum Operation {
    Set(NodeId),
    /// The cell's number is the left operand.
    Before(Arithmetic, NodeId),
    /// It is the right one.
    After(NodeId, Arithmetic),
}

impl Overwrite {
    /// With the node that the statement writes.
    pub(super) fn recognize(plan: &Plan, statement: &Statement) -> Option<(NodeId, Self)> {
        let (id, own) = if let StatementKind::Assign { variable, value } = statement.kind {
            (value, &plan.graph[last_resort(&plan.graph, variable, value)?].operator)
        } else if let StatementKind::Write(next) = statement.kind {
            (next, &Operator::Value)
        } else {
            return None;
        };
        let Operator::If { condition: region, then, otherwise } = plan.graph[id].operator else { return None };
        let is_plain = |id: NodeId| !plan.graph[id].value_type.is_cellwise();
        let mut area = Area::of_box(plan, region);
        let writes_grid = *own == Operator::Value;
        // A comparison of coordinates may hold outside, which would change a variable's value there.
        if area.is_none() && (writes_grid || !plan.has_outside()) {
            let limits = |parts: Vec<NodeId>| parts.into_iter().map(|part| Limit::of(plan, part)).collect();
            area = conjuncts(plan, region).and_then(limits).map(Area::Limits);
        }
        let is_listed = area.is_some() || !is_plain(region) && !is_fused(plan, region);
        if !is_listed || plan.graph[otherwise].operator != *own || !plan.usage[id.index()].repeats {
            return None;
        }
        let mut operations = Vec::new();
        let mut rest = then;
        while plan.graph[rest].operator != *own {
            #[expect(clippy::wildcard_enum_match_arm, reason = "any other operator takes the general way")]
            match plan.graph[rest].operator {
                _ if is_plain(rest) => {
                    operations.push(Operation::Set(rest));
                    break;
                }
                Operator::Writable(inner) | Operator::Spread(inner) => rest = inner,
                Operator::Arithmetic { operator, left, right } if is_plain(right) => {
                    operations.push(Operation::Before(operator, right));
                    rest = left;
                }
                Operator::Arithmetic { operator, left, right } if is_plain(left) => {
                    operations.push(Operation::After(left, operator));
                    rest = right;
                }
                _ => return None,
            }
        }
        operations.reverse();
        (!operations.is_empty()).then_some((id, Self { writes_grid, region, area, operations }))
    }
}
