//! The names of operators and of the algorithms that they run by, in users' words.

use super::Plan;
use crate::grid::Encoding;
use crate::ir::{Builtin, Measure, NodeId, Operator, Reduction, Type, Way};

/// Whether a node is computed cell by cell, in one pass with its users.
pub fn is_fused(plan: &Plan, id: NodeId) -> bool {
    use Operator::*;
    let node = &plan.graph[id];
    if let Neighbors { links, .. } = node.operator {
        return plan.are_steps(links);
    }
    let is_term =
        matches!(node.operator, Kind(_) | Value | Cells | Spread(_) | Coordinate { .. } | Peek { .. } | Writable(_));
    (is_term || node.operator.is_pointwise() || node.operator.needs_link()) && node.value_type.is_cellwise()
}

/// Whether it reads its first operand in other cells.
pub fn is_stencil(operator: &Operator) -> bool {
    matches!(operator, Operator::Neighbors { .. } | Operator::Peek { .. })
}

/// Whether a stencil's operand gets a pass of its own first. It is read once for each offset, so all but the simplest do.
pub fn precedes_stencil(plan: &Plan, operand: NodeId) -> bool {
    let core = if let Operator::Not(core) = plan.graph[operand].operator { core } else { operand };
    if let Operator::Kind(_) = plan.graph[core].operator {
        return plan.encoding == Encoding::Array;
    }
    is_fused(plan, core) && !matches!(plan.graph[core].operator, Operator::Value | Operator::Cells)
}

/// `None` for what is too slight to list.
pub fn operator_name(plan: &Plan, id: NodeId) -> Option<&'static str> {
    use Operator::*;
    let node = &plan.graph[id];
    #[expect(clippy::wildcard_enum_match_arm, reason = "the rest are too slight to list")]
    Some(match node.operator {
        Neighbors { .. } if !is_fused(plan, id) => "rays",
        Neighbors { .. } | Peek { .. } => "stencil",
        Value | Spread(_) => return None,
        _ if is_fused(plan, id) => "map",
        Links(_) if !plan.are_plain(id) => "links",
        Components { .. } | CountComponents { .. } => "label",
        Flood { .. } => "flood",
        Search(_) => "search",
        ReduceCells { .. } | Perimeter { .. } | Values { .. } | Bounds(_) | First(_) | Picture { around: Some(_) } => {
            "reduce"
        }
        Union(_) | Label(_) | Paint(_) => "paint",
        ReduceList { .. } if node.value_type == Type::Field => "map",
        ReduceList { .. } | Each { .. } | Sort(_) | Distinct(_) | Join { .. } => "list",
        _ => return None,
    })
}

/// How a node that is not computed cell by cell does its work.
pub fn algorithm(plan: &Plan, id: NodeId) -> &'static str {
    use Operator::*;
    let node = &plan.graph[id];
    #[expect(clippy::wildcard_enum_match_arm, reason = "the rest have only the one way")]
    match node.operator {
        Neighbors { .. } => {
            "one sweep for each direction; ray by ray where an axis wraps or a ray depends on where it starts"
        }
        Links(clauses) if plan.literal(clauses.stride) != Some(1) => "each link judged as it is followed",
        Links(_) => "every link judged in advance, one bit plane for each direction",
        Components { .. } => "union-find over runs; each component kept as a list of its own cells",
        CountComponents { .. } => "union-find over runs, counted as runs less unions with no labels",
        Flood { links, .. } if plan.are_steps(links) => "fills whole runs, 64 cells at a time",
        Flood { .. } => "cell by cell along the links",
        Search(way) => search_algorithm(plan, way),
        ReduceCells { reduction: Reduction::Count | Reduction::Any | Reduction::All, .. } => "counts bits",
        Perimeter { .. } => "counts the links that stay inside, 64 cells at a time",
        Union(_) | Label(_) | Paint(_) => "writes each region's own cells",
        ReduceList { .. } if node.value_type == Type::Field => {
            "folds the fields in one at a time, a sparse one at its own cost"
        }
        ReduceList { .. } => "takes the items as they come, storing no list",
        Each { .. } => "builds the items in order",
        Sort(_) | Distinct(_) => "by sorting",
        _ => "one pass",
    }
}

#[expect(clippy::wildcard_enum_match_arm, reason = "any other neighbourhood takes the general way")]
fn search_algorithm(plan: &Plan, way: Way) -> &'static str {
    let Way { measure, cost, links, .. } = way;
    let clauses = plan.graph.clauses(links);
    let counts_moves = plan.literal(cost) == Some(1) && plan.literal(clauses.toll) == Some(0);
    let is_flat = plan.is_flat() && plan.are_plain(links);
    let is_cell = |id: NodeId| matches!(plan.graph[id].operator, Operator::At(_));
    match plan.graph[clauses.offsets].operator {
        _ if measure == Measure::Bottleneck || !counts_moves => {
            "0-1 BFS or buckets while no move costs over 255, otherwise Dijkstra"
        }
        _ if !plan.are_steps(links) => "BFS, cell by cell",
        Operator::Offsets(Builtin::Orthogonal)
            if is_flat && plan.optimized && is_cell(way.from) && way.to.is_some_and(is_cell) =>
        {
            "BFS by detours from the target's direction, on tiles of 8 by 8 cells"
        }
        Operator::Offsets(Builtin::Orthogonal | Builtin::Surrounding) if is_flat => "BFS on tiles of 8 by 8 cells",
        _ => "BFS, 64 cells at a time",
    }
}
