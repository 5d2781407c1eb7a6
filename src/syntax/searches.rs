//! Searches and neighbourhoods from the parser's pairs, and where a search needs parentheses.

use super::parts::{Pair, Parts, Rule, TreeBuilder};
use super::tree::{Clause, ClauseOperand, Expression, ExpressionKind, Neighborhood, Search, SearchKind};
use crate::diagnostics::SyntaxProblem;
use crate::ir::Measure;
use crate::span::Span;

impl<'a> TreeBuilder<'a, '_, '_> {
    pub fn search(&mut self, pair: Pair<'_>) -> Search<'a> {
        let mut pairs = pair.into_inner();
        let word = self.name(&pairs.next().expect("a search starts with its word"));
        let mut parts = Parts::new(pairs);
        let first = self.next(&mut parts);
        let kind = match word.text {
            "components" => SearchKind::Components(first),
            "flood" => SearchKind::Flood { region: first, from: self.next(&mut parts) },
            "distance" => SearchKind::Way { measure: Measure::Distance, from: first },
            "bottleneck" => SearchKind::Way { measure: Measure::Bottleneck, from: first },
            _ => SearchKind::Way { measure: Measure::Route, from: first },
        };
        Search { kind, clauses: parts.map(|pair| self.clause(pair)).collect() }
    }

    pub fn clause(&mut self, pair: Pair<'_>) -> Clause<'a> {
        let span = self.span(&pair);
        let mut pairs = pair.into_inner();
        let word = self.name(&pairs.next().expect("a clause starts with its word"));
        let operand = Parts::new(pairs).required();
        let operand = match operand.as_rule() {
            Rule::neighborhood => ClauseOperand::Neighborhood(self.neighborhood(operand)),
            _ => ClauseOperand::Expression(self.expression(operand)),
        };
        Clause { word, operand, span }
    }

    pub fn link(&mut self, pair: Pair<'_>) -> Expression<'a> {
        let condition = self.operators(&mut Parts::of(pair));
        let Some((_, search)) = condition.trailing_search() else { return condition };
        self.problems.report(search, SyntaxProblem::SearchInSearch);
        self.node(ExpressionKind::Broken, condition.span)
    }

    /// Reports a search that `left` ends with, since the operator could as well belong to its last operand.
    pub fn refuse_search_before(&mut self, left: &Expression<'a>, sign: Span, right: Span) -> bool {
        let Some((search, span)) = left.trailing_search() else { return false };
        let operand = match (search.clauses.last(), &search.kind) {
            (Some(Clause { operand: ClauseOperand::Neighborhood(_), .. }), _) => None,
            (Some(Clause { operand: ClauseOperand::Expression(last), .. }), _)
            | (
                None,
                SearchKind::Components(last)
                | SearchKind::Flood { from: last, .. }
                | SearchKind::Way { from: last, .. },
            ) => Some(last.span.to(right)),
        };
        self.problems.report(sign, SyntaxProblem::OperatorAfterSearch { search: span, operand, right });
        true
    }

    pub fn neighborhood(&mut self, pair: Pair<'_>) -> Neighborhood<'a> {
        let pair = Parts::of(pair).required();
        let span = self.span(&pair);
        match pair.as_rule() {
            Rule::name => Neighborhood::Named(self.name(&pair)),
            Rule::number => Neighborhood::Count(self.number(&pair), span),
            _ => Neighborhood::Offsets(self.expression(pair)),
        }
    }
}
