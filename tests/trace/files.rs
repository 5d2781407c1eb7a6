//! Writing the file that `--output` names.

use std::fs;

use crate::support::{CHEESE, HOLED_CHEESE, Puzzle};

const NAMES: [&str; 3] = ["out.html", "out.gif", "out.png"];

#[test]
fn a_wrong_name_is_explained() {
    let puzzle = Puzzle::new(CHEESE, HOLED_CHEESE);
    puzzle.trace(&["--output", "out.jpg"]).assert_says(2, ".html, .gif or .png");
    puzzle.trace(&["--output", "out.gif", "--frame", "2"]).assert_says(2, "write a .png");
    puzzle.trace(&["--output", "missing/out.html"]).assert_says(2, "cannot write `missing/out.html`");
    fs::create_dir(puzzle.path("folder.html")).unwrap();
    puzzle.trace(&["--output", "folder.html"]).assert_says(2, "cannot write `folder.html`");
}

#[test]
fn an_error_in_the_program_leaves_an_earlier_file_whole() {
    let puzzle = Puzzle::new("print (", "");
    for name in NAMES {
        fs::write(puzzle.path(name), "earlier").unwrap();
        puzzle.trace(&["--output", name]).assert_says(1, "");
        assert_eq!(fs::read(puzzle.path(name)).unwrap(), b"earlier");
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_halfway_leaves_an_earlier_file_whole() {
    let puzzle = Puzzle::new(CHEESE, HOLED_CHEESE);
    for name in NAMES {
        fs::write(puzzle.path(name), "earlier").unwrap();
        // A limit on the size of files stands in for a full disk.
        let mut limited = puzzle.command("sh");
        limited.args(["-c", r#"trap '' XFSZ; ulimit -f 2; exec "$@""#, "sh", env!("CARGO_BIN_EXE_gridlang")]);
        limited.args(["trace", "program.grid", "input.txt", "--output", name]);
        crate::support::Ran::of(&mut limited).assert_says(2, &format!("cannot write `{name}`"));
        assert_eq!(fs::read(puzzle.path(name)).unwrap(), b"earlier");
    }
    assert_eq!(fs::read_dir(puzzle.path("")).unwrap().count(), 2 + NAMES.len(), "a temporary file is left");
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_its_file_keeps_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let puzzle = Puzzle::new(CHEESE, HOLED_CHEESE);
    let (link, file) = (puzzle.path("link.html"), puzzle.path("file.html"));
    fs::write(&file, "earlier").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    assert!(puzzle.written("link.html", &[]).starts_with(b"<!doctype html>"));
    assert!(link.is_symlink());
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
}
