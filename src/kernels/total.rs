//! Exact sums and products of many numbers. They overflow only if the whole does, whatever the order.

use crate::grid::Narrow;
use crate::number::{Arithmetic, INF, LARGEST};
use crate::simd::vectorized;

/// What is made of the numbers in a cell's neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Sum,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug)]
pub struct Total {
    /// Meaningless once `greatest` is `inf`.
    sum: i128,
    least: i64,
    greatest: i64,
}

impl Default for Total {
    fn default() -> Self {
        Self { sum: 0, least: INF, greatest: i64::MIN }
    }
}

impl Total {
    #[inline]
    pub fn of(number: i64) -> Self {
        Self { sum: number.into(), least: number, greatest: number }
    }

    #[inline]
    pub fn add(&mut self, number: i64, times: u64) {
        if times > 0 {
            self.merge(&Self { sum: i128::from(number) * i128::from(times), least: number, greatest: number });
        }
    }

    pub fn add_all<T: Narrow>(&mut self, numbers: &[T]) {
        /// So many numbers of 16 bits add up within 32.
        const BLOCK: usize = 1 << 15;
        for block in numbers.chunks(BLOCK) {
            let part = vectorized(
                #[inline(always)]
                || {
                    let least = block.iter().copied().fold(block[0], T::min);
                    let greatest = block.iter().copied().fold(block[0], T::max);
                    let wide = || block.iter().map(|number| number.finite());
                    let sum = match size_of::<T>() {
                        1 | 2 => wide().map(|number| number as i32).sum::<i32>().into(),
                        4 => wide().sum::<i64>().into(),
                        _ => {
                            let high: i64 = wide().map(|number| number >> 32).sum();
                            let low: i64 = wide().map(|number| number & 0xffff_ffff).sum();
                            (i128::from(high) << 32) + i128::from(low)
                        }
                    };
                    Self { sum, least: least.widen(), greatest: greatest.widen() }
                },
            );
            self.merge(&part);
        }
    }

    #[inline]
    pub fn merge(&mut self, other: &Self) {
        self.sum += other.sum;
        self.least = self.least.min(other.least);
        self.greatest = self.greatest.max(other.greatest);
    }

    /// `None` if it overflows.
    pub fn sum(&self) -> Option<i64> {
        if self.greatest == INF {
            return Some(INF);
        }
        i64::try_from(self.sum).ok().filter(|sum| (-LARGEST..=LARGEST).contains(sum))
    }

    /// `None` if it overflows. The least and the greatest of no numbers are both `inf`.
    #[inline]
    pub fn folded(&self, fold: Fold) -> Option<i64> {
        match fold {
            Fold::Sum => self.sum(),
            Fold::Min => Some(self.least),
            Fold::Max if self.greatest == i64::MIN => Some(INF),
            Fold::Max => Some(self.greatest),
        }
    }

    pub fn min(&self) -> i64 {
        self.least
    }

    pub fn max(&self) -> i64 {
        if self.greatest == i64::MIN { 0 } else { self.greatest }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Product {
    /// Of the finite factors; `None` once it has overflowed, from which only a zero brings it back.
    finite: Option<i64>,
    infinite: bool,
    all_positive: bool,
}

impl Default for Product {
    fn default() -> Self {
        Self { finite: Some(1), infinite: false, all_positive: true }
    }
}

impl Product {
    pub fn multiply(&mut self, factor: i64) {
        self.all_positive &= factor > 0;
        match factor {
            INF => self.infinite = true,
            0 => self.finite = Some(0),
            _ => self.finite = self.finite.and_then(|product| Arithmetic::Multiply.apply(product, factor).ok()),
        }
    }

    pub fn is_infinite(&self) -> bool {
        self.infinite
    }

    /// `None` if it overflows, or if `inf` meets a factor that is not positive.
    pub fn result(&self) -> Option<i64> {
        if self.infinite { self.all_positive.then_some(INF) } else { self.finite }
    }
}
