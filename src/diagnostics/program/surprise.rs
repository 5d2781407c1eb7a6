//! Programs that silently mean something else than a newcomer expects: codes W0507 to W0517.

use super::{Problem, Site};
use crate::diagnostics::{Category, Diagnostic};
use crate::span::Span;

pub enum Surprise<'a> {
    /// The variable of a list builder.
    UnusedItem,
    EmptyRange {
        first: i64,
        last: i64,
    },
    SelfComparison {
        value: &'a str,
        sign: &'a str,
    },
    OneEndedLink,
    PrintedCode {
        is_field: bool,
    },
    /// A list, which may be the first argument of a `join`.
    PrintedCodes {
        is_joined: bool,
    },
    NoCharacter,
    CodeAmongTexts {
        letter: &'a str,
    },
    CodesAsAmounts,
    AssignedKind {
        name: Span,
        kind: Span,
    },
    NegativeCoordinate,
    CaretAsPower,
    NegativeIndex {
        list: Span,
    },
    ExtremeOfSums {
        word: &'a str,
        field: Span,
    },
    IgnoredWalls {
        wall: Span,
    },
    NoGoal {
        search: Span,
    },
    ReshapedCopy,
}

impl Problem for Surprise<'_> {
    fn word(self, site: Site<'_>) -> Diagnostic {
        let text = site.quoted();
        match self {
            Self::UnusedItem => site
                .diagnostic("W0507", format!("`{text}` is never used, so every item is the same"), "")
                .with_help(format!("use it, as in `count({text})` or `value[{text}]`; a total over a region is `sum(value in wall)`\nif copies are meant, call it `_`")),
            Self::EmptyRange { first, last } => site
                .diagnostic("W0508", format!("`{text}` holds no numbers"), "")
                .with_help(format!("write `{first} {} {last}`", if first > last { "down to" } else { "to" })),
            Self::SelfComparison { value, sign } => site
                .diagnostic("W0509", format!("this link compares `{value}` with itself"), "both sides are the cell that the link leaves")
                .with_help(format!("the cell that it enters is `next({value})`: write `next({value}) {sign} {value}`")),
            Self::OneEndedLink => site
                .diagnostic("W0510", "`where` chooses links, and this one looks at only one end", "every cell still belongs to some part")
                .with_help("to choose cells, put the test in the region: `components of (value > 3)`\nto compare neighbours, use `next`: `where next(value) == value`"),
            Self::PrintedCode { is_field: true } => site
                .diagnostic("W0511", "these characters are printed as their codes", "a character is a number")
                .with_help("only the grid prints as characters: read it `of chars`, write them into it with `step { wall -> '*'; cells -> '0' + neighbors(wall) }`, and `print grid`"),
            Self::PrintedCode { is_field: false } => site
                .diagnostic("W0511", "this character is printed as its code", "a character is a number")
                .with_help(format!("write `char({text})`"))
                .with_wrapping(site.span, "char(", ")"),
            Self::PrintedCodes { is_joined } => {
                let [before, after] = if is_joined { ["[char(code) for code in ", "]"] } else { ["join([char(code) for code in ", "], \"\")"] };
                site.diagnostic("W0511", "these characters are printed as their codes", "a character is a number")
                    .with_help(format!("write `{before}{text}{after}`"))
                    .with_wrapping(site.span, before, after)
            }
            Self::NoCharacter => site
                .diagnostic("W0511", "the cells hold characters, and the one whose code is 0 cannot be seen", "")
                .with_help("write `'.'`")
                .with_edit(site.span, "'.'"),
            Self::CodeAmongTexts { letter } => {
                let quoted = if matches!(letter, "\"" | "{" | "}" | "\\'") { format!("char({text})") } else { format!("\"{letter}\"") };
                site.diagnostic("W0511", "this character becomes the digits of its code", "a character is a number, and the other side is a text")
                    .with_help(format!("write `{quoted}`"))
                    .with_edit(site.span, quoted)
            }
            Self::CodesAsAmounts => site
                .diagnostic("W0511", "the cells hold characters, so this adds up their codes", "`'1'` is 49")
                .with_help("read the grid `of digits`, or write `(value - '0')`"),
            Self::AssignedKind { name, kind } => site
                .diagnostic("W0513", format!("this changes the variable `{}`, and no cell", site.quote(name)), "nothing reads it afterwards")
                .with_help(format!("cells change by rules: `step {{ {} -> {} }}`", site.quote(name), site.quote(kind))),
            Self::NoGoal { search } => site
.diagnostic("W0518", "this search has no `until`, so it finds no goal", "this is always `inf` or false")
.with_help(format!(
"name a goal, as in `until goal[p]`; or list what it reaches, `{0}.seen.p`, and at what costs, `{0}.seen.cost`",
site.quote(search)
)),
Self::ReshapedCopy => site
.diagnostic("W0519", "the copy is turned and flipped along with the grid", "the two sides are always alike")
.with_help("leave the grid as it is, and compare `value` with its image: `value[row, width - 1 - col]` for `flip col`, `value[height - 1 - row, col]` for `flip row`, `value[col, row]` for `transpose`"),
Self::CaretAsPower => site
                .diagnostic("W0514", "`^` is the exclusive or of bits, not a power", "")
                .with_help(format!("write `{}`", text.replacen('^', "**", 1))),
            Self::NegativeCoordinate => site
                .diagnostic("W0516", "a negative coordinate does not count from the end", "this is a fault when it runs")
                .with_help("the last row is `height - 1`, and the last column `width - 1`"),
            Self::NegativeIndex { list } => site
                .diagnostic("W0516", "a negative index does not count from the end", "this is a fault when it runs")
                .with_help(format!("the last item is `last({0})`, and the one before it `reverse({0})[1]`", site.quote(list))),
            Self::ExtremeOfSums { word, field } => site
                .diagnostic("W0517", format!("`{text}` is one number for the whole grid"), "`neighbors` adds each cell's neighbours up")
                .with_help(format!("for each cell's own neighbours, write `neighbors.{word}({})`", site.quote(field))),
            Self::IgnoredWalls { wall } => {
                let clause = format!(" through not {}", site.quote(wall));
                site.diagnostic("W0515", format!("this search passes through `{}`", site.quote(wall)), "it may enter every cell")
                    .with_label(wall, "a kind's name has no meaning of its own")
                    .with_help(format!("write `{text}{clause}`"))
                    .with_edit(Span::new(site.span.end, site.span.end), clause)
            }
        }
    }
}

/// A search whose start is a kind that no cell has.
pub fn no_start(span: Span, kind: &str) -> Diagnostic {
    Diagnostic::new("W0512", Category::Run, format!("no cell is `{kind}`, so this search has nowhere to start"))
        .with_label(span, "it reaches nothing")
        .with_help(format!(
            "compare the legend's value for `{kind}` with the input; to insist on one, write `require any({kind})`"
        ))
}
