//! `gridlang run`

use std::path::Path;

use super::held_output::HeldOutput;
use super::limits::Limits;
use super::run_arguments::ProgramAndInput;
use super::status::{Outcome, Status};
use super::{console, progress};
use crate::Options;
use crate::diagnostics::cannot_write;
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
    /// Fail on the warnings that release 1.0 had, such as that about input left over
    #[arg(long)]
    strict: bool,
    /// Print each operator's time and the cells that it visited to standard error
    #[arg(long)]
    profile: bool,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(arguments: Arguments) -> Outcome {
    arguments.limits.impose();
    let (source, input) = arguments.files.split();
    let is_program = |path: Option<&Path>| path.and_then(Path::extension).is_some_and(|extension| extension == "grid");
    let seems_swapped = is_program(input.path.as_deref()) && !is_program(source.program.as_deref());
    let file = source.load()?;
    let program = arguments.limits.compile(&file, arguments.strict).inspect_err(|_| {
        if seems_swapped {
            console::say("The program comes first, and then its input: gridlang run PROGRAM INPUT");
        }
    })?;

    let _watchdog = arguments.limits.watchdog();
    let unreadable = |error| console::cannot("read", Path::new(&input.name), &error);
    let ordinary_file = input.ordinary_file().map_err(unreadable)?;
    let mut reader = match &ordinary_file {
        Some(file) => Reader::of_file(file),
        None if input.typed => Reader::new(input.stream().map_err(unreadable)?).typed(),
        None => Reader::new(input.stream().map_err(unreadable)?),
    };

    let mut output = HeldOutput::new(input.typed);
    let options = arguments.limits.options().profile(arguments.profile).interactive(true);
    let run = |options: &Options| program.run_profiled(&mut reader, &mut output, options, None);
    let (result, profile) = progress::watch(&file.text, options, run);
    let released = output.release().map_err(|error| cannot_write(&error));
    profile.into_iter().for_each(|profile| console::say(profile.trim_end()));
    match result.and_then(|warnings| released.map(|()| warnings)) {
        Ok(warnings) => file.warn(&warnings, &input.name, arguments.strict),
        Err(error) if error.is_closed_pipe() => Err(Status::Success),
        Err(error) => Err(file.report(&error, &input.name)),
    }
}
