//! Values of the wrong type: codes E03xx.

use super::{Problem, Site};
use crate::diagnostics::Diagnostic;
use crate::ir::{Item, Type};
use crate::span::Span;

#[derive(Clone, Copy)]
pub enum Wanted {
    Exactly(Type),
    /// A number or a field.
    Numeric,
    /// A truth or a region.
    Logical,
    Described(&'static str),
}

pub enum TypeProblem<'a> {
    /// `user` is the word or sign that needs the value, or a phrase with a space in it.
    Mismatch {
        user: &'a str,
        wanted: Wanted,
        found: Type,
    },
    /// Two values that must be alike: the sides of `if`, of a comparison or of `+`, or a list's items.
    Unlike {
        user: &'a str,
        other: Span,
        other_type: Type,
        found: Type,
    },
    /// `+`, `-` or `*` between two regions, and the words that do that to sets.
    RegionArithmetic {
        sign: &'a str,
        words: &'a str,
        operands: [Span; 2],
    },
    ChangesType {
        declared: Span,
        kept: Type,
        found: Type,
    },
    NotStorable(Type),
    NotListable(Type),
    NotPrintable(Type),
    PrintedWithOthers(Type),
    NoMembers {
        target: Span,
        found: Type,
        function: Option<&'a str>,
    },
    PaintNeedsBuilder,
}

pub fn described(value_type: Type) -> &'static str {
    match value_type {
        Type::Number => "a number",
        Type::Truth => "a truth",
        Type::Field => "a field",
        Type::Region => "a region",
        Type::Text => "a text",
        Type::Picture => "a picture",
        Type::Route => "a route",
        Type::Links => "a set of links",
        Type::List(Item::NUMBER) => "a list of numbers",
        Type::List(Item::TRUTH) => "a list of truths",
        Type::List(Item::TEXT) => "a list of texts",
        Type::List(Item::REGION) => "a list of regions",
        Type::List(Item::FIELD) => "a list of fields",
        Type::List(item) if matches!(item.value_type(), Type::Point(_)) => "a list of points",
        Type::List(_) => "a list of lists",
        Type::Point(2) => "a point",
        Type::Point(3) => "a point of three parts",
        Type::Point(4) => "a point of four parts",
        Type::Point(_) => "a point of five parts or more",
        Type::Exploration(_) => "a search",
    }
}

pub fn label(found: Type) -> String {
    if let Type::Point(parts) = found.element() {
        return format!("this is {} of {parts} parts", if found.depth() > 0 { "a list, of points" } else { "a point" });
    }
    let gloss = match found {
        Type::Field => ": a number in every cell",
        Type::Region => ": a set of cells",
        _ => "",
    };
    format!("this is {}{gloss}", described(found))
}

impl Problem for TypeProblem<'_> {
    fn word(self, site: Site<'_>) -> Diagnostic {
        let text = site.quoted();
        match self {
            Self::Mismatch { user, wanted, found } => {
                let needed = match wanted {
                    Wanted::Exactly(wanted) => described(wanted),
                    Wanted::Numeric => "a number or a field",
                    Wanted::Logical => "a truth or a region",
                    Wanted::Described(words) => words,
                };
                let subject = if user.contains(' ') { user.to_owned() } else { format!("`{user}`") };
                site.diagnostic("E0301", format!("{subject} needs {needed}, not {}", described(found)), label(found))
                    .with_help(conversion(text, user, wanted, found).unwrap_or_else(|| format!("give it {needed}")))
            }
            Self::Unlike { user, other, other_type, found } => {
                let (left, right) = (described(other_type), described(found));
                let message = match user {
                    "if" => format!("one side of this `if` is {left} and the other is {right}"),
                    "[" => format!("a list cannot hold both {left} and {right}"),
                    "+" => format!("`+` cannot join {left} and {right}"),
                    _ => format!("`{user}` cannot compare {left} with {right}"),
                };
                let help = reconciliation(user, (site.quote(other), other_type), (text, found));
                site.diagnostic("E0302", message, label(found)).with_label(other, label(other_type)).with_help(help)
            }
            Self::RegionArithmetic { sign, words, operands } => {
                let [left, right] = operands.map(|span| site.quote(span));
                site.diagnostic("E0301", format!("`{sign}` needs numbers or fields, not regions"), "both sides are sets of cells")
                    .with_help(format!(
                        "for a set of cells, write `{} {words} {}`\nfor a number, write `count({left}) {sign} count({right})`",
                        operand(left),
                        operand(right)
                    ))
            }
            Self::ChangesType { declared, kept, found } => {
                let name = site.quote(declared);
                let help = match (kept, found) {
                    (Type::Number, Type::Field) => format!(
                        "start it as a field, as in `let {name} = 0 * value`, or reduce this with `sum` or `max`"
                    ),
                    (Type::Truth, Type::Region) => {
                        format!("start it as a region, as in `let {name} = not cells`, or ask `any({text})`")
                    }
                    (Type::List(_), Type::Number | Type::Truth | Type::Text | Type::Region) => {
                        format!("to add an item, write `{name} += [{text}]`")
                    }
                    (Type::Text, Type::Number) => format!(
                        "for its digits, write `\"{{{text}}}\"`; for the character with this code, `char({text})`"
                    ),
                    (Type::Number, Type::Point(_)) => format!("start it as a point, as in `let {name} = (-1, -1)`"),
                    (Type::Number, Type::Text) => format!("start it as a text, as in `let {name} = \"\"`"),
                    _ => "a variable keeps the type of its first value; declare another one with `let`".to_owned(),
                };
                site.diagnostic(
                    "E0303",
                    format!("`{name}` holds {}, not {}", described(kept), described(found)),
                    label(found),
                )
                .with_label(declared, format!("declared here as {}", described(kept)))
                .with_help(help)
            }
            Self::NotStorable(found) => site
                .diagnostic("E0304", format!("a variable cannot hold {}", described(found)), label(found))
                .with_help("a picture can only be printed; to keep the cells' values as they are now, store `value`"),
            Self::NotListable(found) => site
                .diagnostic("E0304", format!("a list cannot hold {}", described(found)), label(found))
                .with_help(match found {
                    Type::List(_) => "lists nest at most 16 deep",
                    Type::Route | Type::Exploration(_) => "list one of its members, such as `.cost`",
                    _ => "a list holds numbers, truths, texts, points, regions, fields or lists",
                }),
            Self::NotPrintable(found) => site
                .diagnostic("E0305", format!("{} cannot be shown as text", described(found)), label(found))
                .with_help(match found {
                    Type::Route => "show one of its members: `.found`, `.cost` or `.moves`".to_owned(),
                    Type::Exploration(_) => format!("show one of its members: `{text}.found` or `{text}.cost`"),
                    Type::List(_) => format!(
                        "show how many there are with `count({text})`, or each in turn: `for x in {text} {{ print x }}`"
                    ),
                    _ => alone(text, found),
                }),
            Self::PrintedWithOthers(found) => site
                .diagnostic("E0305", format!("{} must be printed alone", described(found)), label(found))
                .with_help(alone(text, found)),
            Self::NoMembers { target, found, function } => {
                let owner = site.quote(target);
                let help = match (text, function) {
                    ("append" | "push" | "push_back" | "add", _) => {
                        format!("add an item with `{owner} += [x]`")
                    }
                    ("pop" | "popleft", _) => format!(
                        "read the item with `last({owner})` or `first({owner})`, and then remove it: `{owner} = take({owner}, count({owner}) - 1)` or `{owner} = drop({owner}, 1)`"
                    ),
                    ("shape", _) => "the grid's extent is `height` and `width`".to_owned(),
                    ("row" | "col" | "layer", _) if found != Type::Region => {
                        format!(
                            "only a point has coordinates; the first cell that holds a number is `point(first(value == {}))`",
                            operand(owner)
                        )
                    }
                    ("remove" | "discard", _) => {
                        format!("keep the other items: `{owner} = [x for x in {owner} if x != 3]`")
                    }
                    ("row" | "col" | "layer", _) => format!("the coordinate of a one-cell region is `{text}[{owner}]`"),
                    ("width" | "height" | "left" | "right" | "top" | "bottom", _) => {
format!("a region's columns run from `min(col in {owner})` to `max(col in {owner})`, and its rows likewise; the grid's sizes are `height` and `width`")
}
("len" | "length" | "size" | "area", _) => format!("write `count({owner})`"),
("join", _) => format!("the list comes first: `join(items, {owner})`"),
("index" | "indexOf", _) => format!("write `find({owner}, item)`, which is `inf` if there is none"),
("lower" | "upper", _) => format!("a character is a number: `{owner} + 32` is a capital's small letter, and `{owner} - 32` the reverse"),
                    (_, Some(function)) => format!("`{function}` is a function: write `{function}({owner})`"),
                    ("isupper" | "islower" | "isdigit" | "isalpha", _) => {
                        format!("a character is a number: compare it, as in `'a' <= {owner} <= 'z'`")
                    }
                    ("items" | "keys" | "get", _) => {
                        "there are no dictionaries; a cell is `value[p]`, if `inside(p)`, and a list's positions are `indices(items)`".to_owned()
                    }
                    _ => format!("values have no methods, and there is no function `{text}` either; say it with a list builder, as in `[x for x in items if x > 0]`"),
                };
                site.diagnostic("E0306", format!("{} has no `.{text}`", described(found)), "")
                    .with_label(target, label(found))
                    .with_help(help)
            }
            Self::PaintNeedsBuilder => site
                .diagnostic("E0307", "`paint` needs a number and one `for` over regions", "")
                .with_help("write `paint(count(p) for p in components of land)`; cells are changed by `step`"),
        }
    }
}

fn alone(text: &str, found: Type) -> String {
    let number = match found {
        Type::Region => format!(", or show its size with `count({text})`"),
        Type::Field => format!(", or show one number of it, such as `max({text})`"),
        _ => String::new(),
    };
    format!("it takes a line a row: give it a `print` of its own{number}")
}

/// The text as the operand of an operator.
pub fn operand(text: &str) -> String {
    let mut depth = 0;
    let has_bare_space = text.chars().any(|character| {
        depth += i32::from("([".contains(character)) - i32::from(")]".contains(character));
        character == ' ' && depth == 0
    });
    if has_bare_space { format!("({text})") } else { text.to_owned() }
}

/// How to get what is wanted from what was found.
fn conversion(text: &str, user: &str, wanted: Wanted, found: Type) -> Option<String> {
    use Type::{Field, List, Number, Picture, Region, Route, Text, Truth};
    use Wanted::{Exactly, Logical, Numeric};
    let bare = operand(text);
    let text = text
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
        .filter(|inner| !inner.contains('('))
        .unwrap_or(text);
    Some(match (wanted, found) {
        (_, Picture) if user == "for" => {
            "go through the rows with `for r in 0 to height - 1`, and through the cells with `for p in points(cells)`; a cell is `value[r, c]` or `value[p]`".to_owned()
        }
        (_, Picture) => {
            "a picture can only be printed; the cells' values are `value`, and all the cells are `cells`".to_owned()
        }
        (_, Route) => format!("use one of its members: `{bare}.found`, `.cost`, `.cells` or `.moves`"),
        (_, Region) if matches!(user, "sum" | "product" | "min" | "max") => {
            format!("count its cells with `count({text})`, or take the values in it: `{user}(value in {text})`")
        }
        (_, Field) if user == "a list's index" => {
            "a field can look up only in a list of numbers or truths: make the list flat, as in `[x for line in table for x in line][row * width + col]`".to_owned()
        }
        (_, List(_)) if user == "filled" => format!("give one flat list: `[x for line in {text} for x in line]`"),
        (_, List(_) | Text) if user == "zip" => {
            "`zip` makes points of numbers; for other items go by position: `for i in indices(a) { print a[i], b[i] }`".to_owned()
        }
        (_, Text) if user == "a rule's value" => format!("a cell holds one character: write `{bare}[0]`"),
        (_, List(_)) if user == "*" => "for a list of `n` zeros, write `[0 for i in 1 to n]`".to_owned(),
        (_, Type::Exploration(_)) => {
            format!("use one of its members: `{bare}.found`, `{bare}.cost`, or a variable along the way, such as `{bare}.path.cost`")
        }
        (Wanted::Described(words), Region) if words.starts_with("a list") => {
            format!("its cells' places are `points({text})`, and their values `values(value in {text})`")
        }
        (Exactly(Type::Point(_)), Region) => format!("the point of a region's only cell is `point({text})`"),
        (Exactly(Number) | Numeric, Type::Point(_)) => format!("take one of its parts: `{bare}.row` or `{bare}.col`"),
        (_, Truth) if matches!(user, "count" | "any" | "all") => {
            "this is the same in every cell; if a variable of yours hides `row`, `col` or `value`, rename it".to_owned()
        }
        (_, Number) if user == "count" => {
            format!("to count the cells that hold this value, write `count(value == {text})`")
        }
        (_, Field) if user == "count" => {
            format!("count the cells that pass a test, as in `count({bare} > 0)`, or add them up with `sum`")
        }
        (_, List(Item::TRUTH)) if user == "sum" => "`count` gives how many of the truths hold".to_owned(),
        (_, List(Item::REGION)) if matches!(user, "sum" | "product" | "min" | "max" | "sort") => {
            format!("use their sizes: `{user}(count(p) for p in {text})`")
        }
        (_, Field) if user == "char" => format!("only the grid prints as characters: read it `of chars`, write `step {{ cells -> '0' + {bare} }}`, and `print grid`"),
        (_, Number) if user == "an index" && !text.chars().all(|letter| letter.is_alphanumeric() || letter == '_') => {
            "a cell's value or a character is one number already: leave out the index after it".to_owned()
        }
        (_, Number) if user == "an index" => {
            format!("`read {text}` takes one number; a text is `read word {text}`, and a list of `n` numbers `read {text}[n]`")
        }
        (_, Region) if user == "a neighbourhood" => format!("`via` chooses the moves, as in `via surrounding`; the cells to stay in are `through {bare}`"),
        (_, Number) if user == "for" => format!("count with a range, both ends included: `0 to {bare} - 1`"),
        (_, Field) if user == "for" && text.starts_with("neighbors(") => {
            "`neighbors` counts; the cells next to a region are `touching(wall)`, and the points next to a point `around(p)`".to_owned()
        }
        (_, Field) if user == "for" => format!("go through its numbers with `values({text})`"),
        (_, Region) if user == "a rule's value" => {
            "a kind stands for its value only when it stands alone; write one rule for each kind".to_owned()
        }
        (_, Number) if user == "or" && (text.starts_with('\'') || text.parse::<i64>().is_ok()) => {
            format!("each side of `or` needs its own comparison: `x == A or x == {text}`")
        }
        (_, Field) if user == "the left side of a rule" => {
            format!("write `cells` for every cell, or compare it to choose some, as in `{bare} > 0`")
        }
        (Exactly(Truth), Region) => {
            format!("ask whether it holds somewhere or everywhere, `any({text})` or `all({text})`, or at one cell: `{bare}[r, c]`")
        }
        (Exactly(Truth), Field) => format!("ask something of its cells, as in `any({bare} > 0)`"),
        (Exactly(Truth) | Logical, Number) => format!("numbers do not count as truths; compare it: `{bare} != 0`"),
        (Exactly(Truth) | Logical, List(Item::TRUTH)) => format!("ask `any({text})` or `all({text})`"),
        (Exactly(Truth) | Logical, List(_) | Text) if found != List(Item::REGION) || matches!(wanted, Exactly(_)) => format!("to ask whether it has items, write `count({text}) > 0`"),
        (Exactly(Region) | Logical, Field) => format!("compare it to get the cells that you mean, as in `{bare} > 0`"),
        (Exactly(Region), Number) => {
            format!("the cells that hold this value are `(value == {text})`; one cell is `at(r, c)`")
        }
        (Exactly(Region) | Logical, List(Item::REGION)) => {
            format!("join them with `union({text})`, or take one: `{bare}[0]`")
        }
        (Exactly(Region), List(Item::NUMBER)) => "a cell is written `at(r, c)`".to_owned(),
        (Exactly(Number), Region) => format!("the number of its cells is `count({text})`"),
        (Exactly(Field) | Numeric, Region) => {
            format!(
                "the number of its cells is `count({text})`; for 1 and 0 cell by cell, write `(if {text} then 1 else 0)`"
            )
        }
        (Exactly(Number | Field) | Numeric, Truth) => {
            format!("truths do not count as numbers; write `(if {text} then 1 else 0)`")
        }
        (Exactly(Number), Field) => {
            format!("take it at one cell, `{bare}[r, c]`, or reduce it: `max({text})`, `sum({text})`")
        }
        (Exactly(Number | Field) | Numeric, List(_)) if matches!(user, "min" | "max") => {
format!("give it one list, or only numbers; a default joins the list, as in `{user}(items + [0])`")
}
(Exactly(Number | Field) | Numeric, List(_)) => {
            format!("take its length, `count({text})`, or an item: `{bare}[0]`")
        }
        (_, Text) if text.chars().count() == 3 && text.starts_with('"') => {
            format!("a single character takes single quotes: `'{}'`", &text[1..text.len() - 1])
        }
        (Exactly(Number | Field) | Numeric, Text) if text.starts_with("\"{") => {
            "a cell holds one character: the digit for `n` is `'0' + n`, and the grid must be read `of chars`, before its legend".to_owned()
        }
(_, Text) if user == "*" => format!("a text is repeated by `join([{text} for _ in 1 to 3], \"\")`"),
(Exactly(Number | Field) | Numeric, Text) if text.starts_with("char(") => {
"a character is a number already, so leave out `char`, which makes a text for printing".to_owned()
}
        (_, Text) if user == "%" => "put values into a text with braces: `\"Case {i}: {answer}\"`".to_owned(),
        (_, Text) => format!("a text's code points are `{bare}[0]` and so on, or as a list `[c for c in {text}]`"),
        (Exactly(Text), Number | Truth) => format!("for its digits, write `\"{{{text}}}\"`\na character is a number, and `+` adds their codes: join them as `char(a) + char(b)`"),
        (Exactly(List(Item::REGION)), Region) => format!("its connected parts are `components of {bare}`"),
        (_, Field) => format!("its numbers as a list are `values({text})`"),
        _ => return None,
    })
}

/// How to make two values alike.
fn reconciliation(user: &str, left: (&str, Type), right: (&str, Type)) -> String {
    use Type::{Field, List, Number, Region, Text, Truth};
    let advice = |(first, first_type): (&str, Type), (second, second_type): (&str, Type)| {
        Some(match (user, first_type, second_type) {
            ("+", Text, Number) => {
                format!("for its digits, write `\"{{{second}}}\"`; for the character with this code, `char({second})`")
            }
            ("+", Text, _) => format!("put values into a text with braces: `\"...{{{second}}}\"`"),
            ("if", Text, Field) => format!(
                "only the grid prints as characters: read it `of chars`, write digits into it with `step {{ not wall -> '0' + {second} }}`, and `print grid`"
            ),
            ("+", List(_), List(_)) => return None,
            ("+", List(_), _) => format!("to add an item, put it in a list: `[{second}]`"),
            ("[", Number, Field) => format!("make the number a field: `{first} + 0 * value`"),
            ("==" | "!=", Field, Region) if first == "value" => {
                format!(
                    "a kind is already the region of its cells: write `{}{second}`",
                    if user == "==" { "" } else { "not " }
                )
            }
            ("==" | "!=", Number | Field, Text) if second.chars().count() == 3 && second.starts_with('"') => {
                format!("a single character takes single quotes: `'{}'`", &second[1..second.len() - 1])
            }
            ("==" | "!=", Number, Text) => {
                format!("a character is a number; `char({first})` makes a text of one, and `+` joins texts")
            }
            ("==" | "!=", Number, Type::Point(_)) => {
                format!("compare one part, `{second}.row`, or the cell there, `value[{second}]`")
            }
            ("==" | "!=", Number, Region) => format!("the number of its cells is `count({second})`"),
            ("==" | "!=", Type::Picture, _) => {
                "a picture can only be printed; the cells' values are `value`, and whole grids compare as `all(value == before)`".to_owned()
            }

            (_, Number | Field, Truth | Region) => {
                format!("truths do not count as numbers; write `(if {second} then 1 else 0)`")
            }
            _ => return None,
        })
    };
    advice(left, right).or_else(|| advice(right, left)).unwrap_or_else(|| "make both the same type".to_owned())
}
