//! What happens between the rounds of a `repeat` or a `step`: noticing idle rounds and cycles, and keeping a history.

use super::cycles::{CycleSearch, Past};
use super::history::Record;
use super::state::Tracker;
use super::{Engine, Outcome};
use crate::budget::Buffer;
use crate::diagnostics::{Fault, never_held};
use crate::grid::Change;
use crate::ir::{Loop, Schedule};
use crate::plan::LoopPlan;
use crate::span::Span;

/// One run of a loop. Compiled code shows it only the rounds that it cannot judge by its own registers.
pub struct LoopRun {
    pub record: Record,
    count: Option<u64>,
    tracker: Option<Tracker>,
    /// How many rounds had ended when the tracker last caught up.
    tracked: u64,
    pub cycle: Option<CycleSearch>,
    past: Past,
    /// The place in the input when it last looked.
    position: u64,
}

impl Engine<'_> {
    pub(super) fn loop_run(&mut self, statement: &Loop, count: Option<u64>) -> Outcome<LoopRun> {
        let effects = &self.plan.loops[&statement.id].effects;
        let is_searched = statement.schedule != Schedule::UntilRepeated && (count.is_none() || effects.is_silent());
        Ok(LoopRun {
            record: Record::new(statement.history, &self.world)?,
            count,
            tracker: None,
            tracked: 0,
            cycle: is_searched.then(|| CycleSearch::after(0)),
            past: Past::default(),
            position: self.source.position(),
        })
    }

    /// Readies a run that will be shown every round.
    pub(super) fn before_rounds(&mut self, statement: &Loop, run: &mut LoopRun) -> Outcome {
        let plan = &self.plan.loops[&statement.id];
        if statement.schedule.stops_when_idle() || run.record.follows_rounds() {
            run.tracker = Some(self.resume_tracker(plan, statement.id)?);
        }
        if statement.schedule == Schedule::UntilRepeated {
            self.remember(plan, &mut run.past)?;
        }
        Ok(())
    }

    fn resume_tracker(&mut self, plan: &LoopPlan, id: usize) -> Outcome<Tracker> {
        let Some(mut tracker) = self.trackers.remove(&id) else { return Ok(self.tracker(plan)) };
        self.catch_up(plan, &mut tracker)?;
        Ok(tracker)
    }

    /// Judges the round that has just ended, and tells whether the loop goes on. Without `may_be_idle`, the caller
    /// knows that a variable changed.
    pub(super) fn after_round(
        &mut self,
        statement: &Loop,
        run: &mut LoopRun,
        may_be_idle: bool,
        span: Span,
    ) -> Outcome<bool> {
        let plan = &self.plan.loops[&statement.id];
        let schedule = statement.schedule;
        let has_read = std::mem::replace(&mut run.position, self.source.position()) != run.position;
        let record = &mut run.record;
        let mut change = Change::Listed(Buffer::new());
        if may_be_idle {
            if let Some(tracker) = &mut run.tracker {
                let assigned;
                (change, assigned) = self.catch_up(plan, tracker)?;
                // After rounds that went unseen, this one may have undone what they did. If it was idle, so is the next.
                let saw_start = run.tracked == record.rounds;
                record.stable = saw_start && !has_read && !assigned && change.is_empty(&self.world.shape);
            } else if schedule.stops_when_idle() {
                run.tracker = Some(self.resume_tracker(plan, statement.id)?);
            }
            run.tracked = record.rounds + 1;
        }
        if record.stable && schedule.stops_when_idle() {
            self.warn_if_never_held(statement, record.rounds, span);
            return Ok(false);
        }
        record.count(&self.world, change)?;
        if schedule == Schedule::UntilRepeated
            && let Some(period) = self.remember(plan, &mut run.past)?
        {
            record.period = period;
            return Ok(false);
        }

        let Some(search) = &mut run.cycle else { return Ok(true) };
        if has_read {
            *search = CycleSearch::after(record.rounds);
        } else if let Some((period, changes)) = self.find_cycle(plan, search, record)? {
            if period == 1 && schedule.stops_when_idle() {
                self.warn_if_never_held(statement, record.rounds - 1, span);
                return Ok(false);
            }
            let Some(count) = run.count else { return Err(Fault::Endless { period }.at(span)) };
            // One whole cycle is left to run, which brings `.time` and `.last` up to date.
            let skipped = ((count - record.rounds) / period).saturating_sub(1);
            record.rounds += skipped * period;
            record.changes = record.changes.saturating_add(changes.saturating_mul(skipped.into())).min(u64::MAX.into());
            run.tracked = record.rounds;
            run.cycle = None;
        }
        Ok(true)
    }

    fn warn_if_never_held(&mut self, statement: &Loop, rounds: u64, span: Span) {
        let is_warned =
            self.warnings.iter().any(|warning| warning.labels.first().is_some_and(|label| label.span == span));
        if statement.schedule != Schedule::UntilStable && statement.history.stable.is_none() && !is_warned {
            self.warnings.push(never_held(span, rounds));
        }
    }

    pub(super) fn after_rounds(&mut self, statement: &Loop, run: LoopRun, span: Span) -> Outcome {
        let plan = &self.plan.loops[&statement.id];
        if let Some(tracker) = run.tracker
            && plan.nested
            && !plan.effects.makes_grid()
        {
            self.trackers.insert(statement.id, tracker);
        }
        self.publish(run.record, span)
    }
}
