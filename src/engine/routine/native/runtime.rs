//! One stretch of running machine code, and the calls that it makes back.

use std::rc::Rc;

use super::code::{Code, Constants};
use super::emitter::Subject;
use super::views::Views;
use super::{MOST_COMPILATIONS_BY_LANES, Native};
use crate::diagnostics::Diagnostic;
use crate::engine::Outcome;
use crate::engine::routine::instruction::Instruction;
use crate::engine::routine::machine::{FUEL, Machine, Next};
use crate::grid::Shape;

/// What a call back tells the machine code.
pub const ONWARD: usize = 0;
pub const JUMPED: usize = 1;
/// The instruction has not been run, and the interpreter is to take over from it.
pub const LEAVE: usize = 2;
pub const FAILED: usize = usize::MAX;

/// An instruction that calls back takes about as long as this many that are interpreted.
const STEPS_PER_MISS: u64 = 4;

pub struct Runtime<'r, 'm, 'e> {
    machine: &'r mut Machine<'m, 'e>,
    native: &'r Native,
    views: Views<'r>,
    code: Option<Rc<Code>>,
    patience: u64,
    error: Option<Box<Diagnostic>>,
}

impl<'r, 'm, 'e> Runtime<'r, 'm, 'e> {
    pub fn new(machine: &'r mut Machine<'m, 'e>, native: &'r Native, patience: u64) -> Self {
        let views = Views::new(&native.sources, machine);
        Self { machine, native, views, code: None, patience, error: None }
    }

    /// Interprets for a while, to see how the sources are stored, and stops where a round or the routine ends.
    pub fn rehearse(&mut self, start: usize) -> Outcome<usize> {
        let routine = self.machine.routine;
        let least = (self.patience / 64).max(1);
        let mut position = start;
        for steps in 0.. {
            let is_round = matches!(routine.code[position], Instruction::Tick | Instruction::Take { .. });
            if steps >= least && position == start || steps >= 2 * least && is_round {
                break;
            }
            match self.step(position) {
                Ok(Next::Onward) => position += 1,
                Ok(Next::Jump(label)) => position = routine.targets[label.0 as usize] as usize,
                Ok(Next::Finished) => break,
                Err(error) => return Err(self.machine.locate_error(error, position)),
            }
        }
        Ok(position)
    }

    pub fn compile(&mut self, entry: usize) -> Option<Rc<Code>> {
        let routine = self.machine.routine;
        let native = self.native;
        let engine = &self.machine.engine;
        let mut constants = Constants::default();
        // No routine reshapes the grid, but any write may move a growing one.
        if !engine.plan.is_growing && !native.shape_varies.get() {
            constants.shape = Some(Shape::clone(&engine.world.shape));
        }
        if routine.search().is_some() && native.compilations.get() < MOST_COMPILATIONS_BY_LANES {
            constants.lanes = engine.explorers.last().and_then(|explorer| explorer.frontier.lanes()).map(Vec::from);
        }
        routine.heat.set(0);
        native.compilations.set(native.compilations.get() + 1);
        let code = Code::new(Subject {
            plan: engine.plan,
            routine,
            entry,
            sources: &native.sources,
            forms: &native.forms.borrow(),
            fuel: if self.patience == 0 { 3 } else { FUEL.into() },
            constants: &constants,
            counts_rounds: engine.settings.max_rounds.is_some(),
        });
        let Some(code) = code.map(Rc::new) else {
            native.compilations.set(u32::MAX);
            return None;
        };
        native.codes.borrow_mut().push(code.clone());
        Some(code)
    }

    pub fn run(&mut self, code: &Rc<Code>) -> Outcome<usize> {
        self.code = Some(code.clone());
        self.check_lanes();
        let registers = self.machine.registers.as_mut_ptr();
        let (views, layout) = self.views.addresses();
        // SAFETY: the code was made for this routine, whose registers and views these are, and neither moves while it
        // runs. It checks each view's form and length before it follows the pointers there, and every step that could
        // move or share what they point to renews them.
        let position = unsafe { (code.function)(self, registers, views, layout) };
        self.views.take_in_pushes(self.machine);
        self.error.take().map_or(Ok(position), Err)
    }

    #[inline(always)]
    fn step(&mut self, position: usize) -> Outcome<Next> {
        self.views.take_in_pushes(self.machine);
        let next = self.machine.step(position)?;
        self.views.follow(self.machine, position);
        if matches!(self.machine.routine.code[position], Instruction::Take { .. } | Instruction::Offer { .. }) {
            self.check_lanes();
        }
        if let Some(source) = self.native.sources.used_at[position]
            && let Some(form) = self.views.form(source)
        {
            self.native.forms.borrow_mut()[source] = form;
            if self.code.as_ref().is_some_and(|code| code.forms[source] != form) {
                self.native.waste.update(|waste| waste + STEPS_PER_MISS);
            }
        }
        Ok(next)
    }

    /// Lets the code use the tray only if it packs states as the search now does.
    fn check_lanes(&mut self) {
        let (Some(code), Some(explorer)) = (&self.code, self.machine.engine.explorers.last()) else { return };
        let frontier = &explorer.frontier;
        let mut room = frontier.tray.room;
        if code.constants.lanes.as_deref().is_some_and(|lanes| frontier.lanes() != Some(lanes)) {
            self.native.waste.update(|waste| waste + STEPS_PER_MISS);
            room = 0;
        }
        self.views.set_room(room);
    }

    /// Drops the code, if it has missed its sources for as long as making it again takes.
    fn is_outdated(&mut self) -> bool {
        let is_outdated = self.native.waste.get() > self.patience && self.native.may_compile();
        if is_outdated {
            self.native.codes.borrow_mut().clear();
            self.machine.routine.heat.set(self.native.waste.take());
        }
        is_outdated
    }

    #[cold]
    fn fail(&mut self, error: Box<Diagnostic>, position: usize) -> usize {
        self.error = Some(self.machine.locate_error(error, position));
        FAILED
    }
}

/// Runs an instruction whose operands have been stored.
pub extern "C" fn interpret(runtime: &mut Runtime<'_, '_, '_>, position: usize) -> usize {
    match runtime.step(position) {
        Ok(Next::Jump(_)) => JUMPED,
        Ok(Next::Onward | Next::Finished) => ONWARD,
        Err(error) => runtime.fail(error, position),
    }
}

/// As [`interpret`], for an errand, which leaves every view as it is.
pub extern "C" fn run_errand(runtime: &mut Runtime<'_, '_, '_>, position: usize) -> usize {
    let Instruction::Errand(errand) = &runtime.machine.routine.code[position] else { unreachable!("it is an errand") };
    match runtime.machine.run_errand(errand, position) {
        Ok(Next::Jump(_)) => JUMPED,
        Ok(Next::Onward | Next::Finished) => ONWARD,
        Err(error) => runtime.fail(error, position),
    }
}

/// For a `Tick` whose fuel has run out or a `Take` with no state at hand. Every live register has been stored.
pub extern "C" fn start_round(runtime: &mut Runtime<'_, '_, '_>, position: usize) -> usize {
    if runtime.is_outdated() {
        return LEAVE;
    }
    if !matches!(runtime.machine.routine.code[position], Instruction::Tick) {
        return interpret(runtime, position);
    }
    runtime.machine.refuel(position).map_or_else(|error| runtime.fail(error, position), |()| ONWARD)
}
