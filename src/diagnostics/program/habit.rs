//! Known ways to miswrite a statement: habits from other languages, and slips that newcomers make.

use super::{Problem, Site, form};
use crate::diagnostics::Diagnostic;
use crate::span::Span;

#[derive(Clone, Copy)]
pub enum Habit<'a> {
    /// A sign or word that gridlang spells so.
    Spelling(&'a str),
    Misspelt(&'a str),
    /// A sign or word that has no counterpart, or none that is certain.
    Foreign,
    LineComment,
    BlockComment,
    /// `x += 1` and `x++`, with the variable and the operator.
    Update {
        name: Span,
        operator: char,
        operand: Option<Span>,
    },
    OddCharacter(Option<&'a str>),
    OddNumber,
    Fraction,
    ColonBlock,
    MissingBlock,
    TypedDeclaration,
    TypeAnnotation,
    TypeInRead,
    /// The `=` or `:` after this word of a declaration.
    DeclarationWithSign(&'a str),
    SeveralVariables,
    MissingValue,
    CountingFor,
    FunctionBody,
    NoParameters,
    Ternary,
    MissingElse,
    AssignmentAsTest,
    Membership,
    Slice,

    Braces,
    NamedArgument,
    /// `end=` in a `print`.
    LineWithoutEnd,
    TextPrefix,
    BareRange,
    PrintCall {
        closing: Span,
    },
    MissingComma,
    MissingTimes,
    LateSchedule,
    ErodeCount,
    BareExpression,
    CellAssignment,
    GridAsValue,
    SizeSeparator,
    LegendBrackets,
    LegendEntry,
    DefaultKind,
    TextAsCharacter,
    RuleOutsideStep,
    StatementInStep,
    DefaultRule,
    CommaBetweenRules,
    Reserved,
    SpaceBeforeBracket,
    CallWithoutParentheses(&'a str),
    /// `if` or `not` as the operand of an operator that binds tighter.
    LooseOperand,
    SearchAsCall(&'a str),
    CompoundOperand(Span),
    NestedSearch,
    /// A word that is no clause of this search.
    UnknownClause(&'a str),
    /// `number of` and its like.
    CountInWords,
    Preposition,
    /// The line end before the token, which ended the statement too early.
    EarlyLineEnd(Span),
}

const SLIP: &str = "E0101";
const SEARCH: &str = "E0106";
const FOREIGN: &str = "E0107";

impl Problem for Habit<'_> {
    fn word(self, site: Site<'_>) -> Diagnostic {
        let text = site.quoted();
        let say = |code, message: &str, help: &str| site.diagnostic(code, message, "").with_help(help);
        let replace = |code, message: &str, help: &str, new: &str| say(code, message, help).with_edit(site.span, new);
        match self {
            Self::Spelling(ours) => {
                let spaced = |neighbor: Option<char>| {
                    let touches = neighbor.is_some_and(|neighbor| !neighbor.is_whitespace() && neighbor != '(');
                    if touches && ours.starts_with(char::is_alphabetic) { " " } else { "" }
                };
                let (before, after) =
                    (site.source[..site.span.start].chars().next_back(), site.source[site.span.end..].chars().next());
                let new = format!("{}{ours}{}", spaced(before), spaced(after));
                replace(FOREIGN, &format!("`{text}` is written `{ours}` here"), &format!("write `{ours}`"), &new)
            }
            Self::Misspelt(word) => {
                replace(SLIP, &format!("unknown word `{text}`"), &format!("did you mean `{word}`?"), word)
            }
            Self::Foreign => say(FOREIGN, &format!("gridlang has no `{text}`"), instead_of(text)),
            Self::LineComment => {
                replace(FOREIGN, &format!("a comment starts with `#`, not `{text}`"), "write `#`", "#")
            }
            Self::BlockComment => {
                say(FOREIGN, "gridlang has no block comments", "start each line of the comment with `#`")
            }
            Self::Update { name, operator, operand } => {
                let name = site.quote(name);
                let amount =
                    operand.map_or_else(|| "1".to_owned(), |operand| super::types::operand(site.quote(operand)));
                let diagnostic = say(
                    FOREIGN,
                    &format!("gridlang has no `{text}`"),
                    &format!("write `{name} = {name} {operator} {amount}`"),
                );
                if name == "..." || amount == "..." {
                    return diagnostic;
                }
                let start = site.source[..site.span.start].trim_end().len();
                diagnostic.with_edit(
                    Span::new(start, operand.unwrap_or(site.span).end),
                    format!(" = {name} {operator} {amount}"),
                )
            }
            Self::OddCharacter(plain) => {
                let message =
                    format!("the character U+{:04X} cannot stand here", text.chars().next().map_or(0, u32::from));
                match plain {
                    Some(" ") => replace(SLIP, &message, "it only looks like a space; type a plain one", " "),
                    Some(plain) => replace(SLIP, &message, &format!("write `{plain}`"), plain),
                    None => say(SLIP, &message, "remove it; as a cell's value or in a text it needs quotes"),
                }
            }
            Self::OddNumber => say("E0105", &format!("`{text}` is not a number"), odd_number(text).as_str()),
            Self::Fraction => {
                say("E0105", "numbers are whole", "scale the values up to whole numbers; `/` rounds down")
            }
            Self::ColonBlock => say(
                FOREIGN,
                "a block goes in `{ }`, not after `:`",
                "write `{` here and `}` after the block's last line; indentation has no meaning",
            ),
            Self::MissingBlock => {
                say(SLIP, "a block in `{ }` must follow here", "even one statement needs braces: `if n == 0 { break }`")
            }
            Self::TypedDeclaration => replace(
                FOREIGN,
                &format!("a variable is declared with `let`, not `{text}`"),
                "it is written `let total = 0`: the type comes from the value, and any variable can be assigned",
                "let",
            ),
            Self::TypeAnnotation => {
                say(FOREIGN, "types are never written", "leave it out: the type comes from the value")
            }
            Self::TypeInRead => {
                say(FOREIGN, "types are never written", "`read n` takes a whole number, and `read word w` a text")
            }
            Self::DeclarationWithSign(word) => {
                say(SLIP, &format!("`{word}` takes no `{text}` after it"), form(word).unwrap_or_default())
            }
            Self::SeveralVariables => say(
                FOREIGN,
                "a statement sets one variable",
                "give each its own statement, parted by `;`: `a = 1; b = 2`; to take several numbers from the input, write `read a, b`",
            ),
            Self::MissingValue => say(
                SLIP,
                &format!("`{text}` needs a first value"),
                &format!("write `let {text} = 0`, or take it from the input with `read {text}`"),
            ),
            Self::CountingFor => say(
                FOREIGN,
                "`for` takes a name, `in`, and the items",
                "write `for i in 0 to n - 1 { ... }`, with both ends included\nfor cells, write `for r, c in points(cells)`",
            ),
            Self::FunctionBody => say(
                FOREIGN,
                "a definition is `=` and one expression",
                "write `def size(n) = if n > 0 then n else -n`, with no block and no `return`; in place of a loop, use `any(...)`, `all(...)` or `sum(... for x in items)`\nsteps that need variables or `repeat` go where the call would be\nit cannot call itself: what can be reached is `flood open from start`, and a table of cells is `solve best = if at(0, 0) then value else value + neighbors.min(best via [up, left])`, read as `best[r, c]`",
            ),
            Self::NoParameters => replace(
                FOREIGN,
                "a definition without parameters has no parentheses",
                "leave them out, here and where it is used",
                "",
            ),
            Self::Ternary => {
                say(FOREIGN, "a choice between values starts with `if`", "it is written `if n > 0 then n else -1`")
            }
            Self::MissingElse => {
                say(SLIP, "this `if` gives a value, so it needs an `else`", "it is written `if n > 0 then n else -1`")
            }
            Self::AssignmentAsTest => replace(SLIP, "`=` assigns; comparing is `==`", "write `==`", "=="),
            Self::Membership => say(
                FOREIGN,
                "`in` does not test membership",
                "for a list write `has([2, 3], n)`; for a cell, `wall[p]`; for two regions, `wall and border`",
            ),
            Self::Slice => say(
                FOREIGN,
                "gridlang has no slices",
                "for a list write `take(items, 3)`, `drop(items, 1)` or `reverse(items)`; for cells, `sum(value in box(0, 0, 2, 2))`, with both corners included, `values(value in row == 0)` or `print crop(box(0, 0, 2, 2))`",
            ),

            Self::Braces => say(
                FOREIGN,
                "gridlang has no sets or dictionaries",
                "a list is written `[a, b]` and keeps repeats, which `distinct(items)` drops; to count by key, use a list of zeros: `let counts = [0 for _ in 0 to 255]`\nto look up by a character, write `[10, 20][find(\"ab\", c)]`; `direction(c)` knows `U D L R`, `N S W E` and `^ v < >`\na number for each cell is a field, `let steps = 0 * value; steps[p] = 1`, and a set of cells a region: `let seen = not cells; seen[p] = true`",
            ),
            Self::NamedArgument => say(
                FOREIGN,
                "arguments have no names",
                "give them in order, and in place of a `key` list what is compared: `max(count(part) for part in parts)`, or `sort([(sum(items[i]), i) for i in indices(items)])`\nin place of a `default`, add an item: `max(items + [0])`\nto compare, write `==`; to print on one line, write `print a, b` or print a list",
            ),
            Self::LineWithoutEnd => say(
                FOREIGN,
                "`print` always ends the line",
                "put the line together first: `let line = \"\"` before the loop, `line += \"{n} \"` or `line += char(c)` in it, and `print line` after it",
            ),
            Self::TextPrefix => replace(
                FOREIGN,
                &format!("a text needs no `{text}` before it"),
                "every text can hold values in braces: `\"Case {i}\"`",
                "",
            ),
            Self::BareRange => {
                say(SLIP, "a range stands only after `for ... in`", "as a list it is `[i for i in 1 to 9]`")
            }
            Self::PrintCall { closing } => replace(
                FOREIGN,
                "`print` is a statement, not a call",
                "leave out the parentheses: `print a, b`, or `print` alone for an empty line",
                " ",
            )
            .with_edit(closing, ""),
            Self::MissingComma => {
                let end = site.source[..site.span.start].trim_end().len();
                let diagnostic =
                    say(SLIP, &format!("a comma is missing before `{text}`"), "part the items with commas");
                // The comma would fall into a comment that ends the line before.
                let line = &site.source[site.source[..end].rfind(['\n', '\r']).unwrap_or(0)..end];
                if line.contains(" #") { diagnostic } else { diagnostic.with_edit(Span::new(end, end), ",") }
            }
            Self::MissingTimes => {
                say(SLIP, "a count of rounds needs `times` after it", &format!("write `{text} times`"))
                    .with_edit(Span::new(site.span.end, site.span.end), " times")
            }
            Self::LateSchedule => say(
                SLIP,
                "the schedule goes before the braces",
                "write `step until stable { ... }` or `repeat 3 times { ... }`",
            ),
            Self::ErodeCount => say(
                SLIP,
                "a comma must part the condition from the count",
                "write `erode wall to open when touching(open), 3 times`",
            ),
            Self::BareExpression => say(
                SLIP,
                "a value alone is not a statement",
                &format!("show it with `print {text}`, or keep it with `let x = {text}`"),
            ),
            Self::CellAssignment => say(
                FOREIGN,
                "the cells' values are `value`, not `grid`",
                "put `value` for `grid`, as in `value[r, c] = wall` or `value[p] = wall`\nthat `p` is a point, as from `for p in points(open)`; a whole region changes by a rule, `step { open -> wall }`\nto write characters that the legend lacks, read the grid `of chars`",
            ),
            Self::GridAsValue => say(
                FOREIGN,
                "`grid` is a statement, not a variable",
                "write `grid rows by cols { wall: '#', open: '.' }` to read it; its cells are then `value[r, c]`",
            ),
            Self::SizeSeparator => {
                let span = Span::new(
                    site.source[..site.span.start].trim_end().len(),
                    site.source.len() - site.source[site.span.end..].trim_start().len(),
                );
                say(SLIP, "a grid's sizes are joined by `by`", "write `grid rows by cols`").with_edit(span, " by ")
            }
            Self::LegendBrackets => {
                say(SLIP, "a legend goes in `{ }`", "write `grid rows by cols { wall: '#', open: '.' }`")
            }
            Self::LegendEntry => say(
                SLIP,
                "a legend gives a name, `:`, and characters or numbers",
                "write `{ wall: '#', open: '.' | 'S', key: 'a' to 'z' }`; values cannot be computed\na grid of plain numbers needs no legend: write `of numbers` or `of digits`, and read them as `value`",
            ),
            Self::DefaultKind => say(
                SLIP,
                "a legend has no entry for all other values",
                "allow other values with `of`, as in `of chars { wall: '#' }`, and name them with `def open = not wall`",
            ),
            Self::TextAsCharacter => {
                let character = text.replace('"', "'").replace("'''", "'\\''");
                replace(SLIP, "a cell's character takes single quotes", &format!("write `{character}`"), &character)
            }
            Self::RuleOutsideStep => say(
                SLIP,
                "a rule stands only inside `step { }`",
                "write `step { wall -> open }`; it takes a schedule as `repeat` does",
            ),
            Self::StatementInStep => say(
                SLIP,
                "`step { }` holds only rules",
                "a rule is `wall -> open when touching(open)`; for statements, write `repeat { step { ... }; print ... }`",
            ),
            Self::DefaultRule => say(
                SLIP,
                &format!("a rule cannot start with `{text}`"),
                "end with the rule `cells -> open`: it takes the cells that no rule before it matched",
            ),
            Self::CommaBetweenRules => {
                replace(SLIP, "rules are parted by line ends or `;`", "write `;`, or nothing at the end of a line", ";")
            }
            Self::Reserved => say(
                "E0108",
                &format!("`{text}` is a reserved word, and cannot be a name"),
                &format!("choose another name, such as `{text}_`"),
            ),
            Self::SpaceBeforeBracket => {
                replace(SLIP, "a call's `(` and an index's `[` follow without a space", "remove the space", "")
            }
            Self::CallWithoutParentheses("neighbors") => say(
                SLIP,
                "`neighbors` needs its argument in parentheses",
                "`neighbors(wall)` counts or adds up, for every cell at once, and `neighbors.max(value)` finds the greatest; a test of each one goes inside: `neighbors(cells where next(value) < value)`\nthe points next to one point are `around(p)`",
            ),
            Self::CallWithoutParentheses(name) => {
                say(SLIP, &format!("`{name}` needs its argument in parentheses"), &format!("write `{name}(...)`"))
            }
            Self::LooseOperand => say(
                SLIP,
                &format!("`{text}` needs parentheses here"),
                if text == "if" {
                    "it is written `1 + (if n > 0 then n else 0)`"
                } else {
                    "it is written `wall == (not open)`"
                },
            ),
            Self::SearchAsCall(form) => say(
                SEARCH,
                &format!("`{text}` is a search, which is written with words"),
                &format!("it is written `{form}`"),
            ),
            Self::CompoundOperand(operand) => say(
                SEARCH,
                "an operand of a search needs parentheses if it has an operator",
                &format!("write `({})`", site.quote(operand)),
            )
            .with_wrapping(operand, "(", ")"),
            Self::NestedSearch => say(
                SEARCH,
                "a search inside another search needs parentheses",
                "write it as in `components of (flood open from border)`",
            ),
            Self::UnknownClause(search) => {
                let tip = match text {
                    "with" | "using" | "including" => "\nto move diagonally too, write `via surrounding`",
                    "to" => {
                        "\nto ask whether a cell can be reached, write `(distance from start to goal through not wall) < inf`"
                    }
                    _ if matches!(search, "flood" | "components") => {
                        "\nits region alone says which cells may be entered"
                    }
                    "avoiding" | "without" | "except" | "around" => {
                        "\nto keep out of a region, write `through not wall`"
                    }
                    _ => "",
                };
                let help = format!("{}{tip}", form(search).unwrap_or_default());
                say(SEARCH, &format!("`{search}` has no clause `{text}`"), &help)
            }
            Self::Preposition => say(
                SLIP,
                &format!("`{text}` does not join two values"),
                "join regions with `and`: `land and border`, `land and not border`, `land and touching(sea)`",
            ),
            Self::CountInWords => say(
                SLIP,
                "counting is a call",
                "write `count(...)`, which gives the cells of a region or the items of a list",
            ),
            Self::EarlyLineEnd(gap) => {
                let help = match text {
                    "{" => "put the `{` at the end of the line before".to_owned(),
                    _ if text.starts_with(char::is_alphabetic) => {
                        "join the lines, or put the whole search in parentheses".to_owned()
                    }
                    _ => format!(
                        "put the `{text}` at the end of the line before, or the whole expression in parentheses"
                    ),
                };
                let diagnostic =
                    say("E0109", &format!("the statement ended with the line before this `{text}`"), &help);
                if site.source[gap.range()].trim().is_empty() { diagnostic.with_edit(gap, " ") } else { diagnostic }
            }
        }
    }
}

fn odd_number(text: &str) -> String {
    let digits = text.find(|character: char| !character.is_ascii_digit()).unwrap_or(text.len());
    match text.split_at(digits) {
        (factor, rest) if rest.strip_prefix(['e', 'E']).is_some_and(|power| power.parse::<u8>().is_ok()) => {
            let factor = if factor == "1" { String::new() } else { format!("{factor} * ") };
            format!("write `{factor}10 ** {}`", &rest[1..])
        }
        ("0", rest) if rest.starts_with(['x', 'b', 'o']) => "numbers are written in decimal".to_owned(),
        (rows, rest) if rest.strip_prefix('x').is_some_and(|cols| cols.parse::<u32>().is_ok()) => {
            format!("write `{rows} by {}`", &rest[1..])
        }
        (_, rest) if rest.starts_with('_') => "`_` may stand only between two digits".to_owned(),
        (number, "L" | "LL" | "ll" | "u" | "ULL" | "i64") => format!("every number has 64 bits; write `{number}`"),
        (number, rest) => format!("a name cannot start with a digit; for a product write `{number} * {rest}`"),
    }
}

/// What gridlang offers in place of another language's word or sign.
fn instead_of(foreign: &str) -> &'static str {
    match foreign {
        "while" | "do" | "loop" => {
            "write `repeat until n == 0 { ... }`, with the condition that ends it, or `repeat { ... }` with `break`"
        }
        "forever" => "write `until stable` to go on until nothing changes, or `repeat { ... }` with `break`",
        _ if foreign.starts_with("shortest") => {
            "write `distance from start to goal through not wall`, or `route` for the way itself"
        }
        _ if foreign.ends_with("component") => "its size is `max(count(p) for p in components of wall)`",
        "no" => "to ask whether a region is empty, write `not any(wall)`",

        "exit" | "quit" => "a program ends only at its end: put the rest under `else`, and leave a loop with `break`",
        "return" => {
            "`print` the answer; a `def` is one expression, such as `if n > 0 then n else -n`; `break` leaves a loop, and an `explore` ends at its `until`"
        }
        "pass" | "end" | "endif" | "done" => "a block is `{ ... }`, and may be empty",
        "import" | "using" | "use" | "include" => "leave it out: every built-in is always there",
        "lambda" => {
            "write the expression in a list builder, as in `max(count(part) for part in parts)`, or name it: `def double(n) = 2 * n`"
        }
        "fn" | "func" | "function" | "void" => "write `def double(n) = 2 * n`",
        "class" | "struct" | "main" => "a program is just its statements, run from the top",
        "switch" | "match" => "write `if ... { } else if ... { } else { }`",
        "cin" | "scanf" | "input" => "write `read a, b` for numbers, and `grid rows by cols` for a grid",
        "cout" | "printf" | "println" | "puts" | "echo" | "console" | "System" => {
            "write `print a, b`, or `print \"Case {i}: {answer}\"`"
        }
        "//" => "`/` already rounds down; a comment starts with `#`",

        "\\" => "a line goes on by itself after an operator or a comma, and inside parentheses",
        _ => "for one or the other but not both, write `a != b`",
    }
}
