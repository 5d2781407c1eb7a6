//! Ending the process from wherever it is, on a signal or at a limit, with nothing lost and nothing left behind.

use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::Duration;
use std::{process, thread};

use super::status::Status;
use super::waiting::Waiting;
use crate::budget::Exhausted;
use crate::diagnostics::{Diagnostic, Sources};

pub const MOST_HELD_BYTES: usize = 64 << 10;
/// How often, a millisecond apart, to try for the loose ends while another thread has them.
const TRIES: usize = 100;

/// What must be seen to before the process ends. A signal handler may do that, so it allocates nothing.
pub struct LooseEnds {
    /// The first `output_length` bytes were printed, and are not yet written.
    pub output: [u8; MOST_HELD_BYTES],
    pub output_length: usize,
    /// The path of a file that is half written.
    #[cfg(unix)]
    pub temporary: Option<std::ffi::CString>,
}

static LOOSE_ENDS: Mutex<LooseEnds> = Mutex::new(LooseEnds {
    output: [0; MOST_HELD_BYTES],
    output_length: 0,
    #[cfg(unix)]
    temporary: None,
});

/// A signal that comes during the change takes effect after it.
#[inline]
pub fn change<T>(change: impl FnOnce(&mut LooseEnds) -> T) -> T {
    let result = change(&mut LOOSE_ENDS.lock().unwrap_or_else(PoisonError::into_inner));
    #[cfg(unix)]
    super::signals::obey_pending();
    result
}

/// Sees to the loose ends, unless they are being changed. No more can be made while the result is held.
pub fn tie_up() -> Option<MutexGuard<'static, LooseEnds>> {
    let ends = match LOOSE_ENDS.try_lock() {
        Ok(ends) => ends,
        Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
        Err(TryLockError::WouldBlock) => return None,
    };
    #[cfg(unix)]
    if let Some(path) = &ends.temporary {
        // SAFETY: the path is a valid C string.
        unsafe { libc::unlink(path.as_ptr()) };
    }
    // SAFETY: standard output stays open, and is not closed here. Its usual handle has a lock, which may be held.
    #[cfg(unix)]
    let output = &*std::mem::ManuallyDrop::new(unsafe { <std::fs::File as std::os::fd::FromRawFd>::from_raw_fd(1) });
    #[cfg(not(unix))]
    let output = io::stdout();
    let mut output = Waiting(output);
    let _ = output.write_all(&ends.output[..ends.output_length]).and_then(|()| output.flush());
    Some(ends)
}

/// Ends the process at a limit that the run could not stop for by itself, so the message names no place.
pub fn abandon(limit: Exhausted) -> ! {
    let _ends = (0..TRIES).find_map(|_| {
        let ends = tie_up();
        if ends.is_none() {
            thread::sleep(Duration::from_millis(1));
        }
        ends
    });
    let diagnostic: Box<Diagnostic> = limit.into();
    // The run may be stuck holding the console, so this goes around it.
    let _ = Waiting(io::stderr()).write_all(diagnostic.render(&Sources::new("", "")).as_bytes());
    process::exit(Status::of(&diagnostic) as i32)
}
