//! Statements: a tree whose expressions point into the graph.

use super::operands::{Operands, with_operands, without_operands};
use super::{Form, NodeId, PatternPiece, ReadTarget, Records, VariableId};
use crate::span::Span;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Statement {
    pub kind: StatementKind,
    /// For a statement with a block, only its head.
    pub span: Span,
}

// The statements of a block are not operands of the statement that holds them.
without_operands!(Statement, History);

with_operands! {
    pub enum StatementKind {
        Read { records: Records, targets: Vec<ReadTarget>, pattern: Option<Vec<PatternPiece>> },
        /// The grid with its `outside` and `wrap`. A declared list of offsets follows as a `Let`.
        Grid(Box<GridStatement>),
        Require { condition: NodeId, message: Option<NodeId> },
        Let { variable: VariableId, value: NodeId },
        Assign { variable: VariableId, value: NodeId },
        /// Changes what lies at the end of a path into a variable.
        SetItem { variable: VariableId, path: Vec<Access>, value: NodeId },
        /// Declares a field or region whose `value` reads the variable itself in other cells.
        Solve { variable: VariableId, value: NodeId },
        Print(Vec<NodeId>),
        If { condition: NodeId, then: Vec<Statement>, otherwise: Vec<Statement> },
        For { variable: VariableId, items: NodeId, body: Vec<Statement> },
        Break,
        Continue,
        Suppose(Vec<Statement>),
        /// Offers a move to the nearest exploration, with a value for each variable of its state.
        Go { cost: NodeId, state: Vec<NodeId> },
        /// A step that changes one cell, to a number. Only the planner makes this.
        Poke { coordinates: Vec<NodeId>, value: NodeId },
        /// One round. A `step` or `erode` with a schedule or a history is a `Loop` around this.
        Step(Vec<Rule>),
        /// One round, as the field of every cell's next value. The planner turns each `Step` into this.
        Write(NodeId),
        Loop(Box<Loop>),
        Slide { region: NodeId, through: NodeId, offset: Vec<NodeId> },
        Reshape(Reshaping),
    }
}

with_operands! {
    /// One pair of brackets in the target of an assignment.
    pub enum Access {
        /// An item of a list, or a part of a point.
        Index(NodeId),
        /// A cell of a field or region, by its coordinates.
        Cell(Vec<NodeId>),
    }
}

with_operands! {
    pub enum Reshaping {
        /// One count an axis.
        Tile(Vec<NodeId>),
        /// One count an axis.
        Stretch(Vec<NodeId>),
        RotateLeft,
        RotateRight,
        Transpose,
        /// The numbers of the axes, which may repeat.
        Flip(Vec<NodeId>),
    }
}

with_operands! {
    pub struct GridStatement {
        pub sizes: Vec<Size>,
        /// A number or a list of numbers. Without it the grid is read.
        pub filled: Option<NodeId>,
        pub form: Option<Form>,
        pub until_blank: bool,
        pub outside: Option<Outside>,
        /// The axes that wrap, as numbers.
        pub wrap: Vec<NodeId>,
    }
}

with_operands! {
    #[derive(Copy)]
    pub struct Size {
        /// `None` for `?`.
        pub value: Option<NodeId>,
        pub span: Span,
    }
}

with_operands! {
    /// Both numbers may look at the grid, which they see before it is padded and with nothing outside it.
    #[derive(Copy)]
    pub struct Outside {
        pub value: NodeId,
        pub padding: Option<NodeId>,
        pub is_growing: bool,
        /// If the grid grows, its default neighbourhood as a list, which sets the margin.
        pub neighborhood: Option<NodeId>,
    }
}

with_operands! {
    #[derive(Copy)]
    pub struct Rule {
        /// A region; the `And` of the rule's region and its `when` condition if it has one.
        pub region: NodeId,
        pub has_condition: bool,
        /// A field.
        pub value: NodeId,
    }
}

with_operands! {
    pub struct Loop {
        /// Tells it from every other loop, also from one that is the same text in another use of a definition.
        pub id: usize,
        pub schedule: Schedule,
        pub history: History,
        pub body: Vec<Statement>,
    }
}

with_operands! {
    #[derive(Copy)]
    pub enum Schedule {
        UntilBreak,
        Times(NodeId),
        UntilStable,
        Until(NodeId),
        UntilRepeated,
    }
}

impl Schedule {
    pub fn stops_when_idle(self) -> bool {
        matches!(self, Self::UntilStable | Self::Until(_))
    }
}

/// The variables that a loop sets as it ends: one for each part of its history that the program reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct History {
    pub rounds: Option<VariableId>,
    pub last: Option<VariableId>,
    pub time: Option<VariableId>,
    pub changes: Option<VariableId>,
    pub stable: Option<VariableId>,
    pub period: Option<VariableId>,
}

impl History {
    pub fn variables(&self) -> impl Iterator<Item = VariableId> {
        [self.rounds, self.last, self.time, self.changes, self.stable, self.period].into_iter().flatten()
    }
}

/// The body of both ways to borrow a statement's blocks.
macro_rules! blocks {
    ($kind:expr, $($borrow:tt)*) => {{
        use StatementKind::*;
        match $kind {
            If { then, otherwise, .. } => [Some(then), Some(otherwise)],
            For { body, .. } | Suppose(body) => [Some(body), None],
            Loop(inner) => [Some($($borrow)* inner.body), None],
            Read { .. } | Grid(_) | Require { .. } | Let { .. } | Assign { .. } | SetItem { .. } | Print(_) | Break
            | Step(_) | Write(_) | Slide { .. } | Reshape(_) | Solve { .. } | Continue | Go { .. } | Poke { .. } => [None, None],
        }
    }};
}

impl Statement {
    /// Visits the statement's own expressions, and not those of its blocks.
    pub fn for_each_node(&self, mut visit: impl FnMut(NodeId)) {
        self.kind.each(&mut visit);
    }

    pub fn for_each_node_mut(&mut self, mut visit: impl FnMut(&mut NodeId)) {
        self.kind.each_mut(&mut visit);
    }

    pub fn blocks(&self) -> impl Iterator<Item = &[Self]> {
        blocks!(&self.kind, &).into_iter().flatten().map(Vec::as_slice)
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut [Self]> {
        blocks!(&mut self.kind, &mut).into_iter().flatten().map(Vec::as_mut_slice)
    }
}

/// Every statement of a body and of the blocks inside it, in the order of the text.
pub fn flatten(body: &[Statement]) -> Vec<&Statement> {
    let mut all = Vec::new();
    let mut pending: Vec<&Statement> = body.iter().rev().collect();
    while let Some(statement) = pending.pop() {
        all.push(statement);
        let first = pending.len();
        pending.extend(statement.blocks().flatten());
        pending[first..].reverse();
    }
    all
}

/// Visits every statement of a body and of the blocks inside it.
pub fn for_each_statement(body: &mut [Statement], visit: &mut dyn FnMut(&mut Statement)) {
    let mut pending = vec![body];
    while let Some(body) = pending.pop() {
        for statement in body {
            visit(statement);
            pending.extend(statement.blocks_mut());
        }
    }
}
