//! Warnings about a program that has no errors.

mod allow;
mod characters;
mod copies;
mod digits;
mod loops;
mod recurrences;
mod rules;
mod surprises;

pub use self::allow::{Allowances, without_allowed};
use super::symbols::Symbol;
use crate::diagnostics::{Lint, Problems, Role};
use crate::ir::{Node, NodeId, Operator, Program, Type, flatten};
use crate::span::Span;

pub struct Linter<'l, 's> {
    source: &'s str,
    program: &'l Program,
    symbols: &'l [Symbol],
    rule_spans: &'l [Span],
    problems: &'l mut Problems<'s>,
    /// Steps left for the lints whose work can grow faster than the program. They stop when it runs out.
    effort: usize,
}

pub fn lint<'s>(
    source: &'s str,
    program: &Program,
    symbols: &[Symbol],
    rule_spans: &[Span],
    problems: &mut Problems<'s>,
) {
    let mut linter = Linter { source, program, symbols, rule_spans, problems, effort: 1 << 21 };
    let statements = program.statements();
    linter.unused();
    linter.mistaken_digits(&statements);
    linter.hidden_coordinates();
    linter.pre_empted_rules(&statements);
    linter.loops(&statements);
    linter.unguarded_peeks(&statements);
    linter.surprises(&statements);
}

impl<'l> Linter<'l, '_> {
    fn node(&self, node: NodeId) -> &'l Node {
        &self.program.graph[node]
    }

    fn spend(&mut self, steps: usize) -> bool {
        self.effort = self.effort.saturating_sub(steps);
        self.effort > 0
    }

    /// The nodes that can be reached from the roots by way of nodes that `enter` accepts, each once.
    fn reach(&mut self, roots: impl IntoIterator<Item = NodeId>, enter: impl Fn(&Node) -> bool) -> Vec<NodeId> {
        let mut found = Vec::new();
        let mut seen = rustc_hash::FxHashSet::default();
        let mut pending: Vec<NodeId> = roots.into_iter().collect();
        while let Some(node) = pending.pop().filter(|_| self.spend(1)) {
            if seen.insert(node) {
                found.push(node);
                if enter(self.node(node)) {
                    pending.extend(self.node(node).operator.operands().into_iter().rev());
                }
            }
        }
        found
    }

    fn unused(&mut self) {
        for symbol in self.symbols {
            let can_go = matches!(symbol.role, Role::Variable | Role::Definition | Role::Function | Role::Neighborhood);
            if can_go && symbol.reads.is_empty() && !symbol.name.starts_with('_') {
                self.problems.report(symbol.span, Lint::Unused { role: symbol.role });
            }
        }
    }

    /// A comparison of the program's own `row` or `col`, standing where a region could.
    fn hidden_coordinates(&mut self) {
        const COORDINATES: [&str; 3] = ["col", "row", "layer"];
        let program = self.program;
        let Some(legend) = &program.legend else { return };
        let axis_of =
            |name: &str| legend.dimensions.checked_sub(1 + COORDINATES.iter().position(|&known| known == name)?);
        if !program.variables.iter().any(|variable| axis_of(&variable.name).is_some()) {
            return;
        }
        let wants_region = |node: &&Node| {
            node.value_type == Type::Region
                && matches!(node.operator, Operator::Spread(_) | Operator::And { .. } | Operator::Or { .. })
        };
        let truths = program.graph.nodes.iter().filter(wants_region).flat_map(|node| node.operator.operands());
        let is_operator = |node: &Node| {
            !node.value_type.is_cellwise()
                && matches!(
                    node.operator,
                    Operator::And { .. }
                        | Operator::Or { .. }
                        | Operator::Not(_)
                        | Operator::Compare { .. }
                        | Operator::Arithmetic { .. }
                )
        };
        let mut reported = Vec::new();
        for node in self.reach(truths, is_operator) {
            let Operator::Variable(variable) = self.node(node).operator else { continue };
            let variable = &program.variables[variable.index()];
            if let Some(axis) = axis_of(&variable.name).filter(|_| variable.value_type == Type::Number)
                && !reported.contains(&axis)
            {
                reported.push(axis);
                self.problems.report(self.node(node).span, Lint::HiddenCoordinate { declared: variable.span, axis });
            }
        }
    }
}
