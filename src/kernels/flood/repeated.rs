//! A flood that is asked for again and again. A small one costs its own cells, and a large one that loses no cell
//! costs what it gains.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Filler, fill};
use crate::budget::{self, Buffer, Exhausted};
use crate::grid::{Body, Layer, Mover, Plane, Shadow, Word};
use crate::kernels::{Links, Stop};

/// One step of a small flood takes about as long as laying out this many words for a large one.
const WORDS_PER_STEP: usize = 4;
/// Keeps a small flood's map, which the budget does not count, within a few megabytes.
const MAX_STEPS: usize = 1 << 16;

#[derive(Default)]
pub struct RepeatedFlood {
    large: Option<GrowingFlood>,
    /// The steps of the small floods since the last large one. A flood that grows slowly would be small for long and
    /// redone each time, so once they have cost as much as a large one would, the next is large.
    steps: usize,
}

impl RepeatedFlood {
    /// The last large flood with what it has gained, unless it may have lost a cell.
    pub(super) fn extended(
        &mut self,
        region: &Layer,
        seeds: &Layer,
        links: &Rc<Links>,
    ) -> Result<Option<Layer>, Exhausted> {
        let Some(known) = self.large.take().filter(|known| Rc::ptr_eq(&known.links, links)) else { return Ok(None) };
        self.large = known.extended(region, seeds)?;
        Ok(self.large.as_ref().map(|large| Body::Plane(large.flooded.clone()).into()))
    }

    /// A large flood, which is kept so that the next can extend it.
    pub(super) fn afresh(&mut self, region: &Layer, seeds: &Layer, links: &Rc<Links>) -> Result<Layer, Stop> {
        self.steps = 0;
        let large = self.large.insert(GrowingFlood::new(region, seeds, links)?);
        Ok(Body::Plane(large.flooded.clone()).into())
    }

    pub(super) fn small(&mut self, region: &Layer, seeds: &Layer, links: &Links) -> Result<Option<Layer>, Exhausted> {
        let mut steps_left = (links.shape.words() / WORDS_PER_STEP).min(MAX_STEPS);
        if seeds.stored_words() > steps_left || self.steps > 2 * links.shape.words() {
            return Ok(None);
        }
        let (mut pending, mut flooded) = (Buffer::collect(seeds.words())?, FxHashMap::<usize, u64>::default());
        while let Some(Word { index, bits }) = pending.pop() {
            let Some(left) = steps_left.checked_sub(1) else { return Ok(None) };
            (steps_left, self.steps) = (left, self.steps + 1);
            let bits = bits & region.word(index);
            if bits == 0 {
                continue;
            }
            let known = flooded.entry(index).or_default();
            let gained = Word { index, bits: bits & !*known };
            *known |= bits;
            if gained.bits != 0 {
                budget::visit(64)?;
                pending.reserve(links.most_arrivals())?;
                links.spread(gained, |arrival| pending.push_reserved(arrival.word));
            }
        }
        Ok(Some(Layer::sparse(Buffer::collect(flooded.into_iter().map(|(index, bits)| Word { index, bits }))?)))
    }
}

struct GrowingFlood {
    links: Rc<Links>,
    backwards: Mover,
    region: Shadow,
    seeds: Shadow,
    flooded: Rc<Plane>,
}

impl GrowingFlood {
    fn new(region: &Layer, seeds: &Layer, links: &Rc<Links>) -> Result<Self, Stop> {
        Ok(Self {
            flooded: fill(region, seeds, links)?.to_plane(&links.shape)?,
            backwards: Mover::new(&links.shape, &links.offsets.reversed()),
            links: links.clone(),
            region: Shadow::new(region),
            seeds: Shadow::new(seeds),
        })
    }

    /// `None` if the flood may have lost a cell.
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
