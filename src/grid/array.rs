//! A number a cell.

use std::cell::Cell;
use std::rc::Rc;

use super::journal::Journal;
use super::{Interval, Narrow, Numbers, Shape, Width, Word, with_numbers};
use crate::budget::{self, Exhausted};
use crate::number::INF;
use crate::simd::vectorized;

#[derive(Debug)]
pub struct Array {
    numbers: Numbers,
    /// Holds every number, but does not shrink when they do.
    interval: Interval,
    /// Kept up to date once it has been asked for.
    sum: Cell<Option<i128>>,
    pub(super) journal: Journal,
}

impl Array {
    pub fn new(numbers: Numbers) -> Rc<Self> {
        let interval = with_numbers!(&numbers, items => measure(items));
        Rc::new(Self { numbers, interval, sum: Cell::new(None), journal: Journal::new() })
    }

    #[inline]
    pub fn numbers(&self) -> &Numbers {
        &self.numbers
    }

    pub fn interval(&self) -> Interval {
        self.interval
    }

    /// The exact sum, in which `inf` counts as the number that stands for it.
    pub fn sum(&self) -> Result<i128, Exhausted> {
        if let Some(sum) = self.sum.get() {
            return Ok(sum);
        }
        budget::visit(self.numbers.len())?;
        let sum = with_numbers!(&self.numbers, items => items.iter().map(|item| i128::from(item.widen())).sum());
        self.sum.set(Some(sum));
        Ok(sum)
    }

    /// Writes one number to each cell of the words, in order. A shared array is copied first.
    pub fn write(array: &mut Rc<Self>, shape: &Shape, words: &[Word], numbers: &[i64]) -> Result<(), Exhausted> {
        if words.is_empty() {
            return Ok(());
        }
        let array = Self::unshared(array, shape)?;
        for (cell, &number) in words.iter().flat_map(|word| word.cells(shape)).zip(numbers) {
            if let Some(sum) = array.sum.get_mut() {
                *sum += i128::from(number) - i128::from(array.numbers.get(shape.index(cell)));
            }
            array.numbers.set(shape.index(cell), number)?;
            array.interval = array.interval.union(Interval::of(number));
        }
        array.journal.record(words, shape.words())
    }

    /// Lends the numbers, at least so wide, to `edit`. It may change the cells of the words, and bounds what it wrote.
    #[inline]
    pub fn edit(
        array: &mut Rc<Self>,
        shape: &Shape,
        words: &[Word],
        width: Width,
        edit: impl FnOnce(&mut Numbers) -> Interval,
    ) -> Result<(), Exhausted> {
        if words.is_empty() {
            return Ok(());
        }
        let array = Self::unshared(array, shape)?;
        array.numbers.widen_to(width)?;
        let part = |numbers: &Numbers| -> i128 {
            let cells = words.iter().flat_map(|word| word.cells(shape));
            cells.map(|cell| i128::from(numbers.get(shape.index(cell)))).sum()
        };
        let rest = array.sum.get().map(|sum| sum - part(&array.numbers));
        array.interval = array.interval.union(edit(&mut array.numbers));
        array.sum.set(rest.map(|rest| rest + part(&array.numbers)));
        array.journal.record(words, shape.words())
    }

    /// Its bounds are rounded outwards to powers of two, so that numbers which keep rising seldom pass them.
    #[cfg(feature = "machine-code")]
    pub(super) fn lend(&mut self, may_forget: bool) -> Option<(&mut Numbers, Interval)> {
        if !self.journal.falls_dormant(may_forget) || self.sum.get().is_some() && !may_forget {
            return None;
        }
        self.sum.set(None);
        let rounded = |bound: i64| (u64::MAX.checked_shr(bound.max(0).leading_zeros()).unwrap_or(0)) as i64;
        let room = self.numbers.width().finite_numbers();
        let low = (-rounded(-self.interval.low)).max(room.low);
        let bounds = Interval::between(low, rounded(self.interval.high).min(room.high));
        self.interval = self.interval.union(bounds);
        Some((&mut self.numbers, bounds))
    }

    #[inline]
    fn unshared<'a>(array: &'a mut Rc<Self>, shape: &Shape) -> Result<&'a mut Self, Exhausted> {
        if Rc::get_mut(array).is_none() {
            budget::visit(shape.cells())?;
            let (numbers, journal) = (array.numbers.converted(array.numbers.width())?, array.journal.duplicate()?);
            *array = Rc::new(Self { numbers, interval: array.interval, sum: array.sum.clone(), journal });
        }
        Ok(Rc::get_mut(array).expect("a fresh copy has one owner"))
    }
}

fn measure<T: Narrow>(items: &[T]) -> Interval {
    let infinity = T::narrow(INF);
    vectorized(
        #[inline(always)]
        || {
            let low = items.iter().copied().fold(infinity, T::min);
            let finite = |item: T| if item == infinity { low } else { item };
            let (high, top) =
                items.iter().fold((low, low), |(high, top), &item| (high.max(finite(item)), top.max(item)));
            let interval = Interval::of(low.widen()).union(Interval::of(high.widen()));
            Interval { infinite: top == infinity, ..interval }
        },
    )
}
