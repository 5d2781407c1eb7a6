//! The operators, on whichever form their operands have.

use smallvec::SmallVec;

use super::assembler::Assembler;
use super::table::{Bits, MAX_BITS, NEVER, Table};
use crate::budget::Exhausted;
use crate::grid::{Encoding, Interval};
use crate::kernels::cellwise::kernel::{Operation, Register, Shift};
use crate::kernels::cellwise::machine::division::Division;
use crate::number::{Arithmetic, Comparison, INF};

/// Truths are turned into gates sooner than numbers are, since that loses little and a larger table is slow to solve.
const MAX_TRUTH_BITS: usize = 6;

#[derive(Clone, Debug)]
pub enum Form {
    Table(Table),
    /// A field that has not been loaded, since comparing it with a constant needs no lanes.
    Stored {
        input: usize,
        shift: Shift,
        interval: Interval,
    },
    Lanes(Register, Interval),
}

impl Form {
    pub fn constant(number: i64) -> Self {
        Self::Table(Table::constant(number))
    }

    fn as_constant(&self) -> Option<i64> {
        if let Self::Table(table) = self { table.as_constant() } else { None }
    }

    pub fn interval(&self) -> Interval {
        match self {
            Self::Table(table) => table.interval(),
            Self::Stored { interval, .. } | Self::Lanes(_, interval) => *interval,
        }
    }
}

impl Assembler {
    /// Shrinks tables until they fit in one, if they can.
    fn fitted<const N: usize>(&mut self, forms: [&Form; N]) -> Result<Option<[Table; N]>, Exhausted> {
        let tables = forms.iter().map(|form| if let Form::Table(table) = form { Some(table.clone()) } else { None });
        let Some(mut tables) = tables.collect::<Option<Vec<_>>>().and_then(|all| <[Table; N]>::try_from(all).ok())
        else {
            return Ok(None);
        };
        let all_truths = tables.iter().flat_map(Table::values).all(|value| value == 0 || value == 1);
        let most = if all_truths { MAX_TRUTH_BITS } else { MAX_BITS };
        while Table::union(&tables.each_ref()).len() > most {
            let savings =
                tables.iter().map(|table| table.bits.len() - code_bits(&distinct(table)).min(table.bits.len()));
            let Some((largest, _)) = savings.enumerate().filter(|(_, saving)| *saving > 0).max_by_key(|pair| pair.1)
            else {
                return Ok(None);
            };
            tables[largest] = self.shrunk(&tables[largest])?;
        }
        Ok(Some(tables))
    }

    /// The same numbers over as few bits as tell them apart.
    pub fn shrunk(&mut self, table: &Table) -> Result<Table, Exhausted> {
        let values = distinct(table);
        if code_bits(&values) >= table.bits.len() {
            return Ok(table.clone());
        }
        let code = |value: i64| values.partition_point(|&smaller| smaller < value) as i64;
        let bits = (0..code_bits(&values)).map(|place| self.bit(&table.map(|value| code(value) >> place & 1)));
        let bits: Bits = bits.collect::<Result<_, _>>()?;
        Ok(Table::listing(bits, values))
    }

    pub fn in_lanes(&mut self, form: Form) -> Result<Register, Exhausted> {
        let interval = form.interval();
        let lanes = match form {
            Form::Lanes(register, _) => return Ok(register),
            Form::Stored { input, shift, .. } => self.lanes(Operation::LoadLanes(input, shift), &[], interval)?,
            Form::Table(table) => {
                let table = self.shrunk(&table)?;
                let entries = table.entries.iter().map(|&entry| if entry == NEVER { 0 } else { entry }).collect();
                self.lanes(Operation::Lookup(entries), &table.bits, interval)?
            }
        };
        self.in_lanes(lanes)
    }

    /// The result, and where it faults.
    pub fn arithmetic(&mut self, operator: Arithmetic, left: Form, right: Form) -> Result<(Form, Table), Exhausted> {
        if let Some([left, right]) = self.fitted([&left, &right])? {
            let result = Table::combine([&left, &right], |[left, right]| operator.apply(left, right).unwrap_or(0));
            let fault = Table::combine([&left, &right], |[left, right]| operator.apply(left, right).is_err().into());
            return Ok((Form::Table(result), fault));
        }
        let (interval, may_fault) = left.interval().combined(operator, right.interval());
        let finite = !may_fault && !left.interval().infinite && !right.interval().infinite;
        // A shift by one amount everywhere has lanes as narrow as its numbers.
        match (operator, right.as_constant().filter(|_| finite)) {
            (Arithmetic::ShiftLeft, Some(by @ 0..=62)) => {
                return self.arithmetic(Arithmetic::Multiply, left, Form::constant(1 << by));
            }
            (Arithmetic::ShiftRight, Some(by @ 0..=62)) => {
                return self.arithmetic(Arithmetic::Divide, left, Form::constant(1 << by));
            }
            _ => {}
        }
        let power_of_two = right.as_constant().filter(|&divisor| finite && divisor > 0 && divisor.count_ones() == 1);
        let dividends = left.interval();
        let left = self.in_lanes(left)?;
        if let (Arithmetic::Divide | Arithmetic::Remainder, Some(divisor)) = (operator, power_of_two) {
            let halve = Operation::Halve { times: divisor.ilog2(), remainder: operator == Arithmetic::Remainder };
            return Ok((self.lanes(halve, &[left], interval)?, Table::constant(0)));
        }
        if let (Arithmetic::Divide | Arithmetic::Remainder, Some(divisor)) = (operator, right.as_constant())
            && let Some(division) = Division::new(dividends, divisor, operator == Arithmetic::Remainder)
        {
            return Ok((self.lanes(Operation::Divide(division), &[left], interval)?, Table::constant(0)));
        }
        let inputs = [left, self.in_lanes(right)?];
        let operation = match operator {
            Arithmetic::Min | Arithmetic::Max => Operation::Arithmetic(operator),
            Arithmetic::Divide | Arithmetic::Remainder | Arithmetic::Power => Operation::Checked(operator),
            _ if finite => Operation::Arithmetic(operator),
            _ => Operation::Checked(operator),
        };
        let result = self.lanes(operation, &inputs, interval)?;
        Ok(match result {
            Form::Lanes(register, _) if may_fault => (result, Table::bit(register + 1)),
            _ => (result, Table::constant(0)),
        })
    }

    pub fn compare(&mut self, comparison: Comparison, left: Form, right: Form) -> Result<Table, Exhausted> {
        if let Some([left, right]) = self.fitted([&left, &right])? {
            return Ok(Table::combine([&left, &right], |[left, right]| comparison.holds(left, right).into()));
        }
        match (&left, &right, left.as_constant(), right.as_constant()) {
            (&Form::Stored { input, shift, .. }, _, _, Some(bound)) => {
                let (low, high) = match comparison {
                    Comparison::Equal | Comparison::NotEqual => (bound, bound),
                    Comparison::Greater | Comparison::LessOrEqual => (-INF, bound),
                    Comparison::Less | Comparison::GreaterOrEqual => (bound, INF),
                };
                let within = Table::bit(self.emit(Operation::Within { input, shift, low, high }, &[])?);
                Ok(within.map(|within| (comparison.holds(bound, bound) == (within == 1)).into()))
            }
            (_, Form::Stored { .. }, Some(_), _) => self.compare(comparison.mirrored(), right, left),
            _ => {
                let inputs = [self.in_lanes(left)?, self.in_lanes(right)?];
                Ok(Table::bit(self.emit(Operation::Compare(comparison), &inputs)?))
            }
        }
    }

    pub fn truth(&mut self, form: Form) -> Result<Table, Exhausted> {
        match form {
            Form::Table(table) => Ok(table),
            _ => self.compare(Comparison::NotEqual, form, Form::constant(0)),
        }
    }

    pub fn choose(&mut self, truth: &Table, then: Form, otherwise: Form) -> Result<Form, Exhausted> {
        if let Some(holds) = truth.as_constant() {
            return Ok(if holds != 0 { then } else { otherwise });
        }
        if then.as_constant().is_some() && then.as_constant() == otherwise.as_constant() {
            return Ok(then);
        }
        if let Some(tables) = self.fitted([&Form::Table(truth.clone()), &then, &otherwise])? {
            let chosen =
                Table::combine(tables.each_ref(), |[holds, then, otherwise]| if holds != 0 { then } else { otherwise });
            return Ok(Form::Table(chosen));
        }
        let interval = then.interval().union(otherwise.interval());
        let inputs = [self.bit(truth)?, self.in_lanes(then)?, self.in_lanes(otherwise)?];
        self.lanes(Operation::Select, &inputs, interval)
    }

    pub fn choose_truth(&mut self, truth: &Table, then: Table, otherwise: Table) -> Result<Table, Exhausted> {
        let chosen = self.choose(truth, Form::Table(then), Form::Table(otherwise))?;
        self.truth(chosen)
    }

    pub fn either(&mut self, one: Table, other: Table) -> Result<Table, Exhausted> {
        self.choose_truth(&one, Table::constant(1), other)
    }

    /// What a form that was loaded at this offset holds where the offset leaves the grid, if that is plain to see.
    pub fn off_grid(&self, form: &Form, shift: Shift) -> Option<i64> {
        let Form::Table(table) = form else { return None };
        let loaded = |&bit: &Register| match *self.definition(bit) {
            Operation::Load(_, at) | Operation::Within { shift: at, .. } => at == shift,
            _ => false,
        };
        table.bits.iter().all(loaded).then(|| table.entries[0])
    }

    /// The registers that hold the form as the encoding stores it.
    pub fn encode(&mut self, form: Form, encoding: &Encoding) -> Result<SmallVec<[Register; 3]>, Exhausted> {
        let mut registers = SmallVec::new();
        for plane in 0..encoding.planes() {
            let mut truth = Table::constant(0);
            match (&form, encoding) {
                (Form::Table(table), _) => truth = table.map(|value| (encoding.code(value) >> plane & 1) as i64),
                (_, Encoding::Coded(palette)) => {
                    for (_, &value) in palette.0.iter().enumerate().filter(|(code, _)| code >> plane & 1 == 1) {
                        let equal = self.compare(Comparison::Equal, form.clone(), Form::constant(value))?;
                        truth = self.either(truth, equal)?;
                    }
                }
                _ => truth = self.truth(form.clone())?,
            }
            registers.push(self.bit(&truth)?);
        }
        if registers.is_empty() {
            registers.push(self.in_lanes(form)?);
        }
        Ok(registers)
    }
}

fn distinct(table: &Table) -> Vec<i64> {
    let mut values: Vec<i64> = table.values().collect();
    values.sort_unstable();
    values.dedup();
    values
}

fn code_bits(values: &[i64]) -> usize {
    values.len().next_power_of_two().ilog2() as usize
}
