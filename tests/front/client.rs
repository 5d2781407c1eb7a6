//! An editor's side of the Language Server Protocol, talking to `gridlang lsp` over its standard streams.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::support::command;

pub const URI: &str = "file:///program.grid";

pub struct Client {
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Client {
    pub fn connect() -> Self {
        let mut server = command().arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { replies: BufReader::new(server.stdout.take().unwrap()), server }
    }

    /// As an editor of today.
    pub fn start() -> Self {
        let formats = json!(["markdown", "plaintext"]);
        let kinds = json!({ "valueSet": (1..=25).collect::<Vec<_>>() });
        let capabilities = json!({
            "hover": { "contentFormat": formats },
            "completion": { "completionItem": { "documentationFormat": formats }, "completionItemKind": kinds },
            "documentSymbol": { "symbolKind": kinds, "hierarchicalDocumentSymbolSupport": true },
            "publishDiagnostics": { "relatedInformation": true },
            "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": ["quickfix"] } }, "isPreferredSupport": true },
            "rename": { "prepareSupport": true },
        });
        Self::declaring(capabilities).0
    }

    /// With these capabilities for documents. Gives the server's too.
    pub fn declaring(capabilities: Value) -> (Self, Value) {
        let mut client = Self::connect();
        let mut reply = client.request("initialize", json!({ "capabilities": { "textDocument": capabilities } }));
        client.notify("initialized", json!({}));
        (client, reply["result"]["capabilities"].take())
    }

    pub fn send(&mut self, body: &str) {
        write!(self.server.stdin.as_mut().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    pub fn receive(&mut self) -> Value {
        let [header, blank] =
            [(); 2].map(|()| self.replies.by_ref().lines().next().expect("the server has stopped").unwrap());
        assert_eq!(blank, "");
        let mut body = vec![0; header.strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
        self.replies.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(&json!({ "jsonrpc": "2.0", "id": 7, "method": method, "params": params }).to_string());
        let response = self.receive();
        assert_eq!(response["id"], 7);
        response
    }

    /// Sends a notification about the document, and gives the diagnostics that it brings.
    pub fn tell(&mut self, method: &str, mut params: Value) -> Value {
        params["textDocument"]["uri"] = URI.into();
        self.notify(&format!("textDocument/{method}"), params);
        self.receive()["params"]["diagnostics"].take()
    }

    pub fn open(&mut self, text: &str) -> Value {
        self.tell("didOpen", json!({ "textDocument": { "languageId": "grid", "version": 1, "text": text } }))
    }

    /// The result of a request about the document, or the error's message.
    pub fn ask(&mut self, method: &str, mut params: Value) -> Value {
        params["textDocument"]["uri"] = URI.into();
        let mut response = self.request(&format!("textDocument/{method}"), params);
        response.get_mut("error").map(|error| error["message"].take()).unwrap_or_else(|| response["result"].take())
    }

    /// Opens the text without its `‸`, and asks about that place.
    pub fn ask_at(&mut self, method: &str, marked: &str, mut params: Value) -> Value {
        let (before, after) = marked.split_once('‸').unwrap();
        self.open(&format!("{before}{after}"));
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        params["position"] = json!({ "line": before.matches('\n').count(), "character": column });
        self.ask(method, params)
    }

    pub fn edits(workspace_edit: &Value) -> Vec<Value> {
        workspace_edit["changes"][URI].as_array().unwrap_or_else(|| panic!("{workspace_edit}")).clone()
    }

    pub fn exit(mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Client {
    /// Waiting closes the server's input, which ends it.
    fn drop(&mut self) {
        let _ = self.server.wait();
    }
}

pub fn apply(text: &str, edits: &[Value]) -> String {
    let mut units: Vec<u16> = text.encode_utf16().collect();
    let offset = |position: &Value| {
        let lines = text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
        lines.flat_map(str::encode_utf16).count() + position["character"].as_u64().unwrap() as usize
    };
    let mut edits: Vec<&Value> = edits.iter().collect();
    edits.sort_by_key(|edit| offset(&edit["range"]["start"]));
    for edit in edits.iter().rev() {
        units.splice(
            offset(&edit["range"]["start"])..offset(&edit["range"]["end"]),
            edit["newText"].as_str().unwrap().encode_utf16(),
        );
    }
    String::from_utf16(&units).unwrap()
}
