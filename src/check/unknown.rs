//! Why a name is unknown. This waits for the end of the program, when every declaration has been seen.

use super::builtins::{self, BUILTINS};
use super::checker::Checker;
use super::names::Meaning;
use super::symbols::{Namespace, Symbol};
use super::world::World;
use crate::diagnostics::{Clue, NameProblem, Role, form};
use crate::limits::MAX_ERRORS;
use crate::spelling::closest;
use crate::syntax::tree::Name;

const MOST_LINES: usize = 6;

#[derive(Clone, Copy)]
pub struct UnknownName<'a> {
    namespace: Namespace,
    name: Name<'a>,
    is_assigned: bool,
    has_grid: bool,
}

impl<'a> Checker<'a> {
    pub fn unknown<T>(&mut self, namespace: Namespace, name: Name<'a>) -> Option<T> {
        self.note_unknown(namespace, name, false);
        None
    }

    pub fn unknown_assigned(&mut self, name: Name<'a>) {
        self.note_unknown(Namespace::Value, name, true);
    }

    /// A missing declaration is one mistake, however often the name is used. Another language's word has to be
    /// rewritten on each line, so the first few of those are reported.
    fn note_unknown(&mut self, namespace: Namespace, name: Name<'a>, is_assigned: bool) {
        let unknown = UnknownName { namespace, name, is_assigned, has_grid: !matches!(self.world, World::Absent) };
        let same =
            |known: &UnknownName<'_>| (known.namespace, known.name.text) == (unknown.namespace, unknown.name.text);
        let is_on_other_line = |known: &UnknownName<'_>| {
            let between = known.name.span.to(name.span);
            self.source[between.range()].contains(['\n', '\r'])
        };
        let earlier: Vec<_> = self.unknown_names.iter().filter(|known| same(known)).collect();
        let is_foreign = builtins::foreign_name(namespace, name.text).is_some() || matches!(name.text, "rows" | "cols");
        let is_new = earlier.is_empty()
            || is_foreign && earlier.len() < MOST_LINES && earlier.iter().all(|known| is_on_other_line(known));
        if self.unknown_names.len() < MAX_ERRORS && is_new {
            self.unknown_names.push(unknown);
        }
    }

    pub fn report_unknown_names(&mut self) {
        for unknown in &self.unknown_names {
            let what = match unknown.namespace {
                Namespace::Value => "name",
                Namespace::Function => "function",
                Namespace::Neighborhood => "neighbourhood",
            };
            let clue = clue(self.source, &self.symbols.all, &self.meanings, unknown);
            self.problems.report(unknown.name.span, NameProblem::Unknown { what, clue });
        }
    }
}

fn clue<'c>(source: &'c str, symbols: &'c [Symbol], meanings: &[Meaning<'_>], unknown: &UnknownName<'_>) -> Clue<'c> {
    let UnknownName { namespace, name, is_assigned, has_grid } = *unknown;
    let offset = name.span.start;
    let namesakes =
        || symbols.iter().zip(meanings).filter(|(symbol, _)| symbol.name == name.text && symbol.role != Role::Unknown);
    let in_scope = |symbol: &Symbol| symbol.scope.range().contains(&offset);

    let declared = namesakes().map(|(symbol, _)| symbol).filter(|symbol| symbol.namespace == namespace);
    if let Some(symbol) = declared.min_by_key(|symbol| symbol.span.start.abs_diff(offset)) {
        let inside = symbol.span.start < offset && offset < symbol.scope.start;
        let same_line =
            || !source[offset.min(symbol.span.start)..offset.max(symbol.span.start)].contains(['\n', '\r', ';']);
        return match symbol.role {
            Role::Definition | Role::Function if inside => Clue::Recursive,
            Role::Input if offset < symbol.scope.start && inside && same_line() => Clue::StillReading(symbol.span),
            Role::LoopVariable if (symbol.span.start..symbol.scope.end).contains(&offset) => {
                Clue::InOwnItems(symbol.span)
            }
            role if offset < symbol.scope.end => Clue::DeclaredLater(symbol.span, role),
            role => Clue::Ended(symbol.span, role),
        };
    }
    let own = |namespace| namesakes().find(|(symbol, _)| symbol.namespace == namespace && in_scope(symbol));
    let exists = |namespace| own(namespace).is_some() || builtins::find(namespace, name.text).is_some();
    let similar = || {
        let own = symbols
            .iter()
            .filter(|symbol| symbol.namespace == namespace && symbol.role != Role::Unknown && in_scope(symbol));
        let builtin = BUILTINS
            .iter()
            .filter(|builtin| builtin.namespace() == namespace && (has_grid || namespace != Namespace::Value))
            .map(|builtin| builtin.name);
        let words =
            if source[..offset].trim_end().ends_with("until") { ["stable", "repeated"] } else { ["true", "false"] };
        let literals = words.into_iter().filter(|_| namespace == Namespace::Value);
        closest(name.text, own.map(|symbol| symbol.name.as_str()).chain(builtin).chain(literals)).map(Clue::Similar)
    };
    match namespace {
        Namespace::Value if is_assigned && has_grid && matches!(name.text, "outside" | "wrap") => {
            return form(name.text).map_or(Clue::Assigned, Clue::Advice);
        }
        Namespace::Value if is_assigned => return similar().filter(|_| name.text.len() > 3).unwrap_or(Clue::Assigned),
        Namespace::Value if has_grid && name.text == "rows" => return Clue::Spelling("height"),
        Namespace::Value if has_grid && matches!(name.text, "cols" | "columns") => return Clue::Spelling("width"),
        Namespace::Value if name.text == "cost" => {
            return Clue::Advice(
                "`cost` is the cost of a state, in the goal and the body of an `explore`; a move sets its own with `go p = q cost 5`",
            );
        }
        Namespace::Value => match (own(Namespace::Function), builtins::find(Namespace::Function, name.text)) {
            (Some((_, Meaning::Definition(definition))), _) => return Clue::NeedsCall(definition.signature(source)),
            (_, Some(builtin)) => return Clue::NeedsCall(builtin.signature),
            _ => {}
        },
        Namespace::Function if exists(Namespace::Value) => return Clue::NotCallable,

        _ => {}
    }
    let kinds = symbols.iter().filter(|symbol| symbol.role == Role::Kind && in_scope(symbol));
    let kinds: Vec<&str> = kinds.map(|kind| kind.name.as_str()).take(12).collect();
    let last_resort = if namespace == Namespace::Value && !kinds.is_empty() { Clue::Kinds(kinds) } else { Clue::None };
    builtins::foreign_name(namespace, name.text).or_else(similar).unwrap_or(last_resort)
}
