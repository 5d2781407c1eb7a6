//! The wording of faults: operations that have no result for the values that they met.

use super::{Category, Diagnostic, Excerpt};
use crate::grid::Format;
use crate::number::{Arithmetic, INF, LARGEST, Shown, Undefined};
use crate::span::Span;

#[derive(Clone, Debug)]
pub enum Fault {
    Arithmetic {
        operator: Arithmetic,
        left: i64,
        right: i64,
        why: Undefined,
    },
    /// A total of many numbers, named as in "the sum".
    TotalOverflow(&'static str),
    InfiniteProduct,
    OffGrid {
        coordinates: Vec<i64>,
        sizes: Vec<usize>,
    },
    /// The same, in a lookup that is made in every cell.
    LooksOffGrid {
        coordinates: Vec<i64>,
        sizes: Vec<usize>,
    },
    NotOneCell(u64),
    NotOnePoint(u64),
    /// What was asked of an empty list, as in "last".
    NoItems(&'static str),
    NoDirection(String),
    UnequalLists(usize, usize),
    NotOneEach {
        items: usize,
        names: usize,
    },
    EmptySeparator,
    NoItem {
        index: i64,
        length: usize,
    },
    Unwritable {
        value: i64,
        format: Format,
    },
    NegativeCost {
        what: &'static str,
        value: i64,
    },
    /// A number that must be finite and at least `least`, named as in "a grid's size".
    BadAmount {
        what: &'static str,
        value: i64,
        least: Option<i64>,
    },
    NoAxis {
        axis: i64,
        dimensions: usize,
    },
    Unprintable {
        value: i64,
        format: Format,
    },
    NotCharacter(i64),
    Endless {
        period: u64,
    },
    /// With the coordinates that a growing grid's window spans.
    OffWindow {
        coordinates: Vec<i64>,
        bounds: Vec<std::ops::Range<i64>>,
    },
    UnwritableOutside,
    SlideNowhere,
    SlideAlongWrap,
    FilledLength {
        items: usize,
        cells: usize,
    },
}

impl Fault {
    #[cold]
    pub fn at(self, span: Span) -> Box<Diagnostic> {
        let (code, message, label, help) = self.words();
        Box::new(Diagnostic::new(code, Category::Run, message).with_label(span, label).with_help(help))
    }

    #[cold]
    pub fn in_cell(self, span: Span, coordinates: &[i64]) -> Box<Diagnostic> {
        let mut diagnostic = self.at(span);
        diagnostic.message += &format!(" in cell {}", tuple(coordinates));
        diagnostic.cell = Some(coordinates.into());
        diagnostic
    }

    fn words(self) -> (&'static str, String, String, String) {
        let range = format!("numbers run from -{LARGEST} to {LARGEST}");
        let guard_infinity = "`inf` means \"no way\", and is what `peek` finds beyond the edge; replace it first, as in `(x otherwise 0)`, or test `x < inf`";
        let words = |code, message: &str, label: &str, help: &str| (code, message.into(), label.into(), help.into());
        match self {
            Self::Arithmetic { operator, left, right, why } => {
                let label = format!("this is {} {} {}", Shown(left), operator.symbol(), Shown(right));
                match why {
                    Undefined::Overflow => words("E0701", "a number is too large", &label, &range),
                    Undefined::DivisionByZero => {
                        words("E0702", "division by zero", &label, "guard it, as in `if x != 0 then 100 / x else 0`")
                    }
                    Undefined::NegativePower => {
                        words("E0703", "a power is negative", &label, "numbers are whole; divide instead: `a / b ** n`")
                    }
                    Undefined::NegativeShift => words(
                        "E0703",
                        "a shift is negative",
                        &label,
                        "shift the other way instead: `a >> n` for `a << -n`",
                    ),
                    Undefined::Infinity if label == "this is 0 - inf" => words(
                        "E0704",
                        "`inf` has no negative",
                        &label,
                        "to start below every number, write `-(10 ** 18)`; a missing value is replaced by `(x otherwise 0)`",
                    ),
                    Undefined::Infinity => words("E0704", "arithmetic on `inf` has no result", &label, guard_infinity),
                }
            }
            Self::InfiniteProduct => words(
                "E0704",
                "a product of `inf` and a number below 1 has no result",
                "these numbers include both",
                guard_infinity,
            ),
            Self::TotalOverflow(what) => words("E0701", &format!("{what} is too large"), "computed here", &range),
            Self::LooksOffGrid { coordinates, sizes } => {
                let (code, message, label, _) = Self::OffGrid { coordinates, sizes }.words();
                let help = "guard it, as in `if row > 0 then value[row - 1, col] else 0`, or write `peek(value, up) otherwise 0`, since `peek` finds `inf` beyond the edge";
                (code, message, label, help.into())
            }
            Self::OffGrid { coordinates, sizes } => {
                let cell: Vec<Shown> = coordinates.iter().copied().map(Shown).collect();
                let extent: Vec<String> = sizes.iter().map(usize::to_string).collect();
                let pairs = || coordinates.iter().zip(&sizes);
                let fits = |(&coordinate, &size): (&i64, &usize)| (0..size as i64).contains(&coordinate);
                let mut help = "coordinates count from 0; test a point first, as in `inside(p) and not wall[p]`, or say what lies beyond the edge with `outside wall` after `grid`".to_owned();
                if pairs().all(|(&coordinate, &size)| (1..=size as i64).contains(&coordinate)) {
                    help += "\nif these are from an input that counts from 1, subtract 1 from each";
                } else if pairs().any(|pair| !fits(pair) && *pair.1 < 48 && (48..=57).contains(pair.0)) {
                    help += "\n48 to 57 are the characters '0' to '9': a digit's number is `c - '0'`, and `read items[?]` reads numbers";
                } else if coordinates.iter().rev().zip(&sizes).all(fits) {
                    help += "\nthe row comes before the column, so a point (x, y) is `at(y, x)`";
                }
                let label = format!("the grid is {}", extent.join(" by "));
                words("E0705", &format!("cell {} is off the grid", tuple(&cell)), &label, &help)
            }
            Self::NotOneCell(cells) => words(
                "E0706",
                "an index must be exactly one cell",
                &format!("this region has {cells} cells"),
                if cells == 0 { "test it first with `any(...)`" } else { "`first(...)` gives a region's first cell" },
            ),
            Self::NotOnePoint(cells) => words(
                "E0706",
                "`point` needs exactly one cell",
                &format!("this region has {cells} cells"),
                if cells == 0 {
                    "test it first with `any(...)`"
                } else {
                    "`points(...)` lists them all, and `point(first(...))` is the first"
                },
            ),
            Self::NoItems(asked) => words(
                "E0707",
                &format!("`{asked}` needs an item, and there is none"),
                "this is empty",
                "test it first, as in `count(L) > 0`",
            ),
            Self::NoDirection(letter) => words(
                "E0717",
                &format!("`{letter}` is not a direction"),
                "this needs one letter or arrow",
                "`^ U N` are up, `v D S` down, `< L W` left and `> R E` right",
            ),
            Self::UnequalLists(one, other) => words(
                "E0719",
                "`zip` needs lists of one length",
                &format!("these have {one} and {other} items"),
                "cut the longer one with `take`, or `drop` its first items",
            ),
            Self::NotOneEach { items, names } => words(
                "E0719",
                "a list that is taken apart needs one item for each name",
                &format!("this has {items} items, for {names} names"),
                &format!("keep only the first ones with `take(L, {names})`, or index it"),
            ),
            Self::EmptySeparator => words(
                "E0710",
                "a separator cannot be empty",
                "this splits by \"\"",
                "a text's characters are `[char(c) for c in text]`",
            ),
            Self::NoItem { index, length } => words(
                "E0707",
                &format!("there is no item {}", Shown(index)),
                &format!("the length is {length}"),
                if length == 0 {
                    "it is empty: test `count(L) > 0` first"
                } else {
                    "items count from 0, and the last of `L` is `last(L)`"
                },
            ),
            Self::Unwritable { value: INF, .. } => {
                words("E0708", "the grid cannot hold `inf`", "this is inf", guard_infinity)
            }
            Self::Unwritable { value, format } => words(
                "E0708",
                &format!("the legend has no kind for {}", cell_value(value, format)),
                "this value is written to the grid",
                "add it to the legend, or allow any value by naming the format: `of chars`, `of digits` or `of numbers`",
            ),
            Self::NegativeCost { what, value } => words(
                "E0709",
                &format!("a {what} is negative"),
                &format!("this is {value}"),
                "a move costs 0 or more; `max(0, ...)` makes it so, and `inf` bars the move",
            ),
            Self::BadAmount { what, value, least } => words(
                "E0710",
                &format!("{what} cannot be {}", Shown(value)),
                &format!("this is {}", Shown(value)),
                &match least {
                    Some(least) if value != INF => format!("it must be {least} or more"),
                    _ => "it must be a finite number; `x otherwise 0` replaces `inf`".to_owned(),
                },
            ),
            Self::NoAxis { axis, dimensions } => words(
                "E0711",
                &format!("the grid has no axis {}", Shown(axis)),
                &format!("this is {}", Shown(axis)),
                &format!("its axes run from 0, the outermost, to {}", dimensions - 1),
            ),
            Self::Unprintable { value, format } => words(
                "E0712",
                &format!(
                    "a picture cannot show {value} as one {}",
                    if format == Format::Digits { "digit" } else { "character" }
                ),
                "printed here",
                "`print value` shows any numbers",
            ),
            Self::NotCharacter(value) => words(
                "E0713",
                &format!("{} is not a character", Shown(value)),
                "this needs a Unicode code point",
                "the digit for a number `n` is `char('0' + n)`, and its text is `\"{n}\"`",
            ),
            Self::Endless { period } => words(
                "E0714",
                &format!("this loop never ends: it repeats with period {period}"),
                &match period {
                    1 => "a round changes nothing, and nothing leaves the loop".to_owned(),
                    _ => format!("the grid and the variables are the same every {period} rounds"),
                },
                "give it a count (`100 times`), stop it at the first repeat (`until repeated`), or `break` out of it",
            ),
            Self::OffWindow { coordinates, bounds } => {
                let cell: Vec<Shown> = coordinates.iter().copied().map(Shown).collect();
                let first: Vec<i64> = bounds.iter().map(|range| range.start).collect();
                let last: Vec<i64> = bounds.iter().map(|range| range.end - 1).collect();
                words(
                    "E0720",
                    &format!("cell {} is beyond the window of the growing grid", tuple(&cell)),
                    &format!("the window runs from {} to {}", tuple(&first), tuple(&last)),
                    "only `value[p] = V`, and a rule whose whole region is a point, an `at` or a `box`, reach beyond it",
                )
            }
            Self::UnwritableOutside => words(
                "E0721",
                "this step gives the outside no value that the grid can hold",
                "on a growing grid, the rules also apply to the endless outside",
                "coordinates and distances are `inf` there; confine the rule, as in `when row < inf`",
            ),
            Self::SlideNowhere => {
                words("E0715", "a slide needs a direction", "this offset is zero", "`by (1, 0)` slides down")
            }
            Self::SlideAlongWrap => words(
                "E0715",
                "a slide along a wrapped axis would never stop",
                "this offset moves along an axis that wraps",
                "wrap only the other axes, or move one cell a round with `step` and `peek`",
            ),
            Self::FilledLength { items, cells } => words(
                "E0716",
                "the list does not fit the grid",
                &format!("this has {items} numbers, and the grid has {cells} cells"),
                "give one number a cell, in reading order",
            ),
        }
    }
}

pub(super) fn tuple<T: ToString>(items: &[T]) -> String {
    format!("({})", items.iter().map(T::to_string).collect::<Vec<_>>().join(", "))
}

fn cell_value(value: i64, format: Format) -> String {
    match u32::try_from(value).ok().and_then(char::from_u32) {
        Some(character) if format == Format::Chars && !character.is_control() => format!("{character:?} ({value})"),
        _ => value.to_string(),
    }
}

/// A loop went idle while its `until` condition was still false.
pub fn never_held(condition: Span, rounds: u64) -> Diagnostic {
    Diagnostic::new("W0701", Category::Run, "the loop went idle before its condition held")
        .with_label(condition, format!("still false after {rounds} round{}", if rounds == 1 { "" } else { "s" }))
        .with_help("if that can happen, name the loop (`NAME: ...`) and test `NAME.stable` after it")
}

pub fn requirement_failed(condition: Span, message: Option<String>, last_read: Option<Excerpt>) -> Box<Diagnostic> {
    let message = message.unwrap_or_else(|| "the input does not meet a requirement".to_owned());
    let mut diagnostic = Diagnostic::new("E0690", Category::Input, message)
        .with_label(condition, "this does not hold")
        .with_help("mend the input, or loosen the `require`");
    diagnostic.excerpt = last_read;
    Box::new(diagnostic)
}

impl Diagnostic {
    /// Whether a guard can hide it. Running out of memory or time, or into bad input, cannot be hidden.
    pub(crate) fn is_fault(&self) -> bool {
        self.code.starts_with("E07")
    }
}
