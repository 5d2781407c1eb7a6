//! Operators on regions and fields as wholes.

use std::rc::Rc;

use super::binding::Context;
use super::value::{Picture, Value};
use super::{Engine, Outcome};
use crate::budget;
use crate::diagnostics::Fault;
use crate::grid::{Canvas, Cell, Encoding, Layer};
use crate::ir::{NodeId, Operator};
use crate::kernels::regions::{self, Extent, Union};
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
            Operator::Variable(variable) => self.variable_in(variable, Some(cell), span)?,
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
}
