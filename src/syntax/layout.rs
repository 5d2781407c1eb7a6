//! Which brackets pair up, and which line ends end a statement.

use super::token::{Token, TokenKind, Tokens};
use crate::diagnostics::{Problems, SyntaxProblem};
use crate::keywords::{self, Joining};
use crate::limits::MAX_NESTING;
use crate::span::Span;

pub struct Layout<'a> {
    /// The source with spaces in place of comments and ignored line ends: what the grammar reads.
    pub text: String,
    /// The tokens of `text`. A bracket without a partner is broken.
    pub tokens: Vec<Token<'a>>,
    pub in_texts: Vec<Token<'a>>,
    /// An upper bound on how deep the grammar will recurse.
    pub depth: usize,
}

pub fn lay_out<'a>(source: &'a str, scanned: Tokens<'a>, problems: &mut Problems<'_>) -> Option<Layout<'a>> {
    let Tokens { mut tokens, in_texts } = scanned;
    let depth = measure_depth(&tokens, &in_texts, problems)?;
    pair_brackets(source, &mut tokens, problems);

    let mut text = source.as_bytes().to_vec();
    // Whatever the scanner passed over before the first token is a blank to the grammar too.
    text[..tokens.first().map_or(source.len(), |first| first.span.start)].fill(b' ');
    let mut kept: Vec<Token<'a>> = Vec::with_capacity(tokens.len());
    // For each open bracket, whether line ends are ignored inside it.
    let mut open = Vec::new();
    let mut in_grid_statement = false;
    let mut next_word = 0;
    for (index, &token) in tokens.iter().enumerate() {
        let ignored = match token.kind {
            TokenKind::Comment => true,
            TokenKind::LineEnd => {
                next_word = next_word.max(index);
                while tokens
                    .get(next_word)
                    .is_some_and(|next| matches!(next.kind, TokenKind::LineEnd | TokenKind::Comment))
                {
                    next_word += 1;
                }
                open.last() == Some(&true)
                    || kept.last().is_some_and(|last| continues_after(last.text)) && !ends_in_increment(&kept)
                    || tokens.get(next_word).is_some_and(|next| continues_before(next.text))
                    || starts_with_clause(&tokens[next_word..])
            }
            _ => false,
        };
        if ignored {
            text[token.span.range()].fill(b' ');
            continue;
        }
        match (token.kind, token.text) {
            (TokenKind::Sign, "(" | "[") => open.push(true),
            (TokenKind::Sign, "{") => open.push(in_grid_statement || open.last() == Some(&true)),
            (TokenKind::Sign, ")" | "]" | "}") => drop(open.pop()),
            (_, "grid") => {
                in_grid_statement |= kept.last().is_none_or(|last| last.ends_statement() || last.text == "{")
            }
            _ => {}
        }
        in_grid_statement &= !token.ends_statement() && token.text != "}";
        kept.push(token);
    }
    let text = String::from_utf8(text).expect("only whole characters were replaced");
    Some(Layout { text, tokens: kept, in_texts, depth })
}

/// Whether the statement so far is another language's `x++` or `x--`, which should not swallow the next line.
fn ends_in_increment(tokens: &[Token<'_>]) -> bool {
    let [before @ .., _, first, second] = tokens else { return false };
    matches!((first.text, second.text), ("+", "+") | ("-", "-"))
        && first.span.end == second.span.start
        && before.last().is_none_or(|last| last.ends_statement() || last.text == "{")
}

pub fn continues_after(token: &str) -> bool {
    matches!(token, "+" | "-" | "*" | "/" | "%" | "**" | "==" | "!=" | "<" | "<=" | ">" | ">=" | "," | "=" | "->")
        || matches!(token, "+=" | "-=" | "&" | "^" | "|" | "<<" | ">>")
        || keywords::joining(token) == Joining::Both
}

pub fn continues_before(token: &str) -> bool {
    matches!(keywords::joining(token), Joining::Before | Joining::Both)
}

/// Whether a line starts with a clause such as `cost 2`, and not with a name that is spelt like one.
fn starts_with_clause(line: &[Token<'_>]) -> bool {
    let [first, second, ..] = line else { return false };
    if keywords::joining(first.text) != Joining::BeforeClause {
        return false;
    }
    let is_attached = first.span.end == second.span.start;
    match (second.kind, second.text) {
        (TokenKind::Sign, "(" | "[") if !is_attached => true,
        (TokenKind::Sign, "(" | "[" | "-") => !assigns_or_rewrites(line),
        (TokenKind::Sign | TokenKind::LineEnd | TokenKind::Comment, _) => false,
        (_, word) => !continues_before(word),
    }
}

fn assigns_or_rewrites(line: &[Token<'_>]) -> bool {
    let is_significant = |token: &&Token<'_>| !matches!(token.kind, TokenKind::LineEnd | TokenKind::Comment);
    let mut depth = 0;
    let mut previous = line[0];
    let mut has_line_ended = false;
    for token in line {
        if !is_significant(&token) {
            has_line_ended |= depth == 0;
            continue;
        }
        let goes_on = continues_after(previous.text) || continues_before(token.text);
        if std::mem::take(&mut has_line_ended) && !goes_on {
            return false;
        }
        depth += super::recovery::nesting(token);
        if depth < 0 || depth == 0 && token.text == ";" {
            return false;
        }
        if depth == 0 && matches!(token.text, "->" | "=" | "+=" | "-=") {
            return true;
        }
        previous = *token;
    }
    false
}

/// Counts what the grammar reads by recursion: brackets, an `if` until its `else`, and links.
fn measure_depth(tokens: &[Token<'_>], in_texts: &[Token<'_>], problems: &mut Problems<'_>) -> Option<usize> {
    let mut in_texts = in_texts.iter().peekable();
    let mut outer = Vec::new();
    let (mut depth, mut deepest) = (0_usize, 0);
    let mut previous = "";
    for (index, token) in tokens.iter().enumerate() {
        let inner = std::iter::from_fn(|| in_texts.next_if(|inner| inner.span.start < token.span.end));
        for token in [token].into_iter().chain(inner) {
            let floor = outer.last().map_or(0, |&(depth, _)| depth + 1);
            match token.text {
                "(" | "[" | "{" => {
                    outer.push((depth, token.text));
                    depth += 1;
                }
                ")" | "]" | "}" => depth = outer.pop().map_or(0, |(depth, _)| depth),
                "if" | "where" | "past" => depth += 1,
                "else" => depth = floor.max(depth.saturating_sub(1)),
                "," | ";" => depth = floor,
                _ if token.kind == TokenKind::LineEnd => {
                    let continued = outer.last().is_some_and(|&(_, bracket)| bracket != "{")
                        || continues_after(previous)
                        || tokens
                            .get(index + 1)
                            .is_none_or(|next| next.kind != TokenKind::Word || continues_before(next.text))
                        || starts_with_clause(&tokens[index + 1..]);
                    depth = if continued { depth } else { floor };
                }
                _ => {}
            }
            if depth > MAX_NESTING {
                problems.give_up(token.span, SyntaxProblem::TooDeep);
                return None;
            }
            deepest = deepest.max(depth);
        }
        if !matches!(token.kind, TokenKind::LineEnd | TokenKind::Comment) {
            previous = token.text;
        }
    }
    Some(deepest)
}

fn pair_brackets(source: &str, tokens: &mut [Token<'_>], problems: &mut Problems<'_>) {
    let mut open: Vec<usize> = Vec::new();
    let mut unclosed = Vec::new();
    // The first `{` that was closed by a `}` to the left of its line's start, which suggests that its own is missing.
    let mut suspect = None;
    let count = |brackets: [&str; 2]| tokens.iter().filter(|token| brackets.contains(&token.text)).count();
    // Then a closing bracket of the wrong shape is a slip, not the sign of a missing one.
    let none_is_missing = count(["(", "["]) == count([")", "]"]);
    for index in 0..tokens.len() {
        let token = tokens[index];
        let partner = match token.text {
            "(" | "[" | "{" => {
                open.push(index);
                continue;
            }
            ")" => "(",
            "]" => "[",
            "}" => "{",
            _ => continue,
        };
        let stops =
            |&at: &usize| tokens[at].text == partner || tokens[at].text == "{" || none_is_missing && partner != "{";
        let reachable = open.iter().rposition(stops);
        if let Some(level) = reachable.filter(|&level| tokens[open[level]].text == partner) {
            if partner == "{" && suspect.is_none() && index > 0 && tokens[index - 1].kind == TokenKind::LineEnd {
                let indent = |token: Token<'_>| indentation(source, token.span.start);
                suspect = Some(open[level]).filter(|&opening| indent(token) < indent(tokens[opening]));
            }
            unclosed.extend(open.drain(level..).skip(1));
            continue;
        }
        let opening = open.pop_if(|&mut at| tokens[at].text != "{");
        problems.report(token.span, SyntaxProblem::StrayBracket { opening: opening.map(|at| tokens[at].span) });
        for at in opening.into_iter().chain([index]) {
            tokens[at].kind = TokenKind::Broken;
        }
    }
    for at in unclosed.into_iter().chain(open) {
        // An unclosed quote has swallowed the rest of its line, the closing bracket included.
        let mut line = tokens[at..].iter().take_while(|token| token.kind != TokenKind::LineEnd).take(MAX_NESTING);
        let hash = tokens[at..].windows(2).take(MAX_NESTING).take_while(|pair| pair[0].kind != TokenKind::LineEnd);
        let hash =
            hash.filter(|pair| pair[1].kind == TokenKind::Comment && matches!(pair[0].text, ":" | "|" | "==")).last();
        if let Some([_, comment]) = hash {
            problems.report(Span::new(comment.span.start, comment.span.start + 1), SyntaxProblem::UnquotedHash);
        } else if !line.any(|token| token.kind == TokenKind::Broken && !matches!(token.text, "(" | "[" | "{")) {
            let blamed = if tokens[at].text == "{" { suspect.take().unwrap_or(at) } else { at };
            problems.report(tokens[blamed].span, SyntaxProblem::UnclosedBracket);
        }
        tokens[at].kind = TokenKind::Broken;
    }
}

fn indentation(source: &str, offset: usize) -> usize {
    let line = source[..offset].rfind(['\n', '\r']).map_or(0, |end| end + 1);
    source[line..].bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}
