//! The built-in functions that take or give points.

use super::Arguments;
use crate::check::checker::{Checker, Value, nodes};
use crate::diagnostics::{PointProblem, Wanted};
use crate::ir::{Operator, Type};
use crate::keywords::ClauseWord;

impl Checker<'_> {
    pub(super) fn at(&mut self, call: &Arguments<'_>) -> Option<Value> {
        if let [list] = call.values[..]
            && list.value_type.depth() > 0
        {
            let wanted = self.grid_point(call.span)?.listed()?;
            let list = self.fit(list, wanted, call.name)?;
            return Some(self.add(Operator::AtPoints(list.node), Type::Region, call.span));
        }
        let coordinates = self.numbers(&call.values, call.name)?;
        Some(self.add(Operator::At(nodes(&coordinates)), Type::Region, call.span))
    }

    pub(super) fn between_corners(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let mut one = nodes(&self.numbers(&call.values, call.name)?);
        let other = one.split_off(one.len() / 2);
        Some(self.add(Operator::Box { one, other }, Type::Region, call.span))
    }

    pub(super) fn numbers(&mut self, values: &[Value], user: &str) -> Option<Vec<Value>> {
        let mut numbers = Vec::new();
        for &value in values {
            if value.value_type == Type::Region {
                return self.fail(value.span, PointProblem::RegionForPoint);
            }
            numbers.push(self.fit(value, Type::Number, user)?);
        }
        Some(numbers)
    }

    /// `point` and `points`.
    pub(super) fn of_cells(&mut self, call: &Arguments<'_>, is_list: bool) -> Option<Value> {
        let point = self.grid_point(call.span)?;
        let region = self.fit(call.values[0], Type::Region, call.name)?.node;
        if is_list {
            return Some(self.add(Operator::Points(region), point.listed()?, call.span));
        }
        Some(self.add(Operator::PointOf(region), point, call.span))
    }

    pub(super) fn inside(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let coordinates = self.position(call.values[0], call.name, call.span)?;
        Some(self.add(Operator::Inside(nodes(&coordinates)), Type::Truth, call.span))
    }

    pub(super) fn around(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let coordinates = nodes(&self.position(call.values[0], call.name, call.span)?);
        let default = self.live(call.span)?.neighborhood?;
        let offsets = call.clauses.get(ClauseWord::Via).or_else(|| self.offsets(default, call.span))?.node;
        Some(self.add(Operator::Around { coordinates, offsets }, call.values[0].value_type.listed()?, call.span))
    }

    pub(super) fn turn(&mut self, call: &Arguments<'_>, is_left: bool) -> Option<Value> {
        let heading = self.fit(call.values[0], Type::Point(2), call.name)?;
        let down = self.part(heading, 0);
        let right = self.part(heading, 1);
        let turned =
            if is_left { [self.negated(right, call.span), down] } else { [right, self.negated(down, call.span)] };
        self.point(&turned, call.span)
    }

    pub(super) fn direction(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let letter = call.values[0];
        if !matches!(letter.value_type, Type::Number | Type::Text) {
            return self.mismatch(letter, call.name, Wanted::Described("a character or a text"));
        }
        Some(self.add(Operator::Direction(letter.node), Type::Point(2), call.span))
    }

    pub(super) fn zip(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let widths = self.each(&call.values, |checker, &list| match list.value_type.item() {
            Some(item @ (Type::Number | Type::Point(_))) => item.width(),
            _ => checker.mismatch(list, call.name, Wanted::Described("a list of numbers or points")),
        })?;
        let result = self.point_type(widths.iter().sum(), call.span)?.listed()?;
        Some(self.add(Operator::Zip(nodes(&call.values)), result, call.span))
    }
}
