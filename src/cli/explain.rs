//! `gridlang explain`

use super::console;
use super::status::{Outcome, Status};
use crate::check::builtins::BUILTINS;
use crate::diagnostics::Explanation;
use crate::spelling::closest;

#[derive(clap::Args)]
pub struct Arguments {
    /// A code such as E0201, or the name of a built-in [default: list the codes]
    code: Option<String>,
}

pub fn run(arguments: Arguments) -> Outcome {
    let Some(topic) = arguments.code else {
        return console::print(
            Explanation::all().map(|entry| format!("{}  {}\n", entry.code, entry.title)).collect::<String>(),
        );
    };
    let builtin = || BUILTINS.iter().find(|builtin| builtin.name == topic).map(|builtin| builtin.plain());
    match Explanation::find(&topic).map(Explanation::plain).or_else(builtin) {
        Some(text) => console::print(text),
        None => {
            let hint = match closest(&topic, BUILTINS.iter().map(|builtin| builtin.name)) {
                Some(name) => format!("did you mean `{name}`?"),
                None => "`gridlang explain` lists the codes".to_owned(),
            };
            Err(console::fail(Status::Usage, format_args!("`{topic}` is not a code or a built-in; {hint}")))
        }
    }
}
