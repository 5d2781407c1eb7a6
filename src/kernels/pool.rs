//! Threads that help with a task while its caller works on it too.
//!
//! A round of a cellular rule takes some tens of microseconds, about as long as waking a thread. General pools put idle
//! threads to sleep at once and make the caller wait for each job it handed out, which made two threads slower than
//! one. Here helpers stay awake for a moment, and the caller never waits for one that has not started.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, PoisonError, RwLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// How long a thread keeps looking before it sleeps.
const PATIENCE: Duration = Duration::from_micros(500);

type Task<'a> = &'a (dyn Fn(usize) + Sync);

#[derive(Default)]
struct Shared {
    /// Helpers hold the lock for reading while they work, so taking it for writing waits for just those.
    task: RwLock<Option<Task<'static>>>,
    /// How many tasks have been offered.
    offered: AtomicUsize,
    closed: AtomicBool,
}

pub struct Pool {
    shared: Arc<Shared>,
    helpers: Vec<JoinHandle<()>>,
}

impl Pool {
    /// With up to this many helpers, and fewer if the system refuses some.
    pub fn new(helpers: usize) -> Self {
        let shared = Arc::new(Shared::default());
        let start = |number: usize| {
            let shared = shared.clone();
            thread::Builder::new().spawn(move || shared.help(number)).ok().inspect(send_elsewhere)
        };
        let helpers = (1..=helpers).map_while(start).collect();
        Self { shared, helpers }
    }

    pub fn processors() -> usize {
        thread::available_parallelism().map_or(1, usize::from)
    }

    /// The caller included.
    pub fn threads(&self) -> usize {
        self.helpers.len() + 1
    }

    /// Calls `task(0)`. Until that returns, each of the first `helpers` may also call it, with its own number.
    pub fn share(&self, helpers: usize, task: Task<'_>) {
        struct Withdrawal<'a>(&'a Shared);
        impl Drop for Withdrawal<'_> {
            fn drop(&mut self) {
                self.0.set_task(None);
            }
        }
        let _withdrawal = Withdrawal(&self.shared);
        // SAFETY: helpers use the task only while they hold the lock, and `_withdrawal` takes it away under that lock
        // before this function returns or unwinds.
        self.shared.set_task(Some(unsafe { std::mem::transmute::<Task<'_>, Task<'static>>(task) }));
        self.announce(helpers);
        task(0);
    }

    fn announce(&self, helpers: usize) {
        self.shared.offered.fetch_add(1, Ordering::Release);
        self.helpers.iter().take(helpers).for_each(|helper| helper.thread().unpark());
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.shared.closed.store(true, Ordering::Relaxed);
        self.announce(usize::MAX);
    }
}

impl Shared {
    fn set_task(&self, task: Option<Task<'static>>) {
        let lock = look_for(|| self.task.try_write().ok());
        *lock.unwrap_or_else(|| self.task.write().unwrap_or_else(PoisonError::into_inner)) = task;
    }

    fn help(&self, number: usize) {
        let mut seen = 0;
        loop {
            let Some(offered) = look_for(|| Some(self.offered.load(Ordering::Acquire)).filter(|&now| now != seen))
            else {
                thread::park();
                continue;
            };
            if self.closed.load(Ordering::Relaxed) {
                return;
            }
            seen = offered;
            if let Ok(Some(task)) = self.task.try_read().as_deref() {
                task(number);
            }
        }
    }
}

/// Yields between looks, since the thread that is waited for may share this one's processor.
fn look_for<T>(mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let mut start = None;
    loop {
        let found = look();
        if found.is_some() || start.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
            return found;
        }
        thread::yield_now();
    }
}

/// Linux may queue a new thread behind its parent and leave it there for milliseconds, though another processor is
/// idle. Barring it from this processor for an instant moves it at once.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn send_elsewhere(helper: &JoinHandle<()>) {
    let (thread, size) = (std::os::unix::thread::JoinHandleExt::as_pthread_t(helper), size_of::<libc::cpu_set_t>());
    // SAFETY: the handle keeps the thread's id valid, all zeros is an empty set, and each call is given the set's size.
    // The processor's number is checked against that size. A call that fails changes nothing.
    unsafe {
        let (mut allowed, here) = (std::mem::zeroed(), libc::sched_getcpu() as usize);
        if here < 8 * size && libc::sched_getaffinity(0, size, &raw mut allowed) == 0 {
            let mut others = allowed;
            libc::CPU_CLR(here, &mut others);
            libc::pthread_setaffinity_np(thread, size, &raw const others);
            libc::pthread_setaffinity_np(thread, size, &raw const allowed);
        }
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn send_elsewhere(_: &JoinHandle<()>) {}
