//! `solve`. A cell that needs one that is not yet known gives up, and is tried again after it.

use super::arithmetic::INF;
use super::cellwise::Wholes;
use super::machine::Machine;
use super::searches::over_neighbors;
use super::tree::{Node, Operator};
use super::value::Value;
use super::{Run, Stop};

/// What a cell holds after a fault. It is no number of the language.
pub const SPOILT: i64 = i64::MIN;

#[derive(Default)]
pub struct Solving {
    /// A cell that is still being worked out counts as spoilt, since only a cycle can read it.
    known: Vec<Option<i64>>,
    /// The cell for want of which the last try gave up.
    wanted: Option<usize>,
}

impl Machine {
    pub fn solve(&mut self, expression: &Node) -> Run<Value> {
        let cells = self.world.cells();
        if cells == 0 {
            self.in_no_cell(expression)?;
        }
        let outer = std::mem::replace(&mut self.solving, Solving { known: vec![None; cells], wanted: None });
        let mut wholes = Wholes::new();
        for first in 0..cells {
            let mut waiting = if self.solving.known[first].is_none() { vec![first] } else { vec![] };
            while let Some(&cell) = waiting.last() {
                self.solving.known[cell] = Some(SPOILT);
                match (self.in_cell(expression, cell, None, &mut wholes), self.solving.wanted.take()) {
                    (_, Some(wanted)) => waiting.push(wanted),
                    (result @ (Ok(_) | Err(Stop::Fault)), None) => {
                        self.solving.known[cell] = Some(result.unwrap_or(SPOILT));
                        waiting.pop();
                    }
                    (Err(stop), None) => return Err(stop),
                }
            }
        }
        let known = std::mem::replace(&mut self.solving, outer).known;
        Ok(self.field(0, |cell| known[cell].expect("every cell was tried")))
    }

    /// The name being solved, or a `peek` or sum over neighbours that uses it, in one cell.
    pub fn recur(&mut self, expression: &Node, cell: usize, wholes: &mut Wholes) -> Run<i64> {
        let is_outside = cell == self.world.cells();
        match &expression.operator {
            Operator::Unsolved if is_outside => Ok(0),
            Operator::Unsolved => {
                if self.solving.known[cell].is_none() {
                    self.solving.wanted = Some(cell);
                }
                self.solving.known[cell].filter(|&known| known != SPOILT).ok_or(Stop::Fault)
            }
            Operator::Search(name, clauses) => {
                let offsets = self.offsets_via(clauses)?;
                let stride = match &clauses.stride {
                    Some(stride) => self.whole(stride, cell, wholes)?.at(cell),
                    None => 1,
                };
                let links = self.links_from(cell, clauses, &offsets, stride, true, wholes)?;
                let read = links.iter().map(|link| self.in_cell(&expression.operands[0], link.target, None, wholes));
                over_neighbors(name, &read.collect::<Run<Vec<_>>>()?).or(is_outside.then_some(INF)).ok_or(Stop::Fault)
            }
            _peek => {
                let offset = self.numbers(&expression.operands[1..])?;
                if offset.contains(&INF) {
                    return Err(Stop::Unspecified);
                }
                self.peek_from(&expression.operands[0], &offset, cell, wholes)
            }
        }
    }
}
