//! One running search: between the values of its variables and the rows of numbers that the frontier holds.

use super::encoding::{decode, encode, encode_grid};
use crate::budget::{Buffer, Exhausted};
use crate::engine::Outcome;
use crate::engine::list::List;
use crate::engine::value::{Findings, Value};
use crate::engine::world::World;
use crate::ir::{Exploration, StateList, States, Type};
use crate::kernels::states::{Frontier, Interner, Keeping};
use crate::number::INF;
use crate::plan::{Plan, explorations};

/// Where in a state's numbers one variable is.
pub struct Column {
    pub value_type: Type,
    pub first: usize,
    /// For a value that is not a few numbers, the table that numbers it.
    table: Interner,
    /// The number of the value that the variable was last given.
    pub loaded: Option<i64>,
}

pub struct Explorer {
    pub frontier: Frontier,
    pub columns: Vec<Column>,
    /// If the grid is part of the state, the table for its number, which comes last.
    pub grids: Option<Interner>,
    pub has_tables: bool,
    /// The state being left.
    pub state: Vec<i64>,
    bytes: Buffer<u8>,
    /// The cost of the first goal, or `inf`.
    cost: i64,
    /// The goals at that cost, by their numbers in the trail.
    cheapest: Buffer<u32>,
    /// No state that costs more is taken.
    pub dearest: u64,
    takes_all: bool,
    wants_best: bool,
    wants_goals: bool,
}

impl Explorer {
    pub fn new(plan: &Plan, exploration: &Exploration, keeping: Keeping, world: &World) -> Result<Self, Exhausted> {
        let mut columns = Vec::new();
        let mut likely = Vec::new();
        for variable in &exploration.state {
            let value_type = plan.variables[variable.index()].value_type;
            columns.push(Column { value_type, first: likely.len(), table: Interner::default(), loaded: None });
            match value_type.width() {
                Some(parts @ 2..) if parts == world.shape.dimensions() => {
                    likely.extend(world.shape.sizes().iter().copied().map(Some))
                }
                parts => likely.resize(likely.len() + parts.unwrap_or(1), None),
            }
        }
        if exploration.holds_grid {
            likely.push(None);
        }
        Ok(Self {
            has_tables: exploration.holds_grid || columns.iter().any(|column| column.value_type.width().is_none()),
            state: vec![0; likely.len()],
            frontier: Frontier::new(likely, plan.uniform_price(exploration), keeping)?,
            columns,
            grids: exploration.holds_grid.then(Interner::default),
            bytes: Buffer::new(),
            cost: INF,
            cheapest: Buffer::new(),
            dearest: u64::MAX,
            takes_all: explorations::takes_all(exploration),
            wants_best: exploration.wants(States::Best),
            wants_goals: exploration.wants(States::Goals),
        })
    }

    /// The number that stands for a value which is not a few numbers itself.
    pub fn number_of(&mut self, variable: usize, value: &Value, world: &World) -> Result<i64, Exhausted> {
        let column = &mut self.columns[variable];
        self.bytes.clear();
        encode(value, column.value_type, world, &mut self.bytes)?;
        Ok(column.table.number(&self.bytes)? as i64)
    }

    /// The number that stands for the grid as it is.
    pub fn number_of_grid(&mut self, world: &World) -> Result<i64, Exhausted> {
        self.bytes.clear();
        encode_grid(world, &mut self.bytes)?;
        Ok(self.grids.get_or_insert_default().number(&self.bytes)? as i64)
    }

    pub fn value(&self, variable: usize, state: &[i64], world: &World) -> Outcome<Value> {
        let column = &self.columns[variable];
        match column.value_type.width() {
            Some(width) => Ok(Value::from_parts(&state[column.first..][..width])),
            None => decode(&mut column.table.get(state[column.first] as u64), column.value_type, world),
        }
    }

    /// Notes that the state just taken is a goal, and tells whether the search goes on.
    pub fn reach_goal(&mut self) -> Result<bool, Exhausted> {
        self.cost = self.cost.min(self.frontier.cost() as i64);
        if self.cheapest.is_empty() || self.wants_best && self.frontier.cost() == self.cost as u64 {
            self.cheapest.push(self.frontier.latest())?;
        }
        if self.wants_goals {
            self.frontier.pin()?;
        }
        if !self.takes_all {
            self.dearest = self.cost as u64;
        }
        Ok(self.takes_all || self.wants_best)
    }

    /// Its number in the trail.
    pub fn first_goal(&self) -> Option<u32> {
        self.cheapest.first().copied()
    }

    pub fn findings(&mut self, wanted: &[StateList], world: &World) -> Outcome<Findings> {
        let mut best = Buffer::new();
        if self.wants_best {
            best = self.frontier.trail.on_ways_to(self.cheapest.iter().copied())?;
        }
        let trail = &self.frontier.trail;
        let numbered = |state: u32| (trail.keys[state as usize], trail.cost(state));
        let mut lists = Vec::new();
        for &list in wanted {
            let values = match list.states {
                States::Path => {
                    let way = Buffer::collect(self.cheapest.iter().take(1).flat_map(|&goal| trail.way_back(goal)))?;
                    self.list(list, way.iter().rev().copied().map(numbered), world)
                }
                States::Best => self.list(list, best.iter().copied().map(numbered), world),
                States::Goals => self.list(list, self.frontier.pinned().iter().copied(), world),
                States::Seen => self.list(list, (0..trail.keys.len() as u32).map(numbered), world),
            };
            lists.push((list, values?));
        }
        Ok(Findings { cost: self.cost, lists })
    }

    /// One variable in each of some states, which are given by their keys and costs.
    fn list(&self, list: StateList, states: impl Iterator<Item = (u64, u64)>, world: &World) -> Outcome<Value> {
        let mut values = List::new();
        let mut state = self.state.clone();
        for (key, cost) in states {
            let Some(variable) = list.variable else {
                values.push(Value::Number(cost as i64))?;
                continue;
            };
            self.frontier.unpack(key, &mut state);
            values.push(self.value(variable, &state, world)?)?;
        }
        Ok(values.into())
    }
}
