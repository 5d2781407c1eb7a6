//! Operators on regions and fields as wholes.

use std::rc::Rc;

use super::binding::{Binding, Context};
use super::list::List;
use super::value::{Picture, Value};
use super::{Engine, Outcome};
use crate::budget;
use crate::diagnostics::Fault;
use crate::grid::{Body, Canvas, Cell, Encoding, Layer};
use crate::ir::{Node, NodeId, Operator, Reduction};
use crate::kernels::Product;
use crate::kernels::cellwise::TermId;
use crate::kernels::regions::{self, Extent, Union};
use crate::limits::MAX_DIMENSIONS;
use crate::number::{INF, LARGEST};
use crate::span::Span;

impl Engine<'_> {
    pub(super) fn whole(&mut self, id: NodeId, node: &Node) -> Outcome<Value> {
        let shape = &*self.world.shape.clone();
        Ok(match (&node.operator, &*node.operands) {
            (Operator::Border, _) => regions::border(shape)?.into(),
            (Operator::Size, &[axis]) => Value::Number(shape.sizes()[self.axis(axis, node.span)?] as i64),
            (Operator::At, _) => Layer::one_cell(shape, self.cell(node)?).into(),
            (Operator::Box, corners) => {
                let corners = self.numbers(corners)?;
                let (one, other) = corners.split_at(shape.dimensions());
                let spans = one.iter().zip(other).zip(shape.sizes()).map(|((&one, &other), &size)| {
                    let clip = |coordinate: i64| coordinate.clamp(0, size as i64) as usize;
                    clip(one.min(other))..clip(one.max(other).saturating_add(1))
                });
                regions::filled_box(shape, &spans.collect())?.into()
            }
            (&Operator::ReduceCells(reduction), &[region]) => {
                let count = self.layer(region)?.count()?;
                match reduction {
                    Reduction::Count => Value::Number(count as i64),
                    Reduction::Any => (count > 0).into(),
                    _ => (count == shape.cells() as u64).into(),
                }
            }
            (Operator::ReduceCells(Reduction::Product), &[field, within]) => {
                let mut product = Product::default();
                self.each_value(id, field, within, |factor| {
                    product.multiply(factor);
                    Ok(())
                })?;
                Value::Number(super::lists::finish_product(product).map_err(|fault| fault.at(node.span))?)
            }
            (&Operator::ReduceCells(reduction), &[field, within]) => {
                Value::Number(self.total(id, reduction, field, within)?)
            }
            (Operator::Values, &[field, within]) => {
                let mut values = List::new();
                self.each_value(id, field, within, |number| values.push(Value::Number(number)))?;
                values.into()
            }
            (Operator::First, &[region]) => self
                .layer(region)?
                .cells(shape)
                .next()
                .map_or_else(Layer::empty, |cell| Layer::one_cell(shape, cell))
                .into(),
            (Operator::Bounds, &[region]) => match regions::extent(shape, &self.layer(region)?)? {
                Some(extent) => regions::filled_box(shape, &extent)?.into(),
                None => Layer::empty().into(),
            },
            (Operator::Picture, region) => {
                let extent = match region.first() {
                    Some(&region) => regions::extent(shape, &self.layer(region)?)?,
                    None => Some(shape.sizes().iter().map(|&size| 0..size).collect::<Extent>()),
                };
                Value::Picture(Rc::new(Picture {
                    shape: self.world.shape.clone(),
                    cells: self.world.cells.clone(),
                    extent,
                }))
            }
            (Operator::Union, &[regions]) => {
                let mut union = Union::new(shape);
                self.each_item(regions, &mut |_, region| Ok(union.add(region.layer())?))?;
                union.finish().into()
            }
            (operator, operands) => {
                let (mut canvas, mut position) = (Canvas::filled(shape, Encoding::Array, 0)?, 0);
                self.each_item(operands[0], &mut |_, item| {
                    position += 1;
                    let (region, number) = match operator {
                        Operator::Label => (item, position),
                        _ => (item.list().get(0), item.list().get(1).number()),
                    };
                    budget::visit(region.layer().stored_words() * 64)?;
                    Ok(region.layer().cells(shape).try_for_each(|cell| canvas.set(cell, number))?)
                })?;
                canvas.finish().into()
            }
        })
    }

    /// The cell of an `At` node.
    fn cell(&mut self, at: &Node) -> Outcome<Cell> {
        let mut coordinates = [0; MAX_DIMENSIONS];
        let coordinates = &mut coordinates[..at.operands.len()];
        for (coordinate, &operand) in coordinates.iter_mut().zip(&at.operands) {
            *coordinate = self.number(operand)?;
        }
        let shape = &self.world.shape;
        shape.cell_at(coordinates).ok_or_else(|| {
            Fault::OffGrid { coordinates: coordinates.to_vec(), sizes: shape.sizes().to_vec() }.at(at.span)
        })
    }

    /// A layer at one cell, if it can be read straight from a variable or the grid.
    #[inline(always)]
    pub(super) fn stored_at(&self, layer: NodeId, cell: Cell) -> Option<i64> {
        let (shape, cells) = (&*self.world.shape, &self.world.cells);
        match self.plan.graph[layer].operator {
            Operator::Variable(variable) => Some(self.variables[variable.index()].layer().get(shape, cell)),
            Operator::Value => Some(cells.get(shape, cell)),
            Operator::Kind(kind) => Some(self.legend().kinds[kind].holds(cells.get(shape, cell)).into()),
            _ => None,
        }
    }

    pub(super) fn at_cell(&mut self, layer: NodeId, index: NodeId, span: Span) -> Outcome<i64> {
        let graph = &self.plan.graph;
        let cell = if matches!(graph[index].operator, Operator::At) {
            self.cell(&graph[index])?
        } else {
            let region = self.layer(index)?;
            match (region.count()?, region.cells(&self.world.shape).next()) {
                (1, Some(cell)) => cell,
                (cells, _) => return Err(Fault::NotOneCell(cells).at(span)),
            }
        };
        if let Some(number) = self.stored_at(layer, cell) {
            return Ok(number);
        }
        Ok(match graph[layer].operator {
            Operator::Coordinate => {
                let axis = self.axis(graph[layer].operands[0], graph[layer].span)?;
                self.world.shape.coordinate(cell, axis) as i64
            }
            _ => {
                // A layer that changes with a loop's variable would be computed whole for each cell that is asked for.
                let mut binding = self.binding();
                let term = self.bind(&mut binding, layer, Context::default())?;
                match binding.expression.at(term, cell, None) {
                    Ok(number) if !binding.expression.may_fault(term) => number,
                    _ => self.layer(layer)?.get(&self.world.shape, cell),
                }
            }
        })
    }

    /// The terms for a region and for a field that it guards. If the region is all cells, nothing is guarded.
    fn bind_within(&mut self, field: NodeId, within: NodeId) -> Outcome<(Binding, Option<TermId>, TermId)> {
        let mut binding = self.binding();
        let is_partial = self.plan.graph[within].operator != Operator::Cells;
        let within = is_partial.then(|| self.bind(&mut binding, within, Context::default())).transpose()?;
        let field = self.bind(&mut binding, field, if is_partial { Context::GUARDED } else { Context::default() })?;
        Ok((binding, within, field))
    }

    fn total(&mut self, id: NodeId, reduction: Reduction, field: NodeId, region: NodeId) -> Outcome<i64> {
        let (mut binding, within, mut root) = self.bind_within(field, region)?;
        if let (Reduction::Sum, None, true) = (reduction, within, self.plan.optimized)
            && let Some(Layer { body: Body::Array(array), .. }) = binding.expression.as_input(root)
            && !array.interval().infinite
            && let Ok(sum) = i64::try_from(array.sum()?)
            && (-LARGEST..=LARGEST).contains(&sum)
        {
            return Ok(sum);
        }
        let neutral = match reduction {
            Reduction::Sum => 0,
            Reduction::Min => INF,
            _ => binding.expression.interval(root).low.min(0),
        };
        if let Some(within) = within {
            let elsewhere = binding.expression.constant(neutral);
            root = binding.expression.choose(within, root, elsewhere);
        }
        let (setting, span) = (self.setting(), self.plan.graph[id].span);
        let total = self.with_evaluator(id, |evaluator| evaluator.total(&binding.expression, root, setting));
        let total = total.map_err(|stop| self.explain(stop, &binding.failures, span))?;
        match reduction {
            Reduction::Sum => total.sum().ok_or_else(|| Fault::TotalOverflow("the sum").at(span)),
            Reduction::Min => Ok(total.min()),
            _ if total.max() == neutral && neutral < 0 && self.layer(region)?.count()? == 0 => Ok(0),
            _ => Ok(total.max()),
        }
    }

    /// Shows the field's numbers within the region, in reading order.
    fn each_value(
        &mut self,
        id: NodeId,
        field: NodeId,
        region: NodeId,
        mut visit: impl FnMut(i64) -> Outcome,
    ) -> Outcome {
        let (mut binding, within, mut root) = self.bind_within(field, region)?;
        if let Some(within) = within.filter(|_| binding.expression.as_input(root).is_none()) {
            let elsewhere = binding.expression.constant(0);
            root = binding.expression.choose(within, root, elsewhere);
        }
        let setting = self.setting();
        let field =
            self.with_evaluator(id, |evaluator| evaluator.layer(&binding.expression, root, &Encoding::Array, setting));
        let field = field.map_err(|stop| self.explain(stop, &binding.failures, self.plan.graph[id].span))?;
        let (region, shape) = (self.layer(region)?, &*self.world.shape);
        budget::visit(region.stored_words() * 64)?;
        region.cells(shape).try_for_each(|cell| visit(field.get(shape, cell)))
    }
}
