//! Running a search again to see where it went, for a trace.

use super::Explorer;
use super::encoding::restore_grid;
use crate::budget::{self, Buffer};
use crate::engine::{Engine, Outcome};
use crate::grid::{Cell, Layer};
use crate::ir::{Exploration, NodeId, Slot, Type};
use crate::kernels::states::Keeping;
use crate::plan::explorations;

/// The states that a search took. It stops where the run's own search did.
pub struct Survey {
    pub taken: u64,
    /// The variable that tells where each state is, if any does.
    pub position: Option<String>,
    /// In the order taken, and so of their costs. It lacks the states that are off the grid.
    pub visits: Buffer<Visit>,
    /// From a first state to the first goal. Empty if none was found.
    pub path: Buffer<Stop>,
}

#[derive(Clone, Copy)]
pub struct Visit {
    pub cell: Cell,
    pub cost: i64,
    pub is_start: bool,
}

/// A state on the way to the goal.
#[derive(Clone)]
pub struct Stop {
    pub cell: Option<Cell>,
    pub cost: i64,
    /// Its grid, if that is part of the state and this is one of those kept.
    pub cells: Option<Layer>,
}

impl Engine<'_> {
    /// Keeps the grids of at most `boards` states, evenly spaced along the path. Its end is always among them.
    pub(in crate::engine) fn survey(
        &mut self,
        id: NodeId,
        exploration: &Exploration,
        boards: usize,
    ) -> Outcome<Survey> {
        let keeping = explorations::keeping(exploration).max(Keeping::Makers);
        let (explorer, outcome) = self.search_states(id, exploration, keeping)?;
        outcome?;
        let grid_point = Type::Point(self.world.shape.dimensions() as u8);
        let position = explorer.columns.iter().position(|column| column.value_type == grid_point);
        let trail = &explorer.frontier.trail;
        let mut state = explorer.state.clone();
        let mut cell_of = |number: u32| {
            explorer.frontier.unpack(trail.keys[number as usize], &mut state);
            let parts = &state[explorer.columns[position?].first..][..self.world.shape.dimensions()];
            self.world.locate(parts.iter().copied())
        };

        let mut visits = Buffer::new();
        for number in 0..trail.keys.len() as u32 {
            budget::spend(16)?;
            if let Some(cell) = cell_of(number) {
                let is_start = trail.way_back(number).nth(1).is_none();
                visits.push(Visit { cell, cost: trail.cost(number) as i64, is_start })?;
            }
        }
        let mut way = Buffer::collect(explorer.first_goal().into_iter().flat_map(|goal| trail.way_back(goal)))?;
        way.reverse();
        let stop = |&number: &u32| Stop { cell: cell_of(number), cost: trail.cost(number) as i64, cells: None };
        let mut path = Buffer::collect(way.iter().map(stop))?;

        let kept = if exploration.holds_grid { boards.min(way.len()) } else { 0 };
        for back in 0..kept {
            let place = (way.len() - 1) - back * (way.len() - 1) / (kept - 1).max(1);
            path[place].cells = Some(self.grid_of(&explorer, way[place])?);
        }
        let position = position.map(|place| self.plan.variables[exploration.state[place].index()].name.clone());
        Ok(Survey { taken: trail.keys.len() as u64, position, visits, path })
    }

    /// The grid of the state with this number in the trail.
    fn grid_of(&mut self, explorer: &Explorer, number: u32) -> Outcome<Layer> {
        let mut state = explorer.state.clone();
        explorer.frontier.unpack(explorer.frontier.trail.keys[number as usize], &mut state);
        let grids = explorer.grids.as_ref().expect("the grid is part of the state");
        let own = self.world.cells.clone();
        let restored = restore_grid(&mut self.world, grids.get(state[state.len() - 1] as u64));
        let cells = std::mem::replace(&mut self.world.cells, own);
        self.cache.touch(Slot::CONTENTS);
        restored?;
        Ok(cells)
    }
}
