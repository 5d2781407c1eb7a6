//! The language's words: one table for the layout, the checker, the messages and the editor.

pub struct Keyword {
    pub word: &'static str,
    pub class: WordClass,
    /// Whether it can never be a name. No more words ever will be.
    pub is_reserved: bool,
    pub joining: Joining,
    /// Empty for a word that only helps another.
    pub meaning: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WordClass {
    /// It starts a statement.
    Statement,
    /// It starts a search.
    Search,
    Clause(ClauseWord),
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClauseWord {
    To,
    Through,
    Cost,
    Toll,
    Via,
    Where,
    Stride,
    Past,
}

/// Which line ends next to a word do not end the statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Joining {
    Neither,
    Before,
    /// The one before it, unless it is being used as a name there.
    BeforeClause,
    Both,
}

impl ClauseWord {
    /// Whether it says which links there are, and not which ways to take along them.
    pub fn shapes_links(self) -> bool {
        match self {
            Self::Via | Self::Where | Self::Stride | Self::Past => true,
            Self::To | Self::Through | Self::Cost | Self::Toll => false,
        }
    }
}

pub fn find(word: &str) -> Option<&'static Keyword> {
    KEYWORDS.iter().find(|keyword| keyword.word == word)
}

pub fn is_reserved(word: &str) -> bool {
    find(word).is_some_and(|keyword| keyword.is_reserved)
}

pub fn class(word: &str) -> WordClass {
    find(word).map_or(WordClass::Other, |keyword| keyword.class)
}

pub fn starts_statement(word: &str) -> bool {
    class(word) == WordClass::Statement
}

pub fn starts_search(word: &str) -> bool {
    class(word) == WordClass::Search
}

pub fn clause(word: &str) -> Option<ClauseWord> {
    if let WordClass::Clause(clause) = class(word) { Some(clause) } else { None }
}

pub fn joining(word: &str) -> Joining {
    find(word).map_or(Joining::Neither, |keyword| keyword.joining)
}

/// The words whose class passes a test.
pub fn words(wanted: impl Fn(WordClass) -> bool) -> impl Iterator<Item = &'static str> {
    KEYWORDS.iter().filter(move |keyword| wanted(keyword.class)).map(|keyword| keyword.word)
}

const fn word(word: &'static str, class: WordClass, meaning: &'static str) -> Keyword {
    Keyword { word, class, is_reserved: false, joining: Joining::Neither, meaning }
}

impl Keyword {
    const fn reserved(self) -> Self {
        Self { is_reserved: true, ..self }
    }

    const fn joins(self, joining: Joining) -> Self {
        Self { joining, ..self }
    }
}

use ClauseWord::{Cost, Past, Stride, Through, To, Toll, Via, Where};
use Joining::{Before, BeforeClause, Both};
use WordClass::{Clause, Other, Search, Statement};

pub static KEYWORDS: &[Keyword] = &[
    word("print", Statement, "Prints a line, or a field, region or picture.").reserved(),
    word("read", Statement, "Declares names for the next numbers or words of the input.").reserved(),
    word("grid", Statement, "Reads or makes the program's grid.").reserved(),
    word("let", Statement, "Declares a variable with the value that an expression has now.").reserved(),
    word("def", Statement, "Names an expression, which is computed afresh wherever it is used.").reserved(),
    word("for", Statement, "Goes through a range, a list, a text or the cells of a region.").reserved(),
    word("if", Statement, "Chooses between blocks, or with `then` between values.").reserved(),
    word("break", Statement, "Leaves the nearest `repeat` or `for`.").reserved(),
    word("repeat", Statement, "Runs statements in rounds.").reserved(),
    word("step", Statement, "Applies rules to all cells at once. The first rule that matches a cell wins."),
    word("erode", Statement, "Changes the cells of one kind into another where a condition holds.").reserved(),
    word("neighbors", Statement, "Declares the default neighbourhood, or names one.").reserved(),
    word("outside", Statement, "Gives a value to every cell beyond the edge."),
    word("wrap", Statement, "Joins the two ends of an axis."),
    word("require", Statement, "Stops with an input error unless a condition holds."),
    word("slide", Statement, "Moves the values of a region as far as they can go."),
    word("tile", Statement, "Makes the grid into copies of itself along each axis."),
    word("continue", Statement, "Ends this round of the nearest `repeat` or `for`."),
    word("suppose", Statement, "Runs statements, and then puts the grid's values back."),
    word("param", Statement, "Declares a number that `--set NAME=N` may replace."),
    word("solve", Statement, "Declares a field or region whose cells depend on its other cells."),
    word("go", Statement, "In an `explore`, offers a move to the state with some variables changed."),
    word("stretch", Statement, "Repeats each cell along each axis."),
    word("rotate", Statement, "Gives the grid a quarter turn."),
    word("transpose", Statement, "Swaps rows and columns."),
    word("flip", Statement, "Reverses the grid along some axes."),
    word("flood", Search, "The region reached from some cells by moves within a region.").reserved(),
    word("components", Search, "The connected parts of a region, as a list of regions."),
    word("distance", Search, "The fewest moves or the least cost: a field, or with `to` a number. It is `inf` where there is no way."),
    word("bottleneck", Search, "As `distance`, but a way costs its dearest move."),
    word("route", Search, "One cheapest way, with `.found`, `.cost`, `.cells` and `.moves`."),
    word("to", Clause(To), "").reserved().joins(Before),
    word("through", Clause(Through), "The only cells that may be entered.").joins(BeforeClause),
    word("cost", Clause(Cost), "What a move costs: in a `distance`, at the cell that it enters, and in a `go`, as one number. In an `explore` it is also the state's own least cost.").joins(BeforeClause),
    word("toll", Clause(Toll), "What a link adds to the cost of a move. It may use `next` and `move`.").joins(BeforeClause),
    word("via", Clause(Via), "The neighbourhood to use in place of the default.").joins(BeforeClause),
    word("where", Clause(Where), "Keeps the links for which a condition holds. It may use `next` and `move`.").reserved().joins(Before),
    word("stride", Clause(Stride), "Multiplies each offset by a field at the cell that the link leaves.").joins(BeforeClause),
    word("past", Clause(Past), "Where a condition holds of a link, there is also a link one offset further on.").joins(BeforeClause),
    word("move", Other, "The link being judged, in `where`, `past` and `toll`."),
    word("otherwise", Other, "`a otherwise b` is `b` where `a` is `inf`.").reserved().joins(Both),
    word("until", Other, "Repeats until a condition holds, or until a round changes nothing.").reserved().joins(Before),
    word("stable", Other, "`until stable` repeats until a round changes nothing."),
    word("repeated", Other, "`until repeated` repeats until an earlier state comes back."),
    word("times", Other, "`N times` runs exactly `N` rounds."),
    word("filled", Other, "Makes the grid from a value or a list, reading nothing."),
    word("padded", Other, "Adds outside cells to both ends of every axis."),
    word("chars", Other, "The format with one character a cell."),
    word("digits", Other, "The format with one digit a cell."),
    word("numbers", Other, "The format with numbers parted by blanks or commas."),
    word("explore", Other, "Searches over states, cheapest first. It has `.found`, `.cost`, `.path.x`, `.best.x`, `.goals.x` and `.seen.x`."),
    word("growing", Other, "`outside VALUE growing` makes the grid a window on an endless plane."),
    word("as", Other, "Reads the grid in another form: `list`, `rle`, `cells`, `image` or `npy`."),
    word("blank", Other, "`until blank` ends a grid at an empty line."),
    word("word", Other, "`read word w` reads a run of non-blanks as a text."),
    word("line", Other, "`read line s` reads the next line as a text."),
    word("and", Other, "").reserved().joins(Both),
    word("by", Other, "").reserved(),
    word("else", Other, "").reserved().joins(Both),
    word("false", Other, "").reserved(),
    word("from", Other, "").reserved().joins(Before),
    word("in", Other, "").reserved(),
    word("not", Other, "").reserved(),
    word("of", Other, "").reserved(),
    word("or", Other, "").reserved().joins(Both),
    word("then", Other, "").reserved().joins(Both),
    word("true", Other, "").reserved(),
    word("when", Other, "").reserved().joins(Before),
];
