//! The command's allocator, which puts large blocks on huge pages.
//!
//! The first touch of a 4 KiB page costs several times what filling it does, and a grid's planes are touched once and
//! all over. Linux gives a 2 MiB page only to an aligned range that asks for it, which the system allocator's are not.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;

const HUGE_PAGE: usize = 2 << 20;
/// A multiple of every size of ordinary page.
const PAGE: usize = 64 << 10;
/// From this size on, clearing a whole huge page is quicker than touching only the small pages that are needed.
const LEAST_LARGE: usize = 384 << 10;

pub struct Allocator;

fn is_large(layout: Layout) -> bool {
    layout.size() >= LEAST_LARGE && layout.align() <= HUGE_PAGE
}

/// A block's mapping ends on a huge page, unless so little is left over that small pages are better.
fn mapped_bytes(size: usize) -> usize {
    size.next_multiple_of(if size % HUGE_PAGE >= LEAST_LARGE { HUGE_PAGE } else { PAGE })
}

/// Zeroed memory that starts on a huge page, or null.
fn map(size: usize) -> *mut u8 {
    let bytes = mapped_bytes(size);
    let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: the mapping is new and anonymous, and only its own ends are unmapped again.
    unsafe {
        let room = libc::mmap(null_mut(), bytes + HUGE_PAGE, access, kind, -1, 0);
        if room == libc::MAP_FAILED {
            return null_mut();
        }
        let lead = room.addr().wrapping_neg() % HUGE_PAGE;
        let start = room.byte_add(lead);
        if lead > 0 {
            libc::munmap(room, lead);
        }
        libc::munmap(start.byte_add(bytes), HUGE_PAGE - lead);
        libc::madvise(start, bytes, libc::MADV_HUGEPAGE);
        start.cast()
    }
}

// SAFETY: a block's layout alone tells whether it is a mapping or the system's, so each is resized and freed by
// whichever made it. Mappings are aligned to a huge page and hold at least the size that was asked for.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        if is_large(layout) { map(layout.size()) } else { unsafe { System.alloc(layout) } }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        if is_large(layout) { map(layout.size()) } else { unsafe { System.alloc_zeroed(layout) } }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block was made with this layout, so a large one is a mapping of this length.
        unsafe {
            if is_large(layout) {
                libc::munmap(block.cast(), mapped_bytes(layout.size()));
            } else {
                System.dealloc(block, layout);
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises a live block of this layout and a size that makes a valid one. The new block is
        // a different one, and neither the move nor the copy goes past the end of either.
        unsafe {
            let resized = Layout::from_size_align_unchecked(size, layout.align());
            let (old_bytes, new_bytes) = (mapped_bytes(layout.size()), mapped_bytes(size));
            match (is_large(layout), is_large(resized)) {
                (false, false) => return System.realloc(block, layout, size),
                (true, true) if old_bytes == new_bytes => return block,
                // Moving the pages spares a copy, and the memory for two blocks at once.
                (true, true) if layout.align() <= 4096 => {
                    let moved = libc::mremap(block.cast(), old_bytes, new_bytes, libc::MREMAP_MAYMOVE);
                    return if moved == libc::MAP_FAILED { null_mut() } else { moved.cast() };
                }
                _ => {}
            }
            let fresh = self.alloc(resized);
            if !fresh.is_null() {
                fresh.copy_from_nonoverlapping(block, size.min(layout.size()));
                self.dealloc(block, layout);
            }
            fresh
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{HUGE_PAGE, LEAST_LARGE};

    #[test]
    fn a_block_keeps_its_contents_through_every_kind_of_resize() {
        let sizes = [100, LEAST_LARGE - 1, LEAST_LARGE, HUGE_PAGE, HUGE_PAGE + 1, 3 * HUGE_PAGE + LEAST_LARGE];
        for (from, to) in sizes.into_iter().flat_map(|from| sizes.map(|to| (from, to))) {
            let mut block = vec![0u8; from];
            let last = from.min(to) - 1;
            assert_eq!([block[0], block[from - 1]], [0, 0]);
            (block[0], block[last]) = (1, 2);
            block.reserve_exact(to.saturating_sub(from));
            block.resize(to, 3);
            block.shrink_to_fit();
            assert_eq!([block[0], block[last], block[to - 1]], [1, 2, if to > from { 3 } else { 2 }]);
        }
    }
}
