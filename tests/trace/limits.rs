//! Large runs: sampling, scaling down and picking a case.

use crate::support::{ISLANDS, Puzzle, trace};

const SPREADING: &str = "read n
grid 1 by n { dry: '.', wet: '~' }
step until stable { dry -> wet when neighbors(wet) >= 1 }
print count(wet)";
const THREE_MAPS: &str = "1 1\n1\n3 1\n1 0 1\n5 1\n1 0 1 0 1\n0 0\n";

fn spreading(cells: usize) -> Puzzle {
    Puzzle::new(SPREADING, &format!("{cells}\n~{}\n", ".".repeat(cells - 1)))
}

#[test]
fn a_long_run_is_sampled_evenly_from_its_first_round_to_its_last() {
    let traced = spreading(102).trace(&["--max-frames", "8"]);
    assert!(traced.output.starts_with("Sampled: "), "{traced:#?}");
    let mut rounds: Vec<_> =
        traced.headings().iter().filter_map(|heading| heading.split([' ', ',']).nth(1)?.parse::<u32>().ok()).collect();
    rounds.dedup();
    assert_eq!(rounds, [1, 26, 51, 76, 101]);
    assert!(traced.frames().len() <= 8);
    assert_eq!(traced.answers(), "102\n");
}

#[test]
fn frames_are_limited_without_being_asked() {
    let traced = trace("grid 1 by 1\nrepeat 2500 times { print 1 }", "0\n", &[]);
    assert!(traced.output.starts_with("Sampled: "));
    assert_eq!(traced.frames().len(), 2000);
    assert_eq!(traced.answers().lines().count(), 2500);
}

#[test]
fn a_small_run_is_shown_whole() {
    let traced = spreading(30).trace(&[]);
    assert!(traced.output.starts_with("--- frame 1 of 31:"), "{traced:#?}");
}

#[test]
fn a_large_grid_is_scaled_down() {
    let puzzle = spreading(600);
    let traced = puzzle.trace(&["--max-frames", "4"]);
    assert!(traced.output.contains("Scaled down: one cell in 3 of the 1 × 600 grid is shown."));
    assert_eq!(traced.frames()[0].lines().nth(2), Some(&*format!("~{}", ".".repeat(199))));
    assert_eq!(traced.answers(), "600\n");
}

#[test]
fn a_file_that_leaves_things_out_says_so_itself_and_on_standard_error() {
    let puzzle = spreading(2100);
    let traced = puzzle.trace(&["--max-frames", "4", "--output", "out.html"]);
    let page = std::fs::read_to_string(puzzle.path("out.html")).unwrap();
    for note in ["Sampled: 4 of", "Scaled down: one cell in 2 of"] {
        traced.assert_says(0, note);
        assert!(page.contains(note));
    }
}

#[test]
fn one_case_of_many_can_be_picked() {
    let traced = trace(ISLANDS, THREE_MAPS, &["--case", "2"]);
    assert!(traced.headings().iter().all(|heading| heading.ends_with("(case 2 of 3)")), "{traced:#?}");
    assert!(traced.frame("2 components").contains("1 0 1  |  1 . 2"));
    assert_eq!(traced.frames().concat().split("\n> ").skip(1).collect::<Vec<_>>(), ["2"]);
    assert_eq!(traced.answers(), "1\n2\n3\n");
}

#[test]
fn a_case_past_the_last_is_an_error() {
    trace(ISLANDS, THREE_MAPS, &["--case", "4"]).assert_says(2, "only to case 3");
}

#[test]
fn a_run_that_fails_does_not_take_its_case_for_the_last() {
    for (schedule, ending) in [("5 times", "(case 3 of 5)"), ("until eof", "(case 3)")] {
        let program = format!("repeat {schedule} {{\n  grid 1 by 1\n  print 1 / sum(value)\n}}");
        let traced = trace(&program, "1\n1\n0\n1\n1\n", &[]);
        assert!(traced.headings().last().unwrap().ends_with(ending), "{traced:#?}");
    }
}
