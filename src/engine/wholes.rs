//! Operators on regions and fields as wholes.

use std::rc::Rc;

use super::binding::{Binding, Context};
use super::builders::finish_product;
use super::list::List;
use super::value::{Picture, Value};
use super::{Engine, Outcome};
use crate::budget;
use crate::diagnostics::Fault;
use crate::grid::{Body, Canvas, Cell, Encoding, Layer};
use crate::ir::{NodeId, Operator, Reduction};
use crate::kernels::Product;
use crate::kernels::cellwise::TermId;
use crate::kernels::regions::{self, Extent, Union};

use crate::number::{INF, LARGEST};
use crate::span::Span;

impl Engine<'_> {
    pub(super) fn size(&mut self, axis: NodeId, span: Span) -> Outcome<i64> {
        let axis = self.axis(axis, span)?;
        Ok(self.world.shape.sizes()[axis] as i64)
    }

    pub(super) fn at(&mut self, coordinates: &[NodeId], span: Span) -> Outcome<Layer> {
        let cell = self.cell(coordinates, span)?;
        Ok(Layer::one_cell(&self.world.shape, cell))
    }

    pub(super) fn between(&mut self, one: &[NodeId], other: &[NodeId]) -> Outcome<Layer> {
        let one = self.numbers(one)?;
        let other = self.numbers(other)?;
        let shape = &*self.world.shape;
        let spans = one.iter().zip(&other).zip(shape.sizes()).map(|((&one, &other), &size)| {
            let clip = |coordinate: i64| coordinate.clamp(0, size as i64) as usize;
            clip(one.min(other))..clip(one.max(other).saturating_add(1))
        });
        Ok(regions::filled_box(shape, &spans.collect())?)
    }

    pub(super) fn reduce_cells(
        &mut self,
        id: NodeId,
        reduction: Reduction,
        operand: NodeId,
        within: Option<NodeId>,
    ) -> Outcome<i64> {
        let Some(within) = within else {
            let count = self.layer(operand)?.count()?;
            return Ok(match reduction {
                Reduction::Any => (count > 0).into(),
                Reduction::All => (count == self.world.shape.cells() as u64).into(),
                Reduction::Count | Reduction::Sum | Reduction::Product | Reduction::Min | Reduction::Max => {
                    count as i64
                }
            });
        };
        if reduction != Reduction::Product {
            return self.total(id, reduction, operand, within);
        }
        let mut product = Product::default();
        self.each_value(id, operand, within, |factor| {
            product.multiply(factor);
            Ok(())
        })?;
        finish_product(product).map_err(|fault| fault.at(self.plan.graph[id].span))
    }

    pub(super) fn values_within(&mut self, id: NodeId, field: NodeId, within: NodeId) -> Outcome<Value> {
        let mut values = List::new();
        self.each_value(id, field, within, |number| values.push(Value::Number(number)))?;
        Ok(values.into())
    }

    pub(super) fn first(&mut self, region: NodeId) -> Outcome<Layer> {
        let region = self.layer(region)?;
        let shape = &*self.world.shape;
        Ok(region.cells(shape).next().map_or_else(Layer::empty, |cell| Layer::one_cell(shape, cell)))
    }

    fn extent(&mut self, region: NodeId) -> Outcome<Option<Extent>> {
        let region = self.layer(region)?;
        Ok(regions::extent(&self.world.shape, &region)?)
    }

    pub(super) fn bounds(&mut self, region: NodeId) -> Outcome<Layer> {
        let Some(extent) = self.extent(region)? else { return Ok(Layer::empty()) };
        Ok(regions::filled_box(&self.world.shape, &extent)?)
    }

    pub(super) fn picture(&mut self, around: Option<NodeId>) -> Outcome<Value> {
        let extent = match around {
            Some(region) => self.extent(region)?,
            None => Some(self.world.shape.sizes().iter().map(|&size| 0..size).collect()),
        };
        Ok(Value::Picture(Rc::new(Picture {
            shape: self.world.shape.clone(),
            cells: self.world.cells.clone(),
            extent,
        })))
    }

    pub(super) fn union(&mut self, regions: NodeId) -> Outcome<Layer> {
        let shape = self.world.shape.clone();
        let mut union = Union::new(&shape);
        self.each_item(regions, &mut |_, region| Ok(union.add(region.layer())?))?;
        Ok(union.finish())
    }

    /// Each item is a stroke, or a region that gets its position as its number.
    pub(super) fn paint(&mut self, items: NodeId) -> Outcome<Layer> {
        let shape = &*self.world.shape.clone();
        let mut canvas = Canvas::filled(shape, Encoding::Array, 0)?;
        let mut position = 0;
        self.each_item(items, &mut |_, item| {
            position += 1;
            let (region, number) = if let Value::List(stroke) = &item {
                (stroke.get(0), stroke.get(1).number())
            } else {
                (item, position)
            };
            budget::visit(region.layer().stored_words() * 64)?;
            Ok(region.layer().cells(shape).try_for_each(|cell| canvas.set(cell, number))?)
        })?;
        Ok(canvas.finish())
    }

    fn cell(&mut self, coordinates: &[NodeId], span: Span) -> Outcome<Cell> {
        let coordinates = self.numbers(coordinates)?;
        let shape = &self.world.shape;
        shape
            .cell_at(&coordinates)
            .ok_or_else(|| Fault::OffGrid { coordinates: coordinates.to_vec(), sizes: shape.sizes().to_vec() }.at(span))
    }

    pub(super) fn at_cell(&mut self, layer: NodeId, index: NodeId, span: Span) -> Outcome<i64> {
        let graph = &self.plan.graph;
        let cell = if let Operator::At(coordinates) = &graph[index].operator {
            self.cell(coordinates, graph[index].span)?
        } else {
            let region = self.layer(index)?;
            match (region.count()?, region.cells(&self.world.shape).next()) {
                (1, Some(cell)) => cell,
                (cells, _) => return Err(Fault::NotOneCell(cells).at(span)),
            }
        };
        let shape = &*self.world.shape.clone();
        #[expect(clippy::wildcard_enum_match_arm, reason = "the last arm serves any layer")]
        Ok(match graph[layer].operator {
            Operator::Variable(variable) => self.variables[variable.index()].layer().get(shape, cell),
            Operator::Value => self.world.cells.get(shape, cell),
            Operator::Kind(kind) => self.legend().kinds[kind].holds(self.world.cells.get(shape, cell)).into(),
            Operator::Coordinate { axis } => shape.coordinate(cell, self.axis(axis, graph[layer].span)?) as i64,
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
