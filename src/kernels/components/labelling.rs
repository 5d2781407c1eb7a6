//! Listing the components, for any links.

use std::hint::select_unpredictable;
use std::rc::Rc;

use super::forest::{Id, singletons, unite};
use crate::budget::{self, Buffer, Exhausted};
use crate::grid::{Body, Layer, Narrow, Numbers, Shape, Width, Word, WordList, set_bits, with_numbers};
use crate::kernels::{Links, Stop};
use crate::simd::vectorized;

/// Regions that share one store of words.
#[derive(Debug)]
pub struct Parts {
    words: Rc<Buffer<Word>>,
    /// Where each region's words end.
    ends: Buffer<usize>,
}

impl Parts {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, index: usize) -> Layer {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        Body::Words(WordList::Part(self.words.clone(), start..self.ends[index])).into()
    }
}

/// A region's words in order: all those of a plane, or only those of a sparse region.
pub trait Words: Copy {
    fn all(self) -> impl ExactSizeIterator<Item = Word>;

    /// A word's place among them and its bits, given its index in the plane.
    fn find(self, index: usize) -> Option<(usize, u64)>;
}

impl Words for &[u64] {
    fn all(self) -> impl ExactSizeIterator<Item = Word> {
        self.iter().enumerate().map(|(index, &bits)| Word { index, bits })
    }

    #[inline(always)]
    fn find(self, index: usize) -> Option<(usize, u64)> {
        Some((index, self[index]))
    }
}

impl Words for &[Word] {
    fn all(self) -> impl ExactSizeIterator<Item = Word> {
        self.iter().copied()
    }

    fn find(self, index: usize) -> Option<(usize, u64)> {
        self.binary_search_by_key(&index, |word| word.index).ok().map(|slot| (slot, self[slot].bits))
    }
}

/// The components in the order of their first cells.
pub fn label(words: impl Words, links: &Links) -> Result<Parts, Stop> {
    if fits_32_bits(links) {
        Ok(Runs::<u32, _>::joined(words, links)?.into_parts()?)
    } else {
        Ok(Runs::<usize, _>::joined(words, links)?.into_parts()?)
    }
}

pub fn sizes(words: impl Words, links: &Links) -> Result<Numbers, Stop> {
    if fits_32_bits(links) {
        Ok(Runs::<u32, _>::joined(words, links)?.into_sizes()?)
    } else {
        Ok(Runs::<usize, _>::joined(words, links)?.into_sizes()?)
    }
}

pub fn numbers(words: impl Words, links: &Links) -> Result<Numbers, Stop> {
    if fits_32_bits(links) {
        Ok(Runs::<u32, _>::joined(words, links)?.into_numbers(&links.shape)?)
    } else {
        Ok(Runs::<usize, _>::joined(words, links)?.into_numbers(&links.shape)?)
    }
}

pub fn count(words: impl Words, links: &Links) -> Result<u64, Stop> {
    Ok(if fits_32_bits(links) {
        Runs::<u32, _>::joined(words, links)?.sets
    } else {
        Runs::<usize, _>::joined(words, links)?.sets
    } as u64)
}

/// Whether a number of runs plus a number of cells does.
fn fits_32_bits(links: &Links) -> bool {
    i32::try_from(links.shape.cells()).is_ok()
}

/// Runs are numbered in reading order, so a cell's run is found by counting the starts up to it.
struct Runs<T, W> {
    words: W,
    /// These two have an item for each of the words.
    starts: Buffer<u64>,
    /// The runs that start before each word.
    ranks: Buffer<T>,
    parents: Buffer<T>,
    sets: usize,
}

impl<T: Id, W: Words> Runs<T, W> {
    fn joined(words: W, links: &Links) -> Result<Self, Stop> {
        let length = words.all().len();
        budget::visit(length * links.shape.width().min(64))?;
        let [left, right] = links.sideways();
        let (mut starts, mut ranks) = (Buffer::zeroed(length)?, Buffer::zeroed(length)?);
        let (mut runs, mut carried, mut following) = (0, [0, 0], 0);
        for (slot, Word { index, bits }) in words.all().enumerate() {
            let kept = |offset: Option<usize>| offset.map_or(0, |offset| links.kept(offset, index));
            let from_last = if index == following { carried[0] } else { 0 };
            let linked = (bits << 1 | from_last) & (kept(left) | kept(right) << 1 | carried[1]);
            (starts[slot], ranks[slot]) = (bits & !linked, T::new(runs));
            runs += starts[slot].count_ones() as usize;
            (carried, following) = ([bits >> 63, kept(right) >> 63], index + 1);
        }
        let mut runs = Self { words, starts, ranks, parents: singletons(runs)?, sets: runs };
        if links.are_steps() {
            vectorized(
                #[inline(always)]
                || runs.join_words(links),
            )?;
        } else {
            runs.join_cells(links)?;
        }
        Ok(runs)
    }

    #[inline(always)]
    fn run(&self, slot: usize, bit: usize) -> T {
        T::new(self.ranks[slot].index() + (self.starts[slot] << (63 - bit)).count_ones() as usize - 1)
    }

    #[inline(always)]
    fn join(&mut self, one: T, other: T) {
        self.sets -= usize::from(unite(&mut self.parents, one, other));
    }

    #[inline(always)]
    fn join_words(&mut self, links: &Links) -> Result<(), Exhausted> {
        // Halving links that have a condition costs the whole grid, which a sparse region must not.
        let is_dense = self.starts.len() == links.shape.words();
        let is_worth_halving = (links.are_uniform() || is_dense) && self.starts.len() > links.offsets.len();
        let one_way = is_worth_halving.then(|| links.between_runs()).transpose()?;
        let links = one_way.as_ref().unwrap_or(links);
        for (source, word) in self.words.all().enumerate().filter(|(_, word)| word.bits != 0) {
            budget::spend(16 * links.most_arrivals())?;
            links.spread(
                word,
                #[inline(always)]
                |arrival| {
                    let Some((target, bits)) = self.words.find(arrival.word.index) else { return };
                    let hits = arrival.word.bits & bits;
                    // A link right beside another joins the same two runs, unless one of them starts here.
                    let starts = self.starts[target] | self.starts[source].rotate_left(arrival.rotation);
                    for bit in set_bits(hits & (starts | !(hits << 1))) {
                        self.join(self.run(target, bit), self.run(source, (bit + 64 - arrival.rotation as usize) % 64));
                    }
                },
            );
        }
        Ok(())
    }

    fn join_cells(&mut self, links: &Links) -> Result<(), Stop> {
        let shape = &*links.shape;
        for (source, word) in self.words.all().enumerate() {
            for cell in word.cells(shape) {
                budget::spend(links.offsets.len())?;
                links.follow(cell, &mut Default::default(), |_, end, _| {
                    if let Some(end) = end
                        && let Some((target, bits)) = self.words.find(shape.word(end))
                        && bits >> (end.column % 64) & 1 == 1
                    {
                        self.join(self.run(source, cell.column % 64), self.run(target, end.column % 64));
                    }
                    Ok(())
                })?;
            }
        }
        Ok(())
    }

    /// Shows each run's piece of each word, with the run's number.
    #[inline(always)]
    fn each_piece(&self, mut visit: impl FnMut(usize, Word)) {
        for (slot, Word { index, bits }) in self.words.all().enumerate() {
            let (mut rest, continued) = (bits, bits & !self.starts[slot]);
            let mut run = self.ranks[slot].index() - (continued & 1) as usize;
            while rest != 0 {
                let first = rest & rest.wrapping_neg();
                let bits = (continued | first) & !(continued | first).wrapping_add(first);
                visit(run, Word { index, bits });
                (rest, run) = (rest & !bits, run + 1);
            }
        }
    }

    /// A root's place is taken over for its component's size, which is told from a parent by being added to the number
    /// of runs. Parents come first, so each already leads straight to its root.
    fn into_sizes(mut self) -> Result<Numbers, Exhausted> {
        let mut slots = std::mem::take(&mut self.parents);
        let runs = slots.len();
        budget::spend(runs)?;
        let mut largest = runs;
        vectorized(
            #[inline(always)]
            || {
                let slots = &mut *slots;
                self.each_piece(
                    #[inline(always)]
                    |run, word| {
                        let own = slots[run].index();
                        let parent = select_unpredictable(own < runs, own, run);
                        let above = slots[parent].index();
                        let root = select_unpredictable(above < runs, above, parent);
                        let size = slots[root].index().max(runs) + word.bits.count_ones() as usize;
                        slots[run] = T::new(root);
                        slots[root] = T::new(size);
                        largest = largest.max(size);
                    },
                );
            },
        );
        let mut sizes = Numbers::zeroed(Width::of((largest - runs) as i64), self.sets)?;
        with_numbers!(&mut sizes, sizes => {
            let sizes = &mut **sizes;
            let mut listed = 0;
            for slot in slots.iter().map(|slot| slot.index()) {
                let Some(size) = sizes.get_mut(listed) else { break };
                *size = Narrow::truncate(slot.wrapping_sub(runs) as i64);
                listed += usize::from(slot >= runs);
            }
        });
        Ok(sizes)
    }

    /// Parents come first, so one pass can replace each by its component's number.
    fn number_components(&mut self) {
        let parents = &mut *self.parents;
        let mut components = 0;
        for run in 0..parents.len() {
            let parent = parents[run].index();
            parents[run] = select_unpredictable(parent == run, T::new(components), parents[parent]);
            components += usize::from(parent == run);
        }
    }

    fn into_numbers(mut self, shape: &Shape) -> Result<Numbers, Exhausted> {
        self.number_components();
        budget::visit(shape.cells())?;
        let mut numbers = Numbers::zeroed(Width::of(self.sets as i64), shape.cells())?;
        with_numbers!(&mut numbers, items => {
            let items = &mut **items;
            self.each_piece(|run, word| {
                let number = Narrow::truncate(self.parents[run].index() as i64 + 1);
                let first = shape.index(shape.cell_in_word(word.index, 0));
                set_bits(word.bits).for_each(|bit| items[first + bit] = number);
            });
        });
        Ok(numbers)
    }

    fn into_parts(mut self) -> Result<Parts, Exhausted> {
        self.number_components();
        let components = self.sets;
        let (mut ends, mut latest) = (Buffer::<usize>::zeroed(components)?, Buffer::filled(usize::MAX, components)?);
        self.each_piece(|run, word| {
            let component = self.parents[run].index();
            ends[component] += usize::from(std::mem::replace(&mut latest[component], word.index) != word.index);
        });
        let mut total = 0;
        ends.iter_mut().for_each(|end| (*end, total) = (total, total + *end));
        let mut words = Buffer::filled(Word { index: 0, bits: 0 }, total)?;
        latest.fill(usize::MAX);
        self.each_piece(|run, word| {
            let component = self.parents[run].index();
            ends[component] += usize::from(std::mem::replace(&mut latest[component], word.index) != word.index);
            let slot = &mut words[ends[component] - 1];
            *slot = Word { bits: slot.bits | word.bits, ..word };
        });
        Ok(Parts { words: Rc::new(words), ends })
    }
}
