//! Neighbourhoods and axes, which must fit the grid's dimensions.

use super::builtins::{self, Lowering};
use super::checker::{Checker, Value};
use super::names::Meaning;
use super::symbols::Namespace;
use super::world::World;
use crate::diagnostics::{Wanted, WorldProblem};
use crate::ir::{Builtin, Item, Operator, Type, VariableId};
use crate::limits::MAX_NEIGHBORHOOD;
use crate::span::Span;
use crate::syntax::tree::{ExpressionKind, Name, Neighborhood};

#[derive(Clone, Copy)]
pub enum Offsets {
    Builtin(Builtin),
    /// A list, and the variable that holds it if it was declared and could change.
    Listed(Value, Option<VariableId>),
}

impl<'a> Checker<'a> {
    pub fn neighborhood(&mut self, neighborhood: &'a Neighborhood<'a>) -> Option<Offsets> {
        match neighborhood {
            Neighborhood::Named(name) => {
                if let Some(offsets) = self.named_neighborhood(*name) {
                    return offsets;
                }
                let Some(symbol) = self.look_up(Namespace::Value, *name) else {
                    return self.unknown(Namespace::Neighborhood, *name);
                };
                let list = self.value_of(symbol, name.span)?.at(name.span);
                self.listed_offsets(list)
            }
            Neighborhood::Count(count, span) => {
                let dimensions = self.dimensions(*span)?;
                let builtin = counted(dimensions).into_iter().find(|(known, _)| known == count);
                builtin.map(|(_, builtin)| Offsets::Builtin(builtin)).or_else(|| self.unfit(dimensions, *span))
            }
            Neighborhood::Offsets(list) => {
                let ExpressionKind::List(offsets) = &*list.kind else {
                    return self.expression(list).and_then(|list| self.listed_offsets(list));
                };
                if let Some(extra) = offsets.get(MAX_NEIGHBORHOOD) {
                    return self.fail(extra.span, WorldProblem::NeighborhoodTooLarge);
                }
                let offsets = self.each(offsets, Self::expression)?;
                // Offsets of the wrong length are one mistake.
                for offset in offsets.iter().filter(|offset| offset.is_point() || offset.value_type == Type::Number) {
                    self.one_an_axis(offset.value_type.width()?, "an offset", offset.span)?;
                }
                self.list_of(&offsets, list.span).and_then(|list| self.listed_offsets(list))
            }
        }
    }

    /// `None` if it is not the name of a neighbourhood, and `Some(None)` if that one is wrong or unknown.
    pub fn named_neighborhood(&mut self, name: Name<'a>) -> Option<Option<Offsets>> {
        if let Some(symbol) = self.look_up(Namespace::Neighborhood, name) {
            return Some(if let Meaning::Neighborhood(offsets) = self.meanings[symbol] { Some(offsets) } else { None });
        }
        let Lowering::Neighborhood(builtin) = builtins::find(Namespace::Neighborhood, name.text)?.lowering else {
            return None;
        };
        Some(self.offset_length().and_then(|dimensions| {
            let fits = match builtin {
                Builtin::Axial => dimensions == 2,
                Builtin::Knight => dimensions >= 2,
                _ => true,
            };
            if fits { Some(Offsets::Builtin(builtin)) } else { self.unfit(dimensions, name.span) }
        }))
    }

    /// The numbers in an offset: one an axis, or two without a grid.
    fn offset_length(&self) -> Option<usize> {
        match self.world {
            World::Live(grid) => Some(grid.dimensions),
            World::Absent => Some(2),
            World::Assumed => None,
        }
    }

    fn offsets_type(&self) -> Option<Type> {
        self.offset_length().map(|parts| Type::List(if parts == 1 { Item::NUMBER } else { Item::point(parts) }))
    }

    fn listed_offsets(&mut self, list: Value) -> Option<Offsets> {
        self.dimensions(list.span)?;
        if let Some(list) = self.convert(list, self.offsets_type()?) {
            return Some(Offsets::Listed(list, None));
        }
        if let Some(Type::Point(parts)) = list.value_type.item() {
            self.one_an_axis(parts.into(), "an offset", list.span)?;
        }
        self.mismatch(list, "a neighbourhood", Wanted::Described("a list of points"))
    }

    fn unfit(&mut self, dimensions: usize, span: Span) -> Option<Offsets> {
        let mut counts: Vec<i64> = counted(dimensions).into_iter().map(|(count, _)| count).collect();
        counts.dedup();
        self.fail(span, WorldProblem::UnfitNeighborhood { dimensions, counts: &counts })
    }

    /// The neighbourhood as a list.
    pub fn offsets(&mut self, offsets: Offsets, span: Span) -> Option<Value> {
        Some(match offsets {
            Offsets::Builtin(builtin) => self.add(Operator::Offsets(builtin), self.offsets_type()?, span),
            Offsets::Listed(_, Some(variable)) if self.is_shaped() => self.variable(variable, span),
            Offsets::Listed(list, _) => list,
        })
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
