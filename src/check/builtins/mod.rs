//! The built-in names: one table, from which calls are checked and the reference is written.

mod foreign;
mod lists;
mod lowering;
mod points;
mod reference;
mod table;

pub use self::foreign::foreign_name;
pub use self::table::BUILTINS;
use super::checker::{Checker, Value};
use super::searches::Clauses;
use super::symbols::Namespace;
use crate::ir::{self, NodeId, Operator, Type};
use crate::span::Span;

pub struct Builtin {
    pub name: &'static str,
    pub signature: &'static str,
    pub description: &'static str,
    /// Statements that follow [`table::EXAMPLE_GRID`].
    pub example: &'static str,
    /// What the example prints, given [`table::EXAMPLE_INPUT`].
    pub output: &'static str,
    pub(super) lowering: Lowering,
}

pub(super) enum Lowering {
    /// A name for an operator without operands.
    Leaf(Operator, Type),
    /// A name for an operator on the axis that it is named after.
    Axis(fn(NodeId) -> Operator, Type),
    Neighborhood(ir::Builtin),
    /// A name for a point, with its two parts.
    Direction(i64, i64),
    /// The cost of a search's state.
    Cost,
    /// A function that is one operator, with the types of its one parameter and of its result.
    Fixed(Type, fn(NodeId) -> Operator, Type),
    Custom(Arity, Extra, fn(&mut Checker<'_>, &Arguments<'_>) -> Option<Value>),
    /// It takes a list builder apart instead of evaluating it.
    Paint,
}

#[derive(Clone, Copy)]
pub(super) enum Arity {
    Exactly(usize),
    AtLeast(usize),
    /// So many arguments first, then so many for each axis of the grid.
    ByAxis {
        first: usize,
        each: usize,
    },
}

/// What may follow a function's argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extra {
    None,
    Within,
    Via,
    Links,
}

/// A call whose number of arguments is right.
pub(super) struct Arguments<'a> {
    pub name: &'a str,
    pub values: Vec<Value>,
    pub within: Option<Value>,
    pub clauses: Clauses,
    pub span: Span,
}

impl Builtin {
    /// Whether assigning it is more likely a try at changing the grid than a forgotten `let`.
    pub fn is_about_cells(&self) -> bool {
        matches!(self.lowering, Lowering::Leaf(..) | Lowering::Axis(..))
    }

    pub fn namespace(&self) -> Namespace {
        match self.lowering {
            Lowering::Leaf(..) | Lowering::Axis(..) | Lowering::Direction(..) | Lowering::Cost => Namespace::Value,
            Lowering::Neighborhood(_) => Namespace::Neighborhood,
            Lowering::Fixed(..) | Lowering::Custom(..) | Lowering::Paint => Namespace::Function,
        }
    }
}

pub fn find(namespace: Namespace, name: &str) -> Option<&'static Builtin> {
    BUILTINS.iter().find(|builtin| builtin.name == name && builtin.namespace() == namespace)
}
