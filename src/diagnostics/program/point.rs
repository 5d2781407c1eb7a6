//! Mistakes with points: codes E0308 to E0310.

use super::types::{described, label, operand};
use super::{Problem, Site, plural};
use crate::diagnostics::Diagnostic;
use crate::ir::Type;
use crate::limits::MAX_PARTS;
use crate::number::Arithmetic;
use crate::span::Span;

pub enum PointProblem<'a> {
    BadPart {
        found: Type,
        point: Span,
    },
    TooManyParts(usize),
    NoPart {
        point: Span,
        parts: usize,
    },
    NotTakenApart {
        found: Type,
        names: usize,
    },
    Arithmetic {
        operator: Arithmetic,
        operands: [(Span, Type); 2],
    },
    /// `a <= p < b`.
    Chain {
        middle: Span,
    },
    OneAxis,
    RegionForPoint,
    PointForRegion {
        user: &'a str,
    },
}

impl Problem for PointProblem<'_> {
    fn word(self, site: Site<'_>) -> Diagnostic {
        let text = site.quoted();
        match self {
            Self::BadPart { found, point } => {
                let whole = site.quote(point);
                let inside = whole.get(1..whole.len() - 1).unwrap_or_default();
                let help = match found {
                    _ if site.source[..point.start].trim_end().ends_with("print") => {
                        format!("`print` takes its values without parentheses: `print {inside}`")
                    }
                    Type::Field => format!("`row` and `col` stand for every cell at once: look at a neighbour with `peek(value, up)`, or at any cell with `value[{inside}]`\nfor one cell at a time, write `for p in points(cells)`"),
                    Type::Truth => format!("truths do not count as numbers; write `if {text} then 1 else 0`"),
                    Type::Region => format!("the point of a region's only cell is `point({text})`"),
                    _ => "a point holds numbers only: let a number stand for this, or keep other values in lists of their own, at the same positions".to_owned(),
                };
                site.diagnostic("E0308", format!("{} cannot be a part of a point", described(found)), label(found)).with_help(help)
            }
            Self::TooManyParts(parts) => site
                .diagnostic("E0308", format!("a point has at most {MAX_PARTS} parts"), format!("this has {parts}"))
                .with_help("a list holds any number of them: `[a, b, c]`"),
            Self::NoPart { point, parts } => site
                .diagnostic("E0308", format!("this point has no part `{text}`"), "")
                .with_label(point, format!("it has {parts} parts"))
                .with_help(format!("they are `[0]` to `[{}]`, and the last two are also `.row` and `.col`", parts - 1)),
            Self::NotTakenApart { found, names } => site
                .diagnostic("E0308", format!("{} cannot be taken apart into {}", described(found), plural(names, "name", "names")), label(found))
                .with_help(match found {
                    Type::Region => "a region is no pair of numbers: take a cell's point, as in `let r, c = point(start)` or `for r, c in points(wall)`".to_owned(),
                    Type::List(_) => "give the list one name and take its items, as in `pair[0]` and `pair[1]`; only a point or a list of numbers has parts".to_owned(),
                    Type::Point(_) => "give no more names than it has parts".to_owned(),
                    _ => "only a point or a list of numbers has parts; `zip(A, B)` makes points of two lists".to_owned(),
                }),
            Self::Arithmetic { operator, operands: [(left, left_type), (right, right_type)] } => {
                let sign = operator.symbol();
                let message = format!("`{sign}` cannot combine {} and {}", described(left_type), described(right_type));
                let region = [(left, left_type), (right, right_type)].into_iter().find(|&(_, found)| found == Type::Region);
                let help = match (region, left_type, right_type) {
                    (Some((region, _)), _, _) => format!("the point of a region's only cell is `point({})`", site.quote(region)),
                    (_, Type::Point(one), Type::Point(other)) if one != other => "both must have as many parts".to_owned(),
(_, Type::Number, _) if matches!(sign, "+" | "-") => "points add part by part, as in `p + (0, 1)`\npoints do not nest: `(p, 5)` has three parts, so take it apart with `let r, c, n = item`".to_owned(),
                    _ => "points add and subtract part by part, as in `p + (0, 1)`, and `*`, `/` and `%` take a number: `2 * d`".to_owned(),
                };
                site.diagnostic("E0309", message, "").with_label(left, label(left_type)).with_label(right, label(right_type)).with_help(help)
            }
            Self::Chain { middle } => {
                let point = operand(site.quote(middle));
                site.diagnostic("E0309", "points cannot be compared in a chain", "points compare in dictionary order, not as bounds")
                    .with_help(format!("to test that it is on the grid, write `inside({point})`; for other bounds, compare `{point}.row` and `{point}.col`"))
            }
            Self::OneAxis => site
                .diagnostic("E0406", "the grid has 1 dimension, and a point has at least 2 parts", "")
                .with_help("a place in a line is a number: `col[R]` for one cell, `values(col in R)` for many; or write `grid 1 by n`"),
            Self::RegionForPoint => site
                .diagnostic("E0310", "this needs a point, not a region", label(Type::Region))
                .with_help(format!(
                    "the point of a region's only cell is `point({text})`, and `points({text})` lists them all\na loop over a region gives regions of one cell, and one over `points(region)` their places\nto test whether a point is in it, write `{}[point]`",
                    operand(text)
                )),
            Self::PointForRegion { user: "point" } => site
.diagnostic("E0310", "`point` needs a region, not a point", "this is a point")
.with_help(format!("`{text}` is a point already, so leave out `point`")),
Self::PointForRegion { user } => {
                let subject = if user.contains(' ') { user.to_owned() } else { format!("`{user}`") };
                site.diagnostic("E0310", format!("{subject} needs a region, not a point"), "this is a point")
                    .with_help(format!("the region of that one cell is `at({text})`"))
                    .with_wrapping(site.span, "at(", ")")
            }
        }
    }
}
