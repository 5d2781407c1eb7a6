//! Cells in order of their distance, for a search in which no new distance is below the last one taken.

use crate::budget::{Buffer, Exhausted};
use crate::grid::Cell;

/// Up to this cost of a move, each distance gets a bucket. With two buckets that is 0-1 breadth-first search.
pub const MAX_BUCKETED_COST: u64 = 255;

pub struct Queue {
    buckets: Vec<Buffer<(Cell, u64)>>,
    /// Whether a bucket holds the distances that first differ from `least` at one bit (a radix heap, for Dijkstra's
    /// method), rather than one distance.
    by_bits: bool,
    least: u64,
    waiting: usize,
}

impl Queue {
    pub fn new(dearest_move: u64) -> Self {
        let by_bits = dearest_move > MAX_BUCKETED_COST;
        let buckets = if by_bits { 65 } else { (dearest_move as usize + 1).next_power_of_two() };
        Self { buckets: (0..buckets).map(|_| Buffer::new()).collect(), by_bits, least: 0, waiting: 0 }
    }

    #[inline(always)]
    fn bucket(&self, distance: u64) -> usize {
        if self.by_bits {
            64 - (distance ^ self.least).leading_zeros() as usize
        } else {
            distance as usize & (self.buckets.len() - 1)
        }
    }

    #[inline(always)]
    pub fn push(&mut self, cell: Cell, distance: u64) -> Result<(), Exhausted> {
        let bucket = self.bucket(distance);
        self.waiting += 1;
        self.buckets[bucket].push((cell, distance))
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Result<Option<(Cell, u64)>, Exhausted> {
        while self.waiting > 0 {
            let bucket = self.bucket(self.least);
            if let Some(entry) = self.buckets[bucket].pop() {
                self.waiting -= 1;
                return Ok(Some(entry));
            }
            if self.by_bits { self.split_first_bucket()? } else { self.least += 1 }
        }
        Ok(None)
    }

    fn split_first_bucket(&mut self) -> Result<(), Exhausted> {
        let first = self.buckets.iter().position(|bucket| !bucket.is_empty()).expect("some cell is waiting");
        let mut entries = std::mem::take(&mut self.buckets[first]);
        self.least = entries.iter().map(|entry| entry.1).fold(u64::MAX, u64::min);
        self.waiting -= entries.len();
        entries.iter().try_for_each(|&(cell, distance)| self.push(cell, distance))?;
        entries.clear();
        self.buckets[first] = entries;
        Ok(())
    }
}
