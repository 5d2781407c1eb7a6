//! What a program says about its input.

use super::operands::{with_operands, without_operands};
use super::{NodeId, VariableId};
use crate::span::Span;

without_operands!(Unit, PatternPiece, Form);

with_operands! {
    /// How many times a `read` takes its names. Unless it is once, each target is a list.
    #[derive(Copy)]
    pub enum Records {
        One,
        Counted(NodeId),
        /// `[?]`
        UntilBlank,
    }
}

with_operands! {
    pub struct ReadTarget {
        pub variable: VariableId,
        pub unit: Unit,
        /// The least and greatest number allowed.
        pub range: Option<(NodeId, NodeId)>,
        /// The list of the texts that a word may be.
        pub choices: Option<NodeId>,
        pub span: Span,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    Number,
    Word,
    /// Only as the one target of a `read` without a pattern.
    Line,
    /// Only in a pattern.
    Text,
}

/// Each with its place in the program. An escape is a literal of its own, so two literals may follow each other.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PatternPiece {
    Literal {
        text: String,
        span: Span,
    },
    /// With a position in the statement's targets.
    Field {
        target: usize,
        span: Span,
    },
}

/// What follows `as` in a `grid` statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    List,
    Rle,
    Cells,
    Image,
    Npy,
}
