//! Mistakes with `explore`, `suppose`, `param`, `solve` and growing grids: codes E0416 to E0420.

use super::{Problem, Site};
use crate::diagnostics::Diagnostic;
use crate::span::Span;

/// Each `head` is the start of the search or the `suppose` around the place.
pub enum StateProblem<'a> {
    /// With the state's first variable.
    NoGo {
        variable: Option<Span>,
    },
    GoOutsideSearch,
    NotState {
        head: Span,
    },
    NamedTwice {
        first: Span,
    },
    StateNamedCost,
    CellwiseGoal {
        are_regions: bool,
    },
    /// `.path` without a variable, or a variable without `.path`.
    HalfMember {
        variable: &'a str,
        is_variable: bool,
    },
    AssignsOutside {
        declared: Span,
        head: Span,
    },
    BreakInSearch {
        head: Span,
    },
    NotInSearch {
        word: &'a str,
        head: Span,
    },
    NotInSuppose {
        word: &'a str,
        head: Span,
    },
    NestedParameter,
    ComputedParameter {
        name: Span,
    },
    OwnCell,
    SolvedOutOfPlace {
        user: Span,
    },
    SolvedInBuilder {
        user: Span,
    },
    NoSuchMember {
        variable: &'a str,
    },
    ReshapesGrowing {
        word: &'a str,
        growing: Span,
    },
    GrowingState {
        growing: Span,
    },
}

impl Problem for StateProblem<'_> {
    fn word(self, site: Site<'_>) -> Diagnostic {
        let text = site.quoted();
        match self {
            Self::NoGo { variable } => site
                .diagnostic("E0416", "this `explore` has no `go`, so it never leaves its first state", "")
                .with_help(match variable.map(|variable| site.quote(variable)) {
                    Some(name) => format!("offer each move with `go`, as in `go {name} += right when inside({name} + right)`, or for a number `go {name} += 1`"),
                    None => "change the grid and offer the result: `suppose { value[p] = 0; go }`".to_owned(),
                }),
            Self::GoOutsideSearch => site
                .diagnostic("E0416", "`go` is not inside an `explore`", "")
                .with_help("to change a variable now, leave out `go`; to search, write `let trip = explore p = (0, 0) until goal[p] { for q in around(p) { go p = q } }`"),
            Self::NotState { head } => site
                .diagnostic("E0416", format!("`{text}` is not a variable of this search's state"), "")
                .with_label(head, "the state is declared here")
                .with_help(match text {
                    "value" => "change the grid before the move: `suppose { value[p] = 0; go }`".to_owned(),
                    "cost" => "a move's cost comes last, without `=`: `go p = q cost 5`".to_owned(),
                    _ => format!("add it to the state with its first value: `explore ..., {text} = 0`"),
                }),
            Self::NamedTwice { first } => site
                .diagnostic("E0416", format!("this `go` changes `{text}` twice"), "")
                .with_label(first, "first changed here")
                .with_help("all its changes happen at once; give the variable one value, or offer two moves with two `go`s"),
            Self::StateNamedCost => site
                .diagnostic("E0416", "`cost` cannot name a variable of the state", "")
                .with_help("the search keeps each state's least `cost` itself; give a move its price with `go ... cost 5`"),
            Self::CellwiseGoal { are_regions } => site
                .diagnostic("E0416", format!("`==` compares {} cell by cell, and a goal must be one truth", if are_regions { "regions" } else { "fields" }), "this is a region: the cells where the two agree")
                .with_help(format!("for them to agree everywhere, write `all({text})`"))
                .with_wrapping(site.span, "all(", ")"),
            Self::HalfMember { variable, is_variable: true } => site
                .diagnostic("E0207", format!("a search has a `{variable}` in each of its states"), "")
                .with_help(format!("say which states: `.path.{variable}`, `.best.{variable}`, `.goals.{variable}` or `.seen.{variable}`\nthe goal's own is the `last` of `.path.{variable}`")),
            Self::HalfMember { variable, .. } => site
                .diagnostic("E0207", format!("`.{text}` needs a variable of the state after it"), "")
                .with_help(format!("write `.{text}.{variable}` for a list of that variable in each of those states")),
            Self::AssignsOutside { declared, head } => site
                .diagnostic("E0417", format!("a search cannot change `{text}`, which is declared outside it"), "")
                .with_label(declared, "declared here")
                .with_label(head, "this body runs once for each state, not along one way")
                .with_help(format!("make it part of the state and write `go {text} = ...`, or work it out afterwards from `.seen` or `.path`")),
            Self::BreakInSearch { head } => site
                .diagnostic("E0417", format!("`{text}` needs a loop inside the search"), "")
                .with_label(head, "the search starts here")
                .with_help("a search stops at its `until`; to offer no move from a state, put the `go`s under `if`"),
            Self::NotInSearch { word, head } => site
                .diagnostic("E0417", format!("`{word}` cannot stand in an `explore`"), "")
                .with_label(head, "this body runs once for each state")
                .with_help(match word {
                    "print" => "print the states afterwards, as in `print trip.path.p` or `print trip.seen.p`",
                    _ => "move it before the search",
                }),
            Self::NotInSuppose { word, head } => site
                .diagnostic("E0417", format!("`{word}` cannot stand in `suppose`"), "")
                .with_label(head, "this puts back only the cells' values")
                .with_help("move it out of the block"),
            Self::NestedParameter => site
                .diagnostic("E0418", "`param` cannot stand in a block", "")
                .with_help("move it to the top of the program"),
            Self::ComputedParameter { name } => site
                .diagnostic("E0418", "a `param` needs a number that is written out", "")
                .with_help(format!("write one, as in `param {0} = 10`, or compute it with `let {0} = {text}`", site.quote(name))),
            Self::OwnCell => site
                .diagnostic("E0419", format!("`{text}` is used in the very cell that is being solved"), "")
                .with_help(format!("read it in another cell: `peek({text}, up)` or `neighbors({text} via [up, left])`")),
            Self::SolvedInBuilder { user } => site
                .diagnostic("E0419", format!("`{text}` cannot be put in a list while it is being solved"), "")
                .with_label(user, "a list, or a `for`, needs all of it first")
                .with_help(format!(
                    "take all the neighbours at once: `neighbors.max({text} where next(value) < value) otherwise 0`, `neighbors.min({text} via [up, left])` or their sum, `neighbors({text})`\nor write the directions out: `max(peek({text}, up) otherwise 0, peek({text}, left) otherwise 0)`"
                )),
            Self::NoSuchMember { variable } => site
                .diagnostic("E0207", format!("a search has no `.{text}`"), "")
                .with_help(format!(
                    "use `.found`, `.cost`, or a list of a variable: `.path.{variable}` along the way, `.seen.{variable}` in every state, `.best.{variable}` or `.goals.{variable}`\nits moves are `way[i] - way[i - 1]`, after `let way = trip.path.{variable}`"
                )),
            Self::SolvedOutOfPlace { user } => site
                .diagnostic("E0419", format!("`{text}` cannot be used here while it is being solved"), "")
                .with_label(user, "this needs all of it first")
                .with_help(format!(
                    "it may stand only in what `peek`, `neighbors` or `touching` looks at, or as `{text}[row - 1, col]`\nput a test of it there too, as in `neighbors(if {text} > 0 then {text} else 0)`"
                )),
            Self::ReshapesGrowing { word, growing } => site
                .diagnostic("E0420", format!("`{word}` cannot reshape a growing grid"), "")
                .with_label(growing, "the grid is endless")
                .with_help("give it a fixed margin instead, as in `outside open padded 100`"),
            Self::GrowingState { growing } => site
                .diagnostic("E0420", "a search cannot change a growing grid", "this makes the grid part of the state")
                .with_label(growing, "the grid is endless")
                .with_help("give it a fixed margin instead, as in `outside open padded 100`, or keep a list of points in the state"),
        }
    }
}
