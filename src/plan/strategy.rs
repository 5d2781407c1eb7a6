//! The names of operators and of the algorithms that they run by, in users' words.

use super::Plan;
use crate::grid::Encoding;
use crate::ir::{Builtin, Measure, NodeId, Operator, Reduction, Type};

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

/// Whether a stencil's operand gets a pass of its own first. It is read once for each offset, so all but the simplest do.
pub fn precedes_stencil(plan: &Plan, operand: NodeId) -> bool {
    let node = &plan.graph[operand];
    let core = if node.operator == Operator::Not { node.operands[0] } else { operand };
    match plan.graph[core].operator {
        Operator::Kind(_) => plan.encoding == Encoding::Array,
        Operator::Value | Operator::Cells => false,
        _ => is_fused(plan, core),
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

/// How a node that is not computed cell by cell does its work.
pub fn algorithm(plan: &Plan, id: NodeId) -> &'static str {
    use Operator::*;
    let node = &plan.graph[id];
    match (&node.operator, &*node.operands) {
        (Neighbors, _) => {
            "one sweep for each direction; ray by ray where an axis wraps or a ray depends on where it starts"
        }
        (Links, _) if plan.literal(node.operands[1]) != Some(1) => "each link judged as it is followed",
        (Links, _) => "every link judged in advance, one bit plane for each direction",
        (Components, _) => "union-find over runs; each component kept as a list of its own cells",
        (CountComponents, _) => "union-find over runs, counted as runs less unions with no labels",
        (Flood, &[_, _, links]) if plan.are_steps(links) => "fills whole runs, 64 cells at a time",
        (Flood, _) => "cell by cell along the links",
        (&Search(measure), operands) => search_algorithm(plan, measure, operands),
        (ReduceCells(Reduction::Count | Reduction::Any | Reduction::All), _) => "counts bits",
        (Perimeter, _) => "counts the links that stay inside, 64 cells at a time",
        (Union | Label | Paint, _) => "writes each region's own cells",
        (ReduceList(_), _) if node.value_type == Type::Field => {
            "folds the fields in one at a time, a sparse one at its own cost"
        }
        (ReduceList(_), _) => "takes the items as they come, storing no list",
        (Each(_), _) => "builds the items in order",
        (Sort | Distinct, _) => "by sorting",
        _ => "one pass",
    }
}

fn search_algorithm(plan: &Plan, measure: Measure, operands: &[NodeId]) -> &'static str {
    let (cost, links) = (operands[2], operands[3]);
    let counts_moves = plan.literal(cost) == Some(1) && plan.literal(plan.graph[links].operands[4]) == Some(0);
    let is_flat = plan.is_flat() && plan.are_plain(links);
    let is_cell = |id: &NodeId| plan.graph[*id].operator == Operator::At;
    match plan.graph[plan.graph[links].operands[0]].operator {
        _ if measure == Measure::Bottleneck || !counts_moves => {
            "0-1 BFS or buckets while no move costs over 255, otherwise Dijkstra"
        }
        _ if !plan.are_steps(links) => "BFS, cell by cell",
        Operator::Offsets(Builtin::Orthogonal)
            if is_flat && plan.optimized && is_cell(&operands[0]) && operands.get(4).is_some_and(is_cell) =>
        {
            "BFS by detours from the target's direction, on tiles of 8 by 8 cells"
        }
        Operator::Offsets(Builtin::Orthogonal | Builtin::Surrounding) if is_flat => "BFS on tiles of 8 by 8 cells",
        _ => "BFS, 64 cells at a time",
    }
}
