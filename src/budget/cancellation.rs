//! Stopping a run from outside it.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Stops the runs that were given it with [`Options::cancellation`](crate::Options::cancellation). Its clones share one
/// state, so another thread can hold one.
///
/// ```
/// use gridlang::{Cancellation, Options, Program};
///
/// let endless = Program::compile("for i in 0 to inf { print i }").unwrap();
/// let cancellation = Cancellation::new();
/// let options = Options::default().cancellation(&cancellation);
/// std::thread::spawn(move || cancellation.cancel());
/// let error = endless.run(std::io::empty(), std::io::sink(), &options).unwrap_err();
/// assert_eq!(error.code(), "E0807");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

thread_local! {
    /// That of the run which this thread works for.
    static WATCHED: RefCell<Option<Cancellation>> = const { RefCell::new(None) };
}

impl Cancellation {
    /// One that is not cancelled yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends each of its runs soon, and any later one at its start. It only sets a flag, and does not wait.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// Runs `work` with this thread watching `cancellation`, and then puts back what it watched before.
    pub(crate) fn watch<T>(cancellation: Option<&Self>, work: impl FnOnce() -> T) -> T {
        struct Restore(Option<Cancellation>);
        impl Drop for Restore {
            fn drop(&mut self) {
                WATCHED.set(self.0.take());
            }
        }
        let _restore = Restore(WATCHED.replace(cancellation.cloned()));
        work()
    }

    /// What this thread watches, for the threads that help it.
    pub(crate) fn watched() -> Option<Self> {
        WATCHED.with_borrow(Clone::clone)
    }

    /// Whether the run that this thread works for is to stop.
    pub(super) fn is_requested() -> bool {
        WATCHED.with_borrow(|watched| watched.as_ref().is_some_and(Self::is_cancelled))
    }
}
