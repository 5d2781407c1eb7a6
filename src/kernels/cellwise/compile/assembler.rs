//! Collecting instructions, each once, and giving them registers.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::forms::Form;
use crate::budget::{self, Buffer, Claim, Exhausted};
use crate::grid::{Axes, Interval, Width};
use crate::kernels::cellwise::kernel::{Instruction, Kernel, Operation, Register, Shift};
use crate::kernels::cellwise::lookup::Mapping;
use crate::kernels::cellwise::tally::Tally;

/// Until `finish`, each output is a register of its own.
pub struct Assembler {
    instructions: Buffer<Instruction>,
    /// For each register, the instruction that sets it.
    definitions: Vec<usize>,
    known: FxHashMap<(Operation, SmallVec<[Register; 3]>), Register>,
    offsets: Vec<Axes<i64>>,
    shifts: FxHashMap<Axes<i64>, Shift>,
    mappings: Vec<Arc<Mapping>>,
    lane_width: Width,
    pub claim: Claim,
}

impl Assembler {
    pub fn new(dimensions: usize) -> Self {
        Self {
            instructions: Buffer::new(),
            definitions: Vec::new(),
            known: FxHashMap::default(),
            offsets: vec![Axes::from_elem(0, dimensions)],
            shifts: FxHashMap::default(),
            mappings: Vec::new(),
            lane_width: Width::One,
            claim: Claim::default(),
        }
    }

    pub fn shift(&mut self, offset: &[i64]) -> Shift {
        if offset.iter().all(|&by| by == 0) {
            return 0;
        }
        *self.shifts.entry(offset.into()).or_insert_with(|| {
            self.offsets.push(offset.into());
            self.offsets.len() - 1
        })
    }

    pub fn offset(&self, shift: Shift) -> &[i64] {
        &self.offsets[shift]
    }

    /// Its place in [`Kernel::mappings`].
    pub fn mapping(&mut self, mapping: &Arc<Mapping>) -> usize {
        self.mappings.push(mapping.clone());
        self.mappings.len() - 1
    }

    pub fn definition(&self, register: Register) -> &Operation {
        &self.instructions[self.definitions[register]].operation
    }

    /// Gives the first output; any others follow it.
    pub fn emit(&mut self, operation: Operation, inputs: &[Register]) -> Result<Register, Exhausted> {
        let key = (operation, SmallVec::from_slice(inputs));
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        budget::spend(64)?;
        let first = self.definitions.len();
        self.definitions.resize(first + key.0.outputs().len(), self.instructions.len());
        let outputs = (first..self.definitions.len()).collect();
        self.instructions.push(Instruction { operation: key.0.clone(), inputs: key.1.clone(), outputs })?;
        self.claim.add_entry::<Operation, Instruction>()?;
        self.known.insert(key, first);
        Ok(first)
    }

    /// Emits an operation that fills lanes with numbers of the interval.
    pub fn lanes(&mut self, operation: Operation, inputs: &[Register], interval: Interval) -> Result<Form, Exhausted> {
        self.lane_width = self.lane_width.max(interval.width());
        Ok(Form::Lanes(self.emit(operation, inputs)?, interval))
    }

    /// The registers of a ring's count but the first, if the register is one of them.
    pub fn upper_bits_with(&self, register: Register) -> Option<&[Register]> {
        let Instruction { operation, outputs, .. } = &self.instructions[self.definitions[register]];
        (matches!(operation, Operation::Ring { .. }) && register != outputs[0]).then(|| &outputs[1..])
    }

    /// When each register is last read, and the times of the instructions that the results need, from the last.
    fn uses(&self, results: &[Register]) -> (Vec<Option<usize>>, Vec<usize>) {
        let mut last_use = vec![None; self.definitions.len()];
        results.iter().for_each(|&register| last_use[register] = Some(usize::MAX));
        let mut needed = Vec::new();
        for (time, instruction) in self.instructions.iter().enumerate().rev() {
            if instruction.outputs.iter().any(|&output| last_use[output].is_some()) {
                instruction.inputs.iter().for_each(|&input| last_use[input] = last_use[input].or(Some(time)));
                needed.push(time);
            }
        }
        (last_use, needed)
    }

    /// Has a ring do the work of the one gate that reads its upper bits, if that gate reads nothing else.
    fn fold_gates_into_rings(&mut self, results: &[Register]) {
        let (_, needed) = self.uses(results);
        for &ring in &needed {
            let Some(upper) = self.instructions[ring].outputs.last().and_then(|&last| self.upper_bits_with(last))
            else {
                continue;
            };
            let is_upper = |register: &Register| upper.contains(register);
            let mut readers = needed.iter().filter(|&&time| self.instructions[time].inputs.iter().any(is_upper));
            let (Some(&gate), None) = (readers.next(), readers.next()) else { continue };
            let Instruction { operation: Operation::Gate(truths), inputs, outputs } = &self.instructions[gate] else {
                continue;
            };
            if results.iter().any(is_upper) || !inputs.iter().all(is_upper) {
                continue;
            }
            let truth = |half: usize| {
                let entry = inputs.iter().rfold(0, |entry, input| entry << 1 | half >> (input - upper[0]) & 1);
                truths >> entry & 1 == 1
            };
            let Some(test) = Tally::testing(std::array::from_fn(truth)) else { continue };
            // The gate is left with a register that nothing reads.
            let (wanted, spare) = (outputs[0], upper[0]);
            self.instructions[gate].outputs[0] = spare;
            self.instructions[ring].outputs[1] = wanted;
            if let Operation::Ring { tally, .. } = &mut self.instructions[ring].operation {
                *tally = test;
            }
        }
    }

    /// Drops what the results do not need, and reuses each register once its last reader has run.
    pub fn finish(mut self, results: SmallVec<[Register; 3]>, fault: Option<Register>) -> Result<Kernel, Exhausted> {
        let wanted: Vec<Register> = results.iter().copied().chain(fault).collect();
        self.fold_gates_into_rings(&wanted);
        let (mut last_use, needed) = self.uses(&wanted);

        // Each pair is for bits, then lanes.
        let (mut counts, mut free) = ([0; 2], [Vec::new(), Vec::new()]);
        let mut assigned = vec![(0, 0); last_use.len()];
        let mut instructions = Buffer::with_capacity(needed.len())?;
        for time in needed.into_iter().rev() {
            let instruction = &self.instructions[time];
            let mut operation = instruction.operation.clone();
            if let Operation::Ring { tally: tally @ Tally::Whole, .. } = &mut operation
                && last_use[instruction.outputs[3]].is_none()
            {
                *tally = Tally::WithoutEights;
            }
            for (&output, &lanes) in instruction.outputs.iter().zip(instruction.operation.outputs()) {
                let bank = usize::from(lanes);
                let register = free[bank].pop().unwrap_or(counts[bank]);
                counts[bank] = counts[bank].max(register + 1);
                assigned[output] = (bank, register);
                last_use[output] = last_use[output].or(Some(time));
            }
            for &register in instruction.inputs.iter().chain(&instruction.outputs) {
                if last_use[register].take_if(|last| *last == time).is_some() {
                    free[assigned[register].0].push(assigned[register].1);
                }
            }
            let physical = |register: &Register| assigned[*register].1;
            instructions.push(Instruction {
                operation,
                inputs: instruction.inputs.iter().map(physical).collect(),
                outputs: instruction.outputs.iter().map(physical).collect(),
            })?;
        }
        Ok(Kernel {
            instructions,
            offsets: self.offsets,
            mappings: self.mappings,
            results: results.iter().map(|&result| assigned[result].1).collect(),
            fault: fault.map(|fault| assigned[fault].1),
            bit_registers: counts[0],
            lane_registers: counts[1],
            lane_width: self.lane_width,
        })
    }
}
