//! Bringing a layer up to date with an expression, at the cost of what changed since the last time.
//!
//! A cell's result can differ only if an input changed within the expression's footprint around it, or if something
//! else wrote to the cell. The inputs' journals list those cells. This needs no assumption about the rule, and falls
//! back to a sweep of the whole grid while the changes are many.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::compile::Goal;
use super::evaluator::{Evaluator, Setting};
use super::expression::{Expression, Term, TermId};
use crate::budget::{self, Buffer, Exhausted};
use crate::grid::{
    Body, Cell, Difference, Encoding, Layer, Narrow, Offsets, Patch, Plane, Shape, Surroundings, Version, Word,
    set_bits, with_numbers,
};
use crate::kernels::Stop;

/// A grid of this many words is swept in less time than it takes to follow its changes.
const SMALL_GRID_WORDS: usize = 24;
/// Changing between sparse and dense results compiles their readers again, which takes about this many words' time.
const LEAST_SPARSE_WORK: usize = 1 << 14;

/// What an [`Evaluator`] remembers between updates.
#[derive(Default)]
pub(super) struct Memory {
    /// The inputs as they were last read, and then the target as it was left.
    versions: Vec<Version>,
    /// For each input, the way from a cell to the cells whose results depend on it.
    readers: Vec<Surroundings>,
    /// Whether each word is already in `stale`.
    listed: Buffer<bool>,
    stale: Buffer<Word>,
    patch: Patch,
    /// The target before the last sweep, whose planes the next sweep can fill.
    spares: Vec<Rc<Plane>>,
    /// The size of the sparse results since the last dense one.
    sparse_work: usize,
}

#[derive(Clone, Copy)]
pub struct Update<'a> {
    pub root: TermId,
    pub encoding: &'a Encoding,
    /// The term for the target itself, if the root is a chain of rules that ends in it.
    pub unchanged: Option<TermId>,
    /// Whether it is likely to be updated again, so that keeping track of changes pays.
    pub repeats: bool,
    /// Whether its next value may depend on this one, as a variable's does.
    pub feeds_itself: bool,
}

/// The cells that an update looked at.
#[derive(Clone, Copy)]
pub enum Coverage {
    /// Those of its sparse operands.
    Sparse,
    /// Those near what changed.
    Frontier,
    Sweep,
}

impl Coverage {
    pub fn name(self) -> &'static str {
        match self {
            Self::Sparse => "sparse",
            Self::Frontier => "frontier",
            Self::Sweep => "sweep",
        }
    }
}

impl Memory {
    pub fn spare_plane(&mut self, words: usize) -> Result<Buffer<u64>, Exhausted> {
        let spare = self.spares.pop().and_then(Rc::into_inner).map(Plane::into_bits);
        spare.filter(|bits| bits.len() == words).map_or_else(|| Buffer::zeroed(words), Ok)
    }

    /// A sparse result is made afresh each time, and only a dense one can be updated. So that a region which feeds
    /// itself and grows slowly does not cost rounds times its size, one result is dense whenever the sparse ones have
    /// cost as much as that does.
    fn allows_sparse(&mut self, layer: &Layer, shape: &Shape) -> bool {
        self.sparse_work += match &layer.body {
            Body::Words(words) => 16 * words.len(),
            Body::Spots(spots) => spots.cells.len() / 4,
            _ => return true,
        };
        if self.sparse_work <= shape.words().max(LEAST_SPARSE_WORK) {
            return true;
        }
        self.sparse_work = 0;
        false
    }

    /// Lists the words that may be out of date, unless they are unknown or more than `limit` changed.
    fn find_stale(
        &mut self,
        expression: &Expression,
        root: TermId,
        target: &Layer,
        limit: usize,
    ) -> Result<bool, Exhausted> {
        let layers = expression.inputs.iter().chain([target]);
        let changes = layers.zip(&self.versions).map(|(layer, version)| layer.changes_since(version));
        let Some(changes) = changes.collect::<Option<Vec<_>>>().filter(|changes| !changes.is_empty()) else {
            return Ok(false);
        };
        if changes.iter().any(|lists| lists.iter().map(|list| list.len()).sum::<usize>() > limit) {
            return Ok(false);
        }
        let has_changed = |slot: usize| changes[slot].iter().any(|list| !list.is_empty());
        if (0..expression.inputs.len()).any(|slot| has_changed(slot) && expression.gathers_from(slot)) {
            return Ok(false);
        }
        let shape = expression.shape();
        if self.readers.is_empty() {
            self.readers = footprints(expression, root)
                .iter()
                .map(|offsets| Surroundings::new(shape, &offsets.reversed()))
                .collect();
            self.listed = Buffer::zeroed(shape.words())?;
        }
        self.stale.clear();
        for (lists, readers) in changes.iter().zip(&self.readers) {
            for words in lists.iter().flat_map(|list| list.chunks(64)) {
                budget::spend(words.len() * readers.most_words())?;
                self.stale.reserve((words.len() * readers.most_words()).min(shape.words()))?;
                let (listed, stale) = (&mut *self.listed, &mut self.stale);
                for &word in words {
                    readers.each(
                        word,
                        #[inline(always)]
                        |index| {
                            if listed.get_mut(index).is_some_and(|listed| !std::mem::replace(listed, true)) {
                                stale.push_reserved(Word { index, bits: shape.word_mask(shape.split(index).1) });
                            }
                        },
                    );
                }
            }
        }
        self.stale.iter().for_each(|word| self.listed[word.index] = false);
        Ok(true)
    }
}

impl Evaluator {
    /// Makes the target hold the expression's value. The expression may read the target, and is dropped before that is
    /// written so that it can be written in place.
    pub fn update(
        &mut self,
        expression: Expression,
        update: Update<'_>,
        target: &mut Layer,
        setting: Setting<'_>,
    ) -> Result<Coverage, Stop> {
        let Update { root, encoding, .. } = update;
        let (goal, shape) = (Goal { root, encoding, link: None }, expression.shape.clone());
        if let Some(unchanged) = update.unchanged.filter(|_| setting.shortcuts && target.is_dense()) {
            if let Some(words) = expression.departures(root, unchanged)? {
                let patch = self.patch(&expression, goal, &words, target)?;
                drop(expression);
                self.apply(patch, &shape, target)?;
                return Ok(Coverage::Sparse);
            }
        } else if update.unchanged.is_none()
            && let Some(layer) = self.shortcut(&expression, root, encoding, setting)?
            && (!update.feeds_itself || self.memory.allows_sparse(&layer, &shape))
        {
            *target = layer;
            return Ok(Coverage::Sparse);
        }
        if !(setting.shortcuts && update.repeats && shape.words() > SMALL_GRID_WORDS)
            || expression.needs_exact_sum(root)
        {
            let layer = self.dense(&expression, goal, setting.threads)?;
            self.replace(target, layer, update.repeats);
            return Ok(Coverage::Sweep);
        }

        self.prepare(&expression, goal)?;
        let limit = self.kernel.as_ref().map_or(0, |kernel| kernel.most_changes_to_follow(shape.words()));
        let patchable = target.is_dense() && Encoding::of(target) == *encoding;
        let mut patch = None;
        if patchable && self.memory.find_stale(&expression, root, target, limit)? {
            let stale = std::mem::take(&mut self.memory.stale);
            // On a fault, the sweep below finds the first one in reading order.
            patch = self.patch(&expression, goal, &stale, target).ok();
            self.memory.stale = stale;
        }
        let mut versions = std::mem::take(&mut self.memory.versions);
        versions.clear();
        versions.extend(expression.inputs.iter().map(Layer::version));
        let outside = expression.outside(root);
        let coverage = if patch.is_some() { Coverage::Frontier } else { Coverage::Sweep };
        if patch.is_none() {
            let mut layer = self.dense(&expression, goal, setting.threads)?;
            patch =
                if patchable && !layer.is_borrowed() { few_differences(&shape, target, &layer, limit)? } else { None };
            if patch.is_none() {
                std::mem::swap(target, &mut layer);
            }
            self.memory.spares = layer.planes().to_vec();
        }
        drop(expression);
        patch.map(|patch| self.apply(patch, &shape, target)).transpose()?;
        if update.unchanged.is_none() {
            target.outside = outside;
        }
        versions.push(target.version());
        self.memory.versions = versions;
        Ok(coverage)
    }

    fn replace(&mut self, target: &mut Layer, layer: Layer, repeats: bool) {
        let old = std::mem::replace(target, layer);
        self.memory.spares.clear();
        self.memory.spares.extend(old.planes().iter().filter(|_| repeats).cloned());
    }

    /// The changes that give these cells of the target the expression's value.
    fn patch(
        &mut self,
        expression: &Expression,
        goal: Goal<'_>,
        words: &[Word],
        target: &Layer,
    ) -> Result<Patch, Stop> {
        let (mut patch, shape) = (std::mem::take(&mut self.memory.patch), expression.shape());
        patch.clear();
        if let Body::Array(array) = &target.body {
            self.each_word_of_numbers(expression, goal, words, |word, numbers| {
                let first = shape.cell_in_word(word.index, 0);
                let changed = with_numbers!(array.numbers(), old => {
                    let pairs = numbers.iter().zip(&old[shape.index(first)..]).rev();
                    pairs.fold(0, |bits, (&new, old)| bits << 1 | u64::from(new != old.widen()))
                });
                let mut changed = set_bits(changed & word.bits);
                Ok(changed.try_for_each(|bit| {
                    patch.write(shape, Cell { column: first.column + bit, ..first }, numbers[bit])
                })?)
            })?;
        } else {
            self.each_batch_of_bits(expression, goal, words, |place, words, bits| {
                let old = target.planes()[place].bits();
                let flips = words
                    .iter()
                    .zip(bits)
                    .map(|(word, bits)| Word { bits: (old[word.index] ^ bits) & word.bits, ..*word });
                Ok(patch.flip(place, flips)?)
            })?;
        }
        Ok(patch)
    }

    fn apply(&mut self, patch: Patch, shape: &Shape, target: &mut Layer) -> Result<(), Exhausted> {
        self.memory.patch = patch;
        self.memory.patch.apply(shape, target)
    }
}

/// The patch from one layer to another, if it is small enough for the next update to follow.
fn few_differences(shape: &Shape, old: &Layer, new: &Layer, limit: usize) -> Result<Option<Patch>, Exhausted> {
    let Some(words) = Difference::new(shape, old, new).up_to(limit)? else { return Ok(None) };
    let mut patch = Patch::default();
    patch.copy(shape, old, &words, new)?;
    Ok(Some(patch))
}

/// For each input, and last for the target, the offsets from a cell to the cells that its result depends on.
fn footprints(expression: &Expression, root: TermId) -> Vec<Offsets> {
    let dimensions = expression.shape().dimensions();
    let home = Offsets::new(dimensions, vec![0; dimensions]);
    let mut reads: Vec<Vec<&[i64]>> = vec![Vec::new(); expression.inputs.len()];
    // Each entry is a term, the stencil at whose offsets it is read, and the stencil whose link it is part of.
    let mut pending = vec![(root, None::<TermId>, None::<TermId>)];
    let mut seen = FxHashSet::default();
    while let Some(entry @ (id, stencil, link_of)) = pending.pop() {
        if !seen.insert(entry) {
            continue;
        }
        let mut same_place = |terms: &[TermId]| pending.extend(terms.iter().map(|&term| (term, stencil, link_of)));
        match *expression.term(id) {
            Term::Input(slot) => reads[slot].extend(match stencil.map(|stencil| expression.term(stencil)) {
                Some(Term::Peek { offset: offsets, .. } | Term::Neighbors { offsets, .. }) => offsets.iter(),
                _ => home.iter(),
            }),
            Term::Unwritable(value) | Term::Mapped { key: value, .. } => same_place(&[value]),
            Term::Gathered { ref numbers, .. } => same_place(numbers),
            Term::Arithmetic(_, left, right) | Term::Compare(_, left, right) => same_place(&[left, right]),
            Term::If(condition, then, otherwise) => same_place(&[condition, then, otherwise]),
            Term::Next(operand) => pending.push((operand, link_of, link_of)),
            Term::Peek { operand, .. } => pending.push((operand, Some(id), None)),
            Term::Neighbors { operand, link, .. } => {
                pending.extend([(operand, Some(id), None), (link, None, Some(id))])
            }
            _ => {}
        }
    }
    let merged = reads.into_iter().map(|mut offsets| {
        offsets.sort_unstable();
        offsets.dedup();
        Offsets::new(dimensions, offsets.concat())
    });
    merged.chain([home.clone()]).collect()
}
