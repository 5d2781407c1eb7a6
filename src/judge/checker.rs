//! The user's own judge of an answer, called as testlib's checkers are.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use super::Capped;
use super::execution::{Ending, Execution};
use super::process_group::ScratchFolder;

const MOST_OUTPUT_BYTES: usize = 16 << 20;

pub struct Checker {
    /// The executable and its first arguments.
    pub command: Vec<OsString>,
    pub time_limit: Duration,
}

/// The input that an answer is to.
#[derive(Clone, Copy)]
pub enum Question<'a> {
    File(&'a Path),
    Text(&'a str),
}

/// The checker gave no verdict that can be trusted.
pub struct CheckerFailure {
    pub cause: Cause,
    /// What it printed.
    pub remarks: String,
}

pub enum Cause {
    NoFiles(io::Error),
    NotStarted(io::Error),
    Crashed(ExitStatus),
    TimedOut,
    Flooded,
    RejectsExpected(ExitStatus),
}

struct Opinion {
    status: ExitStatus,
    remarks: String,
}

impl Checker {
    /// What the checker says against the output, if it rejects that.
    pub fn objection(
        &self,
        question: Question<'_>,
        output: &[u8],
        expected: &[u8],
    ) -> Result<Option<String>, CheckerFailure> {
        let opinion = self.ask(question, output, expected)?;
        if opinion.status.success() {
            return Ok(None);
        }
        // An exception in Python or Java ends with a rejection's status. It is told apart by befalling a right answer too.
        let control = self.ask(question, expected, expected)?;
        if !control.status.success() {
            return Err(CheckerFailure { cause: Cause::RejectsExpected(control.status), remarks: control.remarks });
        }
        Ok(Some(opinion.remarks))
    }

    fn ask(&self, question: Question<'_>, output: &[u8], expected: &[u8]) -> Result<Opinion, CheckerFailure> {
        let silent = |cause| CheckerFailure { cause, remarks: String::new() };
        let (_files, command) =
            self.prepare(question, output, expected).map_err(|error| silent(Cause::NoFiles(error)))?;
        let execution = Execution::run(command, self.time_limit, Capped::new(MOST_OUTPUT_BYTES))
            .map_err(|error| silent(Cause::NotStarted(error)))?;
        let ending = execution.ending;
        let remarks = String::from_utf8_lossy(&execution.output).into_owned() + &execution.errors();
        let cause = match ending {
            Ending::Exited(status) if is_verdict(status) => return Ok(Opinion { status, remarks }),
            Ending::Exited(status) => Cause::Crashed(status),
            Ending::TimedOut => Cause::TimedOut,
            Ending::Flooded => Cause::Flooded,
        };
        Err(CheckerFailure { cause, remarks })
    }

    fn prepare(&self, question: Question<'_>, output: &[u8], expected: &[u8]) -> io::Result<(ScratchFolder, Command)> {
        let files = ScratchFolder::new()?;
        let input = match question {
            Question::File(path) => std::path::absolute(path)?,
            Question::Text(text) => files.write("input.txt", text.as_bytes())?,
        };
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).stdin(Stdio::null());
        command.args([input, files.write("output.txt", output)?, files.write("answer.txt", expected)?]);
        Ok((files, command))
    }
}

/// 3 is testlib's own failure, 101 a panic in Rust, and 126 to 192 a shell's word of a missing or killed command.
fn is_verdict(status: ExitStatus) -> bool {
    matches!(status.code(), Some(code @ -1..=255) if !matches!(code, 3 | 101 | 126..=192))
}
