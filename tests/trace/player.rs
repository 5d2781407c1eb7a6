//! The player, in a pseudo-terminal.

use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use vt100::Color;

use crate::support::{ASTEROIDS, CHEESE, HOLED_CHEESE, Puzzle, TWO_ASTEROIDS};
use crate::terminal::Terminal;

const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";
const RIGHT: &str = "\x1b[C";
const LEFT: &str = "\x1b[D";
const HOME: &str = "\x1b[H";
const END: &str = "\x1b[F";

fn paused(puzzle: &Puzzle) -> Command {
    let mut command = puzzle.gridlang();
    command.args(["trace", "program.grid", "input.txt", "--frame", "1"]);
    command
}

fn started(command: &mut Command) -> Terminal {
    let mut terminal = Terminal::start(command, None);
    terminal.wait_for("q quit");
    assert!(terminal.screen().alternate_screen() && terminal.screen().hide_cursor());
    terminal
}

#[test]
fn it_plays_to_the_end_by_itself() {
    let puzzle = Puzzle::new(ASTEROIDS, TWO_ASTEROIDS);
    let mut terminal = Terminal::start(puzzle.gridlang().args(["trace", "program.grid", "input.txt"]), None);
    terminal.wait_for("frame 3 of 3 · paused").wait_for("> 2");
}

#[test]
fn keys_step_either_way_and_play_and_pause() {
    let puzzle = Puzzle::new(CHEESE, HOLED_CHEESE);
    let mut terminal = started(&mut paused(&puzzle));
    terminal.wait_for("The grid as read").wait_for("line 3: grid rows by cols");
    terminal.press(RIGHT).press(RIGHT).wait_for("frame 3 of");
    terminal.press(LEFT).wait_for("frame 2 of");
    terminal.press(END).wait_for("Round 2, 8 cells changed").wait_for("> 8");
    terminal.press(HOME).wait_for("frame 1 of");
    terminal.press("--- ").wait_for("playing · speed ×0.125");
    terminal.press(" ").wait_for("paused");
}

#[test]
fn keys_choose_the_slice() {
    let puzzle = Puzzle::new(ASTEROIDS, TWO_ASTEROIDS);
    let mut terminal = started(paused(&puzzle).env("NO_COLOR", "1"));
    terminal.wait_for("**\n..\n").wait_for("layer 0");
    terminal.press(DOWN).press(DOWN).wait_for("..\n.*\n").wait_for("layer 1");
    terminal.press(UP).wait_for("layer 0");
}

#[test]
fn keys_work_when_the_input_came_through_a_pipe() {
    let puzzle = Puzzle::new(CHEESE, "");
    let mut command = puzzle.gridlang();
    let mut terminal = Terminal::start(command.args(["trace", "program.grid", "--frame", "1"]), Some(HOLED_CHEESE));
    terminal.wait_for("frame 1 of").press(RIGHT).wait_for("frame 2 of").press("q").wait_until_restored();
    assert!(terminal.status().success());
}

#[test]
fn keys_work_when_the_input_was_typed() {
    let puzzle = Puzzle::new(ASTEROIDS, "");
    let mut terminal = Terminal::start(puzzle.gridlang().args(["trace", "program.grid", "--frame", "1"]), None);
    terminal.press(TWO_ASTEROIDS).wait_for("frame 1 of").press(RIGHT).wait_for("2 components");
}

#[test]
fn each_kind_has_a_colour_of_its_own() {
    let puzzle = Puzzle::new(CHEESE, HOLED_CHEESE);
    for (depth, cheese) in [("truecolor", Color::Rgb(0xf5, 0xcd, 0x3c)), ("", Color::Idx(221))] {
        let terminal = started(paused(&puzzle).env("COLORTERM", depth).env_remove("TERM_PROGRAM"));
        let color = |row: u16, column: u16| terminal.screen().cell(2 + row, 2 * column).unwrap().bgcolor();
        assert_eq!([color(1, 1), color(3, 3)], [cheese, color(0, 0)]);
        assert!(![cheese, Color::Default].contains(&color(0, 0)));
    }
}

#[test]
fn no_color_gives_symbols_in_place_of_colours() {
    let puzzle = Puzzle::new(CHEESE, HOLED_CHEESE);
    let mut terminal = started(paused(&puzzle).env("NO_COLOR", "1"));
    terminal.press(END).wait_for("|  a a - . - a a").wait_for("[a] outdoors").wait_for("> 8");
    let mut cells = (0..24).flat_map(|row| (0..80).map(move |column| (row, column)));
    assert!(cells.all(|(row, column)| {
        let cell = terminal.screen().cell(row, column).unwrap();
        (cell.fgcolor(), cell.bgcolor()) == (Color::Default, Color::Default)
    }));
}

#[test]
fn the_board_is_fitted_to_the_window() {
    let puzzle = Puzzle::new("grid 60 by 60 { open: '.' }", &format!("{}\n", ".".repeat(60)).repeat(60));
    let mut terminal = started(&mut paused(&puzzle));
    terminal.wait_for("1 row and column in 2, to fit");
    terminal.resize(50, 80).wait_for(&"▀".repeat(60));
    terminal.resize(2, 3).press(RIGHT).resize(24, 80).wait_for("to fit").press("q").wait_until_restored();
    assert!(terminal.status().success());
}

#[test]
fn leaving_restores_the_terminal_with_the_answers_on_it() {
    let puzzle = Puzzle::new(CHEESE, HOLED_CHEESE);
    let control_c = "\x03";
    for key in ["q", control_c] {
        let mut terminal = started(&mut paused(&puzzle));
        assert!(terminal.press(key).wait_until_restored().status().success());
        assert_eq!(terminal.screen().contents().split_whitespace().collect::<Vec<_>>(), ["2", "8"]);
    }
}

#[test]
fn a_signal_restores_the_terminal_and_then_takes_effect() {
    let puzzle = Puzzle::new(CHEESE, HOLED_CHEESE);
    for signal in [libc::SIGTERM, libc::SIGINT, libc::SIGHUP] {
        let mut terminal = started(&mut paused(&puzzle));
        assert_eq!(terminal.signal(signal).wait_until_restored().status().signal(), Some(signal));
    }
}

#[test]
fn suspending_gives_the_terminal_back_until_it_continues() {
    let (puzzle, control_z) = (Puzzle::new(CHEESE, HOLED_CHEESE), "\x1a");
    let mut terminal = started(&mut paused(&puzzle));
    terminal.press(control_z).wait_until_restored().wait_until_suspended();
    terminal.signal(libc::SIGCONT).wait_for("frame 1 of").press(RIGHT).wait_for("frame 2 of");
}

#[test]
fn a_fault_is_played_and_then_reported() {
    let puzzle = Puzzle::new("grid 1 by 1\nprint 1 / sum(value)", "0\n");
    let mut terminal = started(&mut paused(&puzzle));
    terminal.press(END).wait_for("Stopped").press("q").wait_until_restored().wait_for("program.grid:2");
    assert_eq!(terminal.status().code(), Some(4));
}

#[test]
fn the_player_names_a_walker_in_its_legend() {
    let puzzle = Puzzle::new(crate::states::WALKER, "");
    started(&mut paused(&puzzle)).press(RIGHT).wait_for("Point p").wait_for("p = (0, 1)");
}

#[test]
fn a_long_search_shows_how_far_it_has_come() {
    let puzzle = Puzzle::new("let s = explore n = 0 until n < 0 { go n += 1 }\nprint s.cost", "");
    Terminal::start(puzzle.gridlang().args(["run", "program.grid", "input.txt"]), None).wait_for("states up to cost");
}
