//! Expressions, as a flat graph of operators.

use std::ops::Index;

use super::{LinkClauses, Operator, Type};
use crate::span::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A node's operands always come before it, and any node may have several users.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
}

impl Graph {
    pub fn add(&mut self, operator: Operator, value_type: Type, span: Span) -> NodeId {
        self.nodes.push(Node { operator, value_type, span });
        NodeId(self.nodes.len() as u32 - 1)
    }

    /// A text in place of the list of its code points, which need not be made. Any other node as it is.
    pub fn without_code_points(&self, list: NodeId) -> NodeId {
        if let Operator::CodePoints(text) = self[list].operator { text } else { list }
    }

    /// The clauses of a `Links` node.
    pub fn clauses(&self, links: NodeId) -> LinkClauses {
        let Operator::Links(clauses) = self[links].operator else { unreachable!("the checker puts links here") };
        clauses
    }
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub operator: Operator,

    pub value_type: Type,
    pub span: Span,
}
