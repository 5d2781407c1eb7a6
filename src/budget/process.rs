//! The memory that the whole process has left, of which a run's own budget is only a part.

use std::sync::OnceLock;

use super::Exhausted;

/// Only the owner of the process's allocator can tell, so an embedder has none.
static HAS_ROOM: OnceLock<fn(usize) -> bool> = OnceLock::new();

/// From now on, `has_room` says whether the process may take so many more bytes.
pub fn watch_process(has_room: fn(usize) -> bool) {
    HAS_ROOM.get_or_init(|| has_room);
}

/// Comes before a large allocation that cannot fail, so that a lack of memory ends the run and not the process.
#[inline]
pub fn ask_process(bytes: usize) -> Result<(), Exhausted> {
    if HAS_ROOM.get().is_none_or(|has_room| has_room(bytes)) { Ok(()) } else { Err(Exhausted::Memory(bytes)) }
}

/// What to reserve exactly, so that `more` bytes can be added to a vector that may become huge.
///
/// The process's ceiling counts spare capacity, and doubling could leave half of the vector spare.
#[inline]
pub fn growth(length: usize, capacity: usize, more: usize) -> usize {
    const LARGEST_STEP: usize = 1 << 20;
    if capacity - length >= more { 0 } else { more.max(length.min(LARGEST_STEP)) }
}
