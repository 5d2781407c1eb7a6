//! The language server: the checker's knowledge of open programs, over the Language Server Protocol.

mod completion;
mod document;
mod hover;
mod navigation;
mod problems;
mod words;

use std::collections::HashMap;
use std::io::{self, BufRead, Write};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use self::document::Document;

/// Why a request has no answer.
type Refusal = (ErrorCode, String);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Serving,
    ShutDown,
}

struct Server {
    phase: Phase,
    documents: HashMap<String, Document>,
}

/// Serves one client until it leaves. The result tells whether it asked for a shutdown first.
pub fn serve(mut input: impl BufRead, mut output: impl Write) -> io::Result<bool> {
    let mut server = Server { phase: Phase::Starting, documents: HashMap::new() };
    loop {
        let reply = match Message::read(&mut input) {
            Ok(None) => break,
            Ok(Some(Message::Notification(notification))) if notification.method == "exit" => break,
            Ok(Some(Message::Notification(notification))) => server.notice(&notification).map(Message::from),
            Ok(Some(Message::Request(request))) => Some(Message::from(match server.answer(&request) {
                Ok(result) => Response::new_ok(request.id, result),
                Err((code, message)) => Response::new_err(request.id, code as i32, message),
            })),
            Ok(Some(Message::Response(_))) => None,
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                let message = json!({ "type": 1, "message": format!("a message could not be read: {error}") });
                Some(Notification::new("window/logMessage".to_owned(), message).into())
            }
            Err(error) => return Err(error),
        };
        reply.map_or(Ok(()), |reply| reply.write(&mut output))?;
    }
    Ok(server.phase == Phase::ShutDown)
}

impl Server {
    fn notice(&mut self, Notification { method, params }: &Notification) -> Option<Notification> {
        let item = &params["textDocument"];
        let uri = item["uri"].as_str().filter(|_| self.phase == Phase::Serving)?;
        match method.as_str() {
            "textDocument/didOpen" => {
                drop(self.documents.insert(uri.to_owned(), Document::new(item["text"].as_str()?.to_owned())))
            }
            "textDocument/didChange" => self.documents.get_mut(uri)?.change(params["contentChanges"].as_array()?),
            "textDocument/didClose" => drop(self.documents.remove(uri)),
            _ => return None,
        }
        let diagnostics = self.documents.get(uri).map(|document| document.view(uri).diagnostics());
        let mut published = json!({ "uri": uri, "diagnostics": diagnostics.unwrap_or_default() });
        if item["version"].is_number() {
            published["version"] = item["version"].clone();
        }
        Some(Notification::new("textDocument/publishDiagnostics".to_owned(), published))
    }

    fn answer(&mut self, Request { method, params, .. }: &Request) -> Result<Value, Refusal> {
        match (self.phase, method.as_str()) {
            (Phase::Starting, "initialize") => {
                self.phase = Phase::Serving;
                return Ok(introduction());
            }
            (Phase::Starting, _) => {
                return Err((ErrorCode::ServerNotInitialized, "`initialize` must come first".to_owned()));
            }
            (Phase::ShutDown, _) | (_, "initialize") => {
                return Err((ErrorCode::InvalidRequest, format!("it is too late for `{method}`")));
            }
            (Phase::Serving, "shutdown") => {
                self.phase = Phase::ShutDown;
                return Ok(Value::Null);
            }
            _ => {}
        }
        let invalid = |what: &str| (ErrorCode::InvalidParams, format!("`{method}` needs {what}"));
        let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
        let view = self.documents.get(uri).map(|document| document.view(uri));
        let view = || view.as_ref().ok_or_else(|| invalid("an open document"));
        let offset = |position: &Value| view()?.offset(position).ok_or_else(|| invalid("a position"));
        let cursor = || offset(&params["position"]);
        Ok(match method.strip_prefix("textDocument/").unwrap_or_default() {
            "hover" => json!(view()?.hover(cursor()?)),
            "completion" => json!(view()?.completions(cursor()?)),
            "definition" => json!(view()?.definition(cursor()?)),
            "references" => json!(view()?.references(cursor()?, params["context"]["includeDeclaration"] != false)),
            "documentHighlight" => json!(view()?.highlights(cursor()?)),
            "documentSymbol" => json!(view()?.outline()),
            "prepareRename" => json!(view()?.renamed_range(cursor()?)),
            "rename" => view()?.rename(cursor()?, params["newName"].as_str().ok_or_else(|| invalid("a new name"))?)?,
            "codeAction" => json!(view()?.fixes(offset(&params["range"]["start"])?, offset(&params["range"]["end"])?)),
            "formatting" => json!(view()?.formatting()),
            _ => return Err((ErrorCode::MethodNotFound, format!("`{method}` is not supported"))),
        })
    }
}

fn introduction() -> Value {
    const WHOLE_DOCUMENTS: u8 = 1;
    json!({
        "serverInfo": { "name": "gridlang", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "textDocumentSync": { "openClose": true, "change": WHOLE_DOCUMENTS },
            "hoverProvider": true,
            "completionProvider": { "triggerCharacters": ["."] },
            "definitionProvider": true,
            "referencesProvider": true,
            "documentHighlightProvider": true,
            "documentSymbolProvider": true,
            "renameProvider": { "prepareProvider": true },
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            "documentFormattingProvider": true,
        },
    })
}
