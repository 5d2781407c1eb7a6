//! `--set`, on every command that runs a program, and `Options::set` behind it.

use gridlang::{Category, Options, Program};

use crate::stress::SOLUTION;
use crate::support::{Folder, gridlang};

const AREA: &str = "param size = 71\nparam shift = -1\nprint size * size + shift";

#[test]
fn a_param_keeps_its_value_unless_it_is_set() {
    let area = |options: &[&str]| gridlang(&[&["run", "-e", AREA], options].concat(), "").quiet();
    assert_eq!(area(&[]), "5040\n");
    assert_eq!(area(&["--set", "size=7"]), "48\n");
    assert_eq!(area(&["--set", "size=-7", "--set", "shift = 1_000"]), "1049\n");
    assert_eq!(area(&["--set", "size=7", "--set", "size=3", "--no-optimize"]), "8\n");
}

#[test]
fn test_and_trace_run_with_the_value() {
    let folder = Folder::new().with("area.grid", AREA).with("cases/1.in", "").with("cases/1.out", "48\n");
    folder.run(&["test", "area.grid", "cases", "--set", "size=7"], "").assert_says(0, "1 passed");
    folder.run(&["test", "area.grid", "cases"], "").assert_says(5, "1 failed");
    let traced = gridlang(&["trace", "-e", "param n = 1\ngrid n by 3 filled 0\nprint height", "--set", "n=2"], "");
    assert!(traced.output.contains("The grid as made, 2 × 3") && traced.output.ends_with("--- output\n2\n"));
}

#[test]
fn gen_draws_inputs_for_the_value() {
    let program = "param n = 9\ngrid n by n { land: '#' }\nprint count(land)";
    assert_eq!(gridlang(&["gen", "-e", program, "--set", "n=2", "--seed", "1"], "").output, "##\n##\n");
}

#[test]
fn stress_expects_the_answer_for_the_value() {
    let program = crate::support::ASTEROIDS.replace("print ", "param extra = 0\nprint extra + ");
    let stress = |setting| {
        gridlang(
            &["stress", "-e", &program, "--runs", "3", "--set", setting, "--", &SOLUTION, "asteroids", "right"],
            "",
        )
    };
    assert_eq!(stress("extra=0").status, 0);
    stress("extra=1").assert_says(5, "Wrong answer");
}

#[test]
fn an_unknown_name_is_wrong_usage_on_every_command() {
    let folder = Folder::new().with("area.grid", AREA).with("cases/1.in", "").with("cases/1.out", "48\n");
    for (command, rest) in
        [("run", &[][..]), ("test", &["cases"]), ("trace", &[]), ("gen", &[]), ("stress", &["--", "./solution"])]
    {
        let ran = folder.run(&[&[command, "area.grid", "--set", "sise=7"], rest].concat(), "");
        for text in ["no `param` called `sise`", "it has `size = 71`, `shift = -1`", "did you mean `size`?"] {
            ran.assert_says(2, text);
        }
        assert_eq!(ran.output, "", "{command}");
    }
    gridlang(&["run", "-e", "let size = 1; print size", "--set", "size=7"], "").assert_says(2, "it has none");
}

#[test]
fn only_a_finite_number_can_be_set() {
    for setting in ["size", "=7", "size=", "size=inf", "size=1.5", "size=seven", "size=_", "size=9223372036854775807"] {
        gridlang(&["run", "-e", AREA, "--set", setting], "").assert_says(2, "as in `size=7`");
    }
}

#[test]
fn the_library_refuses_the_same_before_it_prints() {
    let program = Program::compile("param size = 71\nprint 1\nprint size").unwrap();
    for (name, value) in [("other", 1), ("size", i64::MAX), ("size", i64::MIN), ("size", i64::MIN + 1)] {
        let mut output = Vec::new();
        let error = program.run(&b""[..], &mut output, &Options::default().set(name, value)).unwrap_err();
        assert_eq!((error.code(), error.category(), output.len()), ("E0820", Category::Usage, 0));
    }
    let mut output = Vec::new();
    program.run(&b""[..], &mut output, &Options::default().set("size", i64::MIN + 2)).unwrap();
    assert_eq!(output, b"1\n-9223372036854775806\n");
}
