//! Operators on lists and texts. A list builder hands its items straight to whatever consumes them.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::columns::LEAST_BATCH;
use super::list::List;
use super::output::spell;
use super::value::{Text, Value};
use super::{Engine, Outcome};
use crate::budget::{self, Buffer};
use crate::diagnostics::{Fault, TooLong};
use crate::grid::Layer;
use crate::ir::{Item, Node, NodeId, Operator, Reduction, Type, VariableId};
use crate::kernels::{Product, Total};
use crate::limits::{MAX_LIST_LENGTH, MAX_TEXT_LENGTH};
use crate::number::INF;
use crate::span::Span;

pub type Consumer<'a, 'e> = &'a mut dyn FnMut(&mut Engine<'e>, Value) -> Outcome;

/// The items that a `for` goes through, fixed as it starts.
pub enum Items {
    Range(std::ops::RangeInclusive<i64>),
    Cells(Layer),
    Stored(Value),
}

impl Items {
    pub fn iter<'a>(&'a self, shape: &'a crate::grid::Shape) -> Box<dyn Iterator<Item = Value> + 'a> {
        match self {
            Self::Range(range) => Box::new(range.clone().map(Value::Number)),
            Self::Cells(region) => Box::new(region.cells(shape).map(|cell| Layer::one_cell(shape, cell).into())),
            Self::Stored(Value::Text(text)) => Box::new(text.iter().map(|&character| Value::Number(character as i64))),
            Self::Stored(list) => Box::new(list.list().iter()),
        }
    }
}

impl<'e> Engine<'e> {
    /// `endless` allows a range to end in `inf`.
    pub(super) fn items(&mut self, id: NodeId, endless: bool) -> Outcome<Items> {
        let node = &self.plan.graph[id];
        Ok(match (&node.operator, &*node.operands) {
            (Operator::Range, &[first, last]) => match (self.number(first)?, self.number(last)?) {
                (first, INF) if first == INF || !endless => {
                    return Err(
                        Fault::BadAmount { what: "the end of this range", value: INF, least: None }.at(node.span)
                    );
                }
                (first, last) => Items::Range(first..=last.min(INF - 1)),
            },
            (Operator::CellList, &[region]) => Items::Cells(self.layer(region)?),
            (Operator::CodePoints, &[text]) => Items::Stored(self.value(text)?),
            _ => Items::Stored(self.value(id)?),
        })
    }

    pub(super) fn each_item(&mut self, id: NodeId, consume: Consumer<'_, 'e>) -> Outcome {
        let node = &self.plan.graph[id];
        match (&node.operator, &*node.operands) {
            (&Operator::Each(variable), &[items, body]) => self.each_built(variable, items, body, consume),
            (Operator::If, &[condition, then, otherwise]) => {
                let side = if self.truth(condition)? { then } else { otherwise };
                self.each_item(side, consume)
            }
            (Operator::List, items) => items.iter().try_for_each(|&item| {
                let is_number = matches!(self.plan.graph[item].value_type, Type::Number | Type::Truth);
                let item = if is_number { Value::Number(self.number(item)?) } else { self.value(item)? };
                consume(self, item)
            }),
            (Operator::Stroke, &[region, number]) => {
                let stroke = List::collect([self.value(region)?, self.value(number)?])?;
                consume(self, stroke.into())
            }
            _ => self.items(id, false).and_then(|items| self.each_stored(items, consume)),
        }
    }

    fn each_built(&mut self, variable: VariableId, items: NodeId, body: NodeId, consume: Consumer<'_, 'e>) -> Outcome {
        let (items, may_batch) = (self.items(items, false)?, self.plan.optimized && self.observer.is_none());
        match items {
            Items::Range(range) if may_batch && range.size_hint().0 >= LEAST_BATCH => {
                self.each_in_batches(variable, *range.start()..range.end() + 1, body, consume)
            }
            Items::Stored(Value::List(list)) if may_batch && list.number(LEAST_BATCH as i64 - 1).is_some() => {
                self.each_in_batches(variable, list.iter().map(|item| item.number()), body, consume)
            }
            _ => self.each_stored(items, |engine, item| {
                engine.set(variable, item);
                engine.each_item(body, consume)
            }),
        }
    }

    fn each_stored(&mut self, items: Items, mut consume: impl FnMut(&mut Self, Value) -> Outcome) -> Outcome {
        let shape = self.world.shape.clone();
        let mut consume = |item| {
            budget::spend(16)?;
            consume(self, item)
        };
        match &items {
            Items::Range(range) => {
                (*range.start()..range.end() + 1).try_for_each(|number| consume(Value::Number(number)))
            }
            _ => items.iter(&shape).try_for_each(consume),
        }
    }

    fn item(&mut self, list: NodeId, index: NodeId, span: Span) -> Outcome<Value> {
        let graph = &self.plan.graph;
        let list = if matches!(graph[list].operator, Operator::CodePoints) { graph[list].operands[0] } else { list };
        let get = |list: &Value, index: i64| match list {
            Value::Text(text) => Ok(Value::Number(text[place(index, text.len(), span)?] as i64)),
            _ => Ok(list.list().get(place(index, list.list().len(), span)?)),
        };
        if let Operator::Variable(variable) = graph[list].operator {
            let index = self.number(index)?;
            return get(&self.variables[variable.index()], index);
        }
        get(&self.value(list)?, self.number(index)?)
    }

    pub(super) fn listing(&mut self, id: NodeId, node: &Node) -> Outcome<Value> {
        let (graph, mut text) = (&self.plan.graph, Text::new());
        let list = match (&node.operator, &*node.operands) {
            (Operator::Item, &[list, index]) => return self.item(list, index, node.span),
            (Operator::Length, &[list]) => return Ok(Value::Number(self.length(list)? as i64)),
            (&Operator::ReduceList(reduction), &[list]) if node.value_type == Type::Field => {
                return Ok(self.reduce_fields(id, reduction, list)?.into());
            }
            (&Operator::ReduceList(reduction), &[list]) => {
                return self.reduce(reduction, list, node.span).map(Value::Number);
            }
            (Operator::Text(literal), _) => return Value::new_text(Buffer::collect(literal.chars())?),
            (Operator::Character, &[code]) => {
                let code = self.number(code)?;
                text.push(
                    u32::try_from(code)
                        .ok()
                        .and_then(char::from_u32)
                        .ok_or_else(|| Fault::NotCharacter(code).at(node.span))?,
                )?;
                return Value::new_text(text);
            }
            (Operator::Format | Operator::Concatenate, parts) if node.value_type == Type::Text => {
                for &part in parts {
                    extend_text(&mut text, &self.value(part)?, graph[part].value_type, &[' '])?;
                }
                return Value::new_text(text);
            }
            (Operator::Join, &[list, separator]) => {
                let (items, separator) = (self.value(list)?, self.value(separator)?);
                extend_text(&mut text, &items, graph[list].value_type, separator.text())?;
                return Value::new_text(text);
            }
            (Operator::Concatenate, &[one, other]) => {
                let (one, other) = (self.value(one)?, self.value(other)?);
                let mut both = one.list().duplicate()?;
                both.append(other.list())?;
                both
            }
            (Operator::Sort, &[list]) => sorted(self.value(list)?.list())?,
            (Operator::Reverse, &[list]) => List::collect(self.value(list)?.list().iter().rev())?,
            (Operator::Distinct, &[list]) => {
                let items = self.value(list)?;
                self.distinct(items.list(), node.value_type == Type::List(Item::Field))?
            }
            (Operator::Take, &[list, count]) => {
                let (items, count) = (self.value(list)?, self.number(count)?);
                let count = usize::try_from(count)
                    .map_err(|_| Fault::BadAmount { what: "a count", value: count, least: Some(0) }.at(node.span))?;
                List::collect(items.list().iter().take(count))?
            }
            (&Operator::Offsets(builtin), _) => {
                let offsets = super::searches::built_in(builtin, self.world.shape.dimensions());
                List::collect(offsets.iter().flatten().copied().map(Value::Number))?
            }
            _ => {
                self.refuse_long_range(node)?;
                let mut list = List::new();
                self.each_item(id, &mut |_, item| list.push(item))?;
                list
            }
        };
        Ok(list.into())
    }

    /// Refuses at once a builder that is sure to pass the limit, rather than after making all the items that fit.
    fn refuse_long_range(&mut self, node: &Node) -> Outcome {
        let graph = &self.plan.graph;
        if let (Operator::Each(_), &[items, body]) = (&node.operator, &*node.operands)
            && (&graph[items].operator, &graph[body].operator) == (&Operator::Range, &Operator::List)
            && let Items::Range(range) = self.items(items, false)?
            && range.end().saturating_sub(*range.start()) >= MAX_LIST_LENGTH as i64
        {
            return Err(TooLong::List.into());
        }
        Ok(())
    }

    fn length(&mut self, list: NodeId) -> Outcome<usize> {
        if matches!(self.plan.graph[list].operator, Operator::Each(_)) {
            let mut length = 0;
            self.each_item(list, &mut |_, _| {
                length += 1;
                Ok(())
            })?;
            return Ok(length);
        }
        Ok(self.items(list, false)?.iter(&self.world.shape).size_hint().0)
    }

    fn reduce(&mut self, reduction: Reduction, list: NodeId, span: Span) -> Outcome<i64> {
        let (mut total, mut product) = (Total::default(), Product::default());
        self.each_item(list, &mut |_, item| {
            if reduction == Reduction::Product {
                product.multiply(item.number());
            } else {
                total.add(item.number(), 1);
            }
            Ok(())
        })?;
        match reduction {
            Reduction::Count | Reduction::Sum => total.sum().ok_or_else(|| Fault::TotalOverflow("the sum").at(span)),
            Reduction::Any | Reduction::Max => Ok(total.max()),
            Reduction::All => Ok(total.min().min(1)),
            Reduction::Min => Ok(total.min()),
            Reduction::Product => finish_product(product).map_err(|fault| fault.at(span)),
        }
    }

    fn distinct(&self, list: &List, of_fields: bool) -> Outcome<List> {
        let shape = &*self.world.shape;
        let mut prints = Buffer::with_capacity(list.len())?;
        for (index, item) in list.iter().enumerate() {
            budget::spend(item.weight(shape))?;
            let mut hasher = FxHasher::default();
            item.fingerprint(shape, of_fields, &mut hasher);
            prints.push((hasher.finish(), index))?;
        }
        prints.sort_unstable();
        let mut firsts = Buffer::<usize>::new();
        for alike in prints.chunk_by(|one, other| one.0 == other.0) {
            let start = firsts.len();
            for &(_, index) in alike {
                budget::spend(list.get(index).weight(shape))?;
                if !firsts[start..].iter().any(|&first| list.get(first).same(&list.get(index), shape, false)) {
                    firsts.push(index)?;
                }
            }
        }
        firsts.sort_unstable();
        List::collect(firsts.iter().map(|&index| list.get(index)))
    }
}

fn sorted(list: &List) -> Outcome<List> {
    if let Some(Value::Text(_)) = list.iter().next() {
        let mut texts = Buffer::collect(list.iter())?;
        // A sort cannot be interrupted. Comparing a text that is listed many times only once bounds its time by the
        // memory that the texts take.
        texts.sort_unstable_by_key(|text| text.text().as_ptr());
        let mut copies = Buffer::collect(texts.chunk_by(|one, other| std::ptr::eq(one.text(), other.text())))?;
        copies.sort_unstable_by(|one, other| one[0].text().cmp(other[0].text()));
        return List::collect(copies.iter().copied().flatten().cloned());
    }
    let mut numbers = Buffer::collect(list.iter().map(|item| item.number()))?;
    numbers.sort_unstable();
    List::collect(numbers.iter().copied().map(Value::Number))
}

/// Adds a value as it would print, with the separator between the items of a list.
pub fn extend_text(text: &mut Text, value: &Value, value_type: Type, separator: &[char]) -> Outcome {
    spell(value, value_type, separator, &mut |piece| {
        if text.len() + piece.len() > MAX_TEXT_LENGTH {
            return Err(TooLong::Text.into());
        }
        Ok(text.extend_from_slice(piece)?)
    })
}

#[inline]
pub fn place(index: i64, length: usize, span: Span) -> Outcome<usize> {
    usize::try_from(index).ok().filter(|&index| index < length).ok_or_else(|| Fault::NoItem { index, length }.at(span))
}

pub fn finish_product(product: Product) -> Result<i64, Fault> {
    product.result().ok_or(if product.is_infinite() {
        Fault::InfiniteProduct
    } else {
        Fault::TotalOverflow("the product")
    })
}
