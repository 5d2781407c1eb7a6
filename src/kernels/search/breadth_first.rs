//! Counting moves level by level, with the frontier held as bits.

use super::tiles::Tiles;
use super::{Aim, Search, Wave};
use crate::budget::{self, Buffer, Exhausted};
use crate::grid::Word;
use crate::number::INF;
use crate::simd::vectorized;

/// For any neighbourhood in any dimension, 64 cells of a row at a time.
pub fn by_words(search: &Search<'_>, mut aim: Aim<'_, '_>) -> Result<i64, Exhausted> {
    let (links, shape) = (search.links, &*search.links.shape);
    let (mut open, mut arrived) = (search.open_cells()?, Buffer::<u64>::zeroed(shape.words())?);
    let (mut frontier, mut next) = (Buffer::collect(search.from.words())?, Buffer::<Word>::new());
    let mut level = 0;
    while !frontier.is_empty() {
        budget::visit(frontier.len() * 64)?;
        match &mut aim {
            Aim::Nearest(targets) if frontier.iter().any(|word| word.bits & targets.word(word.index) != 0) => {
                return Ok(level);
            }
            Aim::Nearest(_) => {}
            Aim::Field(canvas) => {
                frontier.iter().flat_map(|word| word.cells(shape)).try_for_each(|cell| canvas.set(cell, level))?
            }
        }
        vectorized(
            #[inline(always)]
            || {
                for &word in frontier.iter() {
                    next.reserve(links.most_arrivals())?;
                    links.spread(word, |arrival| {
                        let Word { index, bits } = arrival.word;
                        if bits & open[index] != 0 {
                            if arrived[index] == 0 {
                                next.push_reserved(arrival.word);
                            }
                            arrived[index] |= bits & open[index];
                            open[index] &= !bits;
                        }
                    });
                }
                Ok(())
            },
        )?;
        next.iter_mut().for_each(|word| word.bits = std::mem::take(&mut arrived[word.index]));
        std::mem::swap(&mut frontier, &mut next);
        next.clear();
        level += 1;
    }
    Ok(INF)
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
            Aim::Field(canvas) => wave.front_cells().try_for_each(|cell| canvas.set(cell, level))?,
        }
        wave.advance()?;
        level += 1;
    }
    Ok(INF)
}
