//! The source that makes up its input as the program asks for it.

use super::alphabet::Alphabet;
use super::demand::{Demand, Test};
use super::evaluate::Facts;
use super::generator::Generator;
use super::pattern;
use super::random::Random;
use super::repair::Repair;
use super::settings::{Style, WHOLE};
use super::tape::{Cells, Entry, Item, Tape};
use crate::budget::Buffer;
use crate::diagnostics::{self, Diagnostic};
use crate::grid::{Axes, Contents, Shape};
use crate::input::{GridRequest, Request, Source};
use crate::span::Span;

/// The numbers, letters and cells of one input. Only a range's lower end or an endless loop leads past it.
const MOST_ITEMS: usize = 1 << 26;
/// What a number or word weighs against that, since each takes an entry of its own.
const ENTRY_WEIGHT: usize = 16;
/// Those to choose among, the more revealing ones twice.
const STYLES: [Style; 12] = {
    use Style::*;
    [Noise, Noise, Sparse, Dense, Dense, Blobs, Blobs, Rings, Rings, Maze, Snake, Uniform]
};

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
            weight: 0,
            tape: Tape::default(),
        }
    }

    pub(super) fn facts(&self) -> Facts<'_> {
        let grid = self.grid.and_then(|entry| self.tape.0[entry].item.cells());
        Facts { sizes: grid.map_or(&[], |grid| &grid.sizes), grid, ..self.generator.facts(&self.numbers) }
    }

    fn weigh(&mut self, weight: usize, span: Span) -> Result<(), Box<Diagnostic>> {
        self.weight = self.weight.saturating_add(weight);
        if self.weight > MOST_ITEMS { Err(diagnostics::too_much_to_generate(MOST_ITEMS, span)) } else { Ok(()) }
    }

    fn record(&mut self, item: Item, request: &Request<'_>) -> Result<(), Box<Diagnostic>> {
        // A list of numbers is one line, but records of several names and words are a line each.
        let runs_on = matches!(item, Item::Number { .. })
            && request.place.first
            && request.record.is_some_and(|record| record.count.is_some_and(|count| record.index + 1 < count));
        self.tape.0.push(Entry { span: request.span, item, ends_line: request.place.last && !runs_on });
        self.weigh(ENTRY_WEIGHT, request.span)
    }

    fn fill(&mut self, shape: &Shape, alphabet: &Alphabet) -> Vec<i64> {
        let Generator { settings, survey, program, .. } = self.generator;
        let (style, asked_for) = match self.plan.style {
            Some(Style::Thin) if !shape.sizes().contains(&1) => (Style::Snake, true),
            None | Some(Style::Smallest | Style::Largest) if !settings.densities.is_empty() => (Style::Noise, true),
            None | Some(Style::Smallest | Style::Largest) => (*self.random.pick(&STYLES), false),
            Some(style) => (style, true),
        };
        let mut values = pattern::fill(shape.sizes(), style, asked_for, alphabet, &mut self.random);

        let facts = Facts { sizes: shape.sizes(), ..self.generator.facts(&self.numbers) };
        let kinds = program.checked().legend.iter().flat_map(|legend| &legend.kinds);
        let density = |(name, share): &(String, u64)| {
            let count = ((shape.cells() as u64 * share + self.random.below(WHOLE as usize) as u64) / WHOLE) as i64;
            Some(Demand {
                test: Test::Kind(kinds.clone().position(|kind| kind.name == *name)?),
                limits: (count, count),
            })
        };
        let densities: Vec<Demand> = settings.densities.iter().filter_map(density).collect();
        Repair { facts, shape, padding: 0, alphabet, demands: &densities }.apply(&mut values, &mut self.random);

        let padding = facts.outside().1;
        let sizes: Axes<usize> =
            shape.sizes().iter().map(|&size| size.saturating_add(padding.saturating_mul(2))).collect();
        if Shape::new(&sizes).is_ok() {
            let facts = Facts { sizes: &sizes, ..facts };
            let required: Vec<Demand> = survey.grid_conditions.iter().map(|&part| Demand::of(&facts, part)).collect();
            Repair { facts, shape, padding, alphabet, demands: &required }.apply(&mut values, &mut self.random);
        }
        values
    }
}

impl Source for Inventor<'_> {
    fn number(&mut self, request: &Request<'_>) -> Result<i64, Box<Diagnostic>> {
        let (value, simplest) = self.invent_number(request)?;
        self.record(Item::Number { value, simplest }, request)?;
        Ok(value)
    }

    fn word(&mut self, request: &Request<'_>) -> Result<Buffer<char>, Box<Diagnostic>> {
        let word = match self.closing_word(request) {
            Some(word) => word,
            None => {
                let (length, (least, most)) = self.word_form(request);
                self.weigh(length, request.span)?;
                (0..length).filter_map(|_| char::from_u32(self.random.between(least, most) as u32)).collect()
            }
        };
        let characters = Buffer::copied(&word)?;
        self.record(Item::Word(word), request)?;
        Ok(characters)
    }

    fn grid(&mut self, request: &GridRequest<'_>) -> Result<(Shape, Contents), Box<Diagnostic>> {
        let open: Axes<bool> = request.sizes.iter().map(|(size, _)| size.is_none()).collect();
        let sizes =
            request.sizes.iter().enumerate().map(|(axis, (size, _))| size.unwrap_or_else(|| self.open_size(axis)));
        let sizes: Axes<usize> = sizes.collect();
        self.open_sizes.fill(None);
        let shape = request.shape(&sizes)?;
        self.weigh(shape.cells() + ENTRY_WEIGHT, request.span)?;
        let values = self.generator.alphabet.as_ref().map_or(Vec::new(), |alphabet| self.fill(&shape, alphabet));
        let cells = Cells { sizes, open, values };
        let grid = cells.deliver(request)?;
        self.grid = Some(self.tape.0.len());
        self.tape.0.push(Entry { span: request.span, item: Item::Grid(Box::new(cells)), ends_line: true });
        Ok(grid)
    }

    fn at_end(&mut self, span: Span) -> Result<bool, Box<Diagnostic>> {
        if let Some(at_end) = self.tape.standing_answer() {
            return Ok(at_end);
        }
        let at_end = self.loop_is_over(span, self.generator.survey.has_cases);
        self.tape.0.push(Entry { span, item: Item::AtEnd(at_end), ends_line: false });
        Ok(at_end)
    }

    fn position(&self) -> u64 {
        self.weight as u64
    }
}
