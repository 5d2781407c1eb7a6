//! `explore`, as Dijkstra's method over whole copies of each state, with every move remembered.

use std::collections::{BTreeMap, BTreeSet};

use super::arithmetic::{INF, finite};
use super::machine::Machine;
use super::tree::{Change, Explore, Expression, Reach};
use super::value::Value;
use super::{Run, Stop};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    variables: Vec<Value>,
    /// Only where the body can change it.
    grid: Option<Vec<i64>>,
}

/// The moves that the body has offered from one state.
pub struct Departure {
    slots: Vec<usize>,
    changes_grid: bool,
    offers: Vec<(State, i64)>,
}

struct Reached {
    state: State,
    cost: i128,
    /// The states from which it was offered at that cost, the first one first. A start is offered from none.
    sources: Vec<Option<usize>>,
}

#[derive(Default)]
struct Search {
    reached: Vec<Reached>,
    positions: BTreeMap<State, usize>,
    /// A cost, the number of the offer, and the state's position in `reached`.
    queue: BTreeSet<(i128, usize, usize)>,
    offers: usize,
    taken: Vec<usize>,
    goals: Vec<usize>,
}

impl Search {
    fn offer(&mut self, state: State, cost: i128, source: Option<usize>) {
        let position = *self.positions.entry(state.clone()).or_insert(self.reached.len());
        if position == self.reached.len() {
            self.reached.push(Reached { state, cost: i128::MAX, sources: Vec::new() });
        }
        let reached = &mut self.reached[position];
        if cost < reached.cost {
            reached.cost = cost;
            reached.sources.clear();
            self.offers += 1;
            self.queue.insert((cost, self.offers, position));
        }
        if cost == reached.cost {
            reached.sources.push(source);
        }
    }

    fn path(&self) -> Vec<usize> {
        let back = std::iter::successors(self.goals.first().copied(), |&position| self.reached[position].sources[0]);
        let mut path: Vec<_> = back.collect();
        path.reverse();
        path
    }

    fn best(&self) -> Vec<usize> {
        let is_cheapest = |&goal: &usize| self.reached[goal].cost == self.reached[self.goals[0]].cost;
        let mut pending: Vec<_> = self.goals.iter().copied().filter(is_cheapest).collect();
        let mut best = BTreeSet::new();
        while let Some(position) = pending.pop() {
            if best.insert(position) {
                pending.extend(self.reached[position].sources.iter().flatten());
            }
        }
        self.taken.iter().copied().filter(|position| best.contains(position)).collect()
    }

    /// A list for each variable, and one for the cost.
    fn columns(&self, positions: &[usize], variables: usize) -> Value {
        let item = |reached: &Reached, column: usize| {
            reached.state.variables.get(column).cloned().unwrap_or(Value::Plain(reached.cost as i64))
        };
        let column =
            |column| Value::List(positions.iter().map(|&position| item(&self.reached[position], column)).collect());
        Value::List((0..=variables).map(column).collect())
    }
}

impl Machine {
    pub fn explore(&mut self, explore: &Explore) -> Run<Value> {
        // A `solve` goes on after a fault, so even then all must be put back.
        let grid = explore.changes_grid.then(|| self.world.values.clone());
        let (held, departures) = (self.held.len(), self.departures.len());
        let search = self.take_states(explore, &grid);
        self.held.truncate(held);
        self.departures.truncate(departures);
        if let Some(grid) = grid {
            self.world.values = grid;
        }
        let search = search?;
        let cost = search.goals.first().map_or(INF, |&goal| search.reached[goal].cost as i64);
        let mut members = vec![Value::Plain((cost != INF) as i64), Value::Plain(cost)];
        for positions in [&search.path(), &search.best(), &search.goals, &search.taken] {
            members.push(search.columns(positions, explore.slots.len()));
        }
        Ok(Value::List(members))
    }

    fn take_states(&mut self, explore: &Explore, grid: &Option<Vec<i64>>) -> Run<Search> {
        let mut search = Search::default();
        for start in self.value(&explore.starts)?.items() {
            search.offer(State { variables: start.items(), grid: grid.clone() }, 0, None);
        }
        let mut has_overflowed = false;
        while let Some((cost, _, position)) = search.queue.pop_first() {
            let is_finished = search.goals.first().is_some_and(|&goal| match explore.reach {
                Reach::FirstGoal => true,
                Reach::CostOfFirstGoal => cost > search.reached[goal].cost,
                Reach::Everywhere => false,
            });
            if is_finished {
                break;
            }
            if cost > search.reached[position].cost {
                continue;
            }
            search.taken.push(position);
            self.enter(explore, search.reached[position].state.clone(), finite(cost).ok_or(Stop::Fault)?)?;
            if explore.goal.as_ref().map_or(Ok(false), |goal| self.holds(goal))? {
                search.goals.push(position);
                continue;
            }
            self.departures.push(Departure {
                slots: explore.slots.clone(),
                changes_grid: explore.changes_grid,
                offers: Vec::new(),
            });
            self.block(&explore.body)?;
            for (state, price) in self.departures.pop().expect("the one just pushed").offers {
                has_overflowed |= finite(cost + price as i128).is_none();
                search.offer(state, cost + price as i128, Some(position));
            }
        }
        // Whether a cost that is too large matters when its state is never taken at it is left open.
        if has_overflowed { Err(Stop::Unspecified) } else { Ok(search) }
    }

    fn enter(&mut self, explore: &Explore, state: State, cost: i64) -> Run<()> {
        for (&slot, value) in explore.slots.iter().zip(state.variables) {
            self.variables[slot] = value;
        }
        self.variables[explore.cost_slot] = Value::Plain(cost);
        if let Some(grid) = state.grid {
            self.world.values = grid;
        }
        self.spend(8)
    }

    pub fn go(&mut self, changes: &[Change], condition: Option<&Expression>, cost: &Expression) -> Run<()> {
        if !condition.map_or(Ok(true), |condition| self.holds(condition))? {
            return Ok(());
        }
        let cost = match self.number(cost)? {
            INF => return Ok(()),
            ..0 => return Err(Stop::Fault),
            cost => cost,
        };
        let departure = self.departures.last().expect("an explore around `go`");
        let slots = departure.slots.clone();
        let grid = departure.changes_grid.then(|| self.world.values.clone());
        let mut variables: Vec<_> = slots.iter().map(|&slot| self.variables[slot].clone()).collect();
        for change in changes {
            let index = slots.iter().position(|&slot| slot == change.slot).expect("a state variable");
            variables[index] = self.changed(change, variables[index].clone())?;
        }
        self.spend(8 + variables.iter().map(Value::size).sum::<usize>() + grid.as_ref().map_or(0, Vec::len) / 4)?;
        self.departures.last_mut().expect("an explore around `go`").offers.push((State { variables, grid }, cost));
        Ok(())
    }
}
