//! The point variables that are marked on the board.

use rustc_hash::FxHashSet;

use crate::ir::{Access, NodeId, Operator, StatementKind, Type, VariableId, flatten};
use crate::number::{Arithmetic, Shown};
use crate::plan::Plan;

/// The variables that the program uses as places. A direction is a point too, but marking its cell would mislead.
pub fn positions(plan: &Plan) -> FxHashSet<VariableId> {
    let mut positions = FxHashSet::default();
    let mut pending = Vec::new();
    for statement in flatten(&plan.body) {
        statement.for_each_node(|root| pending.push(root));
        match &statement.kind {
            StatementKind::Poke { coordinates, .. } => positions.extend(origin(plan, coordinates)),
            StatementKind::SetItem { path, .. } => {
                if let Some(Access::Cell(coordinates)) = path.last() {
                    positions.extend(origin(plan, coordinates));
                }
            }
            &StatementKind::Let { variable, value } | &StatementKind::For { variable, items: value, .. } => {
                if matches!(plan.graph[value].operator, Operator::PointOf(_) | Operator::Points(_)) {
                    positions.insert(variable);
                }
            }
            _ => {}
        }
    }
    let mut seen = FxHashSet::default();
    while let Some(id) = pending.pop() {
        if !seen.insert(id) {
            continue;
        }
        let operator = &plan.graph[id].operator;
        if let Operator::At(coordinates)
        | Operator::Inside(coordinates)
        | Operator::Around { coordinates, .. }
        | Operator::InCell { coordinates, .. } = operator
        {
            positions.extend(origin(plan, coordinates));
        }
        pending.extend(operator.operands());
    }
    let grid_point = plan.legend.as_ref().map(|legend| Type::Point(legend.dimensions as u8));
    positions.retain(|variable| Some(plan.variables[variable.index()].value_type) == grid_point);
    positions
}

/// The variable that coordinates start from: `p` in `p + 2 * d`.
fn origin(plan: &Plan, coordinates: &[NodeId]) -> Option<VariableId> {
    let mut id = *coordinates.first()?;
    loop {
        id = match plan.graph[id].operator {
            Operator::Variable(variable) => return Some(variable),
            Operator::Part { point, .. } => point,
            Operator::Point(ref parts) => parts[0],
            Operator::Arithmetic { operator: Arithmetic::Add | Arithmetic::Subtract, left, .. } => left,
            _ => return None,
        };
    }
}

/// Such as `p = (2, 3)`.
pub fn described(name: &str, parts: &[i64]) -> String {
    let parts: Vec<String> = parts.iter().map(|&part| Shown(part).to_string()).collect();
    format!("{name} = ({})", parts.join(", "))
}
