//! The one layout of a program. Only spaces, line ends and `;` change, so the meaning cannot.

mod outline;
mod printer;

use pest::Parser;
use rustc_hash::FxHashSet;

use super::parts::{Grammar, Rule};
use super::{layout, token};
use crate::diagnostics::{Diagnostic, Problems, SyntaxProblem};
use crate::limits::MAX_PROGRAM_SIZE;
use crate::span::Span;

/// The program in its canonical layout, or its syntax errors.
pub fn format(source: &str) -> Result<String, Vec<Diagnostic>> {
    let mut problems = Problems::new(source);
    super::parse(source, &mut problems);
    if !problems.is_empty() {
        return Err(problems.into_diagnostics());
    }
    let scanned = token::tokenize(source, &mut problems);
    let tokens = scanned.tokens.clone();
    let layout = layout::lay_out(source, scanned, &mut problems).expect("the program has been parsed");
    let formatted = super::with_stack_for(&layout, || {
        let shapes = Shapes::of(&layout.text);
        let lines = outline::outline(&tokens, &layout.text, &shapes);
        printer::print(&lines, &shapes)
    });
    if formatted.len() > MAX_PROGRAM_SIZE {
        problems.report(Span::default(), SyntaxProblem::ProgramTooLarge { size: formatted.len() });
        return Err(problems.into_diagnostics());
    }
    let uses_crlf = source.find('\n').is_some_and(|end| source[..end].ends_with('\r'));
    Ok(if uses_crlf { formatted.replace('\n', "\r\n") } else { formatted })
}

/// What only the grammar knows about a token, by its offset.
#[derive(Default)]
struct Shapes {
    /// The `(` of calls and the `[` of indices.
    attached: FxHashSet<usize>,
    /// Minus signs that negate.
    negations: FxHashSet<usize>,
    /// The `{` of blocks and rules, as against a legend's.
    blocks: FxHashSet<usize>,
}

impl Shapes {
    fn of(text: &str) -> Self {
        let mut shapes = Self::default();
        for pair in Grammar::parse(Rule::program, text).expect("the program has been parsed").flatten() {
            let start = pair.as_span().start();
            match pair.as_rule() {
                Rule::arguments | Rule::parameters | Rule::index | Rule::count => shapes.attached.extend([start]),
                Rule::axis => shapes.attached.extend(pair.as_str().find('(').map(|opening| start + opening)),
                Rule::negative_number => shapes.negations.extend([start]),
                Rule::fallback | Rule::link => {
                    let mut follows_term = false;
                    for part in pair.into_inner() {
                        shapes
                            .negations
                            .extend((part.as_rule() == Rule::minus && !follows_term).then(|| part.as_span().start()));
                        follows_term =
                            matches!(part.as_rule(), Rule::postfix | Rule::components | Rule::flood | Rule::way);
                    }
                }
                Rule::block | Rule::rules => shapes.blocks.extend([start]),
                _ => {}
            }
        }
        shapes
    }
}
