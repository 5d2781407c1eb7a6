//! Operators. The grammar's levels of precedence leave no pairs of their own, which halves the parser's work, so
//! operators and their terms arrive as one flat run.

use super::parts::{Pair, Parts, Rule, TreeBuilder};
use super::tree::{Binary, Expression, ExpressionKind};
use crate::number::{Arithmetic, Comparison};
use crate::span::Span;

/// The operators that group to the left, loosest first: those looser than a comparison, and those tighter.
const LOGICAL: &[&[Rule]] = &[&[Rule::otherwise], &[Rule::or], &[Rule::and]];
const ARITHMETIC: &[&[Rule]] = &[
    &[Rule::bit_or],
    &[Rule::bit_xor],
    &[Rule::bit_and],
    &[Rule::shift],
    &[Rule::plus, Rule::minus],
    &[Rule::multiplier],
];

impl<'a> TreeBuilder<'a, '_, '_> {
    pub fn operators(&mut self, parts: &mut Parts<'_>) -> Expression<'a> {
        self.chain(parts, LOGICAL, Self::comparison)
    }

    fn sum(&mut self, parts: &mut Parts<'_>) -> Expression<'a> {
        self.chain(parts, ARITHMETIC, Self::power)
    }

    fn chain(
        &mut self,
        parts: &mut Parts<'_>,
        levels: &[&[Rule]],
        tightest: fn(&mut Self, &mut Parts<'_>) -> Expression<'a>,
    ) -> Expression<'a> {
        self.beside(|builder| {
            let Some((signs, tighter)) = levels.split_first() else { return tightest(builder, parts) };
            let mut left = builder.chain(parts, tighter, tightest);
            while let Some(sign) = signs.iter().find_map(|&sign| parts.optional(sign)) {
                let right = builder.chain(parts, tighter, tightest);
                left = builder.binary(left, &sign, right);
            }
            left
        })
    }

    fn binary(&mut self, left: Expression<'a>, sign: &Pair<'_>, right: Expression<'a>) -> Expression<'a> {
        let operator = match sign.as_str() {
            "otherwise" => Binary::Otherwise,
            "or" => Binary::Or,
            "and" => Binary::And,
            "+" => Binary::Arithmetic(Arithmetic::Add),
            "-" => Binary::Arithmetic(Arithmetic::Subtract),
            "*" => Binary::Arithmetic(Arithmetic::Multiply),
            "/" => Binary::Arithmetic(Arithmetic::Divide),
            "%" => Binary::Arithmetic(Arithmetic::Remainder),
            "&" => Binary::Arithmetic(Arithmetic::BitAnd),
            "^" => Binary::Arithmetic(Arithmetic::BitXor),
            "|" => Binary::Arithmetic(Arithmetic::BitOr),
            "<<" => Binary::Arithmetic(Arithmetic::ShiftLeft),
            ">>" => Binary::Arithmetic(Arithmetic::ShiftRight),
            _ => Binary::Arithmetic(Arithmetic::Power),
        };
        let (span, sign) = (left.span.to(right.span), self.span(sign));
        if operator != Binary::Otherwise && self.refuse_search_before(&left, sign, right.span) {
            return self.node(ExpressionKind::Broken, span);
        }
        self.node(ExpressionKind::Binary { operator, sign, left, right }, span)
    }

    fn comparison(&mut self, parts: &mut Parts<'_>) -> Expression<'a> {
        let nots = self.prefixes(parts, Rule::not);
        let mut whole = self.sum(parts);
        let mut rest: Vec<(Comparison, Expression<'a>)> = Vec::new();
        let mut refused = false;
        while let Some(sign) = parts.optional(Rule::comparator) {
            let comparison = match sign.as_str() {
                "==" => Comparison::Equal,
                "!=" => Comparison::NotEqual,
                "<" => Comparison::Less,
                "<=" => Comparison::LessOrEqual,
                ">" => Comparison::Greater,
                _ => Comparison::GreaterOrEqual,
            };
            let right = self.sum(parts);
            let left = rest.last().map_or(&whole, |(_, left)| left);
            refused |= self.refuse_search_before(left, self.span(&sign), right.span);
            rest.push((comparison, right));
        }
        if let Some((_, last)) = rest.last() {
            let span = whole.span.to(last.span);
            self.height += rest.len() - 1;
            let kind = if refused { ExpressionKind::Broken } else { ExpressionKind::Compare { first: whole, rest } };
            whole = self.node(kind, span);
        }
        self.apply(nots, ExpressionKind::Not, whole)
    }

    fn prefixes(&self, parts: &mut Parts<'_>, rule: Rule) -> Vec<Span> {
        std::iter::from_fn(|| parts.optional(rule)).map(|pair| self.span(&pair)).collect()
    }

    fn apply(
        &mut self,
        prefixes: Vec<Span>,
        kind: fn(Expression<'a>) -> ExpressionKind<'a>,
        operand: Expression<'a>,
    ) -> Expression<'a> {
        prefixes.into_iter().rfold(operand, |operand, prefix| {
            let span = prefix.to(operand.span);
            self.node(kind(operand), span)
        })
    }

    fn power(&mut self, parts: &mut Parts<'_>) -> Expression<'a> {
        let mut bases = Vec::new();
        let last = loop {
            let (minuses, term) = (self.prefixes(parts, Rule::minus), self.next(parts));
            match parts.optional(Rule::raise) {
                Some(sign) => bases.push((minuses, term, sign)),
                None => break self.apply(minuses, ExpressionKind::Negate, term),
            }
        };
        bases.into_iter().rfold(last, |exponent, (minuses, base, sign)| {
            let power = self.binary(base, &sign, exponent);
            self.apply(minuses, ExpressionKind::Negate, power)
        })
    }
}
