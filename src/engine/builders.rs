//! Going through items. A list builder hands its items straight to whatever consumes them.

use super::list::List;
use super::value::Value;
use super::{Engine, Outcome};
use crate::budget;
use crate::diagnostics::{Fault, TooLong};
use crate::grid::Layer;
use crate::ir::{NodeId, Operator, Reduction};
use crate::kernels::{Product, Total};
use crate::limits::MAX_LIST_LENGTH;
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
        if let Operator::Range { first, last, .. } = node.operator {
            let first = self.number(first)?;
            let last = self.number(last)?;
            if last == INF && (first == INF || !endless) {
                return Err(Fault::BadAmount { what: "the end of this range", value: INF, least: None }.at(node.span));
            }
            return Ok(Items::Range(first..=last.min(INF - 1)));
        }
        if let Operator::CellList(region) = node.operator {
            return Ok(Items::Cells(self.layer(region)?));
        }
        Ok(Items::Stored(self.value(self.without_code_points(id))?))
    }

    /// A text in place of the list of its code points, which need not be made.
    fn without_code_points(&self, list: NodeId) -> NodeId {
        if let Operator::CodePoints(text) = self.plan.graph[list].operator { text } else { list }
    }

    pub(super) fn each_item(&mut self, id: NodeId, consume: Consumer<'_, 'e>) -> Outcome {
        #[expect(clippy::wildcard_enum_match_arm, reason = "any other list is made whole first")]
        match self.plan.graph[id].operator {
            Operator::Each { variable, items, body } => {
                let items = self.items(items, false)?;
                self.each_stored(items, &mut |engine, item| {
                    engine.set(variable, item);
                    engine.each_item(body, consume)
                })
            }
            Operator::If { condition, then, otherwise } => {
                let side = if self.truth(condition)? { then } else { otherwise };
                self.each_item(side, consume)
            }
            Operator::List(ref items) => items.iter().try_for_each(|&item| {
                let item = self.value(item)?;
                consume(self, item)
            }),
            Operator::Stroke { region, number } => {
                let stroke = List::collect([self.value(region)?, self.value(number)?])?;
                consume(self, stroke.into())
            }
            _ => self.items(id, false).and_then(|items| self.each_stored(items, consume)),
        }
    }

    fn each_stored(&mut self, items: Items, consume: Consumer<'_, 'e>) -> Outcome {
        let shape = self.world.shape.clone();
        for item in items.iter(&shape) {
            budget::spend(16)?;
            consume(self, item)?;
        }
        Ok(())
    }

    pub(super) fn item(&mut self, list: NodeId, index: NodeId, span: Span) -> Outcome<Value> {
        let list = self.value(self.without_code_points(list))?;
        list.item(self.number(index)?, span)
    }

    /// The list of a node's items.
    pub(super) fn collect(&mut self, id: NodeId) -> Outcome<Value> {
        self.refuse_long_range(id)?;
        let mut list = List::new();
        self.each_item(id, &mut |_, item| list.push(item))?;
        Ok(list.into())
    }

    /// Refuses at once a builder that is sure to pass the limit, rather than after making all the items that fit.
    fn refuse_long_range(&mut self, id: NodeId) -> Outcome {
        let graph = &self.plan.graph;
        if let Operator::Each { items, body, .. } = graph[id].operator
            && let (Operator::Range { .. }, Operator::List(_)) = (&graph[items].operator, &graph[body].operator)
            && let Items::Range(range) = self.items(items, false)?
            && range.end().saturating_sub(*range.start()) >= MAX_LIST_LENGTH as i64
        {
            return Err(TooLong::List.into());
        }
        Ok(())
    }

    pub(super) fn length(&mut self, list: NodeId) -> Outcome<usize> {
        if matches!(self.plan.graph[list].operator, Operator::Each { .. }) {
            let mut length = 0;
            self.each_item(list, &mut |_, _| {
                length += 1;
                Ok(())
            })?;
            return Ok(length);
        }
        Ok(self.items(list, false)?.iter(&self.world.shape).size_hint().0)
    }

    pub(super) fn reduce(&mut self, reduction: Reduction, list: NodeId, span: Span) -> Outcome<i64> {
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
