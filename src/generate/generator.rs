//! Tries until an input passes the real reader and the real run.

use std::io;

use super::alphabet::Alphabet;
use super::demand::cell_limits;
use super::evaluate::Facts;
use super::inventor::{Inventor, Plan};
use super::random::Random;
use super::settings::{Settings, SettingsError, Style};
use super::survey::Survey;
use super::surveyor::survey;
use super::tape::{LONGEST_COUNT, Tape};
use crate::diagnostics::{self, Diagnostic};
use crate::grid::Format;
use crate::input::{Reader, Source};
use crate::ir::Operator;
use crate::judge::Capped;
use crate::number::LARGEST;
use crate::{Options, Program};

const OUT_OF_TIME: &str = "E0802";
const MOST_ATTEMPTS: u64 = 3000;
/// The cells and numbers of all attempts together, so that large inputs get fewer.
const MOST_WEIGHT: usize = 1 << 27;
/// The attempts that may run into a limit, since each takes long. The first half shrink, the second get more rounds.
const MOST_EXHAUSTED: u32 = 12;
/// The rounds of all loops after which a run is taken to be endless, before the program and the input add to them.
/// Unlike a time, they are the same on every machine.
const LEAST_ROUNDS: u64 = 4096;
const MOST_CELLS: i64 = 1 << 24;
const MODERATE_CELLS: i64 = 1 << 14;
const MOST_ANSWER_BYTES: usize = 1 << 28;

/// How large an input should be.
#[derive(Clone, Copy, Debug)]
pub enum Reach {
    /// Sizes and counts are at most this far above their least, unless no such input is valid.
    Within(i64),
    /// What the ranges allow, as long as a slow solution would still cope.
    Moderate,
    /// Anything that the ranges allow.
    Any,
}

/// A valid input.
#[derive(Clone)]
pub struct Example {
    pub tape: Tape,
    pub input: String,
    /// What the program prints for it.
    pub answer: Vec<u8>,
    /// The rounds that were enough for that.
    pub rounds: u64,
}

pub struct Generator<'a> {
    pub(super) program: &'a Program,
    pub settings: Settings,
    pub survey: Survey,
    /// `None` for a program without a grid.
    pub alphabet: Option<Alphabet>,
    options: Options,
}

impl<'a> Generator<'a> {
    pub fn new(program: &'a Program, settings: Settings, options: Options) -> Result<Self, SettingsError> {
        let checked = program.checked();
        let survey = survey(checked);
        settings.check(&survey, checked.legend.as_ref())?;
        let mut generator = Self { program, settings, survey, alphabet: None, options };
        if let Some(legend) = &checked.legend {
            let unknown = vec![None; checked.variables.len()];
            let facts = generator.facts(&unknown);
            let alphabet = Alphabet::new(checked, legend, &generator.settings, facts.outside().0, cell_limits(&facts));
            generator.alphabet = Some(alphabet.ok_or(SettingsError::NoValues)?);
        }
        Ok(generator)
    }

    pub(super) fn facts<'b>(&'b self, numbers: &'b [Option<i64>]) -> Facts<'b> {
        Facts { program: self.program.checked(), survey: &self.survey, numbers, sizes: &[], grid: None }
    }

    pub fn generate(&self, seed: u64, reach: Reach) -> Result<Example, Box<Diagnostic>> {
        let mut plan = self.plan(reach, &mut Random::new(seed, 0));
        let mut patience = self.patience();
        let (mut attempts, mut weight, mut exhausted) = (0, 0, 0);
        let mut furthest: Option<Box<Diagnostic>> = None;
        loop {
            let (inventor, run) = self.invent(plan, Random::new(seed, attempts + 1), attempts, patience);
            let error = match run.and_then(|rounds| self.verify(inventor.tape, rounds)) {
                Ok(example) => return Ok(example),
                Err(error) => error,
            };
            (attempts, weight) = (attempts + 1, weight + inventor.weight);
            if error.code().starts_with("E08") {
                exhausted += 1;
                plan = Plan {
                    style: plan.style.filter(|&style| style != Style::Largest),
                    reach: plan.reach.min(12) / 3,
                    ..plan
                };
                patience *= if exhausted >= MOST_EXHAUSTED / 2 { 4 } else { 1 };
            }
            // Whatever stands before the furthest failure has been met at least once.
            let place = |error: &Diagnostic| error.labels.first().map(|label| label.span.start);
            let error = furthest.take().filter(|known| place(known) >= place(&error)).unwrap_or(error);
            if attempts == MOST_ATTEMPTS || weight > MOST_WEIGHT || exhausted == MOST_EXHAUSTED {
                return Err(diagnostics::no_valid_input(*error, attempts));
            }
            furthest = Some(error);
        }
    }

    /// The rounds that the program itself could reasonably ask for.
    fn patience(&self) -> u64 {
        let constants = self.program.checked().graph.nodes.iter().filter_map(|node| match node.operator {
            Operator::Number(number @ 0..=LARGEST) => Some(LONGEST_COUNT.min(number as u64)),
            _ => None,
        });
        LEAST_ROUNDS + 8 * constants.max().unwrap_or(0)
    }

    /// One attempt, and the rounds that were enough for it. What an input deserves is known only once it is made, so
    /// a run that was cut short may be done again.
    fn invent(
        &self,
        plan: Plan,
        mut random: Random,
        attempt: u64,
        patience: u64,
    ) -> (Inventor<'_>, Result<u64, Box<Diagnostic>>) {
        let (plan, mut rounds) = (vary(plan, attempt, &mut random), patience);
        loop {
            let mut inventor = Inventor::new(self, plan, random.clone());
            let run = self.run(&mut inventor, rounds);
            let deserved = patience + inventor.tape.rounds();
            if deserved <= rounds || !run.as_ref().is_err_and(|error| error.code() == OUT_OF_TIME) {
                return (inventor, run.map(|()| deserved));
            }
            rounds = deserved;
        }
    }

    fn plan(&self, reach: Reach, random: &mut Random) -> Plan {
        let is_free = self.settings.styles.is_empty();
        let style = match random.below(24) {
            _ if !is_free => Some(*random.pick(&self.settings.styles)),
            0 => Some(Style::Smallest),
            1 | 2 => Some(Style::Thin),
            3 | 4 if !matches!(reach, Reach::Within(_)) => Some(Style::Largest),
            _ => None,
        };
        let is_moderate = !matches!(reach, Reach::Any) && (is_free || style != Some(Style::Largest));
        let reach = match reach {
            _ if style == Some(Style::Smallest) => 0,
            Reach::Within(reach) => reach,
            _ if is_free => *random.pick(&[4, 12, 40, i64::MAX, i64::MAX, i64::MAX]),
            _ => i64::MAX,
        };
        Plan { style, reach, stretch: 0, room: if is_moderate { MODERATE_CELLS } else { MOST_CELLS } }
    }

    /// Runs the program only for what it asks of the source.
    pub fn run(&self, source: &mut dyn Source, rounds: u64) -> Result<(), Box<Diagnostic>> {
        self.program.run_on(source, &mut io::sink(), &self.options.clone().max_rounds(rounds), None).map(drop)
    }

    /// Writes the tape as text, and has the program read all of that as it would any file.
    pub fn verify(&self, tape: Tape, rounds: u64) -> Result<Example, Box<Diagnostic>> {
        let input = tape.text(self.program.checked().legend.as_ref().map_or(Format::Numbers, |legend| legend.format));
        let (mut reader, mut answer) = (Reader::new(input.as_bytes()), Capped::new(MOST_ANSWER_BYTES));
        let report = self.program.run_on(&mut reader, &mut answer, &self.options.clone().max_rounds(rounds), None)?;
        drop(reader);
        match report
            .warnings()
            .iter()
            .find(|warning| warning.category() == diagnostics::Category::Input && warning.fails_strict())
        {
            Some(warning) => Err(Box::new(warning.clone())),
            None => Ok(Example { tape, input, answer: answer.bytes, rounds }),
        }
    }
}

/// Later attempts stray from the plan, since small inputs meet some conditions by luck and others need room.
fn vary(plan: Plan, attempt: u64, random: &mut Random) -> Plan {
    let growth = (attempt / 8) as i64;
    match plan.style {
        _ if attempt < 8 => plan,
        Some(Style::Smallest) => Plan { reach: growth, stretch: growth / 8, ..plan },
        Some(Style::Largest) if attempt < 24 => plan,
        Some(Style::Largest | Style::Thin) if attempt >= 200 || plan.style == Some(Style::Largest) => {
            vary(Plan { style: None, ..plan }, attempt, random)
        }
        _ if attempt.is_multiple_of(2) => Plan { reach: random.between(0, plan.reach.min(12)), ..plan },
        _ => Plan { reach: plan.reach.min(40) + growth, stretch: random.between(0, growth / 4), ..plan },
    }
}
