//! Programs that run but probably do not mean what they say: codes W05xx.

use super::{Problem, Role, Site};
use crate::diagnostics::Diagnostic;
use crate::span::Span;

pub enum Lint {
    /// `keyword` is the place of the `let`.
    StaleLet {
        keyword: Span,
        used: Span,
        changed: Span,
    },
    NeverSettles {
        head: Span,
    },
    DigitOnChars {
        digit: char,
    },
    CharacterOnDigits {
        digit: char,
    },
    HiddenCoordinate {
        declared: Span,
        axis: usize,
    },
    PreEmpted {
        earlier: Span,
    },
    PeekPastEdge,
    ExtremeOfNothing,
    Unused {
        role: Role,
    },
}

impl Problem for Lint {
    fn word(self, site: Site<'_>) -> Diagnostic {
        let text = site.quoted();
        match self {
            Self::StaleLet { keyword, used, changed } => {
                site
                    .diagnostic("W0501", format!("`{text}` does not follow the grid as the loop changes it"), "computed once, here")
                    .with_label(used, "used in every round")
                    .with_label(changed, "this changes what it was made from")
                    .with_help(format!("write `def {text} = ...` to compute it afresh at each use\nif the old cells are meant, add `# allow(W0501)`")).with_edit(keyword, "def")
            }
            Self::NeverSettles { head } => site
                .diagnostic("W0502", format!("`{text}` changes in every round, so the loop never settles"), "changed in every round")
                .with_label(head, "this compares the variables too")
                .with_help("let the loop count: name it, as in `melt: repeat until stable { ... }`, and read `melt.rounds`"),
            Self::DigitOnChars { digit } => site
                .diagnostic("W0503", format!("the cells hold characters, and {digit} is not the character '{digit}'"), "a number")
                .with_help(format!("write `'{digit}'`, or read the grid `of digits`"))
                .with_edit(site.span, format!("'{digit}'")),
            Self::CharacterOnDigits { digit } => site
                .diagnostic("W0503", format!("the cells hold numbers, and the character '{digit}' is not {digit}"), format!("this is {}", u32::from(digit)))
                .with_help(format!("write `{digit}`, or read the grid `of chars`"))
                .with_edit(site.span, digit),
            Self::HiddenCoordinate { declared, axis } => site
                .diagnostic("W0504", format!("`{text}` is your own variable here, not the coordinate"), "the same number in every cell")
                .with_label(declared, format!("this hides the built-in `{text}`"))
                .with_help(format!("rename the variable, or write `axis({axis})` for the coordinate")),
            Self::PreEmpted { earlier } => site
                .diagnostic("W0505", "this rule can never apply", "never reached")
                .with_label(earlier, "this takes all of its cells first")
                .with_help("where several rules match a cell, the first wins; put the narrower rule first"),
            Self::PeekPastEdge => site
                .diagnostic("W0520", "this `peek` is added or subtracted, and is `inf` at the edge", "nothing lies past the edge")
                .with_help(format!("write `({text} otherwise 0)`, or give the grid `outside 0`")),
            Self::ExtremeOfNothing => site
.diagnostic("W0520", "this is `inf` in the cells that come first, and so in all", "those have no such neighbour")
.with_help(format!("write `({text} otherwise 0)`")),
Self::Unused { role } => site
                .diagnostic("W0506", format!("`{text}` is never used"), format!("{} that nothing reads", role.described()))
                .with_help(match role {
                    Role::Neighborhood => format!("choose it with `via {text}`, or make it the default by leaving out `{text} =`"),
                    _ => format!("remove it, or call it `_{text}` to keep it"),
                }),
        }
    }
}
