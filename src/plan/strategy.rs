//! The names of operators and of the algorithms that they run by, in users' words.

use super::Plan;
use crate::ir::{NodeId, Operator, Type};

/// Whether a node is computed cell by cell, in one pass with its users.
pub fn is_fused(plan: &Plan, id: NodeId) -> bool {
    use Operator::*;
    let node = &plan.graph[id];
    match node.operator {
        Neighbors => plan.are_steps(node.operands[1]),
        Kind(_) | Value | Cells | Spread | Coordinate | Negate | Abs | Arithmetic(_) | Compare(_) | Not | And | Or
        | If | Otherwise | Next | MoveOffset | MoveIndex | Peek | Writable => node.value_type.is_cellwise(),
        _ => false,
    }
}

/// `None` for what is too slight to list.
pub fn operator_name(plan: &Plan, id: NodeId) -> Option<&'static str> {
    use Operator::*;
    let node = &plan.graph[id];
    Some(match node.operator {
        Neighbors if !is_fused(plan, id) => "rays",
        Neighbors | Peek => "stencil",
        Value | Spread => return None,
        _ if is_fused(plan, id) => "map",
        Links if !plan.are_plain(id) => "links",
        Components | CountComponents => "label",
        Flood => "flood",
        Search(_) => "search",
        ReduceCells(_) | Perimeter | Values | Bounds | First => "reduce",
        Picture if !node.operands.is_empty() => "reduce",
        Union | Label | Paint => "paint",
        ReduceList(_) if node.value_type == Type::Field => "map",
        ReduceList(_) | Each(_) | Sort | Distinct | Join => "list",
        _ => return None,
    })
}
