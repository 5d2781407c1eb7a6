//! A front that advances one cell a level over a flat grid, and at no cost through cells that are free.
//!
//! With no free cells it is breadth-first search. With them it is erosion from a flood: the cells of each level melt,
//! and any sealed hole that they open joins the flood at once.

use super::tiles::{LEFT_COLUMN, RIGHT_COLUMN, Tiles};
use crate::budget::{self, Buffer, Exhausted};
use crate::grid::{Cell, Layer, Word};
use crate::kernels::Links;
use crate::simd::vectorized;

/// A tile's cells that the wave has not reached, and those that it reaches at the next level.
type State = [u64; 2];
const OPEN: usize = 0;
const ARRIVED: usize = 1;

pub struct Wave<'a> {
    tiles: Tiles<'a>,
    corners: bool,
    states: Buffer<State>,
    /// Empty if no cell is free.
    free: Buffer<u64>,
    /// Tiles, each with its cells of the current level. It is also the stack of free cells still to spread from.
    front: Buffer<Word>,
    /// The tiles of the next level, and then room to spare.
    next: Buffer<usize>,
}

impl<'a> Wave<'a> {
    /// The links must be the four or the eight of a flat grid.
    pub fn new(links: &'a Links, costly: &Layer, free: Option<&Layer>, first: &Layer) -> Result<Self, Exhausted> {
        let shape = &*links.shape;
        let corners = links.offsets.len() == 8;
        let tiles = Tiles::new(shape);
        let mut states = Buffer::<State>::zeroed(tiles.len())?;
        tiles.each(costly, |tile| states[tile.index][OPEN] |= tile.bits)?;
        let free = free.map(|free| tiles.of(free)).transpose()?.unwrap_or_default();
        states.iter_mut().zip(free.iter()).for_each(|(state, free)| state[OPEN] |= free);
        let mut front = Buffer::with_capacity(tiles.len().min(first.count()? as usize))?;
        tiles.each(first, |tile| {
            if tile.bits != 0 {
                let state = &mut states[tile.index];
                if state[ARRIVED] == 0 {
                    front.push_reserved(tile);
                }
                *state = [state[OPEN] & !tile.bits, state[ARRIVED] | tile.bits];
            }
        })?;
        front.iter_mut().for_each(|tile| tile.bits = std::mem::take(&mut states[tile.index][ARRIVED]));
        Ok(Self { tiles, corners, states, free, front, next: Buffer::new() })
    }

    pub fn front(&self) -> &[Word] {
        &self.front
    }

    pub fn front_cells(&self) -> impl Iterator<Item = Cell> {
        self.cells_of(&self.front)
    }

    pub fn cells_of(&self, front: &[Word]) -> impl Iterator<Item = Cell> {
        let tiles = self.tiles;
        front.iter().flat_map(move |&tile| tiles.cells(tile))
    }

    /// The cells that are still ahead of the wave, the current front included.
    pub fn unreached(mut self) -> Result<Layer, Exhausted> {
        self.front.iter().for_each(|tile| self.states[tile.index][OPEN] |= tile.bits);
        Ok(Layer::dense(self.tiles.to_plane(|index| self.states[index][OPEN])?))
    }

    pub fn advance(&mut self) -> Result<(), Exhausted> {
        vectorized(
            #[inline(always)]
            || match (self.corners, !self.free.is_empty()) {
                (false, false) => self.step::<false, false>(),
                (false, true) => self.step::<false, true>(),
                (true, false) => self.step::<true, false>(),
                (true, true) => self.step::<true, true>(),
            },
        )
    }

    #[inline(always)]
    fn step<const CORNERS: bool, const FREE: bool>(&mut self) -> Result<(), Exhausted> {
        let (states, free, pitch) = (&mut *self.states, &*self.free, self.tiles.pitch);
        let (mut listed, mut done) = (0, 0);
        while done < self.front.len() {
            // Free cells that one batch reaches are added to the front, and make up the next batch.
            let batch = done..self.front.len();
            budget::visit(batch.len() * 64)?;
            self.next.resize(self.next.len().max(states.len().min(listed + 9 * batch.len()) + 1), 0)?;
            let next = &mut *self.next;
            done = batch.end;
            for place in batch {
                let Word { index, mut bits } = self.front[place];
                if FREE {
                    self.front.reserve(8)?;
                    let passable = states[index][OPEN] & free[index] | bits;
                    while within::<CORNERS>(bits) & passable != bits {
                        bits = within::<CORNERS>(bits) & passable;
                    }
                    states[index][OPEN] &= !bits;
                }
                around::<CORNERS>(
                    Word { index, bits },
                    pitch,
                    #[inline(always)]
                    |index, bits| {
                        let state = &mut states[index];
                        let mut reached = bits & state[OPEN];
                        state[OPEN] ^= reached;
                        if FREE && reached & free[index] != 0 {
                            self.front.push_reserved(Word { index, bits: reached & free[index] });
                            reached &= !free[index];
                        }
                        // Written whether or not it is wanted, since a branch here could not be predicted.
                        next[listed] = index;
                        listed += usize::from((reached != 0) & (state[ARRIVED] == 0));
                        state[ARRIVED] |= reached;
                    },
                );
            }
        }
        self.front.resize(listed, Word { index: 0, bits: 0 })?;
        for (tile, &index) in self.front.iter_mut().zip(self.next.iter()) {
            *tile = Word { index, bits: std::mem::take(&mut states[index][ARRIVED]) };
        }
        Ok(())
    }
}

#[inline(always)]
fn sideways(bits: u64) -> u64 {
    bits | (bits & !RIGHT_COLUMN) << 1 | (bits & !LEFT_COLUMN) >> 1
}

/// The cells and their neighbours in the same tile.
#[inline(always)]
fn within<const CORNERS: bool>(bits: u64) -> u64 {
    let rising = if CORNERS { sideways(bits) } else { bits };
    sideways(bits) | rising << 8 | rising >> 8
}

/// Shows the neighbours of a tile's cells in that tile and each one next to it.
#[inline(always)]
fn around<const CORNERS: bool>(Word { index, bits }: Word, pitch: usize, mut visit: impl FnMut(usize, u64)) {
    let (left, right) = ((bits & LEFT_COLUMN) << 7, (bits & RIGHT_COLUMN) >> 7);
    let rising = if CORNERS { sideways(bits) } else { bits };
    visit(index, within::<CORNERS>(bits));
    visit(index - pitch, rising << 56);
    visit(index + pitch, rising >> 56);
    if CORNERS {
        for (index, bits) in [(index - 1, left), (index + 1, right)] {
            visit(index, bits | bits << 8 | bits >> 8);
            visit(index - pitch, bits << 56);
            visit(index + pitch, bits >> 56);
        }
    } else {
        visit(index - 1, left);
        visit(index + 1, right);
    }
}
