//! Listing the components, for any links.

use std::rc::Rc;

use super::forest::{Id, singletons, unite};
use crate::budget::{self, Buffer, Exhausted};
use crate::grid::{Body, Layer, Word, WordList, set_bits};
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

/// The components in the order of their first cells.
pub fn label(region: &Layer, links: &Links) -> Result<Parts, Stop> {
    let plane = region.to_plane(&links.shape)?;
    if fits_32_bits(links) {
        Ok(Runs::<u32>::joined(plane.bits(), links)?.into_parts()?)
    } else {
        Ok(Runs::<usize>::joined(plane.bits(), links)?.into_parts()?)
    }
}

pub fn count(plane: &[u64], links: &Links) -> Result<u64, Stop> {
    Ok(if fits_32_bits(links) {
        Runs::<u32>::joined(plane, links)?.sets
    } else {
        Runs::<usize>::joined(plane, links)?.sets
    } as u64)
}

fn fits_32_bits(links: &Links) -> bool {
    u32::try_from(links.shape.cells()).is_ok()
}

/// Runs are numbered in reading order, so a cell's run is found by counting the starts up to it.
struct Runs<'a, T> {
    plane: &'a [u64],
    starts: Buffer<u64>,
    /// The runs that start before each word.
    ranks: Buffer<T>,
    parents: Buffer<T>,
    sets: usize,
}

impl<'a, T: Id> Runs<'a, T> {
    fn joined(plane: &'a [u64], links: &Links) -> Result<Self, Stop> {
        budget::visit(links.shape.cells())?;
        let [left, right] = [-1, 1].map(|by| links.offsets.along_row(by).filter(|_| links.are_steps()));
        let (mut starts, mut ranks) = (Buffer::zeroed(plane.len())?, Buffer::zeroed(plane.len())?);
        let (mut runs, mut carried) = (0, [0, 0]);
        for (index, &bits) in plane.iter().enumerate() {
            let kept = |offset: Option<usize>| offset.map_or(0, |offset| links.kept(offset, index));
            let linked = (bits << 1 | carried[0]) & (kept(left) | kept(right) << 1 | carried[1]);
            (starts[index], ranks[index]) = (bits & !linked, T::new(runs));
            runs += starts[index].count_ones() as usize;
            carried = [bits >> 63, kept(right) >> 63];
        }
        let mut runs = Self { plane, starts, ranks, parents: singletons(runs)?, sets: runs };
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
    fn run(&self, word: usize, bit: usize) -> T {
        T::new(self.ranks[word].index() + (self.starts[word] << (63 - bit)).count_ones() as usize - 1)
    }

    #[inline(always)]
    fn join(&mut self, one: T, other: T) {
        self.sets -= usize::from(unite(&mut self.parents, one, other));
    }

    #[inline(always)]
    fn join_words(&mut self, links: &Links) -> Result<(), Exhausted> {
        // Where every link has its reverse, each pair of cells need be looked at from one side only.
        let one_way = links.are_uniform().then(|| Links::plain(links.shape.clone(), links.offsets.one_way()));
        let links = one_way.as_ref().unwrap_or(links);
        for (index, &bits) in self.plane.iter().enumerate().filter(|(_, bits)| **bits != 0) {
            budget::spend(16 * links.most_arrivals())?;
            links.spread(
                Word { index, bits },
                #[inline(always)]
                |arrival| {
                    let target = arrival.word.index;
                    let hits = arrival.word.bits & self.plane[target];
                    // A link right beside another joins the same two runs, unless one of them starts here.
                    let starts = self.starts[target] | self.starts[index].rotate_left(arrival.rotation);
                    for bit in set_bits(hits & (starts | !(hits << 1))) {
                        self.join(self.run(target, bit), self.run(index, (bit + 64 - arrival.rotation as usize) % 64));
                    }
                },
            );
        }
        Ok(())
    }

    fn join_cells(&mut self, links: &Links) -> Result<(), Stop> {
        let (shape, plane) = (&*links.shape, self.plane);
        for cell in plane.iter().enumerate().flat_map(|(index, &bits)| Word { index, bits }.cells(shape)) {
            budget::spend(links.offsets.len())?;
            links.follow(cell, &mut Default::default(), |_, target, _| {
                if let Some(target) =
                    target.filter(|&target| plane[shape.word(target)] >> (target.column % 64) & 1 == 1)
                {
                    self.join(
                        self.run(shape.word(cell), cell.column % 64),
                        self.run(shape.word(target), target.column % 64),
                    );
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Shows each run's piece of each word, with the run's component.
    fn each_piece(&self, mut visit: impl FnMut(usize, Word)) {
        for (index, &bits) in self.plane.iter().enumerate() {
            let (mut rest, continued) = (bits, bits & !self.starts[index]);
            let mut run = self.ranks[index].index() - (continued & 1) as usize;
            while rest != 0 {
                let first = rest & rest.wrapping_neg();
                let bits = (continued | first) & !(continued | first).wrapping_add(first);
                visit(self.parents[run].index(), Word { index, bits });
                (rest, run) = (rest & !bits, run + 1);
            }
        }
    }

    fn into_parts(mut self) -> Result<Parts, Exhausted> {
        // Parents come first, so one pass can replace each by its component's number.
        let mut components = 0;
        for run in 0..self.parents.len() {
            let parent = self.parents[run].index();
            self.parents[run] = if parent == run { T::new(components) } else { self.parents[parent] };
            components += usize::from(parent == run);
        }
        let (mut ends, mut latest) = (Buffer::<usize>::zeroed(components)?, Buffer::filled(usize::MAX, components)?);
        self.each_piece(|component, word| {
            ends[component] += usize::from(std::mem::replace(&mut latest[component], word.index) != word.index);
        });
        let mut total = 0;
        ends.iter_mut().for_each(|end| (*end, total) = (total, total + *end));
        let mut words = Buffer::filled(Word { index: 0, bits: 0 }, total)?;
        latest.fill(usize::MAX);
        self.each_piece(|component, word| {
            ends[component] += usize::from(std::mem::replace(&mut latest[component], word.index) != word.index);
            let slot = &mut words[ends[component] - 1];
            *slot = Word { bits: slot.bits | word.bits, ..word };
        });
        Ok(Parts { words: Rc::new(words), ends })
    }
}
