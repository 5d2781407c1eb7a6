//! Tells the user where a long run is.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::console;
use crate::Options;
use crate::engine::Progress;
use crate::lines::Lines;

/// A run that ends within this time shows nothing.
const PATIENCE: Duration = Duration::from_millis(1500);
const REFRESH: Duration = Duration::from_millis(200);

/// Calls `run`, and meanwhile shows its progress through the program's text.
pub fn watch<T>(text: &str, options: Options, run: impl FnOnce(&Options) -> T) -> T {
    let progress = Arc::new(Progress::default());
    let options = options.progress(Arc::clone(&progress));
    let (running, ended) = mpsc::channel::<()>();
    let report = move || {
        let (start, lines, mut wait) = (Instant::now(), Lines::new(text), PATIENCE);
        while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
            let round = match progress.round() {
                Some((round, Some(rounds))) => format!(", round {round} of {rounds}"),
                Some((round, None)) => format!(", round {round}"),
                None => String::new(),
            };
            let (seconds, line) = (start.elapsed().as_secs(), lines.line_of(progress.statement()) + 1);
            console::progress(format_args!("running for {seconds} s: line {line}{round}"));
            wait = REFRESH;
        }
        console::progress("");
    };
    thread::scope(|scope| {
        // Without a thread to spare, the run goes on unwatched.
        let _ = thread::Builder::new().spawn_scoped(scope, report);
        let _running = running;
        run(&options)
    })
}
