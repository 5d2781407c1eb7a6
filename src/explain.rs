//! What a diagnostic's code, a keyword or a built-in means, and how to say what another word is tried for.

use crate::check::builtins::BUILTINS;
use crate::diagnostics::{Explanation, keyword};
use crate::intents::{self, INTENTS, Intent};
use crate::spelling::closest;

/// The topic's explanation as plain text.
///
/// # Errors
/// The word that was probably meant, if any is close.
pub fn explain(topic: &str) -> Result<String, Option<&'static str>> {
    // `grid` and `neighbors` are both keywords and built-ins.
    let entries = [
        Explanation::find(topic).map(Explanation::plain),
        keyword(topic).map(|text| text + "\n"),
        BUILTINS.iter().find(|builtin| builtin.name == topic).map(|builtin| builtin.plain()),
        intents::find(topic).map(Intent::plain),
    ];
    let entries: Vec<String> = entries.into_iter().flatten().collect();
    if entries.is_empty() {
        let words = BUILTINS
            .iter()
            .map(|builtin| builtin.name)
            .chain(INTENTS.iter().map(|intent| intent.topic))
            .chain(crate::keywords::words(|_| true).filter(|word| keyword(word).is_some()));
        return Err(closest(topic, words));
    }
    Ok(entries.join("\n"))
}

/// An example for a terminal, with its input and output indented under headings.
pub fn shown_run(program: &str, input: &str, output: &str) -> String {
    let parts = [("For example:", program), ("with the input:", input), ("prints:", output)];
    let parts = parts.iter().filter(|(_, text)| !text.is_empty());
    parts.map(|(heading, text)| format!("\n{heading}\n\n    {}\n", text.trim_end().replace('\n', "\n    "))).collect()
}
