//! `gridlang run`

use std::io::{Read, Write};
use std::process::Stdio;

use crate::support::{Folder, gridlang, run};

const PRODUCT: &str = "read a, b\nprint a * b\n";

#[test]
fn the_program_and_the_input_come_from_files_or_not() {
    let folder = Folder::new().with("p.grid", PRODUCT).with("in", "6 7");
    assert_eq!(folder.run(&["run", "p.grid", "in"], "").quiet(), "42\n");
    assert_eq!(folder.run(&["run", "p.grid"], "2 3").quiet(), "6\n");
    assert_eq!(folder.run(&["run", "p.grid", "-"], "2 4").quiet(), "8\n");
    assert_eq!(folder.run(&["run", "-e", PRODUCT, "in"], "").quiet(), "42\n");
    folder.run(&["run", "-e", PRODUCT, "p.grid", "in"], "").assert_says(2, "not both");
    folder.run(&["run", "in", "p.grid"], "").assert_says(1, "The program comes first");
    folder.run(&["p.grid"], "").assert_says(2, "gridlang run p.grid");
}

#[test]
fn the_status_tells_whose_fault_it_is() {
    run("print nothing", "").assert_says(1, "nothing");
    gridlang(&["run", "absent.grid"], "").assert_says(2, "cannot read `absent.grid`");
    gridlang(&["run", "-e", PRODUCT, "absent"], "").assert_says(2, "cannot read `absent`");
    gridlang(&["run", "-e", PRODUCT, "."], "").assert_says(2, "cannot read");
    run(PRODUCT, "1 x").assert_says(3, "<stdin>:1:3");
    run("read n; print 1 / n", "0").assert_says(4, "division by zero");
}

#[test]
fn strict_makes_each_kind_of_warning_an_error() {
    let idle = "grid 1 by 1 { a: 0, b: 1 } filled a; step until count(b) == 2 { a -> b }; print count(b)";
    for (program, input, status) in [("let unused = 1; print 1", "", 1), ("read n; print n", "1 2", 3), (idle, "", 4)] {
        run(program, input).assert_says(0, "warning[W");
        gridlang(&["run", "--strict", "-e", program], input).assert_says(status, "--strict");
    }
}

#[test]
fn limits_end_a_run_with_a_diagnostic() {
    let large = "read n; grid n by n filled 0; print sum(distance from at(0, 0))";
    gridlang(&["run", "--max-memory", "1M", "-e", large], "9000").assert_says(4, "out of memory");
    let endless = "let n = 0; repeat { n = n + 1; if n < 0 { break } }; print n";
    gridlang(&["run", "--timeout", "0.05", "-e", endless], "").assert_says(4, "out of time");
    gridlang(&["run", "--timeout", "0", "-e", endless], "").assert_says(2, "seconds above 0");
}

#[test]
fn a_timeout_ends_a_wait_for_input_and_keeps_the_output() {
    let folder = Folder::new();
    let mut command = folder.command(&["run", "--timeout", "0.3", "-e", "print 7; read n; print n"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let _open = child.stdin.take();
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), &ended.stdout[..]), (Some(4), &b"7\n"[..]));
}

#[test]
fn the_answer_comes_before_the_input_is_closed() {
    let folder = Folder::new();
    let mut child =
        folder.command(&["run", "-e", PRODUCT]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(b"6 7\n").unwrap();
    let mut answer = [0; 3];
    child.stdout.as_mut().unwrap().read_exact(&mut answer).unwrap();
    assert_eq!((&answer, child.wait().unwrap().code()), (b"42\n", Some(0)));
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let folder = Folder::new();
    for arguments in [&["run", "-e", "for i in 1 to inf { print i }"][..], &["man"], &["plan", "-e", PRODUCT]] {
        let (_, closed) = std::io::pipe().unwrap();
        let ended = folder.command(arguments).stdin(Stdio::null()).stdout(closed).output().unwrap();
        assert_eq!((ended.status.code(), &ended.stderr[..]), (Some(0), &b""[..]));
    }
}

#[test]
#[cfg(unix)]
fn control_characters_are_never_written_raw() {
    let folder = Folder::new().with("\x1b.grid", PRODUCT).with("\x1b.in", "1 \x1b[2J").with("\x1b.out", "");
    let cases: [&[&str]; 5] = [
        &["run", "\x1b.grid", "\x1b.in"],
        &["run", "\x1babsent"],
        &["run", "--\x1b"],
        &["test", "\x1b.grid", "."],
        &["stress", "\x1b.grid", "--", "./\x1b"],
    ];
    for arguments in cases {
        let ran = folder.run(arguments, "");
        let said = ran.output + &ran.errors;
        assert!(ran.status > 0 && said.contains("\\u{1b}") && !said.contains('\x1b'), "{said}");
    }
}

#[test]
fn a_profile_goes_to_standard_error_also_when_the_run_is_stopped() {
    let program = "grid 3 by 5 filled 1; read n; print count(components of cells); print 1 / n";
    for (input, status, output) in [("1", 0, "1\n1\n"), ("0", 4, "1\n")] {
        let ran = gridlang(&["run", "--profile", "-e", program], input);
        assert_eq!((ran.status, ran.output.as_str()), (status, output));
        assert!(ran.errors.contains("cells visited") && ran.errors.contains("label"), "{}", ran.errors);
    }
}
