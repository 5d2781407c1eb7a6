//! The command's allocator. Every block passes through it, so it is where `--max-memory` is made to hold.

mod footprint;
#[cfg(target_os = "linux")]
mod huge_pages;

use std::alloc::{GlobalAlloc, Layout, System};

pub use footprint::limit;

/// The allocator of the `gridlang` binary, and no part of the library's interface.
pub struct Allocator;

/// What a block takes of the system's heap, with the record that goes before it.
fn heap_bytes(size: usize) -> usize {
    (size + size_of::<usize>()).next_multiple_of(16).max(32)
}

/// Counts the block that `make` gives, unless that is null.
#[inline]
fn counted(bytes: usize, make: impl FnOnce() -> *mut u8) -> *mut u8 {
    footprint::take(bytes);
    let block = make();
    if block.is_null() {
        footprint::give_back(bytes);
    }
    block
}

/// Counts the change in a block that `resize` makes, unless that gives null.
#[inline]
fn recounted(old_bytes: usize, new_bytes: usize, resize: impl FnOnce() -> *mut u8) -> *mut u8 {
    let block = counted(new_bytes.saturating_sub(old_bytes), resize);
    if new_bytes < old_bytes && !block.is_null() {
        footprint::give_back(old_bytes - new_bytes);
    }
    block
}

// SAFETY: a block's layout alone tells whether it is a mapping or the system's, so each is resized and freed by
// whichever made it. Mappings are aligned to a page and hold at least the size that was asked for.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        #[cfg(target_os = "linux")]
        if huge_pages::suit(layout) {
            let size = layout.size();
            return counted(heap_bytes(size), || huge_pages::reuse(size).unwrap_or_else(|| huge_pages::map(size)));
        }
        // SAFETY: the caller's promises are passed on.
        counted(heap_bytes(layout.size()), || unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        #[cfg(target_os = "linux")]
        if huge_pages::suit(layout) {
            let size = layout.size();
            return counted(heap_bytes(size), || {
                let Some(block) = huge_pages::reuse(size) else { return huge_pages::map(size) };
                // SAFETY: the block holds this size, and nothing else uses it.
                unsafe { block.write_bytes(0, size) };
                block
            });
        }
        // SAFETY: the caller's promises are passed on.
        counted(heap_bytes(layout.size()), || unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        footprint::give_back(heap_bytes(layout.size()));
        #[cfg(target_os = "linux")]
        if huge_pages::suit(layout) {
            // SAFETY: the block was made with this layout, so it is a mapping of this size.
            return unsafe { huge_pages::unmap(block, layout.size()) };
        }
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let old_bytes = heap_bytes(layout.size());
        let new_bytes = heap_bytes(size);
        // SAFETY: the caller promises a live block of this layout and a size that makes a valid one. A fresh block is
        // a different one, and the copy does not go past the end of either.
        #[cfg(target_os = "linux")]
        unsafe {
            let resized = Layout::from_size_align_unchecked(size, layout.align());
            if huge_pages::suit(layout) && huge_pages::suit(resized) {
                return recounted(old_bytes, new_bytes, || huge_pages::remap(block, layout.size(), size));
            }
            if huge_pages::suit(layout) || huge_pages::suit(resized) {
                let fresh = self.alloc(resized);
                if !fresh.is_null() {
                    fresh.copy_from_nonoverlapping(block, size.min(layout.size()));
                    self.dealloc(block, layout);
                }
                return fresh;
            }
        }
        // SAFETY: the caller's promises are passed on.
        recounted(old_bytes, new_bytes, || unsafe { System.realloc(block, layout, size) })
    }
}

#[cfg(test)]
mod tests {
    use std::alloc::{GlobalAlloc, Layout};

    use super::Allocator;

    #[test]
    fn a_block_keeps_its_contents_through_every_kind_of_resize() {
        let sizes = [100, (384 << 10) - 1, 384 << 10, 2 << 20, (2 << 20) + 1, (6 << 20) + (384 << 10)];
        for (from, to) in sizes.into_iter().flat_map(|from| sizes.map(|to| (from, to))) {
            let layout = |size| Layout::from_size_align(size, 8).unwrap();
            let last = from.min(to) - 1;
            // SAFETY: the block is used within its size, and is resized and freed with the layout that it has.
            unsafe {
                let block = Allocator.alloc_zeroed(layout(from));
                assert_eq!([*block, *block.add(from - 1)], [0, 0]);
                *block = 1;
                *block.add(last) = 2;
                let block = Allocator.realloc(block, layout(from), to);
                assert_eq!([*block, *block.add(last)], [1, 2]);
                block.write_bytes(3, to);
                Allocator.dealloc(block, layout(to));
            }
        }
    }
}
