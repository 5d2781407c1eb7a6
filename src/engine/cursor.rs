//! A place in the items that a `for` goes through.

use super::list::List;
use super::value::Value;
use super::{Engine, Outcome};
use crate::budget::{self, Buffer};
use crate::diagnostics::Fault;
use crate::grid::{Body, Layer, Shape, Word};
use crate::ir::{NodeId, Operator};
use crate::kernels::regions::Union;
use crate::number::INF;
use crate::span::Span;

/// It goes with a value that holds the items. That is kept apart, so that it can change with the grid's shape.
pub enum Cursor {
    Range {
        next: i64,
        step: i64,
        left: u64,
    },
    /// The next word of a region to look at, and what is left of the one before.
    Cells {
        position: usize,
        rest: Word,
    },
    Stored {
        position: usize,
    },
    /// The positions chosen next, unless all have been.
    Subsets {
        chosen: Option<Buffer<usize>>,
        are_regions: bool,
    },
}

/// How many numbers a range has. `is_endless` allows it to rise to `inf`.
pub fn range_length(first: i64, last: i64, is_falling: bool, is_endless: bool, span: Span) -> Outcome<u64> {
    if first == INF && (is_falling || last == INF) || last == INF && !is_endless && !is_falling {
        return Err(Fault::BadAmount { what: "the end of this range", value: INF, least: None }.at(span));
    }
    let (low, high) = if is_falling { (last, first) } else { (first, last.min(INF - 1)) };
    Ok(if low <= high { high.abs_diff(low) + 1 } else { 0 })
}

impl Engine<'_> {
    /// `is_endless` allows a range to end in `inf`, and `may_reshape` tells that the grid's shape may change meanwhile.
    pub(super) fn cursor(&mut self, id: NodeId, is_endless: bool, may_reshape: bool) -> Outcome<(Cursor, Value)> {
        let node = &self.plan.graph[id];
        if let Operator::Range { first, last, is_falling } = node.operator {
            let next = self.number(first)?;
            let left = range_length(next, self.number(last)?, is_falling, is_endless, node.span)?;
            return Ok((Cursor::Range { next, step: if is_falling { -1 } else { 1 }, left }, Value::Number(0)));
        }
        if let (&Operator::CellList(region), false) = (&node.operator, may_reshape) {
            return Ok((Cursor::Cells { position: 0, rest: Word { index: 0, bits: 0 } }, self.members(region)?.into()));
        }
        if let Operator::Subsets { items, count } = node.operator {
            let source = self.value(items)?;
            let count = self.count(count, node.span)?;
            let chosen = (count <= source.length()).then(|| Buffer::collect(0..count)).transpose()?;
            let are_regions = matches!(self.plan.graph[items].operator, Operator::CellList(_));
            return Ok((Cursor::Subsets { chosen, are_regions }, source));
        }
        Ok((Cursor::Stored { position: 0 }, self.value(self.plan.graph.without_code_points(id))?))
    }
}

impl Cursor {
    /// How many items are left, if that is known and worth telling.
    pub fn remaining(&self, source: &Value) -> Option<u64> {
        match *self {
            Self::Range { left, .. } => Some(left),
            Self::Stored { position } => Some((source.length() - position) as u64),
            Self::Cells { .. } | Self::Subsets { .. } => None,
        }
    }

    pub fn next(&mut self, source: &Value, shape: &Shape) -> Outcome<Option<Value>> {
        Ok(match self {
            Self::Range { left: 0, .. } => None,
            Self::Range { next, step, left } => {
                *left -= 1;
                *next += *step;
                Some(Value::Number(*next - *step))
            }
            Self::Cells { position, rest } => {
                while rest.bits == 0 {
                    if *position == source.layer().stored_words() {
                        return Ok(None);
                    }
                    *rest = if let Body::Words(words) = &source.layer().body {
                        words[*position]
                    } else {
                        Word { index: *position, bits: source.layer().word(*position) }
                    };
                    *position += 1;
                }
                let cell = shape.cell_in_word(rest.index, rest.bits.trailing_zeros());
                rest.bits &= rest.bits - 1;
                Some(Layer::one_cell(shape, cell).into())
            }
            Self::Stored { position } if *position == source.length() => None,
            Self::Stored { position } => {
                *position += 1;
                Some(source.get(*position - 1))
            }
            Self::Subsets { chosen, are_regions } => {
                let Some(positions) = chosen else { return Ok(None) };
                budget::spend(positions.len())?;
                let items = positions.iter().map(|&position| source.list().get(position));
                let subset = if *are_regions {
                    let mut union = Union::new(shape);
                    items.into_iter().try_for_each(|cell| union.add(cell.layer()))?;
                    union.finish().into()
                } else {
                    List::collect(items)?.into()
                };
                if !advance(positions, source.length()) {
                    *chosen = None;
                }
                Some(subset)
            }
        })
    }
}

/// Goes on to the next choice in dictionary order, if there is one.
fn advance(positions: &mut [usize], items: usize) -> bool {
    let spare = items - positions.len();
    let Some(last) = (0..positions.len()).rfind(|&place| positions[place] < spare + place) else { return false };
    let first = positions[last] + 1;
    positions[last..].iter_mut().zip(first..).for_each(|(position, next)| *position = next);
    true
}
