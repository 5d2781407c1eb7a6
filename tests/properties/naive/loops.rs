//! Loops with a schedule. Each remembers every state that it has been in.

use std::collections::BTreeMap;

use super::arithmetic::{INF, finite};
use super::machine::Machine;
use super::statements::Flow;
use super::tree::{Loop, Schedule};
use super::value::Value;
use super::world::Extents;
use super::{Run, Stop};

/// Counts up to this are run in full, so that they check the skipping of cycles without relying on it.
const LONGEST_FULL_RUN: i64 = 200;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    grid: Vec<i64>,
    extents: Extents,
    outside: Option<i64>,
    variables: Vec<Value>,
    input_position: usize,
}

#[derive(Clone, Copy, Default)]
struct Progress {
    rounds: i64,
    changes: i128,
    printed: usize,
}

impl Machine {
    fn state(&self, repeated: &Loop) -> State {
        let variables = repeated.outer_slots.iter().map(|&slot| self.variables[slot].clone()).collect();
        State {
            grid: self.world.values.clone(),
            extents: self.world.extents(),
            outside: self.world.outside,
            variables,
            input_position: self.input.position,
        }
    }

    /// Brings the held `.last` and `.time` up to date after a round, and counts the cells that it changed.
    fn record(&mut self, before: &Value, round: i64) -> usize {
        let earlier = self.held.pop().expect("the times");
        self.held.pop();
        let last = self.field(0, |cell| (before.at(cell) != self.world.values[cell]) as i64);
        let time = self.field(0, |cell| earlier.at(cell).max(last.at(cell) * round));
        let changes = self.members(&last).len();
        self.held.extend([last, time]);
        changes
    }

    pub fn repeat(&mut self, repeated: &Loop) -> Run<()> {
        let count = if let Schedule::Times(count) = &repeated.schedule { Some(self.number(count)?) } else { None };
        if count == Some(INF) {
            return Err(Stop::Fault);
        }
        self.held.extend([self.field(0, |_| 0), self.field(0, |_| 0)]);
        let (mut now, mut stable, mut period) = (Progress::default(), false, 0);
        let mut seen = BTreeMap::new();
        while count.is_none_or(|count| now.rounds < count) {
            if let Schedule::Until(condition) = &repeated.schedule
                && self.holds(condition)?
            {
                break;
            }
            let before = self.state(repeated);
            self.spend(1 + before.variables.iter().map(Value::size).sum::<usize>() / 4 + before.grid.len() / 4)?;
            now.printed = self.output.len();
            self.held.push(self.field(self.world.value(self.world.cells()), |cell| before.grid[cell]));
            let flow = self.block(&repeated.body)?;
            let grid_before = self.held.pop().expect("the grid as it was");
            if flow == Flow::Break {
                break;
            }
            let mut after = self.state(repeated);
            stable = before == after;
            if stable && matches!(repeated.schedule, Schedule::Stable | Schedule::Until(_)) {
                break;
            }
            let start = now;
            now.rounds += 1;
            if repeated.history.is_some() {
                // Whether the cells that join the window as the outside changes count as changed is left open.
                if before.outside != after.outside && before.extents != after.extents {
                    return Err(Stop::Unspecified);
                }
                now.changes += self.record(&grid_before, now.rounds) as i128;
            }
            if count.is_some_and(|count| count <= LONGEST_FULL_RUN) {
                continue;
            }
            if let Schedule::Repeated = repeated.schedule {
                after.input_position = 0;
                seen.insert(State { input_position: 0, ..before }, start);
            } else {
                seen.insert(before, start);
            }
            let Some(&earlier) = seen.get(&after) else { continue };
            let gap = now.rounds - earlier.rounds;
            match (&repeated.schedule, count) {
                (Schedule::Repeated, _) => {
                    period = gap;
                    break;
                }
                (_, None) => return Err(Stop::Endless),
                (_, Some(count)) if earlier.printed == self.output.len() => {
                    // One whole cycle is left to run, which brings every cell's time up to date.
                    let skipped = ((count - now.rounds) / gap - 1).max(0);
                    now.changes += skipped as i128 * (now.changes - earlier.changes);
                    now.rounds += skipped * gap;
                    seen.clear();
                }
                _ => {}
            }
        }
        let time = self.held.pop().expect("the times");
        let last = self.held.pop().expect("the last changes");
        if let Some(slot) = repeated.history {
            let mut members =
                vec![Value::Plain(now.rounds), last, time, Value::Plain(stable as i64), Value::Plain(period)];
            // A total that overflows is left out, so that reading it is a fault.
            members.extend(finite(now.changes).map(Value::Plain));
            self.variables[slot] = Value::List(members);
        }
        Ok(())
    }
}
