//! `gridlang explain`

use super::console;
use super::status::{Outcome, Status};
use crate::check::builtins::BUILTINS;
use crate::diagnostics::{Explanation, KEYWORDS, keyword};
use crate::spelling::closest;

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
    // `grid` and `neighbors` are both keywords and built-ins.
    let entries = [
        Explanation::find(&topic).map(Explanation::plain),
        keyword(&topic).map(|text| text + "\n"),
        BUILTINS.iter().find(|builtin| builtin.name == topic).map(|builtin| builtin.plain()),
    ];
    let entries: Vec<String> = entries.into_iter().flatten().collect();
    if !entries.is_empty() {
        return console::print(entries.join("\n"));
    }
    let words = BUILTINS.iter().map(|builtin| builtin.name).chain(KEYWORDS.iter().map(|&(word, _)| word));
    let hint = match closest(&topic, words) {
        Some(name) => format!("did you mean `{name}`?"),
        None => "`gridlang explain` lists the codes".to_owned(),
    };
    Err(console::fail(Status::Usage, format_args!("`{topic}` is not a code, a keyword or a built-in; {hint}")))
}
