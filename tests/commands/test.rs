//! `gridlang test`

use crate::support::Folder;

fn counting() -> Folder {
    Folder::new().with("p.grid", "read n\nfor i in 1 to n { print i, 12 / (5 - i) }\n")
}

/// Each line without its time.
fn verdicts(output: &str) -> Vec<String> {
    let without_time = |line: &str| {
        line.rsplit_once("  ").filter(|_| line.ends_with(" ms")).map_or(line, |(start, _)| start).replace('\\', "/")
    };
    output.lines().map(without_time).collect()
}

#[test]
fn cases_are_found_as_judges_lay_them_out() {
    let folder = counting()
        .with("data/10.in", "1")
        .with("data/10.out", "1 3 \r\n\r\n")
        .with("data/2.in", "1")
        .with("data/2.ans", "1 3")
        .with("data/secret/peg.in.1", "0")
        .with("data/secret/peg.out.1", "")
        .with("data/unsolved.in", "1");
    let expected = [
        "ok    data/2.in",
        "ok    data/10.in",
        "ok    data/secret/peg.in.1",
        "skip  data/unsolved.in  (no .out or .ans beside it)",
        "3 passed, 0 failed, 1 skipped",
    ];
    assert_eq!(verdicts(&folder.run(&["test", "p.grid", "data"], "").quiet()), expected);
    folder.run(&["test", "p.grid", "data/2.in", "data/2.ans"], "").assert_says(0, "1 passed, 0 failed");
    folder.run(&["test", "p.grid", "data/unsolved.in"], "").assert_says(2, "found no case");
    folder.run(&["test", "p.grid", "absent"], "").assert_says(2, "cannot read `absent`");
}

#[test]
fn a_failure_shows_the_difference() {
    let ran = counting().with("1.in", "2").with("1.out", "1 3\n2 5\n3 6\n").run(&["test", "p.grid", "1.in"], "");
    let expected = [
        "FAIL  1.in",
        "      line 2, column 3",
        "        expected: 2 5",
        "        got:      2 4",
        "                    ^",
        "      line 3",
        "        expected: 3 6",
        "        got:      (nothing)",
        "      lines expected: 3, lines printed: 2",
        "0 passed, 1 failed",
    ];
    assert_eq!((ran.status, verdicts(&ran.output)), (5, expected.map(String::from).to_vec()));
}

#[test]
fn an_error_fails_only_its_own_case() {
    let folder = counting().with("1.in", "9").with("1.out", "").with("2.in", "1 1").with("2.out", "1 3");
    let ran = folder.run(&["test", "p.grid", "."], "");
    ran.assert_says(5, "division by zero");
    ran.assert_says(5, "1 passed, 1 failed");
    folder.run(&["test", "--strict", "p.grid", "."], "").assert_says(5, "0 passed, 2 failed");
}
