//! What a program does with each thing that it reads.

use rustc_hash::FxHashMap;

use crate::ir::{GridStatement, NodeId, VariableId};
use crate::span::Span;

/// What a number is for. Where it has several uses, the one that comes last here decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Plain,
    /// It is written to a cell.
    Cell,
    /// It goes into a coordinate somehow.
    NearCoordinate {
        axis: usize,
        origin: i64,
    },
    /// `origin` is the number that stands for the first cell along the axis.
    Coordinate {
        axis: usize,
        origin: i64,
    },
    /// It counts records, or the rounds of a loop that reads.
    Count,
    /// It counts the rounds of a loop that holds the grid.
    Cases,
    /// Bit `k` is set if it goes into the size of axis `k`.
    Size {
        axes: u16,
    },
}

#[derive(Clone, Copy)]
pub enum Sentinel {
    /// The loop ends when the condition has this truth.
    When(NodeId, bool),
    /// Nothing but what is read can end the loop, and it is not plain how.
    Unknown,
}

/// One name of a `read`.
pub struct Site {
    pub name: String,
    pub span: Span,
    pub variable: VariableId,
    pub is_list: bool,
    pub role: Role,
    /// The first site of its statement.
    pub leader: usize,
    /// The sites whose numbers say how often it is read.
    pub counted_by: Vec<usize>,
    /// The parts of `require`s that can be judged once it is read.
    pub conditions: Vec<NodeId>,
    /// For a leader, how its statement's numbers end the loop around it.
    pub sentinel: Option<Sentinel>,
    /// Whether that loop holds the grid.
    pub starts_case: bool,
}

#[derive(Default)]
pub struct Survey {
    /// In the program's order.
    pub sites: Vec<Site>,
    pub grid: Option<GridStatement>,
    /// Whether the grid is made in a loop.
    pub has_cases: bool,
    /// The sites whose numbers say how often it is made.
    pub grid_counted_by: Vec<usize>,
    /// The parts of `require`s that can be judged once the grid is read.
    pub grid_conditions: Vec<NodeId>,
    /// The variables that are set once, each with its value.
    pub definitions: FxHashMap<VariableId, NodeId>,
}

impl Survey {
    pub fn site_at(&self, span: Span) -> Option<&Site> {
        self.sites.get(self.sites.binary_search_by_key(&span, |site| site.span).ok()?)
    }

    pub(super) fn site_of(&self, variable: VariableId) -> Option<usize> {
        self.sites.iter().position(|site| site.variable == variable)
    }
}
