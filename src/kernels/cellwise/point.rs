//! Evaluating an expression at one cell. This defines what the terms mean, and explains each fault.

use rustc_hash::FxHashMap;

use super::expression::{Expression, Term, TermId};
use super::lookup::Found;
use crate::grid::{Axes, Cell};
use crate::kernels::Total;
use crate::number::{Arithmetic, INF, Undefined};

/// Terms heavier than this are remembered, since a term with many users would otherwise take exponential time.
const REMEMBERED_WEIGHT: usize = 256;

/// The link being judged.
#[derive(Clone, Copy, Debug)]
pub struct Link<'a> {
    pub index: usize,
    pub displacement: &'a [i64],
    /// `None` outside the grid.
    pub target: Option<Cell>,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub origin: u32,
    pub cell: Cell,
    pub cause: Cause,
}

#[derive(Clone, Debug)]
pub enum Cause {
    Arithmetic {
        operator: Arithmetic,
        left: i64,
        right: i64,
        why: Undefined,
    },
    /// The number given to [`Expression::failed`].
    Operand(usize),
    Unwritable(i64),
    SumOverflow,
    NoItem {
        index: i64,
        length: usize,
    },
    /// With the coordinates.
    OffGrid(Vec<i64>),
}

struct Probe<'a> {
    expression: &'a Expression,
    remembered: FxHashMap<(TermId, Option<Cell>, Option<usize>), i64>,
}

impl Expression {
    pub fn at(&self, term: TermId, cell: Cell, link: Option<&Link<'_>>) -> Result<i64, Box<Failure>> {
        Probe { expression: self, remembered: FxHashMap::default() }.value(term, Some(cell), link)
    }

    /// The term's value far beyond the edge; 0 if the grid has no outside, where nothing asks for it.
    pub fn outside(&self, term: TermId) -> i64 {
        if self.has_outside { self.outside_for(term, None) } else { 0 }
    }

    pub fn outside_for(&self, term: TermId, link: Option<&Link<'_>>) -> i64 {
        Probe { expression: self, remembered: FxHashMap::default() }.value(term, None, link).unwrap_or(INF)
    }
}

impl Probe<'_> {
    #[inline]
    fn value(&mut self, id: TermId, cell: Option<Cell>, link: Option<&Link<'_>>) -> Result<i64, Box<Failure>> {
        let facts = self.expression.facts(id);
        if facts.weight < REMEMBERED_WEIGHT {
            return self.compute(id, cell, link);
        }
        // A linked term belongs to one search or count, within which the index tells the links apart.
        let key = (id, cell, link.filter(|_| facts.linked).map(|link| link.index));
        if let Some(&known) = self.remembered.get(&key) {
            return Ok(known);
        }
        let value = self.compute(id, cell, link)?;
        self.remembered.insert(key, value);
        Ok(value)
    }

    fn compute(&mut self, id: TermId, cell: Option<Cell>, link: Option<&Link<'_>>) -> Result<i64, Box<Failure>> {
        let expression = self.expression;
        let shape = expression.shape();
        let fail = |cause: Cause, outside: i64| match cell {
            Some(cell) => Err(Box::new(Failure { origin: expression.facts(id).origin, cell, cause })),
            None => Ok(outside),
        };
        let judged = || link.expect("the checker allows `next` and `move` only in a link");
        match *expression.term(id) {
            Term::Constant(number) => Ok(number),
            Term::Cells => Ok(cell.is_some().into()),
            Term::Coordinate(axis) => Ok(cell.map_or(INF, |cell| shape.coordinate(cell, axis) as i64)),
            Term::Input(slot) => {
                let layer = &expression.inputs[slot];
                Ok(cell.map_or(layer.outside, |cell| layer.get(shape, cell)))
            }
            Term::Failed { operand, outside } => fail(Cause::Operand(operand), outside),
            Term::Unwritable(value) => fail(Cause::Unwritable(self.value(value, cell, link)?), INF),
            Term::Arithmetic(operator, left, right) => {
                let (left, right) = (self.value(left, cell, link)?, self.value(right, cell, link)?);
                operator.apply(left, right).or_else(|why| fail(Cause::Arithmetic { operator, left, right, why }, INF))
            }
            Term::Compare(comparison, left, right) => {
                Ok(comparison.holds(self.value(left, cell, link)?, self.value(right, cell, link)?).into())
            }
            Term::If(condition, then, otherwise) => {
                let chosen = if self.value(condition, cell, link)? != 0 { then } else { otherwise };
                self.value(chosen, cell, link)
            }
            Term::Next(operand) => self.value(operand, judged().target, link),
            Term::MoveOffset(axis) => Ok(judged().displacement[axis]),
            Term::MoveIndex => Ok(judged().index as i64),
            Term::Peek { operand, ref offset, beyond } => {
                let target = cell.and_then(|cell| shape.shifted(cell, offset.get(0)));
                if target.is_some() { self.value(operand, target, None) } else { Ok(beyond) }
            }
            Term::Mapped { ref mapping, key, nothing } => {
                let key = self.value(key, cell, link)?;
                mapping.get(key).map_or_else(|| fail(mapping.refusal(key), nothing), Ok)
            }
            Term::Gathered { input, ref aim, ref numbers } => {
                let numbers: Axes<i64> =
                    numbers.iter().map(|&number| self.value(number, cell, link)).collect::<Result<_, _>>()?;
                let Some(cell) = cell else { return Ok(aim.outside(&numbers)) };
                match aim.find(shape, cell, &numbers) {
                    Found::Cell(there) => Ok(expression.inputs[input].get(shape, there)),
                    Found::Number(number) => Ok(number),
                    Found::Fault => fail(Cause::OffGrid(numbers.to_vec()), 0),
                }
            }
            Term::Neighbors { fold, operand, link, ref offsets, beyond } => {
                let mut total = Total::default();
                for (index, displacement) in offsets.iter().enumerate() {
                    let target = cell.and_then(|cell| shape.shifted(cell, displacement));
                    let exists = target.is_some() || beyond.is_some();
                    if exists && self.value(link, cell, Some(&Link { index, displacement, target }))? != 0 {
                        total.add(self.value(operand, target, None)?, 1);
                    }
                }
                total.folded(fold).map_or_else(|| fail(Cause::SumOverflow, INF), Ok)
            }
        }
    }
}
