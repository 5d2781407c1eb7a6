//! Statements: a tree whose expressions point into the graph.

use super::{NodeId, VariableId};
use crate::span::Span;

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    /// For a statement with a block, only its head.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    /// With a count, that many records, and each target is a list.
    Read {
        targets: Vec<ReadTarget>,
        count: Option<NodeId>,
    },
    /// The grid with its `outside` and `wrap`. A declared list of offsets follows as a `Let` of a flat list.
    Grid(Box<GridStatement>),
    Require {
        condition: NodeId,
        message: Option<NodeId>,
    },
    Let {
        variable: VariableId,
        value: NodeId,
    },
    Assign {
        variable: VariableId,
        value: NodeId,
    },
    SetItem {
        variable: VariableId,
        index: NodeId,
        value: NodeId,
    },
    Print(Vec<NodeId>),
    If {
        condition: NodeId,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    For {
        variable: VariableId,
        items: NodeId,
        body: Vec<Statement>,
    },
    Break,
    /// One round. A `step` or `erode` with a schedule or a history is a `Loop` around this.
    Step(Vec<Rule>),
    /// One round, as the field of every cell's next value. The planner turns each `Step` into this.
    Write(NodeId),
    Loop(Box<Loop>),
    Slide {
        region: NodeId,
        offset: Vec<NodeId>,
        through: NodeId,
    },
    Tile(Vec<NodeId>),
}

#[derive(Clone, Debug)]
pub struct ReadTarget {
    pub variable: VariableId,
    pub unit: Unit,
    /// The least and greatest number allowed.
    pub range: Option<(NodeId, NodeId)>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Number,
    Word,
}

#[derive(Clone, Debug)]
pub struct GridStatement {
    pub sizes: Vec<Size>,
    /// A number or a list of numbers. Without it the grid is read.
    pub filled: Option<NodeId>,
    pub outside: Option<Outside>,
    /// The axes that wrap, as numbers.
    pub wrap: Vec<NodeId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Size {
    /// `None` for `?`.
    pub value: Option<NodeId>,
    pub span: Span,
}

/// Both numbers may look at the grid, which they see before it is padded and with nothing outside it.
#[derive(Clone, Copy, Debug)]
pub struct Outside {
    pub value: NodeId,
    pub padding: Option<NodeId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Rule {
    /// A region; the `And` of the rule's region and its `when` condition if it has one.
    pub region: NodeId,
    /// A field.
    pub value: NodeId,
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub schedule: Schedule,
    pub history: History,
    pub body: Vec<Statement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schedule {
    UntilBreak,
    Times(NodeId),
    UntilStable,
    Until(NodeId),
    UntilRepeated,
}

/// The variables that a loop sets as it ends: one for each part of its history that the program reads.
#[derive(Clone, Copy, Debug, Default)]
pub struct History {
    pub rounds: Option<VariableId>,
    pub last: Option<VariableId>,
    pub time: Option<VariableId>,
    pub changes: Option<VariableId>,
    pub stable: Option<VariableId>,
    pub period: Option<VariableId>,
}
