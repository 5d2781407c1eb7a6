//! Lists: literals, builders, and the item type of `[]`.

use super::checker::{Checker, Value, with_stack};
use super::names::Meaning;
use crate::diagnostics::{Role, TypeProblem, Wanted};
use crate::ir::{Item, Operator, Type, VariableId};
use crate::span::Span;
use crate::syntax::tree::{Builder, Expression, ExpressionKind, ForClause};

pub fn item_type(list: Type) -> Option<Type> {
    let Type::List(item) = list else { return None };
    Some(match item {
        Item::Number => Type::Number,
        Item::Truth => Type::Truth,
        Item::Text => Type::Text,
        Item::Region => Type::Region,
        Item::Field => Type::Field,
    })
}

pub fn list_type(item: Type) -> Option<Type> {
    let lists = [Item::Number, Item::Truth, Item::Text, Item::Region, Item::Field].map(Type::List);
    lists.into_iter().find(|&list| item_type(list) == Some(item))
}

/// One `for` of a list builder.
struct Level {
    variable: VariableId,
    items: Value,
    filters: Vec<Value>,
}

impl<'a> Checker<'a> {
    pub fn list(&mut self, items: &'a [Expression<'a>], span: Span) -> Option<Value> {
        let items = self.each(items, Self::expression)?;
        self.list_of(&items, span)
    }

    pub fn list_of(&mut self, items: &[Value], span: Span) -> Option<Value> {
        let Some(&first) = items.first() else {
            return Some(self.add(Operator::List, &[], Type::List(Item::Number), span));
        };
        let list = list_type(first.value_type)
            .or_else(|| self.fail(first.span, TypeProblem::NotListable(first.value_type)))?;
        match items.iter().find(|item| item.value_type != first.value_type) {
            Some(&other) => self.unlike(first, other, "["),
            None => Some(self.add(Operator::List, items, list, span)),
        }
    }

    /// The list that a `for` goes through.
    pub fn items(&mut self, head: &'a ForClause<'a>) -> Option<Value> {
        if let Some(last) = &head.last {
            let [first, last] = [&head.items, last].map(|end| self.lower_as(end, Type::Number, "a range's end"));
            return Some(self.add(
                Operator::Range,
                &[first?, last?],
                Type::List(Item::Number),
                first?.span.to(last?.span),
            ));
        }
        let items = self.expression(&head.items)?;
        match items.value_type {
            Type::List(_) | Type::Text => Some(self.code_points(items)),
            Type::Region => Some(self.add(Operator::CellList, &[items], Type::List(Item::Region), items.span)),
            _ => self.mismatch(items, "for", Wanted::Described("a range, a list, a region or a text")),
        }
    }

    /// A text as a list; anything else as it is.
    pub fn code_points(&mut self, value: Value) -> Value {
        if value.value_type != Type::Text {
            return value;
        }
        self.add(Operator::CodePoints, &[value], Type::List(Item::Number), value.span)
    }

    pub fn list_builder(&mut self, builder: &'a Builder<'a>, span: Span) -> Option<Value> {
        let (levels, element) = (self.levels(builder, span), self.expression(&builder.element));
        let body = self.list_of(&[element?], span)?;
        Some(self.nest(levels?, body, span))
    }

    pub fn paint(&mut self, arguments: &'a [Expression<'a>], span: Span) -> Option<Value> {
        let (builder, whole) = match arguments.first().map(|first| (&*first.kind, first.span)) {
            Some((ExpressionKind::Builder(builder), whole)) if arguments.len() + builder.loops.len() == 2 => {
                (builder, whole)
            }
            _ => {
                return self
                    .each(arguments, Self::expression)
                    .and_then(|_| self.fail(span, TypeProblem::PaintNeedsBuilder));
            }
        };
        let (levels, number) = (self.levels(builder, whole), self.lower_as(&builder.element, Type::Number, "paint"));
        let mut levels = levels?;
        levels[0].items = self.fit(levels[0].items, Type::List(Item::Region), "paint")?;
        self.program.variables[levels[0].variable.index()].value_type = Type::Region;
        let region = self.variable(levels[0].variable, builder.loops[0].0.name.span);
        let stroke = self.add(Operator::Stroke, &[region, number?], Type::List(Item::Region), whole);
        let strokes = self.nest(levels, stroke, whole);
        Some(self.add(Operator::Paint, &[strokes], Type::Field, span))
    }

    fn levels(&mut self, builder: &'a Builder<'a>, span: Span) -> Option<Vec<Level>> {
        self.each(&builder.loops, |checker, (head, filters)| {
            let items = checker.items(head);
            let symbol = checker.builder_symbols.get(&head.name.span.start).copied().unwrap_or_else(|| {
                let symbol = checker.declare(head.name, Role::LoopVariable, builder.element.span, Meaning::Unknown);
                checker.symbols.reveal(symbol, head.name.text, Span::new(head.span.end, span.end));
                checker.builder_symbols.insert(head.name.span.start, symbol);
                symbol
            });
            let variable = checker.bind(symbol, items.and_then(|items| item_type(items.value_type)), false);
            let filters = checker.each(filters, |checker, filter| checker.lower_as(filter, Type::Truth, "if"));
            Some(Level { variable: variable?, items: items?, filters: filters? })
        })
    }

    fn nest(&mut self, levels: Vec<Level>, body: Value, span: Span) -> Value {
        let list = body.value_type;
        levels.into_iter().rfold(body, |body, level| {
            let body = level.filters.into_iter().rfold(body, |body, filter| {
                let nothing = self.add(Operator::List, &[], list, span);
                self.add(Operator::If, &[filter, body, nothing], list, span)
            });
            self.add(Operator::Each(level.variable), &[level.items, body], list, span)
        })
    }

    /// Whether a node is `[]`, or only rearranges lists that could have items of any type.
    pub fn stays_open(&self, operator: &Operator, operands: &[Value], value_type: Type) -> bool {
        use Operator::{Concatenate, Distinct, If, List, Reverse, Sort, Take};
        let is_open = |operand: &Value| operand.value_type != value_type || self.is_open(*operand);
        value_type == Type::List(Item::Number)
            && match operator {
                List => operands.is_empty(),
                If | Concatenate | Sort | Reverse | Distinct | Take => operands.iter().all(is_open),
                _ => false,
            }
    }

    pub fn is_open(&self, value: Value) -> bool {
        self.facts[value.node.index()].is_open
    }

    /// Gives an open list its item type. A variable in it keeps that type for the next pass.
    pub fn settle(&mut self, list: Value, item: Item) -> Option<Value> {
        let node = self.is_open(list).then(|| self.program.graph[list.node].clone())?;
        self.spend(list.span)?;
        match node.operator {
            Operator::Sort if matches!(item, Item::Region | Item::Field) => return None,
            Operator::Variable(variable) => {
                self.list_items.entry(self.program.variables[variable.index()].span.start).or_insert(item);
            }
            _ => {}
        }
        let operands = self.each(node.operands, |checker, operand| {
            let value = Value { node: operand, value_type: checker.program.graph[operand].value_type, span: list.span };
            if checker.is_open(value) { with_stack(|| checker.settle(value, item)) } else { Some(value) }
        })?;
        Some(self.add(node.operator, &operands, Type::List(item), node.span).at(list.span))
    }
}
