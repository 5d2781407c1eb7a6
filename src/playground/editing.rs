//! The answers that the language server gives, for the playground's editor.

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::places::Places;
use crate::check::builtins::BUILTINS;
use crate::check::{self, Checked};
use crate::diagnostics::{Diagnostic, Edit, Severity, Sources};
use crate::editor::{Document, Documentation, Paragraph};
use crate::keywords;
use crate::span::Span;
use crate::syntax::{self, TokenKind};

pub fn check(source: &str) -> Value {
    let places = Places::new(source);
    let document = Document::new(source.to_owned());
    let fixes = document.fixes(Span::new(0, source.len()));
    let problems = document.diagnostics().iter().map(|diagnostic| {
        let own = fixes.iter().filter(|fix| std::ptr::eq(fix.diagnostic, diagnostic));
        let mut problem = problem(diagnostic, source, &places);
        problem["fixes"] = own.map(|fix| json!({ "title": fix.title, "edits": edits(fix.edits, &places) })).collect();
        problem
    });
    let checked = check::check(source);
    let parameters = checked.program.as_ref().map(|program| {
        let parameters = program.parameters.iter();
        parameters.map(|known| json!({ "name": known.name, "default": known.default.to_string() })).collect::<Value>()
    });
    json!({
        "problems": problems.collect::<Value>(),
        "tokens": tokens(source, &checked, &places),
        "parameters": parameters,
    })
}

pub fn problem(diagnostic: &Diagnostic, source: &str, places: &Places) -> Value {
    // The page has a button in place of the advice to use the command.
    let (help, topic) = match diagnostic.help.rsplit_once("see `gridlang explain ") {
        Some((help, rest)) if help.is_empty() || help.ends_with('\n') => (help.trim_end(), rest.trim_end_matches('`')),
        _ => (&*diagnostic.help, diagnostic.code),
    };
    let diagnostic = diagnostic.clone().with_help(help);
    let in_input = diagnostic.excerpt.as_ref().map(|excerpt| {
        let marked = excerpt.text.get(excerpt.mark.range()).unwrap_or_default();
        json!({ "line": excerpt.line, "column": excerpt.column, "length": marked.chars().count() })
    });
    json!({
        "topic": topic,
        "isError": diagnostic.severity() == Severity::Error,
        "message": diagnostic.message,
        "help": diagnostic.help,
        "rendered": diagnostic.render(&Sources::new("program", source)),
        "inProgram": diagnostic.labels.first().map(|label| places.range(label.span)),
        "inInput": in_input,
        "fixes": [],
    })
}

fn edits(edits: &[Edit], places: &Places) -> Value {
    let change = |edit: &Edit| json!({ "from": places.unit(edit.span.start), "to": places.unit(edit.span.end), "insert": edit.replacement });
    edits.iter().map(change).collect()
}

fn tokens(source: &str, checked: &Checked, places: &Places) -> Value {
    let declared: FxHashSet<&str> = checked.symbols.iter().map(|symbol| symbol.name.as_str()).collect();
    let mut tokens = Vec::new();
    for token in syntax::tokens(source) {
        let class = match token.kind {
            TokenKind::Comment => "comment",
            TokenKind::Number => "number",
            TokenKind::Character | TokenKind::Text => "text",
            TokenKind::Word if keywords::is_reserved(token.text) => "keyword",
            TokenKind::Word if declared.contains(token.text) => "name",
            TokenKind::Word if keywords::find(token.text).is_some() => "keyword",
            TokenKind::Word if BUILTINS.iter().any(|builtin| builtin.name == token.text) => "builtin",
            TokenKind::Word => "name",
            TokenKind::Sign | TokenKind::LineEnd | TokenKind::Broken => continue,
        };
        tokens.push(json!([places.unit(token.span.start), places.unit(token.span.end), class]));
    }
    tokens.into()
}

pub fn hover(source: &str, offset: usize) -> Value {
    let places = Places::new(source);
    let Some(hover) = Document::new(source.to_owned()).hover(places.byte(offset)) else { return Value::Null };
    json!({ "range": places.range(hover.span), "paragraphs": paragraphs(&hover.documentation) })
}

pub fn complete(source: &str, offset: usize) -> Value {
    let completions = Document::new(source.to_owned()).completions(Places::new(source).byte(offset));
    let described = completions.iter().map(|completion| {
        json!({
            "label": completion.label,
            "kind": format!("{:?}", completion.kind).to_lowercase(),
            "detail": completion.detail,
            "paragraphs": completion.documentation.as_ref().map(paragraphs),
        })
    });
    described.collect()
}

pub fn format(source: &str) -> Value {
    json!(Document::new(source.to_owned()).formatting().map(|changes| edits(&changes, &Places::new(source))))
}

fn paragraphs(documentation: &Documentation) -> Value {
    let describe = |paragraph: &Paragraph| match paragraph {
        Paragraph::Prose(text) => json!({ "isCode": false, "text": text }),
        Paragraph::Code(text) => json!({ "isCode": true, "text": text }),
    };
    documentation.0.iter().map(describe).collect()
}
