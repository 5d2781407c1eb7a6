//! `gridlang explain`

use super::console;
use super::status::{Outcome, Status};
use crate::diagnostics::Explanation;
use crate::explain::explain;
use crate::intents::INTENTS;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridlang explain E0201
  gridlang explain flood
  gridlang explain peek
  gridlang explain torus")]
pub struct Arguments {
    /// A code such as E0201, a keyword, a built-in, or a word for what you want [default: list the codes and topics]
    code: Option<String>,
}

pub fn run(arguments: Arguments) -> Outcome {
    let Some(topic) = arguments.code else {
        let codes = Explanation::all().map(|entry| format!("{}  {}\n", entry.code, entry.title));
        let topics = INTENTS.iter().map(|intent| format!("{:<12} {}\n", intent.topic, intent.title));
        return console::print(codes.chain(topics).collect::<String>());
    };
    let hint = match explain(&topic) {
        Ok(text) => return console::print(text),
        Err(Some(name)) => format!("did you mean `{name}`?"),
        Err(None) => "`gridlang explain` lists the codes and topics".to_owned(),
    };
    Err(console::fail(Status::Usage, format_args!("`{topic}` is not a code, a keyword or a built-in; {hint}")))
}
