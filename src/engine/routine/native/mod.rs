//! Machine code for the routines that run long.
//!
//! Each instruction is compiled for its usual case only. Anything else, and so every fault, calls the interpreter for
//! that one instruction, which keeps the two equal. The code is made for the way that each layer and list is stored at
//! the time, and is made again if that changes.

mod access;
mod arithmetic;
mod code;
mod emitter;
mod operands;
mod runtime;
mod states;
mod views;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use self::code::Code;
use self::runtime::Runtime;
use self::views::{Form, Sources};
use super::instruction::{Instruction, Routine};
use super::machine::Machine;
use crate::engine::Outcome;
use crate::grid::Shape;
use crate::kernels::choice;

/// Compiling one instruction takes about as long as interpreting this many, so waiting until they have been
/// interpreted is never worse than twice the better choice.
const STEPS_PER_INSTRUCTION: u64 = 4_000;
/// What starting the compiler costs, in instructions.
const START_UP: u64 = 20;
/// Past this, a routine makes do with the code that it has.
const MOST_COMPILATIONS: u32 = 16;
/// Past this, a search's code reads the lanes of its states from memory.
const MOST_COMPILATIONS_BY_LANES: u32 = 6;

/// What a hot routine keeps from one run to the next.
pub struct Native {
    sources: Sources,
    /// For each source, how it was stored when last seen.
    forms: RefCell<Vec<Form>>,
    /// Each has one way in, since more would keep the compiler from seeing its loops.
    codes: RefCell<Vec<Rc<Code>>>,
    compilations: Cell<u32>,
    /// Whether it has met grids of two shapes.
    shape_varies: Cell<bool>,
    /// What it has cost, in interpreted instructions, that sources are not stored as the code expects.
    waste: Cell<u64>,
}

impl Native {
    fn new(routine: &Routine) -> Self {
        let sources = Sources::of(routine);
        let forms = RefCell::new(vec![Form::Other; sources.all.len()]);
        Self {
            sources,
            forms,
            shape_varies: Cell::new(false),
            codes: RefCell::default(),
            compilations: Cell::new(0),
            waste: Cell::new(0),
        }
    }

    /// Drops the code if it was made for a grid of another shape.
    fn follow_shape(&self, shape: &Shape) {
        let is_outdated = |code: &Rc<Code>| code.constants.shape.as_ref().is_some_and(|known| known != shape);
        if self.codes.borrow().iter().any(is_outdated) {
            self.codes.borrow_mut().clear();
            self.shape_varies.set(true);
        }
    }

    fn code_at(&self, position: usize) -> Option<Rc<Code>> {
        self.codes.borrow().iter().find(|code| code.entry == position).cloned()
    }

    fn may_compile(&self) -> bool {
        self.compilations.get() < MOST_COMPILATIONS
    }
}

impl Machine<'_, '_> {
    /// How many instructions must be interpreted for compiling to pay.
    #[inline]
    fn patience(&self) -> u64 {
        if self.engine.settings.eager_machine_code {
            return 0;
        }
        STEPS_PER_INSTRUCTION * (self.routine.code.len() as u64 + START_UP)
    }

    #[inline]
    pub(super) fn is_hot(&self) -> bool {
        self.routine.native.get().is_some() || self.routine.heat.get() >= self.patience()
    }

    /// Goes on from the start of a round for as long as it can, and gives the position where the interpreter resumes.
    #[inline(never)]
    pub(super) fn run_natively(&mut self, mut position: usize) -> Outcome<usize> {
        let routine = self.routine;
        let native = routine.native.get_or_init(|| Native::new(routine));
        native.follow_shape(&self.engine.world.shape);
        let mut code = native.code_at(position);
        if code.is_none() && (routine.heat.get() < self.patience() || !native.may_compile()) {
            return Ok(position);
        }
        let patience = self.patience();
        let mut runtime = Runtime::new(self, native, patience);
        if code.is_none() {
            let start = position;
            position = runtime.rehearse(start)?;
            if matches!(routine.code[position], Instruction::Finish) {
                // It is short, and hot from being run many times.
                runtime.compile(start);
                return Ok(position);
            }
            code = native.code_at(position).or_else(|| runtime.compile(position));
        }
        let Some(code) = code else { return Ok(position) };
        let position = runtime.run(&code);
        if routine.is_statement && self.engine.profile.is_some() {
            choice::note("machine code");
        }
        position
    }
}
