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
