//! What the frames show, read from their text form.

use std::fs::File;

use crate::support::{ASTEROIDS, CHEESE, CORRIDORS, HOLED_CHEESE, LABYRINTH, Puzzle, Ran, TWO_ASTEROIDS, trace};

#[test]
fn the_first_frame_is_the_grid_as_read() {
    let expected = "\
The grid as read, 3 × 4
line 4: grid rows by cols { wall: '#', floor: '.', start: 'A', goal: 'B' }
A.#B
#.#.
#...
key: [#] wall, [.] floor, [A] start, [B] goal";
    assert_eq!(trace(LABYRINTH, CORRIDORS, &[]).frames()[0], expected);
}

#[test]
fn a_round_shows_its_changes_and_tells_outdoor_air_from_a_sealed_hole() {
    let traced = trace(CHEESE, HOLED_CHEESE, &[]);
    let expected = "\
Round 1, 16 cells changed
line 7: melt: erode cheese to air when neighbors(outdoors) >= 1 until stable
0 0 0 0 0 0 0  |  a a a a a a a
0 0 0 0 0 0 0  |  a - - - - - a
0 0 1 1 1 0 0  |  a - . . . - a
0 0 1 0 1 0 0  |  a - . . . - a
0 0 1 1 1 0 0  |  a - . . . - a
0 0 0 0 0 0 0  |  a - - - - - a
0 0 0 0 0 0 0  |  a a a a a a a
key: [0] other air, [1] cheese, [a] outdoors, [-] became air";
    assert_eq!(traced.frame("Round 1"), expected);
    assert!(traced.frame("Round 2, 8 cells changed").contains("|  a a - . - a a"));
    assert!(traced.headings().iter().all(|heading| !heading.contains("Round 3")), "an idle round is no round");
}

#[test]
fn a_flood_spreads_a_move_at_a_time() {
    let traced = trace("grid 1 by 5 { air: '.', wall: '#' }\nprint count(flood air from at(0, 0))", "...#.\n", &[]);
    let floods = traced.frames().into_iter().filter(|frame| frame.starts_with("Flood"));
    let marks: Vec<_> = floods.map(|frame| frame.lines().nth(2).unwrap().split_once("|  ").unwrap().1).collect();
    assert_eq!(marks[..4], ["*....", "a*...", "aa*..", "aaa.."]);
}

#[test]
fn a_search_shows_distances_and_then_its_route() {
    let traced = trace(LABYRINTH, CORRIDORS, &[]);
    let spreading = traced.frame("Route: way, up to distance 4");
    assert!(spreading.contains("A.#B  |  S1.T\n#.#.  |  .2..\n#...  |  .3*.\n"), "{spreading}");
    let found = traced.frame("Route: way, the target is at distance 7");
    assert!(found.contains("A.#B  |  S*.T\n#.#.  |  .*.*\n#...  |  .***\n"), "{found}");
    assert!(found.contains("[*] route of 7 moves"));
    trace(LABYRINTH, "1 3\nA#B\n", &[]).frame("Route: way, there is no way");
}

#[test]
fn a_distance_to_a_target_shows_a_shortest_way() {
    let program = "grid 2 by 4 { open: '.', wall: '#' }\nprint distance from at(0, 1) to (col == 3) through open";
    let traced = trace(program, "....\n#.##\n", &[]);
    let found = traced.frame("Distance, the target is at distance 2");
    assert!(found.contains("....  |  1S*T\n#.##  |  .1..\n"), "{found}");
}

#[test]
fn components_are_numbered_in_every_slice() {
    let traced = trace(ASTEROIDS, TWO_ASTEROIDS, &[]);
    let frame = traced.frame("2 components, the largest has 2 cells");
    assert!(frame.contains("layer 0:\n**  |  11\n..  |  ..\nlayer 1:\n..  |  ..\n.*  |  .2\n"), "{frame}");
    let one_slice = trace(ASTEROIDS, TWO_ASTEROIDS, &["--slice", "1"]).output;
    assert!(one_slice.contains("layer 1:") && !one_slice.contains("layer 0:"));
}

#[test]
fn a_loop_that_a_run_does_in_one_pass_still_shows_each_round() {
    let program = "grid 1 by 4 { dry: 0, wet: 1 }\nstep until stable { dry -> wet when neighbors(wet) >= 1 }";
    let traced = trace(program, "1 0 0 0\n", &[]);
    let rounds = ["Round 1, 1 cell changed", "Round 2, 1 cell changed", "Round 3, 1 cell changed"];
    assert_eq!(traced.headings()[1..], rounds);
    assert!(traced.frame("Round 2").contains("1 1 1 0  |  . . + ."));
}

#[test]
fn output_appears_at_the_line_that_prints_it() {
    let traced = trace(CHEESE, HOLED_CHEESE, &[]);
    let [.., rounds, cells] = traced.frames()[..] else { panic!("{traced:#?}") };
    assert!(rounds.contains("line 9: print melt.rounds") && rounds.ends_with("\n> 2"), "{rounds}");
    assert!(cells.contains("line 10: print count(melt.last)") && cells.ends_with("\n> 8"), "{cells}");
}

#[test]
fn one_frame_can_be_printed_alone() {
    let puzzle = Puzzle::new(CHEESE, HOLED_CHEESE);
    assert_eq!(puzzle.trace(&["--frame", "4"]).frames(), [puzzle.trace(&[]).frames()[3]]);
    puzzle.trace(&["--frame", "99"]).assert_says(2, "no such frame");
    puzzle.trace(&["--slice", "1"]).assert_says(2, "no such slice");
}

#[test]
fn standard_input_gives_the_same_frames() {
    let puzzle = Puzzle::new(CHEESE, HOLED_CHEESE);
    let input = File::open(puzzle.path("input.txt")).unwrap();
    assert_eq!(Ran::of(puzzle.gridlang().args(["trace", "-e", CHEESE]).stdin(input)), puzzle.trace(&[]));
}

#[test]
fn frames_hold_no_control_characters() {
    let traced = trace("grid 1 by 2 { other: 'x' }\nprint char(27), \"[2J\" # \u{1b}[2J\n", "xx\n", &[]);
    let frames = traced.frames().concat();
    assert!(frames.contains("[2J") && frames.chars().all(|symbol| symbol == '\n' || !symbol.is_control()), "{frames}");
}

#[test]
fn a_solved_field_is_shown() {
    let traced =
        trace("grid 2 by 3 filled 0\nsolve ways = max(1, neighbors(ways via [up, left]))\nprint ways[1, 2]", "", &[]);
    let frame = traced.frame("Field ways");
    assert!(frame.contains("|  1 1 1\n0 0 0  |  1 2 3"), "{frame}");
}
