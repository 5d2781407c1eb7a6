//! Variables that do not change with a loop although they should, or that change although they should not.

use rustc_hash::FxHashMap;

use super::{Linter, flatten};
use crate::diagnostics::Lint;
use crate::ir::{Loop, NodeId, Operator, Schedule, Statement, StatementKind, Type, VariableId};
use crate::number::Arithmetic;
use crate::span::Span;

impl Linter<'_, '_> {
    pub(super) fn loops(&mut self, statements: &[&Statement]) {
        // The regions and truths declared so far that are never assigned.
        let mut snapshots = FxHashMap::default();
        let assigned: rustc_hash::FxHashSet<VariableId> =
            statements.iter().filter_map(|statement| assigned(statement)).collect();
        for statement in statements {
            let (body, schedule) = match &statement.kind {
                StatementKind::Let { variable, value } if !assigned.contains(variable) => {
                    let node = self.node(*value);
                    // A plain copy of a kind has no other use than to remember it.
                    if matches!(node.value_type, Type::Region | Type::Truth)
                        && !matches!(node.operator, Operator::Kind(_))
                        && !self.is_wiped(*variable, statement)
                    {
                        snapshots.insert(*variable, (*value, statement.span));
                    }
                    continue;
                }
                StatementKind::For { body, .. } => (body, None),
                StatementKind::Loop(repeated) => (&repeated.body, Some(&**repeated)),
                _ => continue,
            };
            let inside = flatten(body);
            if !self.spend(inside.len()) {
                return;
            }
            let runs_once = |count| self.node(count).operator == Operator::Number(1);
            if !snapshots.is_empty()
                && !matches!(schedule, Some(&Loop { schedule: Schedule::Times(count), .. }) if runs_once(count))
            {
                self.stale_lets(&snapshots, &inside, schedule);
            }
            if let Some(Loop { schedule: Schedule::UntilStable | Schedule::UntilRepeated, .. }) = schedule {
                self.counters(body, &inside, statement.span);
            }
        }
    }

    /// Whether the next statement overwrites the variable's own cells, so that only the old ones can be meant.
    fn is_wiped(&self, variable: VariableId, declaration: &Statement) -> bool {
        let body = &self.program.body;
        let later = body[body.partition_point(|statement| statement.span.start <= declaration.span.start)..].iter();
        let next = later.take(8).find(|statement| !matches!(statement.kind, StatementKind::Let { .. }));
        let Some(Statement { kind: StatementKind::Step(rules), .. }) = next else { return false };
        rules.iter().any(|rule| self.node(rule.region).operator == Operator::Variable(variable))
    }

    fn stale_lets(
        &mut self,
        snapshots: &FxHashMap<VariableId, (NodeId, Span)>,
        inside: &[&Statement],
        repeated: Option<&Loop>,
    ) {
        let until =
            repeated.and_then(
                |repeated| if let Schedule::Until(condition) = repeated.schedule { Some(condition) } else { None },
            );
        let roots = inside.iter().flat_map(|statement| match &statement.kind {
            StatementKind::Step(rules) => rules.iter().flat_map(|rule| [rule.region, rule.value]).collect(),
            StatementKind::Let { value, .. } | StatementKind::Assign { value, .. } => vec![*value],
            StatementKind::If { condition, .. } => vec![*condition],
            StatementKind::For { items, .. } => vec![*items],
            StatementKind::Print(values) | StatementKind::Go { state: values, .. } => values.clone(),
            StatementKind::Slide { region, through, .. } => vec![*region, *through],
            _ => Vec::new(),
        });
        let in_until = self.reach(until, |_| true);
        for node in self.reach(roots.chain(until), |_| true) {
            let Operator::Variable(variable) = self.node(node).operator else { continue };
            let Some(&(value, declaration)) = snapshots.get(&variable) else { continue };
            if self.node(node).value_type == Type::Truth && !in_until.contains(&node) {
                continue;
            }
            if let Some(changed) = self.changer(value, inside) {
                let keyword = Span::new(declaration.start, declaration.start + "let".len());
                let name = self.program.variables[variable.index()].span;
                self.problems.report(name, Lint::StaleLet { keyword, used: self.node(node).span, changed });
            }
        }
    }

    /// The first of the statements that can change what the value reads from the grid.
    fn changer(&mut self, value: NodeId, statements: &[&Statement]) -> Option<Span> {
        for node in self.reach([value], |_| true) {
            let kind = self.kind(node);
            if kind.is_none() && self.node(node).operator != Operator::Value {
                continue;
            }
            self.spend(statements.len()).then_some(())?;
            let changed = statements.iter().find_map(|statement| match &statement.kind {
                StatementKind::Step(rules) => {
                    let changes = |rule| kind.is_none_or(|kind| self.can_change(rule, kind));
                    rules.iter().position(changes).map(|index| self.rule_span(statement, index))
                }
                StatementKind::Slide { region, through, .. } => {
                    let moves = |&part| self.kind(part).zip(kind).is_none_or(|(moved, kind)| moved.overlaps(kind));
                    [*region, *through].iter().any(moves).then_some(statement.span)
                }
                _ => None,
            });
            if changed.is_some() {
                return changed;
            }
        }
        None
    }

    /// `n = n + 1` in every round of a loop that waits for the variables to come to rest.
    fn counters(&mut self, body: &[Statement], inside: &[&Statement], head: Span) {
        if inside.iter().any(|statement| matches!(statement.kind, StatementKind::Break)) {
            return;
        }
        for statement in body {
            let StatementKind::Assign { variable, value } = statement.kind else { continue };
            let (sum, declared) = (self.node(value), self.program.variables[variable.index()].span);
            let is_counter = |part: NodeId| self.node(part).operator == Operator::Variable(variable);
            let is_step = |part: NodeId| match self.node(part).operator {
                Operator::Number(number) => number != 0 && number != crate::number::INF,
                Operator::List(ref items) => !items.is_empty(),
                _ => false,
            };
            let counts = match sum.operator {
                Operator::Arithmetic { operator: Arithmetic::Subtract, left, right } => {
                    is_counter(left) && is_step(right)
                }
                Operator::Arithmetic { operator: Arithmetic::Add, left, right }
                | Operator::Concatenate { left, right } => {
                    is_counter(left) && is_step(right) || is_step(left) && is_counter(right)
                }
                _ => false,
            };
            if counts
                && declared.start < head.start
                && self.spend(inside.len())
                && inside.iter().filter(|other| assigned(other) == Some(variable)).count() == 1
            {
                let name = &self.program.variables[variable.index()].name;
                self.problems.report(
                    Span::new(statement.span.start, statement.span.start + name.len()),
                    Lint::NeverSettles { head },
                );
            }
        }
    }
}

fn assigned(statement: &Statement) -> Option<VariableId> {
    match statement.kind {
        StatementKind::Assign { variable, .. } | StatementKind::SetItem { variable, .. } => Some(variable),
        _ => None,
    }
}
