//! Names and types: from a program's text to the checked program, or to its errors.

mod advice;
pub mod builtins;
mod calls;
mod change;
mod checker;
mod definitions;
mod enclosures;
mod explorations;
mod finish;
mod lints;
mod lists;
mod members;
mod names;
mod neighborhoods;
mod operators;
mod points;
mod reading;
mod recurrences;
mod searches;
mod statements;
pub mod symbols;
mod unknown;
mod variables;
mod world;

use self::checker::Checker;
pub use self::explorations::{EXPLORATION_MEMBERS, states_named};
pub use self::lints::without_allowed;
use self::lists::ListTypes;
pub use self::members::{HISTORY_MEMBERS, MOVE_MEMBERS, Member, POINT_MEMBERS, ROUTE_MEMBERS};
use self::symbols::Symbol;
use crate::diagnostics::{Diagnostic, Problems, SyntaxProblem};
use crate::limits::MAX_EXPANDED_SIZE;
use crate::span::Span;
use crate::{ir, syntax};

pub struct Checked {
    /// `None` if there is any error.
    pub program: Option<ir::Program>,
    /// In the order of the program's text.
    pub diagnostics: Vec<Diagnostic>,
    pub symbols: Vec<Symbol>,
}

pub fn check(source: &str) -> Checked {
    let (checked, work) = check_once(source);
    Checked { diagnostics: advice::advise(source, &checked.symbols, &checked.diagnostics, work), ..checked }
}

/// Without advice, which checks rewritten programs. Also gives how many parts it went through.
fn check_once(source: &str) -> (Checked, usize) {
    let mut syntax_problems = Problems::new(source);
    let parsed = syntax::parse(source, &mut syntax_problems);
    // A later use may show what `let x = []` holds, and then the checking starts again with that known.
    let mut list_types = ListTypes::default();
    let mut work = 0;
    loop {
        let mut checker = Checker::new(source, &parsed.block, syntax_problems.clone(), list_types);
        let body = checker.block(&parsed.block);
        work += checker.work;
        if checker.list_types.take_in_news() && !checker.problems.gave_up() {
            if work <= 2 * MAX_EXPANDED_SIZE {
                list_types = checker.list_types;
                continue;
            }
            checker.problems.give_up(Span::default(), SyntaxProblem::ExpansionTooLarge);
        }
        checker.report_unknown_names();
        // A `solve` is checked twice, and so is the rule of a search in a definition that is used.
        for symbol in &mut checker.symbols.all {
            symbol.reads.sort_unstable();
            symbol.reads.dedup();
        }
        checker.rule_spans.sort_unstable();
        checker.rule_spans.dedup();
        let program = checker.problems.is_empty().then(|| checker.finish(body));
        let mut diagnostics = checker.problems.into_diagnostics();
        if let Some(program) = &program {
            let mut warnings = Problems::new(source);
            lints::lint(source, program, &checker.symbols.all, &checker.rule_spans, &mut warnings);
            diagnostics = warnings.into_diagnostics();
            if !diagnostics.is_empty() {
                let allowances = lints::Allowances::new(source, &parsed);
                diagnostics.retain(|warning| !allowances.cover(warning));
            }
        }
        return (Checked { program, diagnostics, symbols: checker.symbols.all }, work);
    }
}
