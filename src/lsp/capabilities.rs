//! What the client can take, and what the server offers it.

use gen_lsp_types::{
    CodeActionKind, CodeActionOptions, CompletionItemKind, CompletionOptions, InitializeResult, MarkupKind,
    RenameOptions, ServerCapabilities, ServerInfo, SymbolKind, TextDocumentSyncKind, TextDocumentSyncOptions,
};
use serde::Deserialize;
use serde_json::Value;

/// The default is a client of the protocol's first version.
#[derive(Default)]
pub struct Capabilities {
    pub markdown_hovers: bool,
    pub markdown_completions: bool,
    /// Empty if the client names none, and so takes only the original ones.
    pub completion_kinds: Vec<CompletionItemKind>,
    pub symbol_kinds: Vec<SymbolKind>,
    pub nested_symbols: bool,
    pub related_information: bool,
    pub fixes: bool,
    pub preferred_fixes: bool,
    prepares_rename: bool,
}

impl Capabilities {
    /// Each is read on its own, so that one which a client writes oddly does not cost it the others.
    pub fn of_client(initialize: &Value) -> Self {
        let declared = |path: &str| initialize["capabilities"]["textDocument"].pointer(path).unwrap_or(&Value::Null);
        Self {
            markdown_hovers: prefers_markdown(declared("/hover/contentFormat")),
            markdown_completions: prefers_markdown(declared("/completion/completionItem/documentationFormat")),
            completion_kinds: Vec::deserialize(declared("/completion/completionItemKind/valueSet")).unwrap_or_default(),
            symbol_kinds: Vec::deserialize(declared("/documentSymbol/symbolKind/valueSet")).unwrap_or_default(),
            nested_symbols: declared("/documentSymbol/hierarchicalDocumentSymbolSupport") == true,
            related_information: declared("/publishDiagnostics/relatedInformation") == true,
            fixes: declared("/codeAction/codeActionLiteralSupport").is_object(),
            preferred_fixes: declared("/codeAction/isPreferredSupport") == true,
            prepares_rename: declared("/rename/prepareSupport") == true,
        }
    }

    pub fn introduction(&self) -> InitializeResult {
        let whole_documents = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::Full),
            ..Default::default()
        };
        let completion = CompletionOptions { trigger_characters: Some(vec![".".to_owned()]), ..Default::default() };
        let rename = RenameOptions { prepare_provider: Some(true), ..Default::default() };
        let fixes = CodeActionOptions { code_action_kinds: Some(vec![CodeActionKind::QuickFix]), ..Default::default() };
        let capabilities = ServerCapabilities {
            text_document_sync: Some(whole_documents.into()),
            hover_provider: Some(true.into()),
            completion_provider: Some(completion),
            definition_provider: Some(true.into()),
            references_provider: Some(true.into()),
            document_highlight_provider: Some(true.into()),
            document_symbol_provider: Some(true.into()),
            rename_provider: Some(if self.prepares_rename { rename.into() } else { true.into() }),
            code_action_provider: Some(if self.fixes { fixes.into() } else { false.into() }),
            document_formatting_provider: Some(true.into()),
            ..Default::default()
        };
        let server = ServerInfo { name: "gridlang".to_owned(), version: Some(env!("CARGO_PKG_VERSION").to_owned()) };
        InitializeResult { capabilities, server_info: Some(server) }
    }
}

/// A client lists its formats with the one that it likes best first.
fn prefers_markdown(formats: &Value) -> bool {
    let formats = Vec::<MarkupKind>::deserialize(formats).unwrap_or_default();
    formats.into_iter().find(|format| !matches!(format, MarkupKind::Custom(_))) == Some(MarkupKind::Markdown)
}
