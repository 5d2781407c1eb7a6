//! Sharing a kernel's work among threads. The pool starts only when a job is large enough to repay it.

use std::cell::OnceCell;
use std::sync::{Mutex, PoisonError};

use super::pool::Pool;
use crate::budget::{Budget, Cancellation};

/// More would only contend for memory.
const MAX_THREADS: usize = 64;

pub struct Threads {
    /// `None` for as many as the machine has.
    wanted: Option<usize>,
    pool: OnceCell<Pool>,
}

impl Threads {
    pub fn new(wanted: Option<usize>) -> Self {
        Self { wanted, pool: OnceCell::new() }
    }

    /// Into how many parts to cut some work, so that each has at least `least` of it.
    pub fn parts(&self, work: usize, least: usize) -> usize {
        if work < 2 * least { 1 } else { self.pool().threads().min(work / least) }
    }

    fn pool(&self) -> &Pool {
        self.pool.get_or_init(|| Pool::new(self.wanted.unwrap_or_else(Pool::processors).clamp(1, MAX_THREADS) - 1))
    }

    /// Does the parts side by side, each on an equal share of the budget, and gives their results in order.
    /// A result that holds a `Buffer` would escape that share, so parts write into the caller's buffers instead.
    pub fn map<P: Send, R: Send>(&self, parts: Vec<P>, work: impl Fn(P) -> R + Sync) -> Vec<R> {
        if parts.len() <= 1 {
            return parts.into_iter().map(work).collect();
        }
        let budget = Budget { bytes: Budget::current().bytes / parts.len(), ..Budget::current() };
        let cancellation = Cancellation::watched();
        let slots: Vec<Mutex<(Option<P>, Option<R>)>> =
            parts.into_iter().map(|part| (Some(part), None).into()).collect();
        // A thread has the same parts each time, which are then still in its cache. Once they are done it takes what
        // the others have not, from the far end, so that a thread which is held up delays nobody for long.
        let threads = self.pool().threads().min(slots.len());
        self.pool().share(threads - 1, &|thread| {
            let first = |thread: usize| slots.len() * thread.min(threads) / threads;
            for slot in slots[first(thread)..first(thread + 1)].iter().chain(slots.iter().rev()) {
                if let Ok(mut slot) = slot.try_lock()
                    && let Some(part) = slot.0.take()
                {
                    slot.1 = Some(Cancellation::watch(cancellation.as_ref(), || budget.apply(|| work(part))));
                }
            }
        });
        let results = slots.into_iter().map(|slot| slot.into_inner().unwrap_or_else(PoisonError::into_inner).1);
        results.map(|result| result.expect("some thread did each part")).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Threads;

    #[test]
    #[cfg(feature = "host")]
    fn a_helper_sees_its_callers_cancellation_and_forgets_it_afterwards() {
        use crate::budget::{Cancellation, Exhausted, spend};

        let threads = Threads::new(Some(2));
        // Neither part can finish until the other has started, so a helper must take one.
        let both = std::sync::Barrier::new(2);
        let work = |()| {
            both.wait();
            spend(usize::MAX)
        };
        let cancellation = Cancellation::new();
        cancellation.cancel();
        let cancelled = Cancellation::watch(Some(&cancellation), || threads.map(vec![(); 2], work));
        assert_eq!(cancelled, [Err(Exhausted::Cancelled); 2]);
        assert_eq!(threads.map(vec![(); 2], work), [Ok(()); 2]);
    }

    #[test]
    fn every_part_is_done_once_whatever_the_number_of_threads() {
        for threads in [1, 2, 5].map(|count| Threads::new(Some(count))) {
            for parts in (0..8).cycle().take(2000) {
                let mut counts = vec![0; parts];
                let doubled = threads.map(counts.iter_mut().zip(0..).collect(), |(count, place)| {
                    *count += 1;
                    2 * place
                });
                assert_eq!((counts, doubled), (vec![1; parts], (0..2 * parts).step_by(2).collect()));
            }
        }
    }
}
