//! The named regions that a rule looks at.

use rustc_hash::FxHashSet;

use crate::ir::{NodeId, Operator, Statement, Type};
use crate::plan::Plan;
use crate::trace::look::MAX_REGIONS;

/// Those of `def`s and variables, and floods even without a name, in the order that the rule comes to them.
pub fn looked_at(plan: &Plan, rule: &Statement) -> Vec<(NodeId, String)> {
    let (mut pending, mut seen, mut regions) = (Vec::new(), FxHashSet::default(), Vec::new());
    rule.for_each_node(|root| pending.insert(0, root));
    while let Some(id) = pending.pop().filter(|_| regions.len() < MAX_REGIONS) {
        let node = &plan.graph[id];
        if !seen.insert(id) {
            continue;
        }
        let name = match node.operator {
            // The legend shows these already.
            Operator::Kind(_) => None,
            Operator::Variable(variable) => Some(plan.variables[variable.index()].name.clone()),
            Operator::Flood { .. } => Some(plan.names.get(&id).map_or("flood", String::as_str).to_owned()),
            _ => plan.names.get(&id).cloned(),
        };
        regions.extend(name.filter(|_| node.value_type == Type::Region).map(|name| (id, name)));
        // A link's clauses and a list builder's body mean nothing outside them.
        if !matches!(node.operator, Operator::Links(_) | Operator::Each { .. }) {
            pending.extend(node.operator.operands().into_iter().rev());
        }
    }
    regions
}
