//! Operators on regions and fields as wholes.

use std::rc::Rc;

use super::value::{Picture, Value};
use super::{Engine, Outcome};
use crate::budget;
use crate::grid::{Canvas, Encoding, Layer};
use crate::ir::NodeId;
use crate::kernels::regions::{self, Extent, Union};
use crate::span::Span;

impl Engine<'_> {
    pub(super) fn size(&mut self, axis: NodeId, span: Span) -> Outcome<i64> {
        let axis = self.axis(axis, span)?;
        let sizes = self.world.window.as_ref().map_or(self.world.shape.sizes(), |window| &window.sizes_as_read);
        Ok(sizes[axis] as i64)
    }

    pub(super) fn first(&mut self, region: NodeId) -> Outcome<Layer> {
        let region = self.members(region)?;
        let shape = &*self.world.shape;
        Ok(region.first_cell(shape)?.map_or_else(Layer::empty, |cell| Layer::one_cell(shape, cell)))
    }

    fn extent(&mut self, region: NodeId) -> Outcome<Option<Extent>> {
        let region = self.members(region)?;
        Ok(regions::extent(&self.world.shape, &region)?)
    }

    pub(super) fn bounds(&mut self, region: NodeId) -> Outcome<Layer> {
        let Some(extent) = self.extent(region)? else { return Ok(Layer::empty()) };
        Ok(regions::filled_box(&self.world.shape, &extent)?)
    }

    pub(super) fn picture(&mut self, around: Option<NodeId>) -> Outcome<Value> {
        let extent = match around {
            Some(region) => self.extent(region)?,
            None => Some(self.world.extent()),
        };
        Ok(Value::Picture(Rc::new(Picture {
            shape: self.world.shape.clone(),
            origin: self.world.frame().origin,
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
                (stroke.get(0), stroke.get(1).layer().outside)
            } else {
                (item, position)
            };
            budget::visit(region.layer().stored_words() * 64)?;
            Ok(region.layer().cells(shape).try_for_each(|cell| canvas.set(cell, number))?)
        })?;
        Ok(canvas.finish())
    }
}
