//! A search over states that are rows of numbers: which have been met, and which comes next.

mod frontier;
mod interner;
mod marks;
mod packing;
mod queue;
mod trail;
pub mod tray;

pub use frontier::{Frontier, Method};
pub use interner::{Interner, read_number, write_number};

pub use packing::Lane;
pub use queue::BUCKETS;
pub use trail::Keeping;
