//! What the inputs and answers of a run were like, so that agreement on trivial ones is not taken for proof.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::diagnostics::printable;
use crate::generate::{Example, Generator, Rejection, Tally};
use crate::span::Span;

/// Fewer inputs than this are too few to be called alike.
const ENOUGH: u64 = 20;
/// The characters that are shown of an answer.
const ANSWER_WIDTH: usize = 24;

#[derive(Default)]
pub struct Census {
    pub tally: Tally,
    pub variations: u64,
    inputs: u64,
    /// Their hashes.
    different_inputs: FxHashSet<u64>,
    /// In the order first read.
    sizes: Vec<(String, Histogram)>,
    /// By hash: how often each came, and how it starts.
    answers: FxHashMap<u64, (u64, String)>,
}

/// How often each number came. There is at least one.
#[derive(Default)]
struct Histogram(BTreeMap<i64, u64>);

impl Census {
    pub fn add(&mut self, example: &Example, generator: &Generator<'_>) {
        self.inputs += 1;
        self.different_inputs.insert(FxBuildHasher.hash_one(&example.input));
        for (name, size) in generator.sizes(example) {
            let place = self.sizes.iter().position(|(known, _)| *known == name).unwrap_or(self.sizes.len());
            if place == self.sizes.len() {
                self.sizes.push((name, Histogram::default()));
            }
            *self.sizes[place].1.0.entry(size).or_default() += 1;
        }
        let answer = self.answers.entry(FxBuildHasher.hash_one(&example.answer));
        answer.or_insert_with(|| (0, start_of(&example.answer))).0 += 1;
    }

    /// A few lines for people to read. `source` is the program's text.
    pub fn describe(&self, source: &str) -> String {
        let mut text = format!("inputs: {}, {} different", self.inputs, self.different_inputs.len());
        if self.variations > 0 {
            _ = write!(text, ", {} of them varied from those with rare or extreme answers", self.variations);
        }
        for (name, sizes) in &self.sizes {
            _ = write!(text, "\n  {name}: {}", sizes.describe());
        }
        let Tally { draws, rejected, mended, barren_seeds, .. } = &self.tally;
        _ = write!(text, "\ndraws: {draws}, {} rejected", share(rejected.values().sum(), *draws));
        for (rejection, &count) in rejected {
            let cause = match rejection {
                Rejection::Requirement(span) => quoted(*span, source),
                Rejection::Error(Some(span), code) => format!("{code} at {}", quoted(*span, source)),
                Rejection::Error(None, code) => code.to_string(),
            };
            _ = write!(text, "\n  {} rejected by {cause}", share(count, *draws));
        }
        for (&span, &count) in mended {
            _ = write!(text, "\n  {} repaired to meet {}", share(count, *draws), quoted(span, source));
        }
        if *barren_seeds > 0 {
            _ = write!(text, "\n  inputs that could not be generated, and were passed over: {barren_seeds}");
        }
        if let Some((count, answer)) = self.answers.values().max() {
            _ = write!(text, "\nanswers: {} different", self.answers.len());
            if *count > 1 && self.answers.len() > 1 {
                _ = write!(text, "; the commonest, `{answer}`, is {} of them", share(*count, self.inputs));
            }
        }
        text
    }

    /// The reasons why agreement on these inputs says little.
    pub fn doubts(&self) -> Vec<String> {
        let mut doubts = Vec::new();
        if self.inputs < ENOUGH {
            return doubts;
        }
        let different = self.different_inputs.len() as u64;
        if 5 * different <= self.inputs {
            doubts.push(format!("the inputs were nearly all alike: only {different} of {} differ", self.inputs));
        }
        for (name, sizes) in &self.sizes {
            let Some((size, &count)) = sizes.0.iter().max_by_key(|&(_, count)| count) else { continue };
            // A size that never varies has been fixed on purpose.
            if sizes.0.len() > 1 && 5 * count >= 4 * sizes.total() {
                let share = share(count, sizes.total());
                doubts.push(format!("the inputs were nearly all alike: {name} was {size} in {share} of them"));
            }
        }
        if let Some((count, answer)) = self.answers.values().max()
            && 10 * count >= 9 * self.inputs
        {
            doubts.push(format!("the answers were nearly all alike: {} were `{answer}`", share(*count, self.inputs)));
        }
        doubts
    }
}

impl Histogram {
    fn total(&self) -> u64 {
        self.0.values().sum()
    }

    /// The number at this place in rising order.
    fn nth(&self, place: u64) -> i64 {
        let mut passed = 0;
        for (&number, count) in &self.0 {
            passed += count;
            if passed > place {
                return number;
            }
        }
        unreachable!("places are below the total")
    }

    fn describe(&self) -> String {
        if self.0.len() == 1 {
            return format!("always {}", self.nth(0));
        }
        let last = self.total() - 1;
        format!("{} to {}, median {}", self.nth(0), self.nth(last), self.nth(last / 2))
    }
}

/// It is 0% or 100% only if that is exact.
fn share(part: u64, whole: u64) -> String {
    match (100 * part + whole / 2) / whole.max(1) {
        0 if part > 0 => "under 1%".into(),
        100 if part < whole => "over 99%".into(),
        percent => format!("{percent}%"),
    }
}

fn quoted(span: Span, source: &str) -> String {
    format!("line {}, `{}`", source[..span.start].matches('\n').count() + 1, span.excerpt(source))
}

/// On one line.
fn start_of(answer: &[u8]) -> String {
    let text = String::from_utf8_lossy(&answer[..answer.len().min(8 * ANSWER_WIDTH)]).trim_end().replace('\n', " / ");
    let start = printable(&text.chars().take(ANSWER_WIDTH).collect::<String>());
    if text.chars().nth(ANSWER_WIDTH).is_some() { start + "…" } else { start }
}
