//! What each node reads and how often it may be asked for, which decide whose results are kept.

use smallvec::SmallVec;

use crate::ir::{Graph, NodeId, Operator, Statement, StatementKind, Type, VariableId};

/// Something that a run can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(pub u32);

impl Slot {
    /// The values of the grid's cells.
    pub const CONTENTS: Self = Self(0);
    pub const SHAPE: Self = Self(1);
    /// The place in the input.
    pub const INPUT: Self = Self(2);
    const FIRST_VARIABLE: u32 = 3;

    pub fn of(variable: VariableId) -> Self {
        Self(Self::FIRST_VARIABLE + variable.0)
    }

    pub fn variable(self) -> Option<VariableId> {
        self.0.checked_sub(Self::FIRST_VARIABLE).map(VariableId)
    }

    pub fn count(variables: usize) -> usize {
        Self::FIRST_VARIABLE as usize + variables
    }
}

#[derive(Clone, Debug, Default)]
pub struct Facts {
    /// In order. The node's value stands for as long as none of them is written.
    pub reads: SmallVec<[Slot; 4]>,
    /// The nodes and statements that use it; 0 if the program does not.
    pub users: u32,
    /// Whether it is inside a loop or a list builder.
    pub repeats: bool,
    /// Whether to keep its value, which both shares it among its users and hoists it out of loops.
    pub kept: bool,
    pub depth: usize,
}

pub fn analyze(graph: &Graph, body: &[Statement], optimized: bool) -> Vec<Facts> {
    let mut facts: Vec<Facts> = Vec::with_capacity(graph.nodes.len());
    for node in &graph.nodes {
        let mut reads: SmallVec<[Slot; 4]> = match node.operator {
            Operator::Variable(variable) => [Slot::of(variable)].into_iter().collect(),
            Operator::Kind(_) | Operator::Value | Operator::Picture => {
                [Slot::CONTENTS, Slot::SHAPE].into_iter().collect()
            }
            Operator::Size | Operator::Union | Operator::Label | Operator::Paint => [Slot::SHAPE].into_iter().collect(),
            Operator::Eof => [Slot::INPUT].into_iter().collect(),
            _ => SmallVec::new(),
        };
        reads.extend(node.value_type.is_cellwise().then_some(Slot::SHAPE));
        node.operands.iter().for_each(|operand| reads.extend_from_slice(&facts[operand.index()].reads));
        if let Operator::Each(variable) = node.operator {
            reads.retain(|slot| *slot != Slot::of(variable));
        }
        reads.sort_unstable();
        reads.dedup();
        let depth = node.operands.iter().map(|operand| facts[operand.index()].depth).max().unwrap_or(0) + 1;
        facts.push(Facts { reads, depth, ..Facts::default() });
    }

    mark_roots(body, false, &mut facts);
    for (index, node) in graph.nodes.iter().enumerate().rev() {
        let Facts { users, repeats, .. } = facts[index];
        for (place, operand) in node.operands.iter().enumerate().filter(|_| users > 0) {
            mark(*operand, repeats || (place == 1 && matches!(node.operator, Operator::Each(_))), &mut facts);
        }
        let is_leaf =
            matches!(node.operator, Operator::Number(_) | Operator::Truth(_) | Operator::Variable(_) | Operator::Value);
        facts[index].kept =
            !is_leaf && (users > 1 || (optimized && repeats && !is_instant(&node.operator, node.value_type)));
    }
    facts
}

fn mark(id: NodeId, repeats: bool, facts: &mut [Facts]) {
    facts[id.index()].users += 1;
    facts[id.index()].repeats |= repeats;
}

fn mark_roots(statements: &[Statement], repeats: bool, facts: &mut [Facts]) {
    for statement in statements {
        let is_loop = matches!(statement.kind, StatementKind::Loop(_));
        statement.for_each_node(|id| mark(id, repeats || is_loop, facts));
        let inner = repeats || is_loop || matches!(statement.kind, StatementKind::For { .. });
        statement.blocks().for_each(|block| mark_roots(block, inner, facts));
    }
}

/// Whether computing it again costs less than checking that a kept value still stands.
fn is_instant(operator: &Operator, value_type: Type) -> bool {
    use Operator::*;
    match operator {
        At | AtCell | Item | Length | Size | Eof | RoutePart(_) | Picture => {
            !matches!(value_type, Type::List(_) | Type::Picture)
        }
        Negate | Abs | Arithmetic(_) | Compare(_) | Not | And | Or | If | Otherwise => !value_type.is_cellwise(),
        _ => false,
    }
}
