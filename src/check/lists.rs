//! Lists: literals, builders, and the item type of `[]`.

use super::checker::{Checker, Value, nodes, with_stack};
use super::names::Meaning;
use crate::diagnostics::{Role, TypeProblem, Wanted};
use crate::ir::{Item, NodeId, Operator, Type, VariableId};
use crate::span::Span;
use crate::syntax::tree::{Builder, Expression, ExpressionKind, ForClause};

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
            return Some(self.add(Operator::List(Vec::new()), Type::List(Item::NUMBER), span));
        };
        let list =
            first.value_type.listed().or_else(|| self.fail(first.span, TypeProblem::NotListable(first.value_type)))?;
        match items.iter().find(|item| item.value_type != first.value_type) {
            Some(&other) => self.unlike(first, other, "["),
            None => Some(self.add(Operator::List(nodes(items)), list, span)),
        }
    }

    /// The list that a `for` goes through.
    pub fn items(&mut self, head: &'a ForClause<'a>) -> Option<Value> {
        if let Some(last) = &head.last {
            let [first, last] = [&head.items, last].map(|end| self.lower_as(end, Type::Number, "a range's end"));
            let (first, last) = (first?, last?);
            let range = Operator::Range { first: first.node, last: last.node };
            return Some(self.add(range, Type::List(Item::NUMBER), first.span.to(last.span)));
        }
        let items = self.expression(&head.items)?;
        match items.value_type {
            Type::List(_) | Type::Text => Some(self.code_points(items)),
            Type::Region => Some(self.add(Operator::CellList(items.node), Type::List(Item::REGION), items.span)),
            _ => self.mismatch(items, "for", Wanted::Described("a range, a list, a region or a text")),
        }
    }

    /// A text as a list; anything else as it is.
    pub fn code_points(&mut self, value: Value) -> Value {
        if value.value_type != Type::Text {
            return value;
        }
        self.add(Operator::CodePoints(value.node), Type::List(Item::NUMBER), value.span)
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
        levels[0].items = self.fit(levels[0].items, Type::List(Item::REGION), "paint")?;
        self.program.variables[levels[0].variable.index()].value_type = Type::Region;
        let region = self.variable(levels[0].variable, builder.loops[0].0.name.span);
        let stroke =
            self.add(Operator::Stroke { region: region.node, number: number?.node }, Type::List(Item::REGION), whole);
        let strokes = self.nest(levels, stroke, whole);
        Some(self.add(Operator::Paint(strokes.node), Type::Field, span))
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
            let variable = checker.bind(symbol, items.and_then(|items| items.value_type.item()), false);
            let filters = checker.each(filters, |checker, filter| checker.lower_as(filter, Type::Truth, "if"));
            Some(Level { variable: variable?, items: items?, filters: filters? })
        })
    }

    fn nest(&mut self, levels: Vec<Level>, body: Value, span: Span) -> Value {
        let list = body.value_type;
        levels.into_iter().rfold(body, |body, level| {
            let body = level.filters.into_iter().rfold(body, |body, filter| {
                let nothing = self.add(Operator::List(Vec::new()), list, span);
                self.add(Operator::If { condition: filter.node, then: body.node, otherwise: nothing.node }, list, span)
            });
            self.add(Operator::Each { variable: level.variable, items: level.items.node, body: body.node }, list, span)
        })
    }

    /// Whether a node is `[]`, or only rearranges lists that could have items of any type.
    pub fn stays_open(&self, operator: &Operator, value_type: Type) -> bool {
        use Operator::{Concatenate, Distinct, If, List, Reverse, Sort, Take};
        let is_open = |list: NodeId| self.facts[list.index()].is_open;
        value_type == Type::List(Item::NUMBER)
            && match *operator {
                List(ref items) => items.is_empty(),
                If { then: left, otherwise: right, .. } | Concatenate { left, right } => {
                    is_open(left) && is_open(right)
                }
                Sort(list) | Reverse(list) | Distinct(list) | Take { list, .. } => is_open(list),
                _ => false,
            }
    }

    pub fn is_open(&self, value: Value) -> bool {
        self.facts[value.node.index()].is_open
    }

    /// Gives an open list its item type. A variable in it keeps that type for the next pass.
    pub fn settle(&mut self, list: Value, item: Item) -> Option<Value> {
        let mut node = self.is_open(list).then(|| self.program.graph[list.node].clone())?;
        self.spend(list.span)?;
        match node.operator {
            Operator::Sort(_) if matches!(item, Item::REGION | Item::FIELD) => return None,
            Operator::Variable(variable) => {
                self.list_items.entry(self.program.variables[variable.index()].span.start).or_insert(item);
            }
            _ => {}
        }
        let operands = self.each(node.operator.operands(), |checker, operand| {
            let value = checker.value(operand).at(list.span);
            if checker.is_open(value) { with_stack(|| checker.settle(value, item)) } else { Some(value) }
        })?;
        let mut settled = operands.iter();
        node.operator.for_each_operand_mut(|operand| *operand = settled.next().map_or(*operand, |value| value.node));
        Some(self.add(node.operator, Type::List(item), node.span).at(list.span))
    }
}
