//! A search over states.

use super::operands::{Operands, without_operands};
use super::{NodeId, Statement, VariableId, flatten, for_each_statement};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Exploration {
    /// The number in its [`Type::Exploration`](super::Type::Exploration).
    pub id: u32,
    pub state: Vec<VariableId>,
    /// What the built-in name `cost` reads.
    pub cost: VariableId,
    /// Declares the state's variables, and offers each first state by a `Go` that costs nothing.
    pub start: Vec<Statement>,
    pub goal: Option<NodeId>,
    pub body: Vec<Statement>,
    /// Whether the body can change the grid, which is then part of the state.
    pub holds_grid: bool,
    /// The lists that the program mentions.
    pub wanted: Vec<StateList>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Finding {
    Found,
    Cost,
    List(StateList),
}

/// A member such as `.path.x`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StateList {
    pub states: States,
    /// A position in [`Exploration::state`], or `None` for `cost`.
    pub variable: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum States {
    Path,
    Best,
    Goals,
    Seen,
}

without_operands!(Finding);

impl Exploration {
    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        flatten(&self.start).into_iter().chain(flatten(&self.body))
    }

    pub fn wants(&self, states: States) -> bool {
        self.wanted.iter().any(|list| list.states == states)
    }
}

/// Every expression in it is an operand, so whatever walks the graph sees what a search reads.
impl Operands for Exploration {
    fn each(&self, visit: &mut dyn FnMut(NodeId)) {
        self.goal.each(visit);
        self.statements().for_each(|statement| statement.for_each_node(&mut *visit));
    }

    fn each_mut(&mut self, visit: &mut dyn FnMut(&mut NodeId)) {
        self.goal.each_mut(visit);
        for block in [&mut self.start, &mut self.body] {
            for_each_statement(block, &mut |statement| statement.for_each_node_mut(&mut *visit));
        }
    }
}
