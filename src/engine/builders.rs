//! Going through items. A list builder hands its items straight to whatever consumes them.

use super::finding::PieceFinder;
use super::list::List;
use super::value::Value;
use super::{Engine, Outcome};
use crate::budget;
use crate::diagnostics::{Fault, TooLong};
use crate::grid::Axes;
use crate::grid::Layer;
use crate::ir::{NodeId, Operator, Reduction, Type};
use crate::kernels::{Product, Total};
use crate::limits::MAX_LIST_LENGTH;
use crate::number::INF;
use crate::span::Span;

pub type Consumer<'a, 'e> = &'a mut dyn FnMut(&mut Engine<'e>, Value) -> Outcome;

impl<'e> Engine<'e> {
    pub(super) fn each_item(&mut self, id: NodeId, consume: Consumer<'_, 'e>) -> Outcome {
        if let Some(routine) = self.items_routine(id) {
            return self.run_routine(&routine, Some(consume)).map(drop);
        }
        #[expect(clippy::wildcard_enum_match_arm, reason = "any other list is made whole first")]
        match self.plan.graph[id].operator {
            Operator::Each { variable, items, body } => self.each_stored(items, &mut |engine, item| {
                engine.set(variable, item);
                engine.each_item(body, consume)
            }),
            Operator::If { condition, then, otherwise } => {
                let side = if self.truth(condition)? { then } else { otherwise };
                self.each_item(side, consume)
            }
            Operator::List(ref items) => items.iter().try_for_each(|&item| {
                let item = self.value(item)?;
                consume(self, item)
            }),
            Operator::Stroke { region, number } => {
                // A list's items are of one type, so the number goes as an outside value.
                let stroke =
                    List::collect([self.value(region)?, Layer::empty().with_outside(self.number(number)?).into()])?;
                consume(self, stroke.into())
            }
            _ => self.each_stored(id, consume),
        }
    }

    fn each_stored(&mut self, items: NodeId, consume: Consumer<'_, 'e>) -> Outcome {
        let (mut cursor, source) = self.cursor(items, false, false)?;
        while let Some(item) = cursor.next(&source, &self.world.shape)? {
            budget::spend(16)?;
            consume(self, item)?;
        }
        Ok(())
    }

    pub(super) fn item(&mut self, list: NodeId, index: NodeId, span: Span) -> Outcome<Value> {
        let list = self.value(self.plan.graph.without_code_points(list))?;
        Ok(list.get(place(self.number(index)?, list.length(), span)?))
    }

    pub(super) fn end_item(&mut self, list: NodeId, is_last: bool, span: Span) -> Outcome<Value> {
        let list = self.value(self.plan.graph.without_code_points(list))?;
        let last = list
            .length()
            .checked_sub(1)
            .ok_or_else(|| Fault::NoItems(if is_last { "last" } else { "first" }).at(span))?;
        Ok(list.get(if is_last { last } else { 0 }))
    }

    pub(super) fn find(&mut self, list: NodeId, item: NodeId) -> Outcome<i64> {
        let is_field = self.plan.graph[item].value_type.element() == Type::Field;
        let is_piece = self.plan.graph[list].value_type == Type::Text;
        let list = self.value(list)?;
        let item = self.value(item)?;
        if !is_piece {
            return list.list().find(&item, &self.world.shape, is_field);
        }
        budget::spend(list.length() + item.length())?;
        Ok(PieceFinder::new(item.text())?.find(list.text(), 0).map_or(INF, |position| position as i64))
    }

    pub(super) fn zip(&mut self, lists: &[NodeId], span: Span) -> Outcome<Value> {
        let lists = self.values(lists)?;
        let length = lists[0].length();
        if let Some(other) = lists.iter().find(|list| list.length() != length) {
            return Err(Fault::UnequalLists(length, other.length()).at(span));
        }
        let point = |position: usize| {
            let mut parts = Axes::new();
            lists.iter().for_each(|list| parts.extend_from_slice(list.get(position).parts()));
            Value::Point(parts)
        };
        Ok(List::collect((0..length).map(point))?.into())
    }

    pub(super) fn of_length(&mut self, list: NodeId, names: usize, span: Span) -> Outcome<Value> {
        let list = self.value(list)?;
        if list.length() == names { Ok(list) } else { Err(Fault::NotOneEach { items: list.length(), names }.at(span)) }
    }

    /// The list of a node's items.
    pub(super) fn collect(&mut self, id: NodeId) -> Outcome<Value> {
        self.refuse_long_range(id)?;
        if let Some(routine) = self.list_routine(id) {
            let mut list = None;
            self.run_routine(
                &routine,
                Some(&mut |_, whole| {
                    list = Some(whole);
                    Ok(())
                }),
            )?;
            return Ok(list.expect("the routine hands over its list"));
        }
        let mut list = List::new();
        self.each_item(id, &mut |_, item| list.push(item))?;
        Ok(list.into())
    }

    /// Refuses at once a builder that is sure to pass the limit, rather than after making all the items that fit.
    fn refuse_long_range(&mut self, id: NodeId) -> Outcome {
        let graph = &self.plan.graph;
        if let Operator::Each { items, body, .. } = graph[id].operator
            && let (Operator::Range { .. }, Operator::List(_)) = (&graph[items].operator, &graph[body].operator)
            && let (cursor, source) = self.cursor(items, false, false)?
            && cursor.remaining(&source) > Some(MAX_LIST_LENGTH as u64)
        {
            return Err(TooLong::List.into());
        }
        Ok(())
    }

    pub(super) fn length(&mut self, list: NodeId) -> Outcome<usize> {
        if !matches!(
            self.plan.graph[list].operator,
            Operator::Each { .. } | Operator::Subsets { .. } | Operator::CellList(_)
        ) {
            let (cursor, source) = self.cursor(list, false, false)?;
            return Ok(cursor.remaining(&source).unwrap_or(0) as usize);
        }
        let mut length = 0;
        self.each_item(list, &mut |_, _| {
            length += 1;
            Ok(())
        })?;
        Ok(length)
    }

    /// The sum, least or greatest of a list of points.
    pub(super) fn reduce_points(
        &mut self,
        reduction: Reduction,
        list: NodeId,
        parts: usize,
        span: Span,
    ) -> Outcome<Value> {
        let mut totals = vec![Total::default(); parts];
        let mut best: Option<Value> = None;
        self.each_item(list, &mut |_, point| {
            totals.iter_mut().zip(point.parts()).for_each(|(total, &part)| total.add(part, 1));
            if best.as_ref().is_none_or(|best| (point.parts() < best.parts()) == (reduction == Reduction::Min)) {
                best = Some(point);
            }
            Ok(())
        })?;
        if reduction != Reduction::Sum {
            return best
                .ok_or_else(|| Fault::NoItems(if reduction == Reduction::Min { "min" } else { "max" }).at(span));
        }
        let sums: Option<Axes<i64>> = totals.iter().map(Total::sum).collect();
        Ok(Value::Point(sums.ok_or_else(|| Fault::TotalOverflow("the sum").at(span))?))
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
