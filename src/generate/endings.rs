//! How the inventor ends a loop that has no count: with a sentinel, or with the end of the input.

use super::demand::Limits;
use super::evaluate::Facts;
use super::inventor::Inventor;
use super::survey::{Role, Sentinel, Site};
use crate::ir::Operator;
use crate::span::Span;

impl Sentinel {
    pub(super) fn holds(self, facts: &Facts<'_>) -> Option<bool> {
        let Self::When(condition, truth) = self else { return None };
        Some(facts.evaluate(condition, None)? == i64::from(truth))
    }
}

impl Inventor<'_> {
    /// Counts one more round of a loop that the input ends, and tells whether it has had enough.
    pub(super) fn loop_is_over(&mut self, place: Span, holds_grid: bool) -> bool {
        self.count_round(place, holds_grid, None)
    }

    /// The same for a `[?]`.
    pub(super) fn records_are_over(&mut self, place: Span) -> bool {
        self.count_round(place, false, self.generator.record_counts())
    }

    fn count_round(&mut self, place: Span, holds_grid: bool, limits: Option<Limits>) -> bool {
        let known = self.rounds_left.iter().position(|&(span, _)| span == place);
        let left = known.map(|known| self.rounds_left.swap_remove(known).1).unwrap_or_else(|| {
            let role = if holds_grid { Role::Cases } else { Role::Count };
            let limits = limits.unwrap_or(self.usual_limits(role));
            let rounds = self.draw(role, limits);
            self.longest_loop = self.longest_loop.max(rounds);
            self.cases = if holds_grid { rounds } else { self.cases };
            rounds
        });
        self.rounds_left.extend((left > 0).then_some((place, left - 1)));
        if holds_grid {
            self.grid = None;
        }
        left == 0
    }

    /// The number that ends the loop when every name of the statement gets it, if it is time for that.
    pub(super) fn closing_number(&mut self, leader: &Site, sentinel: Sentinel) -> Option<i64> {
        let program = self.generator.program.checked();
        let statement = self.generator.survey.sites.iter().filter(|site| site.leader == leader.leader);
        let set_all =
            |this: &mut Self, number| statement.clone().for_each(|site| this.numbers[site.variable.index()] = number);
        let constants = program.graph.nodes.iter().filter_map(|node| match node.operator {
            Operator::Number(number) => Some([number, -number, number.saturating_add(1)]),
            _ => None,
        });
        let is_over = self.loop_is_over(leader.span, leader.starts_case);
        let guesses = if self.random.chance(75) || matches!(sentinel, Sentinel::When(..)) { [0, -1] } else { [-1, 0] };
        let number = guesses.into_iter().chain(constants.flatten()).filter(|_| is_over).find(|&number| {
            set_all(self, Some(number));
            sentinel.holds(&self.facts()) != Some(false)
        });
        set_all(self, None);
        number
    }

    /// The word that would end the loop.
    pub(super) fn closing_word(&self, site: &Site) -> Option<Vec<char>> {
        let facts = self.generator.facts(&[]);
        let Sentinel::When(condition, _) = site.sentinel? else { return None };
        let operands = facts.resolve(condition).operator.operands();
        operands.iter().find_map(|&operand| match &facts.resolve(operand).operator {
            Operator::Text(text) => Some(text.chars().collect()),
            _ => None,
        })
    }
}
