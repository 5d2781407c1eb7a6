//! Loops and their schedules.

use super::statements::Flow;
use super::{Engine, Event, Outcome};
use crate::budget::{self, Exhausted};
use crate::diagnostics::Diagnostic;
use crate::ir::{Loop, NodeId, Schedule, Statement, VariableId};
use crate::span::Span;

impl Engine<'_> {
    pub(super) fn run_for(&mut self, variable: VariableId, items: NodeId, body: &[Statement], span: Span) -> Outcome {
        // The items stay as they were made, and each is carried to where the cells lie when its turn comes.
        let (mut cursor, source) = self.cursor(items, true, false)?;
        let frame = self.world.frame();
        let holds_cells = self.plan.variables[variable.index()].value_type.holds_cells();
        let count = cursor.remaining(&source).filter(|&count| count < 1 << 62);
        for round in 1.. {
            let Some(item) = cursor.next(&source, &frame.shape)? else { break };
            self.set(variable, if holds_cells { self.carried(item, &frame)? } else { item });
            if self.round(body, span, round, count)? == Flow::Break {
                break;
            }
        }
        Ok(())
    }

    fn round(&mut self, body: &[Statement], span: Span, round: u64, count: Option<u64>) -> Outcome<Flow> {
        self.start_round(span, round, count)?;
        self.announce(Event::RoundStarted { round, count })?;
        let flow = self.block(body).map_err(|error| in_round(error, span, round, count))?;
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
            Schedule::UntilBreak | Schedule::UntilStable | Schedule::Until(_) | Schedule::UntilRepeated => None,
        };
        let mut run = self.loop_run(statement, count)?;
        let spreading = plan.spreading.filter(|_| self.observer.is_none() && count.is_none_or(|count| count > 1));
        if !spreading.map_or(Ok(false), |spreading| self.spread(spreading, count, &mut run.record, span))? {
            self.before_rounds(statement, &mut run)?;
            while count.is_none_or(|count| run.record.rounds < count) {
                if let Schedule::Until(condition) = statement.schedule
                    && self.truth(condition)?
                {
                    break;
                }
                let flow = self.round(&statement.body, span, run.record.rounds + 1, count)?;
                if flow == Flow::Break || !self.after_round(statement, &mut run, true, span)? {
                    break;
                }
            }
        }
        self.after_rounds(statement, run, span)
    }
}

/// Adds to an error the round of a loop that it happened in.
#[cold]
pub fn in_round(mut error: Box<Diagnostic>, span: Span, round: u64, count: Option<u64>) -> Box<Diagnostic> {
    let of = count.map(|count| format!(" of {count}")).unwrap_or_default();
    if error.labels.iter().any(|label| label.span == span) {
        error.notes.push(format!("in round {round}{of}"));
    } else {
        *error = error.with_label(span, format!("in round {round}{of} of this loop"));
    }
    error
}
