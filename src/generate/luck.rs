//! Draws until an input passes the real reader and the real run.
//!
//! Nothing may change the random numbers that this takes, or a seed would give another input than it did.

use super::generator::{Example, Generator, Reach};
use super::inventor::{Inventor, Plan};
use super::random::Random;
use super::richness::{Losses, Richness};
use super::settings::Style;
use super::tally::Tally;
use crate::diagnostics::{self, Diagnostic};

pub const MOST_ATTEMPTS: u64 = 3000;
pub const FEW_ATTEMPTS: u64 = 64;
/// The cells and numbers of all attempts together, so that large inputs get fewer.
const MOST_WEIGHT: usize = 1 << 27;
/// The attempts that may run into a limit, since each takes long. The first half shrink, the second get more rounds.
const MOST_EXHAUSTED: u32 = 12;
/// The attempts that an input which is to be the largest stays so.
const LARGEST_ATTEMPTS: u64 = 24;
/// The seeds that show what luck does to a program's inputs, and the attempts that each gets.
const PROBES: u64 = 32;
const PROBE_ATTEMPTS: u64 = 100;

pub struct Luck {
    pub outcome: Result<Example, Box<Diagnostic>>,
    /// Of the first draw and of the last.
    drawn: Richness,
    pub kept: Richness,
    attempts: u64,
    /// Whether large draws ran into a limit, as a constructed input would too.
    was_exhausted: bool,
}

impl Generator<'_> {
    pub(super) fn try_luck(&self, seed: u64, mut plan: Plan, most_attempts: u64, tally: &mut Tally) -> Luck {
        let mut patience = self.patience;
        let mut attempts = 0;
        let mut weight = 0;
        let mut exhausted = 0;
        let mut drawn = None;
        let mut furthest: Option<Box<Diagnostic>> = None;
        let (outcome, kept) = loop {
            let mut random = Random::new(seed, attempts + 1);
            let varied = vary(plan, attempts, &mut random);
            let (inventor, run) = self.invent(self.program, patience, || Inventor::new(self, varied, random.clone()));
            let richness = Richness::of(&inventor);
            drawn.get_or_insert(richness);
            attempts += 1;
            tally.draws += 1;
            let error = match run.and_then(|rounds| self.verify(inventor.tape, rounds)) {
                Ok(example) => break (Ok(example), richness),
                Err(error) => error,
            };
            tally.reject(&error, self.requirement_of(inventor.obstacle));
            weight += inventor.weight;
            if error.code().starts_with("E08") {
                exhausted += 1;
                plan.style = plan.style.filter(|&style| style != Style::Largest);
                plan.reach = plan.reach.min(12) / 3;
                if exhausted >= MOST_EXHAUSTED / 2 {
                    patience.grow();
                }
            }
            // Whatever stands before the furthest failure has been met at least once.
            let place = |error: &Diagnostic| error.labels.first().map(|label| label.span.start);
            let error = furthest.take().filter(|known| place(known) >= place(&error)).unwrap_or(error);
            if attempts == most_attempts || weight > MOST_WEIGHT || exhausted == MOST_EXHAUSTED {
                break (Err(diagnostics::no_valid_input(*error, attempts)), Richness::default());
            }
            furthest = Some(error);
        };
        Luck { outcome, drawn: drawn.unwrap_or(kept), kept, attempts, was_exhausted: exhausted > 0 }
    }

    /// Whether luck gave no input, or a trivial one. One that is merely smaller than the first draw is not trivial, unless
    /// the same befalls most inputs of this program.
    pub(super) fn has_collapsed(&self, luck: &Luck, plan: Plan) -> bool {
        if luck.was_exhausted {
            return false;
        }
        if luck.outcome.is_err() {
            return true;
        }
        if plan.style == Some(Style::Largest) && luck.attempts > LARGEST_ATTEMPTS {
            return luck.kept.size() <= luck.drawn.size() / 2;
        }
        Losses::ALL.befell(luck.drawn, luck.kept)
            && self.losses.get_or_init(|| self.probe()).befell(luck.drawn, luck.kept)
    }

    fn probe(&self) -> Losses {
        let luck = |seed| {
            let luck = self.try_luck(seed, self.plan(seed, Reach::Moderate), PROBE_ATTEMPTS, &mut Tally::default());
            (!luck.was_exhausted).then_some((luck.drawn, luck.kept))
        };
        let (drawn, kept): (Vec<_>, Vec<_>) = (0..PROBES).filter_map(luck).unzip();
        Losses::between(&drawn, &kept)
    }
}

/// Later attempts stray from the plan, since small inputs meet some conditions by luck and others need room.
fn vary(plan: Plan, attempt: u64, random: &mut Random) -> Plan {
    let growth = (attempt / 8) as i64;
    match plan.style {
        _ if attempt < 8 => plan,
        Some(Style::Smallest) => Plan { reach: growth, stretch: growth / 8, ..plan },
        Some(Style::Largest) if attempt < LARGEST_ATTEMPTS => plan,
        Some(Style::Largest | Style::Thin) if attempt >= 200 || plan.style == Some(Style::Largest) => {
            vary(Plan { style: None, ..plan }, attempt, random)
        }
        _ if attempt.is_multiple_of(2) => Plan { reach: random.between(0, plan.reach.min(12)), ..plan },
        _ => Plan { reach: plan.reach.min(40) + growth, stretch: random.between(0, growth / 4), ..plan },
    }
}
