//! Running the command, and finding the project's files.

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use gridlang::Program;

pub struct Finished {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gridlang"));
    command.env("NO_COLOR", "1").env_remove("FORCE_COLOR").env_remove("CLICOLOR_FORCE");
    command
}

pub fn gridlang(folder: &Path, arguments: &[&str], input: &[u8]) -> Finished {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input).and_then(|()| stdin.rewind()).unwrap();
    let output = command().current_dir(folder).args(arguments).stdin(stdin).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Finished { status: output.status.code().expect("it should not be killed"), stdout, stderr }
}

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The files with an extension in a folder of the project and the folders inside it, in order, with their texts.
pub fn files(folder: &str, extension: &str) -> Vec<(PathBuf, String)> {
    let paths =
        walkdir::WalkDir::new(project(folder)).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let paths = paths.filter(|path| path.extension().is_some_and(|found| found == extension));
    let files: Vec<_> = paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect();
    assert!(!files.is_empty(), "no .{extension} files in {folder}");
    files
}

/// The codes of a program's errors, or else of its warnings.
pub fn codes(program: &str) -> Vec<String> {
    let diagnostics = Program::compile(program).map_or_else(|errors| errors, |program| program.warnings().to_vec());
    diagnostics.iter().map(|diagnostic| diagnostic.code().to_owned()).collect()
}

pub const GRID: &str = "grid 3 by 3 { sea: '.', land: '#', rock: '*' }\n";
