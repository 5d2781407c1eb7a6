//! Peak resident memory stays within `--max-memory` and 32 MiB.

use std::fs::{self, File};
use std::io::{BufWriter, Write};

use crate::support::{Ended, Folder};

const TWELVE_DIMENSIONS: &str = "grid 2 by 2 by 2 by 2 by 2 by 2 by 2 by 2 by 2 by 2 by 2 by 2 filled 1
print 7
print count(components of cells via surrounding)";
const SEARCH: &str = "grid 700 by 700 filled 0; print max(distance from at(0, 0))";

#[track_caller]
fn within(folder: &Folder, mib: usize, command: &str, arguments: &[&str]) -> Ended {
    let ended = folder.start(&[&[command, "--max-memory", &format!("{mib}M")], arguments].concat()).end();
    assert!(ended.peak_kib <= (mib + 32) << 10, "{ended:#?}");
    ended
}

#[test]
fn blocks_a_little_over_a_fifth_of_a_huge_page_do_not_take_whole_ones() {
    let program = "grid 1760 by 1760 { open: 0, wall: 1 } filled open
let regions = [not at(0, i) for i in 1 to 100]
print count(regions[0]), count(regions[99])";
    let ended = within(&Folder::new(), 96, "run", &["-e", program]);
    ended.assert_says(0, "3097599 3097599\n");
    // The measure is of the real thing: the planes alone are 37 MiB.
    assert!(ended.peak_kib > 37 << 10);
}

#[test]
fn a_huge_neighbourhood_is_refused_and_what_was_printed_is_kept() {
    let ended = within(&Folder::new(), 1, "run", &["-e", TWELVE_DIMENSIONS]);
    ended.assert_says(4, "E0801");
    assert_eq!(ended.output, "7\n");
}

#[test]
fn a_neighbourhood_that_fits_beside_the_limit_is_not_refused() {
    let program = "grid 2 by 1 by 1 by 1 by 1 by 1 by 1 by 1 by 1 by 1 filled 1
print count(components of cells via surrounding)";
    within(&Folder::new(), 4, "run", &["-e", program]).assert_says(0, "1\n");
}

#[test]
fn checking_a_program_counts_too() {
    let doublings: String =
        (1..17).map(|level| format!("def f{level}(x) = f{0}(x) + f{0}(x + 1)\n", level - 1)).collect();
    let program = format!("def f0(x) = x * 2\n{doublings}read n; print f16(n)");
    within(&Folder::new(), 1, "run", &["-e", &program]).assert_says(4, "E0801");
}

#[test]
fn small_blocks_that_were_freed_make_room_for_large_ones() {
    let padding = "x".repeat(500);
    let program = format!(
        r#"let texts = ["{padding}"]
texts = ["{{i}}{{texts[0]}}" for i in 1 to 25_000]
let last = "{{count(texts)}} texts"
texts = [last]
grid 8000 by 8000 filled 1
print texts[0]"#
    );
    within(&Folder::new(), 64, "run", &["-e", &program]).assert_says(0, "25000 texts\n");
}

fn with_large_input(folder: Folder) -> Folder {
    let mut file = BufWriter::new(File::create(folder.path("large.in")).unwrap());
    let row = ".".repeat(6999) + "#\n";
    (0..7000).for_each(|_| file.write_all(row.as_bytes()).unwrap());
    file.flush().unwrap();
    folder.with("large.out", "7000\n").with("p.grid", "grid 7000 by 7000 { open: '.', wall: '#' }; print count(wall)")
}

#[test]
fn an_input_larger_than_the_limit_is_never_resident() {
    let folder = with_large_input(Folder::new());
    within(&folder, 8, "run", &["p.grid", "large.in"]).assert_says(0, "7000\n");
    within(&folder, 8, "test", &["p.grid", "large.in"]).assert_says(0, "1 passed");
    within(&folder, 8, "trace", &["p.grid", "large.in"]).assert_says(0, "one cell in");
}

#[test]
fn a_trace_shows_less_rather_than_take_more() {
    let folder = Folder::new();
    for name in ["out.gif", "out.png", "out.html"] {
        let ended = within(&folder, 8, "trace", &["-e", SEARCH, "--max-frames", "8", "--output", name]);
        ended.assert_says(0, "Reduced: ");
        assert_eq!(ended.output, "1398\n");
        assert!(fs::metadata(folder.path(name)).unwrap().len() > 1000);
    }
}

#[test]
fn a_trace_leaves_out_a_search_that_only_it_would_need() {
    let program = "grid 6000 by 6000 { open: 0, wall: 1 } filled open; print distance from at(0, 0) to at(3, 4)";
    within(&Folder::new(), 32, "trace", &["-e", program]).assert_says(0, "Left out: ");
}

#[test]
fn a_trace_has_fewer_frames_if_they_are_what_fills_the_memory() {
    let program = "grid 1 by 1 filled 0; for i in 1 to 60_000 { print i }";
    let ended = within(&Folder::new(), 4, "trace", &["-e", program, "--max-frames", "100000", "--output", "out.html"]);
    ended.assert_says(0, "Reduced: ");
    ended.assert_says(0, "Sampled: ");
}

#[test]
fn answers_that_wait_for_text_frames_take_no_memory() {
    let program = "grid 7000 by 7000 { open: 0, wall: 1 } filled open; print wall";
    within(&Folder::new(), 8, "trace", &["-e", program]).assert_says(0, "--- frame 1");
}

#[test]
fn a_trace_that_fits_is_the_same_as_without_a_limit() {
    let folder = Folder::new();
    let program = "grid 60 by 60 filled 0; print max(distance from at(0, 0))";
    for name in ["out.gif", "out.png", "out.html"] {
        let arguments = ["-e", program, "--max-frames", "8", "--output", name];
        within(&folder, 16, "trace", &arguments).assert_says(0, "118\n");
        let limited = fs::read(folder.path(name)).unwrap();
        folder.start(&[&["trace"], &arguments[..]].concat()).end().assert_says(0, "118\n");
        assert!(limited == fs::read(folder.path(name)).unwrap(), "{name}");
    }
}

#[test]
fn an_output_just_over_a_power_of_two_is_not_counted_twice() {
    let program = "grid 5900 by 5900 { open: 0, wall: 1 } filled open; print wall";
    let folder = Folder::new().with("p.grid", program).with("a.in", "");
    let answer = File::create(folder.path("a.out")).unwrap();
    folder.start_with(&["run", "p.grid"], |command| command.stdout(answer)).end().assert_says(0, "");
    within(&folder, 143, "test", &["p.grid", "a.in"]).assert_says(0, "1 passed");
}

#[test]
fn every_command_that_runs_a_program_keeps_to_the_limit() {
    let folder = Folder::new().with("p.grid", TWELVE_DIMENSIONS).with("a.in", "").with("a.out", "7\n1\n");
    let commands: [(&str, &[&str]); 4] = [
        ("trace", &["p.grid"]),
        ("test", &["p.grid", "."]),
        ("gen", &["p.grid"]),
        ("stress", &["p.grid", "--", "true"]),
    ];
    for (command, arguments) in commands {
        let ended = within(&folder, 1, command, arguments);
        assert!(matches!(ended.status.code(), Some(4 | 5)), "{ended:#?}");
        assert!(ended.output.contains("E0801") || ended.errors.contains("E0801"), "{ended:#?}");
    }
}
