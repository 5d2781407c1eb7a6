//! What became of the inputs that were drawn.

use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostics::{self, Diagnostic};
use crate::span::Span;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rejection {
    Requirement(Span),
    /// The program stopped in some other way, with this code.
    Error(Option<Span>, &'static str),
}

#[derive(Default)]
pub struct Tally {
    pub draws: u64,
    /// The seeds that gave an input, and those that gave none.
    pub fruitful_seeds: u64,
    pub barren_seeds: u64,
    pub rejected: BTreeMap<Rejection, u64>,
    /// For each `require`, the draws that were changed to meet it.
    pub mended: BTreeMap<Span, u64>,
}

impl Tally {
    /// `obstacle` is the `require` that left no number to draw, if that was the error.
    pub(super) fn reject(&mut self, error: &Diagnostic, obstacle: Option<Span>) {
        let place = error.labels.first().map(|label| label.span);
        match obstacle.or(place.filter(|_| diagnostics::is_unmet_requirement(error))) {
            Some(requirement) => self.reject_for(requirement),
            None => *self.rejected.entry(Rejection::Error(place, error.code)).or_default() += 1,
        }
    }

    pub(super) fn reject_for(&mut self, requirement: Span) {
        *self.rejected.entry(Rejection::Requirement(requirement)).or_default() += 1;
    }

    pub(super) fn mend(&mut self, requirements: impl Iterator<Item = Span>) {
        for span in requirements.collect::<BTreeSet<_>>() {
            *self.mended.entry(span).or_default() += 1;
        }
    }
}
