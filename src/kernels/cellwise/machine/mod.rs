//! Running a kernel on one batch of words. A batch is small enough for all its registers to stay in cache.

mod bank;
pub mod division;
mod gates;
mod lanes;
mod lookups;
mod ring;
mod ring_strips;
pub mod shift;

use std::ops::Range;

use self::bank::Bank;
use super::expression::Expression;
use super::kernel::{Instruction, Kernel, Operation, Source};
use crate::budget::{Buffer, Exhausted};
use crate::grid::{Body, Layer, Narrow, Numbers, Shape, Spots, Word, with_numbers};
use crate::kernels::Total;

/// The bytes of one register. Several must fit in the first-level cache together.
const REGISTER_BYTES: usize = 4736;
/// The registers, from the first, that may stand for a plane's own words.
const BORROWING_REGISTERS: usize = 16;
/// Registers start on a cache line, so that no vector straddles two.
const LINE_BYTES: usize = 64;

#[derive(Clone)]
pub enum Batch<'a> {
    Run(Range<usize>),
    Scattered(&'a [Word]),
}

impl Batch<'_> {
    pub fn len(&self) -> usize {
        match self {
            Self::Run(run) => run.len(),
            Self::Scattered(words) => words.len(),
        }
    }

    /// The cells of one of the batch's words that are wanted.
    pub fn word(&self, shape: &Shape, unit: usize) -> Word {
        match self {
            Self::Run(run) => {
                Word { index: run.start + unit, bits: shape.word_mask((run.start + unit) % shape.stride()) }
            }
            Self::Scattered(words) => words[unit],
        }
    }
}

/// A word's row, and its place within that row.
#[derive(Clone, Copy)]
pub struct Position {
    pub row: usize,
    pub place: usize,
}

impl Position {
    #[inline(always)]
    fn of(shape: &Shape, word: usize) -> Self {
        let (row, place) = shape.split(word);
        Self { row, place }
    }
}

/// An input as threads may share it.
pub enum View<'a> {
    Planes([&'a [u64]; 3]),
    Words(&'a [Word]),
    Numbers(&'a Numbers),
    Spots(&'a Spots),
}

/// All that a kernel reads.
pub struct Job<'a> {
    pub kernel: &'a Kernel,
    pub shape: &'a Shape,
    views: smallvec::SmallVec<[View<'a>; 4]>,
}

impl<'a> Job<'a> {
    pub fn new(kernel: &'a Kernel, expression: &'a Expression) -> Self {
        let view = |layer: &'a Layer| match &layer.body {
            Body::Words(words) => View::Words(words),
            Body::Array(array) => View::Numbers(array.numbers()),
            Body::Spots(spots) => View::Spots(spots),
            _ => View::Planes([0, 1, 2].map(|plane| layer.planes().get(plane).map_or(&[][..], |plane| plane.bits()))),
        };
        Self { kernel, shape: expression.shape(), views: expression.inputs.iter().map(view).collect() }
    }

    fn plane(&self, source: Source) -> Result<&'a [u64], &'a [Word]> {
        match self.views[source.input] {
            View::Planes(planes) => Ok(planes[source.plane]),
            View::Words(words) => Err(words),
            _ => unreachable!("only regions and coded fields are loaded as bits"),
        }
    }
}

/// The registers for one band of the grid.
pub struct Machine {
    /// The most words in a batch.
    pub capacity: usize,
    /// The lanes that stand for one word: fewer than 64 on a narrow grid.
    lanes_per_word: usize,
    bits: Buffer<u64>,
    lanes: Numbers,
    positions: Vec<Position>,
    ring: ring::Scratch,
}

impl Machine {
    pub fn new(kernel: &Kernel, shape: &Shape) -> Result<Self, Exhausted> {
        let lanes_per_word = shape.width().next_multiple_of(8).clamp(8, 64);
        let lane_bytes = lanes_per_word << kernel.lane_width as usize;
        let word_bytes = if kernel.lane_registers > 0 { lane_bytes.max(8) } else { 8 };
        let capacity = (REGISTER_BYTES / word_bytes).min(shape.words()).max(1).next_multiple_of(8);
        let lanes = kernel.lane_registers * capacity * lanes_per_word;
        Ok(Self {
            capacity,
            lanes_per_word,
            bits: Buffer::zeroed(kernel.bit_registers * capacity + LINE_BYTES / 8)?,
            lanes: Numbers::zeroed(kernel.lane_width, if lanes > 0 { lanes + LINE_BYTES } else { 0 })?,
            positions: Vec::new(),
            ring: ring::Scratch::default(),
        })
    }

    /// Gives the cells of the first word that faults, if any does. The results go to `planes` if any are given, and
    /// otherwise stay in their registers.
    pub fn run(&mut self, job: &Job<'_>, batch: &Batch<'_>, planes: &mut [&mut [u64]]) -> Option<Word> {
        self.positions.clear();
        let (kernel, length) = (job.kernel, batch.len());
        let mut bits = Bank::new(&mut self.bits, self.capacity, length);
        // Where only gates read the registers, a load that shifts no bits can lend the plane's own words instead.
        let may_borrow = kernel.lane_registers == 0 && kernel.fault.is_none() && !planes.is_empty();
        let mut borrowed: [Option<&[u64]>; BORROWING_REGISTERS] = [None; BORROWING_REGISTERS];
        for (instruction, still_to_run) in kernel.instructions.iter().zip((0..kernel.instructions.len()).rev()) {
            let Instruction { operation, inputs, outputs } = instruction;
            let offset = |shift: usize| &*job.kernel.offsets[shift];
            let needs_positions = match (operation, batch) {
                (Operation::Gate(_), _)
                | (Operation::Load(..) | Operation::Inside(_) | Operation::Ring { .. }, Batch::Run(_)) => false,
                (&Operation::Load(_, shift), _) => !shift::is_flat(job.shape, offset(shift)),
                _ => true,
            };
            if needs_positions && self.positions.is_empty() {
                locate(job.shape, batch, &mut self.positions);
            }
            let positions = &self.positions;
            for &output in outputs.iter().filter(|&&output| may_borrow && output < BORROWING_REGISTERS) {
                borrowed[output] = None;
            }
            match *operation {
                Operation::Fill(truth) => bits.split(outputs[0]).0.fill(if truth { !0 } else { 0 }),
                Operation::Gate(truths) => {
                    let (output, others) = bits.split(outputs[0]);
                    let input = |register: usize| {
                        borrowed.get(register).copied().flatten().unwrap_or_else(|| others.get(register))
                    };
                    let inputs = [input(inputs[0]), input(inputs[1]), input(inputs[2])];
                    if let (0, true, [plane]) = (still_to_run, may_borrow, &mut *planes) {
                        gates::apply(truths, plane, inputs);
                        return None;
                    }
                    gates::apply(truths, output, inputs);
                }
                Operation::Load(source, shift)
                    if let (true, Batch::Run(run), Ok(plane)) = (may_borrow, batch, job.plane(source))
                        && let Some(slot) = borrowed.get_mut(outputs[0])
                        && let Some(words) = shift::unshifted(job.shape, plane, offset(shift), run.clone()) =>
                {
                    *slot = Some(words);
                }
                Operation::Load(source, shift) => {
                    shift::load(
                        job.shape,
                        job.plane(source),
                        offset(shift),
                        batch,
                        positions,
                        bits.split(outputs[0]).0,
                    );
                }
                Operation::Inside(shift) => {
                    shift::inside(job.shape, offset(shift), batch, positions, bits.split(outputs[0]).0)
                }
                Operation::Ring { source, inverted, above, below, tally } => {
                    let plane = job.plane(source).expect("a ring is compiled only for a dense plane");
                    let ring =
                        ring::Ring { shape: job.shape, plane, inverted, tally, rows: [above, 0, below].map(offset) };
                    let counts = bits.several([0, 1, 2, 3].map(|output| outputs[output]));
                    match batch {
                        Batch::Run(run) => ring.count_run(run.clone(), &mut self.ring, counts),
                        Batch::Scattered(_) => ring.count_scattered(positions, counts),
                    }
                }
                _ => with_numbers!(&mut self.lanes, store => {
                    let per_word = self.lanes_per_word;
                    let mut lanes = Bank::new(store, self.capacity * per_word, length * per_word);
                    lanes::execute(job, instruction, positions, &mut bits, &mut lanes);
                }),
            }
        }
        for (plane, &result) in planes.iter_mut().zip(&kernel.results) {
            plane.copy_from_slice(borrowed.get(result).copied().flatten().unwrap_or_else(|| bits.get(result)));
        }
        let faults = self.bits(job.kernel.fault?, length);
        let marked = faults.iter().enumerate().filter(|(_, bits)| **bits != 0);
        let mut faulting = marked.map(|(unit, bits)| (batch.word(job.shape, unit), bits));
        faulting.find_map(|(word, bits)| (word.bits & bits != 0).then_some(Word { bits: word.bits & bits, ..word }))
    }

    /// The first words of a bit register.
    #[inline]
    pub fn bits(&self, register: usize, length: usize) -> &[u64] {
        &bank::aligned(&self.bits)[register * self.capacity..][..length]
    }

    /// Adds so many lanes, from one word's first on.
    #[inline]
    pub fn add_lanes(&self, register: usize, unit: usize, cells: usize, total: &mut Total) {
        let start = (register * self.capacity + unit) * self.lanes_per_word;
        with_numbers!(&self.lanes, store => total.add_all(&bank::aligned(store)[start..][..cells]));
    }

    /// Copies lanes, from one word's first on.
    #[inline]
    pub fn lanes_into<T: Narrow>(&self, register: usize, unit: usize, target: &mut [T]) {
        let start = (register * self.capacity + unit) * self.lanes_per_word;
        with_numbers!(&self.lanes, store => lanes::convert(&bank::aligned(store)[start..], target));
    }
}

fn locate(shape: &Shape, batch: &Batch<'_>, positions: &mut Vec<Position>) {
    let position = |index: usize| Position::of(shape, index);
    match batch {
        Batch::Run(run) => positions.extend(run.clone().map(position)),
        Batch::Scattered(words) => positions.extend(words.iter().map(|word| position(word.index))),
    }
}
