//! What each keyword means, for `gridlang explain` and for editors.

use super::form;

/// The words that have a meaning in some place, with it.
pub const KEYWORDS: &[(&str, &str)] = &[
    ("read", "Declares names for the next numbers or words of the input."),
    ("grid", "Reads or makes the program's grid."),
    ("neighbors", "Declares the default neighbourhood, or names one."),
    ("outside", "Gives a value to every cell beyond the edge."),
    ("wrap", "Joins the two ends of an axis."),
    ("require", "Stops with an input error unless a condition holds."),
    ("let", "Declares a variable with the value that an expression has now."),
    ("def", "Names an expression, which is computed afresh wherever it is used."),
    ("print", "Prints a line, or a field, region or picture."),
    ("for", "Goes through a range, a list, a text or the cells of a region."),
    ("if", "Chooses between blocks, or with `then` between values."),
    ("break", "Leaves the nearest `repeat` or `for`."),
    ("repeat", "Runs statements in rounds."),
    ("step", "Applies rules to all cells at once. The first rule that matches a cell wins."),
    ("erode", "Changes the cells of one kind into another where a condition holds."),
    ("slide", "Moves the values of a region as far as they can go."),
    ("tile", "Makes the grid into copies of itself along each axis."),
    ("components", "The connected parts of a region, as a list of regions."),
    ("flood", "The region reached from some cells by moves within a region."),
    (
        "distance",
        "The fewest moves or the least cost: a field, or with `to` a number. It is `inf` where there is no way.",
    ),
    ("bottleneck", "As `distance`, but a way costs its dearest move."),
    ("route", "One cheapest way, with `.found`, `.cost`, `.cells` and `.moves`."),
    ("through", "The only cells that may be entered."),
    ("cost", "What a move costs, at the cell that it enters."),
    ("toll", "What a link adds to the cost of a move. It may use `next` and `move`."),
    ("via", "The neighbourhood to use in place of the default."),
    ("where", "Keeps the links for which a condition holds. It may use `next` and `move`."),
    ("stride", "Multiplies each offset by a field at the cell that the link leaves."),
    ("past", "Where a condition holds of a link, there is also a link one offset further on."),
    ("move", "The link being judged, in `where`, `past` and `toll`."),
    ("otherwise", "`a otherwise b` is `b` where `a` is `inf`."),
    ("until", "Repeats until a condition holds, or until a round changes nothing."),
    ("stable", "`until stable` repeats until a round changes nothing."),
    ("repeated", "`until repeated` repeats until an earlier state comes back."),
    ("times", "`N times` runs exactly `N` rounds."),
    ("filled", "Makes the grid from a value or a list, reading nothing."),
    ("padded", "Adds outside cells to both ends of every axis."),
    ("chars", "The format with one character a cell."),
    ("digits", "The format with one digit a cell."),
    ("numbers", "The format with numbers parted by blanks or commas."),
];

/// The word's meaning, and how its construct is written.
pub fn keyword(word: &str) -> Option<String> {
    let (_, description) = KEYWORDS.iter().find(|&&(known, _)| known == word)?;
    Some(match form(word).and_then(|form| form.strip_prefix("it")) {
        Some(form) => format!("{description}\n\nIt{}.", form.replace('\n', "; ")),
        None => (*description).to_owned(),
    })
}
