//! A solved field or region in which some cells have no value.

use std::rc::Rc;

use super::layer_of;
use crate::budget::{self, Exhausted};
use crate::diagnostics::{Diagnostic, circular, needs_spoilt_cell};
use crate::engine::value::Value;
use crate::engine::{Engine, Outcome};
use crate::grid::{Axes, Cell, Difference, Layer, Numbers, Shape, Width};
use crate::ir::{NodeId, Type, VariableId};
use crate::kernels::recurrence::{Blame, Unsolved};
use crate::span::Span;

/// It is no [`Value::Layer`], so that nothing can take a spoilt cell for a number.
#[derive(Debug)]
pub struct Spoilt {
    /// Arbitrary in the spoilt cells.
    cells: Layer,
    /// 0 in a sound cell. In a spoilt one, its place in reading order when it was solved, from 1.
    places: Layer,
    history: Rc<History>,
}

/// All that it takes to say why a cell is spoilt.
#[derive(Debug)]
struct History {
    unsolved: Unsolved,
    failures: Vec<Diagnostic>,
    statement: Span,
    /// The coordinates of the first cell when it was solved.
    origin: Axes<i64>,
}

impl Spoilt {
    pub(super) fn new(
        unsolved: Unsolved,
        failures: Vec<Diagnostic>,
        value_type: Type,
        statement: Span,
        origin: Axes<i64>,
    ) -> Result<Self, Exhausted> {
        let shape = unsolved.shape();
        let mut numbers = Numbers::zeroed(Width::One, shape.cells())?;
        let mut places = Numbers::zeroed(Width::of(shape.cells() as i64), shape.cells())?;
        for (index, cell) in shape.all_cells().enumerate() {
            budget::spend(1)?;
            match unsolved.number(cell) {
                Some(number) => numbers.set(index, number)?,
                None => places.set(index, index as i64 + 1)?,
            }
        }
        let cells = layer_of(shape, numbers, value_type)?;
        Ok(Self {
            cells,
            places: Layer::array(places),
            history: Rc::new(History { unsolved, failures, statement, origin }),
        })
    }

    /// Whether the two come from one `solve`, and their cells lie alike.
    pub fn same(&self, other: &Self, shape: &Shape) -> bool {
        let same_cells = |one, other| Difference::new(shape, one, other).next_from(0).is_none();
        Rc::ptr_eq(&self.history, &other.history)
            && same_cells(&self.cells, &other.cells)
            && same_cells(&self.places, &other.places)
    }

    /// The same with its cells moved, as the grid's are by a reshaping. The move may leave every spoilt cell behind.
    pub fn carried(&self, carry: impl Fn(&Layer) -> Result<Layer, Exhausted>) -> Result<Value, Exhausted> {
        let cells = carry(&self.cells)?;
        let places = carry(&self.places)?;
        if places.interval().high == 0 {
            return Ok(cells.into());
        }
        Ok(Value::Spoilt(Rc::new(Self { cells, places, history: self.history.clone() })))
    }
}

impl Engine<'_> {
    /// A variable's value, for a use that needs all of it.
    #[inline]
    pub(in crate::engine) fn variable(&self, variable: VariableId, user: Span) -> Outcome<&Value> {
        let value = &self.variables[variable.index()];
        if let Value::Spoilt(spoilt) = value { Err(self.first_spoilt(spoilt, user)) } else { Ok(value) }
    }

    /// A field or region variable in one cell, or outside the grid.
    #[inline]
    pub(in crate::engine) fn variable_in(&self, variable: VariableId, cell: Option<Cell>, user: Span) -> Outcome<i64> {
        let shape = &*self.world.shape;
        let value = &self.variables[variable.index()];
        let layer = if let Value::Spoilt(spoilt) = value {
            if let Some(cell) = cell.filter(|&cell| spoilt.places.get(shape, cell) != 0) {
                return Err(self.why_spoilt(spoilt, cell, user, "this"));
            }
            &spoilt.cells
        } else {
            value.layer()
        };
        Ok(cell.map_or(layer.outside, |cell| layer.get(shape, cell)))
    }

    #[cold]
    fn first_spoilt(&self, spoilt: &Spoilt, user: Span) -> Box<Diagnostic> {
        let shape = &*self.world.shape;
        let cell = shape.all_cells().find(|&cell| spoilt.places.get(shape, cell) != 0).expect("some cell is spoilt");
        match budget::spend(shape.index(cell)) {
            Ok(()) => self.why_spoilt(spoilt, cell, user, "this needs every cell, and so"),
            Err(exhausted) => exhausted.into(),
        }
    }

    #[cold]
    fn why_spoilt(&self, spoilt: &Spoilt, cell: Cell, user: Span, subject: &str) -> Box<Diagnostic> {
        let History { unsolved, failures, statement, origin } = &*spoilt.history;
        let shape = unsolved.shape();
        let former = shape.cell(spoilt.places.get(&self.world.shape, cell) as usize - 1);
        let cause = match unsolved.blame(former) {
            Ok(Blame::Cycle(cells)) => circular(*statement, cells.iter().map(|&cell| shape.point(cell, origin))),
            Ok(Blame::Fault(failure)) => match self.fault_of(failure.cause, failures, shape) {
                Ok(fault) => {
                    fault.in_cell(self.plan.graph[NodeId(failure.origin)].span, &shape.point(failure.cell, origin))
                }
                Err(diagnostic) => diagnostic,
            },
            Err(exhausted) => return exhausted.into(),
        };
        needs_spoilt_cell(*cause, user, subject, &self.world.point_of(cell))
    }
}
