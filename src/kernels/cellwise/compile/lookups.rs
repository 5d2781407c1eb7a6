//! Lookups, and the least or greatest over a neighbourhood.

use std::sync::Arc;

use super::forms::Form;
use super::table::Table;
use super::{Compiled, Compiler, Place};
use crate::budget::Exhausted;
use crate::grid::{Axes, Body, Interval, Offsets};
use crate::kernels::Fold;
use crate::kernels::cellwise::expression::TermId;
use crate::kernels::cellwise::kernel::{Operation, Register};
use crate::kernels::cellwise::lookup::{Aim, Mapping};
use crate::number::{Arithmetic, INF};

impl Compiler<'_> {
    pub(super) fn mapped(&mut self, mapping: &Arc<Mapping>, key: TermId, place: Place) -> Result<Compiled, Exhausted> {
        let key = self.term(key, place)?;
        let own = if let Form::Table(keys) = &key.form {
            let form = Form::Table(keys.map(|key| mapping.get(key).unwrap_or(0)));
            Compiled { form, fault: keys.map(|key| mapping.get(key).is_none().into()) }
        } else {
            let may_fault = mapping.may_refuse(key.form.interval());
            let keys = self.assembler.in_lanes(key.form)?;
            let operation = Operation::Map(self.assembler.mapping(mapping));
            self.checked_lanes(operation, &[keys], mapping.interval, may_fault)?
        };
        Ok(Compiled { fault: self.assembler.either(key.fault, own.fault)?, ..own })
    }

    pub(super) fn gathered(
        &mut self,
        input: usize,
        aim: &Aim,
        numbers: &[TermId],
        place: Place,
    ) -> Result<Compiled, Exhausted> {
        let mut fault = Table::constant(0);
        let mut bounds = Axes::new();
        let mut registers = Axes::new();
        for &number in numbers {
            let number = self.term(number, place)?;
            fault = self.assembler.either(fault, number.fault)?;
            bounds.push(number.form.interval());
            registers.push(self.assembler.in_lanes(number.form)?);
        }
        let layer = &self.expression.inputs[input];
        let palette = if let Body::Coded(coded) = &layer.body { coded.palette.0.to_vec() } else { vec![0, 1] };
        let (interval, may_fault) = aim.bounds(self.expression.shape(), &bounds, layer.interval());
        let operation = Operation::Gather { input, shift: place.shift, aim: Box::new(aim.clone()), palette };
        let own = self.checked_lanes(operation, &registers, interval, may_fault)?;
        Ok(Compiled { fault: self.assembler.either(fault, own.fault)?, ..own })
    }

    /// For an operation whose second output marks its faults.
    fn checked_lanes(
        &mut self,
        operation: Operation,
        inputs: &[Register],
        interval: Interval,
        may_fault: bool,
    ) -> Result<Compiled, Exhausted> {
        let form = self.assembler.lanes(operation, inputs, interval)?;
        Ok(match form {
            Form::Lanes(register, _) if may_fault => Compiled { form, fault: Table::bit(register + 1) },
            _ => form.into(),
        })
    }

    pub(super) fn extreme(
        &mut self,
        fold: Fold,
        [operand, link]: [TermId; 2],
        offsets: &Offsets,
        beyond: Option<i64>,
    ) -> Result<Compiled, Exhausted> {
        let least = self.expression.interval(operand).union(Interval::of(beyond.unwrap_or(0))).low;
        let (operator, neutral) = if fold == Fold::Min { (Arithmetic::Min, INF) } else { (Arithmetic::Max, least) };
        let mut extreme = None;
        let mut has_link = Table::constant(0);
        let mut fault = Table::constant(0);
        for (index, offset) in offsets.iter().enumerate() {
            if beyond.is_none() && !self.expression.shape().can_move_by(offset) {
                continue;
            }
            let shift = self.assembler.shift(offset);
            let clause = self.term(link, Place { shift: 0, link: Some((index, shift)) })?;
            let exists = if beyond.is_some() { Table::constant(1) } else { self.inside(shift)? };
            let link_fault = self.assembler.choose_truth(&exists, clause.fault, Table::constant(0))?;
            fault = self.assembler.either(fault, link_fault)?;

            let kept = self.assembler.truth(clause.form)?;
            let there = self.shifted(operand, Place { shift, link: None }, beyond.unwrap_or(neutral))?.form;
            let number = self.assembler.choose(&kept, there, Form::constant(neutral))?;
            extreme = Some(match extreme {
                Some(so_far) => self.assembler.arithmetic(operator, so_far, number)?.0,
                None => number,
            });
            let is_link = self.assembler.choose_truth(&exists, kept, Table::constant(0))?;
            has_link = self.assembler.either(has_link, is_link)?;
        }
        let mut form = extreme.unwrap_or(Form::constant(INF));
        if fold == Fold::Max {
            form = self.assembler.choose(&has_link, form, Form::constant(INF))?;
        }
        Ok(Compiled { form, fault })
    }
}
