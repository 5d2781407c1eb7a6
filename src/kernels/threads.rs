//! Sharing a kernel's work among threads. The pool starts only when a job is large enough to repay it.

use std::cell::OnceCell;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::budget::Budget;

/// More would only contend for memory.
const MAX_THREADS: usize = 64;
/// How often the calling thread looks for the others to finish before it sleeps. Waking costs tens of microseconds,
/// which is as long as a whole round of a cellular rule on a large grid.
const SPINS_BEFORE_SLEEP: usize = 1 << 12;

pub struct Threads {
    /// `None` for as many as the machine has.
    wanted: Option<usize>,
    /// The threads besides the caller's; `None` if there are none, or if the system refused them.
    pool: OnceCell<Option<ThreadPool>>,
}

impl Threads {
    pub fn new(wanted: Option<usize>) -> Self {
        Self { wanted, pool: OnceCell::new() }
    }

    /// Into how many parts to cut some work, so that each has at least `least` of it.
    pub fn parts(&self, work: usize, least: usize) -> usize {
        if work < 2 * least {
            return 1;
        }
        self.pool().map_or(1, |pool| (pool.current_num_threads() + 1).min(work / least))
    }

    fn pool(&self) -> Option<&ThreadPool> {
        let start = || {
            let count = self.wanted.or_else(|| Some(std::thread::available_parallelism().ok()?.get()))?;
            (count > 1).then(|| ThreadPoolBuilder::new().num_threads(count.min(MAX_THREADS) - 1).build().ok())?
        };
        self.pool.get_or_init(start).as_ref()
    }

    /// Does the parts side by side, each on an equal share of the budget, and gives their results in order.
    /// A result that holds a `Buffer` would escape that share, so parts write into the caller's buffers instead.
    pub fn map<P: Send, R: Send>(&self, mut parts: Vec<P>, work: impl Fn(P) -> R + Sync) -> Vec<R> {
        let Some(pool) = (parts.len() > 1).then(|| self.pool()).flatten() else {
            return parts.into_iter().map(work).collect();
        };
        let budget = Budget { bytes: Budget::current().bytes / parts.len(), ..Budget::current() };
        let mut results: Vec<Option<R>> = parts.iter().map(|_| None).collect();
        let (own_part, unfinished) = (parts.remove(0), AtomicUsize::new(parts.len()));
        let (own_result, other_results) = results.split_at_mut(1);
        let (work, unfinished) = (&work, &unfinished);
        pool.in_place_scope(|scope| {
            for (part, result) in parts.into_iter().zip(other_results) {
                scope.spawn(move |_| {
                    *result = Some(budget.apply(|| work(part)));
                    unfinished.fetch_sub(1, Ordering::Relaxed);
                });
            }
            own_result[0] = Some(budget.apply(|| work(own_part)));
            for _ in (0..SPINS_BEFORE_SLEEP).take_while(|_| unfinished.load(Ordering::Relaxed) > 0) {
                std::hint::spin_loop();
            }
        });
        results.into_iter().flatten().collect()
    }
}
