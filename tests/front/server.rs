//! `gridlang lsp`

use serde_json::{Value, json};

use crate::client::{Client, URI, apply};
use crate::support::{GRID, files};

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

#[test]
fn the_life_cycle() {
    let mut client = Client::connect();
    assert_eq!(client.request("textDocument/hover", json!({}))["error"]["code"], -32002);
    assert_eq!(client.exit(), Some(1));

    let mut client = Client::start();
    assert_eq!(client.request("no/such", json!({}))["error"]["code"], -32601);
    assert_eq!(client.request("textDocument/hover", json!(3))["error"]["code"], -32602);
    client.send("{ not json");
    assert_eq!(client.receive()["method"], "window/logMessage");
    assert_eq!(client.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(client.exit(), Some(0));
}

#[test]
fn diagnostics_follow_changes_and_count_utf16_units() {
    let mut client = Client::start();
    let found = client.open("let 치즈 = 1\r\nprint \"😀\", 치즈, cuont([1])");
    assert_eq!((&found[0]["code"], &found[0]["range"]), (&json!("E0201"), &range(1, 16, 21)));
    let mended =
        client.tell("didChange", json!({ "contentChanges": [{ "range": range(1, 16, 21), "text": "count" }] }));
    assert_eq!(mended, json!([]));
    assert_eq!(client.tell("didChange", json!({ "contentChanges": [{ "text": "let n = 1" }] }))[0]["severity"], 2);
    assert_eq!(client.tell("didClose", json!({})), json!([]));
}

#[test]
fn hover_gives_types_and_documentation() {
    let mut client = Client::start();
    let cases = [
        ("def near = neighbors(land)\nprint ne‸ar", "a field (a definition)"),
        ("let count = 1\nprint cou‸nt(land)", "The cells of a region"),
        ("let count = 1\nprint \"{count‸}\"", "a number (a variable)"),
        ("print [count(‸p) for p in components of land]", "a region"),
        ("let way = route from land to sea\nprint way.mo‸ves", "move.index"),
        ("print count(flo‸od sea from border", "flood open from border"),
        ("let t = explore p = (0, 0) { go p += up }\nprint t.path.‸p", "a point (a variable of a search's state)"),
        ("for d in ortho‸gonal { print d }", "share a face"),
        ("print 1 + la‸nd +", "a kind of cell"),
    ];
    for (text, expected) in cases {
        let hover = client.ask_at("hover", &format!("{GRID}{text}"), json!({}));
        assert!(hover["contents"]["value"].as_str().is_some_and(|shown| shown.contains(expected)), "{text}: {hover}");
    }
    assert_eq!(client.ask_at("hover", "print 1 # cou‸nt", json!({})), Value::Null);
}

#[test]
fn completion_works_in_half_typed_programs() {
    let mut client = Client::start();
    let cases = [
        ("print count(la‸", "land", "rounds"),
        ("for d in ‸", "knight", "rounds"),
        ("let t = explore p = (0, 0), fuel = 3 { go p += up }\nprint t.path.‸", "fuel", "found"),
        ("let t = explore p = (0, 0) { let u = explore k = 0 { go }; go }\nprint t.seen.‸", "cost", "k"),
        ("def walk(n) = explore k = n { go }\nprint walk(1).‸", "goals", "moves"),
        ("def walk(n) = explore k = n { go }\nprint walk(1).best.‸", "k", "n"),
        ("let ps = points(land)\nprint ps[0].‸", "row", "found"),
        ("print point(land).‸", "col", "found"),
        ("print torus‸", "torus", "rounds"),
        ("if true { let inner = 1 }\nlet outer = 1\nprint ‸\nlet later = 2", "outer", "inner"),
        ("repeat {\n  let best = 1\n  print be‸", "best", "rounds"),
        ("def f(limit) = value > li‸ +", "limit", "rounds"),
        ("melt: step { land -> sea }\nprint melt.‸", "rounds", "count"),
        ("let way = route from land to sea\nprint way.c‸", "cost", "rounds"),
        ("print components of land where move.‸", "index", "land"),
        ("neighbors mine = [(0, 1)]\nprint components of land via ‸", "mine", "land"),
        ("ero‸", "erode", "ero"),
    ];
    for (text, offered, not_offered) in cases {
        let items = client.ask_at("completion", &format!("{GRID}{text}"), json!({}));
        let has = |label: &str| items.as_array().unwrap().iter().any(|item| item["label"] == label);
        assert!(has(offered) && !has(not_offered), "{text}");
    }
    assert_eq!(client.ask_at("completion", "print 1 # the la‸", json!({})), json!([]));
}

#[test]
fn definitions_references_and_the_outline() {
    let mut client = Client::start();
    let text = "def f(x) = x\nlet f = 1; f = f(‸f)\nprint f";
    assert_eq!(client.ask_at("definition", text, json!({}))["range"], range(1, 4, 5));
    assert_eq!(
        client
            .ask_at("references", text, json!({ "context": { "includeDeclaration": false } }))
            .as_array()
            .unwrap()
            .len(),
        3
    );
    assert_eq!(client.ask_at("documentHighlight", text, json!({})).as_array().unwrap().len(), 4);
    assert_eq!(client.ask("documentSymbol", json!({})).as_array().unwrap().len(), 2);
}

#[test]
fn rename_changes_one_name_or_refuses() {
    let mut client = Client::start();
    let text = "grid 1 by 2 { 공기: 0, b: 1 } filled 공기\noutside 공기\ndef 공기(x) = x\nerode b to 공기 when row == 0\nprint \"😀 공기 {count(공기(공‸기))}\" # 공기";
    let edits = Client::edits(&client.ask_at("rename", text, json!({ "newName": "air" })));
    let renamed = "grid 1 by 2 { air: 0, b: 1 } filled air\noutside air\ndef 공기(x) = x\nerode b to air when row == 0\nprint \"😀 공기 {count(공기(air))}\" # 공기";
    assert_eq!(apply(&text.replace('‸', ""), &edits), renamed);
    for (name, reason) in
        [("b", "already means"), ("row", "already means"), ("from", "cannot be a name"), ("a b", "cannot be a name")]
    {
        assert!(client.ask_at("rename", text, json!({ "newName": name })).as_str().unwrap().contains(reason), "{name}");
    }
    assert!(
        client
            .ask_at("rename", "let ‸a = 1\nprint a +", json!({ "newName": "b" }))
            .as_str()
            .unwrap()
            .contains("syntax")
    );
    assert_eq!(client.ask_at("prepareRename", "print ‸inf", json!({})), Value::Null);
}

#[test]
fn rename_follows_a_state_variable_into_the_members_of_its_search() {
    let text = "let t = explore ‸n = 0 until n == 2 { go n += 1 }\nprint t.path.n";
    let edits = Client::edits(&Client::start().ask_at("rename", text, json!({ "newName": "k" })));
    assert_eq!(
        apply(&text.replace('‸', ""), &edits),
        "let t = explore k = 0 until k == 2 { go k += 1 }\nprint t.path.k"
    );
}

#[test]
fn formatting() {
    let mut client = Client::start();
    let text = "print  \"😀\" ;print 2";
    client.open(text);
    assert_eq!(apply(text, client.ask("formatting", json!({})).as_array().unwrap()), "print \"😀\"\nprint 2\n");
    client.open("print (");
    assert_eq!(client.ask("formatting", json!({})), Value::Null);
}

#[test]
fn every_prefix_of_a_program_is_answered() {
    let mut client = Client::start();
    let (_, text) = files("programs", "grid").into_iter().find(|(path, _)| path.ends_with("cheese.grid")).unwrap();
    for (end, _) in text.char_indices() {
        assert!(client.ask_at("completion", &format!("{}‸", &text[..end]), json!({})).is_array());
        assert!(!client.ask("hover", json!({ "position": { "line": 999, "character": 999 } })).is_string());
    }
}

#[test]
fn markdown_goes_only_to_a_client_that_prefers_it() {
    let cases = [
        (json!(["markdown", "plaintext"]), true),
        (json!(["asciidoc", "markdown"]), true),
        (json!(["plaintext", "markdown"]), false),
        (json!({}), false),
        (Value::Null, false),
    ];
    for (formats, is_markdown) in cases {
        let (mut client, _) = Client::declaring(json!({
            "hover": { "contentFormat": formats },
            "completion": { "completionItem": { "documentationFormat": formats } },
        }));
        let hover = client.ask_at("hover", "print a‸bs(1)", json!({}))["contents"].take();
        assert_eq!(hover["kind"], if is_markdown { "markdown" } else { "plaintext" }, "{formats}");
        assert_eq!(hover["value"].as_str().unwrap().contains("```"), is_markdown, "{formats}");

        let items = client.ask_at("completion", "print a‸bs(1)", json!({}));
        let item = items.as_array().unwrap().iter().find(|item| item["label"] == "abs").unwrap();
        assert_eq!(item["documentation"], if is_markdown { hover } else { hover["value"].clone() }, "{formats}");
    }
}

#[test]
fn a_programs_text_stays_code_in_a_hover() {
    let hover = Client::start().ask_at("hover", "let ‸a = 1 # ``` ![](x)\nprint a", json!({}));
    assert!(
        hover["contents"]["value"].as_str().unwrap().ends_with("````grid\nlet a = 1 # ``` ![](x)\n````"),
        "{hover}"
    );
}

#[test]
fn a_client_that_declares_nothing_gets_only_the_original_protocol() {
    let text = format!("{GRID}let a = 1\nlet a = 2\nprint cuont(‸land)");
    let ask = |mut client: Client| {
        let kinds = |list: &Value| list.as_array().unwrap().iter().map(|item| item["kind"].as_u64().unwrap()).max();
        let completions = client.ask_at("completion", &text, json!({}));
        let outline = client.ask("documentSymbol", json!({}));
        let fixes = client.ask("codeAction", json!({ "range": range(text.matches('\n').count() as u32, 0, 0) }));
        let diagnostics = client.open(&text.replace('‸', ""));
        json!({
            "late completion kinds": kinds(&completions).unwrap() > 18,
            "late symbol kinds": kinds(&outline).unwrap() > 18,
            "nested outline": outline[0]["selectionRange"].is_object() && outline[0]["location"].is_null(),
            "fixes": fixes[0]["isPreferred"] == true,
            "related information": diagnostics.to_string().contains("relatedInformation"),
        })
    };
    let modern = ask(Client::start());
    assert!(modern.as_object().unwrap().values().all(|sent| sent == true), "{modern}");

    let (client, offered) = Client::declaring(json!({}));
    assert_eq!((&offered["renameProvider"], &offered["codeActionProvider"]), (&json!(true), &json!(false)));
    let original = ask(client);
    assert!(original.as_object().unwrap().values().all(|sent| sent == false), "{original}");
}

#[test]
fn a_change_that_cannot_be_read_is_reported_and_changes_nothing() {
    let mut client = Client::start();
    client.open("print  1");
    let changes = json!([{ "text": "print  2" }, { "range": 7, "text": "3" }]);
    client.notify("textDocument/didChange", json!({ "textDocument": { "uri": URI }, "contentChanges": changes }));
    assert_eq!(client.receive()["method"], "window/logMessage");
    assert_eq!(client.ask("formatting", json!({}))[0]["newText"], "print 1\n");
}
