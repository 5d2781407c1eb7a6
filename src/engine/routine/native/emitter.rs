//! Turning a routine into Cranelift's instructions: its registers, its jumps and its calls back to the interpreter.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Block, InstBuilder, MemFlagsData, SigRef, Signature, Value};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::{FunctionBuilder, Variable};

use super::code::Constants;
use super::operands::{Liveness, Operands};
use super::runtime::{self, FAILED, JUMPED, LEAVE};
use super::views::{Form, Sources};
use crate::engine::routine::instruction::{Instruction, Label, Register, Routine};
use crate::number::{Arithmetic, Comparison};
use crate::plan::Plan;

#[derive(Clone, Copy)]
pub struct Subject<'s> {
    pub plan: &'s Plan,
    pub routine: &'s Routine,
    pub entry: usize,
    pub sources: &'s Sources,
    pub forms: &'s [Form],
    /// The rounds between two looks at the deadline.
    pub fuel: i64,
    pub counts_rounds: bool,
    pub constants: &'s Constants,
}

/// Where a register's value is while machine code runs.
#[derive(Clone, Copy)]
enum Storage {
    Constant(i64),
    /// No instruction writes it, so the interpreter's copy stays right.
    Input(Variable),
    Changing(Variable),
}

pub struct Emitter<'s, 'f> {
    pub subject: Subject<'s>,
    pub builder: FunctionBuilder<'f>,
    /// The instruction being compiled.
    pub position: usize,
    pub views: Value,
    pub layout: Value,
    /// Whether any axis may wrap.
    pub wraps: bool,
    runtime: Value,
    registers: Value,
    callback: SigRef,
    storage: Vec<Storage>,
    fuel: Variable,
    /// In a search, a copy of the tray's count of offers, so that no address waits for a read of the last one's write.
    /// It counts a tray that must not be used as full.
    pub offered: Option<Variable>,
    /// For each position that is jumped to.
    blocks: Vec<Option<Block>>,
    /// Where the present instruction is left to the interpreter, once anything goes there.
    unusual: Option<Block>,
}

/// Of a function from so many words to one.
pub fn signature(convention: CallConv, parameters: usize) -> Signature {
    Signature { params: vec![AbiParam::new(I64); parameters], returns: vec![AbiParam::new(I64)], call_conv: convention }
}

impl<'s, 'f> Emitter<'s, 'f> {
    pub fn emit(mut builder: FunctionBuilder<'f>, subject: Subject<'s>) -> FunctionBuilder<'f> {
        let routine = subject.routine;
        let operands: Vec<_> = (0..routine.code.len()).map(|position| Operands::of(routine, position)).collect();
        let liveness = Liveness::of(routine, &operands);
        let mut storage: Vec<_> = routine.registers.iter().map(|&number| Storage::Constant(number)).collect();
        for input in routine.inputs.iter().flat_map(|(_, registers)| registers) {
            storage[input.0 as usize] = Storage::Input(builder.declare_var(I64));
        }
        for written in operands.iter().flat_map(|operands| &operands.writes) {
            if !matches!(storage[written.0 as usize], Storage::Changing(_)) {
                storage[written.0 as usize] = Storage::Changing(builder.declare_var(I64));
            }
        }
        let start = builder.create_block();
        builder.append_block_params_for_function_params(start);
        builder.switch_to_block(start);
        let [runtime, registers, views, layout] = *builder.block_params(start) else { unreachable!("it has four") };
        let mut blocks = vec![None; routine.code.len() + 1];
        for position in routine.targets.iter().map(|&target| target as usize).chain([subject.entry]) {
            blocks[position].get_or_insert_with(|| builder.create_block());
        }
        let callback = builder.import_signature(signature(builder.func.signature.call_conv, 2));
        let fuel = builder.declare_var(I64);
        let offered = routine.search().map(|_| builder.declare_var(I64));
        let mut emitter = Self {
            offered,
            subject,
            builder,
            position: 0,
            views,
            layout,
            wraps: subject.plan.wraps(),
            runtime,
            registers,
            callback,
            storage,
            fuel,
            blocks,
            unusual: None,
        };
        emitter.refuel();
        emitter.count_offers();
        emitter.load_registers(&liveness.at(subject.entry));
        emitter.jump(emitter.blocks[subject.entry].expect("it was made above"));
        for (position, operands) in operands.iter().enumerate() {
            emitter.position = position;
            emitter.instruction(operands, &liveness);
        }
        // Nothing runs off the end, but the last block must end too.
        emitter.leave(FAILED);
        emitter.builder.seal_all_blocks();
        emitter.builder
    }

    fn instruction(&mut self, operands: &Operands, liveness: &Liveness) {
        let routine = self.subject.routine;
        if let Some(block) = self.blocks[self.position] {
            self.builder.ins().jump(block, &[]);
            self.builder.switch_to_block(block);
            if self.position >= routine.first_cold {
                self.builder.set_cold_block(block);
            }
        }
        let instruction = &routine.code[self.position];
        let is_compiled = self.usual_case(instruction, operands).is_some();
        if is_compiled && self.unusual.is_none() {
            return;
        }
        let done = self.block();
        if let Some(unusual) = self.unusual.take() {
            self.builder.ins().jump(if is_compiled { done } else { unusual }, &[]);
            self.builder.switch_to_block(unusual);
        }
        if is_compiled && self.coded_grid().is_some() && matches!(instruction, Instruction::ReadCell { .. }) {
            // The grid keeps its form, so this is only a safety net. One that does not come back hides nothing from
            // the compiler.
            self.store_registers(&liveness.at(self.position));
            self.leave(self.position);
        } else if matches!(instruction, Instruction::Tick | Instruction::Take { .. }) {
            self.store_registers(&liveness.at(self.position));
            self.call_back(runtime::start_round as *const (), operands, done);
        } else {
            self.store_registers(&operands.reads);
            let is_errand = matches!(instruction, Instruction::Errand(_));
            let function = if is_errand { runtime::run_errand } else { runtime::interpret };
            self.call_back(function as *const (), operands, done);
        }
        self.builder.switch_to_block(done);
    }

    /// `None` if all of it is left to the interpreter. No register may be set before the last guard.
    fn usual_case(&mut self, instruction: &Instruction, operands: &Operands) -> Option<()> {
        use Instruction::*;
        match *instruction {
            Copy { to, from } => {
                let value = self.get(from);
                self.set(to, value);
            }
            Arithmetic { operator, to, left, right } => self.arithmetic(operator, to, left, right)?,
            TryAdd { to, left, right, .. } => self.arithmetic(self::Arithmetic::Add, to, left, right)?,
            Advance { to, from, by } => {
                let [from, by] = [from, by].map(|register| self.get(register));
                let sum = self.builder.ins().iadd(from, by);
                self.set(to, sum);
            }
            Abs { to, from } => {
                let from = self.get(from);
                let magnitude = self.builder.ins().iabs(from);
                self.set(to, magnitude);
            }
            Jump(label) => self.jump(self.block_at(label)),
            Branch { comparison, left, right, target } => {
                let onward = self.block();
                let target = self.block_at(target);
                let value = self.get(left);
                // Branching on a truth itself lets the compiler join the branch to the comparison that made it.
                match (comparison, self.constant(right)) {
                    (Comparison::Equal, Some(0)) => self.builder.ins().brif(value, onward, &[], target, &[]),
                    (Comparison::NotEqual, Some(0)) => self.builder.ins().brif(value, target, &[], onward, &[]),
                    _ => {
                        let right = self.get(right);
                        let holds = self.builder.ins().icmp(condition(comparison), value, right);
                        self.builder.ins().brif(holds, target, &[], onward, &[])
                    }
                };
                self.builder.switch_to_block(onward);
            }
            Tick => {
                let fuel = self.builder.use_var(self.fuel);
                let left = self.builder.ins().iadd_imm_s(fuel, -1);
                self.builder.def_var(self.fuel, left);
                self.guard(left);
            }
            Finish => {
                self.store_registers(&operands.reads);
                self.leave(self.position);
                let unreached = self.block();
                self.builder.switch_to_block(unreached);
            }
            Locate { cell, ref coordinates, missing } => self.locate(cell, coordinates, missing),
            PointOf { ref to, cell } => self.point_of(to, cell)?,
            InWindow { ref coordinates, .. } => self.in_window(coordinates),
            Extent { to } => self.extent(to),
            ReadCell { to, cell, .. } => self.read_cell(to, cell)?,
            ReadOutside { to, .. } => self.read_outside(to)?,
            Push { ref value, .. } => self.push(value)?,
            InKind { to, value, kind } => self.in_kind(to, value, kind)?,
            Poke { ref coordinates, value } => self.poke(coordinates, value)?,
            Length { to, .. } => self.length(to)?,
            Item { ref to, ref item } => self.item(to, *item.indices.last()?)?,
            Store { cell: Some(cell), ref value, .. } => self.store_cell(cell, value[0])?,
            Store { ref target, cell: None, ref value } => self.store_item(*target.indices.last()?, value)?,
            Take { search, ref state, cost, .. } => self.take(search, state, cost)?,
            Offer { ref state, price } => self.offer(state, price)?,
            Direction { to, letter, .. } => self.direction(to, letter),
            OnlyCell { .. } | Yield(_) | Errand(_) | Call(_) => return None,
        }
        Some(())
    }

    fn call_back(&mut self, function: *const (), operands: &Operands, done: Block) {
        let function = self.number(function as i64);
        let position = self.number(self.position as i64);
        let call = self.builder.ins().call_indirect(self.callback, function, &[self.runtime, position]);
        let status = self.builder.inst_results(call)[0];
        if matches!(self.subject.routine.code[self.position], Instruction::Tick) {
            self.refuel();
        }
        let onward = self.builder.create_block();
        let otherwise = self.cold_block();
        if self.builder.current_block().is_some_and(|block| self.builder.func.layout.is_cold(block)) {
            self.builder.set_cold_block(onward);
        }
        self.builder.ins().brif(status, otherwise, &[], onward, &[]);

        self.builder.switch_to_block(otherwise);
        if let Some(label) = operands.target {
            let written: Vec<_> = operands.writes.iter().copied().filter(|one| operands.reads.contains(one)).collect();
            self.load_registers(&written);
            let has_jumped = self.builder.ins().icmp_imm_s(IntCC::Equal, status, JUMPED as i64);
            let [target, stopped] = [self.block_at(label), self.cold_block()];
            self.builder.ins().brif(has_jumped, target, &[], stopped, &[]);
            self.builder.switch_to_block(stopped);
        }
        let leaves = self.builder.ins().icmp_imm_s(IntCC::Equal, status, LEAVE as i64);
        let result = self.builder.ins().select(leaves, position, status);
        self.builder.ins().return_(&[result]);

        self.builder.switch_to_block(onward);
        if matches!(self.subject.routine.code[self.position], Instruction::Take { .. } | Instruction::Offer { .. }) {
            self.count_offers();
        }
        self.load_registers(&operands.writes);
        self.builder.ins().jump(done, &[]);
    }

    fn refuel(&mut self) {
        let fuel = self.number(self.subject.fuel);
        self.builder.def_var(self.fuel, fuel);
    }

    fn leave(&mut self, position: usize) {
        let position = self.number(position as i64);
        self.builder.ins().return_(&[position]);
    }

    fn store_registers(&mut self, registers: &[Register]) {
        for &register in registers {
            if let Storage::Changing(variable) = self.storage[register.0 as usize] {
                let value = self.builder.use_var(variable);
                self.store(value, self.registers, register.0 as usize * 8);
            }
        }
    }

    fn load_registers(&mut self, registers: &[Register]) {
        for &register in registers {
            if let Storage::Changing(variable) | Storage::Input(variable) = self.storage[register.0 as usize] {
                let value = self.load(self.registers, register.0 as usize * 8);
                self.builder.def_var(variable, value);
            }
        }
    }

    pub fn get(&mut self, register: Register) -> Value {
        match self.storage[register.0 as usize] {
            Storage::Constant(number) => self.number(number),
            Storage::Input(variable) | Storage::Changing(variable) => self.builder.use_var(variable),
        }
    }

    pub fn set(&mut self, register: Register, value: Value) {
        let Storage::Changing(variable) = self.storage[register.0 as usize] else { unreachable!("it is written") };
        self.builder.def_var(variable, value);
    }

    pub fn constant(&self, register: Register) -> Option<i64> {
        if let Storage::Constant(number) = self.storage[register.0 as usize] { Some(number) } else { None }
    }

    pub fn number(&mut self, number: i64) -> Value {
        self.builder.ins().iconst(I64, number)
    }

    pub fn load(&mut self, address: Value, offset: usize) -> Value {
        self.builder.ins().load(I64, MemFlagsData::trusted(), address, offset as i32)
    }

    pub fn store(&mut self, value: Value, address: Value, offset: usize) {
        self.builder.ins().store(MemFlagsData::trusted(), value, address, offset as i32);
    }

    pub fn block(&mut self) -> Block {
        if self.position >= self.subject.routine.first_cold { self.cold_block() } else { self.builder.create_block() }
    }

    fn cold_block(&mut self) -> Block {
        let block = self.builder.create_block();
        self.builder.set_cold_block(block);
        block
    }

    pub fn block_at(&self, label: Label) -> Block {
        self.blocks[self.subject.routine.targets[label.0 as usize] as usize].expect("each label has a block")
    }

    /// What follows is not reached from here.
    fn jump(&mut self, target: Block) {
        self.builder.ins().jump(target, &[]);
        let unreached = self.block();
        self.builder.switch_to_block(unreached);
    }

    pub fn unusual(&mut self) -> Block {
        if self.unusual.is_none() {
            self.unusual = Some(self.cold_block());
        }
        self.unusual.expect("it was just made")
    }

    /// Goes on only if a value is not 0.
    pub fn unless_zero(&mut self, value: Value, otherwise: Block) {
        let onward = self.block();
        self.builder.ins().brif(value, onward, &[], otherwise, &[]);
        self.builder.switch_to_block(onward);
    }

    /// Leaves the instruction to the interpreter if a value is 0.
    pub fn guard(&mut self, value: Value) {
        let unusual = self.unusual();
        self.unless_zero(value, unusual);
    }

    pub fn guard_that(&mut self, left: Value, condition: IntCC, right: Value) {
        let holds = self.builder.ins().icmp(condition, left, right);
        self.guard(holds);
    }

    pub fn is_within(&mut self, value: Value, low: i64, high: i64) -> Value {
        if low == high {
            return self.builder.ins().icmp_imm_s(IntCC::Equal, value, low);
        }
        let above = self.builder.ins().iadd_imm_s(value, low.wrapping_neg());
        self.builder.ins().icmp_imm_s(IntCC::UnsignedLessThanOrEqual, above, high.wrapping_sub(low))
    }

    pub fn guard_within(&mut self, value: Value, low: i64, high: i64) {
        let is_within = self.is_within(value, low, high);
        self.guard(is_within);
    }
}

fn condition(comparison: Comparison) -> IntCC {
    match comparison {
        Comparison::Equal => IntCC::Equal,
        Comparison::NotEqual => IntCC::NotEqual,
        Comparison::Less => IntCC::SignedLessThan,
        Comparison::LessOrEqual => IntCC::SignedLessThanOrEqual,
        Comparison::Greater => IntCC::SignedGreaterThan,
        Comparison::GreaterOrEqual => IntCC::SignedGreaterThanOrEqual,
    }
}
