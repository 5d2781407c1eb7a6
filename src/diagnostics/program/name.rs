//! Names that are unknown, repeated or misused: codes E02xx.

use super::{Problem, Site, alternatives, plural};
use crate::diagnostics::Diagnostic;
use crate::span::Span;

/// What a program has declared a name as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Variable,
    Input,
    LoopVariable,
    /// A variable of a search's state.
    State,
    /// Declared by `param`.
    Setting,
    Parameter,
    Kind,
    Definition,
    Function,
    History,
    Neighborhood,
    /// It stands in a statement that does not parse.
    Unknown,
}

impl Role {
    pub fn described(self) -> &'static str {
        match self {
            Self::Variable | Self::Input => "a variable",
            Self::LoopVariable => "a loop's variable",
            Self::Parameter => "a parameter",
            Self::State => "a variable of a search's state",
            Self::Setting => "a `param`",
            Self::Kind => "a kind of cell",
            Self::Definition => "a definition",
            Self::Function => "a definition with parameters",
            Self::History => "a loop's history",
            Self::Neighborhood => "a neighbourhood",
            Self::Unknown => "a name",
        }
    }
}

/// The best guess at why a name is unknown.
pub enum Clue<'a> {
    None,
    Similar(&'a str),
    /// It is another language's word for this.
    Spelling(&'a str),
    /// Nothing is like it, and the program has these kinds.
    Kinds(Vec<&'a str>),
    /// What to write instead of another language's name.
    Advice(&'a str),
    DeclaredLater(Span, Role),
    Ended(Span, Role),
    Recursive,
    /// A loop's variable, used in what the loop goes through.
    InOwnItems(Span),
    /// A name of the same `read`.
    StillReading(Span),
    /// It is a function, with this signature.
    NeedsCall(&'a str),
    NotCallable,
    Assigned,
}

pub enum NameProblem<'a> {
    /// `what` is `name`, `function` or `neighbourhood`.
    Unknown {
        what: &'a str,
        clue: Clue<'a>,
    },
    Redeclared {
        first: Span,
        role: Role,
        first_role: Role,
    },
    /// `None` for a built-in.
    NotAssignable(Option<(Span, Role)>),
    ArgumentCount {
        name: &'a str,
        wanted: usize,
        found: usize,
        signature: &'a str,
        dimensions: Option<usize>,
    },
    UnwantedClause {
        function: &'a str,
        signature: &'a str,
    },
    RepeatedClause {
        first: Span,
    },
    UnknownMember {
        owner: &'a str,
        members: &'a [&'a str],
        similar: Option<&'a str>,
    },
    BareHistory,
    HistoryWithoutPeriod {
        head: Span,
    },
    BreakOutsideLoop,
}

impl Problem for NameProblem<'_> {
    fn word(self, site: Site<'_>) -> Diagnostic {
        let text = site.quoted();
        match self {
            Self::Unknown { what, clue } => unknown(site, what, clue),
            Self::Redeclared { first, role, first_role } => site
                .diagnostic("E0203", format!("`{text}` is already declared"), "declared again here")
                .with_label(first, format!("first declared here, as {}", first_role.described()))
                .with_help(match (role, first_role) {
                    (Role::Variable, Role::Variable | Role::Input) => {
                        format!("to change the variable, leave out `let`: `{text} = ...`")
                    }
                    (Role::Kind, Role::Kind) => format!("give one kind several values with `|`: `{text}: 'a' | 'b'`"),
                    (Role::Input, Role::Variable | Role::Input) => {
                        format!("`read` declares its names; read into a new one, and then assign it: `{text} = ...`")
                    }
                    _ => "choose another name: a name means one thing until the end of its block".to_owned(),
                }),
            Self::NotAssignable(None) => site
                .diagnostic("E0204", format!("`{text}` is built in, and cannot be assigned"), "")
                .with_help(match text {
                    "value" => "change one cell with `value[r, c] = 5`, or many by a rule: `step { cells -> value + 1 }`".to_owned(),
                    _ => format!("declare a variable of your own with `let {text} = ...`"),
                }),
            Self::NotAssignable(Some((declared, role))) => site
                .diagnostic("E0204", format!("`{text}` is {}, and cannot be assigned", role.described()), "")
                .with_label(declared, "declared here")
                .with_help(match role {
                    Role::Kind => format!("cells change by rules, with any region before the arrow: `step {{ touching({text}) -> {text} }}`; or one at a time: `value[r, c] = {text}`"),
                    Role::State => format!("a state changes only by a move: `go {text} = ...`"),
                    Role::Setting => format!("give it another value with `--set {text}=7`, or copy it: `let copy = {text}`"),
                    Role::Definition => "declare it with `let` instead of `def` to make it a variable".to_owned(),
                    _ => format!("only `let` and `read` declare variables; copy it first: `let copy = {text}`"),
                }),
            Self::ArgumentCount { name, wanted, found, signature, dimensions } => {
                let grid =
                    dimensions.map(|count| format!(" in a grid of {}", plural(count, "dimension", "dimensions")));
                let message =
                    format!("`{name}` takes {}{}", plural(wanted, "argument", "arguments"), grid.unwrap_or_default());
                let help = match dimensions {
                    None | Some(2) => format!("it is written `{signature}`"),
                    Some(_) => {
                        format!("give one number for each axis, outermost first; in two dimensions it is `{signature}`")
                    }
                };
                site.diagnostic("E0205", message, format!("{found} given")).with_help(help)
            }
            Self::UnwantedClause { function, signature } => site
                .diagnostic("E0206", format!("`{function}` does not take this clause"), "")
                .with_help(if text.starts_with("where") {
                    format!("it is written `{signature}`; narrow a region with `and`, as in `land and value > 0`")
                } else {
                    format!("it is written `{signature}`")
                }),
            Self::RepeatedClause { first } => site
                .diagnostic("E0206", format!("`{text}` is given twice"), "given again here")
                .with_label(first, "first given here")
                .with_help(match text {
                    "where" | "past" => "join the conditions with `and` or `or`",
                    "to" | "through" => "join the regions in parentheses: `(a or b)`",
                    _ => "keep one of them",
                }),
            Self::UnknownMember { owner, members, similar } => {
                let diagnostic = site.diagnostic("E0207", format!("{owner} has no `.{text}`"), "");
                let members: Vec<String> = members.iter().map(|member| format!("`.{member}`")).collect();
                match similar {
                    Some(similar) => {
                        diagnostic.with_help(format!("did you mean `.{similar}`?")).with_edit(site.span, similar)
                    }
                    None => diagnostic.with_help(format!("use {}", alternatives(&members))),
                }
            }
            Self::BareHistory => site
                .diagnostic("E0207", format!("`{text}` is a loop's history, not a value"), "")
                .with_help(format!("read a part of it: `{text}.rounds`, `.last`, `.time`, `.changes` or `.stable`")),
            Self::HistoryWithoutPeriod { head } => site
                .diagnostic("E0207", "only a loop that runs `until repeated` has a period", "")
                .with_label(head, "this loop has another schedule")
                .with_help("run the loop `until repeated`, or read `.rounds`"),
            Self::BreakOutsideLoop => site.diagnostic("E0208", format!("`{text}` is not inside a loop"), "").with_help(format!(
                "`{text}` belongs to the nearest `repeat` or `for`; to skip the rest of a program, put it under `else`"
            )),
        }
    }
}

fn unknown(site: Site<'_>, what: &str, clue: Clue<'_>) -> Diagnostic {
    let name = site.quoted();
    let unknown = |label: &str| site.diagnostic("E0201", format!("unknown {what} `{name}`"), label);
    let out_of_scope = |message: &str| site.diagnostic("E0202", format!("`{name}` {message}"), "used here");
    match clue {
        Clue::None => unknown("not declared").with_help(match what {
            "function" => "if it is a function of your own, define it first, as in `def double(n) = 2 * n`".to_owned(),
            "neighbourhood" => {
                "use `orthogonal`, `surrounding`, `diagonal`, `knight`, `axial`, or offsets: `[(0, 1), (1, 0)]`"
                    .to_owned()
            }
            _ => format!("if it is a name of your own, declare it first: `let {name} = 0`, or as a kind in the grid's legend"),
        }),
        Clue::Kinds(kinds) => unknown("not declared").with_help(format!(
            "the grid's kinds are {}; a name of your own needs a place in the legend, or a `let {name} = 0` before it",
            kinds.iter().map(|kind| format!("`{kind}`")).collect::<Vec<_>>().join(", ")
        )),
        Clue::Similar(similar) => {
            unknown("not declared").with_help(format!("did you mean `{similar}`?")).with_edit(site.span, similar)
        }
        Clue::Spelling(ours) => unknown("not declared").with_help(format!("write `{ours}`")).with_edit(site.span, ours),
        Clue::Advice(advice) => unknown("not declared").with_help(advice),
        Clue::Assigned => unknown("not declared")
            .with_help(format!("a new variable starts with `let`: `let {name} = ...`"))
            .with_edit(Span::new(site.span.start, site.span.start), "let "),
        Clue::NeedsCall(signature) => site
            .diagnostic("E0201", format!("`{name}` is a function, and needs its arguments"), "")
            .with_help(format!("it is written `{signature}`, with no space before `(`")),
        Clue::NotCallable => site
            .diagnostic("E0201", format!("`{name}` is not a function"), "")
            .with_help(format!("write `{name}` without parentheses; an item or a cell of it is `{name}[...]`")),

        Clue::DeclaredLater(declared, Role::History) => out_of_scope("can be read only after its loop")
            .with_label(declared, "the loop's history")
            .with_help("to number the rounds as they run, use `for round in 1 to inf { ... }`"),
        Clue::DeclaredLater(declared, _) => out_of_scope("is used before it is declared")
            .with_label(declared, "declared here")
            .with_help("a name can be used only after the statement that declares it"),
        Clue::StillReading(declared) => {
            out_of_scope("has not been read yet").with_label(declared, "read here").with_help(format!(
                "a count or a range can use only earlier names; read `{name}` in a statement of its own"
            ))
        }
        Clue::Ended(declared, role) => {
            out_of_scope("is no longer in scope").with_label(declared, "declared here").with_help(match role {
                Role::Kind => "a grid and its kinds live until the end of their block; move this inside it".to_owned(),
                Role::Parameter => "a parameter can be used only in its own definition".to_owned(),
                Role::LoopVariable => {
                    "a loop's variable lives only in its loop; copy it to a variable declared before".to_owned()
                }
                _ => format!("a name lives until the end of its `{{ }}` block; declare `{name}` before the block"),
            })
        }
        Clue::InOwnItems(declared) => out_of_scope("has no value while its items are worked out")
            .with_label(declared, "declared here")
            .with_help(format!("to keep only some of the items, write `if`: `[{name} for {name} in items if {name} > 0]`")),
        Clue::Recursive => out_of_scope("is used in its own definition")
            .with_help("a `def` cannot be recursive; to move on until something stops it, write `let q = p; repeat until wall[q + d] { q += d }`\nfor numbers, use a loop: `let product = 1; for i in 1 to n { product = product * i }`\nfor cells that depend on others, use `solve ways = if at(0, 0) then 1 else neighbors(ways via [up, left])`\nfor what can be reached, use `flood not wall from start`, perhaps with `where next(value) > value`\nto try every way, as in backtracking, use `explore` with what has been chosen so far in its state"),
    }
}
