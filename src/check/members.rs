//! `x[...]` and `x.name`.

use super::builtins;
use super::checker::{Checker, Value, nodes};
use super::explorations::states_named;
use super::names::Meaning;
use super::symbols::Namespace;
use crate::diagnostics::{Clue, NameProblem, TypeProblem, Wanted, WorldProblem};
use crate::ir::{Item, NodeId, Operator, RoutePart, Type, VariableId};
use crate::span::Span;
use crate::spelling::closest;
use crate::syntax::tree::{Expression, ExpressionKind, Name};

/// A member's name and description.
pub type Member = (&'static str, &'static str);

pub const ROUTE_MEMBERS: &[Member] = &[
    ("found", "Whether there is a way."),
    ("cost", "What the way costs; `inf` if there is none."),
    ("cells", "The way's cells from start to end, as a list of one-cell regions."),
    ("moves", "The `move.index` of each move, as a list."),
];
pub const POINT_MEMBERS: &[Member] =
    &[("row", "The part before the last."), ("col", "The last part."), ("layer", "The third part from the end.")];
pub const HISTORY_MEMBERS: &[Member] = &[
    ("rounds", "The number of rounds counted."),
    ("last", "The region that the last counted round changed."),
    ("time", "A field: the last round, from 1, that changed each cell; 0 if none did."),
    ("changes", "The cells changed, summed over the rounds."),
    ("stable", "Whether the last round that ran to its end was idle."),
    ("period", "After `until repeated`: the rounds between the two equal states."),
];
pub const MOVE_MEMBERS: &[Member] = &[
    ("row", "The link's offset along `row`."),
    ("col", "The link's offset along `col`."),
    ("layer", "The link's offset along `layer`."),
    ("index", "The link's position in the neighbourhood, from 0."),
    ("axis", "`move.axis(k)` is the link's offset along axis `k`."),
];

impl<'a> Checker<'a> {
    pub fn index(&mut self, target: &'a Expression<'a>, indices: &'a [Expression<'a>], span: Span) -> Option<Value> {
        let (target, indices) = (self.expression(target), self.each(indices, Self::expression));
        self.indexed(target?, &indices?, span)
    }

    pub fn indexed(&mut self, target: Value, indices: &[Value], span: Span) -> Option<Value> {
        let target = self.code_points(target);
        if target.is_point() || target.value_type.depth() > 0 {
            let &[index] = indices else {
                return self.mismatch(target, "an index of several numbers", Wanted::Described("a field or a region"));
            };
            let Some(item) = target.value_type.item() else { return self.numbered_part(target, index, span) };
            if index.value_type == Type::Field && matches!(item, Type::Number | Type::Truth) {
                return Some(self.cell_by_cell(Operator::Lookup { list: target.node, index: index.node }, item, span));
            }
            let index = self.fit(index, Type::Number, "a list's index")?;
            return Some(self.add(Operator::Item { list: target.node, index: index.node }, item, span));
        }
        let result = match target.value_type {
            Type::Field => Type::Number,
            Type::Region => Type::Truth,
            _ => return self.mismatch(target, "an index", Wanted::Described("a field, a region, a list or a text")),
        };
        let brackets = Span::new(target.span.end, span.end);
        let cell = match *indices {
            // Coordinates may lie outside, but a cell that `at` makes may not, so the two must stay apart.
            [cell] if matches!(self.operator_of(cell), Operator::At(_)) && self.live(span)?.has_outside => {
                self.add(Operator::First(cell.node), Type::Region, cell.span)
            }
            [cell] if cell.value_type == Type::Region => cell,
            _ if indices.iter().any(|index| index.value_type == Type::Field) => {
                let coordinates = self.fields_by_axis(indices, "an index", "a coordinate", brackets)?;
                return Some(self.add(Operator::Gather { operand: target.node, coordinates }, target.value_type, span));
            }
            _ => {
                let coordinates = self.coordinates(indices, "an index", brackets)?;
                self.add(Operator::At(nodes(&coordinates)), Type::Region, span)
            }
        };
        Some(self.add(Operator::AtCell { layer: target.node, cell: cell.node }, result, span))
    }

    /// One field an axis, from numbers, points and fields.
    pub fn fields_by_axis(&mut self, values: &[Value], what: &str, user: &str, span: Span) -> Option<Vec<NodeId>> {
        let parts = self.spliced(values);
        self.one_an_axis(parts.len(), what, span)?;
        self.each(parts, |checker, part| Some(checker.fit(part, Type::Field, user)?.node))
    }

    pub fn member(
        &mut self,
        target: &'a Expression<'a>,
        name: Name<'a>,
        arguments: Option<&'a [Expression<'a>]>,
        span: Span,
    ) -> Option<Value> {
        // No member but `move.axis` is called.
        let member = if arguments.is_none() { name.text } else { "" };
        if let ExpressionKind::Name(owner) = *target.kind {
            let symbol = self.symbols.find(Namespace::Value, owner.text, owner.span.start);
            let is_of_move = MOVE_MEMBERS.iter().any(|&(known, _)| known == name.text);
            // A point that is called `move` has members of its own.
            let is_point =
                symbol.is_some_and(|symbol| matches!(self.symbols.all[symbol].value_type, Some(Type::Point(_))));
            if owner.text == "move" && (symbol.is_none() || is_of_move && !is_point) {
                return self.move_member(name, arguments, span);
            }
            if let Some(Meaning::History(history)) = symbol.map(|symbol| self.meanings[symbol]) {
                self.look_up(Namespace::Value, owner);
                return self.history_member(history, member, name, span);
            }
        }
        let target = match &*target.kind {
            ExpressionKind::Member { target: owner, name: list, arguments: None }
                if let Some(states) = states_named(list.text)
                    && arguments.is_none()
                    && !self.is_history_or_move(owner) =>
            {
                let owner = self.expression(owner)?;
                if let Type::Exploration(_) = owner.value_type {
                    return self.state_list(owner, states, name, span);
                }
                return self.member_of(owner, *list, false, span);
            }
            _ => self.expression(target)?,
        };
        self.member_of(target, name, arguments.is_some(), span)
    }

    fn is_history_or_move(&self, owner: &Expression<'a>) -> bool {
        let ExpressionKind::Name(owner) = *owner.kind else { return false };
        match self.symbols.find(Namespace::Value, owner.text, owner.span.start) {
            Some(symbol) => matches!(self.meanings[symbol], Meaning::History(_)),
            None => owner.text == "move",
        }
    }

    fn member_of(&mut self, target: Value, name: Name<'a>, is_called: bool, span: Span) -> Option<Value> {
        let (part, result) = match (target.value_type, if is_called { "" } else { name.text }) {
            (Type::Exploration(_), _) => return self.finding(target, name, is_called, span),
            (Type::Point(_), "col") => return self.named_part(target, name, 1),
            (Type::Point(_), "row") => return self.named_part(target, name, 2),
            (Type::Point(_), "layer") => return self.named_part(target, name, 3),
            (Type::Point(_), _) => return self.unknown_member("a point", POINT_MEMBERS, name, is_called),
            (Type::Route, "found") => (RoutePart::Found, Type::Truth),
            (Type::Route, "cost") => (RoutePart::Cost, Type::Number),
            (Type::Route, "cells") => (RoutePart::Cells, Type::List(Item::REGION)),
            (Type::Route, "moves") => (RoutePart::Moves, Type::List(Item::NUMBER)),
            (Type::Route, _) => return self.unknown_member("a route", ROUTE_MEMBERS, name, is_called),
            (found, _) => {
                let function = builtins::find(Namespace::Function, name.text).map(|builtin| builtin.name);
                return self.fail(name.span, TypeProblem::NoMembers { target: target.span, found, function });
            }
        };
        Some(self.add(Operator::RoutePart { part, route: target.node }, result, span))
    }

    pub fn unknown_member(
        &mut self,
        owner: &str,
        members: &[(&str, &str)],
        name: Name<'_>,
        is_called: bool,
    ) -> Option<Value> {
        let members = &members.iter().map(|&(name, _)| name).collect::<Vec<_>>();
        if is_called && members.contains(&name.text) {
            return self.fail(name.span, NameProblem::Unknown { what: "member", clue: Clue::NotCallable });
        }
        let similar = closest(name.text, members.iter().copied());
        self.fail(name.span, NameProblem::UnknownMember { owner, members, similar })
    }

    fn move_member(&mut self, name: Name<'a>, arguments: Option<&'a [Expression<'a>]>, span: Span) -> Option<Value> {
        let axis = match (name.text, arguments) {
            ("index", None) => {
                return self.dimensions(span).map(|_| self.add(Operator::MoveIndex, Type::Field, span));
            }
            ("row" | "col" | "layer", None) => self.named_axis(name.text, span),
            ("axis", Some([axis])) => self.expression(axis).and_then(|axis| self.numbered_axis(axis, span)),
            ("axis", _) => {
                let found = arguments.map_or(0, <[_]>::len);
                let (name, signature) = ("move.axis", "move.axis(k)");
                self.fail(span, NameProblem::ArgumentCount { name, wanted: 1, found, signature, dimensions: None })
            }
            _ => self.unknown_member("`move`", MOVE_MEMBERS, name, arguments.is_some()),
        }?;
        Some(self.add(Operator::MoveOffset { axis: axis.node }, Type::Field, span))
    }

    fn history_member(&mut self, index: usize, member: &str, name: Name<'a>, span: Span) -> Option<Value> {
        let history = &mut self.histories[index];
        let (head, owner) = (history.head, history.name);
        let parts = &mut history.parts;
        let (part, value_type) = match member {
            "last" | "time" if !history.has_grid => {
                return self.fail(name.span, WorldProblem::HistoryWithoutGrid { head });
            }
            "period" if !history.has_period => return self.fail(name.span, NameProblem::HistoryWithoutPeriod { head }),
            "rounds" => (&mut parts.rounds, Type::Number),
            "last" => (&mut parts.last, Type::Region),
            "time" => (&mut parts.time, Type::Field),
            "changes" => (&mut parts.changes, Type::Number),
            "stable" => (&mut parts.stable, Type::Truth),
            "period" => (&mut parts.period, Type::Number),
            _ => return self.unknown_member("a loop's history", HISTORY_MEMBERS, name, member.is_empty()),
        };
        let fresh = VariableId(self.program.variables.len() as u32);
        let variable = *part.get_or_insert(fresh);
        if variable == fresh {
            self.new_variable(format!("{}.{member}", &self.source[owner.range()]), value_type, owner);
        }
        Some(self.variable(variable, span))
    }
}
