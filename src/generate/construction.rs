//! Makes an input that luck would not: arranges its values to meet a `require`, and then mends what is still wrong.
//!
//! No condition is recognised by its text. An arrangement is kept if the trial gets further with it.

use std::cmp::Reverse;

use super::arrangement::{Arrangement, Order, Subject};
use super::generator::{Example, Generator};
use super::hearing::Unmet;
use super::inventor::{Inventor, Plan};
use super::random::Random;
use super::richness::Richness;
use super::script::Script;
use super::settings::{CELL_VALUE, Style};
use super::survey::{Site, Sources};
use super::tally::Tally;
use super::tape::Item;
use crate::diagnostics::Diagnostic;
use crate::grid::Format;

/// The random streams below this are those of plain drawing.
const FIRST_STREAM: u64 = 1 << 32;
const MOST_ATTEMPTS: u64 = 32;
/// The attempts that keep to the planned sizes.
const FAITHFUL_ATTEMPTS: u64 = 4;
/// The cells, numbers and signals of all the runs of one attempt, and of all attempts.
const MOST_ATTEMPT_WEIGHT: usize = 1 << 24;
const MOST_WEIGHT: usize = 1 << 27;
/// What a run weighs before it has read anything.
const RUN_WEIGHT: usize = 1 << 11;
/// The changes in a row that may bring nothing, where there is that much to change.
const MOST_FRUITLESS: usize = 160;
const MOST_EXHAUSTED: u32 = 3;

/// Weakest first, so that an input is no more orderly than it has to be.
const ORDERS: [Order; 6] = {
    use Order::*;
    [Distinct, Paired, Rising { gap: 0 }, Falling { gap: 0 }, Rising { gap: 1 }, Falling { gap: 1 }]
};

/// One run of the trial.
struct Draft<'a> {
    inventor: Inventor<'a>,
    unmet: Option<Unmet>,
    outcome: Result<u64, Box<Diagnostic>>,
}

/// How far a draft got. The fields count in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Progress {
    is_complete: bool,
    entries: usize,
    /// The one that is not met, unless the run stopped in some other way.
    requirement: Option<usize>,
    /// The items or rounds that fall short of it, and by how much in all.
    offenders: Reverse<usize>,
    total: Reverse<i64>,
}

pub struct Construction<'a> {
    generator: &'a Generator<'a>,
    arrangements: Vec<Arrangement>,
    weight: usize,
}

impl<'a> Construction<'a> {
    pub fn new(generator: &'a Generator<'a>) -> Self {
        Self { generator, arrangements: Vec::new(), weight: 0 }
    }

    pub fn build(mut self, seed: u64, mut plan: Plan, tally: &mut Tally) -> Option<(Example, Richness)> {
        let mut largest = 0;
        let mut exhausted = 0;
        for attempt in 0..MOST_ATTEMPTS {
            let mut random = Random::new(seed, FIRST_STREAM + attempt);
            let varied = vary(plan, attempt, largest, &mut random);
            let mut mended = Vec::new();
            let draft = self.attempt(varied, random, &mut mended);
            let richness = Richness::of(&draft.inventor);
            if attempt < FAITHFUL_ATTEMPTS {
                largest = largest.max(richness.size());
            }
            tally.draws += 1;
            if let Some(unmet) = &draft.unmet {
                tally.reject_for(self.generator.trial().requirements[unmet.requirement].span);
            } else {
                match draft.outcome.and_then(|rounds| self.generator.verify(draft.inventor.tape, rounds)) {
                    Ok(example) => {
                        tally.mend(mended.iter().map(|&index| self.generator.trial().requirements[index].span));
                        return Some((example, richness));
                    }
                    Err(error) => {
                        tally.reject(&error, self.generator.requirement_of(draft.inventor.obstacle));
                        plan.places_single_cells |= error.is_fault();
                        exhausted += u32::from(error.code().starts_with("E08"));
                    }
                }
            }
            if self.weight > MOST_WEIGHT || exhausted == MOST_EXHAUSTED {
                break;
            }
        }
        None
    }

    /// `mended` gains the requirements that had to be mended.
    fn attempt(&mut self, plan: Plan, mut random: Random, mended: &mut Vec<usize>) -> Draft<'a> {
        let most_weight = self.weight + MOST_ATTEMPT_WEIGHT;
        let mut draft = self.draw(plan, &random, self.arrangements.clone());
        while let Some(better) = self.rearranged(&draft, plan, &random) {
            self.arrangements = better.inventor.arrangements.clone();
            draft = better;
        }
        let mut fruitless = 0;
        let mut steps = 0;
        while !draft.progress().is_complete && self.weight <= most_weight {
            let change = match &draft.unmet {
                Some(unmet) => self.changed(&draft.inventor, unmet, steps, fruitless, &mut random),
                None => self.without_last_record(&draft, fruitless).map(|script| (script, true)),
            };
            let Some((script, is_slight)) = change else { break };
            mended.extend(draft.unmet.as_ref().map(|unmet| unmet.requirement));
            let stream = random.fork();
            let candidate = self.run(|| draft.inventor.following(script.clone(), stream.clone()));
            steps += 1;
            fruitless = if candidate.progress() > draft.progress() { 0 } else { fruitless + 1 };
            if fruitless == 0 || is_slight && candidate.progress() == draft.progress() {
                draft = candidate;
            }
        }
        draft
    }

    fn draw(&mut self, plan: Plan, random: &Random, arrangements: Vec<Arrangement>) -> Draft<'a> {
        let generator = self.generator;
        self.run(|| Inventor { arrangements: arrangements.clone(), ..Inventor::new(generator, plan, random.clone()) })
    }

    fn run(&mut self, start: impl Fn() -> Inventor<'a>) -> Draft<'a> {
        let generator = self.generator;
        let (mut inventor, outcome) = generator.invent(&generator.trial().program, generator.patience, start);
        self.weight += RUN_WEIGHT + inventor.weight + 4 * inventor.hearing.signals as usize;
        Draft { unmet: inventor.hearing.unmet(), inventor, outcome }
    }

    /// The same draw under one more arrangement, if that is a clear gain.
    fn rearranged(&mut self, draft: &Draft<'a>, plan: Plan, random: &Random) -> Option<Draft<'a>> {
        let mut best: Option<Draft<'a>> = None;
        for arrangement in self.possible_arrangements(&self.sources(draft.unmet.as_ref()?)) {
            if self.weight > MOST_WEIGHT || best.as_ref().is_some_and(|best| best.progress().is_complete) {
                break;
            }
            let mut arrangements = self.arrangements.clone();
            arrangements.retain(|other| !other.subject.overlaps(&arrangement.subject));
            arrangements.push(arrangement);
            let candidate = self.draw(plan, random, arrangements);
            if candidate.progress() > best.as_ref().unwrap_or(draft).progress().halved() {
                best = Some(candidate);
            }
        }
        best
    }

    fn sources(&self, unmet: &Unmet) -> Sources {
        let condition = self.generator.trial().requirements[unmet.requirement].condition;
        self.generator.survey.sources(self.generator.program.checked(), condition)
    }

    fn possible_arrangements(&self, sources: &Sources) -> Vec<Arrangement> {
        let Generator { survey, settings, program, .. } = self.generator;
        let sites = sources.sites.iter().map(|&site| &survey.sites[site]).filter(|site| site.is_free());
        let sites: Vec<&Site> =
            sites.filter(|site| site.is_word || site.is_list || site.loop_start.is_some()).collect();
        let mut possible = Vec::new();
        for record in sites.chunk_by(|left, right| left.loop_start == right.loop_start && left.is_list == right.is_list)
        {
            let numbers: Vec<usize> = record.iter().filter(|site| !site.is_word).map(|site| site.index).collect();
            if numbers.len() > 1 {
                possible.push(Arrangement { subject: Subject::Sites(numbers), order: Order::Distinct });
            }
        }
        for order in ORDERS {
            for site in sites.iter().filter(|site| site.is_word || order != Order::Paired) {
                possible.push(Arrangement { subject: Subject::Sites(vec![site.index]), order });
            }
        }
        let (Some(alphabet), Some(legend)) = (&self.generator.alphabet, &program.checked().legend) else {
            return possible;
        };
        if sources.sees_values {
            for class in (0..alphabet.classes()).filter(|&class| alphabet.has_several(class)) {
                let subject = Subject::Cells(class);
                possible.extend(ORDERS[..2].iter().map(|&order| Arrangement { subject: subject.clone(), order }));
            }
            if legend.format == Format::Numbers && !legend.closed && settings.range(CELL_VALUE).is_none() {
                let numbered = |first| Arrangement { subject: Subject::Cells(0), order: Order::Numbered(first) };
                possible.extend([1, 0].map(numbered));
            }
        }
        possible
    }

    /// The entries that could be at fault, in groups by the place that read them.
    fn suspects(&self, inventor: &Inventor<'_>, unmet: &Unmet) -> Vec<Vec<usize>> {
        let sources = self.sources(unmet);
        let free = |entries: &[usize]| -> Vec<usize> {
            entries.iter().copied().filter(|&entry| self.generator.survey.is_free(&inventor.tape.0[entry])).collect()
        };
        let grid = free(inventor.grid.as_slice());
        let mut suspects: Vec<_> = sources.sites.iter().map(|&site| free(&inventor.series[site].entries)).collect();
        if sources.sees_cells {
            suspects.push(grid.clone());
        }
        // Through assignments or writes to the grid, anything may have had a say.
        if sources.is_incomplete || sources.sees_cells && grid.is_empty() {
            suspects = inventor.series.iter().map(|series| free(&series.entries)).chain([grid]).collect();
        }
        suspects.retain(|entries| !entries.is_empty());
        suspects
    }

    /// A fault while reading, or a range with no number in it, is most likely the doing of the last numbers read.
    fn without_last_record(&self, draft: &Draft<'_>, fruitless: usize) -> Option<Script> {
        let is_exhausted = draft.outcome.as_ref().is_err_and(|error| error.code().starts_with("E08"));
        if is_exhausted || fruitless >= MOST_FRUITLESS / 8 {
            return None;
        }
        let survey = &self.generator.survey;
        let entries = &draft.inventor.tape.0;
        let leader = survey.sites[survey.site_at(entries.last()?.span)?.leader].span;
        let record = entries.iter().rposition(|entry| entry.span == leader)?..entries.len();
        let free: Vec<usize> = record.filter(|&entry| survey.is_free(&entries[entry])).collect();
        let mut script = Script::new(&draft.inventor.tape);
        free.iter().for_each(|&entry| script.drop_item(entry));
        (!free.is_empty()).then_some(script)
    }

    /// The input with a random change, and whether that is slight enough to keep even if it gains nothing.
    /// There is none once enough changes in a row have been fruitless.
    fn changed(
        &self,
        inventor: &Inventor<'_>,
        unmet: &Unmet,
        steps: usize,
        fruitless: usize,
        random: &mut Random,
    ) -> Option<(Script, bool)> {
        let suspects = self.suspects(inventor, unmet);
        let parts: usize = suspects.iter().flatten().map(|&entry| inventor.tape.0[entry].item.parts()).sum();
        if fruitless >= MOST_FRUITLESS.min(16 * parts) {
            return None;
        }
        let mut script = Script::new(&inventor.tape);
        let shortfalls = &unmet.shortfalls;
        // A condition that was judged once for each record, or each two neighbours, shows which are wrong.
        let is_matched = |entries: &&Vec<usize>| {
            shortfalls.len() > 1 && (shortfalls.len()..=shortfalls.len() + 1).contains(&entries.len())
        };
        if suspects.iter().any(|entries| is_matched(&entries)) && random.chance(60) {
            for entries in suspects.iter().filter(is_matched) {
                let shift = random.below(entries.len() - shortfalls.len() + 1);
                for record in (0..shortfalls.len()).filter(|&record| shortfalls[record] > 0) {
                    script.drop_item(entries[record + shift]);
                }
            }
            return Some((script, true));
        }
        let hint = shortfalls.iter().copied().max().unwrap_or(1);
        let is_slight = random.chance(30);
        let entries = random.pick(&suspects);
        let breadth = match inventor.tape.0[entries[0]].item {
            _ if is_slight => 2,
            // Small changes come first, so that as much as can be of the pattern stays as it was drawn.
            Item::Grid(_) => (parts / 16).max(2) << ((fruitless + steps / 8) / 8).min(4),
            _ => 2 * parts,
        };
        script.vary(entries, breadth, hint, self.generator.alphabet.as_ref(), random);
        Some((script, is_slight))
    }
}

impl Draft<'_> {
    fn progress(&self) -> Progress {
        let shortfalls = self.unmet.as_ref().map_or(&[][..], |unmet| &unmet.shortfalls);
        Progress {
            is_complete: self.unmet.is_none() && self.outcome.is_ok(),
            entries: self.inventor.tape.0.len(),
            requirement: self.unmet.as_ref().map(|unmet| unmet.requirement),
            offenders: Reverse(shortfalls.iter().filter(|&&amount| amount > 0).count()),
            total: Reverse(shortfalls.iter().fold(0, |total: i64, &amount| total.saturating_add(amount))),
        }
    }
}

impl Progress {
    /// What it would be with half as much wrong. Any gain short of that may be luck.
    fn halved(self) -> Self {
        Self { offenders: Reverse(self.offenders.0.div_ceil(2)), total: Reverse(self.total.0 / 2), ..self }
    }
}

/// Later attempts have sizes that fall gently from the largest one tried, or else more room.
fn vary(plan: Plan, attempt: u64, largest: i64, random: &mut Random) -> Plan {
    let Some(later) = attempt.checked_sub(FAITHFUL_ATTEMPTS) else { return plan };
    let style = plan.style.filter(|style| !matches!(style, Style::Largest | Style::Smallest));
    if later % 4 == 3 {
        let growth = later as i64 / 2;
        return Plan { style, reach: plan.reach.min(40) + growth, stretch: random.between(0, growth), ..plan };
    }
    let reach = (0..later).fold(largest, |reach, _| reach - reach / if reach > 100 { 2 } else { 8 });
    Plan { style, reach: reach.min(plan.reach), ..plan }
}
