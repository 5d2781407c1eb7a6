//! Literals and operators.

use super::checker::{Checker, Value, nodes, with_stack};
use crate::diagnostics::{Habit, PointProblem, SyntaxProblem, TypeProblem, Wanted};
use crate::ir::{Operator, Type};
use crate::limits::MAX_EXPANDED_DEPTH;
use crate::number::{Arithmetic, Comparison, INF};
use crate::span::Span;
use crate::syntax::tree::{Binary, Expression, ExpressionKind, TextPart};

impl<'a> Checker<'a> {
    pub fn expression(&mut self, expression: &'a Expression<'a>) -> Option<Value> {
        if self.expression_depth == MAX_EXPANDED_DEPTH {
            self.problems.give_up(expression.span, SyntaxProblem::ExpansionTooDeep);
        }
        self.spend(expression.span)?;
        self.expression_depth += 1;
        let value = with_stack(|| self.lower(&expression.kind, expression.span));
        self.expression_depth -= 1;
        Some(value?.at(expression.span))
    }

    fn lower(&mut self, kind: &'a ExpressionKind<'a>, span: Span) -> Option<Value> {
        match kind {
            ExpressionKind::Number(number) => Some(self.number(*number, span)),
            ExpressionKind::Character(character) => Some(self.number(*character as i64, span)),
            ExpressionKind::Truth(truth) => Some(self.truth(*truth, span)),
            ExpressionKind::Text(parts) => self.text(parts, span),
            ExpressionKind::Name(name) => self.name(*name),
            ExpressionKind::Parenthesized(inner) => self.expression(inner),
            ExpressionKind::List(items) => self.list(items, span),
            ExpressionKind::Builder(builder) => self.list_builder(builder, span),
            ExpressionKind::Point(parts) => self.point_literal(parts, span),
            ExpressionKind::Range { first, last, .. } => {
                let between = &self.source[first.span.end..last.span.start];
                let word = first.span.end + between.find("to").unwrap_or(0);
                let habit = match first.trailing_search() {
                    Some((_, search)) if self.source[search.range()].starts_with("flood") => {
                        Habit::UnknownClause("flood")
                    }
                    Some(_) => Habit::UnknownClause("components"),
                    None => Habit::BareRange,
                };
                self.fail(Span::new(word, word + "to".len()), habit)
            }
            ExpressionKind::Explore(exploration) => self.exploration(exploration, span),
            ExpressionKind::Negate(operand) => {
                let operand = self.expression(operand)?;
                self.part_by_part(operand, "-", span, |checker, part| checker.negated(part, span))
            }
            ExpressionKind::Not(operand) => {
                let operand = self.expression(operand).and_then(|operand| self.logical(operand, "not"))?;
                Some(self.cell_by_cell(Operator::Not(operand.node), Type::Truth, span))
            }
            ExpressionKind::Binary { operator, sign, left, right } => {
                let operands = [self.expression(left), self.expression(right)];
                self.binary(*operator, &self.source[sign.range()], operands, span)
            }
            ExpressionKind::Compare { first, rest } => {
                let mut left = self.expression(first);
                if rest.len() > 1 && left.is_some_and(Value::is_point) {
                    self.each(rest, |checker, (_, right)| checker.expression(right));
                    return self.fail(span, PointProblem::Chain { middle: rest[0].1.span });
                }
                let comparisons = self.each(rest, |checker, (comparison, right)| {
                    let right = checker.expression(right);
                    checker.compare(*comparison, std::mem::replace(&mut left, right)?, right?)
                })?;
                comparisons.into_iter().reduce(|all, next| {
                    self.cell_by_cell(
                        Operator::And { left: all.node, right: next.node },
                        Type::Truth,
                        all.span.to(next.span),
                    )
                })
            }
            ExpressionKind::If { condition, then, otherwise } => {
                let condition = self.expression(condition).and_then(|condition| self.logical(condition, "if"));
                let (then, otherwise) = (self.expression(then), self.expression(otherwise));
                self.choose(condition?, then?, otherwise?, span)
            }
            ExpressionKind::Call(call) => self.call(call, span),
            ExpressionKind::Index { target, indices } => self.index(target, indices, span),
            ExpressionKind::Member { target, name, arguments } => {
                self.member(target, *name, arguments.as_deref(), span)
            }
            ExpressionKind::Search(search) => self.search(search, span),
            ExpressionKind::Broken => None,
        }
    }

    pub fn negated(&mut self, operand: Value, span: Span) -> Value {
        match self.literal(operand).filter(|&number| number != INF) {
            Some(number) => self.number(-number, span),
            None => self.cell_by_cell(Operator::Negate(operand.node), Type::Number, span),
        }
    }

    /// Changes a number, a field, or each part of a point.
    pub fn part_by_part(
        &mut self,
        value: Value,
        user: &str,
        span: Span,
        mut change: impl FnMut(&mut Self, Value) -> Value,
    ) -> Option<Value> {
        if value.is_point() {
            return self.map_parts(value, span, change);
        }
        let value = self.numeric(value, user)?;
        Some(change(self, value))
    }

    pub fn numeric(&mut self, value: Value, user: &str) -> Option<Value> {
        if value.is_numeric() { Some(value) } else { self.mismatch(value, user, Wanted::Numeric) }
    }

    pub fn logical(&mut self, value: Value, user: &str) -> Option<Value> {
        if value.is_logical() { Some(value) } else { self.mismatch(value, user, Wanted::Logical) }
    }

    /// `plain` is the result's type unless an operand has something in every cell.
    pub fn cell_by_cell(&mut self, operator: Operator, plain: Type, span: Span) -> Value {
        let result = match plain {
            _ if !operator.operands().iter().any(|&operand| self.value(operand).value_type.is_cellwise()) => plain,
            Type::Number => Type::Field,
            _ => Type::Region,
        };
        self.add(operator, result, span)
    }

    pub fn arithmetic(&mut self, operator: Arithmetic, left: Value, right: Value, span: Span) -> Value {
        self.cell_by_cell(Operator::Arithmetic { operator, left: left.node, right: right.node }, Type::Number, span)
    }

    /// A comparison of two values that are known to allow it.
    pub fn comparison(&mut self, comparison: Comparison, left: Value, right: Value, span: Span) -> Value {
        self.cell_by_cell(Operator::Compare { comparison, left: left.node, right: right.node }, Type::Truth, span)
    }

    pub fn binary(&mut self, operator: Binary, sign: &str, operands: [Option<Value>; 2], span: Span) -> Option<Value> {
        let is_text = |value: Value| value.value_type == Type::Text;
        let is_joinable = |value: Value| is_text(value) || matches!(value.value_type, Type::List(_));
        let set_words = [("+", "or"), ("-", "and not"), ("*", "and"), ("|", "or"), ("&", "and"), ("^", "!=")]
            .into_iter()
            .find(|&(known, _)| known == sign);
        if let ([Some(left), Some(right)], Some((_, words))) = (operands, set_words)
            && (left.value_type, right.value_type) == (Type::Region, Type::Region)
        {
            return self.fail(span, TypeProblem::RegionArithmetic { sign, words, operands: [left.span, right.span] });
        }
        let plain = match operator {
            Binary::Arithmetic(Arithmetic::Add) if operands.into_iter().flatten().any(is_joinable) => {
                let (left, right) = self.make_alike(operands[0]?, operands[1]?, "+")?;
                return Some(self.add(
                    Operator::Concatenate { left: left.node, right: right.node },
                    left.value_type,
                    span,
                ));
            }
            Binary::Arithmetic(operator) if operands.into_iter().flatten().any(Value::is_point) => {
                return self.point_arithmetic(operator, operands[0]?, operands[1]?, span);
            }
            Binary::Otherwise if operands.into_iter().flatten().any(is_text) => {
                return self.otherwise_text(operands[0]?, operands[1]?, span);
            }
            Binary::Arithmetic(_) | Binary::Otherwise => Type::Number,
            Binary::And | Binary::Or => Type::Truth,
        };
        let check = if plain == Type::Number { Self::numeric } else { Self::logical };
        let mut failed = false;
        // `land / sea` is one mistake, not two.
        let [left, right] = operands.map(|operand| {
            let checked = check(self, operand.filter(|_| !failed)?, sign);
            failed = checked.is_none();
            checked
        });
        let (left, right) = (left?.node, right?.node);
        let operator = match operator {
            Binary::Arithmetic(operator) => Operator::Arithmetic { operator, left, right },
            Binary::Otherwise => Operator::Otherwise { value: left, fallback: right },
            Binary::And => Operator::And { left, right },
            Binary::Or => Operator::Or { left, right },
        };
        Some(self.cell_by_cell(operator, plain, span))
    }

    fn otherwise_text(&mut self, left: Value, right: Value, span: Span) -> Option<Value> {
        if (left.value_type, right.value_type) == (Type::Text, Type::Number) {
            return Some(left);
        }
        let left = self.fit(left, Type::Number, "`otherwise` with a text")?;
        let infinity = self.number(INF, span);
        let no_way = self.comparison(Comparison::Equal, left, infinity, span);
        self.choose(no_way, right, left, span)
    }

    fn compare(&mut self, comparison: Comparison, mut left: Value, mut right: Value) -> Option<Value> {
        let user = comparison.symbol();
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        if left.is_point() || right.is_point() {
            if let Some(region) = [left, right].into_iter().find(|side| side.value_type == Type::Region) {
                return self.fail(region.span, PointProblem::RegionForPoint);
            }
            if left.value_type != right.value_type {
                return self.unlike(left, right, user);
            }
        } else if is_equality && left.value_type.depth() > 0 && right.value_type.depth() > 0 {
            (left, right) = self.make_alike(left, right, user)?;
            if left.value_type.holds_cells() {
                return self.mismatch(
                    left,
                    user,
                    Wanted::Described("a list of numbers, truths, texts, points or lists"),
                );
            }
        } else if is_equality {
            let texts = left.value_type == Type::Text && right.value_type == Type::Text;
            if !(texts || left.is_numeric() && right.is_numeric() || left.is_logical() && right.is_logical()) {
                return self.unlike(left, right, user);
            }
        } else {
            self.numeric(left, user)?;
            self.numeric(right, user)?;
        }
        Some(self.comparison(comparison, left, right, left.span.to(right.span)))
    }

    pub fn choose(&mut self, condition: Value, then: Value, otherwise: Value, span: Span) -> Option<Value> {
        if then.is_numeric() && otherwise.is_numeric() || then.is_logical() && otherwise.is_logical() {
            let plain = if then.is_numeric() { Type::Number } else { Type::Truth };
            return Some(self.cell_by_cell(
                Operator::If { condition: condition.node, then: then.node, otherwise: otherwise.node },
                plain,
                span,
            ));
        }
        let (then, otherwise) = match (then.value_type, otherwise.value_type) {
            (Type::Text, Type::Number) => {
                (then, self.add(Operator::Format(vec![otherwise.node]), Type::Text, otherwise.span))
            }
            (Type::Number, Type::Text) => {
                (self.add(Operator::Format(vec![then.node]), Type::Text, then.span), otherwise)
            }
            _ => self.make_alike(then, otherwise, "if")?,
        };
        let condition = self.fit(condition, Type::Truth, "a choice between whole values")?;
        Some(self.add(
            Operator::If { condition: condition.node, then: then.node, otherwise: otherwise.node },
            then.value_type,
            span,
        ))
    }

    fn make_alike(&mut self, left: Value, right: Value, user: &str) -> Option<(Value, Value)> {
        let settled = self.convert(right, left.value_type).map(|right| (left, right));
        settled
            .or_else(|| Some((self.convert(left, right.value_type)?, right)))
            .or_else(|| self.unlike(left, right, user))
    }

    pub fn unlike<T>(&mut self, left: Value, right: Value, user: &str) -> Option<T> {
        let problem =
            TypeProblem::Unlike { user, other: left.span, other_type: left.value_type, found: right.value_type };
        self.fail(right.span, problem)
    }

    fn text(&mut self, parts: &'a [TextPart<'a>], span: Span) -> Option<Value> {
        let values = self.each(parts, |checker, part| match part {
            TextPart::Literal(text) => {
                // A copy costs as much as its length in nodes.
                checker.work += text.len() / size_of::<crate::ir::Node>();
                Some(checker.add(Operator::Text(text.clone()), Type::Text, span))
            }
            TextPart::Hole(hole) => checker.expression(hole).and_then(|hole| checker.inline(hole)),
        })?;
        Some(match parts {
            [] => self.add(Operator::Text(String::new()), Type::Text, span),
            [TextPart::Literal(_)] => values[0],
            _ => self.add(Operator::Format(nodes(&values)), Type::Text, span),
        })
    }

    /// The value, if it can be shown within a line.
    pub fn inline(&mut self, value: Value) -> Option<Value> {
        let found = value.value_type;
        if found.depth() <= 1 && (found.element() == Type::Text || found.element().width().is_some()) {
            return Some(value);
        }
        self.fail(value.span, TypeProblem::NotPrintable(found))
    }
}
