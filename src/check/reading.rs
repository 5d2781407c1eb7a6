//! The `read` statement.

use super::checker::Checker;
use super::names::Meaning;
use super::symbols::Namespace;
use crate::diagnostics::{NameProblem, Role, WorldProblem};
use crate::ir::{self, Item, NodeId, PatternPiece, Records, Type, Unit};
use crate::span::Span;
use crate::syntax::tree::{ExpressionKind, ReadTarget};

/// What follows an `in`.
#[derive(Default)]
struct Allowed {
    range: Option<(NodeId, NodeId)>,
    choices: Option<NodeId>,
}

impl<'a> Checker<'a> {
    pub fn read(
        &mut self,
        targets: &'a [ReadTarget<'a>],
        pattern: Option<&[PatternPiece]>,
        span: Span,
    ) -> ir::StatementKind {
        self.refuse_in_search("read", span);
        if let Some(line) = targets.iter().find(|target| target.unit == Unit::Line && targets.len() > 1) {
            self.problems.report(line.span, WorldProblem::LineWithOthers);
        }
        let records = self.records(targets, pattern.is_some());
        let is_listed = targets.iter().any(|target| target.count.is_some());
        let mut lowered = Vec::with_capacity(targets.len());
        // In a pattern, what follows `in` is for that name alone.
        for group in targets.split_inclusive(|target| target.allowed.is_some() || pattern.is_some()) {
            let last = &group[group.len() - 1];
            let allowed = self.allowed(last);
            for target in group {
                let is_number = target.unit == Unit::Number;
                let item = if is_number { Item::NUMBER } else { Item::TEXT };
                // A list is whole only after the last record, and a number once its range has been checked.
                let (value_type, start) = if target.count.is_some() || is_listed && pattern.is_some() {
                    (Type::List(item), span.end)
                } else {
                    (item.value_type(), last.span.end)
                };
                if let Some(earlier) = self.earlier_in(target, span) {
                    let problem =
                        NameProblem::Redeclared { first: earlier, role: Role::Unknown, first_role: Role::Input };
                    self.problems.report(target.name.span, problem);
                }
                let symbol = self.declare(target.name, Role::Input, self.rest_of_block(start), Meaning::Unknown);
                lowered.extend(self.bind(symbol, Some(value_type), false).map(|variable| ir::ReadTarget {
                    variable,
                    unit: target.unit,
                    range: allowed.range.filter(|_| is_number),
                    choices: allowed.choices.filter(|_| !is_number),
                    span: target.name.span,
                }));
            }
        }
        ir::StatementKind::Read { records, targets: lowered, pattern: pattern.map(<[_]>::to_vec) }
    }

    fn records(&mut self, targets: &'a [ReadTarget<'a>], is_pattern: bool) -> Records {
        let source = self.source;
        let written = |target: &ReadTarget<'_>| {
            target.count.as_ref().map(|(_, span)| source[span.range()].split_whitespace().collect::<String>())
        };
        let mut counted =
            targets.iter().filter(|target| !(is_pattern && target.name.text == "_" && target.count.is_none()));
        let Some(first) = counted.next() else { return Records::One };
        if let Some(unlike) = counted.find(|target| written(target) != written(first)) {
            self.problems.report(unlike.span, WorldProblem::UnlikeCounts { first: first.span });
            return Records::One;
        }
        match &first.count {
            None => Records::One,
            Some((None, _)) => Records::UntilBlank,
            Some((Some(_), _)) => {
                // Each one is checked, so that the editor finds the names in all of them.
                let counts = targets.iter().filter_map(|target| target.count.as_ref()?.0.as_ref());
                let counts =
                    self.each(counts, |checker, count| checker.root_as(count, Type::Number, "a count of records"));
                counts.map_or(Records::One, |counts| Records::Counted(counts[0]))
            }
        }
    }

    fn allowed(&mut self, target: &'a ReadTarget<'a>) -> Allowed {
        let Some(allowed) = &target.allowed else { return Allowed::default() };
        if let ExpressionKind::Range { first, last, .. } = &*allowed.kind {
            let [least, greatest] = [first, last].map(|end| self.root_as(end, Type::Number, "a range's end"));
            if target.unit != Unit::Number {
                self.problems.report(target.span, WorldProblem::WordWithRange);
            }
            return Allowed { range: least.zip(greatest), choices: None };
        }
        if target.unit != Unit::Word {
            self.problems.report(allowed.span, WorldProblem::ChoicesWithoutWord { name: target.name.span });
            return Allowed::default();
        }
        Allowed { range: None, choices: self.root_as(allowed, Type::List(Item::TEXT), "a word's `in`") }
    }

    /// Where the same `read` has already named the target.
    fn earlier_in(&self, target: &ReadTarget<'a>, statement: Span) -> Option<Span> {
        let symbol = self.symbols.find(Namespace::Value, target.name.text, statement.end)?;
        let earlier = self.symbols.all[symbol].span;
        (target.name.text != "_" && statement.start < earlier.start && earlier.start < target.name.span.start)
            .then_some(earlier)
    }
}
