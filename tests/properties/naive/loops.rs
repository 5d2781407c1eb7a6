//! Loops with a schedule. Each remembers every state that it has been in.

use std::collections::BTreeMap;

use super::arithmetic::{INF, finite};
use super::machine::{Machine, Value};
use super::tree::{Loop, Schedule};
use super::{Run, Stop};

/// Counts up to this are run in full, so that they check the skipping of cycles without relying on it.
const LONGEST_FULL_RUN: i64 = 200;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    grid: Vec<i64>,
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
        let variables = self.variables[..repeated.outer_slots].to_vec();
        State { grid: self.world.values.clone(), variables, input_position: self.input.position }
    }

    pub fn repeat(&mut self, repeated: &Loop) -> Run<()> {
        let count = if let Schedule::Times(count) = &repeated.schedule { Some(self.number(count)?) } else { None };
        if count == Some(INF) {
            return Err(Stop::Fault);
        }
        let cells = self.world.cells();
        let (mut last, mut time) = (vec![0; cells], vec![0; cells]);
        let (mut now, mut stable, mut period) = (Progress::default(), false, 0);
        let mut seen = BTreeMap::new();
        while count.is_none_or(|count| now.rounds < count) {
            if let Schedule::Until(condition) = &repeated.schedule
                && self.holds(condition)?
            {
                break;
            }
            self.spend(repeated.outer_slots + 1 + cells / 4)?;
            let before = self.state(repeated);
            now.printed = self.output.len();
            if self.block(&repeated.body)?.is_break() {
                break;
            }
            let mut after = self.state(repeated);
            stable = before == after;
            if stable && matches!(repeated.schedule, Schedule::Stable | Schedule::Until(_)) {
                break;
            }
            let start = now;
            now.rounds += 1;
            for cell in 0..cells {
                last[cell] = (before.grid[cell] != after.grid[cell]) as i64;
                now.changes += last[cell] as i128;
                time[cell] = time[cell].max(last[cell] * now.rounds);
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
        if let Some(slot) = repeated.history {
            let (last, time) = (self.field(0, |cell| last[cell]), self.field(0, |cell| time[cell]));
            let mut members =
                vec![Value::Plain(now.rounds), last, time, Value::Plain(stable as i64), Value::Plain(period)];
            // A total that overflows is left out, so that reading it is a fault.
            members.extend(finite(now.changes).map(Value::Plain));
            self.variables[slot] = Value::List(members);
        }
        Ok(())
    }
}
