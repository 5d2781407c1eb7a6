//! What to add to an error that ends a search, so that it says where the search was.

use rustc_hash::FxHashSet;

use super::Explorer;
use crate::diagnostics::{self, Diagnostic, StateSpread};
use crate::engine::Engine;
use crate::engine::value::Value;
use crate::ir::{Exploration, Type};
use crate::number::Shown;

const MOVES_SHOWN: usize = 5;
const ITEMS_SHOWN: usize = 6;
const LETTERS_SHOWN: usize = 30;
/// Distinct values are counted among about this many states, which bounds the memory that it takes.
const SAMPLE: u64 = 1 << 16;

impl Engine<'_> {
    /// Adds the state that was being left, and with `has_way` the last ones before it.
    pub(super) fn note_state(
        &self,
        error: &mut Diagnostic,
        exploration: &Exploration,
        explorer: &Explorer,
        has_way: bool,
    ) {
        let frontier = &explorer.frontier;
        let mut states = vec![(frontier.present(), frontier.cost())];
        if has_way {
            let earlier = frontier.trail.way_back(frontier.latest()).skip(1).take(MOVES_SHOWN);
            states.extend(earlier.map(|state| (frontier.trail.keys[state as usize], frontier.trail.cost(state))));
        }
        let shown = states.into_iter().map(|(key, cost)| (self.show_state(exploration, explorer, key), cost));
        diagnostics::in_state(error, &shown.collect::<Vec<_>>());
    }

    fn show_state(&self, exploration: &Exploration, explorer: &Explorer, key: u64) -> String {
        let mut state = explorer.state.clone();
        explorer.frontier.unpack(key, &mut state);
        let mut parts = Vec::new();
        for (place, variable) in exploration.state.iter().enumerate() {
            let variable = &self.plan.variables[variable.index()];
            if let Ok(value) = explorer.value(place, &state, &self.world) {
                parts.push(format!("{} = {}", variable.name, show(&value, variable.value_type)));
            }
        }
        if let Some(board) = state.last().filter(|_| exploration.holds_grid) {
            parts.push(format!("grid number {}", board + 1));
        }
        parts.join(", ")
    }

    /// Adds which variable has the most distinct values.
    pub(super) fn note_spread(&self, error: &mut Diagnostic, exploration: &Exploration, explorer: &Explorer) {
        let mut state = explorer.state.clone();
        let starts: Vec<usize> = explorer.columns.iter().map(|column| column.first).collect();
        let mut spreads = Vec::new();
        for place in 0..starts.len() + usize::from(exploration.holds_grid) {
            let first = starts.get(place).copied().unwrap_or(state.len() - 1);
            let width = explorer.columns.get(place).and_then(|column| column.value_type.width()).unwrap_or(1);
            let mut seen = FxHashSet::default();
            let mut sampled = 0;
            for key in explorer.frontier.sample(SAMPLE) {
                explorer.frontier.unpack(key, &mut state);
                seen.insert(std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, &state[first..][..width]));
                sampled += 1;
            }
            let variable = exploration.state.get(place).map(|variable| &self.plan.variables[variable.index()]);
            spreads.push(StateSpread {
                variable: variable.map(|variable| (&*variable.name, variable.span)),
                values: seen.len(),
                sampled,
            });
        }
        if let Some(widest) = spreads.into_iter().rev().max_by_key(|spread| spread.values) {
            diagnostics::too_many_states(error, explorer.frontier.taken(), widest);
        }
    }
}

/// A value as a program would write it, cut short.
fn show(value: &Value, value_type: Type) -> String {
    let join = |parts: Vec<String>| parts.join(", ");
    if let Some(item_type) = value_type.item() {
        let mut items: Vec<String> = value.list().iter().take(ITEMS_SHOWN).map(|item| show(&item, item_type)).collect();
        if value.length() > ITEMS_SHOWN {
            items.push(format!("and {} more", value.length() - ITEMS_SHOWN));
        }
        return if value_type.depth() > 2 {
            format!("a list of {} lists", value.length())
        } else {
            format!("[{}]", join(items))
        };
    }
    if let Value::Text(text) = value {
        let start: String = text.iter().take(LETTERS_SHOWN).collect();
        return format!("{start:?}{}", if text.len() > LETTERS_SHOWN { "…" } else { "" });
    }
    if let Value::Point(parts) = value {
        return format!("({})", join(parts.iter().map(|&part| Shown(part).to_string()).collect()));
    }
    if let &Value::Number(number) = value {
        return if value_type == Type::Truth { (number != 0).to_string() } else { Shown(number).to_string() };
    }
    if value_type == Type::Region {
        format!("a region of {} cells", value.layer().count().unwrap_or(0))
    } else {
        "a field".to_owned()
    }
}
