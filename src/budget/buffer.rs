//! A vector that counts against the run's memory and reports, rather than aborts, when it cannot grow.

use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;

use super::{Exhausted, return_bytes, take_bytes};

/// Counted for each allocation besides its items: the allocator's own records and the shared value that holds the
/// buffer, which are most of what a list of short texts or small regions takes.
const OVERHEAD_BYTES: usize = 128;

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Buffer<T>(Vec<T>);

impl<T> Buffer<T> {
    #[inline]
    fn bytes_for(capacity: usize) -> usize {
        if capacity == 0 { 0 } else { capacity.saturating_mul(size_of::<T>()).saturating_add(OVERHEAD_BYTES) }
    }

    pub const fn new() -> Self {
        Self(Vec::new())
    }

    pub fn with_capacity(capacity: usize) -> Result<Self, Exhausted> {
        let mut buffer = Self::new();
        buffer.grow_to(capacity)?;
        Ok(buffer)
    }

    pub fn collect(items: impl IntoIterator<Item = T>) -> Result<Self, Exhausted> {
        let mut items = items.into_iter();
        let mut buffer = Self::with_capacity(items.size_hint().0)?;
        items.try_for_each(|item| buffer.push(item))?;
        Ok(buffer)
    }

    /// Makes room for `more` items, at least doubling if it must grow.
    #[inline]
    pub fn reserve(&mut self, more: usize) -> Result<(), Exhausted> {
        if self.0.capacity() - self.0.len() >= more {
            return Ok(());
        }
        self.grow_to(self.0.len().saturating_add(more).max(self.0.capacity().saturating_mul(2)).max(4))
    }

    /// Makes room for `capacity` items in all, and no more.
    #[cold]
    pub fn grow_to(&mut self, capacity: usize) -> Result<(), Exhausted> {
        let bytes = Self::bytes_for(capacity).saturating_sub(Self::bytes_for(self.0.capacity()));
        if bytes == 0 {
            return Ok(());
        }
        take_bytes(bytes)?;
        if self.0.try_reserve_exact(capacity - self.0.len()).is_err() {
            return_bytes(bytes);
            return Err(Exhausted::Memory(bytes));
        }
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, item: T) -> Result<(), Exhausted> {
        self.reserve(1)?;
        self.0.push(item);
        Ok(())
    }

    #[inline]
    pub fn extend(&mut self, items: impl ExactSizeIterator<Item = T>) -> Result<(), Exhausted> {
        self.reserve(items.len())?;
        self.0.extend(items);
        Ok(())
    }

    /// Adds an item that [`Self::reserve`] has made room for, where a failure could not be passed on.
    #[inline(always)]
    pub fn push_reserved(&mut self, item: T) {
        debug_assert!(self.0.len() < self.0.capacity());
        self.0.push(item);
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.0.pop()
    }

    /// Where its items start, and how many fit there.
    #[cfg(feature = "machine-code")]
    pub fn room(&mut self) -> (*mut T, usize) {
        (self.0.as_mut_ptr(), self.0.capacity())
    }

    /// # Safety
    /// So many items must have been written to its room.
    #[cfg(feature = "machine-code")]
    pub unsafe fn set_length(&mut self, length: usize) {
        // SAFETY: the caller has written them.
        unsafe { self.0.set_len(length) };
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }

    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.0.retain(keep);
    }

    pub fn dedup_by(&mut self, merge: impl FnMut(&mut T, &mut T) -> bool) {
        self.0.dedup_by(merge);
    }
}

impl<T: Clone> Buffer<T> {
    pub fn filled(item: T, length: usize) -> Result<Self, Exhausted> {
        let mut buffer = Self::with_capacity(length)?;
        buffer.0.resize(length, item);
        Ok(buffer)
    }

    pub fn copied(items: &[T]) -> Result<Self, Exhausted> {
        let mut buffer = Self::with_capacity(items.len())?;
        buffer.0.extend_from_slice(items);
        Ok(buffer)
    }

    #[inline]
    pub fn extend_from_slice(&mut self, items: &[T]) -> Result<(), Exhausted> {
        self.reserve(items.len())?;
        self.0.extend_from_slice(items);
        Ok(())
    }

    #[inline]
    pub fn resize(&mut self, length: usize, item: T) -> Result<(), Exhausted> {
        self.reserve(length.saturating_sub(self.0.len()))?;
        self.0.resize(length, item);
        Ok(())
    }
}

impl<T: Zeroable> Buffer<T> {
    /// Large ones come from the system untouched, so they cost only the pages that get used.
    pub fn zeroed(length: usize) -> Result<Self, Exhausted> {
        let bytes = Self::bytes_for(length);
        take_bytes(bytes)?;
        bytemuck::try_zeroed_vec(length).map(Self).map_err(|()| {
            return_bytes(bytes);
            Exhausted::Memory(bytes)
        })
    }
}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        return_bytes(Self::bytes_for(self.0.capacity()));
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}
