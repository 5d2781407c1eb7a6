//! Neighbourhoods and axes, which must fit the grid's dimensions.

use super::builtins::{self, Lowering};
use super::checker::{Checker, Value, nodes};
use super::names::Meaning;
use super::symbols::Namespace;
use crate::diagnostics::WorldProblem;
use crate::ir::{Builtin, Item, Operator, Type, VariableId};
use crate::limits::MAX_NEIGHBORHOOD;
use crate::span::Span;
use crate::syntax::tree::{Neighborhood, Offset};

#[derive(Clone, Copy)]
pub enum Offsets {
    Builtin(Builtin),
    /// A flat list, and the variable that holds it if it was declared and could change.
    Listed(Value, Option<VariableId>),
}

impl<'a> Checker<'a> {
    pub fn neighborhood(&mut self, neighborhood: &'a Neighborhood<'a>) -> Option<Offsets> {
        match neighborhood {
            Neighborhood::Named(name) => {
                if let Some(symbol) = self.look_up(Namespace::Neighborhood, *name) {
                    let Meaning::Neighborhood(offsets) = self.meanings[symbol] else { return None };
                    return Some(offsets);
                }
                let found = builtins::find(Namespace::Neighborhood, name.text).map(|builtin| &builtin.lowering);
                let Some(&Lowering::Neighborhood(builtin)) = found else {
                    return self.unknown(Namespace::Neighborhood, *name);
                };
                let dimensions = self.dimensions(name.span)?;
                let fits = match builtin {
                    Builtin::Axial => dimensions == 2,
                    Builtin::Knight => dimensions >= 2,
                    _ => true,
                };
                if fits { Some(Offsets::Builtin(builtin)) } else { self.unfit(dimensions, name.span) }
            }
            Neighborhood::Count(count, span) => {
                let dimensions = self.dimensions(*span)?;
                let builtin = counted(dimensions).into_iter().find(|(known, _)| known == count);
                builtin.map(|(_, builtin)| Offsets::Builtin(builtin)).or_else(|| self.unfit(dimensions, *span))
            }
            Neighborhood::Offsets(offsets, _) if offsets.len() > MAX_NEIGHBORHOOD => {
                self.fail(offsets[MAX_NEIGHBORHOOD].span, WorldProblem::NeighborhoodTooLarge)
            }
            Neighborhood::Offsets(offsets, span) => {
                let mut fits = true;
                let numbers = self.each(offsets, |checker, offset| {
                    // Offsets of the wrong length are one mistake.
                    fits = fits && checker.one_an_axis(offset.parts.len(), "an offset", offset.span).is_some();
                    checker.offset_parts(offset).filter(|_| fits)
                })?;
                Some(Offsets::Listed(
                    self.add(Operator::List(nodes(&numbers.concat())), Type::List(Item::NUMBER), *span),
                    None,
                ))
            }
        }
    }

    fn unfit(&mut self, dimensions: usize, span: Span) -> Option<Offsets> {
        let mut counts: Vec<i64> = counted(dimensions).into_iter().map(|(count, _)| count).collect();
        counts.dedup();
        self.fail(span, WorldProblem::UnfitNeighborhood { dimensions, counts: &counts })
    }

    pub fn offset_parts(&mut self, offset: &'a Offset<'a>) -> Option<Vec<Value>> {
        self.each(&offset.parts, |checker, part| checker.lower_as(part, Type::Number, "an offset"))
    }

    /// The neighbourhood as a list of numbers.
    pub fn offsets(&mut self, offsets: Offsets, span: Span) -> Value {
        match offsets {
            Offsets::Builtin(builtin) => self.add(Operator::Offsets(builtin), Type::List(Item::NUMBER), span),
            Offsets::Listed(_, Some(variable)) if self.is_shaped() => self.variable(variable, span),
            Offsets::Listed(list, _) => list,
        }
    }

    pub fn one_an_axis(&mut self, found: usize, what: &str, span: Span) -> Option<()> {
        let dimensions = self.dimensions(span)?;
        if found == dimensions {
            Some(())
        } else {
            self.fail(span, WorldProblem::NotOneAnAxis { what, found, dimensions })
        }
    }

    /// The number of the axis that a coordinate or an extent is named after.
    pub fn named_axis(&mut self, name: &str, span: Span) -> Option<Value> {
        let from_last = match name {
            "col" | "width" => 1,
            "row" | "height" => 2,
            _ => 3,
        };
        let dimensions = self.dimensions(span)?;
        match dimensions.checked_sub(from_last) {
            Some(axis) => Some(self.number(axis as i64, span)),
            None => self.fail(span, WorldProblem::MissingAxis { dimensions }),
        }
    }

    pub fn numbered_axis(&mut self, axis: Value, user: Span) -> Option<Value> {
        let (axis, dimensions) = (self.fit(axis, Type::Number, "an axis")?, self.dimensions(user)?);
        if self.literal(axis).is_some_and(|axis| !(0..dimensions as i64).contains(&axis)) {
            return self.fail(axis.span, WorldProblem::AxisOutOfRange { dimensions });
        }
        Some(axis)
    }
}

/// The neighbourhoods that can be given by their number of offsets.
fn counted(dimensions: usize) -> Vec<(i64, Builtin)> {
    let mut counts = vec![(2 * dimensions as i64, Builtin::Orthogonal)];
    counts.extend((dimensions == 3).then_some((18, Builtin::FacesAndEdges)));
    counts.push((3_i64.pow(dimensions as u32) - 1, Builtin::Surrounding));
    counts
}
