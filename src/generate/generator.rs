//! Makes inputs that pass the real reader and the real run.

use std::cell::{Cell, OnceCell};
use std::io;

use super::alphabet::Alphabet;
use super::capped::Capped;
use super::construction::Construction;
use super::demand::cell_limits;
use super::evaluate::Facts;
use super::inventor::{Inventor, Plan};
use super::luck::{FEW_ATTEMPTS, Luck, MOST_ATTEMPTS};
use super::patience::Patience;
use super::random::Random;
use super::richness::Losses;
use super::seeds::Seeds;
use super::settings::{Settings, SettingsError, Style};
use super::survey::Survey;
use super::surveyor::survey;
use super::tally::Tally;
use super::tape::Tape;
use super::trial::Trial;
use crate::diagnostics::{self, Diagnostic};
use crate::input::{Reader, Source};
use crate::ir::NodeId;
use crate::span::Span;
use crate::{Options, Program};

const OUT_OF_TIME: &str = "E0802";
/// The seeds in a row that may give no input, once some have given one.
const MOST_BARREN: u64 = 12;
const MOST_SIGNAL_ROUNDS: u64 = 1 << 22;
const MOST_CELLS: i64 = 1 << 24;
pub const MODERATE_CELLS: i64 = 1 << 14;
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
    /// The number of each `param`.
    parameters: Vec<i64>,
    pub(super) patience: Patience,
    trial: OnceCell<Trial>,
    pub(super) losses: OnceCell<Losses>,
    /// Whether an input has had to be constructed.
    has_constructed: Cell<bool>,
}

impl<'a> Generator<'a> {
    pub fn new(program: &'a Program, settings: Settings, options: Options) -> Result<Self, SettingsError> {
        let checked = program.checked();
        let survey = survey(checked);
        settings.check(&survey, checked.legend.as_ref())?;
        let given = |name: &str| options.settings.parameters.iter().rfind(|(known, _)| known == name);
        let parameters: Vec<i64> = checked
            .parameters
            .iter()
            .map(|parameter| given(&parameter.name).map_or(parameter.default, |&(_, value)| value))
            .collect();
        let mut generator = Self {
            program,
            settings,
            survey,
            alphabet: None,
            options,
            patience: Patience::of(checked, &parameters),
            parameters,
            trial: OnceCell::new(),
            losses: OnceCell::new(),
            has_constructed: Cell::new(false),
        };
        if let Some(legend) = &checked.legend {
            let unknown = vec![None; checked.variables.len()];
            let facts = generator.facts(&unknown);
            let form = generator.survey.grid.as_ref().and_then(|grid| grid.form);
            let alphabet =
                Alphabet::new(checked, legend, &generator.settings, form, facts.outside().0, cell_limits(&facts));
            generator.alphabet = Some(alphabet.ok_or(SettingsError::NoValues)?);
        }
        Ok(generator)
    }

    pub(super) fn facts<'b>(&'b self, numbers: &'b [Option<i64>]) -> Facts<'b> {
        Facts {
            program: self.program.checked(),
            survey: &self.survey,
            parameters: &self.parameters,
            numbers,
            sizes: &[],
            grid: None,
        }
    }

    pub(super) fn trial(&self) -> &Trial {
        self.trial.get_or_init(|| Trial::new(self.program.checked(), &self.survey))
    }

    /// The `require` that a condition is part of.
    pub(super) fn requirement_of(&self, condition: Option<NodeId>) -> Option<Span> {
        let condition = condition?;
        let requirement = self.trial().requirements.iter().find(|requirement| requirement.condition == condition)?;
        Some(requirement.span)
    }

    /// An input from the next seed that gives one. An error means that too many have given none.
    pub fn generate_next(
        &self,
        seeds: &mut Seeds,
        reach: Reach,
        tally: &mut Tally,
    ) -> Result<Example, Box<Diagnostic>> {
        let mut barren = 0;
        loop {
            match self.generate(seeds.next(), reach, tally) {
                Ok(example) => {
                    tally.fruitful_seeds += 1;
                    return Ok(example);
                }
                Err(error) => {
                    tally.barren_seeds += 1;
                    barren += 1;
                    if barren == MOST_BARREN || tally.barren_seeds >= 3 * (tally.fruitful_seeds + 1) {
                        return Err(error);
                    }
                }
            }
        }
    }

    pub fn generate(&self, seed: u64, reach: Reach, tally: &mut Tally) -> Result<Example, Box<Diagnostic>> {
        let plan = self.plan(seed, reach);
        // Only `gen`, for a program of release 1.0, has to give what luck gives whenever that is anything much.
        let is_pinned = self.survey.is_pinned && matches!(reach, Reach::Any);
        let skips_luck = !is_pinned && self.has_constructed.get() && plan.style != Some(Style::Smallest);
        let attempts = if is_pinned { MOST_ATTEMPTS } else { FEW_ATTEMPTS };
        let luck = if skips_luck { None } else { Some(self.try_luck(seed, plan, attempts, tally)) };
        if luck.as_ref().is_none_or(|luck| self.has_collapsed(luck, plan))
            && let Some((example, richness)) = Construction::new(self).build(seed, plan, tally)
        {
            self.has_constructed.set(true);
            // What a seed has always given is replaced only by something better.
            let is_no_better = |luck: &Luck| luck.outcome.is_ok() && !richness.exceeds_in_any_way(luck.kept);
            return luck.filter(is_no_better).map_or(Ok(example), |luck| luck.outcome);
        }
        match luck {
            Some(luck) if is_pinned || luck.outcome.is_ok() => luck.outcome,
            _ => self.try_luck(seed, plan, MOST_ATTEMPTS, tally).outcome,
        }
    }

    /// One run on an inventor, and the rounds that were enough for it. What an input deserves is known only once it is
    /// made, so a run that was cut short may be done again.
    pub(super) fn invent<'b>(
        &self,
        program: &Program,
        patience: Patience,
        start: impl Fn() -> Inventor<'b>,
    ) -> (Inventor<'b>, Result<u64, Box<Diagnostic>>) {
        let mut rounds = patience.least();
        loop {
            let mut inventor = start();
            let run = program.run_on(&mut inventor, &mut io::sink(), &self.options.clone().max_rounds(rounds), None);
            let deserved = patience.rounds_for(&inventor.tape);
            // A trial's own loops take rounds too.
            let allowed = deserved + (4 * inventor.hearing.signals).min(MOST_SIGNAL_ROUNDS);
            if allowed <= rounds || !run.as_ref().is_err_and(|error| error.code() == OUT_OF_TIME) {
                return (inventor, run.map(|_| deserved));
            }
            rounds = allowed;
        }
    }

    pub(super) fn plan(&self, seed: u64, reach: Reach) -> Plan {
        let mut random = Random::new(seed, 0);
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
        let room = if is_moderate { MODERATE_CELLS } else { MOST_CELLS };
        Plan { style, reach, stretch: 0, room, places_single_cells: !self.survey.is_pinned }
    }

    /// Runs the program only for what it asks of the source.
    pub fn run(&self, source: &mut dyn Source, rounds: u64) -> Result<(), Box<Diagnostic>> {
        self.program.run_on(source, &mut io::sink(), &self.options.clone().max_rounds(rounds), None).map(drop)
    }

    /// Writes the tape as text, and has the program read all of that as it would any file.
    pub fn verify(&self, tape: Tape, rounds: u64) -> Result<Example, Box<Diagnostic>> {
        let input = tape.text(self.program.checked().legend.as_ref());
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
