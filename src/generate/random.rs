//! Random choices that are the same on every platform, because none depends on the size of `usize` or on floats.

#[derive(Clone)]
pub struct Random(fastrand::Rng);

impl Random {
    /// Nearby seeds and streams give unrelated sequences.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mixed = fastrand::Rng::with_seed(seed).u64(..);
        Self(fastrand::Rng::with_seed(fastrand::Rng::with_seed(mixed ^ stream).u64(..)))
    }

    /// Another sequence, unrelated to the rest of this one.
    pub fn fork(&mut self) -> Self {
        Self::new(self.0.u64(..), 0)
    }

    /// Both ends are included.
    pub fn between(&mut self, least: i64, most: i64) -> i64 {
        self.0.i64(least..=most)
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.0.u64(..end as u64) as usize
    }

    pub fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
