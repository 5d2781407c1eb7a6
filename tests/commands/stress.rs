//! `gridlang stress`, on the solutions in `solutions/solution.rs`.

use std::fs::File;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use crate::support::{ASTEROIDS, CHEESE, Folder, Ran, WARMING, gridlang};

const CABBAGES: &str = "read cases\nrepeat cases times {\n  read w, h, n\n  grid h by w { soil: 0, plant: 1 } filled soil\n\
                        repeat n times { read x, y; step { at(y, x) -> plant } }\n  print count(components of plant)\n}";
const PROBLEMS: [(&str, &str); 4] =
    [("asteroids", ASTEROIDS), ("cheese", CHEESE), ("warming", WARMING), ("cabbages", CABBAGES)];

const SOLUTIONS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/commands/solutions");

pub static SOLUTION: LazyLock<String> = LazyLock::new(|| compiled("solution"));
static SUBTLE: LazyLock<String> = LazyLock::new(|| compiled("subtle"));

fn compiled(name: &str) -> String {
    let path = format!("{}/{name}{}", env!("CARGO_TARGET_TMPDIR"), std::env::consts::EXE_SUFFIX);
    let source = format!("{SOLUTIONS}/{name}.rs");
    assert!(Command::new("rustc").args(["--edition", "2024", &source, "-o", &path]).status().unwrap().success());
    path
}

fn stress(folder: &Folder, program: &str, options: &str, arguments: &[&str]) -> Ran {
    let options: Vec<&str> = options.split(' ').collect();
    folder.run(&[&["stress", "-e", program], &options[..], &["--", &SOLUTION], arguments].concat(), "")
}

/// The shrunk input on which the bug shows.
fn caught(problem: &str, bug: &str, options: &str) -> String {
    let (folder, program) = (Folder::new(), PROBLEMS.iter().find(|(name, _)| *name == problem).unwrap().1);
    let ran = stress(&folder, program, &format!("--time-limit 60 --save found.in {options}"), &[problem, bug]);
    assert_eq!(ran.status, 5, "{bug}: {ran:#?}");
    assert!(ran.output.contains(&folder.read("found.in")));
    folder.read("found.in")
}

#[test]
fn right_solutions_pass() {
    for (problem, program) in PROBLEMS {
        let ran = stress(&Folder::new(), program, "--seed 1 --runs 150 --time-limit 60", &[problem, "right"]);
        assert_eq!((ran.status, ran.output.as_str()), (0, "150 inputs agreed (seed 1)\n"));
        assert!(!ran.errors.contains("warning"), "{}", ran.errors);
    }
}

#[test]
fn classic_bugs_are_shrunk_to_a_glance() {
    let bugs = [
        ("asteroids", &["diagonals", "slices-apart", "rows-wrap"][..]),
        ("cheese", &["holes-melt", "swapped", "first-hour", "no-cheese"]),
        ("warming", &["in-place", "edge-is-land", "short-crop", "no-land"]),
        ("cabbages", &["x-is-row", "never-reset"]),
    ];
    let mut found = String::new();
    for (problem, bug) in bugs.iter().flat_map(|(problem, bugs)| bugs.iter().map(move |bug| (problem, bug))) {
        let inputs = [1, 2, 3].map(|seed| caught(problem, bug, &format!("--seed {seed}")));
        assert!(inputs.iter().all(|input| input.replace([' ', '\n'], "").len() <= 40), "{bug}: {inputs:#?}");
        found += &format!("# {problem}: {bug}\n{}", inputs[0]);
    }
    insta::assert_snapshot!(found);
}

/// A run on one of the problems that `solutions/subtle.rs` solves.
fn subtle(problem: &str, bug: &str, runs: &str) -> Ran {
    let program = format!("{SOLUTIONS}/{problem}.grid");
    let checker = format!("'{}' check", *SUBTLE);
    let mut arguments = vec!["stress", &program, "--seed", "1", "--runs", runs, "--time-limit", "60"];
    if problem == "labyrinth" {
        arguments.extend(["--checker", &checker]);
    }
    gridlang(&[&arguments[..], &["--shrink-limit", "1", "--", &SUBTLE, problem, bug]].concat(), "")
}

#[test]
fn subtle_bugs_are_caught_and_their_right_twins_pass() {
    for (problem, bugs) in [
        ("walls", &["seen-by-cell"][..]),
        ("reindeer", &["seen-by-cell"]),
        ("keys", &["seen-by-key-count"]),
        ("crucible", &["seen-without-run"]),
        ("portals", &["used-once"]),
        ("guard", &["turns-once", "block-met-twice"]),
        ("snake", &["tail-moves-first"]),
        ("labyrinth", &["stack-for-queue", "backwards"]),
    ] {
        subtle(problem, "right", "25").assert_says(0, "25 inputs agreed");
        for bug in bugs {
            subtle(problem, bug, "2000").assert_says(5, "Wrong answer");
        }
    }
}

#[test]
fn a_bug_just_past_the_greatest_answer_is_caught() {
    subtle("marbles", "eleventh-tilt", "500").assert_says(5, "Expected:\n-1\n\nGot:\n11\n");
}

#[test]
fn what_is_read_by_lines_is_shrunk() {
    let shrunk = |program: &str| {
        let folder = Folder::new();
        let options = "--seed 1 --shape largest --time-limit 60 --save found.in";
        stress(&folder, program, options, &["misbehave", "says", "false"]).assert_says(5, "Wrong answer");
        folder.read("found.in")
    };
    let records = "read \"#{id[?]} at {x[?]}\"; read \"--\"; read n[?]; print count(id) > 1 and max(x) > 4";
    assert_eq!(shrunk(records), "#1 at 1\n#1 at 5\n\n--\n1\n");
    assert_eq!(
        shrunk("read n; read word side[n] in [\"L\", \"D\", \"R\"]; print any(s != \"L\" for s in side)"),
        "1\nD\n"
    );
    let rows = "read line map[?]; grid count(map) by count(map[0]) { a: '.' } filled [c for c in join(map, \"\")]";
    assert_eq!(shrunk(&format!("{rows}; print height > 1 and width > 2")), "...\n...\n");
    assert_eq!(shrunk("grid ? by ? of numbers as list; print height > 1 and width > 1"), "[[0,0],[0,0]]\n");
}

#[test]
fn a_large_failure_shrinks_but_stays_within_the_ranges() {
    let options = "--seed 1 --shape largest --range rows=3..40 --range cols=1..40";
    assert_eq!(caught("cheese", "first-hour", options).lines().next(), Some("3 3"));
    let options = "--seed 1 --shape largest --range cases=1..9 --range w=1..30 --range h=1..30";
    assert_eq!(caught("cabbages", "never-reset", options), "2\n1 1 1\n0 0\n1 1 1\n0 0\n");
}

#[test]
fn the_report_has_the_input_both_answers_and_the_seed() {
    insta::assert_snapshot!(
        stress(&Folder::new(), WARMING, "--seed 1 --time-limit 60", &["warming", "in-place"]).output
    );
    let crash = stress(&Folder::new(), WARMING, "--time-limit 60", &["warming", "no-land"]);
    crash.assert_says(5, "The solution crashed");
    crash.assert_says(5, "panicked");
}

#[test]
fn a_command_that_misbehaves_is_reported() {
    let misbehaving = |options: &str, how: &str| stress(&Folder::new(), CHEESE, options, &["misbehave", how]);
    misbehaving("--shape smallest --time-limit 0.2", "hangs").assert_says(5, "timed out");
    misbehaving("--shape smallest --time-limit 60", "floods").assert_says(5, "far too much output");
    let larger_than_a_pipe = "--range rows=300 --range cols=300 --time-limit 60";
    misbehaving(larger_than_a_pipe, "guesses").assert_says(5, "never read its input");
    gridlang(&["stress", "-e", CHEESE, "--", "./absent"], "").assert_says(2, "cannot start `./absent`");
    gridlang(&["stress", "-e", CHEESE, "--", "./main.cpp"], "").assert_says(2, "compile it");
    gridlang(&["stress", "p.grid", "./solution"], "").assert_says(2, "comes after `--`");
}

#[test]
fn a_run_says_what_its_inputs_were() {
    let program =
        "read n in 1 to 100\nread t[n] in 1 to 10000\nrequire all(t[i - 1] < t[i] for i in 1 to n - 1)\nprint 7";
    let ran = stress(&Folder::new(), program, "--seed 1 --runs 60 --time-limit 60", &["misbehave", "says", "7"]);
    assert_eq!((ran.status, ran.output.as_str()), (0, "60 inputs agreed (seed 1)\n"));
    insta::assert_snapshot!(ran.errors);
    let few =
        stress(&Folder::new(), "read n in 1 to 2; print 7", "--runs 20 --time-limit 60", &["misbehave", "says", "7"]);
    few.assert_says(0, "the inputs were nearly all alike");
}

#[test]
fn an_input_that_cannot_be_generated_is_passed_over() {
    // Every uniform grid stops this program.
    let program = "grid 2 by 2 { a: 0, b: 1 }; print 0 / (count(a) * count(b))";
    let options = "--seed 1 --runs 6 --shape uniform,noise --time-limit 60";
    let ran = stress(&Folder::new(), program, options, &["misbehave", "says", "0"]);
    ran.assert_says(0, "6 inputs agreed");
    ran.assert_says(0, "could not be generated, and were passed over");
}

#[test]
#[cfg(unix)]
fn the_input_is_a_real_file() {
    let measured =
        stress(&Folder::new(), "read n in 100 to 999; print 4", "--runs 3 --time-limit 60", &["misbehave", "measures"]);
    measured.assert_says(0, "3 inputs agreed");
}

#[test]
fn tokens_forgive_spacing_and_case_and_are_suggested() {
    let saying = |options: &str, answer: &str| {
        let options = format!("--runs 2 --time-limit 60{options}");
        stress(&Folder::new(), "print \"YES\"; print 1, 2", &options, &["misbehave", "says", answer])
    };
    saying("", "Yes 1  2").assert_says(5, "`--compare tokens`");
    assert!(!saying("", "No 1 2").errors.contains("--compare"));
    saying(" --compare tokens", "Yes 1  2").assert_says(0, "2 inputs agreed");
    saying(" --compare tokens", "Yes 12").assert_says(5, "Wrong answer");
}

#[test]
fn a_checker_decides_and_its_own_failures_are_not_the_solutions() {
    let checked = |checker: &str, limit: &str, answer: &str| {
        let checker = format!("'{}' check {checker}", *SOLUTION);
        let options =
            ["--seed", "1", "--runs", "30", "--time-limit", "60", "--checker-limit", limit, "--checker", &checker];
        let solution = ["--", &SOLUTION, "misbehave", "says", answer];
        gridlang(&[&["stress", "-e", "read n in 2 to 99; print n"], &options[..], &solution].concat(), "")
    };
    checked("divisor", "60", "1").assert_says(0, "30 inputs agreed");
    checked("divisor", "60", "2")
        .assert_says(5, "Input:\n3\n\nExpected:\n3\n\nGot:\n2\n\nThe checker says:\n2 does not divide 3");
    checked("aborts", "60", "1").assert_says(2, "the checker crashed on input 1");
    checked("throws", "60", "1").assert_says(2, "rejects even the expected answer");
    checked("hangs", "0.2", "1").assert_says(2, "the checker timed out");
    let absent = ["stress", "-e", "print 1", "--checker", "./check.py", "--", &SOLUTION, "misbehave", "guesses"];
    gridlang(&absent, "").assert_says(2, "--checker \"python3 ./check.py\"");
}

#[test]
#[cfg(unix)]
fn ctrl_z_stops_the_solution_and_its_time() {
    use std::thread::sleep;
    use std::time::Duration;

    let folder = Folder::new().with("ticks", "");
    let arguments = ["stress", "-e", "print 1", "--runs", "1", "--time-limit", "5", "--", &SOLUTION];
    let mut command = folder.command(&[&arguments[..], &["misbehave", "ticks", "ticks", "enough"]].concat());
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let id = child.id() as i32;
    assert!((0..6000).inspect(|_| sleep(Duration::from_millis(10))).any(|_| !folder.read("ticks").is_empty()));
    // SAFETY: the process is this test's own child, and neither call is given memory to touch.
    unsafe {
        libc::kill(id, libc::SIGTSTP);
        libc::waitpid(id, std::ptr::null_mut(), libc::WUNTRACED);
    }
    sleep(Duration::from_secs(1));
    let before = folder.read("ticks");
    sleep(Duration::from_millis(4500));
    let after = folder.read("ticks");
    let _folder = folder.with("enough", "");
    // SAFETY: as above.
    unsafe { libc::kill(id, libc::SIGCONT) };
    let ended = child.wait_with_output().unwrap();
    assert_eq!(before, after);
    assert!(ended.status.success(), "{ended:?}");
}

#[test]
#[cfg(unix)]
fn no_process_is_left_behind() {
    let lock = tempfile::NamedTempFile::new().unwrap();
    let path = lock.path().to_str().unwrap();
    let is_held = || File::open(path).unwrap().try_lock().is_err();
    let wait_until = |held: bool| {
        let mut looks = (0..6000).inspect(|_| std::thread::sleep(std::time::Duration::from_millis(10)));
        assert!(looks.any(|_| is_held() == held));
    };
    let folder = Folder::new();
    stress(&folder, "print 1", "--time-limit 0.5", &["misbehave", "forks", path]).assert_says(5, "timed out");
    wait_until(false);

    let arguments = ["stress", "-e", "print 1", "--time-limit", "600", "--", &SOLUTION, "misbehave", "forks", path];
    let mut interrupted = folder.command(&arguments).spawn().unwrap();
    wait_until(true);
    // SAFETY: sending a signal touches no memory, and the process is this test's own child.
    unsafe { libc::kill(interrupted.id() as i32, libc::SIGTERM) };
    assert!(!interrupted.wait().unwrap().success());
    wait_until(false);
}

#[test]
fn a_require_that_leaves_no_number_is_named() {
    let program = "read a, b in 1 to 3\nrequire a < b\nprint 7";
    let ran = stress(&Folder::new(), program, "--seed 1 --runs 20 --time-limit 60", &["misbehave", "says", "7"]);
    ran.assert_says(0, "rejected by line 2, `require a < b`");
}
