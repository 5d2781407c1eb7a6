//! `gridlang plan`

use super::console;
use super::program_file::ProgramArgument;
use super::status::Outcome;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridlang plan cheese.grid
  gridlang plan cheese.grid --no-optimize")]
pub struct Arguments {
    #[command(flatten)]
    program: ProgramArgument,
    /// Show the plan without the planner's rewrites
    #[arg(long)]
    no_optimize: bool,
}

pub fn run(arguments: Arguments) -> Outcome {
    console::print(arguments.program.load()?.compile(false)?.describe(!arguments.no_optimize))
}
