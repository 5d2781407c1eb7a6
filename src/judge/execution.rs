//! One run of a user's command, within limits on its time and its output.

use std::io::{self, PipeReader, Read};
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use super::Capped;
use super::process_group::{ProcessGroup, Stopwatch};

/// How much of the end of its standard error is kept, which is where a crash is described.
const ERROR_BYTES: usize = 4 << 10;
/// How long its pipes may stay open once it has been ended. Only a process that left its group can keep them so.
const PIPE_GRACE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
    /// It printed more than there was room for.
    Flooded,
}

pub struct Execution {
    pub ending: Ending,
    pub output: Vec<u8>,
    errors: Receiver<String>,
}

impl Execution {
    /// The command's standard input is the caller's to set. An error means that it could not be run at all.
    pub fn run(mut command: Command, time_limit: Duration, mut room: Capped) -> io::Result<Self> {
        let (mut output, output_end) = io::pipe()?;
        let (errors, errors_end) = io::pipe()?;
        command.stdout(output_end).stderr(errors_end);
        let mut processes = ProcessGroup::spawn(command)?;
        let stopwatch = Stopwatch::start();

        let errors = in_background(move || tail(errors))?;
        let printing = in_background(move || {
            // A flood ends the copying, and so closes the pipe on the command.
            let _ = io::copy(&mut output, &mut room);
            room
        })?;

        let mut printed: Option<Capped> = None;
        let mut pause = Duration::from_micros(50);
        let status = loop {
            let status = processes.try_wait()?;
            let has_flooded = printed.as_ref().is_some_and(|printed| printed.overflowed);
            if status.is_some() || has_flooded || stopwatch.elapsed() >= time_limit {
                break status;
            }
            // Most commands close their output by ending, so that is waited for and the rest is polled.
            if printed.is_none() {
                printed = printing.recv_timeout(LONGEST_PAUSE).ok();
            } else {
                thread::sleep(pause);
                pause = LONGEST_PAUSE.min(2 * pause);
            }
        };
        drop(processes);

        let printed = printed.or_else(|| printing.recv_timeout(PIPE_GRACE).ok());
        let ending = match (status, &printed) {
            (_, Some(printed)) if printed.overflowed => Ending::Flooded,
            (Some(status), _) if printed.is_some() || !status.success() => Ending::Exited(status),
            _ => Ending::TimedOut,
        };
        Ok(Self { ending, output: printed.map_or(Vec::new(), |printed| printed.bytes), errors })
    }

    /// The end of its standard error.
    pub fn errors(self) -> String {
        self.errors.recv_timeout(PIPE_GRACE).unwrap_or_default()
    }
}

fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<Receiver<T>> {
    let (sender, result) = mpsc::channel();
    thread::Builder::new().spawn(move || drop(sender.send(work())))?;
    Ok(result)
}

fn tail(mut pipe: PipeReader) -> String {
    let mut kept = Vec::new();
    let mut piece = [0; ERROR_BYTES];
    while let Ok(length @ 1..) = pipe.read(&mut piece) {
        kept.extend_from_slice(&piece[..length]);
        kept.drain(..kept.len().saturating_sub(ERROR_BYTES));
    }
    String::from_utf8_lossy(&kept).into_owned()
}
