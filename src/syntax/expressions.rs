//! Expressions from the parser's pairs.

use super::parts::{Pair, Parts, Rule, TreeBuilder};
use super::tree::{Builder, Call, Expression, ExpressionKind, ForClause, Name};
use crate::diagnostics::SyntaxProblem;
use crate::limits::MAX_CHAIN;
use crate::span::Span;

impl<'a> TreeBuilder<'a, '_, '_> {
    pub fn next(&mut self, parts: &mut Parts<'_>) -> Expression<'a> {
        self.expression(parts.required())
    }

    pub fn next_if_any(&mut self, parts: &mut Parts<'_>) -> Option<Expression<'a>> {
        parts.next().map(|pair| self.expression(pair))
    }

    pub fn only_part(&mut self, pair: Pair<'_>) -> Expression<'a> {
        self.next(&mut Parts::of(pair))
    }

    pub fn expressions(&mut self, parts: Parts<'_>) -> Vec<Expression<'a>> {
        parts.map(|pair| self.expression(pair)).collect()
    }

    /// Makes a node above those just built. Every later pass recurses on the tree, so its height is limited here.
    pub fn node(&mut self, kind: ExpressionKind<'a>, span: Span) -> Expression<'a> {
        self.height += 1;
        if self.height > MAX_CHAIN {
            self.problems.give_up(span, SyntaxProblem::ChainTooLong);
            return Expression { kind: Box::new(ExpressionKind::Broken), span };
        }
        Expression { kind: Box::new(kind), span }
    }

    /// Builds a subtree beside those already built under the same node.
    pub fn beside(&mut self, build: impl FnOnce(&mut Self) -> Expression<'a>) -> Expression<'a> {
        let others = std::mem::take(&mut self.height);
        let expression = build(self);
        self.height = self.height.max(others);
        expression
    }

    pub fn expression(&mut self, pair: Pair<'_>) -> Expression<'a> {
        self.beside(|builder| match pair.as_rule() {
            Rule::fallback | Rule::operand => builder.operators(&mut Parts::of(pair)),
            Rule::postfix => builder.postfix(pair),
            Rule::conditional => builder.conditional(pair),
            Rule::link => builder.link(pair),
            Rule::items => {
                let mut parts = Parts::of(pair);
                let first = builder.next(&mut parts);
                match parts.next() {
                    Some(end) => builder.range(first, end),
                    None => first,
                }
            }
            _ => builder.primary(pair),
        })
    }

    fn range(&mut self, first: Expression<'a>, end: Pair<'_>) -> Expression<'a> {
        let mut parts = Parts::of(end);
        let is_falling = parts.optional(Rule::falling).is_some();
        let last = self.next(&mut parts);
        let span = first.span.to(last.span);
        self.node(ExpressionKind::Range { first, last, is_falling }, span)
    }

    fn conditional(&mut self, pair: Pair<'_>) -> Expression<'a> {
        let pairs = pair.into_inner();
        let starts = pairs.clone().filter(|pair| pair.as_rule() == Rule::IF).map(|pair| self.span(&pair));
        let starts: Vec<Span> = starts.collect();
        let mut parts = self.expressions(Parts::new(pairs));
        let mut part = || parts.pop().expect("the grammar requires this part");
        starts.into_iter().rfold(part(), |otherwise, start| {
            let span = start.to(otherwise.span);
            self.node(ExpressionKind::If { otherwise, then: part(), condition: part() }, span)
        })
    }

    fn postfix(&mut self, pair: Pair<'_>) -> Expression<'a> {
        let mut parts = Parts::of(pair);
        let first = parts.required();
        let mut target = match parts.optional(Rule::arguments) {
            Some(arguments) => self.call(self.name(&first), arguments),
            None => self.primary(first),
        };
        for pair in parts {
            let (span, rule) = (target.span.to(self.span(&pair)), pair.as_rule());
            let mut parts = Parts::of(pair);
            let kind = if rule == Rule::index {
                ExpressionKind::Index { target, indices: self.expressions(parts) }
            } else {
                let name = self.name(&parts.required());
                // Anything but plain arguments leaves none, which no member accepts.
                let arguments = parts.next().map(|pair| self.arguments(name, pair)).map(|call| {
                    if call.within.is_none() && call.clauses.is_empty() { call.arguments } else { Vec::new() }
                });
                ExpressionKind::Member { target, name, arguments }
            };
            target = self.node(kind, span);
        }
        target
    }

    fn primary(&mut self, pair: Pair<'_>) -> Expression<'a> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::name | Rule::picture => ExpressionKind::Name(self.name(&pair)),
            Rule::number | Rule::negative_number => ExpressionKind::Number(self.number(&pair)),
            Rule::character => ExpressionKind::Character(super::literals::character(pair.as_str())),
            Rule::truth => ExpressionKind::Truth(pair.as_str() == "true"),
            Rule::text => ExpressionKind::Text(self.text(pair)),
            Rule::parenthesized => {
                let mut parts = self.expressions(Parts::of(pair));
                if parts.len() == 1 {
                    ExpressionKind::Parenthesized(parts.remove(0))
                } else {
                    ExpressionKind::Point(parts)
                }
            }
            Rule::exploration => ExpressionKind::Explore(self.exploration(pair)),
            Rule::list => {
                let mut parts = Parts::of(pair);
                match (self.next_if_any(&mut parts), parts.optional(Rule::builder)) {
                    (Some(element), Some(builder)) => self.builder(element, builder),
                    (first, _) => ExpressionKind::List(first.into_iter().chain(self.expressions(parts)).collect()),
                }
            }
            Rule::neighbors => {
                let mut parts = Parts::of(pair);
                return self.call(self.name(&parts.required()), parts.required());
            }
            _ => ExpressionKind::Search(self.search(pair)),
        };
        self.node(kind, span)
    }

    fn call(&mut self, name: Name<'a>, arguments: Pair<'_>) -> Expression<'a> {
        let span = name.span.to(self.span(&arguments));
        let call = self.arguments(name, arguments);
        self.node(ExpressionKind::Call(call), span)
    }

    fn arguments(&mut self, name: Name<'a>, pair: Pair<'_>) -> Call<'a> {
        let mut call = Call { name, arguments: Vec::new(), within: None, clauses: Vec::new() };
        for pair in Parts::of(pair) {
            match pair.as_rule() {
                Rule::within => call.within = Some(self.only_part(pair)),
                Rule::link_clause => call.clauses.push(self.clause(pair)),
                Rule::range_end => {
                    let first = call.arguments.remove(0);
                    call.arguments.push(self.range(first, pair));
                }
                Rule::builder => {
                    let element = call.arguments.remove(0);
                    let span = element.span.to(self.span(&pair));
                    let builder = self.builder(element, pair);
                    call.arguments.push(self.node(builder, span));
                }
                _ => call.arguments.push(self.expression(pair)),
            }
        }
        call
    }

    fn builder(&mut self, element: Expression<'a>, pair: Pair<'_>) -> ExpressionKind<'a> {
        let mut parts = Parts::of(pair);
        let mut loops = Vec::new();
        while let Some(head) = parts.next() {
            let head = self.for_clause(head);
            let filters = std::iter::from_fn(|| parts.optional(Rule::filter)).map(|filter| self.only_part(filter));
            loops.push((head, filters.collect()));
        }
        ExpressionKind::Builder(Builder { element, loops })
    }

    pub fn for_clause(&mut self, pair: Pair<'_>) -> ForClause<'a> {
        let span = self.span(&pair);
        let parts = &mut Parts::of(pair);
        ForClause { names: self.names(parts), items: self.next(parts), span }
    }
}
