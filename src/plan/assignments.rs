//! Rewrites of an assignment that keeps most of its variable, so that it costs only what it changes.

use crate::ir::{Access, Graph, NodeId, Operator, Type, VariableId};
use crate::number::Arithmetic;

pub fn rewritten(graph: &mut Graph, variable: VariableId, value: NodeId) -> NodeId {
    match appended(graph, variable, &[], value) {
        Some(parts) => graph.add(Operator::Append(parts), graph[value].value_type, graph[value].span),
        None => as_rule(graph, variable, value).unwrap_or(value),
    }
}

pub fn rewritten_item(graph: &mut Graph, variable: VariableId, path: &[Access], value: NodeId) -> NodeId {
    let Some(parts) = appended(graph, variable, path, value) else { return value };
    graph.add(Operator::Append(parts), graph[value].value_type, graph[value].span)
}

/// Whether a node reads what lies at the end of a path into a variable.
fn reads_target(graph: &Graph, operator: &Operator, variable: VariableId, path: &[Access]) -> bool {
    let Some((last, before)) = path.split_last() else { return *operator == Operator::Variable(variable) };
    let &Operator::Item { list, index } = operator else { return false };
    *last == Access::Index(index) && reads_target(graph, &graph[list].operator, variable, before)
}

/// The `x` that ends `x = if R then A else if S then B else x`, which is to a variable what a step is to the grid.
pub fn last_resort(graph: &Graph, variable: VariableId, value: NodeId) -> Option<NodeId> {
    let otherwise =
        |&id: &NodeId| if let Operator::If { otherwise, .. } = graph[id].operator { Some(otherwise) } else { None };
    let last = std::iter::successors(otherwise(&value), otherwise).last()?;
    (graph[last].operator == Operator::Variable(variable) && graph[last].value_type.is_cellwise()).then_some(last)
}

/// The `a` and `b` of `x = x + a + b` or `x = "{x}{a}{b}"`.
fn appended(graph: &Graph, variable: VariableId, path: &[Access], value: NodeId) -> Option<Vec<NodeId>> {
    let (mut start, mut parts) = (&graph[value], Vec::new());
    while matches!(start.operator, Operator::Concatenate { .. } | Operator::Format(_))
        && start.value_type == graph[value].value_type
    {
        let operands = start.operator.operands();
        let (&first, rest) = operands.split_first()?;
        parts.extend(rest.iter().rev());
        start = &graph[first];
    }
    parts.reverse();
    (reads_target(graph, &start.operator, variable, path) && !parts.is_empty()).then_some(parts)
}

/// `x + (if R then A else 0)` as `if R then x + A else x`.
fn as_rule(graph: &mut Graph, variable: VariableId, value: NodeId) -> Option<NodeId> {
    let Operator::Arithmetic { operator: operator @ (Arithmetic::Add | Arithmetic::Subtract), left: own, right: term } =
        graph[value].operator
    else {
        return None;
    };
    let Operator::If { condition: region, then: amount, otherwise: elsewhere } = graph[term].operator else {
        return None;
    };
    if graph[own].operator != Operator::Variable(variable)
        || graph[region].value_type != Type::Region
        || graph[elsewhere].operator != Operator::Number(0)
    {
        return None;
    }
    let span = graph[value].span;
    let changed = graph.add(Operator::Arithmetic { operator, left: own, right: amount }, Type::Field, span);
    Some(graph.add(Operator::If { condition: region, then: changed, otherwise: own }, Type::Field, span))
}
