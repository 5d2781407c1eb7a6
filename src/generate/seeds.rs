//! The seeds of a series of inputs.

/// The first seed, and then others that follow from it without end. Two nearby seeds share none of them.
pub struct Seeds {
    first: Option<u64>,
    random: fastrand::Rng,
}

impl Seeds {
    pub fn new(seed: u64) -> Self {
        Self { first: Some(seed), random: fastrand::Rng::with_seed(seed) }
    }

    pub fn next(&mut self) -> u64 {
        self.first.take().unwrap_or_else(|| self.random.u64(..))
    }
}
