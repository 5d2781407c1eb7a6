//! A checked program: names resolved, definitions expanded, every expression typed.
//!
//! The checker builds it, the planner rewrites it, and the engine runs the result.

#![deny(clippy::wildcard_enum_match_arm)]

mod effects;
mod exploration;
mod node;
mod operands;
mod operator;
mod reading;
mod statement;
mod types;

pub use effects::{Effects, Slot};
pub use exploration::{Exploration, Finding, StateList, States};
pub use node::{Graph, Node, NodeId};
pub use operator::{Builtin, LinkClauses, Measure, Operator, Reduction, RoutePart, Way};
pub use reading::{Form, PatternPiece, ReadTarget, Records, Unit};
pub use statement::{
    Access, GridStatement, History, Loop, Outside, Reshaping, Rule, Schedule, Size, Statement, StatementKind, flatten,
    for_each_statement,
};
pub use types::{Item, Type};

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
    pub parameters: Vec<Parameter>,
}

/// A number that a run may replace.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub default: i64,
}

impl Program {
    /// Whether its grid is a window on an endless plane.
    pub fn is_growing(&self) -> bool {
        let grows = |grid: &GridStatement| grid.outside.is_some_and(|outside| outside.is_growing);
        flatten(&self.body).iter().any(|statement| matches!(&statement.kind, StatementKind::Grid(grid) if grows(grid)))
    }

    /// Every statement, also those of searches.
    pub fn statements(&self) -> Vec<&Statement> {
        let mut all = flatten(&self.body);
        for node in &self.graph.nodes {
            if let Operator::Explore(exploration) = &node.operator {
                all.extend(exploration.statements());
            }
        }
        all
    }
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
