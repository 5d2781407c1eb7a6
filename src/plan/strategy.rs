//! The names of operators and of the algorithms that they run by, in users' words.

use super::Plan;
use super::forecast::forecast;
use crate::grid::Encoding;
use crate::ir::{NodeId, Operator, Reduction, Type};
use crate::kernels::choice::tables;

/// Whether a node is computed cell by cell, in one pass with its users.
pub fn is_fused(plan: &Plan, id: NodeId) -> bool {
    use Operator::*;
    let node = &plan.graph[id];
    if let Neighbors { links, .. } | NeighborsExtreme { links, .. } = node.operator {
        return plan.are_steps(links);
    }
    if node.operator.looked_into().is_some() {
        return true;
    }
    let is_term =
        matches!(node.operator, Kind(_) | Value | Cells | Spread(_) | Coordinate { .. } | Peek { .. } | Writable(_));
    (is_term || node.operator.is_pointwise() || node.operator.needs_link()) && node.value_type.is_cellwise()
}

/// Whether it reads its first operand in other cells.
pub fn is_stencil(operator: &Operator) -> bool {
    matches!(operator, Operator::Neighbors { .. } | Operator::NeighborsExtreme { .. } | Operator::Peek { .. })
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
        Neighbors { .. } | NeighborsExtreme { .. } if !is_fused(plan, id) => "rays",
        Neighbors { .. } | NeighborsExtreme { .. } | Peek { .. } => "stencil",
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

/// How a node that is not computed cell by cell will do its work, or each way that it may.
pub fn algorithms(plan: &Plan, id: NodeId) -> Vec<String> {
    #[expect(clippy::wildcard_enum_match_arm, reason = "the rest have only the one way")]
    match plan.graph[id].operator {
        Operator::Links(_) => forecast(plan, id, tables::JUDGING_LINKS),
        Operator::CountComponents { .. } => forecast(plan, id, tables::COUNTING_COMPONENTS),
        Operator::Flood { .. } => forecast(plan, id, tables::FLOODING),
        Operator::Search(_) => forecast(plan, id, tables::SEARCHING),
        Operator::ReduceCells { reduction, .. } if reduction != Reduction::Product => {
            forecast(plan, id, tables::TOTALLING)
        }
        _ => vec![only_algorithm(plan, id).to_owned()],
    }
}

fn only_algorithm(plan: &Plan, id: NodeId) -> &'static str {
    use Operator::*;
    let node = &plan.graph[id];
    #[expect(clippy::wildcard_enum_match_arm, reason = "the rest are one pass")]
    match node.operator {
        Neighbors { .. } | NeighborsExtreme { .. } => {
            "one sweep for each direction; ray by ray where an axis wraps or a ray depends on where it starts"
        }
        Components { .. } if node.value_type.element() == Type::Number => {
            "union-find over runs; only each component's size is kept"
        }
        First(_) => "resumes where it last looked, unless an earlier cell has changed",
        Components { .. } => "union-find over runs; each component kept as a list of its own cells",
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
