//! Measuring where a run's time goes, and telling another thread how far it has come.

use std::fmt;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::{Engine, Outcome};
use crate::budget;
use crate::kernels::choice;
use crate::lines::Lines;
use crate::span::Span;

#[derive(Clone, Copy, Debug, Default)]
struct Cost {
    calls: u64,
    time: Duration,
    cells: u64,
}

/// Each operator's own cost, without that of its operands.
#[derive(Debug, Default)]
pub struct Profile {
    /// By place, operator and algorithm.
    costs: FxHashMap<(Span, &'static str, &'static str), Cost>,
    /// What the operators nested in the running one have cost so far.
    nested: Cost,
}

impl Engine<'_> {
    /// Gives `work` a row in the profile, or one for each algorithm that it names with [`choice::note`].
    #[inline]
    pub(super) fn measured<T>(
        &mut self,
        name: &'static str,
        span: Span,
        work: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let start = self.profile.as_mut().map(Profile::start);
        let outcome = work(self);
        if let (Some(profile), Some(start)) = (&mut self.profile, start) {
            profile.finish(start, name, span);
        }
        outcome
    }
}

/// How things stood when an operator started.
struct Start {
    siblings: Cost,
    outer_algorithm: &'static str,
    time: budget::Timestamp,
    cells: u64,
}

impl Profile {
    #[cold]
    fn start(&mut self) -> Start {
        Start {
            siblings: std::mem::take(&mut self.nested),
            outer_algorithm: choice::exchange_note(""),
            time: budget::Timestamp::now(),
            cells: budget::cells_visited(),
        }
    }

    #[cold]
    fn finish(&mut self, start: Start, name: &'static str, span: Span) {
        let time = start.time.elapsed();
        let cells = budget::cells_visited() - start.cells;
        let algorithm = choice::exchange_note(start.outer_algorithm);
        let own = self.costs.entry((span, name, algorithm)).or_default();
        own.calls += 1;
        own.time += time.saturating_sub(self.nested.time);
        own.cells += cells - self.nested.cells;
        self.nested = Cost { calls: 0, time: start.siblings.time + time, cells: start.siblings.cells + cells };
    }

    /// A table in the order of the program, whose text gives the lines and excerpts.
    pub fn table(&self, source: &str) -> impl fmt::Display {
        let mut costs: Vec<_> = self.costs.iter().collect();
        costs.sort_by_key(|(key, _)| **key);
        let lines = Lines::new(source);
        fmt::from_fn(move |table| {
            writeln!(table, "line  operator         calls         ms   cells visited  algorithm")?;
            for &(&(span, name, algorithm), cost) in &costs {
                let line = lines.line_of(span.start) + 1;
                let text = span.excerpt(source);
                let milliseconds = cost.time.as_secs_f64() * 1e3;
                writeln!(
                    table,
                    "{line:>4}  {name:<9} {:>12} {milliseconds:>10.2} {:>15}  {algorithm:<16}  {text}",
                    cost.calls, cost.cells
                )?;
            }
            writeln!(table, "      total {:>27.2} {:>15}", self.nested.time.as_secs_f64() * 1e3, self.nested.cells)
        })
    }
}

/// Where a run is. The engine writes it and another thread may read it at any time.
#[derive(Debug, Default)]
pub struct Progress {
    statement: AtomicUsize,
    round: AtomicU64,
    rounds: AtomicU64,
    states: AtomicU64,
    cost: AtomicU64,
}

impl Progress {
    /// Where the outermost running statement starts in the program's text.
    pub fn statement(&self) -> usize {
        self.statement.load(Relaxed)
    }

    /// If that statement is a loop, its round from 1, and its count if it has one.
    pub fn round(&self) -> Option<(u64, Option<u64>)> {
        let (round, rounds) = (self.round.load(Relaxed), self.rounds.load(Relaxed));
        (round > 0).then_some((round, (rounds > 0).then_some(rounds)))
    }

    /// If a search is running, how many states it has taken and what the last one cost.
    pub fn states(&self) -> Option<(u64, u64)> {
        let states = self.states.load(Relaxed);
        (states > 0).then(|| (states, self.cost.load(Relaxed)))
    }

    pub(super) fn take_states(&self, states: u64, cost: u64) {
        self.states.store(states, Relaxed);
        self.cost.store(cost, Relaxed);
    }

    pub(super) fn enter(&self, statement: Span) {
        self.statement.store(statement.start, Relaxed);
        self.round.store(0, Relaxed);
    }

    pub(super) fn start_round(&self, statement: Span, round: u64, rounds: Option<u64>) {
        if self.statement() == statement.start {
            self.round.store(round, Relaxed);
            self.rounds.store(rounds.unwrap_or(0), Relaxed);
        }
    }
}
