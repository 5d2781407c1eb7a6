//! Single cells, and the points and coordinates that name them.

use super::binding::Context;
use super::list::List;
use super::value::Value;
use super::world::World;
use super::{Engine, Outcome};
use crate::budget::{self, Exhausted};
use crate::diagnostics::{Diagnostic, Fault};
use crate::grid::{Axes, Cell, Layer};
use crate::ir::{NodeId, Operator, Slot};
use crate::kernels::regions::{Extent, Union};
use crate::number::INF;
use crate::span::Span;

impl World {
    /// The place along one axis of the stored grid that a coordinate names, if there is one.
    #[inline(always)]
    pub fn place_along(&self, axis: usize, coordinate: i64) -> Option<usize> {
        let size = self.shape.sizes()[axis];
        let place = coordinate.wrapping_sub(self.origin[axis]);
        if (place as u64) < size as u64 {
            return Some(place as usize);
        }
        let wraps = self.shape.wraps(axis) && coordinate != INF && size > 0;
        wraps.then(|| place.rem_euclid(size as i64) as usize)
    }

    /// The stored cell at these coordinates, which may be in the slack of a growing grid.
    #[inline(always)]
    pub fn locate(&self, coordinates: impl IntoIterator<Item = i64>) -> Option<Cell> {
        let mut cell = Cell { row: 0, column: 0 };
        let mut index = 0;
        for (axis, coordinate) in coordinates.into_iter().enumerate() {
            cell = Cell { row: index, column: self.place_along(axis, coordinate)? };
            index = index * self.shape.sizes()[axis] + cell.column;
        }
        Some(cell)
    }

    /// The cell at these coordinates, if the program can see it.
    #[inline]
    pub fn visible_cell(&self, coordinates: &[i64]) -> Option<Cell> {
        self.locate(coordinates.iter().copied()).filter(|_| !self.is_beyond_window(coordinates))
    }

    pub fn point_of(&self, cell: Cell) -> Axes<i64> {
        self.shape.point(cell, &self.origin)
    }

    #[cold]
    pub fn off_grid(&self, coordinates: &[i64], span: Span) -> Box<Diagnostic> {
        let coordinates = coordinates.to_vec();
        match &self.window {
            Some(window) => Fault::OffWindow { coordinates, bounds: window.bounds.to_vec() }.at(span),
            None => Fault::OffGrid { coordinates, sizes: self.shape.sizes().to_vec() }.at(span),
        }
    }

    /// The cell at these coordinates, which the grid must have.
    pub fn cell(&self, coordinates: &[i64], span: Span) -> Outcome<Cell> {
        self.visible_cell(coordinates).ok_or_else(|| self.off_grid(coordinates, span))
    }

    /// Gives a cell a value that the grid can hold.
    #[inline]
    pub fn write(&mut self, cell: Cell, value: i64) -> Result<(), Exhausted> {
        if self.undo.depth > 0 {
            self.undo.writes.push((cell, self.cells.get(&self.shape, cell)))?;
        }
        self.cells.set(&self.shape, cell, value)
    }
}

impl Engine<'_> {
    /// A step that changes one cell.
    #[inline]
    pub(super) fn poke(&mut self, coordinates: &[i64], value: i64, span: Span) -> Outcome {
        let legend = self.legend();
        let is_writable = value != INF && legend.allows(value);
        let refusal = |point: &[i64]| Fault::Unwritable { value, format: legend.format }.in_cell(span, point);
        if self.world.window.is_some() {
            if coordinates.contains(&INF) {
                return Err(Fault::BadAmount { what: "a coordinate", value: INF, least: None }.at(span));
            }
            if !is_writable {
                return Err(refusal(coordinates));
            }
            if !self.make_room(coordinates, value)? {
                return Ok(());
            }
        }
        let cell =
            self.world.locate(coordinates.iter().copied()).ok_or_else(|| self.world.off_grid(coordinates, span))?;
        if !is_writable {
            return Err(refusal(&self.world.point_of(cell)));
        }
        self.cache.touch(Slot::CONTENTS);
        Ok(self.world.write(cell, value)?)
    }

    pub(super) fn at(&mut self, coordinates: &[NodeId], span: Span) -> Outcome<Layer> {
        let coordinates = self.numbers(coordinates)?;
        Ok(Layer::one_cell(&self.world.shape, self.world.named_cell(&coordinates, span)?))
    }

    pub(super) fn at_points(&mut self, points: NodeId, span: Span) -> Outcome<Layer> {
        let shape = self.world.shape.clone();
        let mut union = Union::new(&shape);
        self.each_item(points, &mut |engine, point| {
            Ok(union.add_word(crate::grid::Word::of(&shape, engine.world.cell(point.parts(), span)?))?)
        })?;
        Ok(union.finish())
    }

    /// Of a `Box` node.
    pub(super) fn box_extent(&mut self, id: NodeId) -> Outcome<Extent> {
        let node = &self.plan.graph[id];
        let Operator::Box { one, other } = &node.operator else { unreachable!("it is a box") };
        let one = self.numbers(one)?;
        let other = self.numbers(other)?;
        if let Some(corner) = [&one, &other].into_iter().find(|corner| self.world.is_beyond_window(corner)) {
            return Err(self.world.off_grid(corner, node.span));
        }
        Ok(self.world.extent_between(&self.world.reordered(one), &self.world.reordered(other)))
    }

    pub(super) fn inside(&mut self, coordinates: &[NodeId]) -> Outcome<bool> {
        let coordinates = self.numbers(coordinates)?;
        Ok(self.world.visible_cell(&coordinates).is_some())
    }

    pub(super) fn around(&mut self, coordinates: &[NodeId], offsets: NodeId, span: Span) -> Outcome<Value> {
        let centre = self.numbers(coordinates)?;
        let mut neighbors = List::new();
        for offset in self.value(offsets)?.list().iter() {
            budget::spend(16)?;
            let mut moved = centre.clone();
            for (coordinate, &by) in moved.iter_mut().zip(offset.parts()) {
                if by == INF {
                    return Err(Fault::BadAmount { what: "an offset", value: INF, least: None }.at(span));
                }
                *coordinate = super::evaluate::apply(crate::number::Arithmetic::Add, *coordinate, by, span)?;
            }
            if let Some(cell) = self.world.visible_cell(&moved) {
                neighbors.push(Value::Point(self.world.point_of(cell)))?;
            }
        }
        Ok(neighbors.into())
    }

    /// The cell of a region that must have exactly one.
    fn only_cell(&mut self, region: NodeId, refusal: impl FnOnce(u64) -> Box<Diagnostic>) -> Outcome<Cell> {
        let region = self.members(region)?;
        match (region.count()?, region.cells(&self.world.shape).next()) {
            (1, Some(cell)) => Ok(cell),
            (cells, _) => Err(refusal(cells)),
        }
    }

    pub(super) fn point(&mut self, region: NodeId, span: Span) -> Outcome<Value> {
        let cell = self.only_cell(region, |cells| Fault::NotOnePoint(cells).at(span))?;
        Ok(Value::Point(self.world.point_of(cell)))
    }

    pub(super) fn points(&mut self, region: NodeId) -> Outcome<Value> {
        let region = self.members(region)?;
        budget::visit(region.stored_words() * 64)?;
        Ok(List::collect(region.cells(&self.world.shape).map(|cell| Value::Point(self.world.point_of(cell))))?.into())
    }

    pub(super) fn at_cell(&mut self, layer: NodeId, index: NodeId, span: Span) -> Outcome<i64> {
        let graph = &self.plan.graph;
        let cell = if let Operator::At(coordinates) = &graph[index].operator {
            let coordinates = self.numbers(coordinates)?;
            match self.world.visible_cell(&coordinates) {
                Some(cell) => cell,
                None if self.world.has_outside && !coordinates.contains(&INF) => return self.outside_value(layer),
                None => return Err(self.world.off_grid(&coordinates, graph[index].span)),
            }
        } else {
            self.only_cell(index, |cells| Fault::NotOneCell(cells).at(span))?
        };
        let shape = &*self.world.shape.clone();
        #[expect(clippy::wildcard_enum_match_arm, reason = "the last arm serves any layer")]
        Ok(match graph[layer].operator {
            Operator::Variable(variable) => self.variable_in(variable, Some(cell), span)?,
            Operator::Value => self.world.cells.get(shape, cell),
            Operator::Kind(kind) => self.legend().kinds[kind].holds(self.world.cells.get(shape, cell)).into(),
            Operator::Coordinate { axis } => {
                let axis = self.axis(axis, graph[layer].span)?;
                self.world.point_of(cell)[axis]
            }
            _ => {
                // A layer that changes with a loop's variable would be computed whole for each cell that is asked for.
                let mut binding = self.binding();
                let term = self.bind(&mut binding, layer, Context::default())?;
                match binding.expression.at(term, cell, None) {
                    Ok(number) if !binding.expression.may_fault(term) => number,
                    _ => self.layer(layer)?.get(shape, cell),
                }
            }
        })
    }

    fn outside_value(&mut self, layer: NodeId) -> Outcome<i64> {
        if let Operator::Variable(variable) = self.plan.graph[layer].operator {
            return self.variable_in(variable, None, self.plan.graph[layer].span);
        }
        if let Operator::Kind(kind) = self.plan.graph[layer].operator {
            return Ok(self.legend().kinds[kind].holds(self.world.cells.outside).into());
        }
        let mut binding = self.binding();
        let term = self.bind(&mut binding, layer, Context::default())?;
        if binding.expression.may_fault(term) {
            Ok(self.layer(layer)?.outside)
        } else {
            Ok(binding.expression.outside(term))
        }
    }

    /// A field in one cell, where no other cell's fault counts.
    pub(super) fn in_cell(&mut self, layer: NodeId, coordinates: &[NodeId], span: Span) -> Outcome<i64> {
        let coordinates = self.numbers(coordinates)?;
        let cell = self.world.cell(&coordinates, span)?;
        let mut binding = self.binding();
        let term = self.bind(&mut binding, layer, Context::GUARDED)?;
        binding.expression.at(term, cell, None).map_err(|failure| self.explain(failure.into(), &binding.failures, span))
    }
}

/// The step that a letter or an arrow stands for.
pub fn direction(letter: i64) -> Option<[i64; 2]> {
    Some(match u8::try_from(letter).ok()? {
        b'^' | b'U' | b'N' => [-1, 0],
        b'v' | b'D' | b'S' => [1, 0],
        b'<' | b'L' | b'W' => [0, -1],
        b'>' | b'R' | b'E' => [0, 1],
        _ => return None,
    })
}

pub fn direction_of(letter: &Value, span: Span) -> Outcome<Value> {
    let code = if let Value::Text(text) = letter {
        let [only] = ***text else { return Err(Fault::NoDirection(text.iter().take(20).collect()).at(span)) };
        only as i64
    } else {
        letter.number()
    };
    let shown = || u32::try_from(code).ok().and_then(char::from_u32).filter(|letter| !letter.is_control());
    let step = direction(code).ok_or_else(|| {
        Fault::NoDirection(shown().map_or_else(|| crate::number::Shown(code).to_string(), String::from)).at(span)
    })?;
    Ok(Value::from_parts(&step))
}
