//! `# allow(CODE)` comments.

use crate::diagnostics::{Diagnostic, Problems};
use crate::lines::Lines;
use crate::span::Span;
use crate::syntax::tree::Block;
use crate::syntax::{self, Parsed};

/// Each allowed code, with the stretch of the program where it is allowed.
pub struct Allowances<'a>(Vec<(&'a str, Span)>);

impl<'a> Allowances<'a> {
    /// A comment covers its line; on a line of its own, the next statement or rule; and above a blank line at the
    /// top, the whole program.
    pub fn new(source: &'a str, parsed: &Parsed<'_>) -> Self {
        let mut allowed = Vec::new();
        let lines = Lines::new(source);
        // The first line of the run of whole-line comments below, and the line after that run.
        let mut run: Option<(usize, usize)> = None;
        for comment in parsed.comments.iter().rev() {
            let line = lines.line_of(comment.start);
            let mut stretch = lines.span(line);
            if source[stretch.start..comment.start].trim_start_matches([' ', '\t', '\u{feff}']).is_empty() {
                let next = run.filter(|&(first, _)| first == line + 1).map_or(line + 1, |(_, next)| next);
                run = Some((line, next));
                let following = lines.span(next);
                let is_at_top = parsed.block.statements.first().is_none_or(|first| comment.start < first.span.start);
                stretch = match statement_from(&parsed.block, comment.end) {
                    _ if is_at_top && source[following.range()].trim().is_empty() => parsed.block.span,
                    Some(statement)
                        if statement.start < following.end || source[following.range()].trim().is_empty() =>
                    {
                        statement
                    }
                    _ => following,
                };
            }
            let lists = source[comment.range()].split("allow(").skip(1).filter_map(|rest| rest.split_once(')'));
            allowed.extend(lists.flat_map(|(codes, _)| codes.split(',')).map(|code| (code.trim(), stretch)));
        }
        Self(allowed)
    }

    /// Whether the warning is allowed at any of the places that it points to.
    pub fn cover(&self, warning: &Diagnostic) -> bool {
        let covers = |stretch: Span| warning.labels.iter().any(|label| stretch.range().contains(&label.span.start));
        self.0.iter().any(|&(code, stretch)| code.eq_ignore_ascii_case(warning.code) && covers(stretch))
    }
}

/// The warnings of a run that no comment in its program allows.
pub fn without_allowed(source: &str, mut warnings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    if !warnings.is_empty() && source.contains("allow(") {
        let parsed = syntax::parse(source, &mut Problems::new(source));
        let allowances = Allowances::new(source, &parsed);
        warnings.retain(|warning| !allowances.cover(warning));
    }
    warnings
}

/// The first statement that starts after the offset, in the innermost block around it.
fn statement_from(block: &Block<'_>, offset: usize) -> Option<Span> {
    let next = block.statements.get(block.statements.partition_point(|statement| statement.span.end <= offset))?;
    if next.span.start >= offset {
        return Some(next.span);
    }
    statement_from(next.blocks().into_iter().find(|inner| inner.span.range().contains(&offset))?, offset)
}
