//! The grid: making it, and where its cells lie.

use std::rc::Rc;

use super::frame::{Frame, Turn};
use super::value::Value;
use super::window::{Bounds, Window, extent_of};
use super::{Engine, Outcome};
use crate::diagnostics::{Fault, too_many_cells};
use crate::grid::{Axes, Canvas, Layer, Legend, Shape};
use crate::ir::{GridStatement, Outside};
use crate::kernels::regions::Extent;
use crate::kernels::reshape::{Along, Reshaping, Way};
use crate::number::INF;
use crate::span::Span;

pub struct World {
    /// What is stored, which for a growing grid may be more than its window.
    pub shape: Rc<Shape>,
    /// The coordinates of the first stored cell.
    pub origin: [i64; crate::limits::MAX_DIMENSIONS],
    /// How the grid has been turned since it was made.
    pub turn: Turn,
    pub cells: Layer,
    pub has_outside: bool,
    /// Whether it is stored with its two axes swapped.
    pub is_sideways: bool,
    pub undo: super::suppose::Undo,
    /// Only a growing grid has one.
    pub window: Option<Box<Window>>,
}

impl World {
    /// Before the `grid` statement, when nothing can look at it.
    pub fn none() -> Self {
        Self {
            shape: Rc::default(),
            is_sideways: false,
            origin: Default::default(),
            undo: Default::default(),
            turn: Turn::default(),
            cells: Layer::empty(),
            has_outside: false,
            window: None,
        }
    }

    pub fn frame(&self) -> Frame {
        Frame {
            shape: self.shape.clone(),
            origin: Axes::from_slice(&self.origin[..self.shape.dimensions()]),
            turn: self.turn,
        }
    }

    /// Each move of the cells makes a new shape, so its address tells.
    #[inline]
    pub fn is_in(&self, frame: &Frame) -> bool {
        Rc::ptr_eq(&self.shape, &frame.shape)
    }

    #[inline]
    pub fn has_slack(&self) -> bool {
        self.window.as_ref().is_some_and(|window| window.has_slack)
    }

    pub fn stored_bounds(&self) -> Bounds {
        self.origin.iter().zip(self.shape.sizes()).map(|(&first, &size)| first..first + size as i64).collect()
    }

    /// The coordinates of the cells that the program can see.
    pub fn bounds(&self) -> Bounds {
        self.window.as_ref().map_or_else(|| self.stored_bounds(), |window| window.bounds.clone())
    }

    /// Where the cells that the program can see are stored.
    pub fn extent(&self) -> Extent {
        extent_of(&self.bounds(), &self.origin)
    }

    /// How many stored cells are beyond the window.
    pub fn slack(&self) -> usize {
        if !self.has_slack() {
            return 0;
        }
        self.shape.cells() - self.extent().iter().map(|range| range.len()).product::<usize>()
    }

    /// Whether a point is beyond the window of a growing grid.
    #[inline]
    pub fn is_beyond_window(&self, point: &[i64]) -> bool {
        let Some(window) = &self.window else { return false };
        let mut axes = window.bounds.iter().zip(point).enumerate();
        axes.any(|(axis, (range, place))| !range.contains(place) && !self.shape.wraps(axis))
    }

    /// Where the part of a box that is on the grid is stored.
    pub fn extent_between(&self, one: &[i64], other: &[i64]) -> Extent {
        let spans = one.iter().zip(other).zip(self.bounds()).map(|((&one, &other), range)| {
            let clip = |coordinate: i64| coordinate.clamp(range.start, range.end);
            clip(one.min(other))..clip(one.max(other).saturating_add(1))
        });
        extent_of(&spans.collect(), &self.origin)
    }
}

/// The shape of these sizes, wrapped as `like` is.
pub fn sized(like: &Shape, sizes: impl Iterator<Item = u128>, span: Span) -> Outcome<Shape> {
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
        for (index, value) in self.variables.iter_mut().enumerate() {
            // A search that ran before the grid was made has none, whatever its type allows.
            let may_hold_cells =
                self.plan.variables.get(index).is_none_or(|variable| variable.value_type.holds_cells());
            if may_hold_cells && value.has_layers() {
                *value = Value::Number(0);
            }
        }
    }

    fn install(&mut self, shape: Shape, cells: Layer) {
        self.world.shape = Rc::new(shape);
        self.world.cells = cells;
        self.suppositions.clear();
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
        let mut margin = 1;
        if let Some(offsets) = outside.neighborhood {
            margin = self.value(offsets)?.list().flat_numbers().map(i64::abs).fold(margin, i64::max);
            if margin == INF {
                return Err(Fault::BadAmount { what: "an offset", value: INF, least: None }.at(span));
            }
        }
        if padding > 0 || outside.is_growing {
            self.writable(value, span)?;
        }
        let mut shape = Shape::clone(&self.world.shape);
        let mut cells = self.world.cells.clone().with_outside(value);
        if padding > 0 {
            let padded = sized(&shape, shape.sizes().iter().map(|&size| size as u128 + 2 * padding as u128), span)?;
            let axes = Axes::from_elem(Along::Shift(padding), shape.dimensions());
            cells = Reshaping { from: &shape, to: &padded, way: Way::Along(&axes) }.layer(&cells)?;
            shape = padded;
        }
        self.world.has_outside = true;
        self.install(shape, cells);
        if outside.is_growing { self.start_growing(margin) } else { Ok(()) }
    }
}
