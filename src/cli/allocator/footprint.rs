//! The memory that the process holds, and the ceiling that it must stay under.
//!
//! A run's budget counts what the engine knows to count. This counts every block, whoever asked for it. Most
//! allocations only add to a total; once that total could have reached the ceiling, the next one takes a close look.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::budget::{self, Exhausted};
use crate::cli::ending;

/// What the process may hold beyond `--max-memory`. It is less than the promised 32 MiB by what ending it takes.
const ALLOWANCE: u64 = 30 << 20;
/// What is resident without being allocated here: the code, the stacks, and 8 MiB of a mapped input.
const UNSEEN: u64 = 12 << 20;
/// Callers that can fail in good order are refused this far below the ceiling, which leaves room for doing so.
const RESERVE: u64 = 2 << 20;
/// A look takes a few system calls, so at least this much is allocated between two.
const LEAST_BETWEEN_LOOKS: u64 = 256 << 10;

/// The bytes of all blocks so far. Freeing does not lower it, since freed pages may stay resident.
static TAKEN: AtomicU64 = AtomicU64::new(0);
static GIVEN_BACK: AtomicU64 = AtomicU64::new(0);
/// What `TAKEN` may rise to before the next look.
static NEXT_LOOK: AtomicU64 = AtomicU64::new(u64::MAX);
static CEILING: AtomicU64 = AtomicU64::new(u64::MAX);
/// Whether the last look found less than the reserve left. Any allocation may be the one that looks.
static IS_IN_RESERVE: AtomicBool = AtomicBool::new(false);

/// Keeps the process's resident memory within this many bytes and 32 MiB.
pub fn limit(bytes: usize) {
    let ceiling = (bytes as u64).saturating_add(ALLOWANCE);
    CEILING.store(ceiling, Relaxed);
    NEXT_LOOK.store(ceiling - 2 * UNSEEN, Relaxed);
    budget::watch_process(has_room);
}

/// Counts a block that is about to be made, or ends the process if it would pass the ceiling.
#[inline]
pub fn take(bytes: usize) {
    if TAKEN.fetch_add(bytes as u64, Relaxed).wrapping_add(bytes as u64) > NEXT_LOOK.load(Relaxed) {
        admit(bytes);
    }
}

/// Counts bytes that are not needed, if there is surely room for them.
#[cfg(target_os = "linux")]
pub fn take_if_spare(bytes: usize) -> bool {
    let is_spare = is_before_next_look(bytes + UNSEEN as usize);
    if is_spare {
        TAKEN.fetch_add(bytes as u64, Relaxed);
    }
    is_spare
}

#[inline]
pub fn give_back(bytes: usize) {
    GIVEN_BACK.fetch_add(bytes as u64, Relaxed);
}

fn is_before_next_look(bytes: usize) -> bool {
    TAKEN.load(Relaxed).saturating_add(bytes as u64) <= NEXT_LOOK.load(Relaxed)
}

fn has_room(bytes: usize) -> bool {
    is_before_next_look(bytes) && !IS_IN_RESERVE.load(Relaxed) || look(0, (bytes as u64).saturating_add(RESERVE))
}

#[cold]
fn admit(bytes: usize) {
    if !look(bytes as u64, 0) {
        // The message takes memory too.
        CEILING.store(u64::MAX, Relaxed);
        NEXT_LOOK.store(u64::MAX, Relaxed);
        ending::abandon(Exhausted::Memory(bytes));
    }
}

/// Whether `more` bytes fit under the ceiling, besides a block that has been counted and not yet made.
#[cold]
fn look(unmade: u64, more: u64) -> bool {
    let ceiling = CEILING.load(Relaxed);
    release_free_heap();
    #[cfg(target_os = "linux")]
    if in_use(unmade).saturating_add(more).saturating_add(UNSEEN) > ceiling {
        super::huge_pages::release_all_padding();
    }
    let in_use = in_use(unmade);
    // Pages of code and of stacks come in without an allocation, so only half of the headroom is taken on trust.
    let trusted = (ceiling.saturating_sub(in_use).saturating_sub(RESERVE) / 2).max(LEAST_BETWEEN_LOOKS);
    NEXT_LOOK.store(TAKEN.load(Relaxed).saturating_add(trusted), Relaxed);
    IS_IN_RESERVE.store(in_use.saturating_add(RESERVE) > ceiling, Relaxed);
    in_use.saturating_add(more) <= ceiling
}

/// The count has the pages that are yet to be touched, and the system knows of holes in the heap and of deep stacks.
fn in_use(unmade: u64) -> u64 {
    let given_back = GIVEN_BACK.load(Relaxed);
    let held = TAKEN.load(Relaxed).saturating_sub(given_back);
    let resident = resident().unwrap_or_default();
    held.saturating_add(UNSEEN.max(resident.of_files)).max(resident.all.saturating_add(unmade))
}

/// In bytes.
#[derive(Default)]
struct Resident {
    all: u64,
    of_files: u64,
}

/// This is inside the allocator, so it must not allocate.
#[cfg(target_os = "linux")]
fn resident() -> Option<Resident> {
    use std::io::Read;

    // The file is seven numbers.
    let mut bytes = [0; 160];
    let length = std::fs::File::open("/proc/self/statm").ok()?.read(&mut bytes).ok()?;
    // SAFETY: `sysconf` only reports a setting of the system.
    let page_bytes = u64::try_from(unsafe { libc::sysconf(libc::_SC_PAGESIZE) }).ok()?;
    let field = |index| str::from_utf8(&bytes[..length]).ok()?.split(' ').nth(index)?.parse::<u64>().ok();
    Some(Resident { all: field(1)? * page_bytes, of_files: field(2)? * page_bytes })
}

#[cfg(not(target_os = "linux"))]
fn resident() -> Option<Resident> {
    None
}

/// glibc keeps the pages of freed blocks unless it is asked for them.
fn release_free_heap() {
    // SAFETY: it touches only free memory, and this thread is not inside the system's allocator.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}
