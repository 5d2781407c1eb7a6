//! How the inventor answers the signals of a [`Trial`](super::trial::Trial).

use std::collections::BTreeMap;

use super::inventor::Inventor;
use super::trial::Signal;
use crate::diagnostics::{self, Diagnostic};
use crate::span::Span;

/// How often one record is drawn again before what came earlier is taken to be at fault.
const MOST_REDRAWS: u32 = 200;

/// A requirement that the input so far does not meet.
#[derive(Clone)]
pub struct Unmet {
    pub requirement: usize,
    /// For each item or round in which it was judged.
    pub shortfalls: Vec<i64>,
}

#[derive(Default)]
pub struct Hearing {
    /// For each requirement, since the last checkpoint.
    shortfalls: BTreeMap<usize, Vec<i64>>,
    /// The entry at which the record being drawn again starts, and how often that has been done.
    redrawn: (usize, u32),
    /// The entries of that record that are still to be drawn.
    pub entries_to_redraw: usize,
    pub signals: u64,
}

impl Hearing {
    /// The first requirement that fell short.
    pub fn unmet(&mut self) -> Option<Unmet> {
        let mut heard = std::mem::take(&mut self.shortfalls).into_iter();
        let (requirement, shortfalls) = heard.find(|(_, amounts)| amounts.iter().any(|&amount| amount > 0))?;
        Some(Unmet { requirement, shortfalls })
    }
}

impl Inventor<'_> {
    pub(super) fn hear(&mut self, signal: Signal) -> Result<i64, Box<Diagnostic>> {
        self.hearing.signals += 1;
        match signal {
            Signal::Shortfall { requirement, amount } => {
                self.hearing.shortfalls.entry(requirement).or_default().push(amount);
                Ok(amount)
            }
            Signal::Checkpoint if self.hearing.shortfalls.values().flatten().any(|&amount| amount > 0) => {
                Err(diagnostics::requirement_failed(Span::default(), None, None))
            }
            Signal::Checkpoint => {
                self.hearing.shortfalls.clear();
                Ok(0)
            }
            Signal::Redraw { site } => Ok(self.take_back(site).into()),
        }
    }

    /// Forgets what was read from this site on, unless that has been tried often enough.
    fn take_back(&mut self, site: usize) -> bool {
        let Some(&start) = self.series[site].entries.last() else { return false };
        let (known, times) = self.hearing.redrawn;
        let times = if known == start { times + 1 } else { 1 };
        self.hearing.redrawn = (start, times);
        if times > MOST_REDRAWS {
            self.hearing.entries_to_redraw = 0;
            return false;
        }
        // A try that ended at an earlier `require` left some of the record undrawn.
        self.hearing.entries_to_redraw += self.tape.0.len() - start;
        self.tape.0.truncate(start);
        for series in &mut self.series {
            series.entries.pop_if(|entry| *entry >= start);
        }
        true
    }
}
