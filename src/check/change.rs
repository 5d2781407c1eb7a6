//! Statements that change the grid, and the loops around them.

use super::checker::{Checker, Value, nodes, with_stack};
use super::enclosures::Enclosure;
use super::names::Meaning;
use super::symbols::Namespace;
use super::world::World;
use crate::diagnostics::{Role, WorldProblem};
use crate::ir::{self, History, Loop, Operator, StatementKind, Type};
use crate::span::Span;
use crate::syntax::tree::{Change, ChangeBody, Expression, ExpressionKind, Name, Rule, Schedule};

pub struct LoopHistory {
    pub name: Span,
    pub id: usize,
    /// The span of the loop's statement in the checked program.
    pub head: Span,
    pub has_grid: bool,
    pub has_period: bool,
    /// The parts that have been named so far.
    pub parts: History,
}

impl<'a> Checker<'a> {
    pub fn change(&mut self, change: &'a Change<'a>, span: Span) -> Option<StatementKind> {
        let head = change.head;
        let schedule = match &change.schedule {
            Some(Schedule::Times(count)) => self.root_as(count, Type::Number, "times").map(ir::Schedule::Times),
            Some(Schedule::Until(condition)) => self.root_as(condition, Type::Truth, "until").map(ir::Schedule::Until),
            Some(Schedule::UntilStable) => Some(ir::Schedule::UntilStable),
            Some(Schedule::UntilRepeated) => Some(ir::Schedule::UntilRepeated),
            None if matches!(change.body, ChangeBody::Repeat(_)) => Some(ir::Schedule::UntilBreak),
            None => Some(ir::Schedule::Times(self.number(1, head).node)),
        };
        let step = |rules| vec![ir::Statement { kind: StatementKind::Step(rules), span: head }];
        let body = match &change.body {
            ChangeBody::Repeat(body) => {
                let enclosure = if change.history.is_some() { Enclosure::NamedLoop } else { Enclosure::Loop };
                Some(self.enclosed(enclosure, head, body))
            }
            ChangeBody::Step(rules) => self.live(head).and(self.each(rules, Self::rule)).map(step),
            ChangeBody::Erode { from, to, condition } => {
                self.erode(*from, *to, condition, head).map(|rule| step(vec![rule]))
            }
        };
        let id = self.loop_count;
        self.loop_count += 1;
        if let Some(name) = change.history {
            self.declare(name, Role::History, self.rest_of_block(span.end), Meaning::History(self.histories.len()));
            self.histories.push(LoopHistory {
                name: name.span,
                id,
                head,
                has_grid: !matches!(self.world, World::Absent) || self.missing_grid_reported,
                has_period: matches!(change.schedule, Some(Schedule::UntilRepeated)),
                parts: History::default(),
            });
        } else if change.schedule.is_none() && !matches!(change.body, ChangeBody::Repeat(_)) {
            return body?.pop().map(|step| step.kind);
        }
        Some(StatementKind::Loop(Box::new(Loop { id, schedule: schedule?, history: History::default(), body: body? })))
    }

    /// What a rule or `value[p] =` writes, where a kind is its first value, also as a branch of an `if`.
    pub fn written_value(&mut self, expression: &'a Expression<'a>) -> Option<Value> {
        match &*expression.kind {
            ExpressionKind::Parenthesized(_) | ExpressionKind::If { .. } => self.written_branch(expression, true),
            _ => self.cell_value(expression),
        }
    }

    fn written_branch(&mut self, expression: &'a Expression<'a>, is_whole: bool) -> Option<Value> {
        let value = match &*expression.kind {
            ExpressionKind::Parenthesized(inner) => self.written_branch(inner, is_whole),
            ExpressionKind::If { condition, then, otherwise } => {
                let condition = self.expression(condition).and_then(|condition| self.logical(condition, "if"));
                let [then, otherwise] = [then, otherwise].map(|side| with_stack(|| self.written_branch(side, false)));
                self.choose(condition?, then?, otherwise?, expression.span)
            }
            ExpressionKind::Name(name) if self.names_kind(*name) => self.cell_value(expression),
            _ if is_whole => self.cell_value(expression),
            _ => self.expression(expression),
        };
        Some(value?.at(expression.span))
    }

    fn names_kind(&self, name: Name<'a>) -> bool {
        let symbol = self.symbols.find(Namespace::Value, name.text, name.span.start);
        symbol.is_some_and(|symbol| matches!(self.meanings[symbol], Meaning::Kind(_)))
    }

    fn rule(&mut self, rule: &'a Rule<'a>) -> Option<ir::Rule> {
        self.rule_spans.push(rule.region.span.to(rule.condition.as_ref().unwrap_or(&rule.value).span));
        let region = self.place(&rule.region, "the left side of a rule");
        let value = self.written_value(&rule.value).and_then(|value| {
            self.refuse_outside_legend(value);
            self.fit(value, Type::Field, "a rule's value")
        });
        self.guarded_rule(region, value, rule.condition.as_ref())
    }

    fn guarded_rule(
        &mut self,
        region: Option<Value>,
        value: Option<Value>,
        condition: Option<&'a Expression<'a>>,
    ) -> Option<ir::Rule> {
        let mut region = region;
        if let Some(condition) = condition {
            let condition = self.lower_as(condition, Type::Region, "when")?;
            self.root(condition);
            region = Some(self.add(
                Operator::And { left: region?.node, right: condition.node },
                Type::Region,
                region?.span.to(condition.span),
            ));
        }
        Some(ir::Rule { region: self.root(region?), has_condition: condition.is_some(), value: self.root(value?) })
    }

    fn erode(&mut self, from: Name<'a>, to: Name<'a>, condition: &'a Expression<'a>, head: Span) -> Option<ir::Rule> {
        self.rule_spans.push(head);
        self.live(head);
        let [from, to] = [from, to].map(|name| {
            let value = self.name(name)?.at(name.span);
            if self.kind_of(value).is_some() { Some(value) } else { self.fail(name.span, WorldProblem::NotAKind) }
        });
        let value = from.zip(to).and_then(|(from, to)| {
            if self.kinds_overlap(from, to)? {
                return self.fail(to.span, WorldProblem::ErodeOverlap { from: from.span });
            }
            let value = self.number(self.kind_of(to)?.first_value(), to.span);
            Some(self.spread(value))
        });
        self.guarded_rule(from, value, Some(condition))
    }

    pub fn slide(
        &mut self,
        region: &'a Expression<'a>,
        offset: &'a Expression<'a>,
        through: &'a Expression<'a>,
        span: Span,
    ) -> Option<StatementKind> {
        self.live(span);
        let (region, through) =
            (self.root_as(region, Type::Region, "slide"), self.root_as(through, Type::Region, "through"));
        let offset = self.expression(offset)?;
        let offset = nodes(&self.coordinates(&[offset], "an offset", offset.span)?);
        Some(StatementKind::Slide { region: region?, offset, through: through? })
    }
}
