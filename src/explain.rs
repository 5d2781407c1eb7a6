//! What a diagnostic's code, a keyword or a built-in means.

use crate::check::builtins::BUILTINS;
use crate::diagnostics::{Explanation, keyword};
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
    ];
    let entries: Vec<String> = entries.into_iter().flatten().collect();
    if entries.is_empty() {
        let words = BUILTINS
            .iter()
            .map(|builtin| builtin.name)
            .chain(crate::keywords::words(|_| true).filter(|word| keyword(word).is_some()));
        return Err(closest(topic, words));
    }
    Ok(entries.join("\n"))
}
