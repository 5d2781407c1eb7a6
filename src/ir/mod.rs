//! A checked program: names resolved, definitions expanded, every expression typed.
//!
//! The checker builds it, the planner rewrites it, and the engine runs the result.

mod node;
mod statement;
mod walk;

pub use node::{Builtin, Graph, Item, Measure, Node, NodeId, Operator, Reduction, RoutePart, Type};
pub use statement::{
    GridStatement, History, Loop, Outside, ReadTarget, Rule, Schedule, Size, Statement, StatementKind, Unit,
};

use crate::grid::Legend;
use crate::span::Span;

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub graph: Graph,
    pub variables: Vec<Variable>,
    /// The cells of the program's one grid, if it has a `grid` statement.
    pub legend: Option<Legend>,
    pub body: Vec<Statement>,
    /// The root of each expansion of a definition without parameters, with the definition's name.
    pub names: Vec<(NodeId, String)>,
}

/// An index into [`Program::variables`]. Each declaration has its own, as has each expansion of a list builder's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VariableId(pub u32);

impl VariableId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// As users would write it: `rows`, or `melt.rounds` for a part of a history.
    pub name: String,
    pub value_type: Type,
    pub span: Span,
}
