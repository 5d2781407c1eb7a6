//! The built-in functions on lists and texts.

use super::Arguments;
use crate::check::checker::{Checker, Value};
use crate::diagnostics::Wanted;
use crate::ir::{Item, NodeId, Operator, Type};
use crate::number::{Arithmetic, Comparison, INF};

impl Checker<'_> {
    /// The first argument, if it is a list or a text.
    fn sequence(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let value = call.values[0];
        if value.value_type == Type::Text || value.value_type.depth() > 0 {
            return Some(value);
        }
        self.mismatch(value, call.name, Wanted::Described("a list or a text"))
    }

    /// The first argument, if it is a list whose items have an order and fit on a line.
    fn plain_list(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let list = call.values[0];
        match list.value_type.item() {
            None => self.mismatch(list, call.name, Wanted::Described("a list")),
            Some(item) if item == Type::Text || item.width().is_some() => Some(list),
            Some(_) => self.mismatch(list, call.name, Wanted::Described("a list of numbers, truths, texts or points")),
        }
    }

    pub(super) fn sort(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let list = self.plain_list(call)?;
        Some(self.add(Operator::Sort(list.node), list.value_type, call.span))
    }

    pub(super) fn reverse(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let list = self.sequence(call)?;
        Some(self.add(Operator::Reverse(list.node), list.value_type, call.span))
    }

    pub(super) fn distinct(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let list = call.values[0];
        if list.value_type.depth() == 0 {
            return self.mismatch(list, call.name, Wanted::Described("a list"));
        }
        Some(self.add(Operator::Distinct(list.node), list.value_type, call.span))
    }

    /// `take` and `drop`.
    pub(super) fn cut(&mut self, call: &Arguments<'_>, operator: fn(NodeId, NodeId) -> Operator) -> Option<Value> {
        let list = self.sequence(call)?;
        let count = self.fit(call.values[1], Type::Number, call.name)?;
        Some(self.add(operator(list.node, count.node), list.value_type, call.span))
    }

    pub(super) fn join(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let list = self.plain_list(call)?.node;
        let separator = self.fit(call.values[1], Type::Text, call.name)?.node;
        Some(self.add(Operator::Join { list, separator }, Type::Text, call.span))
    }

    pub(super) fn first(&mut self, call: &Arguments<'_>) -> Option<Value> {
        if !call.values[0].is_logical() {
            return self.end_item(call, false);
        }
        self.live(call.span)?;
        let region = self.fit(call.values[0], Type::Region, call.name)?;
        Some(self.add(Operator::First(region.node), Type::Region, call.span))
    }

    pub(super) fn end_item(&mut self, call: &Arguments<'_>, is_last: bool) -> Option<Value> {
        let list = self.sequence(call)?;
        let list = self.code_points(list);
        Some(self.add(Operator::EndItem { list: list.node, is_last }, list.value_type.item()?, call.span))
    }

    pub(super) fn find(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let mut list = self.sequence(call)?;
        let mut item = call.values[1];
        if list.value_type != Type::Text || item.value_type != Type::Text {
            list = self.code_points(list);
            if item.value_type == Type::Field && list.value_type == Type::List(Item::NUMBER) {
                return Some(self.add(
                    Operator::FindEach { list: list.node, field: item.node },
                    Type::Field,
                    call.span,
                ));
            }
            list = item.value_type.listed().and_then(|wanted| self.convert(list, wanted)).unwrap_or(list);
            item = self.fit(item, list.value_type.item()?, &format!("`{}` in this list", call.name))?;
        }
        Some(self.add(Operator::Find { list: list.node, item: item.node }, Type::Number, call.span))
    }

    pub(super) fn has(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let position = self.find(call)?;
        let infinity = self.number(INF, call.span);
        Some(self.comparison(Comparison::NotEqual, position, infinity, call.span))
    }

    pub(super) fn subsets(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let mut items = call.values[0];
        let result =
            items.value_type.listed().filter(|_| items.value_type == Type::Region || items.value_type.depth() > 0);
        let result =
            result.or_else(|| self.mismatch(items, call.name, Wanted::Described("a list, a range or a region")))?;
        if items.value_type == Type::Region {
            items = self.add(Operator::CellList(items.node), Type::List(Item::REGION), items.span);
        }
        let count = self.fit(call.values[1], Type::Number, call.name)?.node;
        Some(self.add(Operator::Subsets { items: items.node, count }, result, call.span))
    }

    pub(super) fn indices(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let list = self.sequence(call)?;
        let list = self.code_points(list);
        let length = self.add(Operator::Length(list.node), Type::Number, call.span);
        let [zero, one] = [0, 1].map(|number| self.number(number, call.span));
        let last = self.arithmetic(Arithmetic::Subtract, length, one, call.span).node;
        Some(self.add(
            Operator::Range { first: zero.node, last, is_falling: false },
            Type::List(Item::NUMBER),
            call.span,
        ))
    }

    pub(super) fn split(&mut self, call: &Arguments<'_>) -> Option<Value> {
        let texts = self.each(&call.values, |checker, &text| checker.fit(text, Type::Text, call.name))?;
        Some(self.add(
            Operator::Split { text: texts[0].node, separator: texts[1].node },
            Type::List(Item::TEXT),
            call.span,
        ))
    }
}
