//! Flooding a region a word at a time, and extending a flood as its region grows.

use std::rc::Rc;

use super::{Links, Stop};
use crate::budget::{self, Buffer, Exhausted};
use crate::grid::{Body, Layer, Mover, Plane, Shadow, Word};
use crate::simd::vectorized;

pub fn flood(region: &Layer, seeds: &Layer, links: &Links) -> Result<Layer, Stop> {
    let (shape, region) = (&*links.shape, region.to_plane(&links.shape)?);
    let mut flooded = Buffer::zeroed(shape.words())?;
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

/// A flood that is asked for again and again. So long as it loses no cell, each time costs only what it gains.
pub struct GrowingFlood {
    links: Rc<Links>,
    backwards: Mover,
    region: Shadow,
    seeds: Shadow,
    flooded: Rc<Plane>,
}

impl GrowingFlood {
    /// Floods afresh unless `memory` holds a flood that can be extended.
    pub fn flood(
        memory: &mut Option<Box<Self>>,
        region: &Layer,
        seeds: &Layer,
        links: &Rc<Links>,
    ) -> Result<Layer, Stop> {
        let known = memory.take().filter(|known| Rc::ptr_eq(&known.links, links) && links.are_steps());
        let flood = match known.map(|known| known.extended(region, seeds)).transpose()?.flatten() {
            Some(extended) => extended,
            None => Self {
                flooded: flood(region, seeds, links)?.to_plane(&links.shape)?,
                backwards: Mover::new(&links.shape, &links.offsets.reversed()),
                links: links.clone(),
                region: Shadow::new(region),
                seeds: Shadow::new(seeds),
            },
        };
        Ok(Body::Plane(memory.insert(Box::new(flood)).flooded.clone()).into())
    }

    fn extended(mut self, region: &Layer, seeds: &Layer) -> Result<Option<Self>, Exhausted> {
        let shape = &*self.links.shape;
        let region_changes = self.region.catch_up(shape, region)?.into_words(shape)?;
        let seed_changes = self.seeds.catch_up(shape, seeds)?.into_words(shape)?;
        let is_loss =
            |word: &Word, now: &Layer| word.bits & !now.word(word.index) & self.flooded.bits()[word.index] != 0;
        if region_changes.iter().any(|word| is_loss(word, region))
            || seed_changes.iter().any(|word| is_loss(word, seeds))
        {
            return Ok(None);
        }
        let region = region.to_plane(shape)?;
        Plane::edit(&mut self.flooded, |flooded| {
            let mut filler = Filler::new(&self.links, region.bits(), flooded, Some(Buffer::new()));
            for word in seed_changes.iter().chain(region_changes.iter()) {
                filler.seed(Word { bits: word.bits & seeds.word(word.index), ..*word })?;
            }
            // The flooded cells that could lead to a new cell of the region get another turn.
            for word in region_changes.iter() {
                filler.pending.reserve(self.backwards.most_arrivals())?;
                let gained = word.bits & region.bits()[word.index] & !filler.flooded[word.index];
                self.backwards.spread(Word { bits: gained, ..*word }, |source| {
                    let bits = source.bits & filler.flooded[source.index];
                    if bits != 0 {
                        filler.pending.push_reserved(Word { bits, ..source });
                    }
                });
                filler.drain()?;
            }
            filler.drain()?;
            Ok(filler.gained.unwrap_or_default())
        })?;
        Ok(Some(self))
    }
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
        let sideways = [-1, 1].map(|by| links.offsets.along_row(by).filter(|_| links.are_steps()));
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
