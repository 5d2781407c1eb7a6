//! What is added to an error that ends an `explore`.

use super::Diagnostic;
use crate::span::Span;

const IN_STATE: &str = "in the state";

/// How many distinct values one part of a state has.
pub struct StateSpread<'a> {
    /// Its name and its declaration, or `None` for the grid.
    pub variable: Option<(&'a str, Span)>,
    pub values: usize,
    /// Among how many states.
    pub sampled: usize,
}

/// The state that was being left and those before it, last first, each with its cost.
pub fn in_state(error: &mut Diagnostic, states: &[(String, u64)]) {
    let [(present, cost), earlier @ ..] = states else { return };
    let is_outer = error.notes.iter().any(|note| note.starts_with(IN_STATE));
    let lead = if is_outer { "the search around that one was " } else { "" };
    error.notes.push(format!("{lead}{IN_STATE} {present}, at cost {cost}"));
    if !earlier.is_empty() {
        let moves: String = earlier.iter().rev().map(|(state, cost)| format!("\n  cost {cost}: {state}")).collect();
        error.notes.push(format!("the last moves there went through{moves}"));
    }
}

pub fn too_many_states(error: &mut Diagnostic, taken: u64, widest: StateSpread<'_>) {
    let StateSpread { variable, values, sampled } = widest;
    let name = variable.map_or("the grid".to_owned(), |(name, _)| format!("`{name}`"));
    error.notes.push(format!(
        "the search had taken {taken} states; {name} has the most distinct values, {values} in a sample of {sampled}"
    ));
    if let Some((_, declared)) = variable {
        *error = error.clone().with_label(declared, "this has the most distinct values");
    }
    let advice = match variable {
        Some(_) => format!(
            "if {name} can grow for ever, bound it with `when`; if it only counts moves, leave it out and use `cost`"
        ),
        None => "every write makes the grid part of the state: put each move in its own `suppose`, and write no marks \
                 for visited cells, as no state is taken twice"
            .to_owned(),
    };
    error.help = format!("{advice}\n`--timeout` and `--max-memory` set what a run may use");
}

impl Diagnostic {
    /// Whether the run was stopped for its memory or its time.
    pub(crate) fn is_limit(&self) -> bool {
        matches!(self.code, "E0801" | "E0802")
    }
}
