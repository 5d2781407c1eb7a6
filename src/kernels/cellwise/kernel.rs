//! A compiled expression: straight-line instructions over registers that each hold one batch of words.

use std::sync::Arc;

use smallvec::SmallVec;

use super::lookup::{Aim, Mapping};
use super::machine::division::Division;
use super::tally::Tally;
use crate::budget::Buffer;
use crate::grid::{Axes, Width};
use crate::number::{Arithmetic, Comparison};

/// A register of either bank. A *bit* register has a word for each word of the batch, and a *lane* register has a
/// number for each cell. Whatever lies past a row's last column is arbitrary until it is stored.
pub type Register = usize;

/// An index into [`Kernel::offsets`], where 0 is the cell itself.
pub type Shift = usize;

/// One plane of one of the expression's inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    pub input: usize,
    pub plane: usize,
}

/// Every load gives 0 where its offset leaves the grid.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// Bits: all the same.
    Fill(bool),
    /// Bits: a plane.
    Load(Source, Shift),
    /// Bits: whether the offset stays on the grid.
    Inside(Shift),
    /// Bits: whether a field lies within these bounds.
    Within { input: usize, shift: Shift, low: i64, high: i64 },
    /// Bits: any function of three bit registers. The first is the lowest bit of the index into this truth table.
    Gate(u8),
    /// Four bit registers: in binary, how many of the eight surrounding cells are set, or with `inverted`, clear.
    /// The `tally` says what is in all but the first.
    Ring { source: Source, inverted: bool, above: Shift, below: Shift, tally: Tally },
    /// Bits, from two lane registers.
    Compare(Comparison),
    /// Lanes: a field.
    LoadLanes(usize, Shift),
    /// Lanes: one coordinate.
    Coordinate(usize, Shift),
    /// Lanes: the entry that the bit registers spell.
    Lookup(Vec<i64>),
    /// Lanes, from two lane registers whose bounds rule out every fault and special case.
    Arithmetic(Arithmetic),
    /// Lanes: division, or with `remainder` the remainder, of finite lanes by this power of two.
    Halve { times: u32, remainder: bool },
    /// Lanes: the same by another positive constant, or of lanes that may be `inf`.
    Divide(Division),
    /// Lanes, and the bits where it faults, from any two lane registers.
    Checked(Arithmetic),
    /// Lanes, and the bits where it faults: what one of [`Kernel::mappings`] gives for a lane register.
    Map(usize),
    /// Lanes, and the bits where it faults: an input in the cells that a lane register for each axis names. The palette
    /// has the number for each code of an input that is stored as bits.
    Gather { input: usize, shift: Shift, aim: Box<Aim>, palette: Vec<i64> },
    /// Lanes: by a bit register, one of two lane registers.
    Select,
}

impl Operation {
    /// For each output, whether it is a lane register.
    pub fn outputs(&self) -> &'static [bool] {
        match self {
            Self::Fill(_)
            | Self::Load(..)
            | Self::Inside(_)
            | Self::Within { .. }
            | Self::Gate(_)
            | Self::Compare(_) => &[false],
            Self::Ring { .. } => &[false; 4],
            Self::Checked(_) | Self::Map(_) | Self::Gather { .. } => &[true, false],
            _ => &[true],
        }
    }
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub operation: Operation,
    pub inputs: SmallVec<[Register; 3]>,
    /// None of them is also an input.
    pub outputs: SmallVec<[Register; 4]>,
}

#[derive(Debug)]
pub struct Kernel {
    pub instructions: Buffer<Instruction>,
    pub offsets: Vec<Axes<i64>>,
    pub mappings: Vec<Arc<Mapping>>,
    /// A bit register for each plane of the result, or one lane register for an array.
    pub results: SmallVec<[Register; 3]>,
    /// The bit register that marks the cells that fault.
    pub fault: Option<Register>,
    pub bit_registers: usize,
    pub lane_registers: usize,
    pub lane_width: Width,
}

impl Kernel {
    /// Roughly what one word costs, in tenths of a nanosecond: in a sweep, and among scattered words.
    pub fn costs(&self) -> (usize, usize) {
        let lane_cost = 30 << self.lane_width as usize;
        let cost = |instruction: &Instruction| match instruction.operation {
            Operation::Fill(_) | Operation::Gate(_) => (2, 2),
            Operation::Load(..) | Operation::Inside(_) => (2, 20),
            Operation::Ring { .. } => (10, 62),
            Operation::Checked(_) | Operation::Gather { .. } | Operation::Arithmetic(Arithmetic::Gcd) => (1500, 1500),
            Operation::Map(_) => (500, 500),
            Operation::Arithmetic(_) | Operation::Halve { .. } | Operation::Divide(_) => (lane_cost / 3, lane_cost / 3),
            _ => (lane_cost + 50, lane_cost + 80),
        };
        self.instructions.iter().map(cost).fold((3, 0), |total, cost| (total.0 + cost.0, total.1 + cost.1))
    }

    /// Up to how many changed words, of so many, it is quicker to look only near them than to sweep.
    pub fn most_changes_to_follow(&self, words: usize) -> usize {
        /// Listing a change, patching it in and recording it.
        const BOOKKEEPING: usize = 150;
        let (swept, scattered) = self.costs();
        words.saturating_mul(swept) / (BOOKKEEPING + 2 * scattered) + 4
    }

    /// The plane that the result simply is, if there is nothing to compute.
    pub fn alias(&self) -> Option<Source> {
        match (&*self.instructions, &*self.results) {
            ([Instruction { operation: Operation::Load(source, 0), .. }], [_]) => Some(*source),
            _ => None,
        }
    }
}
