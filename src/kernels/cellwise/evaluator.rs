//! Evaluating one place's expression time after time, by the cheapest means and without compiling it twice.

use std::rc::Rc;

use smallvec::SmallVec;

use super::compile::{Goal, compile};
use super::expression::{Expression, Term, TermId};
use super::kernel::Kernel;
use super::machine::{Batch, Job, Machine};
use super::point::Link;
use super::sweep::Sweep;
use super::update::Memory;
use crate::budget::{self, Buffer};
use crate::grid::{Array, Body, Canvas, Cell, Encoding, Interval, Layer, Numbers, Shape, Spots, Word, with_numbers};
use crate::kernels::{Stop, Threads, Total};

/// Up to this many cells times terms, asking about each cell is quicker than compiling.
pub(super) const POINTWISE_WORK: usize = 512;

#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub threads: &'a Threads,
    /// Whether work may be confined to sparse regions, and to what changed.
    pub shortcuts: bool,
}

#[derive(Default)]
pub struct Evaluator {
    /// What the rest was made for.
    subject: Option<Subject>,
    /// The bounds of the inputs that the kernel was compiled for.
    intervals: Vec<Interval>,
    pub(super) kernel: Option<Kernel>,
    pub(super) machines: Vec<Machine>,
    pub(super) memory: Memory,
}

/// All that the meaning of an expression depends on, but for the cells of its inputs.
struct Subject {
    shape: Rc<Shape>,
    root: TermId,
    terms: Vec<Term>,
    inputs: Vec<(std::mem::Discriminant<Body>, i64)>,
}

impl Evaluator {
    pub fn layer(
        &mut self,
        expression: &Expression,
        root: TermId,
        encoding: &Encoding,
        setting: Setting<'_>,
    ) -> Result<Layer, Stop> {
        match self.shortcut(expression, root, encoding, setting)? {
            Some(layer) => Ok(layer),
            None => self.dense(expression, Goal { root, encoding, link: None }, setting.threads),
        }
    }

    /// As [`Self::layer`], but always stored as the encoding says.
    pub fn dense_layer(
        &mut self,
        expression: &Expression,
        root: TermId,
        encoding: &Encoding,
        threads: &Threads,
    ) -> Result<Layer, Stop> {
        self.dense(expression, Goal { root, encoding, link: None }, threads)
    }

    /// A link's condition or toll at the cell that each link of one offset leaves.
    pub fn link_layer(
        expression: &Expression,
        root: TermId,
        encoding: &Encoding,
        link: &Link<'_>,
        threads: &Threads,
    ) -> Result<Layer, Stop> {
        Self::default().dense(expression, Goal { root, encoding, link: Some(link) }, threads)
    }

    /// A field with a number stored for every cell.
    pub fn array(expression: &Expression, root: TermId, threads: &Threads) -> Result<Rc<Array>, Stop> {
        if let Some(Layer { body: Body::Array(array), .. }) = expression.as_input(root) {
            return Ok(array.clone());
        }
        let layer =
            Self::default().dense(expression, Goal { root, encoding: &Encoding::Array, link: None }, threads)?;
        let Body::Array(array) = layer.body else { unreachable!("an array was asked for") };
        Ok(array)
    }

    /// The sum, least and greatest of a field that is the same in all but a few cells.
    pub fn sparse_total(&mut self, expression: &Expression, root: TermId) -> Result<Option<Total>, Stop> {
        let Some((background, support)) = expression.support(root, false)? else { return Ok(None) };
        let mut total = Total::default();
        total.add(background, expression.shape().cells() as u64 - Word::count(&support));
        self.each_cell(expression, Goal { root, encoding: &Encoding::Array, link: None }, &support, |_, number| {
            total.add(number, 1);
            Ok(())
        })?;
        Ok(Some(total))
    }

    /// The sum, least and greatest of any field, which is not stored for it.
    pub fn total(&mut self, expression: &Expression, root: TermId, threads: &Threads) -> Result<Total, Stop> {
        let mut total = Total::default();
        let is_stored = matches!(expression.as_input(root), Some(Layer { body: Body::Array(_), .. }));
        if is_stored || expression.needs_exact_sum(root) {
            budget::visit(expression.shape().cells())?;
            with_numbers!(Self::array(expression, root, threads)?.numbers(), items => total.add_all(items));
            return Ok(total);
        }
        let goal = Goal { root, encoding: &Encoding::Array, link: None };
        let fault = self.sweep(expression, goal, threads)?.total(&mut total)?;
        explain(expression, goal, fault)?;
        Ok(total)
    }

    /// The result if it is an input as it stands, or is sparse.
    pub(super) fn shortcut(
        &mut self,
        expression: &Expression,
        root: TermId,
        encoding: &Encoding,
        setting: Setting<'_>,
    ) -> Result<Option<Layer>, Stop> {
        if let Encoding::Coded(_) = encoding {
            return Ok(None);
        }
        if let Some(input) = expression.as_input(root) {
            return Ok(Some(input.clone()));
        }
        let is_region = *encoding == Encoding::Region;
        let usual = expression.facts(root).background.map(|background| background.value);
        let worthwhile = setting.shortcuts && (!is_region || usual == Some(0));
        let Some((background, support)) =
            worthwhile.then(|| expression.support(root, is_region)).transpose()?.flatten()
        else {
            return Ok(None);
        };
        let goal = Goal { root, encoding, link: None };
        let layer = if is_region {
            let mut words = Buffer::new();
            self.each_batch_of_bits(expression, goal, &support, |_, batch, bits| {
                Ok(batch
                    .iter()
                    .zip(bits)
                    .try_for_each(|(word, bits)| words.push(Word { bits: word.bits & bits, ..*word }))?)
            })?;
            Layer::sparse(words)
        } else {
            let mut cells = Buffer::new();
            self.each_cell(expression, goal, &support, |cell, number| {
                if number == background { Ok(()) } else { Ok(cells.push((cell, number))?) }
            })?;
            Body::Spots(Rc::new(Spots { background, cells })).into()
        };
        Ok(Some(layer.with_outside(expression.outside(root))))
    }

    pub(super) fn dense(&mut self, expression: &Expression, goal: Goal<'_>, threads: &Threads) -> Result<Layer, Stop> {
        let shape = expression.shape();
        let outside = if goal.link.is_some() { 0 } else { expression.outside(goal.root) };
        if expression.needs_exact_sum(goal.root) {
            let mut canvas = Canvas::filled(shape, goal.encoding.clone(), 0)?;
            for cell in shape.all_cells() {
                budget::spend(expression.facts(goal.root).weight)?;
                canvas.set(cell, expression.at(goal.root, cell, None)?)?;
            }
            return Ok(canvas.finish().with_outside(outside));
        }
        self.prepare(expression, goal)?;
        let alias = self.kernel.as_ref().and_then(Kernel::alias).filter(|_| *goal.encoding == Encoding::Region);
        if let Some(plane) = alias.and_then(|source| expression.inputs[source.input].planes().get(source.plane)) {
            return Ok(Layer { body: Body::Plane(plane.clone()), outside });
        }
        let (layer, fault) = if *goal.encoding == Encoding::Array {
            let mut numbers = Numbers::zeroed(expression.interval(goal.root).width(), shape.cells())?;
            let fault = self.sweep(expression, goal, threads)?.array(&mut numbers)?;
            (Layer::array(numbers), fault)
        } else {
            let planes = (0..goal.encoding.planes()).map(|_| self.memory.spare_plane(shape.words()));
            let mut planes: SmallVec<[_; 3]> = planes.collect::<Result<_, _>>()?;
            let fault = self.sweep(expression, goal, threads)?.planes(&mut planes)?;
            (goal.encoding.layer(planes), fault)
        };
        explain(expression, goal, fault)?;
        Ok(layer.with_outside(outside))
    }

    /// Forgets whatever was made for another expression.
    pub(super) fn focus(&mut self, expression: &Expression, root: TermId) {
        let inputs = expression.inputs.iter().map(|input| (std::mem::discriminant(&input.body), input.outside));
        let is_known = self.subject.as_ref().is_some_and(|known| {
            let same_inputs = known.inputs.iter().copied().eq(inputs.clone());
            known.root == root && known.shape == expression.shape && known.terms == expression.terms && same_inputs
        });
        if !is_known {
            let (shape, terms) = (expression.shape.clone(), expression.terms.clone());
            *self = Self { subject: Some(Subject { shape, root, terms, inputs: inputs.collect() }), ..Self::default() };
        }
    }

    pub(super) fn prepare(&mut self, expression: &Expression, goal: Goal<'_>) -> Result<(), Stop> {
        self.focus(expression, goal.root);
        let intervals = expression.input_intervals();
        if self.kernel.is_none() || !self.intervals.iter().copied().eq(intervals.clone()) {
            self.kernel = Some(compile(expression, goal)?);
            self.intervals = intervals.collect();
            self.machines.clear();
        }
        Ok(())
    }

    fn sweep<'a>(
        &'a mut self,
        expression: &'a Expression,
        goal: Goal<'_>,
        threads: &'a Threads,
    ) -> Result<Sweep<'a>, Stop> {
        self.prepare(expression, goal)?;
        let kernel = self.kernel.as_ref().expect("it was just prepared");
        Ok(Sweep { job: Job::new(kernel, expression), machines: &mut self.machines, threads })
    }

    /// Runs the kernel on scattered words, and shows each batch of them to `visit` while it is in the registers.
    fn scatter(
        &mut self,
        expression: &Expression,
        goal: Goal<'_>,
        words: &[Word],
        mut visit: impl FnMut(&[Word], &Kernel, &Machine) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        self.prepare(expression, goal)?;
        let job = Job::new(self.kernel.as_ref().expect("it was just prepared"), expression);
        if self.machines.is_empty() {
            self.machines.push(Machine::new(job.kernel, job.shape)?);
        }
        let machine = &mut self.machines[0];
        for words in words.chunks(machine.capacity) {
            budget::spend(words.len() * job.kernel.instructions.len())?;
            explain(expression, goal, machine.run(&job, &Batch::Scattered(words), &mut []))?;
            visit(words, job.kernel, machine)?;
        }
        Ok(())
    }

    /// Gives a plane of the goal's encoding, some of the words, and their bits in it. Only their own cells are right.
    pub(super) fn each_batch_of_bits(
        &mut self,
        expression: &Expression,
        goal: Goal<'_>,
        words: &[Word],
        mut visit: impl FnMut(usize, &[Word], &[u64]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        budget::visit(words.len() * 64)?;
        if !is_pointwise(expression, goal.root, words) {
            return self.scatter(expression, goal, words, |words, kernel, machine| {
                let mut results = kernel.results.iter().enumerate();
                results.try_for_each(|(plane, &result)| visit(plane, words, machine.bits(result, words.len())))
            });
        }
        words.iter().try_for_each(|&word| {
            let mut planes = [0; 3];
            for cell in word.cells(expression.shape()) {
                let code = goal.encoding.code(expression.at(goal.root, cell, None)?) as u64;
                planes.iter_mut().zip(0..).for_each(|(bits, plane)| *bits |= (code >> plane & 1) << (cell.column % 64));
            }
            (0..goal.encoding.planes()).try_for_each(|plane| visit(plane, &[word], &[planes[plane]]))
        })
    }

    /// Gives each word with a number for each bit up to its last. Only those of its own cells are right.
    pub(super) fn each_word_of_numbers(
        &mut self,
        expression: &Expression,
        goal: Goal<'_>,
        words: &[Word],
        mut visit: impl FnMut(Word, &[i64]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        budget::visit(words.len() * 64)?;
        let (mut numbers, length) = ([0; 64], |word: Word| 64 - word.bits.leading_zeros() as usize);
        if !is_pointwise(expression, goal.root, words) {
            return self.scatter(expression, goal, words, |words, kernel, machine| {
                words.iter().enumerate().try_for_each(|(unit, &word)| {
                    machine.lanes_into(kernel.results[0], unit, &mut numbers[..length(word)]);
                    visit(word, &numbers[..length(word)])
                })
            });
        }
        words.iter().try_for_each(|&word| {
            for cell in word.cells(expression.shape()) {
                numbers[cell.column % 64] = expression.at(goal.root, cell, None)?;
            }
            visit(word, &numbers[..length(word)])
        })
    }

    /// Gives the number in each cell of the words, in their order.
    fn each_cell(
        &mut self,
        expression: &Expression,
        goal: Goal<'_>,
        words: &[Word],
        mut visit: impl FnMut(Cell, i64) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        self.each_word_of_numbers(expression, goal, words, |word, numbers| {
            word.cells(expression.shape()).try_for_each(|cell| visit(cell, numbers[cell.column % 64]))
        })
    }
}

fn is_pointwise(expression: &Expression, root: TermId, words: &[Word]) -> bool {
    let is_small = || (Word::count(words) as usize).saturating_mul(expression.facts(root).weight) <= POINTWISE_WORK;
    (words.len() <= POINTWISE_WORK && is_small()) || expression.needs_exact_sum(root)
}

/// A kernel only marks the cells that fault. Asking about the first of them says why.
fn explain(expression: &Expression, goal: Goal<'_>, fault: Option<Word>) -> Result<(), Stop> {
    let Some(cell) = fault.and_then(|word| word.cells(expression.shape()).next()) else { return Ok(()) };
    let link = goal.link.map(|link| Link { target: expression.shape().shifted(cell, link.displacement), ..*link });
    Err(expression
        .at(goal.root, cell, link.as_ref())
        .expect_err("the kernel and the definition agree on faults")
        .into())
}
