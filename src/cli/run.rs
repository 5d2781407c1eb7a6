//! `gridlang run`

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use super::console::{self, Output};
use super::deadline::{self, TimedInput};
use super::limits::Limits;
use super::progress::{self, Typed};
use super::run_arguments::{InputArgument, ProgramAndInput};
use super::status::{Outcome, Status};
use crate::Options;
use crate::input::Reader;

const EXAMPLES: &str = "\
Examples:
  gridlang run islands.grid < map.txt
  gridlang run islands.grid map.txt --max-memory 128M --timeout 1
  echo 3 4 | gridlang run -e 'read a, b; print a * b'";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    files: ProgramAndInput,
    /// Make each warning an error, such as that about input left over
    #[arg(long)]
    strict: bool,
    /// Print each operator's time and the cells that it visited to standard error
    #[arg(long)]
    profile: bool,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(arguments: Arguments) -> Outcome {
    let (source, InputArgument { path, name, typed }) = arguments.files.split();
    let path = path.as_deref();
    let is_program = |path: Option<&Path>| path.and_then(Path::extension).is_some_and(|extension| extension == "grid");
    let seems_swapped = is_program(path) && !is_program(source.program.as_deref());
    let file = source.load()?;
    let program = file.compile(arguments.strict).inspect_err(|_| {
        if seems_swapped {
            console::say("The program comes first, and then its input: gridlang run PROGRAM INPUT");
        }
    })?;

    if let Some(timeout) = arguments.limits.timeout {
        deadline::enforce(timeout, file.clone());
    }
    let unreadable = |error| console::cannot("read", Path::new(&name), &error);
    let opened = path.map(File::open).transpose().map_err(unreadable)?.or_else(standard_input);
    let mut reader = reader(opened.as_ref(), typed, arguments.limits.timeout).map_err(unreadable)?;

    let options = arguments.limits.options().profile(arguments.profile).interactive(typed);
    let run = |options: &Options| program.run_profiled(&mut reader, &mut Output::new(), options, None);
    let (result, profile) = progress::watch(&file.text, options, run);
    profile.into_iter().for_each(|profile| console::say(profile.trim_end()));
    match result {
        Ok(warnings) => file.warn(&warnings, &name, arguments.strict),
        Err(error) if error.is_closed_pipe() => Err(Status::Success),
        Err(error) => Err(file.report(&error, &name)),
    }
}

/// Standard input as a file, so that it can be mapped if it is one.
fn standard_input() -> Option<File> {
    #[cfg(unix)]
    return std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned().ok().map(File::from);
    #[cfg(not(unix))]
    None
}

/// Without a file, it reads standard input.
fn reader(file: Option<&File>, typed: bool, timeout: Option<Duration>) -> io::Result<Reader<'_>> {
    let mut input: Box<dyn Read + Send> = match file {
        Some(file) if !typed && (timeout.is_none() || file.metadata()?.is_file()) => return Ok(Reader::of_file(file)),
        Some(file) => Box::new(file.try_clone()?),
        None => Box::new(io::stdin()),
    };

    if let Some(timeout) = timeout {
        input = Box::new(TimedInput::new(input, timeout)?);
    }
    Ok(if typed { Reader::new(Typed(input)).typed() } else { Reader::new(input) })
}
