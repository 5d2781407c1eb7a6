//! The only place where the core learns the time.

use std::ops::Add;
use std::sync::OnceLock;
use std::time::Duration;

static GIVEN_CLOCK: OnceLock<fn() -> Duration> = OnceLock::new();

/// Gives a build without the feature `host` a clock, for timeouts and profiles. `now` tells the time since any fixed
/// moment, as a browser's `performance.now()` does. Only the first call counts, and with `host` the system's clock is
/// used regardless.
pub fn set_clock(now: fn() -> Duration) {
    GIVEN_CLOCK.get_or_init(|| now);
}

/// Whether time passes. Where it does not, every [`Timestamp`] is the same.
pub fn exists() -> bool {
    cfg!(feature = "host") || GIVEN_CLOCK.get().is_some()
}

/// A reading of the clock. It stands in for `Instant`, which panics in a browser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timestamp(Duration);

impl Timestamp {
    #[cfg(feature = "host")]
    pub fn now() -> Self {
        static START: OnceLock<std::time::Instant> = OnceLock::new();
        Self(START.get_or_init(std::time::Instant::now).elapsed())
    }

    #[cfg(not(feature = "host"))]
    pub fn now() -> Self {
        Self(GIVEN_CLOCK.get().map_or(Duration::ZERO, |now| now()))
    }

    pub fn elapsed(self) -> Duration {
        Self::now().0.saturating_sub(self.0)
    }
}

/// A sum too large to hold is a time that never comes.
impl Add<Duration> for Timestamp {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        Self(self.0.saturating_add(duration))
    }
}
