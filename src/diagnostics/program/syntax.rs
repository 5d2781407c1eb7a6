//! Text that is not gridlang: codes E01xx.

use super::{Problem, Site, alternatives};
use crate::diagnostics::Diagnostic;
use crate::limits::{MAX_CHAIN, MAX_EXPANDED_DEPTH, MAX_EXPANDED_SIZE, MAX_NESTING, MAX_PROGRAM_SIZE};
use crate::number::LARGEST;
use crate::span::Span;

pub enum SyntaxProblem<'a> {
    /// What could have stood here, and the word or sign that marks the construct that it is in.
    Unexpected {
        expected: &'a [&'a str],
        construct: &'a str,
    },
    /// The whole text seems to be a puzzle's input.
    DataAsProgram,
    UnclosedBracket,
    /// A `#` in a legend, which starts a comment.
    UnquotedHash,
    StrayBracket {
        opening: Option<Span>,
    },
    UnclosedQuote(char),
    ForeignQuotes {
        closed: bool,
    },
    NotOneCharacter,
    /// A quote or backslash that needs a backslash before it.
    BareCharacter,
    UnknownEscape,
    LoneBrace,
    NumberTooLarge,
    /// `operand` runs from the search's last operand to the end of the operator's `right` side.
    OperatorAfterSearch {
        search: Span,
        operand: Option<Span>,
        right: Span,
    },
    SearchInSearch,
    /// A search in a call that could take the same clause.
    SharedClause {
        function: &'a str,
        search: Span,
    },
    ProgramTooLarge {
        size: usize,
    },
    TooDeep,
    ChainTooLong,
    ExpansionTooLarge,
    ExpansionTooDeep,
}

const NO_FORMATS: &str = r#"braces take no format: pad with `join([" " for _ in count("{n}") + 1 to 4], "") + "{n}"`
numbers are whole, so for two decimals take `let n = 100 * a / b`, and print `"{n / 100}.{n / 10 % 10}{n % 10}"`"#;

impl Problem for SyntaxProblem<'_> {
    fn word(self, site: Site<'_>) -> Diagnostic {
        let text = site.quoted();
        match self {
            Self::Unexpected { expected, construct } => {
                let found = if text.is_empty() { "the end of the statement".to_owned() } else { format!("`{text}`") };
                let (message, label) = match alternatives(expected) {
                    expected if expected.is_empty() => (format!("{found} cannot stand here"), String::new()),
                    expected => (format!("expected {expected}, found {found}"), format!("expected {expected}")),
                };
                let known = if construct == "\"" && text == ":" { Some(NO_FORMATS) } else { form(construct) };
                site.diagnostic("E0101", message, label).with_help(known.unwrap_or(
                    "a statement starts with a word such as `read`, `grid`, `let` or `print`, or assigns: `total = 0`",
                ))
            }
            Self::DataAsProgram => site
                .diagnostic("E0101", "this looks like a puzzle's input, not a program", "no statement starts like this")
                .with_help(
                    "a program describes its input with `read` and `grid`; `gridlang examples` has some to start from",
                ),
            Self::UnclosedBracket => site
                .diagnostic("E0102", format!("this `{text}` is never closed"), "opened here")
                .with_help(format!("add the `{}` that ends it", closing(text))),
            Self::UnquotedHash => site
                .diagnostic("E0103", "this `#` starts a comment", "the rest of the line is ignored")
                .with_help("a cell's character goes in single quotes: `'#'`")
                .with_edit(site.span, "'#'"),
            Self::StrayBracket { opening: None } => site
                .diagnostic("E0102", format!("this `{text}` closes nothing"), "no bracket is open here")
                .with_help("remove it, or add the bracket that it should close"),
            Self::StrayBracket { opening: Some(opening) } => {
                let open = site.quote(opening);
                site.diagnostic(
                    "E0102",
                    format!("`{open}` is closed by `{text}`"),
                    format!("expected `{}`", closing(open)),
                )
                .with_label(opening, "opened here")
                .with_help(format!("close it with `{}`", closing(open)))
            }
            Self::UnclosedQuote(quote) => {
                let what = if quote == '"' { "text" } else { "character" };
                site.diagnostic(
                    "E0103",
                    format!("this {what} is never closed"),
                    format!("no `{quote}` ends it on this line"),
                )
                .with_help(format!("add the closing `{quote}`; a line end inside quotes is written `\\n`"))
            }
            Self::ForeignQuotes { closed } => {
                let diagnostic =
                    site.diagnostic("E0103", "these quotes are not the straight ones", "curly or slanted quotes");
                let mut inside = site.text().chars();
                let is_text = matches!(inside.next(), Some('“' | '”'));
                if !closed {
                    return diagnostic.with_help("write a character as `'x'` and a text as `\"text\"`");
                }
                inside.next_back();
                let quote = if is_text || inside.clone().count() != 1 { '"' } else { '\'' };
                let fixed = format!("{quote}{}{quote}", inside.as_str());
                let shown = if text == "..." { format!("{quote}...{quote}") } else { fixed.clone() };
                diagnostic.with_help(format!("write `{shown}`")).with_edit(site.span, fixed)
            }
            Self::NotOneCharacter if text == "''" => site
                .diagnostic("E0103", "single quotes hold exactly one character", "no character")
                .with_help("a space is `' '`, and the empty text is `\"\"`"),
            Self::NotOneCharacter
                if site.source[..site.span.start].trim_end().ends_with([':', '|']) && text != "..." =>
            {
                let letters: Vec<String> =
                    text.trim_matches('\'').chars().map(|letter| format!("'{letter}'")).collect();
                site.diagnostic("E0103", "single quotes hold exactly one character", "more than one character")
                    .with_help(format!("write `{}`", letters.join(" | ")))
                    .with_edit(site.span, letters.join(" | "))
            }
            Self::NotOneCharacter => site
                .diagnostic("E0103", "single quotes hold exactly one character", "more than one character")
                .with_help(format!(
                    "a text takes double quotes: `\"{}\"`; in a legend, give several characters as `'a' | 'b'`",
                    text.trim_matches('\'')
                ))
                .with_edit(site.span, format!("\"{}\"", site.text().trim_matches('\''))),
            Self::BareCharacter if text == "'''" => site
                .diagnostic("E0103", "a quote inside quotes needs a backslash", "")
                .with_help("write `'\\''`")
                .with_edit(site.span, "'\\''"),
            Self::BareCharacter => site
                .diagnostic(
                    "E0103",
                    "a backslash inside quotes is written twice",
                    "this backslash escapes the closing quote",
                )
                .with_help("write `'\\\\'`")
                .with_edit(site.span, "'\\\\'"),
            Self::UnknownEscape => site.diagnostic("E0104", format!("unknown escape `{text}`"), "").with_help(
                "the escapes are `\\n`, `\\t`, `\\\"` and `\\\\`, and `\\'` in a character; `char(n)` gives any other",
            ),
            Self::LoneBrace => {
                site.diagnostic("E0104", format!("this `{text}` in a text has no partner"), "").with_help(format!(
                    "`{{x}}` in a text shows the value of `x`; write `{text}{text}` for the brace itself"
                ))
            }
            Self::NumberTooLarge => site
                .diagnostic("E0105", "this number is too large", "")
                .with_help(format!("numbers lie within ±{LARGEST}; `inf` is larger than all of them")),
            Self::OperatorAfterSearch { search, operand, right } => {
                let diagnostic = site
                    .diagnostic(
                        "E0106",
                        format!("a search needs parentheses before `{text}`"),
                        "what does this apply to?",
                    )
                    .with_label(search, "the search");
                let outside = format!("`({}) {text} {}`", site.quote(search), site.quote(right));
                let Some(operand) = operand else {
                    return diagnostic.with_help(format!("write {outside}")).with_wrapping(search, "(", ")");
                };
                let inside =
                    format!("`{}({})`", site.quote(Span::new(search.start, operand.start)), site.quote(operand));
                diagnostic.with_help(format!(
                    "for the search's result, write {outside}\nfor its last operand, write {inside}"
                ))
            }
            Self::SearchInSearch => site
                .diagnostic("E0106", "a search inside another search needs parentheses", "")
                .with_help(format!("write `({text})`, so that it is clear which search each clause belongs to")),
            Self::SharedClause { function, search } => site
                .diagnostic("E0106", format!("this clause could belong to the search or to `{function}`"), "")
                .with_help(format!(
                    "put the search in parentheses, with the clause inside or outside them: `{function}(({}))`",
                    site.quote(search)
                )),
            Self::ProgramTooLarge { size } => site
                .diagnostic(
                    "E0110",
                    format!("the program has {size} bytes, and the limit is {MAX_PROGRAM_SIZE}"),
                    "the limit is here",
                )
                .with_help("put data in the input and `read` it; if this file is the input, name the program first"),
            Self::TooDeep => site
                .diagnostic("E0111", format!("this is nested more than {MAX_NESTING} levels deep"), "")
                .with_help("name the inner parts with `let` or `def`"),
            Self::ChainTooLong => site
                .diagnostic("E0112", format!("this chain is more than {MAX_CHAIN} steps long"), "")
                .with_help("split it with `let`, or put the items in a list: `sum([a, b, c])`, `answers[i]`"),
            Self::ExpansionTooLarge => site
                .diagnostic(
                    "E0113",
                    format!("the definitions expand to more than {MAX_EXPANDED_SIZE} parts"),
                    "the limit is reached here",
                )
                .with_help("a `def` is written out again at each use; store results with `let`, or use a loop"),
            Self::ExpansionTooDeep => site
                .diagnostic(
                    "E0113",
                    format!("this expands to more than {MAX_EXPANDED_DEPTH} levels"),
                    "the limit is reached here",
                )
                .with_help("a `def` is written out again at each use; store results with `let`, or use a loop"),
        }
    }
}

fn closing(opening: &str) -> char {
    match opening {
        "(" => ')',
        "[" => ']',
        _ => '}',
    }
}

/// How a construct is written.
pub fn form(construct: &str) -> Option<&'static str> {
    Some(match construct {
        "read" => {
            "it is written `read a, b`, `read n in 1 to 100`, `read x[n], y[n]`, `read word w`, `read line s` or `read \"p={x},{y}\"`"
        }
        "grid" => {
            "it is written `grid rows by cols { wall: '#', open: '.' }`\n`of chars`, `of digits` or `of numbers` may come before the legend, and `filled open` after it, if the input holds no grid"
        }
        "neighbors" => "it is written `neighbors surrounding`, `neighbors 8` or `neighbors forward = [(0, 1), (1, 0)]`",
        "outside" => {
            "it is written `outside open`, `outside 0 padded 2` or `outside open growing`, on the line after `grid`"
        }
        "wrap" => "it is written `wrap` for every axis, or `wrap col` or `wrap row` for one, on the line after `grid`",
        "require" => "it is written `require n > 0` or `require count(start) == 1, \"one start\"`",
        "let" => "it is written `let total = 0`, or `let r, c = point(start)`",
        "def" => "it is written `def inner = wall and not border` or `def double(n) = 2 * n`",
        "for" => "it is written `for i in 1 to 9 { print i }`, or with a list or a region after `in`",
        "if" => "it is written `if n > 0 { print n } else { print -1 }`",
        "then" => "a choice between values is written `if n > 0 then n else -1`",
        "print" => "it is written `print count(wall), height`",
        "break" => "`break` stands alone; with a condition it is `if n == 0 { break }`",
        "repeat" => "it is written `repeat 3 times { ... }`, `repeat until n == 0 { ... }` or `repeat { ... }`",
        "step" => {
            "it is written `step { wall -> open when touching(open) }`, with `3 times` or `until stable` before the braces to repeat it"
        }
        "->" => "a rule is written `wall -> open`, `cells -> value + 1` or `wall -> open when neighbors(wall) < 2`",
        "erode" => {
            "it is written `erode wall to open when touching(open)`, with `until stable` or `, 3 times` after it to repeat it"
        }
        "+" => "an operator needs a value on each side",
        "(" => {
            "brackets hold values parted by commas, or a list builder such as `[count(p) for p in parts if count(p) > 1]`"
        }
        "slide" => "it is written `slide ball by down through open`",
        "tile" => "it is written `tile 2 by 3`",
        "stretch" => "it is written `stretch 1 by 2`",
        "rotate" => "it is written `rotate right` or `rotate left`, as a statement of its own",
        "flip" => "it is written `flip row` or `flip col`",
        "transpose" => "it is written `transpose`, as a statement of its own",
        "continue" => "`continue` stands alone; with a condition it is `if n == 0 { continue }`",
        "suppose" => "it is written `suppose { value[p] = wall; print count(components of open) }`",
        "param" => "it is written `param size = 71`",
        "solve" => {
            "it is written `solve ways = if at(0, 0) then 1 else neighbors(ways via [up, left])`, for every cell at once\n`neighbors` adds up, `neighbors.min` and `neighbors.max` pick, and `peek(ways, up)` reads one cell"
        }
        "explore" => "it is written `let trip = explore p = (0, 0) until goal[p] { for q in around(p) { go p = q } }`",
        "go" => "it is written `go p = q, keys += 1 when open[q] cost 2`, and each part may be left out",
        "components" => {
            "it is written `components of wall`, and may go on with `via surrounding` and `where next(value) == value`"
        }
        "flood" => {
            "it is written `flood open from border`, and may go on with `via surrounding` and `where next(value) <= value`"
        }
        "distance" | "bottleneck" | "route" => {
            "it is written as in `distance from start to goal through not wall`, and may go on with `cost value`, `via surrounding` and `where next(value) <= value + 1`"
        }
        "\"" => "braces in a text hold one value, as in `\"Case {i}\"`; write `{{` and `}}` for the braces themselves",
        _ => return None,
    })
}
