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

#[test]
fn every_judges_naming_is_known() {
    for (input, answer) in [
        ("I.1", "O.1"),
        ("01", "01.a"),
        ("in/a.txt", "out/a.txt"),
        ("in/1.in", "out/1.out"),
        ("in/1.in", "out/1.in"),
        ("IN/1", "OUT/1"),
        ("input/input0.txt", "output/output0.txt"),
        ("Input_7.txt", "Output_7.txt"),
        ("1.in", "1.sol"),
        ("sample_input_1.txt", "sample_output_1.txt"),
        ("1.input", "1.output"),
        ("1.in.txt", "1.out.txt"),
    ] {
        let input = format!("data/{input}");
        let folder = counting().with(&input, "1").with(&format!("data/{answer}"), "1 3").with("data/notes.txt", "");
        for path in ["data", &input] {
            let output = folder.run(&["test", "p.grid", path], "").quiet();
            assert_eq!(verdicts(&output), [&format!("ok    {input}"), "1 passed, 0 failed"]);
        }
    }
    let partial = counting().with("01", "1").with("01.a", "1 3").with("02", "1");
    partial.run(&["test", "p.grid", "."], "").assert_says(0, "02  (no answer found)");
}

#[test]
fn what_a_solution_printed_is_not_the_answer() {
    let folder = counting().with("1.in", "1").with("1.ans", "1 3").with("1.out", "7");
    let folder = folder.with("input.txt", "1").with("output.txt", "7").with("1.in.bak", "1").with("1.out.bak", "7");
    assert!(folder.run(&["test", "p.grid", "."], "").quiet().ends_with("\n1 passed, 0 failed\n"));
}

#[test]
fn a_named_file_is_used_or_mentioned() {
    let folder = counting().with("1.in", "1").with("1.ans", "1 3").with("1.out", "7").with("sample.txt", "1");
    let ran = folder.run(&["test", "p.grid", "1.in", "./1.ans", "1.out", "sample.txt"], "");
    ran.assert_says(0, "`1.out` is not used");
    ran.assert_says(0, "`sample.txt` is not used");
    assert!(!ran.errors.contains("1.ans"));
}

#[test]
#[cfg(unix)]
fn a_broken_link_ends_the_run_only_if_it_is_part_of_a_case() {
    let folder = counting().with("1.in", "1").with("1.out", "1 3");
    let root = folder.command(&[]).get_current_dir().unwrap().to_owned();
    std::os::unix::fs::symlink("gone", root.join("latest")).unwrap();
    folder.run(&["test", "p.grid", "."], "").assert_says(0, "1 passed, 0 failed");
    folder.run(&["test", "p.grid", "1.in", "latest"], "").assert_says(2, "cannot read `latest`");
    std::os::unix::fs::symlink("gone", root.join("1.ans")).unwrap();
    folder.run(&["test", "p.grid", "."], "").assert_says(2, "cannot read `./1.ans`");
}

#[test]
fn tokens_are_compared_on_request() {
    let folder = counting().with("1.in", "2").with("1.out", "1  3 2\n4").with("2.in", "2").with("2.out", "1 3 2 5");
    folder.run(&["test", "p.grid", "1.in"], "").assert_says(5, "`--compare tokens`");
    assert_eq!(folder.run(&["test", "p.grid", "2.in"], "").errors, "");
    let ran = folder.run(&["test", "p.grid", ".", "--compare", "tokens"], "");
    ran.assert_says(5, "token 4\n        expected: 5\n        got:      4\n1 passed, 1 failed");
}

#[test]
fn a_checker_judges_the_programs_answer() {
    let folder = Folder::new().with("p.grid", "read n; print 2").with("1.in", "6").with("1.out", "3");
    let folder = folder.with("2.in", "9").with("2.out", "3");
    let checked = |how: &str| {
        folder.run(&["test", "p.grid", ".", "--checker", &format!("'{}' check {how}", *crate::stress::SOLUTION)], "")
    };
    checked("divisor").assert_says(5, "2 does not divide 9\n1 passed, 1 failed");
    checked("aborts").assert_says(2, "the checker crashed on");
}
