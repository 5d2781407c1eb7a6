//! `explore`, `go` and updates from the parser's pairs.

use super::parts::{Pair, Parts, Rule, TreeBuilder};
use super::tree::{Exploration, Go, StateVariable, Update};
use crate::diagnostics::SyntaxProblem;
use crate::number::Arithmetic;
use crate::span::Span;

impl<'a> TreeBuilder<'a, '_, '_> {
    pub fn exploration(&mut self, pair: Pair<'_>) -> Exploration<'a> {
        let start = self.span(&pair).start;
        let mut parts = Parts::of(pair);
        let mut state = Vec::new();
        while let Some(variable) = parts.optional(Rule::state_variable) {
            let mut variable = Parts::of(variable);
            let name = self.name(&variable.required());
            let first = variable.required();
            let is_each = first.as_rule() == Rule::items;
            state.push(StateVariable { name, is_each, start: self.expression(first) });
        }
        let goal = parts.optional(Rule::until).map(|goal| self.only_part(goal));
        let body = self.block(parts.required());
        let head = Span::new(start, start + self.source[start..body.span.start].trim_end().len());
        Exploration { state, goal, body, head }
    }

    pub fn go(&mut self, mut parts: Parts<'_>) -> Go<'a> {
        let mut updates = Vec::new();
        while let Some(update) = parts.optional(Rule::update) {
            updates.push(self.update(update));
        }
        let condition = parts.optional(Rule::go_condition).map(|condition| self.only_part(condition));
        let cost = parts.next().map(|cost| self.only_part(cost));
        for value in updates.iter().map(|update| &update.value).chain(&condition).chain(&cost) {
            if let Some((search, span)) = value.trailing_search()
                && let Some(shared) = search.clauses.iter().find(|clause| clause.word.text == "cost")
            {
                self.problems.report(shared.span, SyntaxProblem::SharedClause { function: "go", search: span });
            }
        }
        Go { updates, condition, cost }
    }

    pub fn update(&mut self, pair: Pair<'_>) -> Update<'a> {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let mut target = Parts::of(parts.required());
        let name = self.name(&target.required());
        let mut path = Vec::new();
        for index in target {
            let reached = name.span.to(self.span(&index));
            path.push((self.expressions(Parts::of(index)), reached));
        }
        let operator = parts
            .optional(Rule::update_sign)
            .map(|sign| if sign.as_str() == "+=" { Arithmetic::Add } else { Arithmetic::Subtract });
        Update { name, path, operator, value: self.next(&mut parts), span }
    }
}
