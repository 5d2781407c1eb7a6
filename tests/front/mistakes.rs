//! Each file in `mistakes/` is a wrong program, and the snapshot beside it is what its author is told.

use std::path::Path;

use serde_json::json;

use crate::client::{Client, apply};
use crate::support::{files, gridlang, project};

#[test]
fn each_mistake_has_its_message_and_fixes() {
    let mut client = Client::start();
    for (path, text) in files("tests/front/mistakes", "grid") {
        let name = path.file_name().unwrap().to_str().unwrap();
        let checked = gridlang(path.parent().unwrap(), &["check", name], b"");
        assert_eq!(checked.status, i32::from(!name.starts_with("lint_")), "{name}");
        assert!(checked.stderr.contains("help: "), "{name}");

        client.open(&text);
        let whole = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 99, "character": 0 } });
        let fixes = client.ask("codeAction", json!({ "range": whole, "context": { "diagnostics": [] } }));
        let edits: Vec<_> = fixes.as_array().unwrap().iter().flat_map(|fix| Client::edits(&fix["edit"])).collect();
        let mut told = checked.stderr;
        if !edits.is_empty() {
            told += &format!("With the fixes:\n\n{}", apply(&text, &edits));
        }
        insta::with_settings!({ snapshot_path => "mistakes", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name.trim_end_matches(".grid"), told);
        });
    }
}

#[test]
fn a_long_line_is_shown_as_a_window_with_its_true_column() {
    let program = format!("let 길이 = 1\r\nprint [{}nope, 길이{}]", "1, ".repeat(30_000), ", 2".repeat(100));
    let told = gridlang(Path::new("."), &["check", "-"], program.as_bytes()).stderr;
    assert!(told.contains(":2:90008]") && told.contains("…") && told.len() < 1_000, "{told}");
}

#[test]
fn control_characters_are_escaped() {
    let told =
        gridlang(Path::new("."), &["check", "-"], "print \"\x1b[2J\u{202e}\x07\" * 2 # \x1b[0m\0".as_bytes()).stderr;
    assert!(told.contains("\\u{1b}[2J\\u{202e}"), "{told}");
    assert!(!told.contains(|character: char| character.is_control() && character != '\n'), "{told}");
}

#[test]
fn json_counts_columns_in_characters() {
    let checked =
        gridlang(&project("tests/front/mistakes"), &["check", "--format", "json", "wide_characters.grid"], b"");
    let error: serde_json::Value = serde_json::from_str(&checked.stdout).unwrap();
    assert_eq!([&error["line"], &error["column"], &error["end_column"]], [2, 31, 33]);
}

/// A panic fails the test, and so does a diagnostic that cannot be drawn.
#[test]
fn mangled_programs_get_diagnostics() {
    const PIECES: [&str; 24] = [
        "(", ")", "{", "}", "[", "]", "\"", "'", "\\", "\n", "\r", "#", ":", ";", ",", ".", "=", "-", "é", " if ",
        " flood ", " grid ", "//", "?",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let programs = [files("programs", "grid"), files("tests/front/mistakes", "grid")].concat();
    let rounds = std::env::var("MANGLINGS").map_or(1_000, |count| count.parse().unwrap());
    let mut rejected = 0;
    for _ in 0..rounds {
        let mut text = programs[random.usize(..programs.len())].1.clone();
        for _ in 0..random.usize(1..4) {
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            let end = text.floor_char_boundary(start + random.usize(..8) * random.usize(..2));
            text.replace_range(start..end, random.choice(PIECES).filter(|_| random.bool()).unwrap_or_default());
        }
        let errors = std::panic::catch_unwind(|| gridlang::Program::compile(&text).err())
            .unwrap_or_else(|_| panic!("on {text:?}"));
        rejected += usize::from(errors.is_some());
        for error in errors.unwrap_or_default() {
            let drawn = error.render(&gridlang::Sources::new("mangled", &text));
            assert!(drawn.contains("[mangled:") && drawn.contains("help: "), "{text:?}\n{drawn}");
        }
    }
    assert!(rejected > rounds / 2);
}
