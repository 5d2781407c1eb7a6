//! What passes between a frontier and the code that expands its states, a batch at a time.
//!
//! Marking offers in a loop of their own lets the processor overlap their cache misses, and leaves compiled code
//! nothing to do but read and write these two lists.

pub const MOST_READY: usize = 64;
pub const MOST_OFFERS: usize = 256;

#[repr(C)]
pub struct Tray {
    /// How many of the keys have been taken.
    pub taken: usize,
    /// How many keys there are.
    pub ready: usize,
    /// What each of their states costs.
    pub cost: u64,
    pub offered: usize,
    pub keys: [u64; MOST_READY],
    pub offers: [Offer; MOST_OFFERS],
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Offer {
    pub key: u64,
    pub price: u64,
    /// [`Tray::taken`] when it was made.
    pub taken: usize,
}

impl Tray {
    pub fn new() -> Box<Self> {
        let offers = [Offer::default(); MOST_OFFERS];
        Box::new(Self { taken: 0, ready: 0, cost: 0, offered: 0, keys: [0; MOST_READY], offers })
    }
}
