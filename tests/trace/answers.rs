//! Tracing changes nothing about how a run ends.

use std::fs;
use std::path::Path;

use crate::support::{CHEESE, HOLED_CHEESE, Puzzle, Ran, trace};

#[track_caller]
fn assert_ends_as_a_run(program: &str, input: &str) -> Ran {
    let puzzle = Puzzle::new(program, input);
    let (ran, traced) = (puzzle.run(), puzzle.trace(&["--max-frames", "40"]));
    assert_eq!((traced.status, traced.answers(), &traced.errors), (ran.status, &*ran.output, &ran.errors), "{program}");
    traced
}

#[test]
fn every_example_program_gives_the_answers_of_a_run() {
    let files = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("programs")).into_iter();
    let mut programs: Vec<_> = files.map(|file| file.unwrap().into_path()).collect();
    programs.retain(|path| path.extension().is_some_and(|extension| extension == "grid"));
    assert!(programs.len() > 3);
    for path in programs {
        let read = |extension| fs::read_to_string(path.with_extension(extension)).unwrap();
        let traced = assert_ends_as_a_run(&read("grid"), &read("in"));
        assert_eq!(traced.answers(), read("out"), "{path:?}");
    }
}

#[test]
fn with_a_file_to_write_the_output_is_only_the_answers() {
    let puzzle = Puzzle::new(CHEESE, HOLED_CHEESE);
    for name in ["out.html", "out.png"] {
        assert_eq!(puzzle.trace(&["--output", name]), puzzle.run());
    }
}

#[test]
fn a_fault_keeps_the_frames_before_it() {
    let program =
        "grid 1 by 3 { off: 0, on: 1 }\nrepeat {\n  erode on to off when neighbors(off) >= 1\n  print 6 / count(on)\n}";
    let traced = assert_ends_as_a_run(program, "0 1 1\n");
    traced.assert_says(4, "zero");
    assert_eq!(traced.answers(), "6\n");
    assert!(traced.frame("Round 2, 1 cell changed").contains("0 0 0"));
    let last = *traced.frames().last().unwrap();
    assert!(last.starts_with("Stopped") && last.contains("line 4: print 6 / count(on)\n0 0 0"), "{last}");

    let puzzle = Puzzle::new(program, "0 1 1\n");
    for name in ["out.html", "out.gif", "out.png"] {
        assert_eq!(puzzle.trace(&["--output", name]), puzzle.run());
        assert!(puzzle.path(name).is_file());
    }
}

#[test]
fn bad_input_keeps_the_cases_before_it() {
    let traced = assert_ends_as_a_run("repeat { grid 1 by 2 { off: 0, on: 1 }; print count(on) }", "0 1\n1 7\n");
    assert_eq!((traced.status, traced.answers()), (Some(3), "1\n"));
    assert!(traced.frames()[0].contains("\n0 1\n"));
    assert!(traced.frame("Stopped").contains("\nline 1: repeat"));
}

#[test]
fn a_warning_is_given_once() {
    assert_ends_as_a_run("read n; print n", "1 2\n").assert_says(0, "warning");
}

#[test]
fn a_run_that_never_ends_gives_frames_up_to_its_timeout() {
    let program = "grid 1 by 2\nlet n = 0\nrepeat { n = n + 1; print n }";
    let traced = trace(program, "0 1\n", &["--timeout", "0.2", "--max-frames", "5"]);
    assert_eq!(traced.status, Some(4));
    assert!(traced.headings().last().unwrap().starts_with("Stopped"));
}
