//! Limits at run time end in a diagnostic, whatever was running.

use std::io;
use std::time::Duration;

use gridlang::{Category, Options, Program};

/// The code of the diagnostic that stops the program.
fn stop(program: &str, options: &Options) -> String {
    let error = Program::compile(program).unwrap().run(io::empty(), io::sink(), options).expect_err(program);
    assert_eq!(error.category(), Category::Run, "{program}");
    error.code().to_owned()
}

#[test]
fn memory_is_limited_wherever_it_grows() {
    for program in [
        "grid 10000 by 10000 filled 0\nprint grid",
        "grid 1000 by 1000 { a: 0, b: 1 } filled a\nprint count(distinct([row * k for k in 1 to 100]))",
        "grid 1000 by 1000 { a: 0, b: 1 } filled a\nprint count((components of ((row + col) % 2 == 0))[0])",
        "grid 1500 by 1500 { a: 0, b: 1 } filled a\nprint max(distance from at(0, 0) cost 100000)",
        "grid 1 by 1 filled 0\noutside 0 growing\nvalue[-9000, 9000] = 1\nprint sum(value)",
        "grid 1 by 1 filled 0\noutside 0 growing\nfor k in 1 to inf { value[k, -k] = 1 }",
        "grid 9 by 9 filled 0\nstretch 900 by 900\nprint sum(value)",
        "let all = [1]\nrepeat { all = all + all }",
        "let text = \"a\"\nrepeat { text = text + text }",
        "let n = 0\nrepeat until repeated { n = n + 1 }",
        "print count(sort(\"{n}\" for n in 1 to 1000000))",
        "print count(reverse(join([], \"{n}\") for n in 1 to 60000))",
        "grid 2 by 2 by 2 by 2 by 2 by 2 by 2 by 2 filled 0\nprint sum(neighbors(value via surrounding where next(value) == value))",
    ] {
        assert_eq!(stop(program, &Options::default().max_memory(4 << 20)), "E0801", "{program}");
    }
}

#[test]
fn memory_is_given_back_between_cases() {
    let program = "for case in 1 to 40 {\ngrid 500 by 500 filled case\nprint sum(row + value)\n}";
    let outcome =
        Program::compile(program).unwrap().run(io::empty(), io::sink(), &Options::default().max_memory(1 << 20));
    assert!(outcome.is_ok());
}

#[test]
fn time_is_limited_in_every_kind_of_loop() {
    for program in [
        "let n = 0\nrepeat { n = n + 1 }",
        "for n in 1 to inf { }",
        "grid 1 by 1 { a: 0, b: 1 } filled b\noutside a growing\nstep until stable { cells -> peek(value, left) }",
        "grid 300 by 200 filled 0\nfor n in 1 to inf { rotate left }",
        "print sum(n % 2 for n in 1 to 10 ** 18)",
        "repeat 10 ** 18 times { print 1 }",
        "grid 100 by 100 filled 0\nstep 10 ** 18 times { cells -> value + 1 }",
        "grid 2000 by 2000 { a: 0, b: 1 } filled a\nwrap\nprint sum(neighbors(a past true))",
        "grid 10 ** 10 by 0 filled 0\nprint grid",
    ] {
        assert_eq!(stop(program, &Options::default().timeout(Duration::from_millis(20))), "E0802", "{program}");
    }
}

#[test]
fn a_long_text_counts_as_its_length_towards_the_time() {
    let start = format!("let t = \"{}\"\nlet both = [t, t + \"y\"]\n", "x".repeat(1000));
    // The time is up from the start, so a run gets to the last line only if it never looks at the clock.
    let runs_out = |work: &str| {
        let program = format!("{start}{work}\nprint both[2]");
        // A new thread has no work left over from an earlier run.
        std::thread::spawn(move || stop(&program, &Options::default().timeout(Duration::ZERO))).join().unwrap()
            == "E0802"
    };
    assert!(!runs_out("for n in 1 to 200 { print n }"));
    for work in [
        "for n in 1 to 200 { print t }",
        "print count(both[n % 2] == t for n in 1 to 200)",
        "print count(distinct(t for n in 1 to 200))",
    ] {
        assert!(runs_out(work), "{work}");
    }
}

#[test]
fn a_loop_does_not_copy_a_long_list_to_look_for_a_cycle() {
    for program in [
        "let big = [0 for n in 1 to 500000]\nfor k in 0 to 9 { repeat 20 times { big[k] = big[k] + 1 } }",
        "let big = [0 for n in 1 to 400000]\nrepeat until repeated { if count(big) < 400100 { big = big + [1] } }",
    ] {
        let options = Options::default().max_memory(800 << 10);
        assert!(Program::compile(program).unwrap().run(io::empty(), io::sink(), &options).is_ok(), "{program}");
    }
}

#[test]
fn sizes_and_lengths_are_limited() {
    for (program, code) in [
        ("grid 10 ** 6 by 10 ** 6 filled 0", "E0803"),
        ("grid 10 ** 18 by 0 by 10 ** 18 filled 0", "E0803"),
        ("grid 2 by 2 filled 0\noutside 0 padded 10 ** 18", "E0803"),
        ("grid 2 by 2 filled 0\ntile 10 ** 18 by 2", "E0803"),
        ("print [n for n in 1 to 10 ** 12]", "E0804"),
        ("read x[10 ** 12]\nprint x", "E0804"),
        ("let line = join([0 for n in 1 to 20000], \"\")\nprint join([line for n in 1 to 20000], \"\")", "E0805"),
    ] {
        assert_eq!(stop(program, &Options::default()), code, "{program}");
    }
}

#[test]
fn the_deepest_expressions_run_on_a_small_stack() {
    let sum = |term: &str| vec![term; 2000].join(" + ");
    let program = format!(
        "grid 2 by 70 filled 1\nlet one = 1\nprint {}, sum({}), ({})[1, 1]",
        sum("one"),
        sum("value"),
        sum("row")
    );
    let run = move || {
        let (program, mut output) = (Program::compile(&program).unwrap(), Vec::new());
        program.run(io::empty(), &mut output, &Options::default()).unwrap();
        (output, program.plan().lines().count())
    };
    let (output, plan_lines) = std::thread::Builder::new().stack_size(1 << 20).spawn(run).unwrap().join().unwrap();
    assert_eq!(output, b"2000 280000 2000\n");
    assert!(plan_lines > 3);
}

#[test]
fn a_cell_that_walks_stays_one_cell_in_memory() {
    // The grid takes a megabyte, and so would the walker as a plane.
    let program = "grid 2000 by 4000 { a: 0, b: 1 } filled a\nlet walker = at(0, 0)
                   for turn in 1 to 10000 { walker = touching(walker) and box(0, 0, 0, 1) }";
    let options = Options::default().max_memory(3 << 19);
    assert!(Program::compile(program).unwrap().run(io::empty(), io::sink(), &options).is_ok());
}

#[test]
fn a_growing_grid_has_no_more_cells_than_any_other() {
    for write in
        ["value[10 ** 6, -(10 ** 6)] = 1", "value[0, 2 - 2 ** 62 - 2 ** 62] = 1", "step { box(0, 0, 2 ** 62, 9) -> 1 }"]
    {
        assert_eq!(stop(&format!("grid 1 by 1 filled 0\noutside 0 growing\n{write}"), &Options::default()), "E0803");
    }
}

#[test]
fn a_growing_grid_goes_without_slack_that_it_cannot_afford() {
    let program = "grid 1 by 1 filled 0\noutside 0 growing\nvalue[999, 999] = 1\nvalue[-1, -1] = 1\nprint sum(value)";
    let mut output = Vec::new();
    Program::compile(program)
        .unwrap()
        .run(io::empty(), &mut output, &Options::default().max_memory(2200 << 10))
        .unwrap();
    assert_eq!(output, b"2\n");
}
