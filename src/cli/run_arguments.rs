//! The program and the input, as `run` and `trace` both take them.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use super::program_file::ProgramArgument;

#[derive(clap::Args)]
pub struct ProgramAndInput {
    #[command(flatten)]
    program: ProgramArgument,
    /// The input's file [default: standard input, as for `-`]
    input: Option<PathBuf>,
}

pub struct InputArgument {
    /// `None` for standard input.
    pub path: Option<PathBuf>,
    /// What diagnostics call it.
    pub name: String,
    /// Whether a person types it at a terminal.
    pub typed: bool,
}

impl ProgramAndInput {
    /// With `-e`, a lone file is the input.
    pub fn split(mut self) -> (ProgramArgument, InputArgument) {
        if self.program.text.is_some() && self.input.is_none() {
            self.input = self.program.program.take();
        }
        let path = self.input.filter(|path| path.as_path() != "-");
        let name = path.as_ref().map_or("<stdin>".into(), |path| path.to_string_lossy().into_owned());
        let typed = path.is_none() && io::stdin().is_terminal();
        (self.program, InputArgument { path, name, typed })
    }
}
