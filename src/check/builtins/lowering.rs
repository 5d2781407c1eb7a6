//! The built-in functions that are more than one operator of fixed types.

use super::Arguments;
use crate::check::checker::{Checker, Value, nodes};
use crate::check::neighborhoods::Offsets;
use crate::diagnostics::Wanted;
use crate::ir::{Builtin, Item, NodeId, Operator, Reduction, Type};
use crate::keywords::ClauseWord;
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
        if call.values[1..].iter().any(|by| by.value_type == Type::Field) {
            let offset = self.fields_by_axis(&call.values[1..], "an offset", "an offset", call.span)?;
            return Some(self.add(Operator::PeekBy { operand: operand.node, offset }, operand.value_type, call.span));
        }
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

    /// `neighbors.min` and `neighbors.max`.
    pub(super) fn neighbors_extreme(&mut self, call: &Arguments<'_>, reduction: Reduction) -> Option<Value> {
        self.live(call.span)?;
        let operand = self.fit(call.values[0], Type::Field, call.name)?.node;
        let links = self.links(&call.clauses, call.span)?.node;
        Some(self.add(Operator::NeighborsExtreme { reduction, operand, links }, Type::Field, call.span))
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
        let offsets = call.clauses.get(ClauseWord::Via).or_else(|| self.offsets(sides, call.span))?;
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
            _ if self.is_open(value) => {
                Operator::ReduceList { reduction, list: self.fit(value, Type::List(Item::TRUTH), call.name)?.node }
            }
            _ if is_count => return self.mismatch(value, call.name, Wanted::Described("a region, a list or a text")),
            _ => return self.mismatch(value, call.name, Wanted::Described("a region or a list of truths")),
        };
        Some(self.add(operator, result, call.span))
    }

    /// `sum`, `product`, `min` and `max`.
    pub(super) fn reduce_numbers(&mut self, call: &Arguments<'_>, reduction: Reduction) -> Option<Value> {
        if call.values.len() > 1 && call.values[0].is_point() {
            let comparison = if reduction == Reduction::Min { Comparison::Less } else { Comparison::Greater };
            let mut later = call.values[1..].iter();
            return later.try_fold(call.values[0], |best, &next| {
                self.extreme_point(comparison, best, next, call.name, call.span)
            });
        }
        if call.values.len() > 1 {
            let operator = if reduction == Reduction::Min { Arithmetic::Min } else { Arithmetic::Max };
            let values = self.each(&call.values, |checker, &value| checker.numeric(value, call.name))?;
            return values.into_iter().reduce(|best, next| self.arithmetic(operator, best, next, call.span));
        }
        let mut value = call.values[0];
        if value.is_point() && call.within.is_none() {
            let parts = self.spliced(&[value]);
            value = self.list_of(&parts, value.span)?;
        }
        if call.within.is_some() || value.value_type == Type::Field {
            let [operand, within] = self.over_cells(call, Type::Field)?;
            return Some(self.add(
                Operator::ReduceCells { reduction, operand, within: Some(within) },
                Type::Number,
                call.span,
            ));
        }
        match value.value_type.item() {
            Some(item @ (Type::Number | Type::Field | Type::Point(_)))
                if reduction != Reduction::Product || !matches!(item, Type::Point(_)) =>
            {
                Some(self.add(Operator::ReduceList { reduction, list: value.node }, item, call.span))
            }
            _ => self.mismatch(value, call.name, Wanted::Described("a field, or a list of numbers or fields")),
        }
    }

    pub(super) fn abs(&mut self, call: &Arguments<'_>) -> Option<Value> {
        self.part_by_part(call.values[0], call.name, call.span, |checker, part| {
            checker.cell_by_cell(Operator::Abs(part.node), Type::Number, call.span)
        })
    }

    pub(super) fn sign(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let [least, greatest] = [-1, 1].map(|number| self.number(number, call.span));
        self.part_by_part(call.values[0], call.name, call.span, |checker, part| {
            let capped = checker.arithmetic(Arithmetic::Min, part, greatest, call.span);
            checker.arithmetic(Arithmetic::Max, capped, least, call.span)
        })
    }

    pub(super) fn gcd(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let values = self.each(&call.values, |checker, &value| checker.numeric(value, call.name))?;
        Some(self.arithmetic(Arithmetic::Gcd, values[0], values[1], call.span))
    }
}
