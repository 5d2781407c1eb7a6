//! The memory and time that one run may use.
//!
//! The allowance lives in the running thread, so that kernels need not pass it around and two runs on two threads
//! never share one. Whatever grows with the input is a [`Buffer`], and every long loop calls [`spend`].

mod buffer;
mod cancellation;
pub mod clock;
mod process;

use std::cell::Cell;

pub use buffer::Buffer;
pub use cancellation::Cancellation;
pub use clock::Timestamp;
pub use process::{ask_process, growth, watch_process};

/// The clock is read once in this much work, a unit being about one cell or one word.
const WORK_BETWEEN_CLOCK_READS: usize = 1 << 16;

/// Why a run must stop although its program and input are valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exhausted {
    /// The bytes that were asked for.
    Memory(usize),
    Time,
    Cancelled,
}

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub bytes: usize,
    pub deadline: Option<Timestamp>,
}

thread_local! {
    static BYTES_LEFT: Cell<usize> = const { Cell::new(usize::MAX) };
    static DEADLINE: Cell<Option<Timestamp>> = const { Cell::new(None) };
    static WORK_SINCE_CLOCK_READ: Cell<usize> = const { Cell::new(0) };
    static CELLS_VISITED: Cell<u64> = const { Cell::new(0) };
}

impl Budget {
    /// What this thread has left.
    pub fn current() -> Self {
        Self { bytes: BYTES_LEFT.get(), deadline: DEADLINE.get() }
    }

    /// Whether so many bytes may go to something that only saves time, and leave plenty for what the run needs.
    pub fn can_spare(self, bytes: usize) -> bool {
        bytes <= self.bytes / 4
    }

    /// Runs `work` on this budget, and then puts the thread's own back.
    pub fn apply<T>(self, work: impl FnOnce() -> T) -> T {
        struct Restore(Budget);
        impl Drop for Restore {
            fn drop(&mut self) {
                self.0.install();
            }
        }
        let _restore = Restore(Self::current());
        self.install();
        work()
    }

    fn install(self) {
        BYTES_LEFT.set(self.bytes);
        DEADLINE.set(self.deadline);
    }
}

/// Notes work done, and fails once the deadline has passed or the run is cancelled.
#[inline]
pub fn spend(work: usize) -> Result<(), Exhausted> {
    let since = WORK_SINCE_CLOCK_READ.with(|since| {
        since.set(since.get().saturating_add(work));
        since.get()
    });
    if since < WORK_BETWEEN_CLOCK_READS { Ok(()) } else { read_clock() }
}

/// Notes cells that a kernel looked at. Profiles report the total, and tests of how cost grows assert on it.
#[inline]
pub fn visit(cells: usize) -> Result<(), Exhausted> {
    CELLS_VISITED.with(|visited| visited.set(visited.get().wrapping_add(cells as u64)));
    spend(cells)
}

/// All that this thread has passed to [`visit`].
pub fn cells_visited() -> u64 {
    CELLS_VISITED.get()
}

#[cold]
fn read_clock() -> Result<(), Exhausted> {
    WORK_SINCE_CLOCK_READ.set(0);
    if Cancellation::is_requested() {
        return Err(Exhausted::Cancelled);
    }
    match DEADLINE.get() {
        Some(deadline) if Timestamp::now() >= deadline => Err(Exhausted::Time),
        _ => Ok(()),
    }
}

/// Counts against the run's memory what is held in collections other than a [`Buffer`], until it is dropped.
#[derive(Debug, Default)]
pub struct Claim(usize);

impl Claim {
    pub fn add(&mut self, bytes: usize) -> Result<(), Exhausted> {
        take_bytes(bytes)?;
        self.0 += bytes;
        Ok(())
    }

    /// For one more entry of a hash map, which may be half empty and is held twice while it grows.
    pub fn add_entry<Key, Value>(&mut self) -> Result<(), Exhausted> {
        self.add(3 * size_of::<(Key, Value)>())
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        return_bytes(self.0);
    }
}

fn take_bytes(bytes: usize) -> Result<(), Exhausted> {
    let left = BYTES_LEFT.get().checked_sub(bytes).ok_or(Exhausted::Memory(bytes))?;
    ask_process(bytes)?;
    BYTES_LEFT.set(left);
    Ok(())
}

fn return_bytes(bytes: usize) {
    BYTES_LEFT.set(BYTES_LEFT.get().saturating_add(bytes));
}
