//! Noticing when a loop comes back to a state that it was in before.

use rustc_hash::FxHashMap;

use super::history::Record;
use super::state::Snapshot;
use super::{Engine, Outcome};
use crate::budget::{self, Buffer, Claim};
use crate::plan::LoopPlan;

/// An endless loop that prints gets this many rounds before the first snapshot. It decides how much is printed before
/// the error, so it must never change.
pub const ROUNDS_BEFORE_SNAPSHOT: u64 = 16;
/// A snapshot costs a copy of the state, so a silent loop waits until it has done this many times that much work.
const WORK_PER_SNAPSHOT: u64 = 8;
/// What a round that changes nothing is reckoned to cost, in cells that could be copied instead.
const LEAST_ROUND_WORK: u64 = 1 << 12;

/// Brent's method: the state is compared with one snapshot, which is taken again each time the rounds double.
pub struct CycleSearch {
    pub next_snapshot: u64,
    /// [`budget::cells_visited`] at the last snapshot.
    visited: u64,
    rounds: u64,
    /// With the changes counted by then.
    snapshot: Option<(Snapshot, u128)>,
}

impl CycleSearch {
    /// Whether its snapshot is of the state after so many rounds.
    pub fn has_snapshot_of(&self, rounds: u64) -> bool {
        self.snapshot.is_some() && self.rounds == rounds
    }

    /// A search that ignores the rounds so far.
    pub fn after(rounds: u64) -> Self {
        Self {
            next_snapshot: rounds + ROUNDS_BEFORE_SNAPSHOT,
            visited: budget::cells_visited(),
            rounds,
            snapshot: None,
        }
    }
}

/// Every state so far, for `until repeated`.
#[derive(Default)]
pub struct Past {
    /// The state before each round, with the last earlier round that has the same fingerprint.
    states: Buffer<(Snapshot, Option<usize>)>,
    latest: FxHashMap<u64, usize>,
    claim: Claim,
}

impl Engine<'_> {
    /// The rounds and the changes of one cycle, once the state has come back.
    pub(super) fn find_cycle(
        &self,
        plan: &LoopPlan,
        search: &mut CycleSearch,
        record: &Record,
    ) -> Outcome<Option<(u64, u128)>> {
        let rounds = record.rounds - search.rounds;
        // The remaining items of a `for` are no part of the state, but rounds that are skipped must not have turned them.
        if let Some((snapshot, changes)) = &mut search.snapshot
            && snapshot.frame().is_none_or(|frame| frame.turn == self.world.turn)
            && self.is_back_at(plan, snapshot)?
        {
            return Ok(Some((rounds, record.changes - *changes)));
        }
        let work = budget::cells_visited() - search.visited + rounds * LEAST_ROUND_WORK;
        let is_affordable = || plan.effects.prints() || work >= WORK_PER_SNAPSHOT * self.state_size(plan) as u64;
        if record.rounds >= search.next_snapshot && is_affordable() {
            let snapshot = Some((self.snapshot(plan)?, record.changes));
            *search = CycleSearch { next_snapshot: record.rounds * 2, snapshot, ..CycleSearch::after(record.rounds) };
        }
        Ok(None)
    }

    /// Adds the state to the past, or gives how many rounds ago it was the same.
    pub(super) fn remember(&mut self, plan: &LoopPlan, past: &mut Past) -> Outcome<Option<u64>> {
        if self.world.window.is_some() {
            self.drop_slack()?;
            // A window never shrinks from one round to the next, so no state of a smaller one can come back.
            if past
                .states
                .first()
                .and_then(|(first, _)| first.bounds())
                .is_some_and(|then| *then != self.world.bounds())
            {
                *past = Past::default();
            }
        }
        let now = past.states.len();
        past.claim.add_entry::<u64, usize>()?;
        let alike = past.latest.insert(self.fingerprint(plan)?, now);
        let mut earlier = alike;
        while let Some(round) = earlier {
            if self.is_back_at(plan, &mut past.states[round].0)? {
                return Ok(Some((now - round) as u64));
            }
            earlier = past.states[round].1;
        }
        past.states.push((self.snapshot(plan)?, alike))?;
        Ok(None)
    }
}
