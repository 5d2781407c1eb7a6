//! A flood that is asked for again and again. A small one costs its own cells, and a large one that loses no cell
//! costs what it gains.

use std::rc::Rc;

use super::{Filler, fill, fill_runs};
use crate::budget::{self, Buffer, Exhausted};
use crate::grid::{Arrival, Body, Layer, Mover, Plane, Shadow, Word};
use crate::kernels::choice::Fact;
use crate::kernels::links::Swept;
use crate::kernels::marks::Marks;
use crate::kernels::{Links, Stop};

/// One step of a small flood takes about as long as laying out this many words for a large one.
const WORDS_PER_STEP: usize = 4;
/// A step that judges its own links takes as long as judging this many words of them in advance.
const WORDS_PER_STEP_ON_DEMAND: usize = 64;
/// Judging in advance first compiles the clauses, which takes as long as this many steps.
const LEAST_STEPS_ON_DEMAND: usize = 256;

#[derive(Default)]
pub struct RepeatedFlood {
    large: Option<GrowingFlood>,
    /// The steps of the small floods since the last large one. A flood that grows slowly would be small for long and
    /// redone each time, so once they have cost as much as a large one would, the next is large.
    steps: usize,
    flooded: Marks,
    pending: Buffer<Word>,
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

    pub(super) fn small(&mut self, region: &Layer, seeds: &Layer, links: &Links) -> Result<Option<Layer>, Stop> {
        let shape = &*links.shape;
        let mut most_steps = shape.words() / WORDS_PER_STEP;
        if links.are_on_demand() {
            most_steps = LEAST_STEPS_ON_DEMAND + shape.words() / WORDS_PER_STEP_ON_DEMAND;
            budget::visit(seeds.stored_words())?;
        } else if seeds.stored_words() > most_steps {
            return Ok(None);
        }
        // A flood that starts elsewhere, or whose links are judged on demand, is no extension of the last.
        if !self.flooded.met(seeds) || links.are_on_demand() {
            self.steps = 0;
        }
        if self.steps > 2 * most_steps {
            return Ok(None);
        }
        let last_step = self.steps + most_steps;
        let Self { flooded, pending, steps, .. } = self;
        flooded.clear(shape)?;
        pending.clear();
        match &seeds.body {
            Body::Words(words) => pending.extend(words.iter().copied())?,
            _ => seeds.words().try_for_each(|seed| pending.push(seed))?,
        }
        if let (Body::Plane(region), true) = (&region.body, links.holds(Fact::FourNeighbors)) {
            let has_ended = flood_by_four(region.bits(), shape.stride(), flooded, pending, steps, last_step)?;
            return Ok(has_ended.then(|| flooded.to_region()).transpose()?);
        }
        let sideways = links.sideways();
        while let Some(Word { index, bits }) = pending.pop() {
            let open = region.word(index) & !flooded.word(index);
            if bits & open == 0 {
                continue;
            }
            if *steps == last_step {
                return Ok(None);
            }
            *steps += 1;
            let [left, right] = sideways.map(|offset| offset.map_or(0, |offset| links.kept(offset, index)));
            let gained = Word { index, bits: fill_runs(bits & open, left >> 1 & open, right << 1 & open) };
            flooded.add(gained)?;
            if links.are_on_demand() {
                for cell in gained.cells(shape) {
                    links.follow(cell, &mut Swept::default(), |_, end, _| {
                        Ok(end.map_or(Ok(()), |end| pending.push(Word::of(shape, end)))?)
                    })?;
                }
                continue;
            }
            budget::visit(64)?;
            pending.reserve(links.most_arrivals())?;
            links.spread(
                gained,
                #[inline(always)]
                |Arrival { word, .. }| {
                    if word.bits & region.word(word.index) & !flooded.word(word.index) != 0 {
                        pending.push_reserved(word);
                    }
                },
            );
        }
        Ok(Some(flooded.to_region()?))
    }
}

/// A small flood along the four usual links. False if it is not done by the last step.
#[inline]
fn flood_by_four(
    region: &[u64],
    stride: usize,
    flooded: &mut Marks,
    pending: &mut Buffer<Word>,
    steps: &mut usize,
    last_step: usize,
) -> Result<bool, Exhausted> {
    while let Some(Word { index, bits }) = pending.pop() {
        let open = region[index] & !flooded.word(index);
        if bits & open == 0 {
            continue;
        }
        if *steps == last_step {
            return Ok(false);
        }
        *steps += 1;
        budget::visit(64)?;
        let gained = fill_runs(bits & open, open, open);
        flooded.add(Word { index, bits: gained })?;
        for Word { index, bits } in super::arrivals_by_four(index, gained, stride) {
            if region.get(index).is_some_and(|word| bits & word & !flooded.word(index) != 0) {
                pending.push(Word { index, bits })?;
            }
        }
    }
    Ok(true)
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
