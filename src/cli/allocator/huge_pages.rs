//! Large blocks on huge pages. `docs/performance.md` has what that gains.
//!
//! The first touch of a 4 KiB page costs several times what filling it does, and a grid's planes are touched once and
//! all over. Linux gives a 2 MiB page only to an aligned range that asks for it, which the system allocator's are not.

use std::alloc::Layout;
use std::ptr::null_mut;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::footprint;

const HUGE_PAGE: usize = 2 << 20;
/// A multiple of every size of ordinary page.
const PAGE: usize = 64 << 10;
/// A mapping that has been moved is aligned to this at least.
const SMALLEST_PAGE: usize = 4 << 10;
/// From this size on, clearing a whole huge page is quicker than touching only the small pages that are needed.
const LEAST_LARGE: usize = 384 << 10;
const MOST_PADDED_BLOCKS: usize = 64;

/// The pages after a block that make its mapping end on a huge page. They are resident although nothing uses them, so
/// they are counted, and given up when memory runs short. One whole huge page may be kept so, for no block.
#[derive(Clone, Copy)]
struct Padding {
    block: usize,
    start: usize,
    bytes: usize,
}

type Paddings = [Option<Padding>; MOST_PADDED_BLOCKS];

static PADDINGS: Mutex<Paddings> = Mutex::new([None; MOST_PADDED_BLOCKS]);

fn paddings() -> MutexGuard<'static, Paddings> {
    PADDINGS.lock().unwrap_or_else(PoisonError::into_inner)
}

#[inline]
pub fn suit(layout: Layout) -> bool {
    layout.size() >= LEAST_LARGE && layout.align() <= SMALLEST_PAGE
}

/// Calls `make` with the length that a block's mapping is to have, and notes any padding in the block that it gives.
fn padded(paddings: &mut Paddings, size: usize, make: impl Fn(usize) -> *mut u8) -> *mut u8 {
    let length = size.next_multiple_of(PAGE);
    let bytes = size.next_multiple_of(HUGE_PAGE) - length;
    let is_worthwhile = size % HUGE_PAGE >= LEAST_LARGE && bytes > 0;
    match paddings.iter_mut().find(|slot| slot.is_none()) {
        Some(slot) if is_worthwhile && footprint::take_if_spare(bytes) => {
            let block = make(length + bytes);
            if block.is_null() {
                footprint::give_back(bytes);
                return make(length);
            }
            *slot = Some(Padding { block: block.addr(), start: block.expose_provenance() + length, bytes });
            block
        }
        _ => make(length),
    }
}

fn padding_of(paddings: &mut Paddings, block: *mut u8) -> Option<&mut Option<Padding>> {
    paddings.iter_mut().find(|slot| slot.is_some_and(|padding| padding.block == block.addr()))
}

/// The start of the huge page that was kept, which may hold anything. A loop that makes and frees a plane each round
/// would otherwise have the system clear a whole huge page each time.
pub fn reuse(size: usize) -> Option<*mut u8> {
    let mut paddings = paddings();
    let slot = padding_of(&mut paddings, null_mut()).filter(|_| size <= HUGE_PAGE)?;
    let block = slot.take()?.start;
    let length = size.next_multiple_of(PAGE);
    if length < HUGE_PAGE {
        *slot = Some(Padding { block, start: block + length, bytes: HUGE_PAGE - length });
    }
    footprint::give_back(length);
    Some(std::ptr::with_exposed_provenance_mut(block))
}

/// Zeroed memory that starts on a huge page, or null.
pub fn map(size: usize) -> *mut u8 {
    let access = libc::PROT_READ | libc::PROT_WRITE;
    let kind = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
    // SAFETY: the mapping is new and anonymous, and only its own ends are unmapped again.
    padded(&mut paddings(), size, |length| unsafe {
        let room = libc::mmap(null_mut(), length + HUGE_PAGE, access, kind, -1, 0);
        if room == libc::MAP_FAILED {
            return null_mut();
        }
        let lead = room.addr().wrapping_neg() % HUGE_PAGE;
        let start = room.byte_add(lead);
        if lead > 0 {
            libc::munmap(room, lead);
        }
        libc::munmap(start.byte_add(length), HUGE_PAGE - lead);
        libc::madvise(start, length, libc::MADV_HUGEPAGE);
        start.cast()
    })
}

/// # Safety
/// The block is one of this size from [`map`], [`reuse`] or [`remap`], and is not used again.
pub unsafe fn unmap(block: *mut u8, size: usize) {
    let mut paddings = paddings();
    let padding = padding_of(&mut paddings, block).and_then(Option::take).map_or(0, |padding| padding.bytes);
    footprint::give_back(padding);
    let length = size.next_multiple_of(PAGE) + padding;
    if length == HUGE_PAGE
        && padding_of(&mut paddings, null_mut()).is_none()
        && let Some(slot) = paddings.iter_mut().find(|slot| slot.is_none())
        && footprint::take_if_spare(HUGE_PAGE)
    {
        *slot = Some(Padding { block: 0, start: block.expose_provenance(), bytes: HUGE_PAGE });
        return;
    }
    // SAFETY: that is the whole of the block's mapping.
    unsafe { libc::munmap(block.cast(), length) };
}

/// Moving the pages spares a copy, and the memory for two blocks at once. After null, the block is as it was.
///
/// # Safety
/// The block is one of `old_size` from [`map`], [`reuse`] or [`remap`].
pub unsafe fn remap(block: *mut u8, old_size: usize, size: usize) -> *mut u8 {
    let mut paddings = paddings();
    let old_padding = padding_of(&mut paddings, block).and_then(Option::take);
    let old_padding_bytes = old_padding.map_or(0, |padding| padding.bytes);
    let old_length = old_size.next_multiple_of(PAGE) + old_padding_bytes;
    let moved = padded(&mut paddings, size, |length| {
        if length == old_length {
            return block;
        }
        // SAFETY: that is the whole of the block's mapping.
        let moved = unsafe { libc::mremap(block.cast(), old_length, length, libc::MREMAP_MAYMOVE) };
        if moved == libc::MAP_FAILED { null_mut() } else { moved.cast() }
    });
    if moved.is_null() {
        old_padding.into_iter().for_each(release);
    } else {
        footprint::give_back(old_padding_bytes);
    }
    moved
}

pub fn release_all_padding() {
    paddings().iter_mut().filter_map(Option::take).for_each(release);
}

fn release(padding: Padding) {
    // SAFETY: no block reaches into these pages, and their record has just been taken, so nothing unmaps them again.
    unsafe { libc::munmap(std::ptr::with_exposed_provenance_mut(padding.start), padding.bytes) };
    footprint::give_back(padding.bytes);
}
