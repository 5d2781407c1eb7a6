//! Runs the user's command on one input.

use std::ffi::OsString;
use std::io::{self, PipeReader, Read, Write};
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use super::process_group::ProcessGroup;
use crate::generate::Example;
use crate::judge::{Answer, Capped};

/// How much of the end of its standard error is kept, which is where a crash is described.
const ERROR_BYTES: usize = 4 << 10;
/// How long its pipes may stay open once it has been ended. Only a process that left its group can keep them so.
const PIPE_GRACE: Duration = Duration::from_secs(1);

pub struct Solution {
    /// The executable and its arguments.
    pub command: Vec<OsString>,
    pub time_limit: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symptom {
    WrongAnswer,
    Crash(ExitStatus),
    TimeOut,
    /// It printed far more than the answer.
    Flood,
}

pub struct Failure {
    pub symptom: Symptom,
    pub printed: Answer,
    /// The end of its standard error.
    pub errors: String,
    pub read_input: bool,
}

impl Solution {
    /// An error means that the command could not be run at all.
    pub fn judge(&self, example: &Example) -> io::Result<Option<Failure>> {
        let expected = Answer::new(&example.answer);
        let ((input, mut feed), (mut output, output_end), (errors, errors_end)) =
            (io::pipe()?, io::pipe()?, io::pipe()?);
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).stdin(input.try_clone()?).stdout(output_end).stderr(errors_end);
        let mut processes = ProcessGroup::spawn(command)?;

        let (text, mut capped) = (example.input.clone(), Capped::for_answer(&expected));
        in_background(move || feed.write_all(text.as_bytes()))?;
        let errors = in_background(move || tail(errors))?;
        // A flood ends the copying, and so closes the pipe on the command.
        let printing = in_background(move || (io::copy(&mut output, &mut capped), capped).1)?;

        let deadline = Instant::now() + self.time_limit;
        let (mut printed, mut pause) = (None::<Capped>, Duration::from_micros(50));
        let status = loop {
            let status = processes.try_wait()?;
            if status.is_some()
                || Instant::now() >= deadline
                || printed.as_ref().is_some_and(|printed| printed.overflowed)
            {
                break status;
            }
            // Most commands close their output by ending, so that is waited for and the rest is polled.
            if printed.is_none() {
                printed = printing.recv_timeout(Duration::from_millis(10)).ok();
            } else {
                thread::sleep(pause);
                pause = Duration::from_millis(10).min(2 * pause);
            }
        };
        drop(processes);

        let printed = printed.or_else(|| printing.recv_timeout(PIPE_GRACE).ok());
        let answer = Answer::new(printed.as_ref().map_or(&[], |printed| &printed.bytes));
        let symptom = match status {
            _ if printed.as_ref().is_some_and(|printed| printed.overflowed) => Symptom::Flood,
            Some(status) if !status.success() => Symptom::Crash(status),
            Some(_) if answer == expected => return Ok(None),
            Some(_) if printed.is_some() => Symptom::WrongAnswer,
            _ => Symptom::TimeOut,
        };
        let unread = io::copy(&mut &input, &mut io::sink())?;
        let errors = errors.recv_timeout(PIPE_GRACE).unwrap_or_default();
        Ok(Some(Failure {
            symptom,
            printed: answer,
            errors,
            read_input: unread == 0 || unread < example.input.len() as u64,
        }))
    }
}

fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<Receiver<T>> {
    let (sender, result) = mpsc::channel();
    thread::Builder::new().spawn(move || drop(sender.send(work())))?;
    Ok(result)
}

fn tail(mut pipe: PipeReader) -> String {
    let (mut kept, mut piece) = (Vec::new(), [0; ERROR_BYTES]);
    while let Ok(length @ 1..) = pipe.read(&mut piece) {
        kept.extend_from_slice(&piece[..length]);
        kept.drain(..kept.len().saturating_sub(ERROR_BYTES));
    }
    String::from_utf8_lossy(&kept).into_owned()
}
