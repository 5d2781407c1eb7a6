//! How much there is to an input, which shows when drawing again and again has left only trivial ones.

use rustc_hash::FxHashMap;

use super::inventor::Inventor;
use super::survey::Role;
use super::tape::Item;

/// More distinct values than this in a grid come with its size, and say nothing of their own.
const MOST_VARIETY: usize = 12;

/// The longest list, loop or word; the longest side; the side that the cells unlike the rest would fill; and the distinct
/// values of a grid. Each is the largest of any case, so a draw that was cut short can be measured too.
#[derive(Clone, Copy, Default)]
pub struct Richness([i64; 4]);

/// For each measure, whether plain drawing loses it.
#[derive(Clone, Copy)]
pub struct Losses([bool; 4]);

impl Richness {
    pub fn of(inventor: &Inventor<'_>) -> Self {
        let mut length = inventor.longest_loop;
        let mut side = 0;
        let mut marked = 0;
        let mut variety = 0;
        for entry in &inventor.tape.0 {
            match &entry.item {
                Item::Number { value, .. } => match inventor.generator.survey.site_at(entry.span).map(|site| site.role)
                {
                    Some(Role::Count) => length = length.max(*value),
                    Some(Role::Size { .. }) => side = side.max(*value),
                    _ => {}
                },
                Item::Word(word) => length = length.max(word.len() as i64),
                Item::Grid(cells) => {
                    let mut counts = FxHashMap::<i64, usize>::default();
                    cells.values.iter().for_each(|&value| *counts.entry(value).or_default() += 1);
                    side = side.max(cells.sizes.iter().max().map_or(0, |&size| size as i64));
                    marked = marked.max(cells.values.len() - counts.values().max().unwrap_or(&0));
                    variety = variety.max(counts.len().min(MOST_VARIETY));
                }
                _ => {}
            }
        }
        Self([length, side, marked.isqrt() as i64, variety as i64])
    }

    pub fn exceeds_in_any_way(self, other: Self) -> bool {
        self.0.iter().zip(other.0).any(|(&ours, theirs)| ours > theirs)
    }

    pub fn size(self) -> i64 {
        self.0[0].max(self.0[1])
    }
}

impl Losses {
    pub const ALL: Self = Self([true; 4]);

    /// A measure is lost if the richest quarter of the inputs that were kept has half of what that of the first draws has.
    pub fn between(drawn: &[Richness], kept: &[Richness]) -> Self {
        let best = |inputs: &[Richness], measure: usize| -> i64 {
            let mut amounts: Vec<i64> = inputs.iter().map(|richness| richness.0[measure]).collect();
            amounts.sort_unstable();
            amounts.iter().rev().take(inputs.len().div_ceil(4)).fold(0, |sum, &amount| sum.saturating_add(amount))
        };
        Self(std::array::from_fn(|measure| best(kept, measure) < best(drawn, measure) / 2))
    }

    /// Whether this input has lost a third or more of one of these measures.
    pub fn befell(self, drawn: Richness, kept: Richness) -> bool {
        let has_lost = |measure: usize| {
            let drawn = i128::from(drawn.0[measure]);
            drawn > 0 && 3 * i128::from(kept.0[measure]) <= 2 * drawn
        };
        (0..self.0.len()).any(|measure| self.0[measure] && has_lost(measure))
    }
}
