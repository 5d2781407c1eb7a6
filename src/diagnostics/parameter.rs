//! The wording of a value given to a `param` from outside that the program cannot take.

use super::{Category, Diagnostic, printable};
use crate::number::LARGEST;
use crate::spelling::closest;

/// `declared` holds the name and the default of each `param` that the program has.
pub fn unknown_parameter(name: &str, declared: &[(&str, i64)]) -> Box<Diagnostic> {
    let message = format!("the program has no `param` called `{}`", printable(name));
    let diagnostic = Diagnostic::new("E0820", Category::Usage, message);
    if declared.is_empty() {
        return Box::new(diagnostic.with_help("it has none; declare one at its top level, as in `param size = 71`"));
    }
    let listed: Vec<String> = declared.iter().map(|(name, default)| format!("`{name} = {default}`")).collect();
    let help = match closest(name, declared.iter().map(|&(name, _)| name)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "set one of those, or declare this one with `param`".to_owned(),
    };
    Box::new(diagnostic.with_note(format!("it has {}", listed.join(", "))).with_help(help))
}

pub fn parameter_out_of_range(name: &str, value: i64) -> Box<Diagnostic> {
    let diagnostic = Diagnostic::new("E0820", Category::Usage, format!("`{name}` cannot be set to {value}"))
        .with_help(format!("a `param` is a whole number from -{LARGEST} to {LARGEST}"));
    Box::new(diagnostic)
}
