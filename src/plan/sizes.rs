//! The rewrite of components of which only the sizes are asked: `count(p) for p in components of R`.
//!
//! The list becomes one of numbers, so that no component's cells are ever listed. This needs every use of the list to
//! be its length or such a builder, and the grid to keep its shape, since a stored region is reshaped with it.

use super::Plan;
use crate::ir::{Item, NodeId, Operator, Reduction, StatementKind, Type, VariableId, flatten};

/// Everything that changes its type along with one `Components` node.
#[derive(Default)]
struct Uses {
    lists: Vec<NodeId>,
    names: Vec<VariableId>,
    builders: Vec<NodeId>,
    /// Each `count(p)`, with its `p`.
    counts: Vec<(NodeId, VariableId)>,
}

pub fn rewrite(plan: &mut Plan) {
    /// Looking for one list's uses reads the whole program.
    const MOST_LISTS: usize = 32;
    let reshapes = flatten(&plan.body).into_iter().any(|statement| matches!(statement.kind, StatementKind::Reshape(_)));
    if reshapes || live(plan, |operator| matches!(operator, Operator::Explore(_))).next().is_some() {
        return;
    }
    let lists: Vec<NodeId> =
        live(plan, |operator| matches!(operator, Operator::Components { .. })).take(MOST_LISTS).collect();
    for list in lists {
        if let Some(uses) = Uses::of(plan, list) {
            uses.retype(plan);
        }
    }
}

/// The nodes that the program uses and whose operators pass a test.
fn live<'a>(plan: &'a Plan, test: impl Fn(&Operator) -> bool + 'a) -> impl Iterator<Item = NodeId> + 'a {
    let all = (0..plan.graph.nodes.len() as u32).map(NodeId);
    all.filter(move |&id| plan.usage[id.index()].users > 0 && test(&plan.graph[id].operator))
}

fn readers(plan: &Plan, variable: VariableId) -> impl Iterator<Item = NodeId> {
    live(plan, move |operator| *operator == Operator::Variable(variable))
}

impl Uses {
    /// `None` if any use needs more than the sizes.
    fn of(plan: &Plan, components: NodeId) -> Option<Self> {
        let mut uses = Self { lists: vec![components], ..Self::default() };
        let statements = flatten(&plan.body);
        for statement in &statements {
            if let StatementKind::Let { variable, value } = statement.kind
                && value == components
            {
                uses.names.push(variable);
                uses.lists.extend(readers(plan, variable));
            }
        }
        for statement in &statements {
            if let StatementKind::Assign { variable, .. } | StatementKind::SetItem { variable, .. } = statement.kind
                && uses.names.contains(&variable)
            {
                return None;
            }
        }
        let is_list = |id: &NodeId| uses.lists.contains(id);
        let lengths = live(plan, |operator| matches!(operator, Operator::Length(list) if is_list(list))).count();
        let builders =
            live(plan, |operator| matches!(operator, Operator::Each { items, .. } if is_list(items))).collect();
        uses.builders = builders;
        let users: u32 = uses.lists.iter().map(|list| plan.usage[list.index()].users).sum();
        if users as usize != uses.names.len() + lengths + uses.builders.len() {
            return None;
        }
        for &builder in &uses.builders {
            let Operator::Each { variable, .. } = plan.graph[builder].operator else { unreachable!("it is a builder") };
            for item in readers(plan, variable) {
                let count = Operator::ReduceCells { reduction: Reduction::Count, operand: item, within: None };
                let count = live(plan, move |operator| *operator == count).next()?;
                if plan.usage[item.index()].users != 1 {
                    return None;
                }
                uses.counts.push((count, variable));
            }
        }
        Some(uses)
    }

    fn retype(self, plan: &mut Plan) {
        let sizes = Type::List(Item::NUMBER);
        self.lists.iter().for_each(|list| plan.graph.nodes[list.index()].value_type = sizes);
        self.names.iter().for_each(|name| plan.variables[name.index()].value_type = sizes);
        for &(count, variable) in &self.counts {
            plan.graph.nodes[count.index()].operator = Operator::Variable(variable);
        }
        for builder in self.builders {
            let Operator::Each { variable, items, body } = plan.graph[builder].operator else { continue };
            plan.variables[variable.index()].value_type = Type::Number;
            // A builder that only hands the sizes on is the list itself.
            let is_size = |item: NodeId| plan.graph[item].operator == Operator::Variable(variable);
            let hands_on =
                matches!(&plan.graph[body].operator, Operator::List(one) if one.len() == 1 && is_size(one[0]));
            let is_name = matches!(plan.graph[items].operator, Operator::Variable(_));
            // Whatever goes through a builder takes its inner levels to be builders too.
            let is_inner = |outer: &Operator| matches!(*outer, Operator::Each { body: inner, .. } | Operator::If { then: inner, .. } if inner == builder);
            if hands_on && live(plan, is_inner).next().is_none() && (is_name || plan.usage[items.index()].users == 1) {
                plan.graph.nodes[builder.index()].operator = plan.graph[items].operator.clone();
            }
        }
    }
}
