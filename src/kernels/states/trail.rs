//! What a search remembers of the states that it has taken, which are numbered in that order.

use rustc_hash::FxHashMap;

use crate::budget::{self, Buffer, Claim, Exhausted};

/// The maker of a first state.
pub const NOBODY: u32 = u32::MAX;

/// Each includes the ones before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Keeping {
    Nothing,
    States,
    /// The state that first offered each at its least cost.
    Makers,
    /// Every state that offered each at its least cost.
    AllMakers,
}

#[derive(Default)]
pub struct Trail {
    pub keys: Buffer<u64>,
    makers: Buffer<u32>,
    /// The first state of each cost, with that cost.
    levels: Buffer<(u32, u64)>,
    /// A state, and a maker of it other than the first.
    ties: Buffer<(u32, u32)>,
    /// The states of the present cost, by key.
    peers: FxHashMap<u64, u32>,
    peers_claim: Claim,
}

impl Trail {
    #[inline]
    pub fn add(&mut self, keeping: Keeping, key: u64, maker: u32, cost: u64) -> Result<(), Exhausted> {
        let number = u32::try_from(self.keys.len()).ok().filter(|&number| number != NOBODY);
        let number = number.ok_or(Exhausted::Memory(usize::MAX))?;
        if self.levels.last().is_none_or(|level| level.1 != cost) {
            self.levels.push((number, cost))?;
            if keeping == Keeping::AllMakers {
                self.peers = FxHashMap::default();
                self.peers_claim = Claim::default();
            }
        }
        self.keys.push(key)?;
        if keeping >= Keeping::Makers {
            self.makers.push(maker)?;
        }
        if keeping == Keeping::AllMakers {
            self.peers_claim.add_entry::<u64, u32>()?;
            self.peers.insert(key, number);
        }
        Ok(())
    }

    /// Notes an offer of a state that has been taken, if it was as cheap.
    pub fn add_tie(&mut self, key: u64, maker: u32, cost: u64) -> Result<(), Exhausted> {
        match self.peers.get(&key) {
            Some(&state) if self.levels.last().is_some_and(|level| level.1 == cost) => self.ties.push((state, maker)),
            _ => Ok(()),
        }
    }

    /// After the keys have been changed.
    pub fn index_peers(&mut self) {
        self.peers = self.peers.values().map(|&state| (self.keys[state as usize], state)).collect();
    }

    pub fn cost(&self, state: u32) -> u64 {
        self.levels[self.levels.partition_point(|level| level.0 <= state) - 1].1
    }

    /// A state and those that led to it, last first.
    pub fn way_back(&self, state: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(state), |&state| Some(self.makers[state as usize]).filter(|&maker| maker != NOBODY))
    }

    /// The states on any cheapest way to one of the ends, in order.
    pub fn on_ways_to(&mut self, ends: impl Iterator<Item = u32>) -> Result<Buffer<u32>, Exhausted> {
        self.ties.sort_unstable();
        let mut is_found = Buffer::<bool>::zeroed(self.keys.len())?;
        let mut pending = Buffer::collect(ends)?;
        while let Some(state) = pending.pop() {
            budget::spend(16)?;
            if state == NOBODY || std::mem::replace(&mut is_found[state as usize], true) {
                continue;
            }
            pending.push(self.makers[state as usize])?;
            let ties = self.ties[self.ties.partition_point(|tie| tie.0 < state)..].iter();
            ties.take_while(|tie| tie.0 == state).try_for_each(|tie| pending.push(tie.1))?;
        }
        Buffer::collect((0..self.keys.len() as u32).filter(|&state| is_found[state as usize]))
    }
}
