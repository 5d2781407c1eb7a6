//! The `read` statement.

use super::checker::Checker;
use super::names::Meaning;
use super::symbols::Namespace;
use crate::diagnostics::{NameProblem, Role, WorldProblem};
use crate::ir::{self, Item, Type, Unit};
use crate::span::Span;
use crate::syntax::tree::ReadTarget;

impl<'a> Checker<'a> {
    pub fn read(&mut self, targets: &'a [ReadTarget<'a>], span: Span) -> ir::StatementKind {
        let source = self.source;
        let written = |target: &ReadTarget<'_>| {
            target.count.as_ref().map(|count| source[count.span.range()].split_whitespace().collect::<String>())
        };
        let first_count = written(&targets[0]);
        let unlike = targets.iter().find(|target| written(target) != first_count);
        if let Some(unlike) = unlike {
            self.problems.report(unlike.span, WorldProblem::UnlikeCounts { first: targets[0].span });
        }
        let mut count = None;
        let mut lowered = Vec::with_capacity(targets.len());
        for group in targets.split_inclusive(|target| target.range.is_some()) {
            let last = &group[group.len() - 1];
            let range = last.range.as_ref().and_then(|(least, greatest)| {
                let [least, greatest] = [least, greatest].map(|end| self.root_as(end, Type::Number, "a range's end"));
                least.zip(greatest)
            });
            if last.is_word && last.range.is_some() {
                self.problems.report(last.span, WorldProblem::WordWithRange);
            }
            for target in group {
                if let Some(own) = target.count.as_ref().filter(|_| unlike.is_none()) {
                    count = count.or(self.root_as(own, Type::Number, "a count of records"));
                }
                // A list is whole only after the last record, and a number once its range has been checked.
                let (value_type, start) = match (target.is_word, target.count.is_some()) {
                    (false, false) => (Type::Number, last.span.end),
                    (true, false) => (Type::Text, last.span.end),
                    (false, true) => (Type::List(Item::NUMBER), span.end),
                    (true, true) => (Type::List(Item::TEXT), span.end),
                };
                if let Some(earlier) = self.earlier_in(target, span) {
                    let problem =
                        NameProblem::Redeclared { first: earlier, role: Role::Unknown, first_role: Role::Input };
                    self.problems.report(target.name.span, problem);
                }
                let symbol = self.declare(target.name, Role::Input, self.rest_of_block(start), Meaning::Unknown);
                lowered.extend(self.bind(symbol, Some(value_type), false).map(|variable| ir::ReadTarget {
                    variable,
                    unit: if target.is_word { Unit::Word } else { Unit::Number },
                    range: range.filter(|_| !target.is_word),
                    span: target.name.span,
                }));
            }
        }
        ir::StatementKind::Read { targets: lowered, count }
    }

    /// Where the same `read` has already named the target.
    fn earlier_in(&self, target: &ReadTarget<'a>, statement: Span) -> Option<Span> {
        let symbol = self.symbols.find(Namespace::Value, target.name.text, statement.end)?;
        Some(self.symbols.all[symbol].span).filter(|earlier| earlier.start > statement.start)
    }
}
