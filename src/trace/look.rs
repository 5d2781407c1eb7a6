//! How one cell of one frame is drawn.

use super::palette::Paint;

/// The most named regions that one frame shows.
pub const MAX_REGIONS: usize = 4;

/// A paint in the low byte, and flags above it. `page/recording.js` has the same layout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look(pub u64);

impl Look {
    /// A volume has a cube here.
    pub const SOLID: u64 = 1 << 8;
    /// Where there is room, the cell's value is written on it.
    pub const SHOWS_VALUE: u64 = 1 << 9;
    /// Where there is room, its component, distance or field is written on it.
    pub const SHOWS_NUMBER: u64 = 1 << 10;
    pub const ON_ROUTE: u64 = 1 << 11;
    pub const CHANGED: u64 = 1 << 12;
    const FIRST_REGION: u64 = 1 << 13;

    pub fn new(paint: Paint, flags: u64) -> Self {
        Self(u64::from(paint.0) | flags)
    }

    /// The flag of the frame's region at this index.
    pub fn region(index: usize) -> u64 {
        Self::FIRST_REGION << index
    }

    pub fn paint(self) -> Paint {
        Paint(self.0 as u8)
    }

    /// Its paint where a cell is one block of colour, with no room for a line through it.
    pub fn block_paint(self) -> Paint {
        if self.has(Self::ON_ROUTE) { Paint::FRONT } else { self.paint() }
    }

    pub fn has(self, flag: u64) -> bool {
        self.0 & flag != 0
    }

    pub fn repainted(self, paint: Paint) -> Self {
        Self::new(paint, self.0 & !0xff)
    }

    pub fn with(self, flags: u64) -> Self {
        Self(self.0 | flags)
    }

    pub fn without(self, flags: u64) -> Self {
        Self(self.0 & !flags)
    }
}
