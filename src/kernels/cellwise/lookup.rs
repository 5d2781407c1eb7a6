//! What a lookup makes of one cell's numbers: an item of a list, a position in one, or another cell.

use rustc_hash::FxHashMap;

use super::point::Cause;
use crate::budget::{self, Buffer, Claim, Exhausted};
use crate::grid::{Axes, Cell, Interval, Shape};
use crate::number::INF;

/// Positions are kept in an array if that needs no more than so many entries an item, or so many in all.
const ENTRIES_PER_ITEM: usize = 4;
const FEW_ENTRIES: usize = 1024;

/// A number for each key. It never changes, so two are equal only if they are the same one.
#[derive(Debug)]
pub struct Mapping {
    /// For the keys from `first_key` on.
    entries: Buffer<i64>,
    first_key: i64,
    others: Others,
    pub interval: Interval,
}

/// What the keys without an entry give.
#[derive(Debug)]
enum Others {
    Fault,
    Infinity,
    /// `inf` unless they are here.
    Hashed {
        positions: FxHashMap<i64, i64>,
        _claim: Claim,
    },
}

impl PartialEq for Mapping {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Mapping {}

impl Mapping {
    /// From each position of a list to its item.
    pub fn items(items: Buffer<i64>) -> Self {
        let interval = Interval::spanning(items.iter().copied());
        Self { entries: items, first_key: 0, others: Others::Fault, interval }
    }

    /// From each number to its first position in a list, or `inf`.
    pub fn positions(items: &[i64]) -> Result<Self, Exhausted> {
        let interval = Interval { low: 0, high: items.len() as i64, infinite: true };
        let keys = Interval::spanning(items.iter().copied());
        let span = keys.high.abs_diff(keys.low);
        if !keys.infinite && span < FEW_ENTRIES.max(ENTRIES_PER_ITEM * items.len()) as u64 {
            let mut entries = Buffer::filled(INF, span as usize + 1)?;
            for (position, &item) in items.iter().enumerate().rev() {
                entries[(item - keys.low) as usize] = position as i64;
            }
            return Ok(Self { entries, first_key: keys.low, others: Others::Infinity, interval });
        }
        let mut positions = FxHashMap::default();
        let mut claim = Claim::default();
        for (position, &item) in items.iter().enumerate() {
            budget::spend(4)?;
            claim.add_entry::<i64, i64>()?;
            positions.entry(item).or_insert(position as i64);
        }
        Ok(Self { entries: Buffer::new(), first_key: 0, others: Others::Hashed { positions, _claim: claim }, interval })
    }

    /// `None` for a fault.
    #[inline(always)]
    pub fn get(&self, key: i64) -> Option<i64> {
        let place = usize::try_from(key.wrapping_sub(self.first_key));
        if let Some(&entry) = place.ok().and_then(|place| self.entries.get(place)) {
            return Some(entry);
        }
        match &self.others {
            Others::Fault => None,
            Others::Infinity => Some(INF),
            Others::Hashed { positions, .. } => Some(positions.get(&key).copied().unwrap_or(INF)),
        }
    }

    /// Why a key has no number.
    pub fn refusal(&self, index: i64) -> Cause {
        Cause::NoItem { index, length: self.entries.len() }
    }

    pub fn may_refuse(&self, keys: Interval) -> bool {
        let are_listed = !keys.infinite && keys.low >= 0 && keys.high < self.entries.len() as i64;
        matches!(self.others, Others::Fault) && !are_listed
    }
}

/// How one number an axis names a cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Aim {
    /// As coordinates, among which the grid's first cell has `first`. Off the grid is a fault unless there is `beyond`.
    Coordinates { first: Axes<i64>, beyond: Option<i64> },
    /// As an offset, which finds `nothing` if it holds `inf`.
    Offset { nothing: i64, beyond: i64 },
}

pub enum Found {
    Cell(Cell),
    /// What stands in for a cell that is not there.
    Number(i64),
    Fault,
}

impl Aim {
    #[inline(always)]
    pub fn find(&self, shape: &Shape, from: Cell, numbers: &[i64]) -> Found {
        let is_infinite = numbers.contains(&INF);
        match *self {
            Self::Offset { nothing, .. } if is_infinite => Found::Number(nothing),
            Self::Offset { beyond, .. } => shape.shifted(from, numbers).map_or(Found::Number(beyond), Found::Cell),
            Self::Coordinates { .. } if is_infinite => Found::Fault,
            Self::Coordinates { ref first, beyond } => match (cell_at(shape, first, numbers), beyond) {
                (Some(cell), _) => Found::Cell(cell),
                (None, Some(beyond)) => Found::Number(beyond),
                (None, None) => Found::Fault,
            },
        }
    }

    /// What a cell far outside the grid finds.
    pub fn outside(&self, numbers: &[i64]) -> i64 {
        match *self {
            Self::Coordinates { .. } => 0,
            Self::Offset { nothing, .. } if numbers.contains(&INF) => nothing,
            Self::Offset { beyond, .. } => beyond,
        }
    }

    /// For numbers within these bounds, adds to the bounds on the cells what may stand in for one. Also tells whether
    /// there may be a fault.
    pub fn bounds(&self, shape: &Shape, numbers: &[Interval], cells: Interval) -> (Interval, bool) {
        let may_be_infinite = numbers.iter().any(|bounds| bounds.infinite);
        match *self {
            Self::Offset { nothing, beyond } => (cells.union(Interval::spanning([nothing, beyond])), false),
            Self::Coordinates { beyond: Some(beyond), .. } => (cells.union(Interval::of(beyond)), may_be_infinite),
            Self::Coordinates { ref first, beyond: None } => {
                let stays = |axis: usize| {
                    let along = first[axis]..first[axis] + shape.sizes()[axis] as i64;
                    shape.wraps(axis) || along.contains(&numbers[axis].low) && along.contains(&numbers[axis].high)
                };
                (cells, may_be_infinite || !(0..numbers.len()).all(stays))
            }
        }
    }
}

#[inline(always)]
fn cell_at(shape: &Shape, first: &[i64], coordinates: &[i64]) -> Option<Cell> {
    let mut cell = Cell { row: 0, column: 0 };
    let mut index = 0;
    for (axis, (&coordinate, &first)) in coordinates.iter().zip(first).enumerate() {
        cell = Cell { row: index, column: shape.step(axis, 0, coordinate.saturating_sub(first))? };
        index = index * shape.sizes()[axis] + cell.column;
    }
    Some(cell)
}
