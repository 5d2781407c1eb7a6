//! What each keyword means, for `gridlang explain` and for editors.

use super::form;

/// The word's meaning, and how its construct is written.
pub fn keyword(word: &str) -> Option<String> {
    let description =
        crate::keywords::find(word).map(|keyword| keyword.meaning).filter(|meaning| !meaning.is_empty())?;
    Some(match form(word).and_then(|form| form.strip_prefix("it")) {
        Some(form) => format!("{description}\n\nIt{}.", form.replace('\n', "; ")),
        None => description.to_owned(),
    })
}
