//! When a loop becomes machine code, and that it is then held to the same faults and limits.
#![cfg(feature = "machine-code")]

use std::io;
use std::time::Duration;

use gridlang::{Options, Program, Sources};

/// The output and the profile.
fn run(source: &str, options: Options) -> (String, String) {
    let mut output = Vec::new();
    let report = Program::compile(source).unwrap().run(io::empty(), &mut output, &options.profile(true)).unwrap();
    (String::from_utf8(output).unwrap(), report.profile().unwrap().to_owned())
}

fn failure(source: &str, options: &Options) -> String {
    let error = Program::compile(source).unwrap().run(io::empty(), io::sink(), options).expect_err(source);
    error.render(&Sources::new("loop.grid", source))
}

fn sum_to(last: u64) -> String {
    format!("let total = 0\nfor k in 1 to {last} {{ total += k }}\nprint total")
}

#[test]
fn only_a_loop_that_runs_long_is_compiled() {
    let (output, profile) = run(&sum_to(1000), Options::default());
    assert!(output == "500500\n" && !profile.contains("machine code"), "{profile}");
    let (output, profile) = run(&sum_to(1_000_000), Options::default());
    assert!(output == "500000500000\n" && profile.contains("machine code"), "{profile}");
}

#[test]
fn a_run_with_no_memory_for_the_compiler_is_interpreted() {
    let (output, profile) = run(&sum_to(1_000_000), Options::default().max_memory(64 << 10));
    assert!(output == "500000500000\n" && !profile.contains("machine code"), "{profile}");
}

#[test]
fn a_list_may_widen_under_compiled_code() {
    let source = "let items = [0 for k in 0 to 999]
                  for turn in 0 to 599_999 { items[turn % 1000] = if turn < 200_000 then 1 else turn * turn }
                  print items[0], items[999]";
    let (output, profile) = run(source, Options::default());
    assert!(output == "358801000000 359998800001\n" && profile.contains("machine code"), "{output}{profile}");
}

#[test]
fn a_late_fault_names_its_round() {
    for (fault, says) in [
        ("total += 9223372036854775000", "too large"),
        ("total = 1 / (late - 1)", "zero"),
        ("total = value[late * 5, 0]", "(5, 0)"),
        ("total = items[late * 3]", "3"),
        ("value[0, 0] = late * 7", "7"),
    ] {
        let source = format!(
            "grid 5 by 5 {{ off: 0, on: 1 }} filled off\nlet items = [1, 2, 3]\nlet total = 0
             for turn in 1 to 900_000 {{ let late = turn / 800_000; total = late * 1000; {fault} }}"
        );
        let message = failure(&source, &Options::default());
        assert!(message.contains("in round 800000 of 900000") && message.contains(says), "{message}");
    }
}

#[test]
fn compiled_loops_meet_the_limits() {
    let time = Options::default().eager_machine_code(true).timeout(Duration::from_millis(200));
    for source in ["let n = 0\nrepeat { n += 1 }", "let s = explore n = 0 { go n += 1 }\nprint s.cost"] {
        assert!(failure(source, &time).contains("E0802"), "{source}");
    }
    let memory = Options::default().max_memory(16 << 20);
    assert!(failure("let items = [0]\nfor k in 1 to inf { items += [k << 32] }", &memory).contains("E0801"));
}
