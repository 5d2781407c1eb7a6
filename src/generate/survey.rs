//! What a program does with each thing that it reads.

use rustc_hash::{FxHashMap, FxHashSet};

use super::demand::Demand;
use super::tape::Entry;
use super::wording::Wording;
use crate::ir::{GridStatement, Node, NodeId, Operator, Program, VariableId};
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
    pub index: usize,
    pub name: String,
    pub span: Span,
    pub variable: VariableId,
    pub is_list: bool,
    /// Whether it reads a text of any sort.
    pub is_word: bool,
    pub may_hold_blanks: bool,
    pub wording: Wording,
    pub role: Role,
    /// The first site of its statement.
    pub leader: usize,
    /// The first site of the nearest loop around it.
    pub loop_start: Option<usize>,
    /// The sites whose numbers say how often it is read.
    pub counted_by: Vec<usize>,
    /// The parts of `require`s that can be judged once it is read.
    pub conditions: Vec<NodeId>,
    /// For a leader, how its statement's numbers end the loop around it.
    pub sentinel: Option<Sentinel>,
    /// Whether that loop holds the grid.
    pub starts_case: bool,
}

impl Site {
    /// Whether what it reads has no say in how much else is read.
    pub fn is_free(&self) -> bool {
        self.is_word || self.role < Role::Count
    }
}

/// What an expression depends on.
#[derive(Default)]
pub struct Sources {
    /// In order.
    pub sites: Vec<usize>,
    pub sees_cells: bool,
    /// Whether it can tell apart the values of one kind.
    pub sees_values: bool,
    /// Whether it uses a variable that is assigned, and so may depend on more.
    pub is_incomplete: bool,
}

#[derive(Default)]
pub struct Survey {
    /// In the program's order.
    pub sites: Vec<Site>,
    pub grid: Option<GridStatement>,
    /// Whether the grid is made in a loop.
    pub has_cases: bool,
    /// Whether a `read` has `[?]`.
    pub has_open_records: bool,
    /// Whether release 1.0 could run the program, so that each seed must go on giving what it gave there.
    pub is_pinned: bool,
    /// The sites whose numbers say how often it is made.
    pub grid_counted_by: Vec<usize>,
    /// The parts of `require`s that can be judged once the grid is read.
    pub grid_conditions: Vec<NodeId>,
    /// The variables that are set once, each with its value.
    pub definitions: FxHashMap<VariableId, NodeId>,
    /// What each variable that is not read gets its first value from.
    pub origins: FxHashMap<VariableId, NodeId>,
    pub assigned: FxHashSet<VariableId>,
    /// What the program would need of the grid in order not to fault, if it looked at every cell that it names.
    pub single_cells: Vec<Demand>,
}

impl Survey {
    pub fn site_at(&self, span: Span) -> Option<&Site> {
        self.sites.get(self.sites.binary_search_by_key(&span, |site| site.span).ok()?)
    }

    /// Whether the entry may change without changing what else is read.
    pub(super) fn is_free(&self, entry: &Entry) -> bool {
        !entry.is_sentinel && entry.item.parts() > 0 && self.site_at(entry.span).is_none_or(Site::is_free)
    }

    pub(super) fn site_named(&self, name: &str) -> Option<&Site> {
        self.sites.iter().find(|site| site.name == name)
    }

    /// The node, or what it stands for if it is a variable that is set once.
    pub(super) fn resolve<'a>(&self, program: &'a Program, mut id: NodeId) -> &'a Node {
        while let Operator::Variable(variable) = program.graph[id].operator
            && let Some(&definition) = self.definitions.get(&variable)
        {
            id = definition;
        }
        &program.graph[id]
    }

    pub(super) fn site_of(&self, variable: VariableId) -> Option<usize> {
        self.sites.iter().position(|site| site.variable == variable)
    }

    pub(super) fn sources(&self, program: &Program, root: NodeId) -> Sources {
        let mut sources = Sources::default();
        let mut pending = vec![root];
        let mut seen = FxHashSet::default();
        while let Some(id) = pending.pop() {
            if !seen.insert(id) {
                continue;
            }
            match &program.graph[id].operator {
                Operator::Variable(variable) => {
                    sources.sites.extend(self.site_of(*variable));
                    sources.is_incomplete |= self.assigned.contains(variable);
                    pending.extend(self.origins.get(variable));
                }
                Operator::Kind(_) => sources.sees_cells = true,
                Operator::Value => {
                    sources.sees_cells = true;
                    sources.sees_values = true;
                }
                other => pending.extend(other.operands()),
            }
        }
        sources.sites.sort_unstable();
        sources.sites.dedup();
        sources
    }
}

/// The conditions that `and` joins, in order.
pub fn parts(program: &Program, condition: NodeId) -> Vec<NodeId> {
    let mut parts = Vec::new();
    let mut pending = vec![condition];
    let mut seen = FxHashSet::default();
    while let Some(part) = pending.pop() {
        match program.graph[part].operator {
            Operator::And { left, right } => {
                pending.extend([right, left].into_iter().filter(|&operand| seen.insert(operand)));
            }
            _ => parts.push(part),
        }
    }
    parts
}
