//! From a checked program to the plan that runs: equal subexpressions shared, rewrites applied, and each operator's
//! and loop's dependencies worked out. Nothing here touches a cell.

#![deny(clippy::wildcard_enum_match_arm)]

mod areas;
mod assignments;
mod cost;
mod dependencies;
mod describe;
pub mod explorations;
mod forecast;
mod growth;
mod loops;
mod lower;
mod overwrites;
mod palette;
mod patterns;
mod questions;
mod recurrences;
mod routines;
mod sideways;
mod sizes;
mod spreading;
mod strategy;

use rustc_hash::FxHashMap;

pub use areas::Area;
pub use assignments::last_resort;
pub use dependencies::Usage;
pub use forecast::built_in;
pub use growth::Growth;
pub use loops::LoopPlan;
pub use overwrites::{Operation, Overwrite};
pub use questions::{Question, Selector};
pub use routines::ScalarTotal;
pub use spreading::Spreading;
pub use strategy::{is_fused, is_stencil, operator_name, precedes_stencil};

use crate::grid::{Encoding, Legend};
use crate::ir::{self, Graph, NodeId, Operator, Statement, Variable};

#[derive(Debug)]
pub struct Plan {
    pub graph: Graph,
    /// For each node.
    pub usage: Vec<Usage>,
    pub variables: Vec<Variable>,
    /// The nodes that parameterless `def`s name.
    pub names: FxHashMap<NodeId, String>,
    pub legend: Option<Legend>,
    /// How the grid is stored.
    pub encoding: Encoding,
    pub body: Vec<Statement>,
    pub parameters: Vec<ir::Parameter>,
    /// For each `Loop` statement, by its id.
    pub loops: FxHashMap<usize, LoopPlan>,
    pub patterns: patterns::Patterns,
    pub growth: Option<Growth>,
    pub optimized: bool,
    /// Whether the grid is a window on an endless plane.
    pub is_growing: bool,
}

impl Plan {
    pub fn new(program: &ir::Program, optimized: bool) -> Self {
        let lowered = lower::lower(program, optimized);
        let mut plan = Self {
            usage: dependencies::analyze(&lowered.graph, &lowered.body, optimized),
            encoding: palette::encoding(program.legend.as_ref(), &lowered.graph),
            graph: lowered.graph,
            variables: program.variables.clone(),
            names: lowered.names,
            legend: program.legend.clone(),
            body: lowered.body,
            parameters: program.parameters.clone(),
            loops: FxHashMap::default(),
            is_growing: program.is_growing(),
            patterns: patterns::Patterns::default(),
            growth: None,
            optimized,
        };
        if optimized {
            sizes::rewrite(&mut plan);
        }
        if plan.is_growing {
            plan.growth = Some(growth::analyze(&mut plan, lowered.places));
        }
        plan.patterns = patterns::Patterns::find(&plan);
        plan.drop_written_floods();
        plan.loops = loops::analyze(&plan);
        plan
    }

    /// The longest chain of operands plus that of blocks, which bounds the recursion of whatever walks the plan.
    pub fn depth(&self) -> usize {
        self.usage.iter().map(|usage| usage.depth).max().unwrap_or(0) + dependencies::nesting(&self.body)
    }

    /// Whether the grid has two axes, and neither wraps.
    pub fn is_flat(&self) -> bool {
        self.legend.as_ref().is_some_and(|legend| legend.dimensions == 2) && !self.wraps()
    }

    pub fn wraps(&self) -> bool {
        self.grid().is_some_and(|grid| !grid.wrap.is_empty())
    }

    pub fn has_outside(&self) -> bool {
        self.grid().is_some_and(|grid| grid.outside.is_some())
    }

    fn grid(&self) -> Option<&ir::GridStatement> {
        let ir::StatementKind::Grid(grid) = &self.grid_statement()?.kind else { unreachable!("it is the grid's") };
        Some(grid)
    }

    /// A program has at most one.
    pub fn grid_statement(&self) -> Option<&Statement> {
        fn within(block: &[Statement]) -> Option<&Statement> {
            block.iter().find_map(|statement| {
                if matches!(statement.kind, ir::StatementKind::Grid(_)) {
                    return Some(statement);
                }
                statement.blocks().find_map(within)
            })
        }
        within(&self.body)
    }

    pub fn is_padded(&self) -> bool {
        self.grid().and_then(|grid| grid.outside).is_some_and(|outside| outside.padding.is_some())
    }

    /// The number or truth that a node is everywhere, if it is written as a literal.
    pub fn literal(&self, id: NodeId) -> Option<i64> {
        let operator = &self.graph[id].operator;
        if let Operator::Spread(plain) = *operator {
            return self.literal(plain);
        }
        if let Operator::Truth(truth) = *operator {
            return Some(truth.into());
        }
        if let Operator::Number(number) = *operator { Some(number) } else { None }
    }

    /// Whether a `Links` node has neither `stride` nor `past`.
    pub fn are_steps(&self, links: NodeId) -> bool {
        let clauses = self.graph.clauses(links);
        self.literal(clauses.stride) == Some(1) && self.literal(clauses.past) == Some(0)
    }

    /// Whether a `Links` node is its neighbourhood and nothing more.
    pub fn are_plain(&self, links: NodeId) -> bool {
        let clauses = self.graph.clauses(links);
        self.are_steps(links) && self.literal(clauses.keep) == Some(1) && self.literal(clauses.toll) == Some(0)
    }
}
