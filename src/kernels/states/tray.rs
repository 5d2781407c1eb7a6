//! What passes between a frontier and the code that expands its states, a batch at a time.
//!
//! Marking offers in a loop of their own lets the processor overlap their cache misses, and leaves compiled code
//! nothing to do but read and write these lists.

use super::Lane;

pub const MOST_READY: usize = 64;
pub const MOST_OFFERS: usize = 256;
/// Compiled code packs states of up to this many numbers.
pub const MOST_LANES: usize = 32;

#[repr(C)]
pub struct Tray {
    /// How many of the keys have been taken.
    pub taken: usize,
    /// How many keys there are.
    pub ready: usize,
    /// What each of their states costs.
    pub cost: u64,
    pub offered: usize,
    /// How many offers compiled code may put here: none unless `lanes` tells how a state becomes its key.
    pub room: usize,
    pub lanes: [Lane; MOST_LANES],
    pub keys: [u64; MOST_READY],
    pub offers: [u64; MOST_OFFERS],
    /// For each offer. Compiled code leaves them out if all moves cost the same.
    pub prices: [u64; MOST_OFFERS],
    /// For each offer, `taken` when it was made.
    pub makers: [usize; MOST_OFFERS],
}

impl Tray {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            taken: 0,
            ready: 0,
            cost: 0,
            offered: 0,
            room: 0,
            lanes: [Lane::default(); MOST_LANES],
            keys: [0; MOST_READY],
            offers: [0; MOST_OFFERS],
            prices: [0; MOST_OFFERS],
            makers: [0; MOST_OFFERS],
        })
    }
}
