//! `gridlang completions`

use super::console;
use super::status::Outcome;

const EXAMPLES: &str = "\
Examples:
  gridlang completions bash > ~/.local/share/bash-completion/completions/gridlang
  gridlang completions fish > ~/.config/fish/completions/gridlang.fish";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The shell that will read the script
    shell: clap_complete::Shell,
}

pub fn run(arguments: Arguments, mut command: clap::Command) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "gridlang", &mut script);
    console::print(script)
}
