//! `gridlang fmt`

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::console;
use super::program_file::ProgramFile;
use super::status::{Outcome, Status};
use crate::syntax;

#[derive(clap::Args)]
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
        (false, false) => replace(path, &formatted).map_err(|error| console::cannot("write", path, &error)),
    }
}

/// The file has its old text or all of the new one, whatever happens. A link to it stays a link.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = fs::canonicalize(path)?;
    let metadata = fs::metadata(&path)?;
    if !metadata.is_file() || metadata.permissions().readonly() {
        return Err(io::Error::other("it is not an ordinary file that may be changed"));
    }
    let mut new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    new.write_all(text.as_bytes())?;
    new.as_file().set_permissions(metadata.permissions())?;
    new.as_file().sync_all()?;
    new.persist(&path).map(drop).map_err(|failure| failure.error)
}
