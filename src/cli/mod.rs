//! The command line: one file a subcommand, and what they share.

mod allocator;
mod answers;
mod check;
mod completions;
mod console;
mod ending;
mod examples;
mod explain;
mod format;
mod generate;
mod generation;
mod held_output;
mod judging;
mod limits;
mod lsp;
mod man;
mod memory;
mod plan;
mod program_file;
mod progress;
mod replace;
mod run;
mod run_arguments;
#[cfg(unix)]
mod signals;
mod status;
mod stress;
mod test;
mod trace;
mod waiting;
mod watchdog;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::diagnostics::printable;
pub use allocator::Allocator;
use status::{Outcome, Status};

const EXAMPLES: &str = "\
Examples:
  gridlang run islands.grid < map.txt
  gridlang run -e \"grid ? by ? { sea: '.', land: '#' }; print count(components of land)\" map.txt
  gridlang test islands.grid cases/
  gridlang stress islands.grid -- ./my-solution

Exit status:
  0  success, with or without warnings
  1  an error in the program
  2  wrong usage, or a file that cannot be read or written
  3  an error in the input
  4  a fault or a limit at run time
  5  a failed test";

/// A declarative language for grid puzzles
#[derive(Parser)]
#[command(name = "gridlang", version, after_help = EXAMPLES)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

// Only the subcommand that is used has its arguments built, which shortens every start.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Run a program on an input
    Run(run::Arguments),
    /// Report the errors and warnings of programs without running them
    Check(check::Arguments),
    /// Show how a program would be run
    Plan(plan::Arguments),
    /// Run a program on inputs whose answers are known
    Test(test::Arguments),
    /// Print a random input that a program accepts
    Gen(generate::Arguments),
    /// Find a small input on which your solution and a program disagree
    Stress(stress::Arguments),
    /// Watch a run: in the terminal, on a page, or as a GIF or PNG
    Trace(trace::Arguments),
    /// List the example programs, or print one
    Examples(examples::Arguments),
    /// Explain an error code, a keyword or a built-in
    Explain(explain::Arguments),
    /// Give programs the standard layout
    Fmt(format::Arguments),
    /// Serve an editor over the Language Server Protocol
    Lsp(lsp::Arguments),
    /// Print a script that completes gridlang's arguments in a shell
    Completions(completions::Arguments),
    /// Print the manual page
    Man,
}

/// Does what this process's arguments ask. It is the `gridlang` binary, and no part of the library's interface.
#[doc(hidden)]
pub fn command_line() -> ExitCode {
    console::choose_color();
    let outcome = parse().and_then(|command| match command {
        Command::Run(arguments) => run::run(arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Plan(arguments) => plan::run(arguments),
        Command::Test(arguments) => test::run(arguments),
        Command::Gen(arguments) => generate::run(arguments),
        Command::Stress(arguments) => stress::run(arguments),
        Command::Trace(arguments) => trace::run(arguments),
        Command::Examples(arguments) => examples::run(arguments),
        Command::Explain(arguments) => explain::run(arguments),
        Command::Fmt(arguments) => format::run(arguments),
        Command::Lsp(arguments) => lsp::run(arguments),
        Command::Completions(arguments) => completions::run(arguments, CommandLine::command()),
        Command::Man => man::run(CommandLine::command()),
    });
    ExitCode::from(outcome.err().unwrap_or(Status::Success) as u8)
}

fn parse() -> Outcome<Command> {
    CommandLine::try_parse().map(|line| line.command).map_err(|error| {
        // clap repeats a wrong argument as it is, so it is given the harmless spelling to complain about.
        let words: Vec<String> = std::env::args_os().map(|word| printable(&word.to_string_lossy())).collect();
        let error = CommandLine::try_parse_from(words.iter().map(OsString::from)).err().unwrap_or(error);
        let _ = error.print();
        if let Some(program) = words.get(1).filter(|word| word.ends_with(".grid")) {
            console::say(format_args!("To run the program: gridlang run {program}"));
        }
        if error.use_stderr() && words.get(1).is_some_and(|word| word == "stress") && !words.contains(&"--".into()) {
            console::say("Your solution comes after `--`: gridlang stress PROGRAM -- ./solution");
        }
        if error.use_stderr() { Status::Usage } else { Status::Success }
    })
}
