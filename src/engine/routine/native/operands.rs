//! Which registers each instruction reads and writes, and so which are live where.

use crate::engine::routine::instruction::{
    Call, Destination, Errand, Home, Instruction, Label, Moment, Register, Routine, Service,
};

#[derive(Default)]
pub struct Operands {
    /// What the interpreter needs to run it, and to place an error in it. A register that it only may write is here
    /// too.
    pub reads: Vec<Register>,
    pub writes: Vec<Register>,
    pub target: Option<Label>,
    pub ends: bool,
}

fn registers_of(homes: &[Home]) -> impl Iterator<Item = Register> {
    homes.iter().flat_map(|(_, registers)| registers.iter().copied())
}

impl Operands {
    fn new(reads: &[&[Register]], writes: &[Register], target: Option<Label>) -> Self {
        Self { reads: reads.concat(), writes: writes.to_vec(), target, ends: false }
    }

    pub fn of(routine: &Routine, position: usize) -> Self {
        use Instruction::*;
        let mut operands = match routine.code[position] {
            Copy { to, from } | Abs { to, from } | InKind { to, value: from, .. } => Self::new(&[&[from]], &[to], None),
            Arithmetic { to, left, right, .. } | Advance { to, from: left, by: right } => {
                Self::new(&[&[left, right]], &[to], None)
            }
            TryAdd { to, left, right, overflow } => Self::new(&[&[left, right]], &[to], Some(overflow)),
            Jump(label) => Self { target: Some(label), ends: true, ..Self::default() },
            Branch { left, right, target, .. } => Self::new(&[&[left, right]], &[], Some(target)),
            // Progress is shown by the rounds of the outermost loop.
            Tick => Self { reads: routine.loops.iter().take(1).flat_map(counters).collect(), ..Self::default() },
            Finish => {
                let reads = registers_of(&routine.outputs).chain([routine.result]).collect();
                Self { reads, ends: true, ..Self::default() }
            }
            Locate { cell, ref coordinates, missing } => Self::new(&[coordinates], &cell, Some(missing)),
            PointOf { ref to, cell } => Self::new(&[&cell], to, None),
            InWindow { ref coordinates, missing } => Self::new(&[coordinates], &[], Some(missing)),
            Extent { to } => Self::new(&[], &to, None),
            OnlyCell { cell, missing, .. } => Self::new(&[], &cell, Some(missing)),
            ReadCell { to, ref layer, cell, missing } => Self::new(&[&layer.indices, &cell], &[to], Some(missing)),
            ReadOutside { to, missing, .. } => Self::new(&[], &[to], Some(missing)),
            Poke { ref coordinates, value } => Self::new(&[coordinates, &[value]], &[], None),
            Direction { to, letter, missing } => Self::new(&[&[letter]], &to, Some(missing)),
            Length { to, ref list } => Self::new(&[&list.indices], &[to], None),
            Item { ref to, ref item } => Self::new(&[&item.indices], to, None),
            Store { ref target, ref cell, ref value } => {
                Self::new(&[&target.indices, cell.as_ref().map_or(&[], |cell| cell), value], &[], None)
            }
            Push { ref list, ref value } => Self::new(&[&list.indices, value], &[], None),
            Take { ref state, cost, done, .. } => Self::new(&[], &[state, &[cost][..]].concat(), Some(done)),
            Offer { ref state, price } => Self::new(&[state, &[price]], &[], None),
            Yield(ref item) => Self::new(&[item], &[], None),
            Errand(ref errand) => Self::of_errand(errand),
            Call(ref call) => Self::of_call(call),
        };
        let around = |index: u32| &routine.loops[index as usize];
        let loops = std::iter::successors(routine.sites[position].within.map(around), |inner| inner.within.map(around));
        operands.reads.extend(loops.flat_map(counters));
        operands
    }

    fn of_errand(errand: &Errand) -> Self {
        match *errand {
            Errand::Ask { ref numbers, ref given, to, unanswered, .. } => {
                Self::new(&[numbers, &registers_of(given).collect::<Vec<_>>()], &[to], Some(unanswered))
            }
            Errand::Read { ref range, to, .. } => Self::new(&[range.as_ref().map_or(&[], |range| range)], &[to], None),
            Errand::Print(ref numbers) => Self::new(&[numbers], &[], None),
        }
    }

    fn of_call(call: &Call) -> Self {
        use Service::*;
        let registers = |to: &Destination| match to {
            Destination::Registers(registers) => registers.to_vec(),
            Destination::Holder(_) => Vec::new(),
        };
        let mut operands = match call.service {
            Evaluate { ref to, .. } => Self::new(&[], &registers(to), None),
            Next { ref to, done, .. } => Self::new(&[], &registers(to), Some(done)),
            Sum { to, .. } | NumberGrid { to } | StartLog { mark: to } | Open { count: to, .. } => {
                Self::new(&[], &[to], None)
            }
            Find { to, ref list, ref item } => Self::new(&[&list.indices, item], &[to], None),
            Number { to, ref value, .. } => Self::new(&[&value.indices], &[to], None),
            Hold { ref from, .. } => Self::new(&[&from.indices], &[], None),
            RangeLength { to, first, last, .. } => Self::new(&[&[first, last]], &[to], None),
            Undo { mark } => Self::new(&[&[mark]], &[], None),
            Goal { stop } => Self::new(&[], &[], Some(stop)),
            Clear(_) | HandOver(_) | HandItems(_) => Self::default(),
            Execute(_) | Release(_) | CountRound | StartSupposing(_) | StopSupposing(_) | RefuseCount => {
                Self::default()
            }
            Rounds(ref call) => {
                let mut operands = Self::new(&[&[call.rounds], call.count.as_slice()], &[], None);
                if let Moment::Look { may_be_idle, has_looked, next_look, ref snapshot, stop } = call.moment {
                    operands.writes.extend([call.rounds, has_looked, next_look]);
                    operands.writes.extend(snapshot.iter().map(|&(_, to)| to));
                    operands.reads.extend(snapshot.iter().map(|&(from, _)| from).chain([may_be_idle]));
                    operands.reads.extend(&operands.writes);
                    operands.target = Some(stop);
                }
                operands
            }
        };
        operands.reads.extend(registers_of(&call.given));
        operands.writes.extend(registers_of(&call.taken));
        operands
    }
}

fn counters(site: &crate::engine::routine::instruction::LoopSite) -> impl Iterator<Item = Register> + use<> {
    site.count.into_iter().chain([site.rounds])
}

/// For each position, the registers whose values may still be read.
pub struct Liveness(Vec<Vec<u64>>);

impl Liveness {
    pub fn of(routine: &Routine, operands: &[Operands]) -> Self {
        let words = routine.registers.len().div_ceil(64);
        let mut live = vec![vec![0u64; words]; operands.len() + 1];
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for (position, operands) in operands.iter().enumerate().rev() {
                let mut now = if operands.ends { vec![0; words] } else { live[position + 1].clone() };
                operands.writes.iter().for_each(|written| now[written.0 as usize / 64] &= !(1 << (written.0 % 64)));
                if let Some(label) = operands.target {
                    let there = &live[routine.targets[label.0 as usize] as usize];
                    now.iter_mut().zip(there).for_each(|(word, other)| *word |= other);
                }
                operands.reads.iter().for_each(|read| now[read.0 as usize / 64] |= 1 << (read.0 % 64));
                has_changed |= now != live[position];
                live[position] = now;
            }
        }
        Self(live)
    }

    pub fn at(&self, position: usize) -> Vec<Register> {
        let words = (0..).zip(&self.0[position]);
        words
            .flat_map(|(place, &bits)| crate::grid::set_bits(bits).map(move |bit| Register(place * 64 + bit as u32)))
            .collect()
    }
}
