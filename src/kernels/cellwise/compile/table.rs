//! A number that depends on a few bit registers, as the list of its values.

use smallvec::SmallVec;

use crate::grid::Interval;
use crate::kernels::cellwise::kernel::Register;

/// The entry for a combination of bits that never occurs, such as nine of eight neighbours. No number is this small.
pub const NEVER: i64 = i64::MIN;

/// A table has at most this many bits: enough for a cell and its count of 80 neighbours.
pub const MAX_BITS: usize = 8;

pub type Bits = SmallVec<[Register; MAX_BITS]>;

#[derive(Clone, Debug)]
pub struct Table {
    /// The first is the lowest bit of an entry's index.
    pub bits: Bits,
    pub entries: SmallVec<[i64; 4]>,
}

impl Table {
    pub fn constant(number: i64) -> Self {
        Self::listing(Bits::new(), [number])
    }

    pub fn bit(register: Register) -> Self {
        Self::listing([register].into_iter().collect(), [0, 1])
    }

    /// The first entries; the rest never occur.
    pub fn listing(bits: Bits, entries: impl IntoIterator<Item = i64>) -> Self {
        let entries = entries.into_iter().chain(std::iter::repeat(NEVER)).take(1 << bits.len()).collect();
        Self { bits, entries }
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.bits.is_empty().then(|| if self.entries[0] == NEVER { 0 } else { self.entries[0] })
    }

    pub fn values(&self) -> impl Iterator<Item = i64> {
        self.entries.iter().copied().filter(|&entry| entry != NEVER)
    }

    pub fn interval(&self) -> Interval {
        Interval::spanning(self.values())
    }

    pub fn map(&self, function: impl Fn(i64) -> i64) -> Self {
        Self::combine([self], |[entry]| function(entry))
    }

    /// The bits that any of the tables depends on.
    pub fn union(tables: &[&Self]) -> Bits {
        let mut bits = Bits::new();
        for &bit in tables.iter().flat_map(|table| &table.bits) {
            if !bits.contains(&bit) {
                bits.push(bit);
            }
        }
        bits
    }

    /// Applies a function entry by entry. Together the tables must have no more than [`MAX_BITS`].
    pub fn combine<const N: usize>(tables: [&Self; N], function: impl Fn([i64; N]) -> i64) -> Self {
        let bits = Self::union(&tables);
        let place = |bit: &Register| bits.iter().position(|known| known == bit).expect("the union has every bit");
        let places: [Bits; N] = tables.map(|table| table.bits.iter().map(place).collect());
        let entry = |index: usize| {
            let operands: [i64; N] = std::array::from_fn(|table| tables[table].entries[extract(index, &places[table])]);
            if operands.contains(&NEVER) { NEVER } else { function(operands) }
        };
        let entries = (0..1 << bits.len()).map(entry).collect();
        Self { bits, entries }.simplified()
    }

    /// Drops each bit that makes no difference.
    pub fn simplified(mut self) -> Self {
        for place in (0..self.bits.len()).rev() {
            let pairs = (0..self.entries.len() / 2).map(|rest| self.pair(place, rest));
            if let Some(entries) = pairs.map(|[clear, set]| agreed(clear, set)).collect() {
                self.entries = entries;
                self.bits.remove(place);
            }
        }
        self
    }

    /// The table with one bit fixed.
    pub fn given(&self, place: usize, bit: usize) -> Self {
        let mut bits = self.bits.clone();
        bits.remove(place);
        Self { bits, entries: (0..self.entries.len() / 2).map(|rest| self.pair(place, rest)[bit]).collect() }
            .simplified()
    }

    /// The two entries that differ only in one bit, `rest` spelling the other bits.
    fn pair(&self, place: usize, rest: usize) -> [i64; 2] {
        let clear = (rest >> place << (place + 1)) | (rest & ((1 << place) - 1));
        [self.entries[clear], self.entries[clear | 1 << place]]
    }
}

/// The entry that can stand for both, if one can.
pub fn agreed(one: i64, other: i64) -> Option<i64> {
    (one == other || one == NEVER || other == NEVER).then(|| one.max(other))
}

/// The bits of `index` at these places, packed together.
pub fn extract(index: usize, places: &[usize]) -> usize {
    places.iter().rev().fold(0, |packed, place| packed << 1 | index >> place & 1)
}
