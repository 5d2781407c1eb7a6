//! What a grid's cells may hold, and how they are written.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Chars,
    Digits,
    Numbers,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Legend {
    pub dimensions: usize,
    pub format: Format,
    /// Whether a value that no kind names is an error.
    pub closed: bool,
    pub kinds: Vec<Kind>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kind {
    pub name: String,
    /// In the order written. There is at least one range, and none is empty.
    pub values: Vec<RangeInclusive<i64>>,
}

impl Kind {
    pub fn holds(&self, value: i64) -> bool {
        self.values.iter().any(|range| range.contains(&value))
    }

    pub fn first_value(&self) -> i64 {
        *self.values[0].start()
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.values
            .iter()
            .any(|ours| other.values.iter().any(|theirs| ours.start() <= theirs.end() && theirs.start() <= ours.end()))
    }
}

impl Legend {
    /// Whether some kind holds the value.
    pub fn names(&self, value: i64) -> bool {
        self.kinds.iter().any(|kind| kind.holds(value))
    }

    pub fn allows(&self, value: i64) -> bool {
        !self.closed || self.names(value)
    }

    /// The values of a closed legend in the order written, if they are few enough to store as bit planes.
    pub fn palette(&self) -> Option<Palette> {
        let mut values = SmallVec::new();
        for value in self.kinds.iter().flat_map(|kind| &kind.values).cloned().flatten() {
            if !values.contains(&value) {
                if values.len() == Palette::CAPACITY {
                    return None;
                }
                values.push(value);
            }
        }
        (self.closed && !values.is_empty()).then_some(Palette(values))
    }
}

/// The distinct values of a grid that is stored as bit planes. A value's code is its position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette(pub SmallVec<[i64; 4]>);

impl Palette {
    /// Beyond three planes, a byte a cell is as quick to read and to test.
    pub const CAPACITY: usize = 8;

    /// The planes that hold a code: at least one.
    pub fn planes(&self) -> usize {
        self.0.len().max(2).next_power_of_two().ilog2() as usize
    }

    pub fn code(&self, value: i64) -> Option<usize> {
        self.0.iter().position(|&known| known == value)
    }
}
