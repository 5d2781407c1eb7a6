//! One client's open documents, and the reply to each of its messages.

use std::collections::HashMap;

use gen_lsp_types::{PublishDiagnosticsParams, Range, Uri};
use lsp_server::{ErrorCode, Notification, Request};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::capabilities::Capabilities;
use super::positions::Positions;
use super::translator::Translator;
use crate::editor::Document;

/// Why a message could not be served.
type Refusal = (ErrorCode, String);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Starting,
    Serving,
    ShutDown,
}

#[derive(Default)]
pub struct Server {
    phase: Phase,
    client: Capabilities,
    documents: HashMap<Uri, Document>,
}

impl Server {
    pub fn is_shut_down(&self) -> bool {
        self.phase == Phase::ShutDown
    }

    /// The diagnostics to publish, if a document changed.
    pub fn notice(&mut self, Notification { method, params }: &Notification) -> Result<Option<Notification>, Refusal> {
        if self.phase != Phase::Serving {
            return Ok(None);
        }
        let uri = || parameter::<Uri>(params, "/textDocument/uri");
        let text = match method.as_str() {
            "textDocument/didOpen" => Some(parameter(params, "/textDocument/text")?),
            "textDocument/didChange" => Some(changed(self.document(&uri()?)?.text(), params)?),
            "textDocument/didClose" => None,
            _ => return Ok(None),
        };
        let uri = uri()?;
        let mut diagnostics = Vec::new();
        if let Some(text) = text {
            let document = Document::new(text);
            let translator = self.translator(&uri, &document);
            diagnostics.extend(document.diagnostics().iter().map(|diagnostic| translator.diagnostic(diagnostic)));
            self.documents.insert(uri.clone(), document);
        } else {
            self.documents.remove(&uri);
        }
        let version = parameter(params, "/textDocument/version").ok();
        let published = PublishDiagnosticsParams { uri, version, diagnostics };
        Ok(Some(Notification::new("textDocument/publishDiagnostics".to_owned(), published)))
    }

    pub fn answer(&mut self, Request { method, params, .. }: &Request) -> Result<Value, Refusal> {
        match (self.phase, method.as_str()) {
            (Phase::Starting, "initialize") => {
                self.phase = Phase::Serving;
                self.client = Capabilities::of_client(params);
                Ok(json!(self.client.introduction()))
            }
            (Phase::Starting, _) => Err((ErrorCode::ServerNotInitialized, "`initialize` must come first".to_owned())),
            (Phase::ShutDown, _) | (_, "initialize") => {
                Err((ErrorCode::InvalidRequest, format!("it is too late for `{method}`")))
            }
            (Phase::Serving, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (Phase::Serving, _) => {
                let unknown = || (ErrorCode::MethodNotFound, format!("`{method}` is not supported"));
                let question = question(method).ok_or_else(unknown)?;
                let uri = parameter(params, "/textDocument/uri")?;
                let document = self.document(&uri)?;
                question(document, &self.translator(&uri, document), params)
            }
        }
    }

    fn document(&self, uri: &Uri) -> Result<&Document, Refusal> {
        self.documents.get(uri).ok_or_else(|| (ErrorCode::InvalidParams, "the document is not open".to_owned()))
    }

    fn translator<'a>(&'a self, uri: &'a Uri, document: &'a Document) -> Translator<'a> {
        Translator { uri, positions: Positions::new(document.text()), client: &self.client }
    }
}

/// Answers one kind of request about a document, given its parameters.
type Question = fn(&Document, &Translator<'_>, &Value) -> Result<Value, Refusal>;

fn question(method: &str) -> Option<Question> {
    Some(match method.strip_prefix("textDocument/")? {
        "hover" => |document, translator, params| {
            Ok(json!(document.hover(cursor(translator, params)?).map(|hover| translator.hover(hover))))
        },
        "completion" => |document, translator, params| {
            let ranked = document.completions(cursor(translator, params)?).into_iter().enumerate();
            Ok(ranked.map(|(rank, completion)| json!(translator.completion(completion, rank))).collect())
        },
        "definition" => |document, translator, params| {
            Ok(json!(document.definition(cursor(translator, params)?).map(|span| translator.location(span))))
        },
        "references" => |document, translator, params| {
            let Some(mut spans) = document.references(cursor(translator, params)?) else { return Ok(Value::Null) };
            if params["context"]["includeDeclaration"] == false {
                spans.remove(0);
            }
            Ok(spans.into_iter().map(|span| json!(translator.location(span))).collect())
        },
        "documentHighlight" => |document, translator, params| {
            let Some(spans) = document.references(cursor(translator, params)?) else { return Ok(Value::Null) };
            Ok(spans.into_iter().map(|span| json!(translator.highlight(span))).collect())
        },
        "documentSymbol" => |document, translator, _| Ok(json!(translator.outline(document.outline()))),
        "prepareRename" => |document, translator, params| {
            Ok(json!(document.renamed_span(cursor(translator, params)?).map(|span| translator.positions.range(span))))
        },
        "rename" => |document, translator, params| {
            let name: String = parameter(params, "/newName")?;
            match document.rename(cursor(translator, params)?, &name) {
                Ok(edits) => Ok(json!(translator.workspace_edit(&edits))),
                Err(reason) => Err((ErrorCode::RequestFailed, reason)),
            }
        },
        "codeAction" => |document, translator, params| {
            if !translator.client.fixes {
                return Ok(json!([]));
            }
            let selection = translator.positions.span(parameter(params, "/range")?);
            Ok(document.fixes(selection).into_iter().map(|fix| json!(translator.fix(fix))).collect())
        },
        "formatting" => {
            |document, translator, _| Ok(json!(document.formatting().map(|edits| translator.text_edits(&edits))))
        }
        _ => return None,
    })
}

/// Only what is needed is read, so a client is not refused for a part that does not matter.
fn parameter<T: DeserializeOwned>(params: &Value, path: &str) -> Result<T, Refusal> {
    T::deserialize(params.pointer(path).unwrap_or(&Value::Null))
        .map_err(|error| (ErrorCode::InvalidParams, format!("the parameter `{path}` is wrong: {error}")))
}

fn cursor(translator: &Translator<'_>, params: &Value) -> Result<usize, Refusal> {
    Ok(translator.positions.offset(parameter(params, "/position")?))
}

/// The text after the changes of a `didChange`. One without a range replaces all of it.
fn changed(text: &str, params: &Value) -> Result<String, Refusal> {
    let mut text = text.to_owned();
    for change in params["contentChanges"].as_array().into_iter().flatten() {
        let replacement: String = parameter(change, "/text")?;
        match parameter::<Option<Range>>(change, "/range")? {
            Some(range) => text.replace_range(Positions::new(&text).span(range).range(), &replacement),
            None => text = replacement,
        }
    }
    Ok(text)
}
