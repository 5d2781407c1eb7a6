//! What each node reads and how often it may be asked for, which decide whose results are kept.

use smallvec::SmallVec;

use crate::ir::{Graph, Node, NodeId, Operator, Slot, Statement, StatementKind, Type};

#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// In order. The node's value stands for as long as none of them is written.
    pub reads: SmallVec<[Slot; 4]>,
    /// The nodes and statements that use it; 0 if the program does not.
    pub users: u32,
    /// Whether it is inside a loop or a list builder.
    pub repeats: bool,
    /// Whether to keep its value, which both shares it among its users and hoists it out of loops.
    pub kept: bool,
    /// Whether it, or an operand, needs the layers of a growing grid to be cut to the window.
    pub sees_slack: bool,
    pub depth: usize,
}

pub fn analyze(graph: &Graph, body: &[Statement], optimized: bool) -> Vec<Usage> {
    let mut usage: Vec<Usage> = Vec::with_capacity(graph.nodes.len());
    for node in &graph.nodes {
        let mut reads = node.reads();
        let mut depth = 0;
        for operand in node.operator.operands() {
            reads.extend_from_slice(&usage[operand.index()].reads);
            depth = depth.max(usage[operand.index()].depth);
        }
        reads.sort_unstable();
        reads.dedup();
        let bound = node.bound_variables(graph);
        reads.retain(|slot| slot.variable().is_none_or(|variable| !bound.contains(&variable)));
        usage.push(Usage { reads, depth: depth + 1 + nesting_within(node), ..Usage::default() });
    }

    mark_roots(body, false, &mut usage);
    for (index, node) in graph.nodes.iter().enumerate().rev() {
        let Usage { users, repeats, .. } = usage[index];
        if users == 0 {
            continue;
        }
        for operand in node.operator.operands() {
            let is_repeated = matches!(node.operator, Operator::Each { body, .. } if body == operand)
                || matches!(node.operator, Operator::Explore(_));
            mark(operand, repeats || is_repeated, &mut usage);
        }
        let is_leaf =
            matches!(node.operator, Operator::Number(_) | Operator::Truth(_) | Operator::Variable(_) | Operator::Value);
        // Keeping a list that is an item of another would make the next change to it a copy. Its index is kept instead.
        if let Operator::Item { list, index: place } = node.operator
            && node.value_type.holds_storage()
        {
            usage[list.index()].users += users - 1;
            usage[place.index()].users += users - 1;
            continue;
        }
        usage[index].kept = !is_leaf && (users > 1 || (optimized && repeats && !is_instant(node)));
    }
    usage
}

/// The blocks inside one another in a search, which take stack as operands do.
fn nesting_within(node: &Node) -> usize {
    let Operator::Explore(exploration) = &node.operator else { return 0 };
    nesting(&exploration.start).max(nesting(&exploration.body))
}

pub fn nesting(block: &[Statement]) -> usize {
    block.iter().flat_map(Statement::blocks).map(nesting).max().unwrap_or(0) + 1
}

fn mark(id: NodeId, repeats: bool, usage: &mut [Usage]) {
    usage[id.index()].users += 1;
    usage[id.index()].repeats |= repeats;
}

fn mark_roots(statements: &[Statement], repeats: bool, usage: &mut [Usage]) {
    for statement in statements {
        let is_loop = matches!(statement.kind, StatementKind::Loop(_));
        statement.for_each_node(|id| mark(id, repeats || is_loop, usage));
        let inner = repeats || is_loop || matches!(statement.kind, StatementKind::For { .. });
        statement.blocks().for_each(|block| mark_roots(block, inner, usage));
    }
}

/// Whether computing it again costs less than checking that a kept value still stands.
fn is_instant(node: &Node) -> bool {
    use Operator::{At, AtCell, Eof, Item, Length, Part, Point, RoutePart, Size};
    if node.operator.is_pointwise() {
        return !node.value_type.is_cellwise();
    }
    matches!(
        node.operator,
        Point(_) | Part { .. } | At(_) | AtCell { .. } | Item { .. } | Length(_) | Size { .. } | Eof | RoutePart { .. }
    ) && !matches!(node.value_type, Type::List(_))
}
