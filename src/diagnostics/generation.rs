//! Why no input could be generated for a program.

use super::{Category, Diagnostic};
use crate::span::Span;

const NO_VALID_INPUT: &str = "E0615";
const REQUIREMENT_FAILED: &str = "E0690";

pub fn is_unmet_requirement(error: &Diagnostic) -> bool {
    error.code == REQUIREMENT_FAILED
}

/// `furthest` is the failure that came latest in the program.
pub fn no_valid_input(furthest: Diagnostic, attempts: u64) -> Box<Diagnostic> {
    let is_requirement = is_unmet_requirement(&furthest);
    let (message, help) = match furthest.code {
        NO_VALID_INPUT => return Box::new(furthest),
        _ if is_requirement => (
            "no generated input met this `require`",
            "make it likelier with `--range`, `--density` or `--shape`, or state it as counts of kinds, which are met by construction",
        ),
        _ => (
            "every generated input stopped the program",
            "say what the input guarantees, with ranges on `read` and with `require`, or narrow a number with `--range`",
        ),
    };
    let mut diagnostic = Diagnostic::new(NO_VALID_INPUT, Category::Input, message).with_help(help);
    diagnostic.labels = furthest.labels;
    let note = format!("{attempts} inputs were tried");
    Box::new(diagnostic.with_note(if is_requirement {
        note
    } else {
        format!("{note}; one got this far: {}", furthest.message)
    }))
}

pub fn nothing_to_draw(name: &str, span: Span) -> Box<Diagnostic> {
    let diagnostic =
        Diagnostic::new(NO_VALID_INPUT, Category::Input, format!("no number can be generated for `{name}`"))
            .with_label(span, "no number meets every limit on this")
            .with_help("its range in the program, each `require` about it and any `--range` for it must overlap");
    Box::new(diagnostic)
}

pub fn too_much_to_generate(most: usize, span: Span) -> Box<Diagnostic> {
    let diagnostic = Diagnostic::new(NO_VALID_INPUT, Category::Input, "the input would be too large to generate")
        .with_label(span, format!("this takes it past {most} cells, or as much in numbers"))
        .with_help("lower the ranges of the sizes and counts, and check that each loop that reads has a way to end");
    Box::new(diagnostic)
}
