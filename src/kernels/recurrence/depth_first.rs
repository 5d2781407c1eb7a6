//! Solving one cell at a time, in whatever order the cells need each other.
//!
//! A cell that reads unsolved ones puts them on a stack and is tried again after them. Each try gets further through its
//! steps, and a step over links asks for all their ends at once, so the work is linear in the cells and links.

use super::{Instruction, Recurrence, Solution};
use crate::budget::{self, Buffer, Exhausted};
use crate::grid::{Axes, Cell, Numbers, Shape, Width};
use crate::kernels::cellwise::{Cause, Failure, Found};
use crate::kernels::links::Swept;
use crate::kernels::{Fold, Links, Stop, Total};

// How far an unknown has come in a cell.
const UNSEEN: u8 = 0;
/// It is waiting for others, so whatever reads it now is in a cycle with it.
const OPEN: u8 = 1;
const KNOWN: u8 = 2;
const SPOILT: u8 = 3;

/// An unknown in a cell, packed since the stack may hold as many as the grid has cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Goal(u64);

impl Goal {
    /// What a cell's index leaves of 64 bits.
    const UNKNOWN_BITS: u32 = 64 - crate::limits::MAX_CELLS.ilog2();

    #[inline(always)]
    fn new(unknown: usize, index: usize) -> Self {
        Self((index as u64) << Self::UNKNOWN_BITS | unknown as u64)
    }

    #[inline(always)]
    fn unknown(self) -> usize {
        (self.0 & ((1 << Self::UNKNOWN_BITS) - 1)) as usize
    }

    #[inline(always)]
    fn index(self) -> usize {
        (self.0 >> Self::UNKNOWN_BITS) as usize
    }
}

#[derive(Debug)]
struct Unknown {
    numbers: Numbers,
    states: Buffer<u8>,
}

/// Why a try gives no number.
enum Halt {
    /// It has put what it needs on the stack.
    Waits,
    /// It reads this, which is spoilt or open.
    Reads(Goal),
    Fails(Box<Failure>),
    Exhausted(Exhausted),
}

impl From<Exhausted> for Halt {
    fn from(exhausted: Exhausted) -> Self {
        Self::Exhausted(exhausted)
    }
}

/// A recurrence with all that is known of it. It keeps no reason for a spoilt cell, since trying that again gives one.
#[derive(Debug)]
pub struct Unsolved {
    recurrence: Recurrence,
    unknowns: Vec<Unknown>,
}

/// What a spoilt cell comes down to.
pub enum Blame {
    Fault(Box<Failure>),
    /// Each of these reads the next, and the last reads the first.
    Cycle(Buffer<Cell>),
}

pub fn solve(recurrence: Recurrence) -> Result<Solution, Exhausted> {
    let shape = &*recurrence.shape.clone();
    let blank = |_| {
        Ok(Unknown { numbers: Numbers::zeroed(Width::One, shape.cells())?, states: Buffer::zeroed(shape.cells())? })
    };
    let unknowns = recurrence.equations.iter().map(blank).collect::<Result<_, Exhausted>>()?;
    let mut registers = recurrence.registers.clone();
    let mut work = Unsolved { recurrence, unknowns };
    let mut stack = Buffer::new();
    for (index, cell) in shape.all_cells().enumerate() {
        if work.unknowns[0].states[index] != UNSEEN {
            continue;
        }
        stack.push(Goal::new(0, index))?;
        while let Some(&goal) = stack.last() {
            let cell = if goal.index() == index { cell } else { shape.cell(goal.index()) };
            work.advance(goal, cell, &mut registers, &mut stack)?;
        }
    }
    if work.unknowns[0].states.contains(&SPOILT) {
        return Ok(Solution::Partial(Box::new(work)));
    }
    Ok(Solution::Whole(work.unknowns.swap_remove(0).numbers))
}

impl Unsolved {
    /// Either takes the goal off the top of the stack, or puts others above it.
    #[inline(always)]
    fn advance(
        &mut self,
        goal: Goal,
        cell: Cell,
        registers: &mut [i64],
        stack: &mut Buffer<Goal>,
    ) -> Result<(), Exhausted> {
        let below = stack.len() - 1;
        let state = &mut self.unknowns[goal.unknown()].states[goal.index()];
        if *state < KNOWN {
            *state = OPEN;
            budget::visit(1)?;
            let outcome = self.attempt(goal.unknown(), cell, registers, stack);
            let unknown = &mut self.unknowns[goal.unknown()];
            unknown.states[goal.index()] = match outcome {
                Ok(number) => unknown.numbers.set(goal.index(), number).map(|()| KNOWN)?,
                Err(Halt::Waits) => return Ok(()),
                Err(Halt::Reads(_) | Halt::Fails(_)) => SPOILT,
                Err(Halt::Exhausted(exhausted)) => return Err(exhausted),
            };
        }
        stack.truncate(below);
        Ok(())
    }

    #[inline(always)]
    fn attempt(
        &self,
        unknown: usize,
        cell: Cell,
        registers: &mut [i64],
        stack: &mut Buffer<Goal>,
    ) -> Result<i64, Halt> {
        let shape = &*self.recurrence.shape;
        let equation = &self.recurrence.equations[unknown];
        budget::spend(equation.steps.len())?;
        let mut steps = equation.steps.iter();
        while let Some(step) = steps.next() {
            let fail = |cause: Cause| Halt::Fails(Box::new(Failure { origin: step.origin, cell, cause }));
            registers[step.output] = match step.instruction {
                Instruction::Given(given) => self.recurrence.givens[given].at(shape, cell).map_err(Halt::Fails)?,
                Instruction::Fail(operand) => return Err(fail(Cause::Operand(operand))),
                Instruction::Here(unknown) => self.read(unknown, shape.index(cell), stack)?,
                Instruction::Peek { unknown, ref offset, beyond } => match shape.shifted(cell, offset) {
                    Some(there) => self.read(unknown, shape.index(there), stack)?,
                    None => beyond,
                },
                Instruction::Gather { unknown, ref aim, ref numbers } => {
                    let numbers: Axes<i64> = numbers.iter().map(|&register| registers[register]).collect();
                    match aim.find(shape, cell, &numbers) {
                        Found::Cell(there) => self.read(unknown, shape.index(there), stack)?,
                        Found::Number(number) => number,
                        Found::Fault => return Err(fail(Cause::OffGrid(numbers.to_vec()))),
                    }
                }
                Instruction::Neighbors { unknown, fold, ref links, beyond } => self
                    .neighbors(unknown, cell, (fold, links, beyond), stack)?
                    .ok_or_else(|| fail(Cause::SumOverflow))?,
                Instruction::Arithmetic(operator, left, right) => {
                    let [left, right] = [registers[left], registers[right]];
                    operator.apply(left, right).map_err(|why| fail(Cause::Arithmetic { operator, left, right, why }))?
                }
                Instruction::Compare(comparison, left, right) => {
                    comparison.holds(registers[left], registers[right]).into()
                }
                Instruction::Map(ref mapping, key) => {
                    mapping.get(registers[key]).ok_or_else(|| fail(mapping.refusal(registers[key])))?
                }
                Instruction::Skip { condition, when, steps: skipped } => {
                    if (registers[condition] != 0) == when {
                        steps = steps.as_slice()[skipped..].iter();
                    }
                    continue;
                }
                Instruction::Select { condition, then, otherwise } => {
                    registers[if registers[condition] != 0 { then } else { otherwise }]
                }
            };
        }
        Ok(registers[equation.result])
    }

    #[inline(always)]
    fn read(&self, unknown: usize, index: usize, stack: &mut Buffer<Goal>) -> Result<i64, Halt> {
        let Unknown { numbers, states } = &self.unknowns[unknown];
        match states[index] {
            KNOWN => Ok(numbers.get(index)),
            UNSEEN => {
                stack.push(Goal::new(unknown, index))?;
                Err(Halt::Waits)
            }
            _ => Err(Halt::Reads(Goal::new(unknown, index))),
        }
    }

    /// `None` if the sum overflows.
    #[inline(always)]
    fn neighbors(
        &self,
        unknown: usize,
        cell: Cell,
        (fold, links, beyond): (Fold, &Links, i64),
        stack: &mut Buffer<Goal>,
    ) -> Result<Option<i64>, Halt> {
        budget::spend(links.offsets.len())?;
        let Unknown { numbers, states } = &self.unknowns[unknown];
        let height = stack.len();
        let mut total = Total::default();
        let mut spoilt = None;
        let followed = links.follow(cell, &mut Swept::default(), |_, target, _| {
            match target.map(|target| links.shape.index(target)) {
                None => total.add(beyond, 1),
                Some(index) if states[index] == KNOWN => total.add(numbers.get(index), 1),
                Some(index) if states[index] == UNSEEN => stack.push(Goal::new(unknown, index))?,
                Some(index) => spoilt = spoilt.or(Some(Goal::new(unknown, index))),
            }
            Ok(())
        });
        match (followed, spoilt) {
            (Ok(()), Some(goal)) => Err(Halt::Reads(goal)),
            (Ok(()), None) if stack.len() > height => Err(Halt::Waits),
            (Ok(()), None) => Ok(total.folded(fold)),
            (Err(Stop::Exhausted(exhausted)), _) => Err(exhausted.into()),
            (Err(Stop::Failed(failure)), _) => Err(Halt::Fails(failure)),
            (Err(_), _) => unreachable!("following links adds up no cost"),
        }
    }

    pub fn shape(&self) -> &Shape {
        &self.recurrence.shape
    }

    /// `None` if the cell is spoilt.
    pub fn number(&self, cell: Cell) -> Option<i64> {
        let Unknown { numbers, states } = &self.unknowns[0];
        let index = self.shape().index(cell);
        (states[index] == KNOWN).then(|| numbers.get(index))
    }

    /// Follows a spoilt cell's first spoilt read, and that one's, until a fault or a cycle.
    pub fn blame(&self, cell: Cell) -> Result<Blame, Exhausted> {
        let shape = self.shape();
        let mut registers = self.recurrence.registers.clone();
        let mut unused = Buffer::new();
        let mut goal = Goal::new(0, shape.index(cell));
        // The way since a mark, which moves on at doubling intervals and so comes to lie on any cycle.
        let mut way = Buffer::new();
        let mut interval = 1;
        while way.first() != Some(&goal) {
            if way.len() == interval {
                way.clear();
                interval *= 2;
            }
            way.push(goal)?;
            unused.clear();
            goal = match self.attempt(goal.unknown(), shape.cell(goal.index()), &mut registers, &mut unused) {
                Err(Halt::Reads(next)) => next,
                Err(Halt::Fails(failure)) => return Ok(Blame::Fault(failure)),
                Err(Halt::Exhausted(exhausted)) => return Err(exhausted),
                Ok(_) | Err(Halt::Waits) => unreachable!("what spoilt a cell is still spoilt"),
            };
        }
        let mut cycle =
            Buffer::collect(way.iter().filter(|goal| goal.unknown() == 0).map(|goal| shape.cell(goal.index())))?;
        let first = (0..cycle.len()).min_by_key(|&place| cycle[place]).unwrap_or(0);
        cycle.rotate_left(first);
        Ok(Blame::Cycle(cycle))
    }
}
