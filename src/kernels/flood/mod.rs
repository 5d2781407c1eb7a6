//! Flooding a region a word at a time.

mod draining;
mod repeated;

pub use draining::Drain;
pub use repeated::RepeatedFlood;

use std::rc::Rc;

use super::choice::tables::{FLOODING, Flooding};
use super::choice::{self, Fact};
use super::{Links, Stop};
use crate::budget::{self, Buffer, Exhausted};
use crate::grid::{Layer, Word};
use crate::simd::vectorized;

pub fn flood(
    region: &Layer,
    seeds: &Layer,
    links: &Rc<Links>,
    repeats: bool,
    memory: &mut RepeatedFlood,
) -> Result<Layer, Stop> {
    let holds = |fact| if fact == Fact::Repeats { repeats } else { links.holds(fact) };
    choice::run(FLOODING, holds, |method| match method {
        Flooding::Extended => Ok(memory.extended(region, seeds, links)?),
        Flooding::Small => memory.small(region, seeds, links),
        Flooding::Runs if links.are_on_demand() => Err(Stop::Unjudged),
        Flooding::Runs if repeats => memory.afresh(region, seeds, links).map(Some),
        Flooding::Runs | Flooding::Cells => fill(region, seeds, links).map(Some),
    })
}

fn fill(region: &Layer, seeds: &Layer, links: &Links) -> Result<Layer, Stop> {
    let (shape, region) = (&*links.shape, region.to_plane(&links.shape)?);
    let mut flooded = Buffer::zeroed(shape.words())?;
    budget::visit(shape.words())?;
    let mut filler = Filler::new(links, region.bits(), &mut flooded, None);
    budget::visit(seeds.stored_words() * 64)?;
    if links.are_steps() {
        seeds.words().try_for_each(|seed| filler.seed(seed).and_then(|()| filler.drain()))?;
    } else {
        let mut swept = links.unswept()?;
        seeds.words().try_for_each(|seed| filler.seed(seed))?;
        while let Some(word) = filler.pending.pop() {
            for cell in word.cells(shape) {
                budget::visit(1)?;
                let mut enter = |target| filler.seed(Word::of(shape, target));
                links.follow(cell, &mut swept, |_, target, _| Ok(target.map_or(Ok(()), &mut enter)?))?;
            }
        }
    }
    Ok(Layer::dense(flooded))
}

struct Filler<'a> {
    links: &'a Links,
    /// The offsets that move one cell left and right, if whole runs can be filled at once.
    sideways: [Option<usize>; 2],
    region: &'a [u64],
    flooded: &'a mut [u64],
    /// Flooded cells whose links have not been followed.
    pending: Buffer<Word>,
    gained: Option<Buffer<Word>>,
}

impl<'a> Filler<'a> {
    fn new(links: &'a Links, region: &'a [u64], flooded: &'a mut [u64], gained: Option<Buffer<Word>>) -> Self {
        let sideways = links.sideways();
        Self { links, sideways, region, flooded, pending: Buffer::new(), gained }
    }

    fn seed(&mut self, word: Word) -> Result<(), Exhausted> {
        self.reserve(1)?;
        self.enter(word);
        Ok(())
    }

    #[inline(always)]
    fn reserve(&mut self, words: usize) -> Result<(), Exhausted> {
        self.gained.iter_mut().chain([&mut self.pending]).try_for_each(|list| list.reserve(words))
    }

    #[inline(always)]
    fn enter(&mut self, Word { index, bits }: Word) {
        let open = self.region[index] & !self.flooded[index];
        if bits & open == 0 {
            return;
        }
        let [left, right] = self.sideways.map(|offset| offset.map_or(0, |offset| self.links.kept(offset, index)));
        let bits = fill_runs(bits & open, left >> 1 & open, right << 1 & open);
        self.flooded[index] |= bits;
        self.gained.iter_mut().chain([&mut self.pending]).for_each(|list| list.push_reserved(Word { index, bits }));
    }

    fn drain(&mut self) -> Result<(), Exhausted> {
        let links = self.links;
        vectorized(
            #[inline(always)]
            || {
                while let Some(word) = self.pending.pop() {
                    budget::visit(64)?;
                    self.reserve(links.most_arrivals())?;
                    links.spread(word, |arrival| self.enter(arrival.word));
                }
                Ok(())
            },
        )
    }
}

/// Grows the cells along the word, given the cells that can be entered from the right and from the left.
#[inline(always)]
fn fill_runs(cells: u64, mut from_right: u64, from_left: u64) -> u64 {
    // Rightwards, a carry runs through each stretch of set bits. Leftwards, the reach doubles at each step.
    let entered = cells << 1 & from_left;
    let mut filled = cells | entered | (from_left.wrapping_add(entered) ^ from_left) & from_left;
    for reach in [1, 2, 4, 8, 16, 32] {
        filled |= filled >> reach & from_right;
        from_right &= from_right >> reach;
    }
    filled
}

/// Where some cells of a word lead in other words. A clear bit ends each row, so a step beyond any edge finds nothing.
#[inline(always)]
fn arrivals_by_four(index: usize, bits: u64, stride: usize) -> [Word; 4] {
    [
        Word { index: index.wrapping_sub(stride), bits },
        Word { index: index.wrapping_sub(1), bits: bits << 63 },
        Word { index: index + 1, bits: bits >> 63 },
        Word { index: index + stride, bits },
    ]
}
