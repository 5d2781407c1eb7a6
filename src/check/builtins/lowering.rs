//! The built-in functions that are more than one operator of fixed types.

use super::Arguments;
use crate::check::checker::{Checker, Value};
use crate::check::lists::item_type;
use crate::check::neighborhoods::Offsets;
use crate::diagnostics::Wanted;
use crate::ir::{Builtin, Item, Operator, Reduction, Type};
use crate::number::{Arithmetic, Comparison};

impl Checker<'_> {
    /// `axis(k)` and `size(k)`.
    pub(super) fn along_axis(&mut self, call: &Arguments<'_>, operator: Operator, result: Type) -> Option<Value> {
        let axis = self.numbered_axis(call.values[0], call.span)?;
        Some(self.add(operator, &[axis], result, call.span))
    }

    /// `at` and `box`.
    pub(super) fn by_coordinates(&mut self, call: &Arguments<'_>, operator: Operator) -> Option<Value> {
        let coordinates = self.numbers(&call.values, call.name)?;
        Some(self.add(operator, &coordinates, Type::Region, call.span))
    }

    fn numbers(&mut self, values: &[Value], user: &str) -> Option<Vec<Value>> {
        values.iter().map(|&value| self.fit(value, Type::Number, user)).collect()
    }

    /// The first argument as a field or a region.
    fn in_every_cell(&mut self, call: &Arguments<'_>) -> Option<Value> {
        self.live(call.span)?;
        let value = self.spread(call.values[0]);
        if value.value_type.is_cellwise() {
            Some(value)
        } else {
            self.mismatch(value, call.name, Wanted::Described("a region or a field"))
        }
    }

    pub(super) fn peek(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let mut operands = vec![self.in_every_cell(call)?];
        operands.extend(self.numbers(&call.values[1..], "an offset")?);
        Some(self.add(Operator::Peek, &operands, operands[0].value_type, call.span))
    }

    pub(super) fn next(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let value = self.in_every_cell(call)?;
        Some(self.add(Operator::Next, &[value], value.value_type, call.span))
    }

    pub(super) fn neighbors(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let operands = [self.in_every_cell(call)?, self.links(&call.clauses, call.span)?];
        Some(self.add(Operator::Neighbors, &operands, Type::Field, call.span))
    }

    pub(super) fn touching(&mut self, call: &Arguments<'_>) -> Option<Value> {
        self.fit(call.values[0], Type::Region, call.name)?;
        let operands = [self.neighbors(call)?, self.number(1, call.span)];
        Some(self.add(Operator::Compare(Comparison::GreaterOrEqual), &operands, Type::Region, call.span))
    }

    pub(super) fn perimeter(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let is_axial = matches!(self.live(call.span)?.neighborhood, Some(Offsets::Builtin(Builtin::Axial)));
        let sides = Offsets::Builtin(if is_axial { Builtin::Axial } else { Builtin::Orthogonal });
        let offsets = call.clauses.get("via").unwrap_or_else(|| self.offsets(sides, call.span));
        let operands =
            [self.fit(call.values[0], Type::Region, call.name)?, self.links_along(offsets, &call.clauses, call.span)];
        Some(self.add(Operator::Perimeter, &operands, Type::Number, call.span))
    }

    /// The first argument as that type, and the region after `in`.
    fn over_cells(&mut self, call: &Arguments<'_>, wanted: Type) -> Option<[Value; 2]> {
        self.live(call.span)?;
        let within = call.within.unwrap_or_else(|| self.add(Operator::Cells, &[], Type::Region, call.span));
        Some([self.fit(call.values[0], wanted, call.name)?, within])
    }

    pub(super) fn values(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let operands = self.over_cells(call, Type::Field)?;
        Some(self.add(Operator::Values, &operands, Type::List(Item::Number), call.span))
    }

    /// `count`, `any` and `all`.
    pub(super) fn reduce_truths(&mut self, call: &Arguments<'_>, reduction: Reduction) -> Option<Value> {
        let (value, is_count) = (call.values[0], reduction == Reduction::Count);
        let result = if is_count { Type::Number } else { Type::Truth };
        if call.within.is_some() {
            let operands = self.over_cells(call, Type::Region)?;
            return Some(self.add(Operator::ReduceCells(reduction), &operands, result, call.span));
        }
        let (operator, operand) = match value.value_type {
            Type::Region => (Operator::ReduceCells(reduction), value),
            Type::List(Item::Truth) => (Operator::ReduceList(reduction), value),
            Type::List(_) | Type::Text if is_count => (Operator::Length, self.code_points(value)),
            _ if self.is_open(value) => (Operator::ReduceList(reduction), self.settle(value, Item::Truth)?),
            _ if is_count => return self.mismatch(value, call.name, Wanted::Described("a region, a list or a text")),
            _ => return self.mismatch(value, call.name, Wanted::Described("a region or a list of truths")),
        };
        Some(self.add(operator, &[operand], result, call.span))
    }

    /// `sum`, `product`, `min` and `max`.
    pub(super) fn reduce_numbers(&mut self, call: &Arguments<'_>, reduction: Reduction) -> Option<Value> {
        if call.values.len() > 1 {
            let operator =
                Operator::Arithmetic(if reduction == Reduction::Min { Arithmetic::Min } else { Arithmetic::Max });
            let values = self.each(&call.values, |checker, &value| checker.numeric(value, call.name))?;
            return values
                .into_iter()
                .reduce(|best, next| self.cell_by_cell(operator.clone(), &[best, next], Type::Number, call.span));
        }
        let value = call.values[0];
        if call.within.is_some() || value.value_type == Type::Field {
            let operands = self.over_cells(call, Type::Field)?;
            return Some(self.add(Operator::ReduceCells(reduction), &operands, Type::Number, call.span));
        }
        match item_type(value.value_type) {
            Some(item @ (Type::Number | Type::Field)) => {
                Some(self.add(Operator::ReduceList(reduction), &[value], item, call.span))
            }
            _ => self.mismatch(value, call.name, Wanted::Described("a field, or a list of numbers or fields")),
        }
    }

    pub(super) fn abs(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let value = self.numeric(call.values[0], call.name)?;
        Some(self.cell_by_cell(Operator::Abs, &[value], Type::Number, call.span))
    }

    /// `sort`, `reverse`, `distinct`, `take` and `join`.
    pub(super) fn of_list(&mut self, call: &Arguments<'_>, operator: Operator) -> Option<Value> {
        let list = call.values[0];
        match item_type(list.value_type) {
            None => return self.mismatch(list, call.name, Wanted::Described("a list")),
            Some(item) if item.is_cellwise() && matches!(operator, Operator::Sort | Operator::Join) => {
                return self.mismatch(list, call.name, Wanted::Described("a list of numbers, truths or texts"));
            }
            Some(_) => {}
        }
        let (second, result) =
            if operator == Operator::Join { (Type::Text, Type::Text) } else { (Type::Number, list.value_type) };
        let mut operands = vec![list];
        if let Some(&value) = call.values.get(1) {
            operands.push(self.fit(value, second, call.name)?);
        }
        Some(self.add(operator, &operands, result, call.span))
    }
}
