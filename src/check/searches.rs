//! `components`, `flood`, `distance` and their like, and the links that they follow.

use super::checker::{Checker, Value};
use crate::diagnostics::{NameProblem, WorldProblem};
use crate::ir::{Item, LinkClauses, Measure, Operator, Type, Way};
use crate::keywords::{self, ClauseWord};
use crate::span::Span;
use crate::syntax::tree::{Clause, ClauseOperand, Search, SearchKind};

/// The operands of a search's or a call's clauses, by their words.
pub struct Clauses(Vec<(ClauseWord, Value)>);

impl Clauses {
    pub fn get(&self, word: ClauseWord) -> Option<Value> {
        self.0.iter().find(|(known, _)| *known == word).map(|&(_, value)| value)
    }
}

impl<'a> Checker<'a> {
    pub fn search(&mut self, search: &'a Search<'a>, span: Span) -> Option<Value> {
        let dimensions = self.dimensions(span);
        match &search.kind {
            SearchKind::Components(region) => {
                let (region, clauses) =
                    (self.lower_as(region, Type::Region, "`components of`"), self.clauses(&search.clauses));
                let links = self.links(&clauses?, span)?;
                Some(self.add(
                    Operator::Components { region: region?.node, links: links.node },
                    Type::List(Item::REGION),
                    span,
                ))
            }
            SearchKind::Flood { region, from } => {
                let (region, from) = (self.lower_as(region, Type::Region, "flood"), self.place(from, "from"));
                let links = self.clauses(&search.clauses).and_then(|clauses| self.links(&clauses, span))?;
                self.refuse_disjoint(region?, from?, true);
                Some(self.add(
                    Operator::Flood { region: region?.node, seeds: from?.node, links: links.node },
                    Type::Region,
                    span,
                ))
            }
            SearchKind::Way { measure, from } => {
                let (from, clauses) = (self.place(from, "from"), self.clauses(&search.clauses));
                dimensions?;
                self.way(*measure, from?, &clauses?, span)
            }
        }
    }

    fn way(&mut self, measure: Measure, from: Value, clauses: &Clauses, span: Span) -> Option<Value> {
        let links = self.links(clauses, span)?;
        let through = clauses.get(ClauseWord::Through).unwrap_or_else(|| self.add(Operator::Cells, Type::Region, span));
        let cost = clauses.get(ClauseWord::Cost).unwrap_or_else(|| {
            let cost = self.number(clauses.get(ClauseWord::Toll).is_none().into(), span);
            self.spread(cost)
        });
        let to = clauses.get(ClauseWord::To);
        let result = match (to, measure) {
            (Some(_), Measure::Route) => Type::Route,
            (Some(_), _) => Type::Number,
            (None, Measure::Route) => return self.fail(span, WorldProblem::RouteWithoutTarget),
            (None, _) => Type::Field,
        };
        if let Some(to) = to {
            self.refuse_disjoint(through, to, false);
        }
        let to = to.map(|to| to.node);
        let way = Way { measure, from: from.node, through: through.node, cost: cost.node, links: links.node, to };
        Some(self.add(Operator::Search(way), result, span))
    }

    fn refuse_disjoint(&mut self, region: Value, end: Value, is_flood: bool) {
        if self.kinds_overlap(region, end) == Some(false) {
            let problem =
                WorldProblem::Unreachable { region: region.span, end: &self.source[end.span.range()], is_flood };
            self.problems.report(end.span, problem);
        }
    }

    pub fn clauses(&mut self, clauses: &'a [Clause<'a>]) -> Option<Clauses> {
        let lowered = self.each(clauses, |checker, clause| {
            let word = clause.word.text;
            let known = keywords::clause(word)?;
            let value = match &clause.operand {
                ClauseOperand::Neighborhood(neighborhood) => {
                    checker.neighborhood(neighborhood).and_then(|offsets| checker.offsets(offsets, clause.span))
                }
                ClauseOperand::Expression(operand) => match known {
                    ClauseWord::To => checker.place(operand, word),
                    ClauseWord::Cost | ClauseWord::Toll | ClauseWord::Stride => {
                        checker.lower_as(operand, Type::Field, word)
                    }
                    ClauseWord::Through | ClauseWord::Where | ClauseWord::Past => {
                        checker.lower_as(operand, Type::Region, word)
                    }
                    ClauseWord::Via => None,
                },
            };
            let first = clauses.iter().find(|first| first.word.text == word)?.word.span;
            if first != clause.word.span {
                return checker.fail(clause.word.span, NameProblem::RepeatedClause { first });
            }
            Some((known, value?))
        });
        lowered.map(Clauses)
    }

    pub fn links(&mut self, clauses: &Clauses, span: Span) -> Option<Value> {
        let default = self.live(span)?.neighborhood?;
        let offsets = clauses.get(ClauseWord::Via).or_else(|| self.offsets(default, span))?;
        Some(self.links_along(offsets, clauses, span))
    }

    pub fn links_along(&mut self, offsets: Value, clauses: &Clauses, span: Span) -> Value {
        let mut clause = |word, absent: Operator, plain| {
            let given = clauses.get(word).unwrap_or_else(|| {
                let absent = self.add(absent, plain, span);
                self.spread(absent)
            });
            given.node
        };
        let clauses = LinkClauses {
            offsets: offsets.node,
            stride: clause(ClauseWord::Stride, Operator::Number(1), Type::Number),
            past: clause(ClauseWord::Past, Operator::Truth(false), Type::Truth),
            keep: clause(ClauseWord::Where, Operator::Truth(true), Type::Truth),
            toll: clause(ClauseWord::Toll, Operator::Number(0), Type::Number),
        };
        self.add(Operator::Links(clauses), Type::Links, span)
    }
}
