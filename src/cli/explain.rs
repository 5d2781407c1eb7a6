//! `gridlang explain`

use super::console;
use super::status::{Outcome, Status};
use crate::diagnostics::Explanation;
use crate::explain::explain;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridlang explain E0201
  gridlang explain flood
  gridlang explain peek")]
pub struct Arguments {
    /// A code such as E0201, a keyword or a built-in [default: list the codes]
    code: Option<String>,
}

pub fn run(arguments: Arguments) -> Outcome {
    let Some(topic) = arguments.code else {
        return console::print(
            Explanation::all().map(|entry| format!("{}  {}\n", entry.code, entry.title)).collect::<String>(),
        );
    };
    let hint = match explain(&topic) {
        Ok(text) => return console::print(text),
        Err(Some(name)) => format!("did you mean `{name}`?"),
        Err(None) => "`gridlang explain` lists the codes".to_owned(),
    };
    Err(console::fail(Status::Usage, format_args!("`{topic}` is not a code, a keyword or a built-in; {hint}")))
}
