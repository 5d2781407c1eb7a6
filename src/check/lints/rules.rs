//! Rules that an earlier rule always pre-empts, and what a rule can change.

use rustc_hash::FxHashMap;

use super::Linter;
use crate::diagnostics::Lint;
use crate::grid::Kind;
use crate::ir::{NodeId, Operator, Program, Rule, Statement, StatementKind};
use crate::span::Span;

impl<'l> Linter<'l, '_> {
    /// The conditions that must all hold for the rule to apply.
    fn conditions(&mut self, rule: &Rule) -> Vec<NodeId> {
        let joins = |operator: &Operator| matches!(operator, Operator::And { .. } | Operator::Spread(_));
        let mut conditions = self.reach([rule.region], |node| joins(&node.operator));
        conditions.retain(|&node| {
            let operator = &self.node(node).operator;
            !joins(operator) && !matches!(operator, Operator::Cells | Operator::Truth(true))
        });
        conditions
    }

    pub(super) fn kind(&self, node: NodeId) -> Option<&'l Kind> {
        let Operator::Kind(kind) = self.node(node).operator else { return None };
        // Comparing two kinds takes the product of their lengths.
        Some(&self.program.legend.as_ref()?.kinds[kind]).filter(|kind| kind.values.len() <= 16)
    }

    pub(super) fn rule_span(&self, step: &Statement, index: usize) -> Span {
        self.rule_spans[self.rule_spans.partition_point(|rule| rule.start < step.span.start) + index]
    }

    pub(super) fn pre_empted_rules(&mut self, statements: &[&Statement]) {
        let mut classes = None;
        for statement in statements {
            let StatementKind::Step(rules) = &statement.kind else { continue };
            if rules.len() < 2 {
                continue;
            }
            let classes = classes.get_or_insert_with(|| equal_nodes(self.program));
            let conditions: Vec<Vec<NodeId>> = rules.iter().map(|rule| self.conditions(rule)).collect();
            let total: usize = conditions.iter().map(|conditions| conditions.len() + 1).sum();
            if !self.spend(total.saturating_mul(total)) {
                return;
            }
            for later in 1..rules.len() {
                let implies = |known: NodeId, needed: NodeId| {
                    classes[known.index()] == classes[needed.index()]
                        || self.kind(known).zip(self.kind(needed)).is_some_and(|(inner, outer)| contains(outer, inner))
                };
                let is_implied = |&needed: &NodeId| conditions[later].iter().any(|&known| implies(known, needed));
                if let Some(earlier) = (0..later).find(|&earlier| conditions[earlier].iter().all(is_implied)) {
                    self.problems.report(
                        self.rule_span(statement, later),
                        Lint::PreEmpted { earlier: self.rule_span(statement, earlier) },
                    );
                }
            }
        }
    }

    /// Whether the rule can move a cell into or out of the kind.
    pub(super) fn can_change(&mut self, rule: &Rule, kind: &Kind) -> bool {
        let conditions = self.conditions(rule);
        let mut sources = conditions.iter().filter_map(|&condition| self.kind(condition));
        let (could_leave, could_enter) =
            (sources.clone().all(|source| source.overlaps(kind)), !sources.any(|source| contains(kind, source)));
        if let Operator::Spread(value) = self.node(rule.value).operator
            && let Operator::Number(number) = self.node(value).operator
        {
            return if kind.holds(number) { could_enter } else { could_leave };
        }
        true
    }
}

fn contains(outer: &Kind, inner: &Kind) -> bool {
    inner
        .values
        .iter()
        .all(|part| outer.values.iter().any(|whole| whole.contains(part.start()) && whole.contains(part.end())))
}

/// For each node, the first that computes the same thing in the same way.
fn equal_nodes(program: &Program) -> Vec<usize> {
    let mut first = FxHashMap::default();
    let mut classes: Vec<usize> = Vec::with_capacity(program.graph.nodes.len());
    for (index, node) in program.graph.nodes.iter().enumerate() {
        let mut operator = node.operator.clone();
        operator.for_each_operand_mut(|operand| *operand = NodeId(classes[operand.index()] as u32));
        classes.push(*first.entry(operator).or_insert(index));
    }
    classes
}
