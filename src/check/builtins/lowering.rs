//! The built-in functions that are more than one operator of fixed types.

use super::Arguments;
use crate::check::checker::{Checker, Value, nodes};
use crate::check::neighborhoods::Offsets;
use crate::diagnostics::Wanted;
use crate::ir::{Builtin, Item, NodeId, Operator, Reduction, Type};
use crate::number::{Arithmetic, Comparison};

impl Checker<'_> {
    /// `axis(k)` and `size(k)`.
    pub(super) fn along_axis(
        &mut self,
        call: &Arguments<'_>,
        operator: fn(NodeId) -> Operator,
        result: Type,
    ) -> Option<Value> {
        let axis = self.numbered_axis(call.values[0], call.span)?;
        Some(self.add(operator(axis.node), result, call.span))
    }

    pub(super) fn at(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let coordinates = self.numbers(&call.values, call.name)?;
        Some(self.add(Operator::At(nodes(&coordinates)), Type::Region, call.span))
    }

    pub(super) fn between_corners(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let mut one = nodes(&self.numbers(&call.values, call.name)?);
        let other = one.split_off(one.len() / 2);
        Some(self.add(Operator::Box { one, other }, Type::Region, call.span))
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
        let operand = self.in_every_cell(call)?;
        let offset = nodes(&self.numbers(&call.values[1..], "an offset")?);
        Some(self.add(Operator::Peek { operand: operand.node, offset }, operand.value_type, call.span))
    }

    pub(super) fn next(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let value = self.in_every_cell(call)?;
        Some(self.add(Operator::Next(value.node), value.value_type, call.span))
    }

    pub(super) fn neighbors(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let operand = self.in_every_cell(call)?.node;
        let links = self.links(&call.clauses, call.span)?.node;
        Some(self.add(Operator::Neighbors { operand, links }, Type::Field, call.span))
    }

    pub(super) fn touching(&mut self, call: &Arguments<'_>) -> Option<Value> {
        self.fit(call.values[0], Type::Region, call.name)?;
        let count = self.neighbors(call)?;
        let one = self.number(1, call.span);
        Some(self.comparison(Comparison::GreaterOrEqual, count, one, call.span))
    }

    pub(super) fn perimeter(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let is_axial = matches!(self.live(call.span)?.neighborhood, Some(Offsets::Builtin(Builtin::Axial)));
        let sides = Offsets::Builtin(if is_axial { Builtin::Axial } else { Builtin::Orthogonal });
        let offsets = call.clauses.get("via").unwrap_or_else(|| self.offsets(sides, call.span));
        let region = self.fit(call.values[0], Type::Region, call.name)?.node;
        let links = self.links_along(offsets, &call.clauses, call.span).node;
        Some(self.add(Operator::Perimeter { region, links }, Type::Number, call.span))
    }

    /// The first argument as that type, and the region after `in`.
    fn over_cells(&mut self, call: &Arguments<'_>, wanted: Type) -> Option<[NodeId; 2]> {
        self.live(call.span)?;
        let within = call.within.unwrap_or_else(|| self.add(Operator::Cells, Type::Region, call.span));
        Some([self.fit(call.values[0], wanted, call.name)?.node, within.node])
    }

    pub(super) fn values(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let [field, within] = self.over_cells(call, Type::Field)?;
        Some(self.add(Operator::Values { field, within }, Type::List(Item::NUMBER), call.span))
    }

    /// `count`, `any` and `all`.
    pub(super) fn reduce_truths(&mut self, call: &Arguments<'_>, reduction: Reduction) -> Option<Value> {
        let (value, is_count) = (call.values[0], reduction == Reduction::Count);
        let result = if is_count { Type::Number } else { Type::Truth };
        if call.within.is_some() {
            let [operand, within] = self.over_cells(call, Type::Region)?;
            return Some(self.add(
                Operator::ReduceCells { reduction, operand, within: Some(within) },
                result,
                call.span,
            ));
        }
        let operator = match value.value_type {
            Type::Region => Operator::ReduceCells { reduction, operand: value.node, within: None },
            Type::List(Item::TRUTH) => Operator::ReduceList { reduction, list: value.node },
            Type::List(_) | Type::Text if is_count => Operator::Length(self.code_points(value).node),
            _ if self.is_open(value) => Operator::ReduceList { reduction, list: self.settle(value, Item::TRUTH)?.node },
            _ if is_count => return self.mismatch(value, call.name, Wanted::Described("a region, a list or a text")),
            _ => return self.mismatch(value, call.name, Wanted::Described("a region or a list of truths")),
        };
        Some(self.add(operator, result, call.span))
    }

    /// `sum`, `product`, `min` and `max`.
    pub(super) fn reduce_numbers(&mut self, call: &Arguments<'_>, reduction: Reduction) -> Option<Value> {
        if call.values.len() > 1 {
            let operator = if reduction == Reduction::Min { Arithmetic::Min } else { Arithmetic::Max };
            let values = self.each(&call.values, |checker, &value| checker.numeric(value, call.name))?;
            return values.into_iter().reduce(|best, next| self.arithmetic(operator, best, next, call.span));
        }
        let value = call.values[0];
        if call.within.is_some() || value.value_type == Type::Field {
            let [operand, within] = self.over_cells(call, Type::Field)?;
            return Some(self.add(
                Operator::ReduceCells { reduction, operand, within: Some(within) },
                Type::Number,
                call.span,
            ));
        }
        match value.value_type.item() {
            Some(item @ (Type::Number | Type::Field)) => {
                Some(self.add(Operator::ReduceList { reduction, list: value.node }, item, call.span))
            }
            _ => self.mismatch(value, call.name, Wanted::Described("a field, or a list of numbers or fields")),
        }
    }

    pub(super) fn abs(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let value = self.numeric(call.values[0], call.name)?;
        Some(self.cell_by_cell(Operator::Abs(value.node), Type::Number, call.span))
    }

    /// The first argument, if it is a list, and with `plain` one that holds no cells.
    fn list_argument(&mut self, call: &Arguments<'_>, plain: bool) -> Option<Value> {
        let list = call.values[0];
        match list.value_type.item() {
            None => self.mismatch(list, call.name, Wanted::Described("a list")),
            Some(item) if item.is_cellwise() && plain => {
                self.mismatch(list, call.name, Wanted::Described("a list of numbers, truths or texts"))
            }
            Some(_) => Some(list),
        }
    }

    /// `sort`, `reverse` and `distinct`.
    pub(super) fn rearranged(&mut self, call: &Arguments<'_>, operator: fn(NodeId) -> Operator) -> Option<Value> {
        let operator = operator(call.values[0].node);
        let list = self.list_argument(call, matches!(operator, Operator::Sort(_)))?;
        Some(self.add(operator, list.value_type, call.span))
    }

    pub(super) fn take(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let list = self.list_argument(call, false)?;
        let count = self.fit(call.values[1], Type::Number, call.name)?.node;
        Some(self.add(Operator::Take { list: list.node, count }, list.value_type, call.span))
    }

    pub(super) fn join(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let list = self.list_argument(call, true)?.node;
        let separator = self.fit(call.values[1], Type::Text, call.name)?.node;
        Some(self.add(Operator::Join { list, separator }, Type::Text, call.span))
    }
}
