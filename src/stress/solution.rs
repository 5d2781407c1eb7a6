//! Runs the user's command on one input, and judges what it does.

use std::ffi::OsString;
use std::fs::{File, FileTimes};
use std::io::{self, Seek, Write};
use std::process::{Command, ExitStatus};
use std::time::{Duration, SystemTime};

use crate::generate::Example;
use crate::judge::{Answer, Capped, CheckerFailure, Comparison, Ending, Execution, Objection, Question};

pub struct Solution {
    /// The executable and its arguments.
    pub command: Vec<OsString>,
    pub time_limit: Duration,
    pub comparison: Comparison,
}

pub enum Symptom {
    WrongAnswer(Objection),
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

/// Why there is no verdict.
pub enum Hindrance {
    NoInputFile(io::Error),
    NotStarted(io::Error),
    /// With what the solution printed.
    Checker(CheckerFailure, Answer),
}

impl Solution {
    pub fn judge(&self, example: &Example) -> Result<Option<Failure>, Hindrance> {
        let input = InputFile::new(&example.input).map_err(Hindrance::NoInputFile)?;
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).stdin(input.0.try_clone().map_err(Hindrance::NoInputFile)?);
        let room = Capped::for_answer(&example.answer);
        let execution = Execution::run(command, self.time_limit, room).map_err(Hindrance::NotStarted)?;
        let printed = || Answer::new(&execution.output);
        let symptom = match execution.ending {
            Ending::Flooded => Symptom::Flood,
            Ending::TimedOut => Symptom::TimeOut,
            Ending::Exited(status) if !status.success() => Symptom::Crash(status),
            Ending::Exited(_) => {
                match self.comparison.objection(Question::Text(&example.input), &execution.output, &example.answer) {
                    Ok(None) => return Ok(None),
                    Ok(Some(objection)) => Symptom::WrongAnswer(objection),
                    Err(failure) => return Err(Hindrance::Checker(failure, printed())),
                }
            }
        };
        let read_input = example.input.is_empty() || input.was_read().unwrap_or(true);
        Ok(Some(Failure { symptom, printed: printed(), errors: execution.errors(), read_input }))
    }
}

/// A real file, as a judge gives, so that a solution may ask for its size or map it. Having no name, it cannot be left behind.
struct InputFile(File);

impl InputFile {
    fn new(text: &str) -> io::Result<Self> {
        let mut file = tempfile::tempfile()?;
        file.write_all(text.as_bytes())?;
        file.rewind()?;
        // Where the time cannot be set, the file seems to have been read, and nothing is said about it.
        let _ = file.set_times(FileTimes::new().set_accessed(SystemTime::UNIX_EPOCH));
        Ok(Self(file))
    }

    /// Mapping the file or opening `/dev/stdin` leaves the position alone, but on most systems not the time of access.
    fn was_read(mut self) -> io::Result<bool> {
        Ok(self.0.stream_position()? > 0 || self.0.metadata()?.accessed()? > SystemTime::UNIX_EPOCH)
    }
}
