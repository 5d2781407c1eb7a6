//! Registers of one kind, side by side in one allocation.

use super::LINE_BYTES;

pub struct Bank<'a, T> {
    store: &'a mut [T],
    /// The items from one register to the next.
    pitch: usize,
    /// The items of each register that the current batch uses.
    length: usize,
}

/// Every register but the one being written.
pub struct Others<'a, T> {
    before: &'a [T],
    after: &'a [T],
    pitch: usize,
    length: usize,
}

fn lead<T>(store: &[T]) -> usize {
    store.as_ptr().addr().wrapping_neg() % LINE_BYTES / size_of::<T>()
}

/// The part of a store that a bank's registers start from.
#[inline]
pub fn aligned<T>(store: &[T]) -> &[T] {
    &store[lead(store)..]
}

impl<'a, T> Bank<'a, T> {
    #[inline]
    pub fn new(store: &'a mut [T], pitch: usize, length: usize) -> Self {
        let lead = lead(store).min(store.len());
        Self { store: &mut store[lead..], pitch, length }
    }

    #[inline(always)]
    pub fn get(&self, register: usize) -> &[T] {
        &self.store[register * self.pitch..][..self.length]
    }

    #[inline(always)]
    pub fn split(&mut self, output: usize) -> (&mut [T], Others<'_, T>) {
        let (before, rest) = self.store.split_at_mut(output * self.pitch);
        let (output, after) = rest.split_at_mut(self.pitch);
        (&mut output[..self.length], Others { before, after, pitch: self.pitch, length: self.length })
    }

    #[inline]
    pub fn several<const N: usize>(&mut self, outputs: [usize; N]) -> [&mut [T]; N] {
        let ranges = outputs.map(|output| output * self.pitch..output * self.pitch + self.length);
        self.store.get_disjoint_mut(ranges).expect("an instruction's outputs are distinct")
    }
}

impl<'a, T> Others<'a, T> {
    #[inline(always)]
    pub fn get(&self, register: usize) -> &'a [T] {
        let start = register * self.pitch;
        match start.checked_sub(self.before.len() + self.pitch) {
            Some(start) => &self.after[start..][..self.length],
            None => &self.before[start..][..self.length],
        }
    }
}
