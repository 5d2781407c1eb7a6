//! Answers do not depend on the number of threads or on the processor's instructions.

use std::process::Command;

use gridlang::{Options, Program};

use super::generator::{self, Case};

#[test]
fn threads_change_nothing() {
    for seed in super::seeds(3) {
        let Case { program: text, input } = generator::of_family("threads", &mut super::random("threads", seed));
        let program = Program::compile(&text).expect("a valid program");
        let run = |options: Options| {
            let mut output = Vec::new();
            let error = program.run(input.as_bytes(), &mut output, &options).err();
            (output, error.map(|error| error.category()))
        };
        let expected = run(Options::default().threads(1).optimize(false));
        for threads in 1..=3 {
            assert!(run(Options::default().threads(threads)) == expected, "seed {seed}, {threads} threads:\n{text}");
        }
    }
}

/// The instructions are chosen once in a process, so this runs some of the other tests again in a new one.
#[test]
fn portable_instructions_agree_with_the_naive_evaluator() {
    let mut command = Command::new(std::env::current_exe().expect("this test's own path"));
    command.env("GRIDLANG_PORTABLE", "1").args(["--exact", "printing", "life", "mazes", "founding::cheese"]);
    let output = command.output().expect("the tests run");
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains("4 passed"), "{report}");
}
