//! What the engine must know of a program whose grid grows: above all, which nodes can ignore slack around the window.

use rustc_hash::FxHashSet;

use super::{Plan, is_fused};
use crate::ir::{Effects, Graph, Node, NodeId, Operator, Reduction, Rule, Slot, Statement, StatementKind, flatten};
use crate::span::Span;

#[derive(Debug)]
pub struct Growth {
    /// The `at`s and `box`es that are a rule's whole region, and so may lie anywhere. Each has that one user.
    pub places: FxHashSet<NodeId>,
    /// For each node, whether it follows from the grid's value in the same cell alone. Such a node has its outside
    /// value all through the margin.
    pub follows_grid: Vec<bool>,
    /// The `suppose`s that may leave a variable with cells of its own beyond the window that they put back.
    pub cutting: FxHashSet<Span>,
}

/// Whether a number may be different once the window has grown. Reading a stored cell is not.
pub fn may_depend_on_window(graph: &Graph, number: NodeId) -> bool {
    use Operator::{At, AtCell, Kind, Size, Value, Variable};
    let mut pending = vec![number];
    let mut seen = FxHashSet::default();
    while let Some(id) = pending.pop() {
        let node = &graph[id];
        if !seen.insert(id) {
            continue;
        }
        if let AtCell { layer, cell } = node.operator
            && let (Variable(_) | Value | Kind(_), At(coordinates)) = (&graph[layer].operator, &graph[cell].operator)
        {
            pending.extend(coordinates);
        } else if node.reads().contains(&Slot::SHAPE) && !matches!(node.operator, Size { .. }) {
            return true;
        } else {
            pending.extend(node.operator.operands());
        }
    }
    false
}

/// The rule's region, in which a place that may lie anywhere is a node of its own, since an equal one elsewhere may not.
pub fn with_own_place(graph: &mut Graph, rule: Rule, places: &mut FxHashSet<NodeId>) -> NodeId {
    let Node { operator: whole, value_type, span } = graph[rule.region].clone();
    let mut head = rule.region;
    let mut condition = None;
    if let (Operator::And { left, right }, true) = (whole, rule.has_condition) {
        head = left;
        condition = Some(right);
    }
    let head = graph[head].clone();
    if !matches!(head.operator, Operator::At(_) | Operator::AtPoints(_) | Operator::Box { .. }) {
        return rule.region;
    }
    let place = graph.add(head.operator, head.value_type, head.span);
    places.insert(place);
    condition.map_or(place, |right| graph.add(Operator::And { left: place, right }, value_type, span))
}

/// Also sets each node's [`Usage::sees_slack`](super::Usage::sees_slack).
pub fn analyze(plan: &mut Plan, places: FxHashSet<NodeId>) -> Growth {
    use Operator::{And, Cells, Compare, Kind, Not, Or, Spread, Value, Variable};
    let mut follows_grid: Vec<bool> = Vec::new();
    // Whether it can be worked out in a cell of the slack just as it is for the outside: no coordinate, and no fault.
    let mut is_placeless: Vec<bool> = Vec::new();
    for (index, node) in plan.graph.nodes.iter().enumerate() {
        let operands = node.operator.operands();
        let all = |facts: &[bool]| operands.iter().all(|operand| facts[operand.index()]);
        let is_uniform = !node.value_type.is_cellwise() || matches!(node.operator, Cells | Spread(_));
        let is_grid = matches!(node.operator, Kind(_) | Value);
        let is_logic = matches!(node.operator, Not(_) | And { .. } | Or { .. } | Compare { .. });
        follows_grid.push(is_uniform || is_grid || (node.operator.is_pointwise() && all(&follows_grid)));
        is_placeless
            .push(is_uniform || is_grid || matches!(node.operator, Variable(_)) || (is_logic && all(&is_placeless)));
        plan.usage[index].sees_slack = !ignores_slack(plan, NodeId(index as u32), &is_placeless)
            || operands.iter().any(|operand| plan.usage[operand.index()].sees_slack);
    }
    let mut cutting = FxHashSet::default();
    for statement in flatten(&plan.body) {
        if let StatementKind::Suppose(body) = &statement.kind {
            let Effects { assigned, grown, .. } = Effects::of(&plan.graph, body);
            if assigned.iter().chain(&grown).any(|variable| plan.variables[variable.index()].value_type.holds_cells()) {
                cutting.insert(statement.span);
            }
        }
    }
    Growth { places, follows_grid, cutting }
}

/// Whether the engine gives the node the same value with slack as without, if it does so for its operands.
fn ignores_slack(plan: &Plan, id: NodeId, is_placeless: &[bool]) -> bool {
    use Operator::*;
    let node = &plan.graph[id];
    #[expect(clippy::wildcard_enum_match_arm, reason = "the last arm is right for any operator")]
    match node.operator {
        Next(operand) => is_placeless[operand.index()],
        Links(_) => plan.are_steps(id),
        Components { links, .. } | CountComponents { links, .. } | Perimeter { links, .. } => plan.are_plain(links),
        PeekBy { .. } | Gather { .. } => false,
        _ if is_fused(plan, id) => true,
        ReduceList { reduction, .. } if node.value_type.is_cellwise() => reduction != Reduction::Product,
        // These ask the engine where the window is.
        Size { .. } | Inside(_) | Around { .. } | At(_) | AtPoints(_) | Box { .. } | AtCell { .. } | InCell { .. } => {
            true
        }
        ReduceCells { .. } | Values { .. } | First(_) | Bounds(_) | Picture { .. } => true,
        PointOf(_) | Points(_) | CellList(_) => true,
        // These pass layers on without looking into them.
        Variable(_) | If { .. } | List(_) | Each { .. } | Item { .. } | EndItem { .. } | Length(_) => true,
        Concatenate { .. } | Append(_) | Take { .. } | Drop { .. } | Reverse(_) | RoutePart { .. } | Finding { .. } => {
            true
        }
        _ => {
            let takes_cells =
                node.operator.operands().iter().any(|&operand| plan.graph[operand].value_type.holds_cells());
            !takes_cells && !node.value_type.holds_cells() && !node.reads().contains(&Slot::SHAPE)
        }
    }
}

impl Plan {
    /// Whether the layers must be cut to the window before the statement starts. Its blocks speak for themselves.
    pub fn sees_slack(&self, statement: &Statement) -> bool {
        let is_print = matches!(statement.kind, StatementKind::Print(_));
        let mut sees = matches!(statement.kind, StatementKind::Slide { .. } | StatementKind::Solve { .. });
        statement.for_each_node(|id| {
            sees |= self.usage[id.index()].sees_slack || (is_print && self.graph[id].value_type.is_cellwise());
        });
        sees
    }
}
