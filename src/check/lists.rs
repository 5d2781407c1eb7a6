//! Lists: literals, builders, and the item type of `[]`.

use rustc_hash::FxHashMap;

use super::checker::{Checker, Value, nodes, with_stack};
use super::names::Meaning;
use crate::diagnostics::{Role, TypeProblem, Wanted};
use crate::ir::{Item, NodeId, Operator, Type, VariableId};
use crate::span::Span;
use crate::syntax::tree::{Builder, Expression, ExpressionKind, ForClause, Name};

/// What each `let x = []` has turned out to hold, by the place of its name.
#[derive(Default)]
pub struct ListTypes {
    known: FxHashMap<usize, Type>,
    /// Found in this pass, which went on without knowing it.
    news: FxHashMap<usize, Type>,
}

impl ListTypes {
    /// Tells whether there were any.
    pub fn take_in_news(&mut self) -> bool {
        let has_news = !self.news.is_empty();
        self.known.extend(self.news.drain());
        has_news
    }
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
            return Some(self.add(Operator::List(Vec::new()), Type::List(Item::NUMBER), span));
        };
        // An empty list among the items is as the others are.
        let telling = items.iter().rev().max_by_key(|&&item| (!self.is_open(item), item.value_type.depth()));
        let model = if self.is_open(first) { *telling? } else { first };
        let item_type = model.value_type;
        let list = item_type.listed().or_else(|| self.fail(model.span, TypeProblem::NotListable(item_type)))?;
        let mut alike = Vec::with_capacity(items.len());
        for &item in items {
            let settled = if item.value_type == item_type { Some(item) } else { self.settle(item, item_type) };
            alike.push(settled.or_else(|| self.unlike(model, item, "["))?);
        }
        Some(self.add(Operator::List(nodes(&alike)), list, span))
    }

    /// The list that a `for` goes through.
    pub fn items(&mut self, items: &'a Expression<'a>) -> Option<Value> {
        if let ExpressionKind::Range { first, last, is_falling } = &*items.kind {
            let [first, last] = [first, last].map(|end| self.lower_as(end, Type::Number, "a range's end"));
            let range = Operator::Range { first: first?.node, last: last?.node, is_falling: *is_falling };
            return Some(self.add(range, Type::List(Item::NUMBER), items.span));
        }
        let items = self.expression(items)?;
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
        let region = self.variable(levels[0].variable, builder.loops[0].0.names[0].span);
        let stroke =
            self.add(Operator::Stroke { region: region.node, number: number?.node }, Type::List(Item::REGION), whole);
        let strokes = self.nest(levels, stroke, whole);
        Some(self.add(Operator::Paint(strokes.node), Type::Field, span))
    }

    fn levels(&mut self, builder: &'a Builder<'a>, span: Span) -> Option<Vec<Level>> {
        self.each(&builder.loops, |checker, (head, filters)| {
            let items = checker.items(&head.items);
            let variable =
                checker.loop_variable(head, items, &[builder.element.span, Span::new(head.span.end, span.end)]);
            let filters = checker.each(filters, |checker, filter| checker.lower_as(filter, Type::Truth, "if"));
            Some(Level { variable: variable?, items: items?, filters: filters? })
        })
    }

    /// Declares the names of a `for` over some stretches of text, and gives the variable that holds each item.
    pub fn loop_variable(
        &mut self,
        head: &'a ForClause<'a>,
        items: Option<Value>,
        scopes: &[Span],
    ) -> Option<VariableId> {
        let mut symbols = Vec::new();
        for &name in &head.names {
            let is_new = !self.declarations.contains_key(&name.span.start);
            let symbol = self.declare(name, Role::LoopVariable, scopes[0], Meaning::Unknown);
            for &scope in scopes[1..].iter().filter(|_| is_new) {
                self.symbols.reveal(symbol, name.text, scope);
            }
            symbols.push(symbol);
        }
        let item_type = items?.value_type.item()?;
        if let [symbol] = symbols[..] {
            return self.bind(symbol, Some(item_type), false);
        }
        let variable = self.new_variable(String::new(), item_type, head.span);
        let item = self.variable(variable, items?.span);
        for (symbol, part) in symbols.into_iter().zip(self.taken_apart(item, head.names.len())?) {
            self.meanings[symbol] = Meaning::Argument(part);
            self.symbols.all[symbol].value_type = Some(part.value_type);
        }
        Some(variable)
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

    /// Whether a node is `[]`, or only nests and rearranges lists that could have items of any type.
    pub fn stays_open(&self, operator: &Operator, value_type: Type) -> bool {
        use Operator::{Concatenate, Distinct, Drop, Each, EndItem, If, Item, List, Reverse, Sort, Take};
        let is_open = |list: NodeId| self.facts[list.index()].is_open;
        value_type.depth() > 0
            && value_type.element() == Type::Number
            && match *operator {
                List(ref items) => items.iter().copied().all(is_open),
                If { then: left, otherwise: right, .. } | Concatenate { left, right } => {
                    is_open(left) && is_open(right)
                }
                Sort(list)
                | Reverse(list)
                | Distinct(list)
                | Take { list, .. }
                | Drop { list, .. }
                | Item { list, .. }
                | EndItem { list, .. }
                | Each { body: list, .. } => is_open(list),
                _ => false,
            }
    }

    /// The first value of a variable, with the type of items that a later use has shown.
    pub fn with_known_items(&mut self, name: Name<'_>, value: Value) -> Value {
        let known = self.list_types.known.get(&name.span.start).copied();
        known.and_then(|known| self.settle(value, known)).unwrap_or(value)
    }

    pub fn is_open(&self, value: Value) -> bool {
        self.facts[value.node.index()].is_open
    }

    /// Gives an open list a type. A variable in it keeps that type for the next pass.
    pub fn settle(&mut self, list: Value, wanted: Type) -> Option<Value> {
        if !self.is_open(list) || wanted.depth() < list.value_type.depth() {
            return None;
        }
        self.spend(list.span)?;
        let mut node = self.program.graph[list.node].clone();
        let mut operand_type = Some(wanted);
        let mut open = node.operator.operands();
        match node.operator {
            Operator::Sort(_) if wanted.depth() > 1 || wanted.holds_cells() => return None,
            Operator::Variable(variable) if wanted != list.value_type => {
                self.list_types.news.entry(self.program.variables[variable.index()].span.start).or_insert(wanted);
            }
            Operator::List(_) => operand_type = wanted.item(),
            Operator::Item { .. } | Operator::EndItem { .. } => operand_type = wanted.listed(),
            Operator::Each { body, .. } => open.retain(|operand| *operand == body),
            _ => {}
        }
        let operands = self.each(node.operator.operands(), |checker, operand| {
            let value = checker.value(operand).at(list.span);
            if checker.is_open(value) && open.contains(&operand) {
                return with_stack(|| checker.settle(value, operand_type?));
            }
            Some(value)
        })?;
        let mut settled = operands.iter();
        node.operator.for_each_operand_mut(|operand| *operand = settled.next().map_or(*operand, |value| value.node));
        Some(self.add(node.operator, wanted, node.span).at(list.span))
    }
}
