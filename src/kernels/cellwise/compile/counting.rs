//! Sums over a neighbourhood. Truths are counted by bit-sliced adders, 64 cells to a word.

use super::assembler::Assembler;
use super::forms::Form;
use super::table::{Bits, MAX_BITS, Table};
use super::{Compiled, Compiler, Place};
use crate::budget::Exhausted;
use crate::grid::{Axes, Interval, Offsets};
use crate::kernels::cellwise::expression::TermId;
use crate::kernels::cellwise::kernel::Operation;
use crate::kernels::cellwise::tally::Tally;
use crate::number::Arithmetic;

/// Up to this many truths, gates made straight from the table of their sum are fewer than adders.
const MAX_UNADDED: usize = 4;

/// A running count. Truths wait at their weight until three can go through a full adder, so few registers are live.
#[derive(Default)]
struct Counter {
    waiting: Vec<Vec<Table>>,
    added: usize,
}

impl Counter {
    fn add(&mut self, assembler: &mut Assembler, truth: &Table) -> Result<(), Exhausted> {
        self.added += 1;
        let truth = assembler.shrunk(truth)?;
        self.carry(assembler, 0, truth)
    }

    fn carry(&mut self, assembler: &mut Assembler, weight: usize, truth: Table) -> Result<(), Exhausted> {
        self.waiting.resize(self.waiting.len().max(weight + 1), Vec::new());
        self.waiting[weight].push(truth);
        if self.waiting[weight].len() > MAX_UNADDED { self.merge(assembler, weight) } else { Ok(()) }
    }

    /// Replaces the last two or three truths of one weight with their sum and carry.
    fn merge(&mut self, assembler: &mut Assembler, weight: usize) -> Result<(), Exhausted> {
        let [one, two, three] = [(); 3].map(|()| self.waiting[weight].pop().unwrap_or(Table::constant(0)));
        let total = Table::combine([&one, &two, &three], |truths| truths.iter().sum());
        self.waiting[weight].push(assembler.shrunk(&total.map(|total| total % 2))?);
        let carry = assembler.shrunk(&total.map(|total| total / 2))?;
        self.carry(assembler, weight + 1, carry)
    }

    fn total(mut self, assembler: &mut Assembler) -> Result<Form, Exhausted> {
        if self.added <= MAX_UNADDED {
            let add = |total: Table, truth: &Table| Table::combine([&total, truth], |[total, truth]| total + truth);
            return Ok(Form::Table(self.waiting.iter().flatten().fold(Table::constant(0), add)));
        }
        let mut bits = Bits::new();
        for weight in 0..=self.added.ilog2() as usize {
            while self.waiting[weight].len() > 1 {
                self.merge(assembler, weight)?;
            }
            bits.push(assembler.bit(&self.waiting[weight][0])?);
        }
        let mut total = Form::constant(0);
        for (chunk, bits) in bits.chunks(MAX_BITS).enumerate() {
            let counts = (0..=self.added as i64).step_by(1 << (chunk * MAX_BITS));
            total = assembler.arithmetic(Arithmetic::Add, total, Form::Table(Table::listing(bits.into(), counts)))?.0;
        }
        Ok(total)
    }
}

impl Compiler<'_> {
    /// The sum must not be able to overflow, since only the exact total may fault and not a partial one.
    pub(super) fn neighbors(
        &mut self,
        operand: TermId,
        link: TermId,
        offsets: &Offsets,
        beyond: Option<i64>,
    ) -> Result<Compiled, Exhausted> {
        if let Some(count) = self.ring(operand, link, offsets, beyond.unwrap_or(0))? {
            return Ok(Form::Table(count).into());
        }
        let (mut counter, mut sum, mut fault) = (Counter::default(), Form::constant(0), Table::constant(0));
        for (index, offset) in offsets.iter().enumerate() {
            if beyond.is_none() && !self.expression.shape().can_move_by(offset) {
                continue;
            }
            let shift = self.assembler.shift(offset);
            let kept = self.term(link, Place { shift: 0, link: Some((index, shift)) })?;
            let exists = if beyond.is_some() { Table::constant(1) } else { self.inside(shift)? };
            let link_fault = self.assembler.choose_truth(&exists, kept.fault, Table::constant(0))?;
            fault = self.assembler.either(fault, link_fault)?;

            let there = self.summand(operand, Place { shift, link: None }, beyond.unwrap_or(0))?;
            let kept = self.assembler.truth(kept.form)?;
            match self.assembler.choose(&kept, there, Form::constant(0))? {
                Form::Table(table) if table.as_constant() == Some(0) => {}
                Form::Table(table) if table.values().all(|value| value == 0 || value == 1) => {
                    counter.add(&mut self.assembler, &table)?;
                }
                number => sum = self.assembler.arithmetic(Arithmetic::Add, sum, number)?.0,
            }
        }
        let count = counter.total(&mut self.assembler)?;
        Ok(Compiled { form: self.assembler.arithmetic(Arithmetic::Add, sum, count)?.0, fault })
    }

    /// As `shifted`. A stored field is loaded as 0 off the grid, so where that is wanted nothing need be chosen.
    fn summand(&mut self, operand: TermId, place: Place, beyond: i64) -> Result<Form, Exhausted> {
        if beyond == 0
            && self.expression.shape().can_move_by(self.assembler.offset(place.shift))
            && let Form::Stored { input, shift, interval } = self.term(operand, place)?.form
        {
            return self.assembler.lanes(Operation::LoadLanes(input, shift), &[], interval.union(Interval::of(0)));
        }
        Ok(self.shifted(operand, place, beyond)?.form)
    }

    /// The eight surrounding cells of one plane have an instruction of their own, which shares the sums of columns.
    fn ring(
        &mut self,
        operand: TermId,
        link: TermId,
        offsets: &Offsets,
        beyond: i64,
    ) -> Result<Option<Table>, Exhausted> {
        let shape = self.expression.shape();
        let last = shape.dimensions() - 1;
        if self.expression.as_constant(link) != Some(1) || !offsets.is_flat_ring(true) || shape.wraps(last) {
            return Ok(None);
        }
        let Form::Table(table) = self.term(operand, Place { shift: 0, link: None })?.form else { return Ok(None) };
        let (&[bit], &[clear @ 0..=1, 0..=1], 0..=1) = (&*table.bits, &*table.entries, beyond) else { return Ok(None) };
        let &Operation::Load(source, 0) = self.assembler.definition(bit) else { return Ok(None) };
        if !self.expression.inputs[source.input].is_dense() || table.entries[1] == clear {
            return Ok(None);
        }
        let [above, below] = [-1, 1].map(|by| {
            self.assembler.shift(&(0..=last).map(|axis| if axis + 1 == last { by } else { 0 }).collect::<Axes<_>>())
        });
        // The instruction counts nothing off the grid, so it counts the cells that are unlike those beyond.
        let first = self
            .assembler
            .emit(Operation::Ring { source, inverted: clear != beyond, above, below, tally: Tally::Whole }, &[])?;
        Ok(Some(Table::listing(
            (first..first + 4).collect(),
            (0..=8).map(|count| if beyond == 1 { 8 - count } else { count }),
        )))
    }
}
