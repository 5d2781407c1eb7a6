//! How an `explore` and a walker are shown.

use crate::support::{Puzzle, trace};

pub const KEY_AND_DOOR: &str = "\
grid ? by ? { open: '.', start: 'S', goal: 'E', key: 'k', door: 'D' }
let trip = explore has_key = false, p = point(start) until goal[p] {
  for q in around(p) { go p = q, has_key = has_key or key[q] when has_key or not door[q] }
}
print trip.cost";

pub const WALKER: &str = "\
grid 1 by 4 { open: '.', seen: 'x' } filled open
let p = (0, 1)
let d = right
repeat until not inside(p) {
  value[p] = seen
  p += d
}
print count(seen)";

/// The marks beside a grid of one row, in each frame whose heading starts so.
fn marks<'a>(frames: &[&'a str], heading: &str) -> Vec<&'a str> {
    let chosen = frames.iter().filter(|frame| frame.starts_with(heading));
    chosen.map(|frame| frame.lines().nth(2).unwrap().split_once("  |  ").map_or("", |(_, marks)| marks)).collect()
}

#[test]
fn the_front_follows_the_first_point_variable_and_comes_back_over_old_cells() {
    let traced = trace(KEY_AND_DOOR, "k.SD.E\n", &[]);
    let fronts = ["..S..T", ".*S..T", "*1S..T", "2*S..T", "21S..T", "21S*.T", "21S5*T", "21S56T"];
    assert_eq!(marks(&traced.frames(), "Explore: trip, up to cost"), fronts);
    let last = traced.frame("Explore: trip, a goal at cost 7, 8 states taken");
    assert!(last.contains("|  **S**T") && last.ends_with("route of 7 moves"), "{last}");
}

#[test]
fn a_search_without_a_way_shows_all_that_it_reached() {
    let traced = trace(KEY_AND_DOOR, "..SDkE\n", &[]);
    assert!(traced.frame("Explore: trip, all 3 states taken, none a goal").contains("|  21S..."));
}

#[test]
fn an_endless_search_is_shown_as_far_as_the_run_took_it_and_only_on_the_grid() {
    let program = "grid 1 by 3 filled 0\nlet s = explore p = (0, -2) until p.col == 9 { go p += right }\nprint s.cost";
    assert!(trace(program, "", &[]).frame("Explore: s, a goal at cost 11, 12 states taken").contains("|  * * *"));
}

#[test]
fn a_grid_that_is_the_state_is_shown_along_the_path_and_then_as_it_was() {
    let program = "grid 1 by 3 of digits
let sorting = explore until value[0, 2] == 3 {
  for c in 0 to 1 { suppose { let held = value[0, c]; value[0, c] = value[0, c + 1]; value[0, c + 1] = held; go } }
}
print grid";
    let traced = trace(program, "312\n", &[]);
    let boards: Vec<_> = traced.frames().iter().map(|frame| frame.lines().nth(2).unwrap()).collect();
    assert_eq!(boards, ["312", "312", "132  |  ++.", "123  |  .++", "312"]);
    assert_eq!(traced.headings()[3], "Explore: sorting, move 2 of 2, at cost 2");
    assert_eq!(traced.answers(), "312\n");
}

#[test]
fn with_a_point_and_a_grid_the_boards_follow_the_front() {
    let program = "grid 1 by 3 filled 0
let s = explore p = (0, 0) until p == (0, 2) { value[p] = 1; go p += right }
print s.cost";
    let traced = trace(program, "", &[]);
    assert!(traced.frame("Explore: s, a goal").contains("|  S * T"));
    assert!(traced.frame("Explore: s, move 2 of 2").contains("1 1 0  |  . + a"));
}

#[test]
fn a_search_with_no_place_gets_one_frame() {
    let traced = trace("let s = explore n = 1 until n == 4 { go n += 1 }\nprint s.cost", "", &[]);
    assert_eq!(traced.headings()[0], "Explore: s, a goal at cost 3, 4 states taken");
    assert_eq!(traced.frames().len(), 2);
}

#[test]
fn any_number_of_frames_is_kept_to_and_the_answers_are_a_runs() {
    let programs = [
        (
            include_str!("../../programs/gallery/eight-puzzle.grid"),
            include_str!("../../programs/gallery/eight-puzzle.in"),
        ),
        (include_str!("../../programs/gallery/crucible.grid"), include_str!("../../programs/gallery/crucible.in")),
        (
            "grid 1 by 9 filled 0\nlet s = explore p = (0, 0) until p.col == 8 { value[p] = 1; go p += right }\nprint s.cost",
            "",
        ),
    ];
    for (program, input) in programs {
        let puzzle = Puzzle::new(program, input);
        let answers = puzzle.run().output;
        for most in [2, 3, 4, 5, 9] {
            let traced = puzzle.trace(&["--max-frames", &most.to_string()]);
            assert!(traced.frames().len() <= most && traced.answers() == answers, "{most}: {traced:#?}");
        }
    }
}

#[test]
fn a_walker_is_marked_at_each_step_and_its_direction_is_only_named() {
    for options in [&[][..], &["--no-optimize"]] {
        let traced = trace(WALKER, "", options);
        assert_eq!(marks(&traced.frames(), "Point p"), [".a..", "..a.", "...a", "", ""], "the last is the print's");
        assert!(traced.frame("Round 2, 1 cell changed").ends_with("[a] p = (0, 2)"));
        assert!(traced.headings().contains(&"Point p, d = (0, 1) (round 1)"));
        assert!(traced.headings().contains(&"Point p, p = (0, 4), d = (0, 1) (round 3)"), "off the grid");
    }
}

#[test]
fn a_mark_lasts_as_long_as_its_variable() {
    let program = "grid 1 by 3 { sea: '.', land: '#' }\nfor p in points(land) { value[p] = sea }\nstep { sea -> land }";
    let traced = trace(program, "#.#\n", &[]);
    assert_eq!(marks(&traced.frames(), "Point p"), ["a..", "..a"]);
    assert_eq!(marks(&traced.frames(), "Step"), ["+++"]);
}

#[test]
fn a_walker_is_marked_at_negative_coordinates_of_a_growing_grid() {
    let program = "grid 1 by 1 filled 0\noutside 0 growing\nlet p = (0, 0)\nrepeat 2 times { value[p] = 1; p += left }";
    let traced = trace(program, "", &[]);
    let last = *traced.frames().last().unwrap();
    assert!(last.contains("0 1 1 0  |  a . . .") && last.ends_with("[a] p = (0, -2)"), "{last}");
}

#[test]
fn the_end_of_a_suppose_shows_the_grid_put_back() {
    let traced = trace("grid 1 by 2 of digits\nsuppose { value[0, 1] = 7; print sum(value) }", "12\n", &[]);
    assert!(traced.frame("Step").contains("17  |  .+"));
    assert_eq!(traced.frame("The grid as put back").lines().nth(2), Some("12"));
}
