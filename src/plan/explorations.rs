//! How each `explore` is run.

use super::Plan;
use crate::ir::{Exploration, StatementKind, States, flatten};
use crate::kernels::states::{BUCKETS, Keeping, Method};
use crate::number::INF;

impl Plan {
    /// What each move of a search costs, with `None` where that waits for the run.
    fn prices(&self, exploration: &Exploration) -> Vec<Option<i64>> {
        let price = |kind: &StatementKind| {
            if let StatementKind::Go { cost, .. } = kind { Some(self.literal(*cost)) } else { None }
        };
        let prices = flatten(&exploration.body).into_iter().filter_map(|statement| price(&statement.kind));
        prices.filter(|&price| price != Some(INF)).collect()
    }

    /// What every move costs, if that is one positive number.
    pub fn uniform_price(&self, exploration: &Exploration) -> Option<u64> {
        let prices = self.prices(exploration);
        let first = prices.first().copied().unwrap_or(Some(1))?;
        (first > 0 && prices.iter().all(|&price| price == Some(first))).then_some(first as u64)
    }

    /// The state, how it is stored and how the search goes, for the printed plan.
    pub(super) fn describe_exploration(&self, exploration: &Exploration) -> Vec<String> {
        let mut state = Vec::new();
        for variable in exploration.state.iter().map(|variable| &self.variables[variable.index()]) {
            state.push(match variable.value_type.width() {
                Some(1) => variable.name.clone(),
                Some(parts) => format!("{} ({parts} numbers)", variable.name),
                None => format!("{} (numbered in a table)", variable.name),
            });
        }
        if exploration.holds_grid {
            state.push("the grid (numbered in a table)".to_owned());
        }
        let prices = self.prices(exploration);
        let order = if self.uniform_price(exploration).is_some() {
            format!("{}: every move costs the same", method_name(Method::BreadthFirst))
        } else if prices.iter().all(|price| price.is_some_and(|price| price < BUCKETS as i64)) {
            format!("{}: every move costs less than {BUCKETS}", method_name(Method::Buckets))
        } else {
            format!(
                "{} while moves cost less than {BUCKETS}, and {} with a heap for dearer ones",
                method_name(Method::Buckets),
                method_name(Method::Dijkstra)
            )
        };
        let ending = if exploration.goal.is_none() || takes_all(exploration) {
            "takes every state"
        } else if exploration.wants(States::Best) {
            "takes every state up to the first goal's cost"
        } else {
            "stops at the first goal"
        };
        let kept = match keeping(exploration) {
            Keeping::Nothing => "keeps only a mark for each",
            Keeping::States => "keeps them in order",
            Keeping::Makers => "keeps them with the move to each",
            Keeping::AllMakers => "keeps them with all the cheapest moves to each",
        };
        vec![
            format!("state: {}", if state.is_empty() { "nothing".to_owned() } else { state.join(", ") }),
            "packed into as few bits as its values need; a bitmap of those if it is small, else a hash table"
                .to_owned(),
            order,
            format!("{ending}, and {kept}"),
        ]
    }
}

pub fn method_name(method: Method) -> &'static str {
    match method {
        Method::BreadthFirst => "BFS",
        Method::Buckets => "buckets",
        Method::Dijkstra => "Dijkstra",
    }
}

/// Whether a search goes on past its cheapest goals.
pub fn takes_all(exploration: &Exploration) -> bool {
    exploration.wants(States::Goals) || exploration.wants(States::Seen)
}

pub fn keeping(exploration: &Exploration) -> Keeping {
    let needed = exploration.wanted.iter().map(|list| match list.states {
        States::Goals => Keeping::Nothing,
        States::Seen => Keeping::States,
        States::Path => Keeping::Makers,
        States::Best => Keeping::AllMakers,
    });
    needed.max().unwrap_or(Keeping::Nothing)
}
