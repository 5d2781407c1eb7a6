//! Points. Their arithmetic is spelt out part by part, so nothing after the checker needs to know it.

use super::checker::{Checker, Value, nodes};
use crate::diagnostics::{PointProblem, Wanted};
use crate::ir::{Item, Operator, Type};
use crate::limits::MAX_PARTS;
use crate::number::{Arithmetic, Comparison};
use crate::span::Span;
use crate::syntax::tree::{Expression, Name};

impl Value {
    pub fn is_point(self) -> bool {
        matches!(self.value_type, Type::Point(_))
    }
}

impl<'a> Checker<'a> {
    pub fn point_literal(&mut self, parts: &'a [Expression<'a>], span: Span) -> Option<Value> {
        let parts = self.each(parts, Self::expression)?;
        let parts = self.spliced(&parts);
        let parts = self.each(parts, |checker, part| match part.value_type {
            Type::Number => Some(part),
            found => checker.fail(part.span, PointProblem::BadPart { found, point: span }),
        })?;
        self.point(&parts, span)
    }

    pub fn point(&mut self, parts: &[Value], span: Span) -> Option<Value> {
        let point_type = self.point_type(parts.len(), span)?;
        Some(self.add(Operator::Point(nodes(parts)), point_type, span))
    }

    pub fn point_type(&mut self, parts: usize, span: Span) -> Option<Type> {
        if parts > MAX_PARTS {
            return self.fail(span, PointProblem::TooManyParts(parts));
        }
        Some(Type::Point(parts as u8))
    }

    pub fn part(&mut self, point: Value, index: usize) -> Value {
        if let Operator::Point(parts) = self.operator_of(point) {
            return self.value(parts[index]).at(point.span);
        }
        self.add(Operator::Part { point: point.node, index }, Type::Number, point.span)
    }

    /// The values, with each point replaced by its parts.
    pub fn spliced(&mut self, values: &[Value]) -> Vec<Value> {
        let mut all = Vec::new();
        for &value in values {
            match value.value_type {
                Type::Point(parts) => all.extend((0..parts).map(|index| self.part(value, index.into()))),
                _ => all.push(value),
            }
        }
        all
    }

    /// A point made from each part of another.
    pub fn map_parts(
        &mut self,
        point: Value,
        span: Span,
        mut change: impl FnMut(&mut Self, Value) -> Value,
    ) -> Option<Value> {
        let parts: Vec<Value> = self.spliced(&[point]).into_iter().map(|part| change(self, part)).collect();
        self.point(&parts, span)
    }

    pub fn point_arithmetic(&mut self, operator: Arithmetic, left: Value, right: Value, span: Span) -> Option<Value> {
        use Arithmetic::{Add, Divide, Multiply, Remainder, Subtract};
        match (left.value_type, operator, right.value_type) {
            (Type::Point(_), Add | Subtract | Remainder, _) if left.value_type == right.value_type => {
                let mut others = self.spliced(&[right]).into_iter();
                self.map_parts(left, span, |checker, part| {
                    let other = others.next().expect("both have as many parts");
                    checker.arithmetic(operator, part, other, span)
                })
            }
            (Type::Point(_), Multiply | Divide | Remainder, Type::Number) => {
                self.map_parts(left, span, |checker, part| checker.arithmetic(operator, part, right, span))
            }
            (Type::Number, Multiply, Type::Point(_)) => {
                self.map_parts(right, span, |checker, part| checker.arithmetic(operator, left, part, span))
            }
            _ => {
                let operands = [left, right].map(|value| (value.span, value.value_type));
                self.fail(span, PointProblem::Arithmetic { operator, operands })
            }
        }
    }

    /// The earlier or the later of two points in dictionary order.
    pub fn extreme_point(
        &mut self,
        comparison: Comparison,
        best: Value,
        next: Value,
        user: &str,
        span: Span,
    ) -> Option<Value> {
        if best.value_type != next.value_type {
            return self.unlike(best, next, user);
        }
        let condition = self.comparison(comparison, next, best, span).node;
        Some(self.add(Operator::If { condition, then: next.node, otherwise: best.node }, best.value_type, span))
    }

    /// `p.row`, `p.col` and `p.layer`.
    pub fn named_part(&mut self, point: Value, name: Name<'_>, from_last: usize) -> Option<Value> {
        let parts = point.value_type.width()?;
        match parts.checked_sub(from_last) {
            Some(index) => Some(self.part(point, index)),
            None => self.fail(name.span, PointProblem::NoPart { point: point.span, parts }),
        }
    }

    /// `p[k]`.
    pub fn numbered_part(&mut self, point: Value, index: Value, span: Span) -> Option<Value> {
        let index = self.fit(index, Type::Number, "a point's index")?;
        let parts = point.value_type.width()?;
        match self.literal(index) {
            None => Some(self.add(Operator::Item { list: point.node, index: index.node }, Type::Number, span)),
            Some(known) if (0..parts as i64).contains(&known) => Some(self.part(point, known as usize)),
            Some(_) => self.fail(index.span, PointProblem::NoPart { point: point.span, parts }),
        }
    }

    /// One value for each of so many names. One name takes the whole.
    pub fn taken_apart(&mut self, whole: Value, names: usize) -> Option<Vec<Value>> {
        let span = whole.span;
        match whole.value_type {
            _ if names == 1 => Some(vec![whole]),
            Type::Point(parts) if usize::from(parts) >= names => {
                let mut parts = self.spliced(&[whole]);
                if parts.len() > names {
                    let rest = parts.split_off(names - 1);
                    parts.push(self.point(&rest, span)?);
                }
                Some(parts)
            }
            Type::List(Item::NUMBER) => {
                let list =
                    self.add(Operator::OfLength { list: whole.node, length: names }, whole.value_type, span).node;
                let item = |position| {
                    let index = self.number(position, span).node;
                    self.add(Operator::Item { list, index }, Type::Number, span)
                };
                Some((0..names as i64).map(item).collect())
            }
            found => self.fail(span, PointProblem::NotTakenApart { found, names }),
        }
    }

    /// One number an axis, from numbers and points.
    pub fn coordinates(&mut self, values: &[Value], what: &str, span: Span) -> Option<Vec<Value>> {
        if let [only] = values
            && only.value_type == Type::Region
        {
            return self.fail(only.span, PointProblem::RegionForPoint);
        }
        let parts = self.spliced(values);
        self.one_an_axis(parts.len(), what, span)?;
        self.each(parts, |checker, part| checker.fit(part, Type::Number, "a coordinate"))
    }

    /// The type of the grid's points, which need two axes.
    pub fn grid_point(&mut self, span: Span) -> Option<Type> {
        match self.dimensions(span)? {
            1 => self.fail(span, PointProblem::OneAxis),
            dimensions => Some(Type::Point(dimensions as u8)),
        }
    }

    /// A point of the grid, as one number an axis.
    pub fn position(&mut self, value: Value, user: &str, span: Span) -> Option<Vec<Value>> {
        self.grid_point(span)?;
        if !value.is_point() && value.value_type != Type::Region {
            return self.mismatch(value, user, Wanted::Described("a point"));
        }
        self.coordinates(&[value], "a point", value.span)
    }

    /// A region, in a place where a point stands for its cell.
    pub fn place(&mut self, expression: &'a Expression<'a>, user: &str) -> Option<Value> {
        let value = self.expression(expression)?;
        if !value.is_point() {
            return self.fit(value, Type::Region, user);
        }
        let coordinates = self.coordinates(&[value], "a point", value.span)?;
        Some(self.add(Operator::At(nodes(&coordinates)), Type::Region, value.span))
    }
}
