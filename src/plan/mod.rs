//! From a checked program to the plan that runs: equal subexpressions shared, rewrites applied, and each operator's
//! and loop's dependencies worked out. Nothing here touches a cell.

mod assignments;
mod cost;
mod dependencies;
mod describe;
mod loops;
mod lower;
mod palette;
mod spreading;
mod strategy;

use rustc_hash::FxHashMap;

pub use assignments::last_resort;
pub use dependencies::{Facts, Slot};
pub use loops::LoopPlan;
pub use spreading::Spreading;
pub use strategy::{is_fused, operator_name, precedes_stencil};

use crate::grid::{Encoding, Legend};
use crate::ir::{self, Graph, NodeId, Operator, Statement, Variable};
use crate::span::Span;

#[derive(Debug)]
pub struct Plan {
    pub graph: Graph,
    /// For each node.
    pub facts: Vec<Facts>,
    pub variables: Vec<Variable>,
    /// The nodes that parameterless `def`s name.
    pub names: FxHashMap<NodeId, String>,
    pub legend: Option<Legend>,
    /// How the grid is stored.
    pub encoding: Encoding,
    pub body: Vec<Statement>,
    /// For each `Loop` statement, by its span.
    pub loops: FxHashMap<Span, LoopPlan>,
    pub optimized: bool,
}

impl Plan {
    pub fn new(program: &ir::Program, optimized: bool) -> Self {
        let lowered = lower::lower(program, optimized);
        let mut plan = Self {
            facts: dependencies::analyze(&lowered.graph, &lowered.body, optimized),
            encoding: palette::encoding(program.legend.as_ref(), &lowered.graph),
            graph: lowered.graph,
            variables: program.variables.clone(),
            names: lowered.names,
            legend: program.legend.clone(),
            body: lowered.body,
            loops: FxHashMap::default(),
            optimized,
        };
        plan.loops = loops::analyze(&plan);
        plan
    }

    /// The longest chain of operands plus that of blocks, which bounds the recursion of whatever walks the plan.
    pub fn depth(&self) -> usize {
        fn nesting(block: &[Statement]) -> usize {
            block.iter().flat_map(Statement::blocks).map(nesting).max().unwrap_or(0) + 1
        }
        self.facts.iter().map(|facts| facts.depth).max().unwrap_or(0) + nesting(&self.body)
    }

    /// Whether the grid has two axes, and neither wraps.
    fn is_flat(&self) -> bool {
        self.legend.as_ref().is_some_and(|legend| legend.dimensions == 2) && !self.wraps()
    }

    fn wraps(&self) -> bool {
        fn wraps(statement: &Statement) -> bool {
            matches!(&statement.kind, ir::StatementKind::Grid(grid) if !grid.wrap.is_empty())
                || statement.blocks().flatten().any(wraps)
        }
        self.body.iter().any(wraps)
    }

    /// The number or truth that a node is everywhere, if it is written as a literal.
    pub fn literal(&self, id: NodeId) -> Option<i64> {
        match self.graph[id].operator {
            Operator::Number(number) => Some(number),
            Operator::Truth(truth) => Some(truth.into()),
            Operator::Spread => self.literal(self.graph[id].operands[0]),
            _ => None,
        }
    }

    /// Whether a `Links` node has neither `stride` nor `past`.
    pub fn are_steps(&self, links: NodeId) -> bool {
        let operands = &self.graph[links].operands;
        self.literal(operands[1]) == Some(1) && self.literal(operands[2]) == Some(0)
    }

    /// Whether a `Links` node is its neighbourhood and nothing more.
    pub fn are_plain(&self, links: NodeId) -> bool {
        let operands = &self.graph[links].operands;
        self.are_steps(links) && self.literal(operands[3]) == Some(1) && self.literal(operands[4]) == Some(0)
    }
}
