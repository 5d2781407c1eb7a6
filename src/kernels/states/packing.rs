//! A state as one key, with as few bits for each of its numbers as they have needed so far.

use super::{Interner, read_number, write_number};
use crate::budget::{Buffer, Exhausted};

/// The bits of a key that hold one number, less `low`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Lane {
    pub low: i64,
    /// All its bits set.
    pub mask: u64,
    pub shift: u64,
    /// Two to the power of `shift`, which compiled code can multiply by straight from memory.
    pub scale: u64,
}

pub enum Packing {
    Lanes(Vec<Lane>),
    /// Too wide for one word, so that a key is a position in a table of states.
    Table(Interner, Buffer<u8>),
}

impl Lane {
    #[inline]
    pub fn holds(self, number: i64) -> bool {
        number.wrapping_sub(self.low) as u64 <= self.mask
    }

    #[inline]
    pub fn get(self, key: u64) -> i64 {
        self.low.wrapping_add((key >> self.shift & self.mask) as i64)
    }

    /// A lane with room to spare for `number`, which this one lacks, and for the `least..=greatest` that it has had.
    /// `likely` is the size of the axis that it may be a coordinate of.
    pub fn widened(self, number: i64, least: i64, greatest: i64, likely: Option<usize>) -> Self {
        let low = least.min(number);
        let high = greatest.max(number);
        let covering = |span: u64| u64::MAX.checked_shr(span.leading_zeros()).unwrap_or(0);
        let span = high.abs_diff(low);
        // Room for half as much again makes all the widenings together cost a constant times the last.
        let mask = covering(if span <= 3 { span } else { span.saturating_add(span / 2) }).max(self.mask);
        // A heading stays within a step or two. Anything that spreads further on the grid will probably cover it.
        if let Some(size) = likely.filter(|&size| mask > 3 && low >= 0 && (high as u64) < size as u64) {
            return Self { low: 0, mask: covering(size as u64 - 1), ..self };
        }
        let has_only_risen = low == self.low;
        Self { low: if has_only_risen { low } else { low.saturating_sub_unsigned((mask - span) / 2) }, mask, ..self }
    }
}

impl Packing {
    /// Places the lanes, the last one lowest, so that states that differ only there lie side by side.
    pub fn of(mut lanes: Vec<Lane>) -> Self {
        let mut shift = 0;
        for lane in lanes.iter_mut().rev() {
            lane.shift = shift;
            lane.scale = 1u64.wrapping_shl(shift as u32);
            shift += u64::from(lane.mask.count_ones());
        }
        if shift < 64 { Self::Lanes(lanes) } else { Self::Table(Interner::default(), Buffer::new()) }
    }

    /// The bits of a key, if that is bounded.
    pub fn bits(&self) -> Option<u32> {
        let Self::Lanes(lanes) = self else { return None };
        Some(lanes.iter().map(|lane| lane.mask.count_ones()).sum())
    }

    /// Whether the lowest six bits of each key are what they were with narrower lanes, so that a bitmap's words stay whole.
    pub fn keeps_words_of(&self, old: &[Lane]) -> bool {
        let Self::Lanes(lanes) = self else { return false };
        let lowest = |lane: &Lane| (lane.mask << lane.shift) % 64;
        lanes.iter().zip(old).all(|(new, old)| lowest(new) == lowest(old) && (lowest(old) == 0 || new.low == old.low))
    }

    /// `None` if a number has outgrown its lane.
    #[inline(always)]
    pub fn pack(&mut self, state: &[i64]) -> Result<Option<u64>, Exhausted> {
        match self {
            Self::Lanes(lanes) => {
                let mut key = 0;
                let mut fits = true;
                for (lane, &number) in lanes.iter().zip(state) {
                    fits &= lane.holds(number);
                    key |= (number.wrapping_sub(lane.low) as u64) << lane.shift;
                }
                Ok(fits.then_some(key))
            }
            Self::Table(table, bytes) => {
                bytes.clear();
                state.iter().try_for_each(|&number| write_number(bytes, number))?;
                table.number(bytes).map(Some)
            }
        }
    }

    #[inline(always)]
    pub fn unpack(&self, key: u64, state: &mut [i64]) {
        match self {
            Self::Lanes(lanes) => state.iter_mut().zip(lanes).for_each(|(number, lane)| *number = lane.get(key)),
            Self::Table(table, _) => {
                let mut bytes = table.get(key);
                state.fill_with(|| read_number(&mut bytes));
            }
        }
    }
}
