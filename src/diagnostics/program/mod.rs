//! Problems in a program's text.

mod habit;
mod lint;
mod name;
mod point;
mod state;
mod surprise;
mod syntax;
mod types;
mod world;

pub use self::habit::Habit;
pub use self::lint::Lint;
pub use self::name::{Clue, NameProblem, Role};
pub use self::point::PointProblem;
pub use self::state::StateProblem;
pub use self::surprise::{Surprise, no_start};
pub use self::syntax::{SyntaxProblem, form};
pub use self::types::{TypeProblem, Wanted, described, operand};
pub use self::world::WorldProblem;
use super::{Category, Diagnostic, Severity};
use crate::limits::MAX_ERRORS;
use crate::span::Span;

/// Something wrong with a program, as data.
pub trait Problem {
    fn word(self, site: Site<'_>) -> Diagnostic;
}

/// Where a problem is, so that its wording can quote the program.
#[derive(Clone, Copy)]
pub struct Site<'s> {
    source: &'s str,
    span: Span,
}

impl<'s> Site<'s> {
    fn diagnostic(self, code: &'static str, message: impl Into<String>, label: impl Into<String>) -> Diagnostic {
        Diagnostic::new(code, Category::Program, message).with_label(self.span, label)
    }

    fn text(self) -> &'s str {
        &self.source[self.span.range()]
    }

    /// The text of a span if it is short enough to repeat in a message.
    fn quote(self, span: Span) -> &'s str {
        Some(&self.source[span.range()])
            .filter(|text| text.len() <= 70 && !text.contains(['\n', '\r']))
            .unwrap_or("...")
    }

    fn quoted(self) -> &'s str {
        self.quote(self.span)
    }
}

impl Diagnostic {
    fn with_wrapping(self, span: Span, before: &str, after: &str) -> Self {
        self.with_edit(Span::new(span.start, span.start), before).with_edit(Span::new(span.end, span.end), after)
    }
}

fn plural(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// "a, b or c".
fn alternatives(items: &[impl AsRef<str>]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// The problems found so far in one program.
#[derive(Clone)]
pub struct Problems<'s> {
    source: &'s str,
    found: Vec<Diagnostic>,
    gave_up: bool,
    /// The uses of definitions that are being expanded, outermost first.
    pub uses: Vec<Span>,
}

impl<'s> Problems<'s> {
    pub fn new(source: &'s str) -> Self {
        Self { source, found: Vec::new(), gave_up: false, uses: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    pub fn count(&self) -> usize {
        self.found.len()
    }

    pub fn has_any_in(&self, span: Span) -> bool {
        self.found.iter().any(|known| span.range().contains(&known.labels[0].span.start))
    }

    /// Whether looking further is pointless.
    pub fn gave_up(&self) -> bool {
        self.gave_up
    }

    /// Only the first problem at a place counts, so a definition's error is shown once however often it is used.
    pub fn report(&mut self, span: Span, problem: impl Problem) {
        if self.gave_up || self.found.iter().any(|known| known.labels[0].span == span) {
            return;
        }
        let mut diagnostic = problem.word(Site { source: self.source, span });
        // Once one bracket of a line is wrong, nothing tells which of the others are.
        let shares_line = |known: &Diagnostic| {
            let between = known.labels[0].span.to(span);
            known.code == "E0102" && !self.source[between.range()].contains(['\n', '\r'])
        };
        if diagnostic.code == "E0102" && self.found.last().is_some_and(shares_line) {
            return;
        }
        if let [outermost, inner @ ..] = self.uses.as_slice() {
            // A fix for this use could break the others.
            diagnostic.edits.clear();
            for &place in inner.iter().rev().take(2).chain([outermost]) {
                let name = self.source[place.range()].split('(').next().unwrap_or_default();
                diagnostic = diagnostic.with_label(place, format!("in this use of `{name}`"));
            }
        }
        if self.found.len() + 1 == MAX_ERRORS {
            self.gave_up = true;
            if diagnostic.severity() == Severity::Error {
                diagnostic = diagnostic.with_note(format!("checking stopped here, after {MAX_ERRORS} errors"));
            }
        }
        self.found.push(diagnostic);
    }

    /// Reports a problem after which nothing more is looked for.
    pub fn give_up(&mut self, span: Span, problem: impl Problem) {
        self.report(span, problem);
        self.gave_up = true;
    }

    /// In the order of the program's text.
    pub fn into_diagnostics(mut self) -> Vec<Diagnostic> {
        self.found.sort_by_key(|diagnostic| diagnostic.labels[0].span);
        self.found
    }
}
