//! Follows a value back to the name of a `read` that it is.

use super::survey::Survey;
use crate::ir::{NodeId, Operator, Program};
use crate::number::Arithmetic;

/// The site that a text or a letter is from.
pub struct TextSource {
    pub site: usize,
    /// Whether a text is all that the site read, and not a piece of it.
    pub is_whole: bool,
}

impl Survey {
    /// The site that a node, or this part of a point, is the number of, and what is added to it.
    /// A term that is no constant counts as 0.
    pub(super) fn number_source(
        &self,
        program: &Program,
        mut id: NodeId,
        mut part: Option<usize>,
    ) -> Option<(usize, i64)> {
        let constant = |operand: NodeId| match program.graph[operand].operator {
            Operator::Number(number) => Some(number),
            _ => None,
        };
        let mut shift = 0i64;
        loop {
            let (next, added) = match program.graph[id].operator {
                Operator::Variable(variable) => match self.site_of(variable) {
                    Some(site) => return Some((site, shift)),
                    None => (*self.origins.get(&variable)?, 0),
                },
                Operator::Item { list: operand, .. } | Operator::Spread(operand) => (operand, 0),
                Operator::Arithmetic { operator: Arithmetic::Add, left, right } => match constant(left) {
                    Some(number) => (right, number),
                    None => (left, constant(right).unwrap_or(0)),
                },
                Operator::Arithmetic { operator: Arithmetic::Subtract, left, right } => {
                    (left, -constant(right).unwrap_or(0))
                }
                Operator::Part { point, index } => {
                    part = Some(index);
                    (point, 0)
                }
                Operator::Point(ref parts) | Operator::Zip(ref parts) => (*parts.get(part.take()?)?, 0),
                ref other if part.is_some() => (first_item(other)?, 0),
                _ => return None,
            };
            id = next;
            shift = shift.saturating_add(added);
        }
    }

    pub(super) fn text_source(&self, program: &Program, mut id: NodeId) -> Option<TextSource> {
        let mut is_whole = true;
        loop {
            id = match program.graph[id].operator {
                Operator::Variable(variable) => match self.site_of(variable) {
                    Some(site) => return self.sites[site].is_word.then_some(TextSource { site, is_whole }),
                    None => *self.origins.get(&variable)?,
                },
                Operator::Item { list, .. }
                | Operator::EndItem { list, .. }
                | Operator::Lookup { list, .. }
                | Operator::OfLength { list, .. }
                | Operator::Spread(list)
                | Operator::Sort(list)
                | Operator::Distinct(list) => list,
                Operator::CodePoints(text)
                | Operator::Reverse(text)
                | Operator::Take { list: text, .. }
                | Operator::Drop { list: text, .. }
                | Operator::Join { list: text, .. }
                | Operator::Split { text, .. }
                | Operator::Concatenate { left: text, .. } => {
                    is_whole = false;
                    text
                }
                Operator::Character(letter) => letter,
                ref other => first_item(other)?,
            };
        }
    }
}

/// One step from a list, or a list builder, towards what its items are.
fn first_item(list: &Operator) -> Option<NodeId> {
    match list {
        Operator::Each { body, .. } => Some(*body),
        Operator::If { then, .. } => Some(*then),
        Operator::List(items) => items.first().copied(),
        _ => None,
    }
}
