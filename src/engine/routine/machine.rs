//! The portable interpreter of a routine.

use smallvec::SmallVec;

use super::instruction::{Holder, Home, Instruction, Label, Path, Register, Routine};
use crate::budget;
use crate::diagnostics::Diagnostic;
use crate::engine::assigning::change;
use crate::engine::builders::{Consumer, place};
use crate::engine::cells::direction;
use crate::engine::cursor::Cursor;
use crate::engine::evaluate::apply;
use crate::engine::explore::refuse_negative_price;
use crate::engine::loops::in_round;
use crate::engine::rounds::LoopRun;
use crate::engine::value::Value;
use crate::engine::{Engine, Outcome, placed};
use crate::grid::{Body, Cell, Layer, WordList};
use crate::ir::{Operator, Slot, VariableId};
use crate::kernels::choice;
use crate::number::Arithmetic;
use crate::span::Span;

/// The rounds between two looks at the deadline.
pub const FUEL: u32 = 1 << 10;

pub const CONSUMER: &str = "a routine that has items is given a consumer";

pub type Numbers = SmallVec<[i64; 8]>;

/// One run of a routine.
pub struct Machine<'m, 'e> {
    pub engine: &'m mut Engine<'e>,
    pub routine: &'m Routine,
    pub registers: Vec<i64>,
    /// Where its temporaries start among the engine's variables.
    base: usize,
    pub cursors: Vec<Option<Cursor>>,
    pub runs: Vec<Option<Box<LoopRun>>>,
    pub consume: Option<Consumer<'m, 'e>>,
    fuel: u32,
}

/// Where to go after an instruction.
pub enum Next {
    Onward,
    Jump(Label),
    Finished,
}

impl<'e> Engine<'e> {
    /// Gives the routine's result.
    pub(in crate::engine) fn run_routine(
        &mut self,
        routine: &Routine,
        consume: Option<Consumer<'_, 'e>>,
    ) -> Outcome<i64> {
        if routine.is_statement && self.profile.is_some() {
            choice::note("compiled");
        }
        let base = self.variables.len();
        self.variables.resize(base + routine.temporaries as usize, Value::Number(0));
        let mut machine = Machine {
            engine: self,
            routine,
            registers: routine.registers.clone(),
            base,
            cursors: (0..routine.cursors).map(|_| None).collect(),
            runs: (0..routine.runs).map(|_| None).collect(),
            consume: consume.map(|consume| -> Consumer<'_, 'e> { consume }),
            fuel: FUEL,
        };
        machine.take_from_engine(&routine.inputs);
        let outcome = machine.interpret();
        machine.give_to_engine(&routine.outputs);
        let result = machine.get(routine.result);
        drop(machine);
        self.variables.truncate(base);
        outcome.map(|()| result)
    }
}

impl Machine<'_, '_> {
    fn interpret(&mut self) -> Outcome {
        let routine = self.routine;
        let mut position = 0;
        let mut steps = 0;
        loop {
            steps += 1;
            if matches!(routine.code[position], Instruction::Tick | Instruction::Take { .. }) {
                routine.heat.set(routine.heat.get() + std::mem::take(&mut steps));
                #[cfg(feature = "machine-code")]
                if self.is_hot() {
                    position = self.run_natively(position)?;
                }
            }
            match self.step(position) {
                Ok(Next::Onward) => position += 1,
                Ok(Next::Jump(label)) => position = routine.targets[label.0 as usize] as usize,
                Ok(Next::Finished) => return Ok(()),
                Err(error) => return Err(self.locate_error(error, position)),
            }
        }
    }

    /// Adds the place of an instruction, and the rounds of the loops around it.
    #[cold]
    pub fn locate_error(&self, error: Box<Diagnostic>, position: usize) -> Box<Diagnostic> {
        let site = self.routine.sites[position];
        let mut error = placed(error, site.span);
        let mut within = site.within;
        while let Some(around) = within.map(|index| self.routine.loops[index as usize]) {
            error = in_round(error, around.span, self.get(around.rounds) as u64 + 1, self.count_in(around.count));
            within = around.within;
        }
        error
    }

    /// A count of rounds, unless it is unknown or too large to be worth telling.
    fn count_in(&self, register: Option<Register>) -> Option<u64> {
        register.map(|register| self.get(register) as u64).filter(|&count| count < 1 << 62)
    }

    /// Tells whoever shows progress which round the outermost loop is in.
    pub fn show_progress(&self, position: usize) {
        let Some(progress) = &self.engine.settings.progress else { return };
        let site = self.routine.sites[position];
        let around = |index: u32| self.routine.loops[index as usize];
        let outermost = std::iter::successors(site.within.map(around), |inner| inner.within.map(around)).last();
        if let Some(outermost) = outermost.or(self.routine.loops.first().copied()) {
            progress.start_round(outermost.span, self.get(outermost.rounds) as u64 + 1, self.count_in(outermost.count));
        }
    }

    #[inline(always)]
    pub fn get(&self, register: Register) -> i64 {
        self.registers[register.0 as usize]
    }

    #[inline(always)]
    pub fn set(&mut self, register: Register, number: i64) {
        self.registers[register.0 as usize] = number;
    }

    #[inline(always)]
    pub fn get_all(&self, registers: &[Register]) -> Numbers {
        let mut numbers = Numbers::new();
        registers.iter().for_each(|&register| numbers.push(self.get(register)));
        numbers
    }

    /// Lends the engine some registers' numbers where they were gathered, since moving them so soon stalls the processor.
    #[inline(always)]
    pub fn with_all<T>(&mut self, registers: &[Register], work: impl FnOnce(&mut Engine<'_>, &[i64]) -> T) -> T {
        let mut numbers = Numbers::new();
        registers.iter().for_each(|&register| numbers.push(self.get(register)));
        work(self.engine, &numbers)
    }

    #[inline(always)]
    pub fn set_all(&mut self, registers: &[Register], numbers: &[i64]) {
        registers.iter().zip(numbers).for_each(|(&register, &number)| self.set(register, number));
    }

    #[inline(always)]
    fn cell(&self, [row, column]: [Register; 2]) -> Cell {
        Cell { row: self.get(row) as usize, column: self.get(column) as usize }
    }

    /// A variable that keeps its value is left alone, so that what the engine has made from it stands.
    pub fn give_to_engine(&mut self, homes: &[Home]) {
        for (variable, registers) in homes {
            if let (Value::Number(known), &[register]) = (&mut self.engine.variables[variable.index()], &**registers) {
                let number = self.registers[register.0 as usize];
                if std::mem::replace(known, number) != number {
                    self.engine.cache.touch(Slot::of(*variable));
                }
                continue;
            }
            let known = self.engine.variables[variable.index()].parts();
            if !known.iter().copied().eq(registers.iter().map(|&register| self.get(register))) {
                self.engine.set(*variable, Value::from_parts(&self.get_all(registers)));
            }
        }
    }

    pub fn take_from_engine(&mut self, homes: &[Home]) {
        for (variable, registers) in homes {
            for (register, &number) in registers.iter().zip(self.engine.variables[variable.index()].parts()) {
                self.registers[register.0 as usize] = number;
            }
        }
    }

    /// Of a holder that is not the grid, among the engine's variables.
    #[inline(always)]
    pub fn index_of(&self, holder: Holder) -> usize {
        match holder {
            Holder::Variable(variable) => variable.index(),
            Holder::Temporary(number) => self.base + number as usize,
            Holder::Grid => unreachable!("the grid is not a variable"),
        }
    }

    #[inline(always)]
    pub fn layer(&self, holder: Holder) -> Option<&Layer> {
        if holder == Holder::Grid {
            return Some(&self.engine.world.cells);
        }
        if let Value::Layer(layer) = &self.engine.variables[self.index_of(holder)] { Some(layer) } else { None }
    }

    /// Shows what lies at the end of some indices into a holder.
    #[inline(always)]
    pub fn with_value<T>(
        &self,
        holder: Holder,
        indices: &[Register],
        span: Span,
        look: impl FnOnce(&Value) -> T,
    ) -> Outcome<T> {
        let mut value = &self.engine.variables[self.index_of(holder)];
        for &index in indices {
            let place = place(self.get(index), value.length(), span)?;
            match value.list().values() {
                Some(items) => value = &items[place],
                None => return Ok(look(&value.get(place))),
            }
        }
        Ok(look(value))
    }

    fn variable_of(path: &Path) -> VariableId {
        let Holder::Variable(variable) = path.holder else { unreachable!("only variables are changed") };
        variable
    }

    /// Runs one instruction.
    #[inline(always)]
    pub fn step(&mut self, position: usize) -> Outcome<Next> {
        let routine = self.routine;
        let span = || routine.sites[position].span;
        match routine.code[position] {
            Instruction::Copy { to, from } => self.set(to, self.get(from)),
            Instruction::Arithmetic { operator, to, left, right } => {
                let (left, right) = (self.get(left), self.get(right));
                let result = operator.apply(left, right).or_else(|_| apply(operator, left, right, span()))?;
                self.set(to, result);
            }
            Instruction::Advance { to, from, by } => self.set(to, self.get(from).wrapping_add(self.get(by))),
            Instruction::TryAdd { to, left, right, overflow } => {
                match Arithmetic::Add.apply(self.get(left), self.get(right)) {
                    Ok(sum) => self.set(to, sum),
                    Err(_) => return Ok(Next::Jump(overflow)),
                }
            }
            Instruction::Abs { to, from } => self.set(to, self.get(from).abs()),
            Instruction::Jump(label) => return Ok(Next::Jump(label)),
            Instruction::Branch { comparison, left, right, target } => {
                if comparison.holds(self.get(left), self.get(right)) {
                    return Ok(Next::Jump(target));
                }
            }
            Instruction::Tick => {
                self.fuel -= 1;
                if self.fuel == 0 {
                    self.refuel(position)?;
                }
            }
            Instruction::Finish => return Ok(Next::Finished),

            Instruction::Locate { cell: [row, column], ref coordinates, missing } => {
                let Some(cell) = self.engine.world.locate(coordinates.iter().map(|&coordinate| self.get(coordinate)))
                else {
                    return Ok(Next::Jump(missing));
                };
                self.set(row, cell.row as i64);
                self.set(column, cell.column as i64);
            }
            Instruction::InWindow { ref coordinates, missing } => {
                if self.engine.world.is_beyond_window(&self.get_all(coordinates)) {
                    return Ok(Next::Jump(missing));
                }
            }
            Instruction::PointOf { ref to, cell } => self.set_all(to, &self.engine.world.point_of(self.cell(cell))),
            Instruction::Extent { to } => {
                let shape = &self.engine.world.shape;
                self.set_all(&to, &[shape.rows() as i64, shape.width() as i64]);
            }
            Instruction::OnlyCell { cell, holder, missing } => {
                let only = match self.layer(holder) {
                    Some(Layer { body: Body::Words(WordList::One(word)), .. }) if word.bits.is_power_of_two() => *word,
                    _ => return Ok(Next::Jump(missing)),
                };
                let Cell { row, column } = self.engine.world.shape.cell_in_word(only.index, only.bits.trailing_zeros());
                self.set_all(&cell, &[row as i64, column as i64]);
            }
            Instruction::ReadCell { to, ref layer, cell, missing } => {
                let read = |layer: &Layer| layer.get(&self.engine.world.shape, self.cell(cell));
                let number = if layer.indices.is_empty() {
                    self.layer(layer.holder).map(read)
                } else {
                    // The engine words the fault of an index.
                    self.with_value(layer.holder, &layer.indices, span(), |item| read(item.layer())).ok()
                };
                let Some(number) = number else { return Ok(Next::Jump(missing)) };
                self.set(to, number);
            }
            Instruction::ReadOutside { to, holder, missing } => {
                let Some(layer) = self.layer(holder) else { return Ok(Next::Jump(missing)) };
                self.set(to, layer.outside);
            }
            Instruction::InKind { to, value, kind } => {
                self.set(to, self.engine.legend().kinds[kind].holds(self.get(value)).into())
            }
            Instruction::Poke { ref coordinates, value } => {
                let value = self.get(value);
                self.with_all(coordinates, |engine, coordinates| engine.poke(coordinates, value, span()))?
            }
            Instruction::Direction { to, letter, missing } => match direction(self.get(letter)) {
                Some(step) => self.set_all(&to, &step),
                None => return Ok(Next::Jump(missing)),
            },

            Instruction::Length { to, ref list } => {
                self.set(to, self.with_value(list.holder, &list.indices, span(), Value::length)? as i64);
            }
            Instruction::Item { ref to, ref item } => self.item(to, item, span())?,
            Instruction::Store { ref target, cell, ref value } => {
                let value = Value::from_parts(&self.get_all(value));
                let cell = cell.map(|cell| self.cell(cell));
                self.engine.store(Self::variable_of(target), &self.get_all(&target.indices), cell, value, span())?;
            }
            Instruction::Push { ref list, ref value } => {
                let index = self.index_of(list.holder);
                let parts = self.get_all(value);
                let indices = self.get_all(&list.indices);
                if let Holder::Variable(variable) = list.holder {
                    self.engine.cache.touch(Slot::of(variable));
                }
                change(&mut self.engine.variables[index], &indices, span(), &mut |list| {
                    let list = list.list_mut()?;
                    list.edit_parts(list.len(), &parts)
                })?;
            }

            Instruction::Take { search, ref state, cost, done } => {
                let Operator::Explore(exploration) = &self.engine.plan.graph[search].operator else {
                    unreachable!("it names a search")
                };
                if !self.engine.take_state(exploration, span())? {
                    return Ok(Next::Jump(done));
                }
                let explorer = self.engine.explorer();
                state
                    .iter()
                    .zip(&explorer.state)
                    .for_each(|(register, &number)| self.registers[register.0 as usize] = number);
                self.registers[cost.0 as usize] = explorer.frontier.cost() as i64;
            }
            Instruction::Offer { ref state, price } => {
                let price = self.get(price);
                refuse_negative_price(price, span())?;
                self.with_all(state, |engine, state| engine.explorer().frontier.offer(state, price as u64))?;
            }
            Instruction::Yield(ref item) => {
                let item = Value::from_parts(&self.get_all(item));
                let consume = self.consume.as_mut().expect(CONSUMER);
                consume(self.engine, item)?;
            }
            Instruction::Errand(ref errand) => return self.run_errand(errand, position),
            Instruction::Call(ref call) => return self.call(call, position),
        }
        Ok(Next::Onward)
    }

    #[cold]
    pub fn refuel(&mut self, position: usize) -> Outcome {
        self.fuel = FUEL;
        self.show_progress(position);
        Ok(budget::spend(16 * FUEL as usize)?)
    }

    #[inline(always)]
    fn item(&mut self, to: &[Register], path: &Path, span: Span) -> Outcome {
        let (&index, outer) = path.indices.split_last().expect("an item has an index");
        let index = self.get(index);
        let item = self
            .with_value(path.holder, outer, span, |list| Outcome::Ok(list.get(place(index, list.length(), span)?)))??;
        self.set_all(to, item.parts());
        Ok(())
    }
}
