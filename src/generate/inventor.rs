//! The source that makes up its input as the program asks for it.

use std::collections::VecDeque;

use super::arrangement::{Arrangement, Series};
use super::evaluate::Facts;
use super::generator::Generator;
use super::hearing::Hearing;
use super::random::Random;
use super::script::{Change, Script};
use super::settings::Style;
use super::survey::Site;
use super::tape::{Entry, Item, Layout, Tape};
use super::trial::Signal;
use super::writing::layouts_of;
use crate::budget::Buffer;
use crate::diagnostics::{self, Diagnostic};
use crate::grid::{Axes, Contents, Shape};
use crate::input::{GridRequest, Pattern, Record, RecordRequest, Request, Source};
use crate::ir::NodeId;
use crate::span::Span;

/// The numbers, letters and cells of one input. Only a range's lower end or an endless loop leads past it.
const MOST_ITEMS: usize = 1 << 26;
/// What a number or word weighs against that, since each takes an entry of its own.
const ENTRY_WEIGHT: usize = 16;

/// How one input is to be made.
#[derive(Clone, Copy)]
pub struct Plan {
    pub style: Option<Style>,
    /// How far above its least a size or count may be.
    pub reach: i64,
    /// What is added to the default ranges, when they have proved too narrow.
    pub stretch: i64,
    /// The cells of all the input's grids, where the ranges would allow more and allow fewer.
    pub room: i64,
    /// Whether a kind that the program uses as a cell is given just one, though no `require` asks for that.
    pub places_single_cells: bool,
}

/// What is known of an item before it is made up.
pub enum Cue {
    /// Nothing. It may be the one that ends a loop.
    New,
    /// It replaces one that failed a `require`.
    Again,
    Follow(Entry, Change),
}

pub struct Inventor<'a> {
    pub(super) generator: &'a Generator<'a>,
    pub(super) plan: Plan,
    pub(super) random: Random,
    /// For each variable, the number last read into it.
    pub(super) numbers: Vec<Option<i64>>,
    /// The cases that this input is to have, once that is decided.
    pub(super) cases: i64,
    /// For each loop that a sentinel or `eof` ends, by its place: the rounds still to come.
    pub(super) rounds_left: Vec<(Span, i64)>,
    /// The number that the statement being read takes for every name, if it is a sentinel.
    pub(super) sentinel: Option<i64>,
    /// The sizes drawn for `?` before the grid is read, because a coordinate needed them.
    pub(super) open_sizes: Axes<Option<usize>>,
    /// The axis that is one cell long in a thin grid.
    pub(super) thin_axis: usize,
    /// The entry of the grid, while the numbers that follow it are read.
    pub(super) grid: Option<usize>,
    /// The most rounds that a loop without a count was to have.
    pub(super) longest_loop: i64,
    pub(super) arrangements: Vec<Arrangement>,
    /// For each site.
    pub(super) series: Vec<Series>,
    pub(super) script: Script,
    pub(super) hearing: Hearing,
    /// For the holes still to come in the pattern being read.
    pub(super) holes: VecDeque<Layout>,
    /// The condition that left no number to draw, which ended the run.
    pub(super) obstacle: Option<NodeId>,
    pub(super) weight: usize,
    pub(super) tape: Tape,
}

impl<'a> Inventor<'a> {
    pub fn new(generator: &'a Generator<'a>, plan: Plan, mut random: Random) -> Self {
        let program = generator.program.checked();
        let dimensions = program.legend.as_ref().map_or(1, |legend| legend.dimensions);
        Self {
            generator,
            plan,
            thin_axis: random.below(dimensions),
            random,
            numbers: vec![None; program.variables.len()],
            cases: 1,
            rounds_left: Vec::new(),
            sentinel: None,
            open_sizes: Axes::from_elem(None, dimensions),
            grid: None,
            longest_loop: 0,
            arrangements: Vec::new(),
            series: vec![Series::default(); generator.survey.sites.len()],
            script: Script::default(),
            hearing: Hearing::default(),
            holes: VecDeque::new(),
            obstacle: None,
            weight: 0,
            tape: Tape::default(),
        }
    }

    /// One that follows the script, which is this one's tape with changes, and then goes on as this one would have.
    pub(super) fn following(&self, script: Script, random: Random) -> Self {
        Self {
            script,
            arrangements: self.arrangements.clone(),
            rounds_left: self.rounds_left.clone(),
            cases: self.cases,
            thin_axis: self.thin_axis,
            ..Self::new(self.generator, self.plan, random)
        }
    }

    pub(super) fn cue(&mut self, span: Span) -> Cue {
        if self.hearing.entries_to_redraw > 0 {
            self.hearing.entries_to_redraw -= 1;
            return Cue::Again;
        }
        self.script.next(span).map_or(Cue::New, |(entry, change)| Cue::Follow(entry, change))
    }

    pub(super) fn facts(&self) -> Facts<'_> {
        let grid = self.grid.and_then(|entry| self.tape.0[entry].item.cells());
        Facts { sizes: grid.map_or(&[], |grid| &grid.sizes), grid, ..self.generator.facts(&self.numbers) }
    }

    pub(super) fn weigh(&mut self, weight: usize, span: Span) -> Result<(), Box<Diagnostic>> {
        self.weight = self.weight.saturating_add(weight);
        if self.weight > MOST_ITEMS { Err(diagnostics::too_much_to_generate(MOST_ITEMS, span)) } else { Ok(()) }
    }

    /// The site that is about to be read, with the series that end here forgotten.
    fn enter(&mut self, request: &Request<'_>) -> Result<&'a Site, Box<Diagnostic>> {
        let survey = &self.generator.survey;
        let site =
            survey.site_at(request.span).ok_or_else(|| diagnostics::nothing_to_draw(request.name, request.span))?;
        let starts_list = request.record.is_some_and(|record| record.index == 0);
        for (other, series) in survey.sites.iter().zip(&mut self.series) {
            let is_over = other.loop_start > Some(site.index) || starts_list && other.index == site.index;
            if is_over && !series.entries.is_empty() {
                *series = Series::default();
            }
        }
        Ok(site)
    }

    fn record(
        &mut self,
        site: &Site,
        item: Item,
        is_sentinel: bool,
        request: &Request<'_>,
    ) -> Result<(), Box<Diagnostic>> {
        // A list of numbers is one line, but records of several names and words are a line each.
        let runs_on = matches!(item, Item::Number { .. })
            && request.place.first
            && request.record.is_some_and(|record| record.count.is_none_or(|count| record.index + 1 < count));
        self.series[site.index].entries.push(self.tape.0.len());
        let plain = if request.place.last && !runs_on { Layout::LineEnd } else { Layout::Space };
        let layout = self.holes.pop_front().unwrap_or(plain);
        self.tape.0.push(Entry { span: request.span, item, layout, is_sentinel });
        self.weigh(ENTRY_WEIGHT, request.span)
    }
}

impl Source for Inventor<'_> {
    fn number(&mut self, request: &Request<'_>) -> Result<i64, Box<Diagnostic>> {
        if let Some(signal) = Signal::of(request) {
            return self.hear(signal);
        }
        let site = self.enter(request)?;
        let (value, simplest, is_sentinel) = self.invent_number(site, request)?;
        self.record(site, Item::Number { value, simplest }, is_sentinel, request)?;
        Ok(value)
    }

    fn word(&mut self, request: &Request<'_>) -> Result<Buffer<char>, Box<Diagnostic>> {
        let site = self.enter(request)?;
        let (word, is_sentinel) = self.invent_word(site, request)?;
        let characters = Buffer::copied(&word)?;
        self.record(site, Item::Word(word), is_sentinel, request)?;
        Ok(characters)
    }

    fn line(&mut self, request: &Request<'_>) -> Result<Buffer<char>, Box<Diagnostic>> {
        self.word(request)
    }

    fn pattern(&mut self, pattern: &Pattern, _: Option<Record>) -> Result<(), Box<Diagnostic>> {
        match layouts_of(pattern) {
            Ok(holes) => self.holes = holes,
            Err(line) => {
                self.cue(pattern.span);
                self.tape.0.push(Entry::alone(pattern.span, Item::Literal(line)));
                self.weigh(ENTRY_WEIGHT, pattern.span)?;
            }
        }
        Ok(())
    }

    fn has_record(&mut self, request: &RecordRequest) -> Result<bool, Box<Diagnostic>> {
        let has_more = match self.script.next(request.span) {
            Some((Entry { item: Item::More(has_more), .. }, _)) => has_more,
            _ => !self.records_are_over(request.span),
        };
        self.tape.0.push(Entry::alone(request.span, Item::More(has_more)));
        Ok(has_more)
    }

    fn grid(&mut self, request: &GridRequest<'_>) -> Result<(Shape, Contents), Box<Diagnostic>> {
        self.weigh(ENTRY_WEIGHT, request.span)?;
        let cells = self.invent_grid(request)?;
        let grid = cells.deliver(request)?;
        self.grid = Some(self.tape.0.len());
        self.tape.0.push(Entry::alone(request.span, Item::Grid(Box::new(cells))));
        Ok(grid)
    }

    fn at_end(&mut self, span: Span) -> Result<bool, Box<Diagnostic>> {
        if let Some(at_end) = self.tape.standing_answer() {
            return Ok(at_end);
        }
        let at_end = match self.script.next(span) {
            Some((Entry { item: Item::AtEnd(at_end), .. }, _)) => at_end,
            _ => self.loop_is_over(span, self.generator.survey.has_cases),
        };
        self.tape.0.push(Entry::alone(span, Item::AtEnd(at_end)));
        Ok(at_end)
    }

    fn position(&self) -> u64 {
        self.weight as u64
    }
}
