//! Turns the help of each diagnostic from the checker's local trouble to what the writer meant.
//!
//! The first choice is the writer's own statement, rewritten so that it checks. The second is the advice of an intent
//! that one of its words is tried for. The help that came with the diagnostic is the third.

mod indentation;
mod mending;
mod own_names;
mod pattern;
mod progress;

use rustc_hash::FxHashSet;

use self::mending::{Draft, Mender, Step, is_guess, is_mendable, is_syntax, lines_around, statement_tokens};
use self::own_names::OwnNames;
use self::progress::Progress;
use super::builtins::BUILTINS;
use super::symbols::{Namespace, Symbol};
use crate::diagnostics::{Diagnostic, Role, Severity, form};
use crate::intents::{self, Intent};
use crate::keywords;
use crate::span::Span;
use crate::syntax::{Token, TokenKind};

/// Later diagnostics keep the help that they came with.
const MOST_ADVISED: usize = 8;

/// What is read under such a name is hardly one number.
const NAMES_OF_TEXTS: [&str; 14] = [
    "cmd",
    "cmds",
    "commands",
    "directions",
    "dirs",
    "instructions",
    "letters",
    "line",
    "moves",
    "name",
    "path",
    "s",
    "text",
    "word",
];

/// `work` is what checking the program took.
pub fn advise(source: &str, symbols: &[Symbol], diagnostics: &[Diagnostic], work: usize) -> Vec<Diagnostic> {
    if diagnostics.is_empty() {
        return Vec::new();
    }
    let names = OwnNames::new(source, symbols);
    let mut mender = Mender::new(diagnostics, &names, work);
    let mut advised = Vec::new();
    // Each line is mended in the program as it stands after the rewrites above it, where more names have their types.
    let mut progress = Progress::new(source, diagnostics);
    for written in diagnostics {
        let mut diagnostic = written.clone();
        diagnostic.help = names.in_prose(&diagnostic.help);
        let mut topic = None;
        if progress.has_mended(written) {
            continue;
        }
        if advised.len() < MOST_ADVISED && is_mendable(&diagnostic) {
            let is_mistyped = matches!(diagnostic.code, "E0301" | "E0302" | "E0306" | "E0308" | "E0309" | "E0310");
            let redeclared = if is_mistyped { mender.mend_declaration(source, &diagnostic) } else { None };
            // What the input holds is unknown here, so the line itself may be the one to change.
            let is_certain = redeclared.as_ref().is_some_and(|(_, symbol)| {
                symbol.role != Role::Input || NAMES_OF_TEXTS.contains(&symbol.name.as_str())
            });
            let current = progress.find(written).filter(|_| !is_certain);
            let mended = current.and_then(|current| mender.mend(&progress.text, current, written));
            let is_outdone =
                |draft: &Draft| redeclared.is_some() && (mender.has_new_errors(draft) || diagnostic.code == "E0306");
            if let Some(draft) = mended.filter(|draft| !is_outdone(draft)) {
                topic = offer(&mut diagnostic, &progress, &draft, &names).map(|intent| intent.topic);
                redeclared.inspect(|(draft, symbol)| point_to_declaration(&mut diagnostic, draft, symbol, true));
                mender.accept(&draft);
                progress.advance(draft);
            } else if let Some((draft, symbol)) = redeclared {
                let unchanged = Progress::new(source, diagnostics);
                topic = offer(&mut diagnostic, &unchanged, &draft, &names).map(|intent| intent.topic);
                point_to_declaration(&mut diagnostic, &draft, symbol, false);
                progress.redeclare(&draft);
            } else if diagnostic.severity() == Severity::Error {
                withdraw_failing_fix(&mut diagnostic, source, &mut mender);
                let builtin = show_builtin(&mut diagnostic, symbols);
                let intent = advise_by_words(&mut diagnostic, source, symbols, &names);
                topic = builtin.or(intent.map(|intent| intent.topic));
            }
        }
        let topic = topic.unwrap_or(diagnostic.code);
        diagnostic.help += &format!("\nsee `gridlang explain {topic}`");
        advised.push(diagnostic);
    }
    advised
}

fn place(diagnostic: &Diagnostic) -> Span {
    diagnostic.labels[0].span
}

/// Makes the rewritten statement the help and the fix.
fn offer(
    diagnostic: &mut Diagnostic,
    progress: &Progress<'_>,
    draft: &Draft,
    names: &OwnNames<'_>,
) -> Option<&'static Intent> {
    let is_own_fix = matches!(draft.steps[..], [Step::OwnFix]);
    // Help that gives a reason, or that is a question, says more than the rewritten line does.
    if is_own_fix && !(diagnostic.help.starts_with("write `") && diagnostic.help.ends_with('`')) {
        return None;
    }
    let edit = progress.edit_for(draft);
    let statement = draft.text[draft.focus.range()].trim();
    let mut lines = vec![match statement.lines().count() {
        1 if statement.len() <= 160 => format!("write `{statement}`"),
        2..=12 => format!("write\n    {}", statement.lines().collect::<Vec<_>>().join("\n    ")),
        _ if edit.replacement.len() <= 160 => format!("write `{}` here", edit.replacement.trim()),
        _ => diagnostic.help.clone(),
    }];
    let mut intent = None;
    for &step in &draft.steps {
        if let Step::Listed(listed, rewrite) = step {
            intent = intent.or(Some(listed));
            lines.extend(rewrite.remark.map(|remark| names.in_prose(remark)));
        }
    }
    let mut said = FxHashSet::default();
    lines.retain(|line| said.insert(line.clone()));
    // The parser's own account of a phrase from elsewhere would only mislead.
    let is_local = ["expected ", "unknown word", "a comma is", "a value alone", "a call's", "`=` assigns"]
        .iter()
        .any(|start| diagnostic.message.starts_with(start));
    if (is_local || diagnostic.message.ends_with("cannot stand here")) && matches!(draft.steps[0], Step::Listed(..)) {
        diagnostic.message = "gridlang says this another way".to_owned();
        diagnostic.labels[0].text.clear();
    }
    diagnostic.help = lines.join("\n");
    if !is_own_fix {
        diagnostic.edits = vec![edit];
    }
    intent
}

/// `is_second` tells that the help already has a rewrite of the line itself.
fn point_to_declaration(diagnostic: &mut Diagnostic, draft: &Draft, symbol: &Symbol, is_second: bool) {
    let name = &symbol.name;
    if is_second {
        let declaration = draft.text[draft.focus.range()].trim();
        diagnostic.help += &format!(
            "\nbut if the input has letters for `{name}`, keep this line and declare it with `{declaration}`; several numbers are `read {name}[?]`"
        );
    } else {
        diagnostic.help = format!("where `{name}` is declared, {}", diagnostic.help);
    }
}

/// A fix is kept if all that it leaves wrong is other names, or in other statements.
fn withdraw_failing_fix(diagnostic: &mut Diagnostic, source: &str, mender: &mut Mender<'_>) {
    if diagnostic.edits.is_empty() {
        return;
    }
    let Some(draft) = mender.with_own_fix(source, diagnostic) else { return };
    let Some(left) = draft.first_wrong() else { return };
    if left.code == "E0201" && place(left).start > place(diagnostic).end {
        return;
    }

    // Another language's word is to be replaced, whatever else is wrong with its line.
    if diagnostic.code == "E0201" && diagnostic.help.starts_with("write `") {
        return;
    }
    let is_misspelt = diagnostic.help.starts_with("did you mean");
    if is_misspelt {
        diagnostic.help = if is_syntax(diagnostic) { STATEMENTS.to_owned() } else { String::new() };
    } else if is_guess(diagnostic) {
        diagnostic.message = format!("`{}` cannot stand here", &source[place(diagnostic).range()]);
        diagnostic.help = form_around(source, place(diagnostic)).to_owned();
    }
    diagnostic.edits.clear();
}

const STATEMENTS: &str = "statements look like `let n = count(wall)`, `step { wall -> open }` and `print n`";

/// How the search or the statement that a place is in is written.
fn form_around(source: &str, wrong: Span) -> &'static str {
    let tokens = statement_tokens(source, lines_around(source, wrong));
    let before = tokens.iter().rev().filter(|token| token.span.start < wrong.start).map(|token| token.text);
    let mut words =
        before.filter(|word| keywords::starts_search(word) || keywords::starts_statement(word) || *word == "=");
    match words.next() {
        Some("print" | "let" | "def" | "neighbors" | "=") => {
            "values are joined by an operator such as `+`, `==` or `and`, and parted by commas; a call is `count(wall)`"
        }
        word => word.and_then(form).unwrap_or(STATEMENTS),
    }
}

/// For a mistake in a call of a built-in, adds its example. Gives its name.
fn show_builtin(diagnostic: &mut Diagnostic, symbols: &[Symbol]) -> Option<&'static str> {
    let name =
        diagnostic.message.split('`').nth(1).filter(|_| matches!(diagnostic.code, "E0201" | "E0205" | "E0206"))?;
    let builtin = BUILTINS.iter().find(|builtin| {
        builtin.name == name
            && builtin.namespace() == Namespace::Function
            && diagnostic.help.contains(builtin.signature)
    })?;
    if symbols.iter().any(|symbol| symbol.name == name) {
        return None;
    }
    diagnostic.help += &format!("\nfor example, `{}`", builtin.example.lines().last()?);
    Some(builtin.name)
}

fn advise_by_words(
    diagnostic: &mut Diagnostic,
    source: &str,
    symbols: &[Symbol],
    names: &OwnNames<'_>,
) -> Option<&'static Intent> {
    let wrong = place(diagnostic);
    let line = lines_around(source, wrong);
    let is_unknown = diagnostic.code == "E0201";
    let is_declared = |word: &str| symbols.iter().any(|symbol| symbol.name == word && symbol.role != Role::Unknown);
    let tokens = statement_tokens(source, line);
    let is_ours = |token: &Token<'_>| match keywords::find(token.text) {
        // A statement's word in the middle of another is a try at that statement.
        Some(keyword) if !keyword.is_reserved && keywords::starts_statement(token.text) => {
            source[..token.span.start].trim_end_matches([' ', '\t']).ends_with(['\n', '\r', ';', '{', ':'])
                || token.span.start == 0
        }
        Some(_) => true,
        None => BUILTINS.iter().any(|builtin| builtin.name == token.text),
    };
    let is_foreign = |token: &Token<'_>| {
        let is_suspect = token.span == wrong && is_unknown || !is_ours(token);
        token.kind == TokenKind::Word && token.span.start < line.end && is_suspect && !is_declared(token.text)
    };
    let mut words: Vec<Token<'_>> = tokens.into_iter().filter(is_foreign).collect();
    // A kind of a legend that does not parse is no try at anything.
    words.retain(|word| !source[word.span.end..].starts_with(':'));
    words.retain(|word| word.span == wrong || matches!(diagnostic.code, "E0101" | "E0106"));
    words.sort_by_key(|word| word.span.start.abs_diff(wrong.start));
    let may_advise = diagnostic.edits.is_empty() && (is_unknown || is_syntax(diagnostic));
    let intent = words.iter().filter(|_| may_advise).find_map(|word| intents::find(word.text));
    // Help that knows the word is more to the point than the intent's, and a statement's form adds nothing to that.
    let is_general = if is_unknown {
        diagnostic.help.is_empty()
            || diagnostic.help.contains("of your own")
            || diagnostic.message.contains("neighbourhood")
    } else {
        matches!(diagnostic.code, "E0101" | "E0106")
    };
    let advice = intent.filter(|_| is_general).map(|intent| intent.advice.trim_end_matches('.').to_owned());
    let keeps_help = advice.is_none() || is_unknown || diagnostic.help.starts_with("it is written");
    let mut lines: Vec<String> = advice.into_iter().chain(keeps_help.then(|| diagnostic.help.clone())).collect();
    lines.retain(|line| !line.is_empty());
    if lines.is_empty() {
        let name = &source[wrong.range()];
        lines.push(format!(
            "if it is a name of your own, declare it first: `let {name} = 0` or `def {name}(n) = n + 1`"
        ));
    }
    if intent.is_none() && is_general && diagnostic.message.starts_with("unknown function") {
        let functions = BUILTINS.iter().filter(|builtin| builtin.namespace() == Namespace::Function);
        let functions: Vec<&str> = functions.map(|builtin| builtin.name).collect();
        lines.push(format!("the built-in functions are {}", functions.join(", ")));
    }
    diagnostic.help = names.in_prose(&lines.join("\n"));
    intent
}
