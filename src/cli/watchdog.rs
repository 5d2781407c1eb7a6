//! Makes `--timeout` hold while nobody takes the output, when the engine cannot look at the clock.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{process, thread};

use super::ending;
use super::status::Status;
use crate::budget::Exhausted;

/// The time that a run gets, after its own deadline, to stop in good order and say where it was.
const GRACE: Duration = Duration::from_secs(1);
/// The time for the last of the output and for the message, which may be going to the same full pipe.
const LAST_WORDS: Duration = Duration::from_millis(300);

/// Ends the process if it is not dropped in time.
pub struct Watchdog {
    _alive: Sender<()>,
}

impl Watchdog {
    pub fn start(timeout: Duration) -> Self {
        let (alive, dropped) = mpsc::channel();
        // Without a thread to spare, the engine's own deadline still holds.
        let _ = thread::Builder::new().spawn(move || {
            if dropped.recv_timeout(timeout + GRACE) == Err(RecvTimeoutError::Timeout) {
                let _ = thread::Builder::new().spawn(|| ending::abandon(Exhausted::Time));
                thread::sleep(LAST_WORDS);
                process::exit(Status::Fault as i32);
            }
        });
        Self { _alive: alive }
    }
}
