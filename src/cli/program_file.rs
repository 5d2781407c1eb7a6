//! A program as the command line names it, and the reporting of its diagnostics.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::status::{Outcome, Status};
use super::{console, waiting};
use crate::Program;
use crate::budget::Exhausted;
use crate::diagnostics::{Diagnostic, Sources};
use crate::input::decode_text;

/// Far above the size that a program may have in any encoding. It keeps an endless file from filling the memory.
const MOST_BYTES_READ: u64 = 64 << 20;

#[derive(clap::Args)]
pub struct ProgramArgument {
    /// The program's file
    #[arg(required_unless_present = "text", value_hint = clap::ValueHint::FilePath)]
    pub program: Option<PathBuf>,
    /// The program itself, in place of a file
    #[arg(short = 'e', long = "eval", allow_hyphen_values = true)]
    pub text: Option<String>,
}

impl ProgramArgument {
    pub fn load(self) -> Outcome<ProgramFile> {
        match (self.program, self.text) {
            (Some(path), None) => ProgramFile::open(&path),
            (None, Some(text)) => Ok(ProgramFile::inline(text)),
            _ => Err(console::fail(Status::Usage, "give the program either as a file or with `-e`, not both")),
        }
    }
}

#[derive(Clone)]
pub struct ProgramFile {
    pub name: String,
    pub text: String,
}

/// The bytes of a program's file, or of standard input for `-`.
pub fn read_bytes(path: &Path) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::with_capacity(1 << 10);
    let file = if path == "-" { waiting::standard_input() } else { waiting::open(path) };
    let length = file.and_then(|file| file.take(MOST_BYTES_READ).read_to_end(&mut bytes));
    match length.map_err(|error| unreadable(path, &error))? as u64 {
        MOST_BYTES_READ => {
            Err(console::fail(Status::Program, format_args!("`{}` is far too large for a program", path.display())))
        }
        _ => Ok(bytes),
    }
}

fn unreadable(path: &Path, error: &io::Error) -> Status {
    if error.kind() != io::ErrorKind::TimedOut {
        return console::cannot("read", path, error);
    }
    let diagnostic: Box<Diagnostic> = Exhausted::Time.into();
    let help = format!("`{}` was still being waited for; `--timeout` sets the time allowed", console::shown(path));
    ProgramFile::inline(String::new()).report(&diagnostic.with_help(help), "")
}

impl ProgramFile {
    pub fn inline(text: String) -> Self {
        Self { name: "<program>".into(), text }
    }

    /// A file that is not text gives an empty program, and the reason.
    pub fn decode(path: &Path, bytes: &[u8]) -> (Self, Option<Box<Diagnostic>>) {
        let name = path.to_string_lossy().into_owned();
        match decode_text(bytes) {
            Ok(text) => (Self { name, text }, None),
            Err(error) => (Self { name, text: String::new() }, Some(error)),
        }
    }

    pub fn open(path: &Path) -> Outcome<Self> {
        match Self::decode(path, &read_bytes(path)?) {
            (file, None) => Ok(file),
            (file, Some(error)) => Err(file.report(&error, &file.name)),
        }
    }

    /// Reports every error and warning of the program.
    pub fn compile(&self, strict: bool) -> Outcome<Program> {
        let program = Program::compile(&self.text).map_err(|diagnostics| {
            diagnostics.iter().for_each(|diagnostic| _ = self.report(diagnostic, &self.name));
            Status::Program
        })?;
        self.warn(program.warnings(), &self.name, strict)?;
        Ok(program)
    }

    pub fn render(&self, diagnostic: &Diagnostic, input_name: &str, color: bool) -> String {
        diagnostic.render(&Sources::new(&self.name, &self.text).input_name(input_name).color(color))
    }

    /// Writes the diagnostic to standard error, and gives the status that it calls for as an error.
    pub fn report(&self, diagnostic: &Diagnostic, input_name: &str) -> Status {
        console::say(self.render(diagnostic, input_name, console::has_color()));
        Status::of(diagnostic)
    }

    /// Reports warnings. Those that release 1.0 had end the command if it is strict.
    pub fn warn(&self, warnings: &[Diagnostic], input_name: &str, strict: bool) -> Outcome {
        warnings.iter().for_each(|warning| _ = self.report(warning, input_name));
        match warnings.iter().filter(|warning| warning.fails_strict()).map(Status::of).min() {
            Some(status) if strict => Err(console::fail(status, "`--strict` makes each warning an error")),
            _ => Ok(()),
        }
    }
}
