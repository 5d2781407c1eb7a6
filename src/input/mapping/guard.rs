//! Turns the SIGBUS of a mapped file that was shortened into zeros and a flag.
//!
//! signal-hook cannot serve here: it also calls the handler that came before, and Rust's own then ends the process.

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::{mem, ptr};

/// A reader holds two maps at most. One that finds no slot free copies its file instead.
static SLOTS: [Slot; 16] = [const { Slot::new() }; 16];
/// What SIGBUS did before, or `None` if the handler could not be installed.
static PREVIOUS: OnceLock<Option<libc::sigaction>> = OnceLock::new();

/// Whole pages. A start of 0 marks a free slot.
struct Slot {
    start: AtomicUsize,
    length: AtomicUsize,
    caught: AtomicBool,
}

impl Slot {
    const fn new() -> Self {
        Self { start: AtomicUsize::new(0), length: AtomicUsize::new(0), caught: AtomicBool::new(false) }
    }
}

pub struct Guard(&'static Slot);

impl Guard {
    /// The bytes must be all of one map, which must outlive the guard.
    pub fn over(map: &[u8]) -> Option<Self> {
        PREVIOUS.get_or_init(install).as_ref()?;
        // SAFETY: it only asks for a constant of the system.
        let page = usize::try_from(unsafe { libc::sysconf(libc::_SC_PAGESIZE) }).ok()?;
        let address = map.as_ptr() as usize;
        let start = address - address % page;
        let slot = SLOTS.iter().find(|slot| slot.start.compare_exchange(0, start, SeqCst, SeqCst).is_ok())?;
        slot.caught.store(false, SeqCst);
        slot.length.store((address + map.len()).next_multiple_of(page) - start, SeqCst);
        Some(Self(slot))
    }

    pub fn has_caught(&self) -> bool {
        self.0.caught.load(SeqCst)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        self.0.length.store(0, SeqCst);
        self.0.start.store(0, SeqCst);
    }
}

fn install() -> Option<libc::sigaction> {
    // SAFETY: zeros are a valid `sigaction`, and the handler has the signature that `SA_SIGINFO` calls for.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = handle as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        let mut previous = mem::zeroed();
        (libc::sigaction(libc::SIGBUS, &action, &mut previous) == 0).then_some(previous)
    }
}

extern "C" fn handle(signal: c_int, information: *mut libc::siginfo_t, _: *mut c_void) {
    // SAFETY: the system passes a valid record, which for SIGBUS holds an address.
    let address = unsafe { (*information).si_addr() } as usize;
    for slot in &SLOTS {
        let start = slot.start.load(SeqCst);
        let length = slot.length.load(SeqCst);
        if address.wrapping_sub(start) < length {
            slot.caught.store(true, SeqCst);
            let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANON;
            // SAFETY: these pages are one map that is still in use, and only read. It is unmapped as before.
            if unsafe { libc::mmap(start as *mut c_void, length, libc::PROT_READ, flags, -1, 0) } != libc::MAP_FAILED {
                return;
            }
        }
    }
    // The fault is not ours. The instruction runs again, and meets whatever would have happened without us.
    // SAFETY: both calls are allowed in a handler, and the action is one that the system gave.
    unsafe {
        match PREVIOUS.get() {
            Some(Some(previous)) => _ = libc::sigaction(signal, previous, ptr::null_mut()),
            _ => _ = libc::signal(signal, libc::SIG_DFL),
        }
    }
}
