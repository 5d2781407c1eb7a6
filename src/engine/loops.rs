//! Loops and their schedules.

use super::cycles::{CycleSearch, Past};
use super::history::Record;
use super::state::Tracker;
use super::statements::Flow;
use super::{Engine, Event, Outcome};
use crate::budget::{self, Buffer, Exhausted};
use crate::diagnostics::{Fault, never_held};
use crate::grid::Change;
use crate::ir::{Effects, Loop, NodeId, Schedule, Statement, VariableId};
use crate::plan::LoopPlan;
use crate::span::Span;

impl Engine<'_> {
    pub(super) fn run_for(&mut self, variable: VariableId, items: NodeId, body: &[Statement], span: Span) -> Outcome {
        let effects = Effects::of(&self.plan.graph, body);
        let may_reshape = effects.reshapes() || self.plan.is_growing && effects.changes_grid();
        let (mut cursor, source) = self.cursor(items, true, may_reshape)?;
        let count = cursor.remaining(&source).filter(|&count| count < 1 << 62);
        // Among the variables, the items change with the grid's shape.
        let holder = self.variables.len();
        self.variables.push(source);
        let mut rounds = || {
            for round in 1.. {
                let Some(item) = cursor.next(&self.variables[holder], &self.world.shape)? else { break };
                self.set(variable, item);
                if self.round(body, span, round, count)? == Flow::Break {
                    break;
                }
            }
            Ok(())
        };
        let outcome = rounds();
        self.variables.truncate(holder);
        outcome
    }

    fn round(&mut self, body: &[Statement], span: Span, round: u64, count: Option<u64>) -> Outcome<Flow> {
        self.start_round(span, round, count)?;
        self.announce(Event::RoundStarted { round, count })?;
        let flow = self.block(body).map_err(|mut error| {
            let of = count.map(|count| format!(" of {count}")).unwrap_or_default();
            if error.labels.iter().any(|label| label.span == span) {
                error.notes.push(format!("in round {round}{of}"));
            } else {
                *error = error.with_label(span, format!("in round {round}{of} of this loop"));
            }
            error
        })?;
        if flow != Flow::Break {
            self.announce(Event::RoundEnded)?;
        }
        Ok(flow)
    }

    pub(super) fn start_round(&mut self, span: Span, round: u64, count: Option<u64>) -> Result<(), Exhausted> {
        self.settings.progress.as_ref().inspect(|progress| progress.start_round(span, round, count));
        self.count_round()?;
        budget::spend(16)
    }

    pub(super) fn count_round(&mut self) -> Result<(), Exhausted> {
        self.rounds_run += 1;
        if self.settings.max_rounds.is_some_and(|most| self.rounds_run > most) { Err(Exhausted::Time) } else { Ok(()) }
    }

    pub(super) fn run_loop(&mut self, statement: &Loop, span: Span) -> Outcome {
        let plan = &self.plan.loops[&statement.id];
        let count = match statement.schedule {
            Schedule::Times(count) => Some(self.amount(count, "a count of rounds", None, span)?.max(0) as u64),
            _ => None,
        };
        let mut record = Record::new(statement.history, &self.world.shape)?;
        let spreading = plan.spreading.filter(|_| self.observer.is_none() && count.is_none_or(|count| count > 1));
        if !spreading.map_or(Ok(false), |spreading| self.spread(spreading, count, &mut record, span))? {
            let stops_when_idle = matches!(statement.schedule, Schedule::UntilStable | Schedule::Until(_));
            let mut tracker = (stops_when_idle || record.follows_rounds())
                .then(|| self.resume_tracker(plan, statement.id))
                .transpose()?;
            self.run_rounds(statement, count, &mut tracker, &mut record, span)?;
            if let Some(tracker) = tracker
                && plan.nested
                && !plan.effects.makes_grid()
            {
                self.trackers.insert(statement.id, tracker);
            }
        }
        self.publish(record, span)
    }

    fn resume_tracker(&mut self, plan: &LoopPlan, id: usize) -> Outcome<Tracker> {
        let Some(mut tracker) = self.trackers.remove(&id) else { return Ok(self.tracker(plan)) };
        self.catch_up(plan, &mut tracker)?;
        Ok(tracker)
    }

    fn run_rounds(
        &mut self,
        statement: &Loop,
        count: Option<u64>,
        tracker: &mut Option<Tracker>,
        record: &mut Record,
        span: Span,
    ) -> Outcome {
        let (plan, schedule) = (&self.plan.loops[&statement.id], statement.schedule);
        let is_searched = schedule != Schedule::UntilRepeated && (count.is_none() || plan.effects.is_silent());
        let mut cycle = is_searched.then(|| CycleSearch::after(0));
        let mut past = Past::default();
        while count.is_none_or(|count| record.rounds < count) {
            match schedule {
                Schedule::Until(condition) if self.truth(condition)? => break,
                Schedule::UntilRepeated if let Some(period) = self.remember(plan, &mut past)? => {
                    record.period = period;
                    break;
                }
                _ => {}
            }
            let position = self.source.position();
            if self.round(&statement.body, span, record.rounds + 1, count)? == Flow::Break {
                break;
            }
            let has_read = self.source.position() != position;
            let mut change = Change::Listed(Buffer::new());
            if let Some(tracker) = tracker {
                let assigned;
                (change, assigned) = self.catch_up(plan, tracker)?;
                record.stable = !has_read && !assigned && change.is_empty(&self.world.shape);
            }
            if record.stable && matches!(schedule, Schedule::UntilStable | Schedule::Until(_)) {
                let is_warned = self.warnings.iter().any(|warning| warning.labels[0].span == span);
                if schedule != Schedule::UntilStable && statement.history.stable.is_none() && !is_warned {
                    self.warnings.push(never_held(span, record.rounds));
                }
                break;
            }
            record.count(&self.world.shape, change)?;

            let Some(search) = &mut cycle else { continue };
            if has_read {
                *search = CycleSearch::after(record.rounds);
            } else if let Some((period, changes)) = self.find_cycle(plan, search, record)? {
                let Some(count) = count else { return Err(Fault::Endless { period }.at(span)) };
                // One whole cycle is left to run, which brings `.time` and `.last` up to date.
                let skipped = ((count - record.rounds) / period).saturating_sub(1);
                record.rounds += skipped * period;
                record.changes =
                    record.changes.saturating_add(changes.saturating_mul(skipped.into())).min(u64::MAX.into());
                cycle = None;
            }
        }
        Ok(())
    }
}
