//! Mistakes about the grid, its input and its searches: codes E04xx.

use super::{Problem, Site, plural};
use crate::diagnostics::Diagnostic;
use crate::grid::Format;
use crate::limits::{MAX_DIMENSIONS, MAX_LEGEND_SIZE, MAX_NEIGHBORHOOD};
use crate::span::Span;

pub enum WorldProblem<'a> {
    /// With the program's `grid` statement, if it has one.
    NoGrid(Option<Span>),
    OutlivesGrid {
        declared: Span,
    },
    HistoryWithoutGrid {
        head: Span,
    },
    SecondGrid {
        first: Span,
    },
    TooManyDimensions(usize),
    MisplacedUnknownSize,
    FilledUnknownSize,
    /// `chosen` is the `of` or the earlier value that set the format.
    WrongFormat {
        format: Format,
        chosen: Span,
    },
    LegendTooLarge,
    NeighborhoodTooLarge,
    EmptyRange,
    MisplacedShape {
        word: &'a str,
    },
    RepeatedShape {
        word: &'a str,
        first: Span,
    },
    MissingAxis {
        dimensions: usize,
    },
    AxisOutOfRange {
        dimensions: usize,
    },
    /// `what` is the thing that takes one number an axis.
    NotOneAnAxis {
        what: &'a str,
        found: usize,
        dimensions: usize,
    },
    UnfitNeighborhood {
        dimensions: usize,
        counts: &'a [i64],
    },
    OutsideLink {
        user: Span,
    },
    NestedNext {
        outer: Span,
    },
    /// The kind that a search starts or ends on is not in the region that it moves through.
    Unreachable {
        region: Span,
        end: &'a str,
        is_flood: bool,
    },
    RouteWithoutTarget,
    NotAKind,
    ErodeOverlap {
        from: Span,
    },
    OutsideLegend {
        grid: Span,
        format: Format,
    },
    EnlargedInLoop {
        word: &'a str,
        grid: Span,
    },
    ReshapedInNamedLoop {
        word: &'a str,
        head: Span,
    },
    NeedsTwoAxes {
        word: &'a str,
    },
    BlankWithKnownRows,
    FormNeedsTwoAxes {
        dimensions: usize,
    },
    FormNeedsNumbers,
    LineWithOthers,
    ChoicesWithoutWord {
        name: Span,
    },
    UnlikeCounts {
        first: Span,
    },
    WordWithRange,
}

impl Problem for WorldProblem<'_> {
    fn word(self, site: Site<'_>) -> Diagnostic {
        let text = site.quoted();
        let has = |count| format!("the grid has {}", plural(count, "dimension", "dimensions"));
        match self {
            Self::NoGrid(None) => site
                .diagnostic("E0401", "this needs a grid, and the program has none", "")
                .with_help("describe the grid first, as in `grid rows by cols { wall: '#', open: '.' }`"),
            Self::NoGrid(Some(grid)) if grid.start <= site.span.start && site.span.end <= grid.end => site
                .diagnostic("E0401", "this needs the grid, which is not made yet", "")
                .with_help("`read` the sizes first, or write `?` to take them from the input; set cells afterwards with `step`"),
            Self::NoGrid(Some(grid)) => site
                .diagnostic("E0401", "this needs the grid, which does not exist here", "")
                .with_label(grid, "the grid lives from here to the end of its block")
                .with_help("move this after the `grid` statement, inside the same block"),
            Self::OutlivesGrid { declared } => site
                .diagnostic("E0401", format!("`{text}` would keep cells after their grid is gone"), "")
                .with_label(declared, "declared outside the grid's block")
                .with_help("declare the list in the grid's block, or keep numbers in it, such as `count(wall)`"),
            Self::HistoryWithoutGrid { head } => site
                .diagnostic("E0401", format!("`.{text}` needs a grid that lasts through the whole loop"), "")
                .with_label(head, "there is no grid when this loop starts")
                .with_help("make the grid before the loop, or read `.rounds`"),
            Self::SecondGrid { first } => site
                .diagnostic("E0402", "a program has only one `grid` statement", "a second grid")
                .with_label(first, "the first grid")
                .with_help("for many cases, put the one `grid` in a loop; to keep a copy of the cells, write `let before = value`\nread a second table as a list, `read other[height * width]`, in which a cell is `other[r * width + c]`; one of characters is `read word other[height]`, with `other[r][c]`\nprint a table of another size as a list of lists, or row by row: `print join([char(value[r, c / 2]) for c in 0 to 9], \"\")`; `stretch 2 by 2` enlarges the grid"),
            Self::TooManyDimensions(count) => site
                .diagnostic("E0403", format!("a grid has at most {MAX_DIMENSIONS} dimensions, and this has {count}"), "")
                .with_help("leave out the axes of size 1"),
            Self::MisplacedUnknownSize => site
                .diagnostic("E0403", "only the last three sizes can be `?`", "")
                .with_help("the input shows where rows and slices end, but nothing beyond; give this size as a number"),
            Self::FilledUnknownSize => site
                .diagnostic("E0403", "a `filled` grid reads nothing, so its size cannot be `?`", "")
                .with_help("give the size as a number, or leave out `filled` to read the grid"),
            Self::WrongFormat { format, chosen } => {
                let (message, help) = match format {
                    Format::Chars => ("a grid of characters has a number in its legend", "put it in single quotes, as in `'0'`"),
                    _ => ("a grid of numbers has a character in its legend", "write numbers without quotes, or read the grid `of chars`"),
                };
                site.diagnostic("E0404", message, "").with_label(chosen, "this sets the format").with_help(help)
            }
            Self::LegendTooLarge => site
                .diagnostic("E0404", format!("a legend lists at most {MAX_LEGEND_SIZE} values and ranges"), "the limit is here")
                .with_help("give ranges, as in `low: 0 to 999`, or read the grid `of numbers` and test `value`"),
            Self::NeighborhoodTooLarge => site
                .diagnostic("E0415", format!("a neighbourhood lists at most {MAX_NEIGHBORHOOD} offsets"), "the limit is here")
                .with_help("to reach every cell in a direction, use a ray, as in `neighbors(wall past true)`"),
            Self::EmptyRange => site
                .diagnostic("E0404", format!("`{text}` holds no values"), "")
                .with_help("write the lower end first"),
            Self::MisplacedShape { word } => site
                .diagnostic("E0405", format!("`{word}` must follow the `grid` statement directly"), "")
                .with_help(match word {
                    "neighbors" => "move it there; to use other neighbours for one search, add `via`: `components of wall via surrounding`",
                    _ => "move it there; only `neighbors`, `outside` and `wrap` may stand between",
                }),
            Self::RepeatedShape { word, first } => site
                .diagnostic("E0405", format!("`{word}` is declared twice"), "declared again here")
                .with_label(first, "first declared here")
                .with_help(match word {
                    "neighbors" => "keep one default, and name the other for `via`: `neighbors around = surrounding`",
                    _ => "keep one of them",
                }),
            Self::MissingAxis { dimensions } => site
                .diagnostic("E0406", format!("{}, so there is no `{text}`", has(dimensions)), "")
                .with_help("the last axis is `col`, of size `width`; before it come `row` (`height`) and `layer` (`depth`)"),
            Self::AxisOutOfRange { dimensions } => site
                .diagnostic("E0406", format!("{}, so there is no axis {text}", has(dimensions)), "")
                .with_help(format!("axes are numbered from 0, the outermost, to {}", dimensions - 1)),
            Self::NotOneAnAxis { what, found, dimensions } => site
                .diagnostic("E0406", format!("{}, so {what} has {}", has(dimensions), plural(dimensions, "number", "numbers")), format!("{found} given"))
                .with_help(match dimensions {
                    1 => "give only the column",
                    2 if what == "an index" => "give the row and the column in one pair of brackets: `[r, c]`; a whole row is `values(value in row == r)`\na region of one cell is no point: its row and column are `let r, c = point(region)`",
                    2 => "give the row, then the column",
                    3 => "give the layer, the row and the column",
                    _ => "give one number for each axis, outermost first",
                }),
            Self::UnfitNeighborhood { dimensions, counts } => {
                let counts: Vec<String> = counts.iter().map(|count| format!("`{count}`")).collect();
                site.diagnostic("E0407", format!("{}, which the neighbourhood `{text}` does not fit", has(dimensions)), "")
                    .with_help(format!("use {}; `orthogonal` and `surrounding` fit any grid", super::alternatives(&counts)))
            }
            Self::OutsideLink { user } => {
                let diagnostic = site.diagnostic("E0408", format!("`{text}` has no link to look along"), "").with_help(
                    "`next` and `move` work only in the cell-by-cell parts of `where`, `past` and `toll`\n\
                     elsewhere, look at another cell with `peek(value, up)`",
                );
                // A use that is not written around it reaches it through a definition.
                if user.to(site.span) == user { diagnostic } else { diagnostic.with_label(user, "this uses it apart from any link") }
            }
            Self::NestedNext { outer } => site
                .diagnostic("E0408", format!("`{text}` cannot stand inside `next`"), "")
                .with_label(outer, "this already looks at the cell that the link enters")
                .with_help("a link has one far end; to look beyond it, use `next(peek(value, up))`"),
            Self::Unreachable { region, end, is_flood } => {
                let through = site.quote(region);
                let (message, label) = if is_flood {
                    (format!("this flood can never start: no `{end}` cell is `{through}`"), "a flood starts only inside its region")
                } else {
                    (format!("this search can never arrive: no `{end}` cell is `{through}`"), "a way must enter its last cell too")
                };
                site.diagnostic("E0409", message, label)
                    .with_label(region, "only these cells can be entered")
                    .with_help(format!("write `({through} or {end})`"))
                    .with_wrapping(region, "(", &format!(" or {end})"))
            }
            Self::RouteWithoutTarget => site
                .diagnostic("E0410", "a route needs somewhere to go", "no `to` here")
                .with_help("it is written `route from start to goal`; the distance to every cell is `distance from start`"),
            Self::NotAKind => site
                .diagnostic("E0411", format!("`erode` changes one kind into another, and `{text}` is not a kind"), "")
                .with_help("name it in the legend, or use a rule: `step { value > 0 -> 0 when border }`"),
            Self::ErodeOverlap { from } => site
                .diagnostic("E0411", "`erode` needs two kinds that share no value", "this kind")
                .with_label(from, "shares a value with this one")
                .with_help(format!("use a rule, which need not come to an end: `step {{ {} -> {text} when ... }}`", site.quote(from))),
            Self::OutsideLegend { grid, format } => {
                let format = if format == Format::Chars { "chars" } else { "numbers" };
                site.diagnostic("E0412", format!("the legend has no kind with the value {text}"), "")
                    .with_label(grid, "without `of`, a legend lists every value that a cell may hold")
                    .with_help(format!("write a kind's name, as in `open`; or add a kind for this value, or allow any with `of {format}` before the legend"))
            }
            Self::EnlargedInLoop { word, grid } => site
                .diagnostic("E0413", format!("`{word}` cannot stand in a loop that the grid is outside of"), "")
                .with_label(grid, "the grid is made before the loop")
                .with_help(format!("{word} once, by the whole factor: `{word} 2 ** n by 2 ** n`")),
            Self::ReshapedInNamedLoop { word, head } => site
                .diagnostic("E0413", format!("`{word}` cannot stand in a named loop that the grid is outside of"), "")
                .with_label(head, "a history counts the cells that change, which needs one shape")
                .with_help("take the name away, and count the rounds in a variable"),
            Self::NeedsTwoAxes { word } => site
                .diagnostic("E0406", format!("{}, and `{word}` needs two", has(1)), "")
                .with_help("make it one row, as in `grid 1 by n`; `flip col` reverses a line"),
            Self::FormNeedsTwoAxes { dimensions } => site
                .diagnostic("E0403", format!("{}, and a file read `as {text}` has two", has(dimensions)), "")
                .with_help(format!("write `grid ? by ? as {text}`")),
            Self::FormNeedsNumbers => site
                .diagnostic("E0404", format!("a file read `as {text}` holds numbers, not characters"), "")
                .with_help("give the kinds numbers, as in `of numbers { dark: 0 to 127, light: 128 to 255 }`"),
            Self::BlankWithKnownRows => site
                .diagnostic("E0403", "`until blank` needs `?` as the number of rows", "")
                .with_help("write `grid ? by ?`, or leave out `until blank`"),
            Self::LineWithOthers => site
                .diagnostic("E0414", "a line must be the only thing that its `read` takes", "")
                .with_help(format!("give it a statement of its own: `read {text}`")),
            Self::ChoicesWithoutWord { name } => site
                .diagnostic("E0414", "only a word can be checked against a list", "")
                .with_help(format!(
                    "a number takes a range, as in `read n in 1 to 9`; check anything else afterwards: `require has({text}, {})`",
                    site.quote(name)
                )),
            Self::UnlikeCounts { first } => site
                .diagnostic("E0414", "every name of one `read` must have the same count, written alike", "")
                .with_label(first, "the first name")
                .with_help("`read x[n], y[n]` reads `n` pairs; give anything else a `read` of its own"),
            Self::WordWithRange => site
                .diagnostic("E0414", "a text cannot have a range", "")
                .with_help("list the words, as in `read word w in [\"L\", \"R\"]`, or check it afterwards, as in `require 1 <= count(w) <= 100`"),
        }
    }
}
