//! `gridlang examples`

use super::console;
use super::status::{Outcome, Status};
use crate::examples::{EXAMPLES, Example};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridlang examples
  gridlang examples cheese > cheese.grid
  gridlang examples cheese --input | gridlang run cheese.grid")]
pub struct Arguments {
    /// The example to print. Without it, all are listed
    name: Option<String>,
    /// Print the example's input instead of its program
    #[arg(long, requires = "name")]
    input: bool,
}

pub fn run(arguments: Arguments) -> Outcome {
    let Some(name) = arguments.name else {
        let width = EXAMPLES.iter().map(|example| example.name.len()).max().unwrap_or(0);
        let lines = EXAMPLES.iter().map(|example| format!("{:width$}  {}\n", example.name, example.summary()));
        return console::print(lines.collect::<String>());
    };
    let example = find(name.trim_end_matches(".grid"))?;
    console::print(if arguments.input { example.input } else { example.program })
}

fn find(name: &str) -> Outcome<&'static Example> {
    Example::find(name).map_err(|closest| {
        let hint = match closest {
            Some(closest) => format!("did you mean `{closest}`?"),
            None => "`gridlang examples` lists them".to_owned(),
        };
        console::fail(Status::Usage, format_args!("there is no example called `{name}`; {hint}"))
    })
}
