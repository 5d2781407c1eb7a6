//! `gridlang fmt`

use std::path::{Path, PathBuf};

use super::console;
use super::program_file::ProgramFile;
use super::replace::replace;
use super::status::{Outcome, Status};
use crate::syntax;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridlang fmt islands.grid
  gridlang fmt --check *.grid")]
pub struct Arguments {
    /// The programs' files, or `-` to format standard input to standard output
    #[arg(required = true, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    files: Vec<PathBuf>,
    /// Change nothing; name the files that would change, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
}

pub fn run(arguments: Arguments) -> Outcome {
    let failures = arguments.files.iter().filter_map(|path| format_file(path, arguments.check).err());
    failures.max().map_or(Ok(()), Err)
}

fn format_file(path: &Path, only_check: bool) -> Outcome {
    let file = ProgramFile::open(path)?;
    let formatted = syntax::format(&file.text).map_err(|errors| {
        errors.iter().for_each(|error| _ = file.report(error, &file.name));
        Status::Program
    })?;
    match (only_check, formatted == file.text) {
        (false, _) if path == "-" => console::print(formatted),
        (_, true) => Ok(()),
        (true, false) => {
            let printed = console::print(format!("{} is not formatted\n", console::shown(path)));
            Err(printed.err().unwrap_or(Status::Program).max(Status::Program))
        }
        (false, false) => replace(path, |file| file.write_all(formatted.as_bytes()))
            .map_err(|error| console::cannot("write", path, &error)),
    }
}
