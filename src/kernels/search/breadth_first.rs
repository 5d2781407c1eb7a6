//! Counting moves level by level, with the frontier held as bits.

use super::strides::Strides;
use super::tiles::Tiles;
use super::{Aim, Search, Wave};
use crate::budget::{self, Buffer, Exhausted};
use crate::grid::Word;
use crate::kernels::Links;
use crate::number::INF;
use crate::simd::vectorized;

/// For any neighbourhood in any dimension, 64 cells of a row at a time.
pub fn by_words(search: &Search<'_>, mut aim: Aim<'_, '_>) -> Result<i64, Exhausted> {
    /// The words of a front between two checks that the next has room.
    const BATCH: usize = 256;
    let links = search.links;
    let shape = &*links.shape;
    let strides = Strides::new(links)?;
    // For each word, the cells that have not been reached, and those that are at the next level.
    let mut states = Buffer::collect(search.open_cells()?.iter().map(|&open| [open, 0]))?;
    let mut front = Buffer::collect(search.from.words())?;
    let mut next = Buffer::<usize>::new();
    let mut level = 0;
    while !front.is_empty() {
        match &mut aim {
            Aim::Nearest(targets) if front.iter().any(|word| word.bits & targets.word(word.index) != 0) => {
                return Ok(level);
            }
            Aim::Nearest(_) => {}
            Aim::Field(distances) => distances.set(front.iter().flat_map(|word| word.cells(shape)), level)?,
        }
        let mut listed = 0;
        for batch in front.chunks(BATCH) {
            budget::visit(batch.len() * 64)?;
            let room = states.len().min(listed + batch.len() * links.most_arrivals()) + 1;
            next.resize(next.len().max(room), 0)?;
            listed = vectorized(
                #[inline(always)]
                || advance(links, strides.as_ref(), batch, &mut states, &mut next, listed),
            );
        }
        front.resize(listed, Word { index: 0, bits: 0 })?;
        for (word, &index) in front.iter_mut().zip(next.iter()) {
            *word = Word { index, bits: std::mem::take(&mut states[index][1]) };
        }
        level += 1;
    }
    Ok(INF)
}

/// Adds the words that part of a front reaches to the `listed` ones of `next`, and gives how many there are then.
#[inline(always)]
fn advance(
    links: &Links,
    strides: Option<&Strides>,
    front: &[Word],
    states: &mut [[u64; 2]],
    next: &mut [usize],
    mut listed: usize,
) -> usize {
    let mut arrive = |Word { index, bits }| {
        let Some([open, arrived]) = states.get_mut(index) else { return };
        let reached = bits & *open;
        *open ^= reached;
        // Written whether or not it is wanted, since a branch here could not be predicted.
        next[listed] = index;
        listed += usize::from((reached != 0) & (*arrived == 0));
        *arrived |= reached;
    };
    match strides {
        Some(strides) => front.iter().for_each(|&word| strides.spread(links, word, &mut arrive)),
        None => front.iter().for_each(|&word| links.spread(word, |arrival| arrive(arrival.word))),
    }
    listed
}

/// For the four or eight neighbours of a flat grid, 8 by 8 cells at a time.
pub fn by_tiles(search: &Search<'_>, mut aim: Aim<'_, '_>) -> Result<i64, Exhausted> {
    let shape = &*search.links.shape;
    let mut wave = Wave::new(search.links, search.through, None, search.from)?;
    let targets = if let Aim::Nearest(targets) = aim { Tiles::new(shape).of(targets)? } else { Buffer::new() };
    let mut level = 0;
    while !wave.front().is_empty() {
        match &mut aim {
            Aim::Nearest(_) if wave.front().iter().any(|tile| tile.bits & targets[tile.index] != 0) => {
                return Ok(level);
            }
            Aim::Nearest(_) => {}
            Aim::Field(distances) => distances.set(wave.front_cells(), level)?,
        }
        wave.advance()?;
        level += 1;
    }
    Ok(INF)
}
