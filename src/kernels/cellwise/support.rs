//! Finding the few cells that matter when an expression is confined to sparse regions.
//!
//! `p and R` is false wherever the component `p` is, so it costs `p` and not the grid. The same reasoning makes a rule
//! for one cell cost one cell.

use super::expression::{Expression, Term, TermId};
use crate::budget::{self, Buffer, Exhausted};
use crate::grid::{Body, Mover, Word};
use crate::kernels::Fold;
use crate::kernels::regions::{Extent, words_of};
use crate::number::{Arithmetic, Comparison};

/// Everywhere but in its *support*, a term has this value and does not fault.
#[derive(Clone, Copy, Debug)]
pub(super) struct Background {
    pub value: i64,
    /// At least the words of the support.
    words: usize,
}

impl Background {
    fn and(self, other: Self) -> Self {
        Self { words: self.words.saturating_add(other.words), ..self }
    }
}

impl Expression {
    pub(super) fn background_of(&self, term: &Term) -> Option<Background> {
        let of = |id: TermId| self.facts(id).background;
        let everywhere = |value| Some(Background { value, words: 0 });
        match *term {
            Term::Constant(number) => everywhere(number),
            Term::Cells => everywhere(1),
            Term::Input(slot) => match &self.inputs[slot].body {
                Body::Words(words) => Some(Background { value: 0, words: words.len() }),
                Body::Spots(spots) => Some(Background { value: spots.background, words: spots.cells.len() }),
                _ => None,
            },
            Term::Arithmetic(operator, left, right) => {
                let (left, right) = (of(left)?, of(right)?);
                Some(Background { value: operator.apply(left.value, right.value).ok()?, ..left.and(right) })
            }
            Term::Compare(..) if let Some((axis, _)) = self.line(term) => {
                let across =
                    if axis + 1 == self.shape.dimensions() { self.shape.stride() } else { self.shape.sizes()[axis] };
                Some(Background { value: 0, words: self.shape.words() / across.max(1) })
            }
            Term::Compare(comparison, left, right) => {
                let (left, right) = (of(left)?, of(right)?);
                Some(Background { value: comparison.holds(left.value, right.value).into(), ..left.and(right) })
            }
            Term::If(condition, then, otherwise) => Some(self.choice(condition, then, otherwise)?.0),
            Term::Peek { operand, beyond, .. } => of(operand).filter(|operand| operand.value == beyond),
            Term::Mapped { ref mapping, key, .. } => {
                let key = of(key)?;
                Some(Background { value: mapping.get(key.value)?, ..key })
            }
            Term::Neighbors { fold: Fold::Sum, operand, link, ref offsets, beyond } => {
                let operand = of(operand).filter(|operand| operand.value == 0)?;
                let confined = beyond.unwrap_or(0) == 0 && !self.may_fault(link);
                confined.then(|| Background { value: 0, words: operand.words.saturating_mul(offsets.len()) })
            }
            _ => None,
        }
    }

    /// The axis and place of a test such as `row == 3`.
    fn line(&self, term: &Term) -> Option<(usize, usize)> {
        let Term::Compare(Comparison::Equal, left, right) = *term else { return None };
        [(left, right), (right, left)].into_iter().find_map(|(coordinate, place)| {
            let (coordinate, first) = match *self.term(coordinate) {
                Term::Arithmetic(Arithmetic::Add, stored, first) if !self.may_fault(coordinate) => {
                    (stored, self.as_constant(first)?)
                }
                _ => (coordinate, 0),
            };
            let Term::Coordinate(axis) = *self.term(coordinate) else { return None };
            let place = usize::try_from(self.as_constant(place)?.checked_sub(first)?).ok()?;
            (place < self.shape.sizes()[axis]).then_some((axis, place))
        })
    }

    /// The background of an `If`, with the two terms whose supports make up its own.
    fn choice(&self, condition: TermId, then: TermId, otherwise: TermId) -> Option<(Background, [TermId; 2])> {
        let of = |id: TermId| self.facts(id).background;
        let by_condition = of(condition).and_then(|usual| {
            let side = if usual.value != 0 { then } else { otherwise };
            Some((of(side)?.and(usual), [side, condition]))
        });
        let sides = of(then).zip(of(otherwise));
        let agreeing = sides.filter(|(one, other)| one.value == other.value && !self.may_fault(condition));
        let by_sides = agreeing.map(|(one, other)| (one.and(other), [then, otherwise]));
        by_condition.into_iter().chain(by_sides).min_by_key(|(background, _)| background.words)
    }

    /// Whether visiting this many scattered words beats a sweep of the whole grid's bits.
    fn is_few(&self, words: usize) -> bool {
        words <= (self.shape.words() / 8).max(16)
    }

    /// The term's usual value and, in order, the cells where it may be anything else, if those are few.
    /// A sweep of numbers is many times slower than one of bits, so for a field more words count as few.
    pub(super) fn support(&self, term: TermId, is_region: bool) -> Result<Option<(i64, Buffer<Word>)>, Exhausted> {
        let is_few = |background: &Background| self.is_few(background.words / if is_region { 1 } else { 16 });
        let Some(background) = self.facts(term).background.filter(is_few) else { return Ok(None) };
        let words = self.supports(&[term])?;
        let is_sparse = self.is_few(background.words) || Word::count(&words) <= self.shape.cells() as u64 / 16;
        Ok(is_sparse.then_some((background.value, words)))
    }

    /// The cells where a chain of rules may give anything but its last resort, `unchanged`, if those are few.
    pub(super) fn departures(&self, rules: TermId, unchanged: TermId) -> Result<Option<Buffer<Word>>, Exhausted> {
        let (mut rest, mut conditions, mut words) = (rules, Vec::new(), 0usize);
        while rest != unchanged {
            let Term::If(condition, _, otherwise) = *self.term(rest) else { return Ok(None) };
            let Some(Background { value: 0, words: more }) = self.facts(condition).background else { return Ok(None) };
            conditions.push(condition);
            (rest, words) = (otherwise, words.saturating_add(more));
        }
        self.is_few(words).then(|| self.supports(&conditions)).transpose()
    }

    fn supports(&self, terms: &[TermId]) -> Result<Buffer<Word>, Exhausted> {
        let mut words = Buffer::new();
        terms.iter().try_for_each(|&term| self.gather(term, &mut words))?;
        budget::spend(words.len())?;
        Word::normalize(&mut words);
        Ok(words)
    }

    fn gather(&self, term: TermId, words: &mut Buffer<Word>) -> Result<(), Exhausted> {
        if self.facts(term).background.is_none_or(|background| background.words == 0) {
            return Ok(());
        }
        let parts = match *self.term(term) {
            Term::Input(slot) => {
                return match &self.inputs[slot].body {
                    Body::Spots(spots) => {
                        spots.cells.iter().try_for_each(|spot| words.push(Word::of(&self.shape, spot.0)))
                    }
                    _ => self.inputs[slot].words().try_for_each(|word| words.push(word)),
                };
            }
            Term::Peek { operand, offset: ref offsets, .. } | Term::Neighbors { operand, ref offsets, .. } => {
                let mover = Mover::new(&self.shape, &offsets.reversed());
                return self.supports(&[operand])?.iter().try_for_each(|&word| mover.spread_into(word, words));
            }
            Term::Compare(..) if let Some((axis, place)) = self.line(self.term(term)) => {
                let mut line: Extent = self.shape.sizes().iter().map(|&size| 0..size).collect();
                line[axis] = place..place + 1;
                return words_of(&self.shape, &line).try_for_each(|word| words.push(word));
            }
            Term::Mapped { key, .. } => return self.gather(key, words),
            Term::Arithmetic(_, left, right) | Term::Compare(_, left, right) => [left, right],
            Term::If(condition, then, otherwise) => {
                self.choice(condition, then, otherwise).expect("it has a background").1
            }
            _ => return Ok(()),
        };
        parts.into_iter().try_for_each(|part| self.gather(part, words))
    }
}
