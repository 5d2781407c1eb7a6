//! The program and the input, as `run` and `trace` both take them.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;

use super::held_output::AfterOutput;
use super::program_file::ProgramArgument;
use super::progress::Typed;
use super::waiting;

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

impl InputArgument {
    /// The input if it is an ordinary file, which never keeps a run waiting and may be mapped.
    pub fn ordinary_file(&self) -> io::Result<Option<File>> {
        match &self.path {
            Some(path) if path.is_file() => File::open(path).map(Some),
            Some(_) => Ok(None),
            None => Ok(standard_input().filter(|file| file.metadata().is_ok_and(|about| about.is_file()))),
        }
    }

    /// The input, whatever it is.
    pub fn stream(&self) -> io::Result<Box<dyn Read + Send>> {
        let input = AfterOutput::new(self.path.as_deref().map_or_else(waiting::standard_input, waiting::open)?);
        Ok(if self.typed { Box::new(Typed(input)) } else { Box::new(input) })
    }
}

fn standard_input() -> Option<File> {
    #[cfg(unix)]
    return std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned().ok().map(File::from);
    #[cfg(not(unix))]
    None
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
