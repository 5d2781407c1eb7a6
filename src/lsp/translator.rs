//! The editor's answers about one document, as the protocol's types that the client can take.

use std::collections::HashMap;

use gen_lsp_types::{self as protocol, CompletionItemKind, DiagnosticSeverity, MarkupKind, SymbolKind, Uri};

use super::capabilities::Capabilities;
use super::positions::Positions;
use crate::diagnostics::{Diagnostic, Edit, Severity};
use crate::editor::{Completion, CompletionKind, Documentation, Fix, Hover, OutlineEntry, OutlineKind};
use crate::span::Span;

pub struct Translator<'a> {
    pub uri: &'a Uri,
    pub positions: Positions<'a>,
    pub client: &'a Capabilities,
}

impl Translator<'_> {
    pub fn location(&self, span: Span) -> protocol::Location {
        protocol::Location { uri: self.uri.clone(), range: self.positions.range(span) }
    }

    pub fn highlight(&self, span: Span) -> protocol::DocumentHighlight {
        protocol::DocumentHighlight { range: self.positions.range(span), kind: None }
    }

    pub fn text_edits(&self, edits: &[Edit]) -> Vec<protocol::TextEdit> {
        let text_edit = |edit: &Edit| protocol::TextEdit {
            range: self.positions.range(edit.span),
            new_text: edit.replacement.clone(),
        };
        edits.iter().map(text_edit).collect()
    }

    pub fn workspace_edit(&self, edits: &[Edit]) -> protocol::WorkspaceEdit {
        let changes = HashMap::from([(self.uri.clone(), self.text_edits(edits))]);
        protocol::WorkspaceEdit { changes: Some(changes), ..Default::default() }
    }

    pub fn diagnostic(&self, diagnostic: &Diagnostic) -> protocol::Diagnostic {
        let severity = match diagnostic.severity() {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
        };
        let message = match diagnostic.help() {
            Some(help) => format!("{}\nhelp: {help}", diagnostic.message()),
            None => diagnostic.message().to_owned(),
        };
        let related = diagnostic.labels.iter().skip(1).map(|label| protocol::DiagnosticRelatedInformation {
            location: self.location(label.span),
            message: label.text.clone(),
        });
        protocol::Diagnostic {
            range: self.positions.range(diagnostic.labels.first().map(|label| label.span).unwrap_or_default()),
            severity: Some(severity),
            code: Some(diagnostic.code().to_owned().into()),
            code_description: None,
            source: Some("gridlang".to_owned()),
            message: message.into(),
            tags: None,
            related_information: self.client.related_information.then(|| related.collect()),
            data: None,
        }
    }

    pub fn fix(&self, fix: Fix<'_>) -> protocol::CodeAction {
        protocol::CodeAction {
            title: fix.title,
            kind: Some(protocol::CodeActionKind::QuickFix),
            is_preferred: self.client.preferred_fixes.then_some(true),
            diagnostics: Some(vec![self.diagnostic(fix.diagnostic)]),
            edit: Some(self.workspace_edit(fix.edits)),
            ..Default::default()
        }
    }

    pub fn hover(&self, hover: Hover) -> protocol::Hover {
        let contents = markup(&hover.documentation, self.client.markdown_hovers);
        protocol::Hover { contents: contents.into(), range: Some(self.positions.range(hover.span)) }
    }

    /// `rank` is its place in the list, which the client would otherwise sort by label.
    pub fn completion(&self, completion: Completion, rank: usize) -> protocol::CompletionItem {
        let has_constants = self.client.completion_kinds.contains(&CompletionItemKind::Constant);
        let kind = match completion.kind {
            CompletionKind::Member => CompletionItemKind::Field,
            CompletionKind::Variable => CompletionItemKind::Variable,
            CompletionKind::Function => CompletionItemKind::Function,
            CompletionKind::Constant if has_constants => CompletionItemKind::Constant,
            CompletionKind::Constant => CompletionItemKind::Value,
            CompletionKind::Keyword => CompletionItemKind::Keyword,
        };
        let documentation = completion.documentation.map(|documentation| {
            if self.client.markdown_completions {
                markup(&documentation, true).into()
            } else {
                documentation.plain().into()
            }
        });
        protocol::CompletionItem {
            label: completion.label,
            kind: Some(kind),
            detail: completion.detail,
            documentation,
            sort_text: Some(format!("{rank:06}")),
            ..Default::default()
        }
    }

    #[expect(deprecated, reason = "the protocol's symbols have an old field, and no default that would fill it")]
    pub fn outline(&self, entries: Vec<OutlineEntry>) -> protocol::DocumentSymbolResponse {
        let nested = |entry: OutlineEntry| protocol::DocumentSymbol {
            name: entry.name,
            detail: Some(entry.detail),
            kind: self.symbol_kind(entry.kind),
            range: self.positions.range(entry.span),
            selection_range: self.positions.range(entry.span),
            tags: None,
            deprecated: None,
            children: None,
        };
        let flat = |entry: OutlineEntry| protocol::SymbolInformation {
            location: self.location(entry.span),
            deprecated: None,
            base_symbol_information: protocol::BaseSymbolInformation {
                name: entry.name,
                kind: self.symbol_kind(entry.kind),
                tags: None,
                container_name: None,
            },
        };
        if self.client.nested_symbols {
            entries.into_iter().map(nested).collect::<Vec<_>>().into()
        } else {
            entries.into_iter().map(flat).collect::<Vec<_>>().into()
        }
    }

    fn symbol_kind(&self, kind: OutlineKind) -> SymbolKind {
        match kind {
            OutlineKind::Function => SymbolKind::Function,
            OutlineKind::Variable => SymbolKind::Variable,
            OutlineKind::CellKind if self.client.symbol_kinds.contains(&SymbolKind::EnumMember) => {
                SymbolKind::EnumMember
            }
            OutlineKind::CellKind | OutlineKind::Neighborhood => SymbolKind::Constant,
        }
    }
}

fn markup(documentation: &Documentation, as_markdown: bool) -> protocol::MarkupContent {
    if as_markdown {
        protocol::MarkupContent { kind: MarkupKind::Markdown, value: documentation.markdown() }
    } else {
        protocol::MarkupContent { kind: MarkupKind::PlainText, value: documentation.plain() }
    }
}
