//! Counting the module's memory, so that a run or a trace ends with a diagnostic before an allocation can fail.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// A run, its input and its trace together. `build` lets the module grow to twice this, for gaps between allocations.
const MOST_BYTES: usize = 512 << 20;

static TAKEN: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static ALLOCATOR: Counting = Counting;

struct Counting;

pub fn has_room(bytes: usize) -> bool {
    TAKEN.load(Relaxed).saturating_add(bytes) <= MOST_BYTES
}

// SAFETY: every call is passed on to the system's allocator as it came.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are the same.
        let block = unsafe { System.alloc(layout) };
        if !block.is_null() {
            TAKEN.fetch_add(layout.size(), Relaxed);
        }
        block
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        TAKEN.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's promises are the same.
        let moved = unsafe { System.realloc(block, layout, size) };
        if !moved.is_null() {
            TAKEN.fetch_add(size.wrapping_sub(layout.size()), Relaxed);
        }
        moved
    }
}
