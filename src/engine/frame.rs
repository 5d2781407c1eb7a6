//! Where the cells of stored layers lie, and carrying values from one such frame to another.
//!
//! Variables move with the grid at once. Whatever else holds cells while statements run, as a loop does, remembers its
//! frame and catches up when it needs to.

use std::rc::Rc;

use super::list::List;
use super::value::{Findings, Route, Value};
use super::{Engine, Outcome};
use crate::budget::{self, Exhausted};
use crate::grid::{Axes, Layer, Numbers, Shape};
use crate::ir::{Slot, VariableId};
use crate::kernels::reshape::{Along, Reshaping, Way};

#[derive(Clone, Debug)]
pub struct Frame {
    pub shape: Rc<Shape>,
    /// The coordinates of the first cell.
    pub origin: Axes<i64>,
    pub turn: Turn,
}

/// What any number of rotations, flips and transpositions come to: perhaps a transposition, and then flips.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Turn {
    pub is_transposed: bool,
    /// Bit `k` is set if axis `k` is flipped.
    pub flipped: u16,
}

impl Turn {
    pub fn then_transposed(self, dimensions: usize) -> Self {
        let last_two = 0b11 << (dimensions - 2);
        let differ = (self.flipped & last_two).count_ones() == 1;
        Self {
            is_transposed: !self.is_transposed,
            flipped: if differ { self.flipped ^ last_two } else { self.flipped },
        }
    }

    pub fn then_flipped(self, axes: u16) -> Self {
        Self { flipped: self.flipped ^ axes, ..self }
    }
}

impl Frame {
    /// The layer as it lies in another frame of the same grid.
    pub fn carry(&self, layer: &Layer, to: &Self) -> Result<Layer, Exhausted> {
        let shape = &*to.shape;
        if self.turn == to.turn {
            if self.origin == to.origin && self.shape.sizes() == shape.sizes() {
                return Ok(layer.clone());
            }
            return Reshaping { from: &self.shape, to: shape, way: Way::Along(&self.shifts(to)) }.layer(layer);
        }
        let mut layer = layer.clone();
        let mut turn = self.turn;
        if turn.is_transposed != to.turn.is_transposed {
            layer = Reshaping { from: &self.shape, to: shape, way: Way::Transpose }.layer(&layer)?;
            turn = turn.then_transposed(shape.dimensions());
        }
        let flips = turn.flipped ^ to.turn.flipped;
        if flips == 0 {
            return Ok(layer);
        }
        let along = |axis: usize| if flips >> axis & 1 == 1 { Along::Mirror } else { Along::Shift(0) };
        let axes: Axes<Along> = (0..shape.dimensions()).map(along).collect();
        Reshaping { from: shape, to: shape, way: Way::Along(&axes) }.layer(&layer)
    }

    /// For a frame that is turned as this one is. New cells are 0.
    pub fn carry_numbers(&self, numbers: &Numbers, to: &Self) -> Result<Numbers, Exhausted> {
        Reshaping { from: &self.shape, to: &to.shape, way: Way::Along(&self.shifts(to)) }.numbers(numbers, 0)
    }

    fn shifts(&self, to: &Self) -> Axes<Along> {
        self.origin.iter().zip(&to.origin).map(|(ours, theirs)| Along::Shift(ours - theirs)).collect()
    }
}

pub type Carrier<'a> = &'a dyn Fn(&Layer) -> Result<Layer, Exhausted>;

impl Value {
    pub fn has_layers(&self) -> bool {
        match self {
            Self::Layer(_) | Self::Spoilt(_) | Self::Route(_) => true,
            Self::List(list) => list.numbers().is_none() && list.iter().any(|item| item.has_layers()),
            Self::Findings(findings) => findings.lists.iter().any(|(_, list)| list.has_layers()),
            Self::Number(_) | Self::Point(_) | Self::Text(_) | Self::Picture(_) | Self::Links(_) => false,
        }
    }

    /// The value with each layer in it replaced, or `None` if it holds none.
    pub fn with_layers(&self, carry: Carrier<'_>) -> Outcome<Option<Self>> {
        Ok(match self {
            Self::Layer(layer) => Some(carry(layer)?.into()),
            Self::List(list) if list.len() > 0 && matches!(list.get(0), Self::Layer(_) | Self::List(_)) => {
                let mut items = List::new();
                let mut has_layers = false;
                for item in list.iter() {
                    budget::spend(16)?;
                    let carried = item.with_layers(carry)?;
                    has_layers |= carried.is_some();
                    items.push(carried.unwrap_or(item))?;
                }
                has_layers.then(|| items.into())
            }
            Self::Spoilt(spoilt) => Some(spoilt.carried(carry)?),
            Self::Findings(findings) => {
                let mut lists = findings.lists.clone();
                let mut has_layers = false;
                for (_, list) in &mut lists {
                    if let Some(carried) = list.with_layers(carry)? {
                        *list = carried;
                        has_layers = true;
                    }
                }
                has_layers.then(|| Self::Findings(Rc::new(Findings { cost: findings.cost, lists })))
            }
            Self::Route(route) => {
                let cells = route.cells.with_layers(carry)?;
                cells.map(|cells| Self::Route(Rc::new(Route { cost: route.cost, cells, moves: route.moves.clone() })))
            }
            Self::List(_) | Self::Number(_) | Self::Point(_) | Self::Text(_) | Self::Picture(_) | Self::Links(_) => {
                None
            }
        })
    }
}

impl Engine<'_> {
    /// A value that was made in an earlier frame, as it is in the present one.
    #[inline]
    pub(super) fn carried(&self, value: Value, from: &Frame) -> Outcome<Value> {
        if self.world.is_in(from) {
            return Ok(value);
        }
        let now = self.world.frame();
        Ok(value.with_layers(&|layer| from.carry(layer, &now))?.unwrap_or(value))
    }

    /// Moves the grid and every variable to another frame of the same grid.
    pub(super) fn move_to(&mut self, frame: Frame) -> Outcome {
        let from = self.world.frame();
        self.move_by(frame.clone(), &|layer| from.carry(layer, &frame))
    }

    /// If it fails, nothing has moved.
    pub(super) fn move_by(&mut self, frame: Frame, carry: Carrier<'_>) -> Outcome {
        self.cache.forget_grid(self.plan);
        self.trackers.clear();
        let cells = carry(&self.world.cells)?;
        let mut carried = Vec::new();
        for (index, value) in self.variables.iter().enumerate() {
            // Those past the program's own have no declared type.
            if self.plan.variables.get(index).is_none_or(|variable| variable.value_type.holds_cells())
                && let Some(value) = value.with_layers(carry)?
            {
                carried.push((index, value));
            }
        }
        for (index, value) in carried {
            self.variables[index] = value;
            if index < self.plan.variables.len() {
                self.cache.touch(Slot::of(VariableId(index as u32)));
            }
        }
        self.world.cells = cells;
        self.world.shape = frame.shape;
        self.world.origin[..frame.origin.len()].copy_from_slice(&frame.origin);
        self.world.turn = frame.turn;
        Ok(())
    }
}
