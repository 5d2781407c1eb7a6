//! The inputs of a run, in order: fresh ones that grow, and among them variations.

use std::rc::Rc;

use super::census::Census;
use super::steering::Steering;
use crate::diagnostics::Diagnostic;
use crate::generate::{Example, Generator, Reach, Seeds};

/// The runs before any is a variation are a fifth of all, within these bounds.
const FRESH_RUNS: (u64, u64) = (10, 100);

pub struct Supply<'a> {
    generator: &'a Generator<'a>,
    steering: Steering<'a>,
    seeds: Seeds,
    runs: u64,
    pub census: Census,
}

impl<'a> Supply<'a> {
    pub fn new(generator: &'a Generator<'a>, seed: u64, runs: u64) -> Self {
        let steering = Steering::new(generator, seed);
        Self { generator, steering, seeds: Seeds::new(seed), runs, census: Census::default() }
    }

    /// The input of this run, from 0. An error means that inputs have failed to come too often to go on.
    pub fn input(&mut self, run: u64) -> Result<Rc<Example>, Box<Diagnostic>> {
        let is_steered = run >= (self.runs / 5).clamp(FRESH_RUNS.0, FRESH_RUNS.1) && run % 2 == 1;
        if is_steered && let Some(example) = self.steering.variation() {
            // A fresh input does not depend on which runs before it were variations.
            self.seeds.next();
            self.census.variations += 1;
            self.census.add(&example, self.generator);
            return Ok(example);
        }
        let reach = reach(run, self.runs, self.generator.survey.grid.is_some());
        let example = Rc::new(self.generator.generate_next(&mut self.seeds, reach, &mut self.census.tally)?);
        self.steering.learn(&example);
        self.census.add(&example, self.generator);
        Ok(example)
    }
}

/// Inputs grow through the runs, and only the last tenth ranges freely.
fn reach(run: u64, runs: u64, has_grid: bool) -> Reach {
    if run >= runs - runs / 10 {
        return Reach::Moderate;
    }
    // However many runs there are, the first few hundred cover the small sizes.
    let progress = run.saturating_mul(100) / runs.min(500);
    let side = (1 + progress / 2).min(8 + progress / 8).min(40) as i64;
    // A list has far less in it than a grid of that side.
    Reach::Within(if has_grid { side } else { side + side * side / 3 })
}
