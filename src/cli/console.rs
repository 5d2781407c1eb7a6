//! Standard output and standard error. Nothing here panics when either is closed.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anstream::{AutoStream, ColorChoice};

use super::status::{Outcome, Status};
use super::waiting::Waiting;
use crate::diagnostics::printable;

/// The columns that the line of progress takes now. Whatever else is written wipes it first.
static PROGRESS_WIDTH: Mutex<usize> = Mutex::new(0);

/// Whether the output so far ends within a line, which progress on the same terminal would overwrite.
static OUTPUT_IS_MID_LINE: AtomicBool = AtomicBool::new(false);

/// The longest line of progress. A longer one could wrap, and then could not be wiped.
const WIDEST_PROGRESS: usize = 78;

/// No progress is shown while the result is held.
fn wipe_progress() -> MutexGuard<'static, usize> {
    let mut width = PROGRESS_WIDTH.lock().unwrap_or_else(PoisonError::into_inner);
    if *width > 0 {
        let _ = io::stderr().write_all(format!("\r{}\r", " ".repeat(*width)).as_bytes());
        *width = 0;
    }
    width
}

pub fn shows_progress() -> bool {
    io::stderr().is_terminal()
}

/// Replaces the line of progress, if standard error is a terminal. An empty one removes it.
pub fn progress(line: impl Display) {
    if !shows_progress() {
        return;
    }
    let line: String = line.to_string().chars().take(WIDEST_PROGRESS).collect();
    let mut width = wipe_progress();
    if OUTPUT_IS_MID_LINE.load(Relaxed) && io::stdout().is_terminal() {
        return;
    }
    let _ = io::stderr().write_all(line.as_bytes());
    *width = line.chars().count();
}

/// Settles the rule that diagnostics and clap's messages share. It is anstream's, which knows the terminal, `NO_COLOR`
/// and `CLICOLOR_FORCE` but not `FORCE_COLOR`. Call it before anything is written.
pub fn choose_color() {
    if anstyle_query::no_color() {
        return;
    }
    match std::env::var_os("FORCE_COLOR") {
        Some(value) if value == "0" || value == "false" => ColorChoice::Never.write_global(),
        Some(value) if !value.is_empty() => ColorChoice::Always.write_global(),
        _ => {}
    }
}

/// Whether standard error takes colours.
pub fn has_color() -> bool {
    AutoStream::choice(&io::stderr()) != ColorChoice::Never
}

/// Writes a line to standard error.
pub fn say(message: impl Display) {
    let _quiet = wipe_progress();
    let _ = Waiting(io::stderr()).write_all(format!("{message}\n").as_bytes());
}

/// Reports a problem that has no place in a program or an input.
pub fn fail(status: Status, message: impl Display) -> Status {
    say(format_args!("error: {}", printable(&message.to_string())));
    status
}

/// `action` is a verb such as "read".
pub fn cannot(action: &str, path: &Path, error: &io::Error) -> Status {
    fail(Status::Usage, format_args!("cannot {action} `{}`: {error}", path.display()))
}

/// A path as it may be written to a terminal.
pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// Writes to standard output. A closed pipe ends the command quietly.
pub fn print(text: impl AsRef<[u8]>) -> Outcome {
    let mut output = Output::new();
    output.write_all(text.as_ref()).and_then(|()| output.flush()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Status::Success,
        _ => fail(Status::Usage, format_args!("cannot write the output: {error}")),
    })
}

/// Standard output for callers that gather their own large pieces.
pub struct Output(Box<dyn Write + Send>);

impl Output {
    pub fn new() -> Self {
        // The standard handle would split each piece at its last line end, and write twice.
        #[cfg(unix)]
        if let Ok(descriptor) = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned() {
            return Self(Box::new(Waiting(std::fs::File::from(descriptor))));
        }
        Self(Box::new(io::stdout()))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _quiet = wipe_progress();
        OUTPUT_IS_MID_LINE.store(!bytes.ends_with(b"\n"), Relaxed);
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
