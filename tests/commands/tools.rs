//! `check`, `plan`, `completions`, `man` and the help.

use crate::support::{ASTEROIDS, Folder, gridlang};

#[test]
fn check_reports_every_file() {
    let folder = Folder::new().with("good.grid", ASTEROIDS).with("bad.grid", "print x").with("odd.grid", b"# \xE9");
    assert_eq!(folder.run(&["check", "good.grid"], "").quiet(), "");
    let ran = folder.run(&["check", "bad.grid", "good.grid", "odd.grid"], "");
    ran.assert_says(1, "bad.grid:1:7");
    ran.assert_says(1, "odd.grid:1:3");
    folder.run(&["check", "absent.grid", "bad.grid"], "").assert_says(2, "bad.grid:1:7");
    folder.run(&["check", "--strict", "-"], "let unused = 1; print 1").assert_says(1, "unused");
}

#[test]
fn json_counts_columns_in_characters() {
    let ran = Folder::new()
        .with("p.grid", "let 치즈 = 1\r\nprint 치즈 + 없다")
        .run(&["check", "--format", "json", "p.grid"], "");
    let object: serde_json::Value = serde_json::from_str(&ran.output).unwrap();
    assert_eq!(["line", "column", "end_line", "end_column"].map(|key| object[key].as_u64().unwrap()), [2, 12, 2, 14]);
    assert_eq!((ran.status, object["file"].as_str(), object["severity"].as_str()), (1, Some("p.grid"), Some("error")));
    assert!(["code", "message", "help"].iter().all(|key| object[key].as_str().is_some_and(|text| !text.is_empty())));
}

#[test]
#[cfg(unix)]
fn json_escapes_every_control_character() {
    let name = "\x1b\x7f\u{9b}\u{202e}.grid";
    let ran = Folder::new().with(name, "print x").run(&["check", "--format", "json", name], "");
    assert!(ran.output.contains(r"\u001b\u007f\u009b\u202e.grid"), "{ran:#?}");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&ran.output).unwrap()["file"], name);
}

#[test]
fn plan_prints_what_the_library_plans() {
    assert_eq!(gridlang(&["plan", "-e", ASTEROIDS], "").quiet(), gridlang::Program::compile(ASTEROIDS).unwrap().plan());
}

#[test]
fn the_help_the_completions_and_the_manual_cover_the_subcommands() {
    assert!(gridlang(&["--help"], "").quiet().contains("Examples:"));
    for command in ["run", "check", "plan", "test", "gen", "stress", "trace", "examples", "explain", "fmt"] {
        assert!(gridlang(&[command, "--help"], "").quiet().contains(&format!("\n  gridlang {command}")), "{command}");
    }
    assert!(gridlang(&["completions", "bash"], "").quiet().contains("--max-memory"));
    let page = gridlang(&["man"], "").quiet();
    assert!(page.contains(".TH gridlang") && page.contains("GRIDLANG STRESS") && page.contains(r"time\-limit"));
}
