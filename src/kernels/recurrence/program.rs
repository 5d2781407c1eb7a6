//! A recurrence as straight-line steps that compute one cell.

use std::rc::Rc;
use std::sync::Arc;

use super::Order;
use crate::grid::{Axes, Cell, Layer, Shape};
use crate::kernels::cellwise::{Aim, Expression, Failure, Mapping, TermId};
use crate::kernels::{Fold, Links};
use crate::number::{Arithmetic, Comparison};

/// Each is set by one step, or is a constant. A step's inputs are lower registers than its output.
pub type Register = usize;

#[derive(Debug)]
pub struct Recurrence {
    pub shape: Rc<Shape>,
    /// One for each *unknown*. The first is the field being solved. The others are expressions of it that are read in
    /// other cells, and are stored so that each is computed once a cell however deeply such reads nest.
    pub equations: Vec<Equation>,
    pub givens: Vec<Given>,
    /// What each register holds at the start.
    pub registers: Vec<i64>,
}

#[derive(Debug, Default)]
pub struct Equation {
    pub steps: Vec<Step>,
    pub result: Register,
}

#[derive(Debug)]
pub struct Step {
    pub instruction: Instruction,
    pub output: Register,
    /// The caller's tag, for placing a fault.
    pub origin: u32,
}

#[derive(Debug)]
#[repr(u8)] // A plain tag, which is matched on for every step of every cell.
pub enum Instruction {
    Given(usize),
    /// An operand that faulted as a whole, by the caller's number for the fault.
    Fail(usize),
    /// An unknown in this very cell.
    Here(usize),
    /// An unknown at one offset, or `beyond` where that is off the grid.
    Peek {
        unknown: usize,
        offset: Axes<i64>,
        beyond: i64,
    },
    /// An unknown in the cell that the registers name.
    Gather {
        unknown: usize,
        aim: Aim,
        numbers: Axes<Register>,
    },
    /// An unknown over a cell's links. `beyond` is its number at the end of one that leaves the grid.
    Neighbors {
        unknown: usize,
        fold: Fold,
        links: Box<Links>,
        beyond: i64,
    },
    Arithmetic(Arithmetic, Register, Register),
    Compare(Comparison, Register, Register),
    Map(Arc<Mapping>, Register),
    /// A guard: passes over so many steps if the condition's truth is `when`. Only a `Select` that will not choose
    /// them reads what they set.
    Skip {
        condition: Register,
        when: bool,
        steps: usize,
    },
    Select {
        condition: Register,
        then: Register,
        otherwise: Register,
    },
}

/// A field or region that does not depend on the unknowns.
#[derive(Debug)]
pub enum Given {
    Stored(Layer),
    /// Worked out in each cell that asks, since it faults in some or the grid is tiny.
    Computed(Box<Expression>, TermId),
}

impl Given {
    #[inline(always)]
    pub fn at(&self, shape: &Shape, cell: Cell) -> Result<i64, Box<Failure>> {
        match self {
            Self::Stored(layer) => Ok(layer.get(shape, cell)),
            Self::Computed(expression, term) => expression.at(*term, cell, None),
        }
    }
}

impl Recurrence {
    /// The orders in which a sweep may succeed.
    pub(super) fn orders(&self) -> Vec<Order> {
        let mut offsets: Vec<&[i64]> = Vec::new();
        let mut gathers = false;
        for step in self.equations.iter().flat_map(|equation| &equation.steps) {
            match &step.instruction {
                Instruction::Peek { offset, .. } => offsets.push(offset),
                Instruction::Gather { .. } => gathers = true,
                Instruction::Neighbors { links, .. } if links.are_steps() => offsets.extend(links.offsets.iter()),
                Instruction::Neighbors { .. } | Instruction::Here(1..) => return Vec::new(),
                _ => {}
            }
        }
        let wraps = |offset: &&[i64]| offset.iter().enumerate().any(|(axis, &by)| by != 0 && self.shape.wraps(axis));
        if offsets.iter().any(wraps) {
            return Vec::new();
        }
        Order::all(self.shape.dimensions(), &offsets, gathers)
    }
}
