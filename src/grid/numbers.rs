//! Arrays of numbers, stored as narrowly as their values allow.

use std::ops::Range;

use bytemuck::Pod;

use crate::budget::{Buffer, Exhausted};
use crate::number::INF;

/// An integer type that stores numbers. Its largest value stands for `inf`.
pub trait Narrow: Pod + Ord + Send + Sync {
    fn widen(self) -> i64;
    /// The number must fit, or be `inf`.
    fn narrow(number: i64) -> Self;
    /// As `widen`, but quicker, for a number known to be finite.
    fn finite(self) -> i64;
    /// As `narrow`, but quicker, for a number known to be finite.
    fn truncate(number: i64) -> Self;
    /// It wraps at the type's width.
    fn times_plus(self, factor: Self, term: Self) -> Self;
}

macro_rules! narrow {
    ($($type:ty),*) => {$(
        impl Narrow for $type {
            #[inline(always)]
            fn widen(self) -> i64 {
                if self == Self::MAX { INF } else { i64::from(self) }
            }

            #[inline(always)]
            fn narrow(number: i64) -> Self {
                if number == INF { Self::MAX } else { number as Self }
            }

            #[inline(always)]
            fn finite(self) -> i64 {
                i64::from(self)
            }

            #[inline(always)]
            fn truncate(number: i64) -> Self {
                number as Self
            }

            #[inline(always)]
            fn times_plus(self, factor: Self, term: Self) -> Self {
                self.wrapping_mul(factor).wrapping_add(term)
            }
        }
    )*};
}
narrow!(i8, i16, i32, i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    One,
    Two,
    Four,
    Eight,
}

impl Width {
    /// The narrowest storage for this number.
    #[inline]
    pub fn of(number: i64) -> Self {
        match number {
            -0x80..0x7f | INF => Self::One,
            -0x8000..0x7fff => Self::Two,
            -0x8000_0000..0x7fff_ffff => Self::Four,
            _ => Self::Eight,
        }
    }

    #[cfg(feature = "machine-code")]
    pub fn finite_numbers(self) -> super::Interval {
        let high = (i64::MAX >> (64 - (8 << self as u32))) - 1;
        super::Interval::between(-high, high)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Numbers {
    One(Buffer<i8>),
    Two(Buffer<i16>),
    Four(Buffer<i32>),
    Eight(Buffer<i64>),
}

/// Evaluates the body with the name bound to the buffer of whichever width the numbers have.
macro_rules! with_numbers {
    ($numbers:expr, $items:ident => $body:expr) => {
        match $numbers {
            $crate::grid::Numbers::One($items) => $body,
            $crate::grid::Numbers::Two($items) => $body,
            $crate::grid::Numbers::Four($items) => $body,
            $crate::grid::Numbers::Eight($items) => $body,
        }
    };
}
pub(crate) use with_numbers;

impl Numbers {
    pub fn new() -> Self {
        Self::One(Buffer::new())
    }

    pub fn zeroed(width: Width, length: usize) -> Result<Self, Exhausted> {
        Ok(match width {
            Width::One => Self::One(Buffer::zeroed(length)?),
            Width::Two => Self::Two(Buffer::zeroed(length)?),
            Width::Four => Self::Four(Buffer::zeroed(length)?),
            Width::Eight => Self::Eight(Buffer::zeroed(length)?),
        })
    }

    pub fn filled(number: i64, length: usize) -> Result<Self, Exhausted> {
        let mut numbers = Self::zeroed(Width::of(number), length)?;
        if number != 0 {
            with_numbers!(&mut numbers, items => items.fill(Narrow::narrow(number)));
        }
        Ok(numbers)
    }

    pub fn width(&self) -> Width {
        match self {
            Self::One(_) => Width::One,
            Self::Two(_) => Width::Two,
            Self::Four(_) => Width::Four,
            Self::Eight(_) => Width::Eight,
        }
    }

    pub fn len(&self) -> usize {
        with_numbers!(self, items => items.len())
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> i64 {
        with_numbers!(self, items => items[index].widen())
    }

    /// Stores a number, widening the whole array first if it does not fit.
    #[inline]
    pub fn set(&mut self, index: usize, number: i64) -> Result<(), Exhausted> {
        self.widen_to(Width::of(number))?;
        with_numbers!(self, items => items[index] = Narrow::narrow(number));
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, number: i64) -> Result<(), Exhausted> {
        self.widen_to(Width::of(number))?;
        with_numbers!(self, items => items.push(Narrow::narrow(number)))
    }

    #[inline]
    pub fn widen_to(&mut self, width: Width) -> Result<(), Exhausted> {
        if width > self.width() {
            *self = self.converted(width)?;
        }
        Ok(())
    }

    /// Writes the source, whose numbers fit `width`, to every `step`th place from `first` on.
    pub fn interleave(&mut self, source: &Self, width: Width, first: usize, step: usize) -> Result<(), Exhausted> {
        self.widen_to(width)?;
        with_numbers!(self, targets => with_numbers!(source, sources => {
            let places = targets.chunks_exact_mut(step).zip(sources.iter());
            places.for_each(|(targets, source)| targets[first] = Narrow::narrow(source.widen()));
        }));
        Ok(())
    }

    /// Adds some of another's numbers.
    pub fn extend_from(&mut self, source: &Self, places: Range<usize>) -> Result<(), Exhausted> {
        self.widen_to(source.width())?;
        match (self, source) {
            (Self::One(ours), Self::One(theirs)) => ours.extend_from_slice(&theirs[places]),
            (Self::Two(ours), Self::Two(theirs)) => ours.extend_from_slice(&theirs[places]),
            (Self::Four(ours), Self::Four(theirs)) => ours.extend_from_slice(&theirs[places]),
            (Self::Eight(ours), Self::Eight(theirs)) => ours.extend_from_slice(&theirs[places]),
            (ours, _) => places.into_iter().try_for_each(|place| ours.push(source.get(place))),
        }
    }

    /// A copy at a width that every number must fit.
    pub fn converted(&self, width: Width) -> Result<Self, Exhausted> {
        let mut copy = Self::zeroed(width, self.len())?;
        with_numbers!(&mut copy, targets => with_numbers!(self, sources => {
            targets.iter_mut().zip(sources.iter()).for_each(|(target, source)| *target = Narrow::narrow(source.widen()));
        }));
        Ok(copy)
    }
}
