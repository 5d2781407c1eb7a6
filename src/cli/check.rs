//! `gridlang check`

use std::path::PathBuf;

use super::console;
use super::program_file::{ProgramFile, read_bytes};
use super::status::{Outcome, Status};
use crate::check::check;
use crate::diagnostics::{Diagnostic, Severity, steers_terminal};
use crate::lines::Lines;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridlang check islands.grid
  gridlang check --strict --format json *.grid")]
pub struct Arguments {
    /// The programs' files, or `-` for standard input
    #[arg(required_unless_present = "text", value_name = "PROGRAM")]
    programs: Vec<PathBuf>,
    /// A program itself, in place of a file
    #[arg(short = 'e', long = "eval", allow_hyphen_values = true)]
    text: Option<String>,
    /// How to report
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// Make each warning an error
    #[arg(long)]
    strict: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// With excerpts, on standard error
    Human,
    /// An object a line, on standard output
    Json,
}

pub fn run(arguments: Arguments) -> Outcome {
    let inline = arguments.text.iter().map(|text| Ok((ProgramFile::inline(text.clone()), None)));
    let files = arguments.programs.iter().map(|path| Ok(ProgramFile::decode(path, &read_bytes(path)?)));
    let outcomes = inline.chain(files).map(|decoded: Outcome<_>| {
        let (file, error): (ProgramFile, Option<Box<Diagnostic>>) = decoded?;
        let diagnostics = match error {
            Some(error) => vec![*error],
            None => check(&file.text).diagnostics,
        };
        let printed = report(&file, &diagnostics, arguments.format);
        let fails = diagnostics.iter().any(|diagnostic| {
            diagnostic.severity() == Severity::Error || arguments.strict && diagnostic.fails_strict()
        });
        if fails { Err(Status::Program) } else { printed }
    });
    outcomes.filter_map(Result::err).max().map_or(Ok(()), Err)
}

fn report(file: &ProgramFile, diagnostics: &[Diagnostic], format: Format) -> Outcome {
    let lines = Lines::new(&file.text);
    diagnostics.iter().try_for_each(|diagnostic| match format {
        Format::Json => console::print(harmless(&as_json(diagnostic, &file.name, &lines)) + "\n"),
        Format::Human => {
            file.report(diagnostic, &file.name);
            Ok(())
        }
    })
}

/// JSON itself escapes only the first 32 control characters.
fn harmless(json: &serde_json::Value) -> String {
    let spell = |character: char| match character {
        _ if steers_terminal(character) => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    };
    json.to_string().chars().map(spell).collect()
}

/// Lines and columns count from 1, and the end is the first place after the mark.
fn as_json(diagnostic: &Diagnostic, file: &str, lines: &Lines<'_>) -> serde_json::Value {
    let (start, end) = match (diagnostic.labels.first(), &diagnostic.excerpt) {
        (Some(label), _) => (lines.position(label.span.start), lines.position(label.span.end)),
        (None, Some(excerpt)) => ((excerpt.line - 1, excerpt.column - 1), (excerpt.line - 1, excerpt.column)),
        (None, None) => ((0, 0), (0, 0)),
    };
    serde_json::json!({
        "file": file,
        "line": start.0 + 1,
        "column": start.1 + 1,
        "end_line": end.0 + 1,
        "end_column": end.1 + 1,
        "severity": if diagnostic.severity() == Severity::Error { "error" } else { "warning" },
        "code": diagnostic.code(),
        "message": diagnostic.message(),
        "help": diagnostic.help,
    })
}
