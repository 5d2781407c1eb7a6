//! Whether a tall, thin grid may be stored on its side.
//!
//! Each row of a plane takes a whole word, so a grid one cell wide is 64 times the work of its transpose. Counts, floods
//! and distances along a built-in neighbourhood are the same either way, since each of those is its own transpose. The
//! engine swaps the coordinates of `at`, `box` and `peek`, and the axes. Anything else that could tell rules it out.

use super::Plan;
use crate::ir::{Measure, NodeId, Operator, Slot, StatementKind, flatten};

/// Past this, a row fills enough of its word for transposing not to pay.
const WIDEST: usize = 16;

/// How wide the grid may be: 1 if the program sees the order of cells, which a single column keeps; 0 if it sees more.
pub fn widest(plan: &Plan) -> usize {
    if !plan.optimized || plan.is_growing || plan.legend.as_ref().is_none_or(|legend| legend.dimensions != 2) {
        return 0;
    }
    if !flatten(&plan.body).iter().all(|statement| is_blind(plan, &statement.kind)) {
        return 0;
    }
    let used = (0..plan.graph.nodes.len() as u32).map(NodeId).filter(|id| plan.usage[id.index()].users > 0);
    used.map(|id| widest_for(plan, id)).fold(WIDEST, usize::min)
}

fn is_blind(plan: &Plan, statement: &StatementKind) -> bool {
    use StatementKind::*;
    match statement {
        Print(values) => values.iter().all(|&value| !plan.graph[value].value_type.holds_cells()),
        Read { .. }
        | Grid(_)
        | Require { .. }
        | Let { .. }
        | Assign { .. }
        | If { .. }
        | For { .. }
        | Break
        | Continue
        | Step(_)
        | Write(_)
        | Loop(_)
        | Suppose(_) => true,
        SetItem { variable, .. } => !plan.variables[variable.index()].value_type.holds_cells(),
        Solve { .. } | Go { .. } | Poke { .. } | Slide { .. } | Reshape(_) => false,
    }
}

fn widest_for(plan: &Plan, id: NodeId) -> usize {
    use Operator::*;
    let node = &plan.graph[id];
    #[expect(clippy::wildcard_enum_match_arm, reason = "any other operator on the grid rules it out")]
    let is_blind = match node.operator {
        Components { .. } | First(_) | CellList(_) | Values { .. } | Label(_) | Paint(_) | Stroke { .. } => return 1,
        Variable(_)
        | Kind(_)
        | Value
        | Border
        | Cells
        | Spread(_)
        | Coordinate { .. }
        | Next(_)
        | MoveOffset { .. }
        | Writable(_)
        | Peek { .. }
        | Neighbors { .. }
        | NeighborsExtreme { .. }
        | Lookup { .. }
        | FindEach { .. }
        | CountComponents { .. }
        | Flood { .. }
        | Perimeter { .. }
        | At(_)
        | Box { .. }
        | ReduceCells { .. }
        | Bounds(_)
        | Union(_)
        | Item { .. } => true,
        Links(clauses) => matches!(plan.graph[clauses.offsets].operator, Offsets(_)),
        Search(way) => way.measure != Measure::Route,
        // A compiled loop reads the stored shape itself.
        Size { .. } => !plan.usage[id.index()].repeats,
        Explore(_) => false,
        ref other => other.is_pointwise() || !node.reads().contains(&Slot::SHAPE),
    };
    if is_blind { WIDEST } else { 0 }
}
