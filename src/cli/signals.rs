//! Ctrl-C and the other signals that end the process. They still do, once its loose ends are tied up.
//!
//! The handlers do that work themselves, since a thread to wait for signals would add to the start of every run.

use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};

use signal_hook::SigId;
use signal_hook::consts::{SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::low_level::{emulate_default_handler, register, unregister};

use super::ending;

/// How long output that nobody takes may put off the end.
const GRACE_SECONDS: u32 = 1;

/// The signal that the process is to end by, or 0.
static PENDING: AtomicI32 = AtomicI32::new(0);
static HANDLERS: Mutex<Vec<SigId>> = Mutex::new(Vec::new());

/// Called before there are loose ends. A signal that is being ignored, as under `nohup`, stays so.
pub fn catch() {
    let mut handlers = HANDLERS.lock().unwrap_or_else(PoisonError::into_inner);
    if !handlers.is_empty() {
        return;
    }
    for signal in [SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
        if !is_ignored(signal) {
            // SAFETY: the handler waits for no lock, allocates nothing, and makes only calls that are safe in one.
            handlers.extend(unsafe { register(signal, move || handle(signal)) }.ok());
        }
    }
}

/// Leaves the signals to other handlers, which must then end the process themselves.
pub fn hand_over() {
    for handler in HANDLERS.lock().unwrap_or_else(PoisonError::into_inner).drain(..) {
        unregister(handler);
    }
}

/// Ends the process if a signal has come, unless the loose ends are being changed. Whoever does that calls this next.
#[inline]
pub fn obey_pending() {
    let signal = PENDING.load(SeqCst);
    if signal != 0
        && let Some(_ends) = ending::tie_up()
    {
        let _ = emulate_default_handler(signal);
    }
}

fn handle(signal: libc::c_int) {
    match PENDING.compare_exchange(0, signal, SeqCst, SeqCst) {
        Ok(_) => {
            // SAFETY: it only sets a timer.
            unsafe { libc::alarm(GRACE_SECONDS) };
            obey_pending();
        }
        Err(first) if signal == SIGALRM => _ = emulate_default_handler(first),
        // `timeout` sends its signal twice, which must not cut the output short.
        Err(_) => {}
    }
}

fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid structure, and without a new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
