//! The options that `test` and `stress` share, and what both say about the commands that they run.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::time::Duration;

use super::console;
use super::limits::parse_seconds;
use super::status::Status;
use crate::diagnostics::printable;
use crate::judge::{Cause, Checker, CheckerFailure, Comparison};

/// The lines that are shown at each end of what a command says.
const REMARK_LINES: usize = 6;
/// The characters that are shown of a line.
const MOST_COLUMNS: usize = 200;

#[derive(clap::Args)]
pub struct Judging {
    /// How answers are compared
    #[arg(long, value_enum, value_name = "HOW", default_value_t = Unit::Lines)]
    compare: Unit,
    /// Let this command judge. It gets the paths of the input, the output and the expected answer; status 0 accepts
    #[arg(long, value_name = "COMMAND", conflicts_with = "compare", value_parser = parse_command)]
    checker: Option<Words>,
    /// Give up if the checker takes longer than this on one answer
    #[arg(long, value_name = "SECONDS", default_value = "10", requires = "checker", value_parser = parse_seconds)]
    checker_limit: Duration,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Unit {
    /// Line by line, apart from line ends and trailing blanks
    Lines,
    /// Word by word, apart from spacing and letter case
    Tokens,
}

#[derive(Clone)]
struct Words(Vec<OsString>);

impl Judging {
    pub fn comparison(&self) -> Comparison {
        match (&self.checker, self.compare) {
            (Some(Words(words)), _) => {
                Comparison::Checker(Checker { command: words.clone(), time_limit: self.checker_limit })
            }
            (None, Unit::Lines) => Comparison::Lines,
            (None, Unit::Tokens) => Comparison::Tokens,
        }
    }

    /// `case` names what the checker was judging.
    pub fn report(&self, failure: &CheckerFailure, case: &str) -> Status {
        let message = match &failure.cause {
            Cause::NoFiles(error) => return no_temporary_file(error),
            Cause::NotStarted(error) => {
                let executable = self.checker.as_ref().map_or(Path::new(""), |Words(words)| Path::new(&words[0]));
                return cannot_start(executable, error, |command| format!("--checker \"{command}\""));
            }
            Cause::Crashed(status) => format!("the checker crashed on {case} ({status})"),
            Cause::TimedOut => format!(
                "the checker timed out on {case}: it was stopped after {} s, and `--checker-limit` allows more",
                self.checker_limit.as_secs_f64()
            ),
            Cause::Flooded => format!("the checker printed far too much on {case}, and was stopped"),
            Cause::RejectsExpected(status) => {
                format!("the checker crashed on {case}, or is wrong: it rejects even the expected answer ({status})")
            }
        };
        let status = console::fail(Status::Usage, message);
        for line in abridged(&failure.remarks).lines() {
            console::say(format_args!("  {line}"));
        }
        status
    }
}

/// Words are parted and quoted as in a shell, unless all of it is a file's path.
fn parse_command(text: &str) -> Result<Words, &'static str> {
    if Path::new(text).is_file() {
        return Ok(Words(vec![text.into()]));
    }
    match shlex::split(text) {
        None => Err("a quote is not closed"),
        Some(words) if words.is_empty() => Err("write a command, such as `./check` or \"python3 check.py\""),
        Some(words) => Ok(Words(words.into_iter().map(OsString::from).collect())),
    }
}

pub fn suggest_tokens() {
    console::say("help: the answers differ only in spacing or letter case, which `--compare tokens` ignores");
}

/// Both ends of what a command said, since some languages describe a crash before its stack trace and some after.
pub fn abridged(remarks: &str) -> String {
    let mut lines: Vec<&str> = remarks.trim().lines().collect();
    if lines.len() > 2 * REMARK_LINES + 1 {
        lines.splice(REMARK_LINES..lines.len() - REMARK_LINES, ["…"]);
    }
    lines.into_iter().map(shown_line).collect()
}

/// The line as it may be written to a terminal, with its end.
pub fn shown_line(line: &str) -> String {
    let shown = printable(&line.chars().take(MOST_COLUMNS).collect::<String>().replace('\t', " "));
    shown + if line.chars().nth(MOST_COLUMNS).is_some() { "…\n" } else { "\n" }
}

pub fn no_temporary_file(error: &io::Error) -> Status {
    console::cannot("write a temporary file in", &std::env::temp_dir(), error)
}

/// `option` spells a command as the command line would give it.
pub fn cannot_start(path: &Path, error: &io::Error, option: fn(String) -> String) -> Status {
    let status = console::cannot("start", path, error);
    let name = console::shown(path);
    let extension = path.extension().and_then(|extension| extension.to_str()).unwrap_or_default();
    console::say(match error.kind() {
        io::ErrorKind::NotFound if name.contains(' ') => {
            "  help: no shell is used, so give the command and its arguments as separate words".into()
        }
        _ if extension == "py" => format!("  help: name the interpreter: `{}`", option(format!("python3 {name}"))),
        _ if matches!(extension, "c" | "cc" | "cpp" | "rs" | "go" | "java" | "kt") => {
            "  help: this is source code: compile it, and give the command that runs the result".to_owned()
        }
        io::ErrorKind::NotFound if path.is_file() && path.components().count() == 1 => {
            format!("  help: a file in this folder is written `./{name}`")
        }
        _ => "  help: the command must be a compiled program or an interpreter, and no shell is used".to_owned(),
    });
    status
}
