//! Expressions in one cell at a time. Guards fall out of evaluating only what that cell needs.

use super::arithmetic::{INF, finite};
use super::machine::Machine;
use super::tree::{Node, Operator};
use super::value::Value;
use super::{Run, Stop};

/// The whole values that some cell has needed so far, by the address of their expression.
pub type Wholes = Vec<(*const Node, Value)>;

pub struct Move<'a> {
    pub target: usize,
    pub index: usize,
    pub offset: &'a [i64],
    pub times: i128,
}

fn is_whole(expression: &Node) -> bool {
    use Operator::{Builtin, Comprehension, Kind, Search, Text, Variable};
    !expression.is_recurrent
        && matches!(expression.operator, Text(_) | Variable(_) | Kind(_) | Builtin(_) | Comprehension(_) | Search(..))
}

impl Machine {
    pub fn every_cell(&mut self, expression: &Node) -> Run<Value> {
        let (cells, mut wholes) = (self.world.cells(), Wholes::new());
        if cells == 0 {
            self.in_no_cell(expression)?;
        }
        let inside =
            (0..cells).map(|cell| self.in_cell(expression, cell, None, &mut wholes)).collect::<Run<Vec<_>>>()?;
        let outside =
            if self.world.outside.is_some() { self.in_cell(expression, cells, None, &mut wholes)? } else { 0 };
        Ok(self.field(outside, |cell| inside[cell]))
    }

    /// With no cell or link to judge an expression in, a fault in one of its parts may be reported or not.
    pub fn in_no_cell(&mut self, expression: &Node) -> Run<()> {
        if is_whole(expression) || !expression.result.is_cellwise() {
            return self.value(expression).map(drop).map_err(optional);
        }
        expression.operands.iter().try_for_each(|operand| self.in_no_cell(operand))
    }

    /// The value of an operand that this cell needs whole.
    pub fn whole<'a>(&mut self, expression: &Node, cell: usize, wholes: &'a mut Wholes) -> Run<&'a Value> {
        let known = wholes.iter().position(|(known, _)| std::ptr::eq(*known, expression));
        if known.is_none() {
            // Whether an operand that only the outside needs is worked out at all is left open.
            let is_outside = cell == self.world.cells();
            let value = self.value(expression).map_err(|stop| if is_outside { optional(stop) } else { stop })?;
            wholes.push((expression, value));
        }
        Ok(&wholes[known.unwrap_or(wholes.len() - 1)].1)
    }

    pub fn in_cell(&mut self, expression: &Node, cell: usize, link: Option<&Move>, wholes: &mut Wholes) -> Run<i64> {
        self.spend(1)?;
        let is_outside = cell == self.world.cells();
        let is_plain_in_a_cell = cell != usize::MAX && !expression.result.is_cellwise();
        if let Operator::Constant(number) = expression.operator {
            return Ok(number);
        }
        if is_whole(expression) || is_plain_in_a_cell {
            return Ok(self.whole(expression, cell, wholes)?.at(cell));
        }
        match &expression.operator {
            Operator::Lookup(lookup) => return self.look_up(*lookup, expression, cell, link, wholes),
            Operator::Unsolved | Operator::Builtin(_) | Operator::Search(..) => {
                return self.recur(expression, cell, wholes);
            }
            _ => {}
        }
        let mut operand = |index: usize| self.in_cell(&expression.operands[index], cell, link, wholes);
        let moved = || link.expect("this stands only in a link's clause");
        Ok(match expression.operator {
            Operator::Binary(binary) => {
                binary.apply(operand(0)?, operand(1)?).or(is_outside.then_some(INF)).ok_or(Stop::Fault)?
            }
            Operator::Abs => operand(0)?.abs(),
            Operator::Sign => operand(0)?.signum(),
            Operator::Not => 1 - operand(0)?,
            Operator::And => (operand(0)? != 0 && operand(1)? != 0) as i64,
            Operator::Or => (operand(0)? != 0 || operand(1)? != 0) as i64,
            Operator::If if operand(0)? != 0 => operand(1)?,
            Operator::If => operand(2)?,
            Operator::Otherwise => match operand(0)? {
                INF => operand(1)?,
                number => number,
            },
            Operator::MoveIndex => moved().index as i64,
            Operator::MoveOffset => {
                let part = *moved().offset.get(operand(0)? as usize).ok_or(Stop::Fault)?;
                finite(part as i128 * moved().times).ok_or(Stop::Unspecified)?
            }
            Operator::Next => self.in_cell(&expression.operands[0], moved().target, link, wholes)?,
            _ => unreachable!("whole values are looked up above"),
        })
    }
}

fn optional(stop: Stop) -> Stop {
    if stop == Stop::Fault { Stop::Unspecified } else { stop }
}
