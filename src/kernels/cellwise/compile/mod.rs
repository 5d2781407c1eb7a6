//! From an expression to a kernel.
//!
//! A value that depends on few bits of its cell, as kinds and neighbour counts do, is kept as a lookup `table` over
//! those bits, so that arithmetic, comparisons and rules on it cost nothing until the end, when `synthesis` turns the
//! table into a few gates. Anything else goes to lanes of numbers.

mod assembler;
mod counting;
mod forms;
mod lookups;
mod synthesis;
mod table;

use rustc_hash::FxHashMap;

use self::assembler::Assembler;
use self::forms::Form;
use self::table::Table;
use super::expression::{Expression, Term, TermId};
use super::kernel::{Kernel, Operation, Shift, Source};
use super::point::Link;
use crate::budget::Exhausted;
use crate::grid::{Body, Encoding, Interval};
use crate::kernels::Fold;

/// What a kernel is to compute.
#[derive(Clone, Copy, Debug)]
pub struct Goal<'a> {
    pub root: TermId,
    pub encoding: &'a Encoding,
    /// The one link to judge at each cell, if the root is a link's condition or toll. Its target is ignored.
    pub link: Option<&'a Link<'a>>,
}

#[derive(Clone)]
struct Compiled {
    form: Form,
    /// 1 where evaluating it faults. The form is arbitrary there.
    fault: Table,
}

impl From<Form> for Compiled {
    fn from(form: Form) -> Self {
        Self { form, fault: Table::constant(0) }
    }
}

/// Where a term is being evaluated, relative to the cell that the kernel is computing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    shift: Shift,
    /// The index and offset of the link being judged.
    link: Option<(usize, Shift)>,
}

struct Compiler<'a> {
    expression: &'a Expression,
    assembler: Assembler,
    compiled: FxHashMap<(TermId, Place), Compiled>,
}

pub fn compile(expression: &Expression, goal: Goal<'_>) -> Result<Kernel, Exhausted> {
    let assembler = Assembler::new(expression.shape().dimensions());
    let mut compiler = Compiler { expression, assembler, compiled: FxHashMap::default() };
    let link = goal.link.map(|link| (link.index, compiler.assembler.shift(link.displacement)));
    let Compiled { form, fault } = compiler.term(goal.root, Place { shift: 0, link })?;
    let mut assembler = compiler.assembler;
    let results = assembler.encode(form, goal.encoding)?;
    let fault = (fault.as_constant() != Some(0)).then(|| assembler.bit(&fault)).transpose()?;
    assembler.finish(results, fault)
}

impl Compiler<'_> {
    fn term(&mut self, id: TermId, mut place: Place) -> Result<Compiled, Exhausted> {
        if let Some(number) = self.expression.as_constant(id) {
            return Ok(Form::constant(number).into());
        }
        place.link = place.link.filter(|_| self.expression.facts(id).linked);
        if let Some(known) = self.compiled.get(&(id, place)) {
            return Ok(known.clone());
        }
        let compiled = self.translate(id, place)?;
        self.assembler.claim.add_entry::<(TermId, Place), Compiled>()?;
        self.compiled.insert((id, place), compiled.clone());
        Ok(compiled)
    }

    fn translate(&mut self, id: TermId, place: Place) -> Result<Compiled, Exhausted> {
        let expression = self.expression;
        let interval = expression.interval(id);
        let judged = || place.link.expect("the checker allows `next` and `move` only in a link");
        Ok(match *expression.term(id) {
            Term::Constant(number) => Form::constant(number).into(),
            Term::Cells => Form::constant(1).into(),
            Term::Coordinate(axis) => {
                self.assembler.lanes(Operation::Coordinate(axis, place.shift), &[], interval)?.into()
            }
            Term::Input(input) => self.input(input, place.shift, interval)?.into(),
            Term::Failed { .. } | Term::Unwritable(_) => {
                Compiled { form: Form::constant(0), fault: Table::constant(1) }
            }
            Term::Arithmetic(operator, left, right) => {
                let (left, right) = (self.term(left, place)?, self.term(right, place)?);
                let (form, fault) = self.assembler.arithmetic(operator, left.form, right.form)?;
                let inherited = self.assembler.either(left.fault, right.fault)?;
                Compiled { form, fault: self.assembler.either(inherited, fault)? }
            }
            Term::Compare(comparison, left, right) => {
                let (left, right) = (self.term(left, place)?, self.term(right, place)?);
                let form = Form::Table(self.assembler.compare(comparison, left.form, right.form)?);
                Compiled { form, fault: self.assembler.either(left.fault, right.fault)? }
            }
            Term::If(condition, then, otherwise) => {
                let condition = self.term(condition, place)?;
                let truth = self.assembler.truth(condition.form)?;
                let chosen = match truth.as_constant() {
                    Some(holds) => self.term(if holds != 0 { then } else { otherwise }, place)?,
                    None => {
                        let sides = (self.term(then, place)?, self.term(otherwise, place)?);
                        self.choose(&truth, sides.0, sides.1)?
                    }
                };
                Compiled { fault: self.assembler.either(condition.fault, chosen.fault)?, ..chosen }
            }
            Term::Next(operand) => {
                let (index, shift) = judged();
                let displacement = self.assembler.offset(shift).to_vec();
                let link = Link { index, displacement: &displacement, target: None };
                let beyond = if expression.has_outside { expression.outside_for(operand, Some(&link)) } else { 0 };
                self.shifted(operand, Place { shift, ..place }, beyond)?
            }
            Term::MoveOffset(axis) => Form::constant(self.assembler.offset(judged().1)[axis]).into(),
            Term::MoveIndex => Form::constant(judged().0 as i64).into(),
            Term::Peek { operand, ref offset, beyond } => {
                let shift = self.assembler.shift(offset.get(0));
                self.shifted(operand, Place { shift, link: None }, beyond)?
            }
            Term::Mapped { ref mapping, key, .. } => self.mapped(mapping, key, place)?,
            Term::Gathered { input, ref aim, ref numbers } => self.gathered(input, aim, numbers, place)?,
            Term::Neighbors { fold: Fold::Sum, operand, link, ref offsets, beyond } => {
                self.neighbors(operand, link, offsets, beyond)?
            }
            Term::Neighbors { fold, operand, link, ref offsets, beyond } => {
                self.extreme(fold, [operand, link], offsets, beyond)?
            }
        })
    }

    fn input(&mut self, input: usize, shift: Shift, interval: Interval) -> Result<Form, Exhausted> {
        let mut load = |plane| self.assembler.emit(Operation::Load(Source { input, plane }, shift), &[]);
        Ok(match &self.expression.inputs[input].body {
            Body::Plane(_) | Body::Words(_) => Form::Table(Table::bit(load(0)?)),
            Body::Coded(coded) => {
                let bits = (0..coded.planes.len()).map(load).collect::<Result<_, _>>()?;
                Form::Table(Table::listing(bits, coded.palette.0.iter().copied()))
            }
            Body::Array(_) | Body::Spots(_) => Form::Stored { input, shift, interval },
        })
    }

    fn choose(&mut self, truth: &Table, then: Compiled, otherwise: Compiled) -> Result<Compiled, Exhausted> {
        let form = self.assembler.choose(truth, then.form, otherwise.form)?;
        Ok(Compiled { form, fault: self.assembler.choose_truth(truth, then.fault, otherwise.fault)? })
    }

    /// Whether the offset stays on the grid.
    fn inside(&mut self, shift: Shift) -> Result<Table, Exhausted> {
        let (shape, offset) = (self.expression.shape(), self.assembler.offset(shift));
        if !shape.can_move_by(offset) {
            return Ok(Table::constant(0));
        }
        if offset.iter().enumerate().all(|(axis, &by)| by == 0 || shape.wraps(axis)) {
            return Ok(Table::constant(1));
        }
        Ok(Table::bit(self.assembler.emit(Operation::Inside(shift), &[])?))
    }

    /// The term at another cell, or `beyond` where there is none.
    fn shifted(&mut self, id: TermId, place: Place, beyond: i64) -> Result<Compiled, Exhausted> {
        let inside = self.inside(place.shift)?;
        if inside.as_constant() == Some(0) {
            return Ok(Form::constant(beyond).into());
        }
        let there = self.term(id, place)?;
        if there.fault.as_constant() == Some(0) && self.assembler.off_grid(&there.form, place.shift) == Some(beyond) {
            return Ok(there);
        }
        self.choose(&inside, there, Form::constant(beyond).into())
    }
}
