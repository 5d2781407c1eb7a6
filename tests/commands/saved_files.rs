//! Inputs as people, Windows, spreadsheets and other programs save them.

use std::fs;
use std::path::Path;

use crate::support::{ASTEROIDS, CHEESE, Folder, WARMING, gridlang};

const CASES: [(&str, &str, &str); 3] = [
    (ASTEROIDS, "2\n*.\n.*\n..\n.*\n", "2\n"),
    (CHEESE, "4 5\n0 0 0 0 0\n0 1 1 1 0\n0 1 1 0 0\n0 0 0 0 0\n", "1\n5\n"),
    (WARMING, "3 4\n.XX.\n.XXX\nX...\n", "XX\nXX\n"),
];

/// The forms that a program may take too.
fn encodings(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = [u16::to_le_bytes, u16::to_be_bytes].map(|order| windows.encode_utf16().flat_map(order).collect());
    let plain = [windows.clone() + "\x1a", windows, text.replace('\n', "\r"), text.trim_end().into()];
    plain.map(String::into_bytes).into_iter().chain(utf16).collect()
}

fn layouts(text: &str) -> Vec<Vec<u8>> {
    let (header, rows) = text.split_once('\n').unwrap();
    let parted = |separator: &str| {
        let row = |row: &str| row.replace(' ', "").chars().map(String::from).collect::<Vec<_>>().join(separator) + "\n";
        format!("{}\n{}", header.replace(' ', separator), rows.lines().map(row).collect::<String>())
    };
    let mut texts = [" ", "\t", "\u{a0}", ",", "; ", "  "].map(parted).to_vec();
    texts.extend(["\n\n", " \t\n", "\n    ", ",\n"].map(|end| text.replace('\n', end)));
    texts.push(format!("\n\n{header}\n{}", rows.replace(' ', "")));
    texts.into_iter().map(String::into_bytes).collect()
}

#[test]
fn an_ordinary_file_gives_the_clean_answer() {
    for (program, input, answer) in CASES {
        let folder = Folder::new().with("p.grid", program);
        for saved in [encodings(input), layouts(input)].concat() {
            assert_eq!(folder.run(&["run", "p.grid"], &saved).quiet(), answer, "{:?}", String::from_utf8_lossy(&saved));
        }
        for saved in encodings(program) {
            assert_eq!(Folder::new().with("p.grid", saved).run(&["run", "p.grid"], input).quiet(), answer);
        }
    }
}

/// Each program in `tests/inputs` prints its `.out` and nothing else, or is refused or warned about its `.in` with one
/// of the phrases of its `.says`, which `|` parts.
#[test]
fn each_kind_of_file_is_read_or_has_its_cause_named() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let programs: Vec<_> = paths.filter(|path| path.extension().is_some_and(|extension| extension == "grid")).collect();
    assert!(programs.len() > 20);
    for program in programs {
        let beside = |extension| fs::read(program.with_extension(extension));
        let text = String::from_utf8(beside("grid").unwrap()).unwrap();
        let ran = gridlang(&["run", "-e", &text], beside("in").unwrap());
        if let Ok(answer) = beside("out") {
            assert_eq!((ran.status, ran.output.as_bytes(), ran.errors.as_str()), (0, &answer[..], ""), "{program:?}");
            continue;
        }
        // The lines that quote the program or the input prove nothing.
        let said = ran.errors.lines().filter(|line| !line.contains('│')).collect::<String>().to_lowercase();
        let phrases = String::from_utf8(beside("says").unwrap()).unwrap();
        let names_cause = phrases.trim_end().split('|').any(|phrase| said.contains(phrase));
        assert!(names_cause && matches!(ran.status, 0 | 3), "{program:?}: {ran:#?}");
    }
}

#[test]
fn a_doubt_leaves_the_answer_and_the_status_and_can_be_allowed() {
    let program = "grid ? by ? of chars\nprint width";
    let ran = gridlang(&["run", "--strict", "-e", program], "a,b\nc,d\n");
    assert_eq!((ran.status, ran.output.as_str()), (0, "3\n"));
    assert!(ran.errors.starts_with("warning[W0603]"), "{ran:#?}");
    assert_eq!(gridlang(&["run", "-e", &format!("# allow(W0603)\n{program}")], "a,b\nc,d\n").quiet(), "3\n");
    gridlang(&["run", "--strict", "-e", program], "a,b\nc,d\n\ne").assert_says(3, "--strict");
}

#[test]
fn the_cookbook_solves_its_painted_maze() {
    let cookbook = include_str!("../../docs/cookbook.md");
    let program =
        cookbook.split("```").find_map(|block| block.strip_prefix("grid\n").filter(|text| text.contains("as image")));
    assert_eq!(gridlang(&["run", "-e", program.unwrap()], include_bytes!("../../docs/maze.png")).quiet(), "422\n");
}

#[test]
fn a_fixed_outside_warns_only_where_an_endless_plane_might_differ() {
    const GROW: &str = "{ sea -> land when touching(land) }";
    const GROW_SLOWLY: &str = "{ sea -> land when neighbors(land) % 2 == 1 }";
    const LOOK_UP: &str = "{ cells -> if neighbors(land) == 0 then 1 else 0 }";
    for (outside, steps, code) in [
        ("padded 2", format!("step 3 times {GROW}"), "W0620"),
        ("padded 2", format!("step 3 times {GROW_SLOWLY}"), "W0620"),
        ("padded 2", format!("step 2 times {GROW}"), ""),
        ("padded 2", format!("step 2 times {GROW_SLOWLY}"), ""),
        ("padded 2", format!("step {{ land -> sea; at(0, 0) -> land }}; step until stable {GROW}"), ""),
        ("padded 2", format!("# allow(W0620)\nstep 3 times {GROW}"), ""),
        ("padded 2", "step 3 times { sea -> land; land -> sea }".into(), ""),
        ("padded 2", format!("step {LOOK_UP}"), "W0621"),
        ("", "step 2 times { sea -> land when not touching(land) }".into(), "W0621"),
        ("", format!("step 2 times {LOOK_UP}"), ""),
        ("", format!("step 3 times {GROW}"), ""),
    ] {
        let program = format!("grid 1 by 1 {{ sea: 0, land: 1 }} filled land\noutside sea {outside}\n{steps}");
        for optimizing in [&[][..], &["--no-optimize"]] {
            let ran = gridlang(&[&["run", "--strict", "-e", &program], optimizing].concat(), "");
            let codes: Vec<&str> = ran.errors.split("warning[").skip(1).map(|rest| &rest[..5]).collect();
            assert_eq!((ran.status, codes.concat().as_str()), (0, code), "{program}\n{}", ran.errors);
        }
    }
}

#[test]
fn the_cookbook_runs_its_pattern_until_it_settles() {
    let cookbook = include_str!("../../docs/cookbook.md");
    let program =
        cookbook.split("```").find_map(|block| block.strip_prefix("grid\n").filter(|text| text.contains("as rle")));
    let pattern = include_bytes!("../../docs/pentomino.rle");
    assert_eq!(gridlang(&["run", "-e", program.unwrap(), "--set", "rounds=1103"], pattern).quiet(), "116\n");
}

#[test]
fn an_array_that_is_all_header_is_refused_before_its_items_are_looked_at() {
    let header = "{'descr': '<f8', 'fortran_order': False, 'shape': (9000, 9000)}\n";
    let file = [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes(), &0.5f64.to_le_bytes()].concat();
    gridlang(&["run", "-e", "grid ? by ? as npy; print width"], file).assert_says(3, "ends after 1 of the array's");
}
