//! The grid: making it, and the statements that reshape it.

use std::rc::Rc;

use super::list::List;
use super::value::{Route, Value};
use super::{Engine, Outcome};
use crate::diagnostics::{Fault, too_many_cells};
use crate::grid::{Axes, Canvas, Layer, Legend, Shape};
use crate::ir::Slot;
use crate::ir::{GridStatement, NodeId, Outside, Type};
use crate::kernels::reshape;
use crate::number::INF;
use crate::span::Span;

pub struct World {
    pub shape: Rc<Shape>,
    pub cells: Layer,
    pub has_outside: bool,
    /// Whether it is stored with its two axes swapped.
    pub is_sideways: bool,
    /// The coordinates of the first cell.
    pub origin: [i64; crate::limits::MAX_DIMENSIONS],
    pub undo: super::suppose::Undo,
}

impl World {
    /// Before the `grid` statement, when nothing can look at it.
    pub fn none() -> Self {
        Self {
            shape: Rc::default(),
            cells: Layer::empty(),
            has_outside: false,
            is_sideways: false,
            origin: Default::default(),
            undo: Default::default(),
        }
    }
}

/// The shape of these sizes, wrapped as `like` is.
fn sized(like: &Shape, sizes: impl Iterator<Item = u128>, span: Span) -> Outcome<Shape> {
    let sizes: Axes<u128> = sizes.collect();
    let narrowed: Option<Axes<usize>> = sizes.iter().map(|&size| size.try_into().ok()).collect();
    narrowed.and_then(|sizes| like.resized(&sizes).ok()).ok_or_else(|| too_many_cells(&sizes, span))
}

impl<'a> Engine<'a> {
    pub(super) fn legend(&self) -> &'a Legend {
        self.plan.legend.as_ref().expect("the checker allows no use of a grid without one")
    }

    pub(super) fn make_grid(&mut self, statement: &GridStatement, span: Span) -> Outcome {
        let mut sizes: Axes<(Option<usize>, Span)> = Axes::new();
        for size in &statement.sizes {
            let value = size.value.map(|value| self.amount(value, "a grid's size", Some(0), size.span)).transpose()?;
            sizes.push((value.map(|value| usize::try_from(value).unwrap_or(usize::MAX)), size.span));
        }
        let filling = statement.filled.map(|filled| self.value(filled)).transpose()?;
        self.drop_grid();
        let (shape, cells) = match filling {
            Some(filling) => {
                let shape = sized(&Shape::default(), sizes.iter().map(|size| size.0.unwrap_or(0) as u128), span)?;
                let cells = self.fill(&shape, &filling, span)?;
                (shape, cells)
            }
            None => self.read_grid(statement, &sizes, span)?,
        };
        let (mut shape, cells) = self.lay_down(shape, cells)?;
        self.install(shape.clone(), cells);
        for &axis in &statement.wrap {
            shape.wrap(self.axis(axis, span)?);
        }
        if shape.wraps_anywhere() {
            self.install(shape, self.world.cells.clone());
        }
        statement.outside.map_or(Ok(()), |outside| self.surround(outside, span))
    }

    /// Frees the last case's grid, and all that was made from it, before the next is read.
    fn drop_grid(&mut self) {
        self.world = World::none();
        self.cache.forget_grid(self.plan);
        self.trackers.clear();
        for (variable, value) in self.plan.variables.iter().zip(&mut self.variables) {
            match variable.value_type {
                held if held.holds_cells() && held.depth() > 0 => *value = List::new().into(),
                Type::Field | Type::Region | Type::Route => *value = Value::Number(0),
                _ => {}
            }
        }
    }

    fn install(&mut self, shape: Shape, cells: Layer) {
        (self.world.shape, self.world.cells) = (Rc::new(shape), cells);
        self.shadows.clear();
        self.cache.forget_grid(self.plan);
    }

    fn writable(&self, value: i64, span: Span) -> Outcome<i64> {
        let legend = self.legend();
        if value != INF && legend.allows(value) {
            Ok(value)
        } else {
            Err(Fault::Unwritable { value, format: legend.format }.at(span))
        }
    }

    fn fill(&self, shape: &Shape, filling: &Value, span: Span) -> Outcome<Layer> {
        let encoding = self.plan.encoding.clone();
        let Value::List(list) = filling else {
            return Ok(Canvas::filled(shape, encoding, self.writable(filling.number(), span)?)?.finish());
        };
        if list.len() != shape.cells() {
            return Err(Fault::FilledLength { items: list.len(), cells: shape.cells() }.at(span));
        }
        list.iter().try_for_each(|item| self.writable(item.number(), span).map(drop))?;
        Ok(Canvas::draw(shape, encoding, |cell| list.get(shape.index(cell)).number())?)
    }

    fn surround(&mut self, outside: Outside, span: Span) -> Outcome {
        let value = self.number(outside.value)?;
        let padding = outside.padding.map_or(Ok(0), |padding| self.amount(padding, "the padding", Some(0), span))?;
        let (mut shape, mut cells) = (Shape::clone(&self.world.shape), self.world.cells.clone());
        if padding > 0 {
            let padded = sized(&shape, shape.sizes().iter().map(|&size| size as u128 + 2 * padding as u128), span)?;
            cells = reshape::pad(&cells, &shape, &padded, self.writable(value, span)?)?;
            shape = padded;
        }
        self.world.has_outside = true;
        self.install(shape, cells.with_outside(value));
        Ok(())
    }

    pub(super) fn slide(&mut self, region: NodeId, offset: &[NodeId], through: NodeId, span: Span) -> Outcome {
        let moving = self.layer(region)?;
        let offset: Axes<i64> =
            offset.iter().map(|&by| self.amount(by, "an offset", None, span)).collect::<Outcome<_>>()?;
        let (free, shape) = (self.layer(through)?, &*self.world.shape);
        if offset.iter().all(|&by| by == 0) {
            return Err(Fault::SlideNowhere.at(span));
        }
        if offset.iter().enumerate().any(|(axis, &by)| by != 0 && shape.wraps(axis)) {
            return Err(Fault::SlideAlongWrap.at(span));
        }
        self.world.cells = reshape::slide(&self.world.cells, shape, &moving, &free, &offset)?;
        self.cache.touch(Slot::CONTENTS);
        Ok(())
    }

    pub(super) fn reshape(&mut self, reshaping: &crate::ir::Reshaping, span: Span) -> Outcome {
        let crate::ir::Reshaping::Tile(counts) = reshaping else { return Err(super::unfinished(span)) };
        self.tile(counts, span)
    }

    fn tile(&mut self, counts: &[NodeId], span: Span) -> Outcome {
        let counts: Axes<i64> = counts
            .iter()
            .map(|&count| self.amount(count, "a count of tiles", Some(1), span))
            .collect::<Outcome<_>>()?;
        let shape = self.world.shape.clone();
        let tiled =
            sized(&shape, shape.sizes().iter().zip(counts).map(|(&size, count)| size as u128 * count as u128), span)?;
        for index in 0..self.variables.len() {
            self.variables[index] = repeated(&self.variables[index], &shape, &tiled)?;
            self.cache.touch(Slot::of(crate::ir::VariableId(index as u32)));
        }
        let cells = reshape::tile(&self.world.cells, &shape, &tiled)?;
        self.trackers.clear();
        self.install(tiled, cells);
        Ok(())
    }
}

/// A value with every layer in it tiled.
fn repeated(value: &Value, shape: &Shape, tiled: &Shape) -> Outcome<Value> {
    Ok(match value {
        Value::Layer(layer) => reshape::tile(layer, shape, tiled)?.into(),
        Value::Spoilt(spoilt) => spoilt.carried(|layer| reshape::tile(layer, shape, tiled))?,
        Value::List(list) if matches!(list.iter().next(), Some(Value::Layer(_))) => {
            let mut copies = List::new();
            list.iter().try_for_each(|item| copies.push(repeated(&item, shape, tiled)?))?;
            copies.into()
        }
        Value::Route(route) => Value::Route(Rc::new(Route {
            cost: route.cost,
            cells: repeated(&route.cells, shape, tiled)?,
            moves: route.moves.clone(),
        })),
        _ => value.clone(),
    })
}
