//! The register program.

use smallvec::SmallVec;

use crate::input::Place;
use crate::ir::{Loop, NodeId, ReadTarget, Statement, VariableId};
use crate::number::{Arithmetic, Comparison};
use crate::span::Span;

/// It holds one number. A truth is 0 or 1, and a point takes one for each part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register(pub u32);

pub type Registers = SmallVec<[Register; 4]>;

/// An index into [`Routine::targets`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub u32);

/// Where a value that is not in registers is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Holder {
    Grid,
    Variable(VariableId),
    /// One of the routine's own, which follow the program's variables while it runs.
    Temporary(u32),
}

/// A value in a holder, or an item of it, an item of that, and so on.
#[derive(Clone, Debug)]
pub struct Path {
    pub holder: Holder,
    pub indices: Registers,
}

impl From<Holder> for Path {
    fn from(holder: Holder) -> Self {
        Self { holder, indices: Registers::new() }
    }
}

/// A variable with the registers that stand for it while the routine runs.
pub type Home = (VariableId, Registers);

#[derive(Clone, Debug)]
pub enum Destination {
    Registers(Registers),
    Holder(Holder),
}

pub struct Routine {
    pub code: Vec<Instruction>,
    /// For each instruction.
    pub sites: Vec<Site>,
    /// For each label, the position of its instruction.
    pub targets: Vec<u32>,
    pub loops: Vec<LoopSite>,
    /// The instructions from here on are rarely reached.
    pub first_cold: usize,
    /// Whether it is a loop, whose row in a profile tells how it ran.
    pub is_statement: bool,
    /// What the registers hold at the start.
    pub registers: Vec<i64>,
    pub temporaries: u32,
    pub cursors: u32,
    pub runs: u32,
    /// Filled from the engine's variables at the start.
    pub inputs: Vec<Home>,
    /// Given back to them at the end.
    pub outputs: Vec<Home>,
    pub result: Register,
    #[cfg(feature = "machine-code")]
    pub native: std::cell::OnceCell<super::native::Native>,
    /// How many of its instructions have been interpreted since it was last compiled.
    pub heat: std::cell::Cell<u64>,
}

impl Routine {
    /// If it runs a search: its node, and the registers of the state being left.
    #[cfg(feature = "machine-code")]
    pub fn search(&self) -> Option<(NodeId, &[Register])> {
        self.code.iter().find_map(|instruction| {
            if let Instruction::Take { search, state, .. } = instruction { Some((*search, &**state)) } else { None }
        })
    }
}

/// Where in the program an instruction comes from, for placing an error.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub span: Span,
    /// The innermost loop around it, as an index into [`Routine::loops`].
    pub within: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub struct LoopSite {
    pub span: Span,
    /// How many rounds have ended.
    pub rounds: Register,
    pub count: Option<Register>,
    pub within: Option<u32>,
}

/// An instruction reads all its registers before it writes any. One that jumps to a label writes none.
#[derive(Debug)]
#[repr(u8)]
pub enum Instruction {
    Copy {
        to: Register,
        from: Register,
    },
    /// Faults as the operator does.
    Arithmetic {
        operator: Arithmetic,
        to: Register,
        left: Register,
        right: Register,
    },
    /// Adds counters, which need no check.
    Advance {
        to: Register,
        from: Register,
        by: Register,
    },
    TryAdd {
        to: Register,
        left: Register,
        right: Register,
        overflow: Label,
    },
    Abs {
        to: Register,
        from: Register,
    },
    Jump(Label),
    /// Jumps if the comparison holds.
    Branch {
        comparison: Comparison,
        left: Register,
        right: Register,
        target: Label,
    },
    /// Stands in every loop, so that the deadline is met.
    Tick,
    Finish,

    /// The cell that some coordinates name, as its row and column.
    Locate {
        cell: [Register; 2],
        coordinates: Registers,
        missing: Label,
    },
    /// The reverse of `Locate`.
    PointOf {
        to: Registers,
        cell: [Register; 2],
    },
    /// `Locate` also finds the cells of the slack around a growing grid, which may be read but not written.
    InWindow {
        coordinates: Registers,
        missing: Label,
    },
    /// How many rows and columns the grid has.
    Extent {
        to: [Register; 2],
    },
    /// The cell of a region that plainly has just one.
    OnlyCell {
        cell: [Register; 2],
        holder: Holder,
        missing: Label,
    },
    /// It is missing if the holder has no plain layer.
    ReadCell {
        to: Register,
        layer: Path,
        cell: [Register; 2],
        missing: Label,
    },
    ReadOutside {
        to: Register,
        holder: Holder,
        missing: Label,
    },
    InKind {
        to: Register,
        value: Register,
        kind: usize,
    },
    Poke {
        coordinates: Registers,
        value: Register,
    },
    Direction {
        to: [Register; 2],
        letter: Register,
        missing: Label,
    },

    Length {
        to: Register,
        list: Path,
    },
    /// A number, a point or a code point, at the end of a path with at least one index.
    Item {
        to: Registers,
        item: Path,
    },
    /// Sets a number or a point, or with `cell` one cell of a layer.
    Store {
        target: Path,
        cell: Option<[Register; 2]>,
        value: Registers,
    },
    Push {
        list: Path,
        value: Registers,
    },

    /// Takes the next state of the innermost search, as its row of numbers.
    Take {
        search: NodeId,
        state: Registers,
        cost: Register,
        done: Label,
    },
    Offer {
        state: Registers,
        price: Register,
    },
    /// Gives an item to the routine's consumer.
    Yield(Registers),

    Errand(Box<Errand>),
    Call(Box<Call>),
}

/// Work that the engine does. It first gets the variables in `given`, and afterwards those in `taken` are read back.
#[derive(Debug)]
pub struct Call {
    pub service: Service,
    pub given: Vec<Home>,
    pub taken: Vec<Home>,
}

#[derive(Debug)]
pub enum Service {
    Evaluate {
        node: NodeId,
        to: Destination,
    },
    /// The sum of a list, exactly, where a partial sum overflowed.
    Sum {
        list: NodeId,
        to: Register,
    },

    /// A statement that neither breaks nor continues.
    Execute(Statement),
    Find {
        to: Register,
        list: Path,
        item: Registers,
    },
    Hold {
        to: Holder,
        from: Path,
    },
    Release(Holder),
    /// Puts an empty list in a temporary or a variable.
    Clear(Holder),
    /// Gives a temporary's value to the routine's consumer.
    HandOver(Holder),
    /// Gives it each item of a list.
    HandItems(NodeId),
    /// How many numbers a range has, where an end is `inf`.
    RangeLength {
        to: Register,
        first: Register,
        last: Register,
        is_falling: bool,
        is_endless: bool,
    },
    /// Faults, because a count of rounds is `inf`.
    RefuseCount,
    /// Starts a cursor. `count` gets the number of items, or -1.
    Open {
        cursor: u32,
        items: NodeId,
        source: Holder,
        count: Register,
        may_reshape: bool,
    },
    Next {
        cursor: u32,
        source: Holder,
        to: Destination,
        done: Label,
    },
    /// Counts one round towards the most that the run allows.
    CountRound,
    Rounds(Box<RoundsCall>),
    StartLog {
        mark: Register,
    },
    Undo {
        mark: Register,
    },
    StartSupposing(Span),
    StopSupposing(Span),
    /// The number that stands for a value of one of the state's variables.
    Number {
        to: Register,
        variable: usize,
        value: Path,
    },
    NumberGrid {
        to: Register,
    },
    /// The state just taken is a goal.
    Goal {
        stop: Label,
    },
}

/// Work for the engine that computes no layer and looks at no list, and so is quick to call.
#[derive(Debug)]
pub enum Errand {
    /// A total that a table or a stored layer can answer at once, given the numbers that pick its cells.
    Ask { question: NodeId, numbers: Registers, given: Vec<Home>, to: Register, unanswered: Label },
    /// One number of a `read`.
    Read { target: ReadTarget, place: Place, range: Option<[Register; 2]>, to: Register },
    /// A line of numbers.
    Print(Registers),
}

/// The engine's part in a `repeat`.
#[derive(Debug)]
pub struct RoundsCall {
    pub moment: Moment,
    /// Which of the routine's runs of a loop it is about.
    pub run: u32,
    /// Without its body.
    pub statement: Loop,
    pub rounds: Register,
    pub count: Option<Register>,
}

#[derive(Debug)]
pub enum Moment {
    Start,
    /// A round has ended, and `rounds` does not count it yet.
    Look {
        may_be_idle: Register,
        /// Gets 1.
        has_looked: Register,
        /// Gets the number of rounds by which the engine must look again.
        next_look: Register,
        /// Each register to copy, with where to, whenever the engine takes a snapshot.
        snapshot: Vec<(Register, Register)>,
        stop: Label,
    },
    End,
}
