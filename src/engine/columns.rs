//! A list builder over many numbers, evaluated one operator at a time for a whole batch of them.
//!
//! Each operand sees only the items that its guards let through. On a fault, or an operator that is not handled here,
//! the batch is done again item by item, which finds the first fault and words it.

use super::lists::Consumer;
use super::value::Value;
use super::{Engine, Outcome};
use crate::budget;
use crate::grid::{Cell, Layer};
use crate::ir::{NodeId, Operator, Type, VariableId};
use crate::limits::MAX_DIMENSIONS;
use crate::number::{Arithmetic, INF};
use crate::plan::Slot;

/// Fewer items are quicker one by one.
pub const LEAST_BATCH: usize = 16;
const BATCH: usize = 512;
/// Shared operands are evaluated once for each use here, so a larger expression is left to the cache.
const MAX_OPERATORS: usize = 256;

struct Columns<'c, 'e> {
    engine: &'c mut Engine<'e>,
    variable: VariableId,
    operators_left: usize,
}

impl<'e> Engine<'e> {
    pub(super) fn each_in_batches(
        &mut self,
        variable: VariableId,
        mut numbers: impl Iterator<Item = i64>,
        body: NodeId,
        consume: Consumer<'_, 'e>,
    ) -> Outcome {
        loop {
            let batch: Vec<i64> = numbers.by_ref().take(BATCH).collect();
            if batch.is_empty() {
                return Ok(());
            }
            budget::spend(16 * batch.len())?;
            self.each_in_batch(variable, batch, body, consume)?;
        }
    }

    fn each_in_batch(
        &mut self,
        variable: VariableId,
        mut batch: Vec<i64>,
        mut body: NodeId,
        consume: Consumer<'_, 'e>,
    ) -> Outcome {
        let (graph, shape) = (&self.plan.graph, self.world.shape.clone());
        let mut columns = Columns { engine: self, variable, operators_left: MAX_OPERATORS };
        if let (Operator::If, &[condition, then, otherwise]) = (&graph[body].operator, &*graph[body].operands)
            && graph[otherwise].operator == Operator::List
            && graph[otherwise].operands.is_empty()
            && let Some(truths) = columns.numbers(condition, &batch)
        {
            (batch, body) = (chosen(&batch, &truths, |truth| truth != 0), then);
        }
        if let (Operator::List, &[item]) = (&graph[body].operator, &*graph[body].operands) {
            if let Some(numbers) = columns.numbers(item, &batch) {
                return numbers.into_iter().try_for_each(|number| consume(self, Value::Number(number)));
            }
            if let Some(cells) = columns.cells(item, &batch) {
                return cells.into_iter().try_for_each(|cell| consume(self, Layer::one_cell(&shape, cell).into()));
            }
        }
        batch.into_iter().try_for_each(|number| {
            self.set(variable, Value::Number(number));
            self.each_item(body, consume)
        })
    }
}

impl Columns<'_, '_> {
    /// A number or truth for each item.
    fn numbers(&mut self, id: NodeId, items: &[i64]) -> Option<Vec<i64>> {
        let node = &self.engine.plan.graph[id];
        self.operators_left = self.operators_left.checked_sub(1)?;
        if !matches!(node.value_type, Type::Number | Type::Truth) {
            return None;
        }
        if items.is_empty() {
            return Some(Vec::new());
        }
        if !self.varies(id) {
            return Some(vec![self.engine.number(id).ok()?; items.len()]);
        }
        match (&node.operator, &*node.operands) {
            (Operator::Variable(_), _) => Some(items.to_vec()),
            (&Operator::Arithmetic(operator), &[left, right]) => {
                let (left, right) = (self.numbers(left, items)?, self.numbers(right, items)?);
                // A loop for each of the commonest keeps the choice of operator out of it.
                match operator {
                    Arithmetic::Add => paired(left, &right, |left, right| Arithmetic::Add.apply(left, right).ok()),
                    Arithmetic::Subtract => {
                        paired(left, &right, |left, right| Arithmetic::Subtract.apply(left, right).ok())
                    }
                    _ => paired(left, &right, |left, right| operator.apply(left, right).ok()),
                }
            }
            (&Operator::Compare(comparison), &[left, right]) => {
                let (left, right) = (self.numbers(left, items)?, self.numbers(right, items)?);
                paired(left, &right, |left, right| Some(comparison.holds(left, right).into()))
            }
            (Operator::Negate, &[operand]) => {
                mapped(self.numbers(operand, items)?, |number| Arithmetic::Subtract.apply(0, number).ok())
            }
            (Operator::Abs, &[operand]) => mapped(self.numbers(operand, items)?, |number| Some(number.abs())),
            (Operator::Not, &[operand]) => mapped(self.numbers(operand, items)?, |truth| Some(truth ^ 1)),
            (Operator::And, &[left, right]) => self.replacing(left, 1, right, items),
            (Operator::Or, &[left, right]) => self.replacing(left, 0, right, items),
            (Operator::Otherwise, &[value, fallback]) => self.replacing(value, INF, fallback, items),
            (Operator::If, &[condition, then, otherwise]) => {
                let truths = self.numbers(condition, items)?;
                let mut then = self.numbers(then, &chosen(items, &truths, |truth| truth != 0))?.into_iter();
                let mut otherwise = self.numbers(otherwise, &chosen(items, &truths, |truth| truth == 0))?.into_iter();
                mapped(truths, |truth| if truth != 0 { then.next() } else { otherwise.next() })
            }
            (Operator::Item, &[list, index]) => {
                let Operator::Variable(list) = self.engine.plan.graph[list].operator else { return None };
                let places = self.numbers(index, items)?;
                let list = self.engine.variables[list.index()].list();
                mapped(places, |place| list.number(place))
            }
            (Operator::AtCell, &[layer, cell]) => self.at_cells(layer, cell, items),
            _ => None,
        }
    }

    fn varies(&self, id: NodeId) -> bool {
        self.engine.plan.facts[id.index()].reads.contains(&Slot::of(self.variable))
    }

    /// The first operand, with the second wherever the first is `unsettled`.
    fn replacing(&mut self, first: NodeId, unsettled: i64, second: NodeId, items: &[i64]) -> Option<Vec<i64>> {
        let numbers = self.numbers(first, items)?;
        let mut others = self.numbers(second, &chosen(items, &numbers, |number| number == unsettled))?.into_iter();
        mapped(numbers, |number| if number == unsettled { others.next() } else { Some(number) })
    }

    fn at_cells(&mut self, layer: NodeId, cell: NodeId, items: &[i64]) -> Option<Vec<i64>> {
        let cells = self.cells(cell, items)?;
        let mut numbers = Vec::with_capacity(cells.len());
        for cell in cells {
            numbers.push(self.engine.stored_at(layer, cell)?);
        }
        Some(numbers)
    }

    /// The cell of an `At` node for each item.
    fn cells(&mut self, id: NodeId, items: &[i64]) -> Option<Vec<Cell>> {
        let node = Some(&self.engine.plan.graph[id]).filter(|node| node.operator == Operator::At)?;
        let axes: Vec<Vec<i64>> = node.operands.iter().map(|&axis| self.numbers(axis, items)).collect::<Option<_>>()?;
        let (mut cells, mut coordinates) = (Vec::with_capacity(items.len()), [0; MAX_DIMENSIONS]);
        for place in 0..items.len() {
            coordinates.iter_mut().zip(&axes).for_each(|(coordinate, axis)| *coordinate = axis[place]);
            cells.push(self.engine.world.shape.cell_at(&coordinates[..axes.len()])?);
        }
        Some(cells)
    }
}

/// The items whose number passes the test. It has no branch, since a filter's outcome is hard to predict.
fn chosen(items: &[i64], numbers: &[i64], test: impl Fn(i64) -> bool) -> Vec<i64> {
    let (mut kept, mut length) = (vec![0; items.len()], 0);
    for (&item, &number) in items.iter().zip(numbers) {
        kept[length] = item;
        length += usize::from(test(number));
    }
    kept.truncate(length);
    kept
}

fn mapped(mut numbers: Vec<i64>, mut change: impl FnMut(i64) -> Option<i64>) -> Option<Vec<i64>> {
    for number in &mut numbers {
        *number = change(*number)?;
    }
    Some(numbers)
}

fn paired(mut left: Vec<i64>, right: &[i64], combine: impl Fn(i64, i64) -> Option<i64>) -> Option<Vec<i64>> {
    for (left, &right) in left.iter_mut().zip(right) {
        *left = combine(*left, right)?;
    }
    Some(left)
}
