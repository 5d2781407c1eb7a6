//! A snapshot of what each mistake in an input is told.

use std::io::{self, Read};
use std::process::Stdio;
use std::time::Duration;

use gridlang::{Options, Program};

use crate::support::{Folder, run};

const MAP: &str = "read rows, cols\ngrid rows by cols { sea: '.', land: 'X' }\nprint count(land)\n";
const BITS: &str = "read rows, cols\ngrid rows by cols { air: 0, cheese: 1 }\nprint count(cheese)\n";
const OPEN: &str = "grid ? by ? { sea: '.', land: 'X' }\nprint count(land)\n";
const NUMBERS: &str = "grid ? by ?\nprint sum(value)\n";
const VOLUME: &str = "read n\ngrid n by n by n { rock: '*', space: '.' }\nprint count(rock)\n";
const SLICES: &str = "grid 2 by ? by ? by ? of digits\nprint sum(value)\n";
const POINTS: &str = "read n in 1 to 100\nread x[n], y[n]\nprint sum(x) + sum(y)\n";
const CASES: &str = "read cases\nrepeat cases times {\n  read n\n  grid 1 by n of digits\n  print sum(value)\n}\n";

const MISTAKES: &[(&str, &str, &[u8])] = &[
    ("empty input", MAP, b""),
    ("empty input for a grid", "grid 2 by 2 of digits\nprint sum(value)", b"\n"),
    ("empty input for unknown sizes", OPEN, b" \n"),
    ("empty input for any number of cases", "repeat until eof { read n; print n }", b""),
    ("escaped line ends", MAP, b"1 2\\n.X\n"),
    ("half a header", MAP, b"3\n"),
    ("ends in a record", POINTS, b"3\n1 2\n3\n"),
    ("ends in a case", CASES, b"5\n1\n7\n2\n77\n"),
    ("ends before a word", "read n\nread word w\nprint n, w", b"4"),
    ("title", MAP, b"Map of the bay\n1 2\n.X\n"),
    ("letters for numbers", NUMBERS, b"abc\ndef\n"),
    ("no header", MAP, b"..X\n.X.\n"),
    ("row for a number", MAP, b"2\n..X\n.X.\n"),
    ("sizes joined by x", MAP, b"1x2\n.X\n"),
    ("fraction", BITS, b"1 2\n0 0.5\n"),
    ("decimal point", BITS, b"1 2.0\n0 1\n"),
    ("missing value", BITS, b"1 2\n0 N/A\n"),
    ("unit", POINTS, b"1\n4cm 2\n"),
    ("brackets", BITS, b"1 2\n[0, 1]\n"),
    ("numbers among words", POINTS, b"1\np=0,4\n"),
    ("empty input for a cell", "grid ? by ? of digits\nprint value[0, 0]", b""),
    ("typeset minus", POINTS, "1\n−4 2\n".as_bytes()),
    ("number too large", POINTS, b"1\n99999999999999999999 2\n"),
    ("out of range", POINTS, b"101\n"),
    ("empty field", POINTS, b"1\n4,,2\n"),
    ("empty cell", BITS, b"1 3\n0,,1\n"),
    ("gap in the header", BITS, b"1,4,,2\n0,1,1,0\n"),
    ("longer header", MAP, b"1 2 9\n.X\n"),
    ("swapped sizes", MAP, b"3 2\n..X\n.X.\n"),
    ("short row", MAP, b"2 5\n..X..\n.X.\n"),
    ("long row", BITS, b"2 2\n0 1\n0 1 1 1 0\n"),
    ("short run of digits", BITS, b"2 4\n0110\n011\n"),
    ("short row in a slice", VOLUME, b"2\n*.\n..\n.*\n.\n"),
    ("grid on one line", BITS, b"2 3\n0 1 1 0 0 1\n"),
    ("spaces as cells", MAP, b"1 4\nX  X\n"),
    ("title sets the width", "grid ? by ? of chars\nprint width", b"Garden\nAAB\nABB\n"),
    ("empty spreadsheet cell", OPEN, b".,X,.\n.,,X\n"),
    ("empty last cell", OPEN, b".,X,.\n.,X,\n"),
    ("quoted thousands", NUMBERS, b"\"1,410\",\"2\"\n"),
    ("decimal commas in one row", NUMBERS, b"2;7\n4,5;1\n"),
    ("accountant's minus", NUMBERS, b"7,3-\n"),
    ("column names", NUMBERS, b"A,B,C\n1,2,3\n"),
    ("row numbers", "grid ? by ? { sea: 0, land: 1 }\nprint count(land)", b"1 0 0\n2 0 1\n"),
    ("ragged list", NUMBERS, b"[[1, 2],\n [3]]\n"),
    ("shortened array", NUMBERS, b"[[1 2 ... 8 9]]\n"),
    ("numpy's types in a list", NUMBERS, b"[[np.int64(1), np.int64(0)]]\n"),
    ("comment in a list", NUMBERS, b"[\n  [1, 0], // top\n  [0, 1],\n]\n"),
    ("object for a list", NUMBERS, b"{\"grid\": [[1, 0]]}\n"),
    ("named numbers for a grid", NUMBERS, b"p=0,4 v=3,-3\n"),
    ("named numbers for a map", OPEN, b"p=0,4 v=3,-3\n"),
    ("list under open characters", "grid ? by ? of chars\nprint width", b"[\n  \"ab\"\n]\n"),
    ("workbook", NUMBERS, b"PK\x03\x04\x14\0\x06\0"),
    ("picture for a header", MAP, b"GIF89a\x04\0\x03\0"),
    ("missing row", MAP, b"3 2\n.X\nX.\n"),
    ("missing slice", "grid 3 by ? by ? of digits\nprint sum(value)", b"12\n\n34\n"),
    ("wrong case", MAP, b"1 3\n.x.\n"),
    ("letter for a digit", "grid 1 by 2 { off: '0', on: '1' }\nprint count(on)", b"1O\n"),
    ("outside the legend", BITS, b"1 3\n0 2 1\n"),
    ("counting row outside the legend", BITS, b"2 3\n0 0 1\n0 1 2\n"),
    ("line unlike its pattern", "read \"move {n} to {m}\"\nprint n + m", b"move 3 into 4\n"),
    ("header that is not read", OPEN, b"1 3\n.X.\n"),
    ("title above a grid", OPEN, b"Map of the bay\n.X.\n"),
    ("invisible character", MAP, "1 3\n.\u{200b}X.\n".as_bytes()),
    ("not a digit", CASES, b"1\n3\n1a3\n"),
    ("characters for numbers", "grid 1 by 3\nprint sum(value)", b"#.#\n"),
    ("run of digits", "grid ? by ?\nprint sum(value)", b"123\n456\n"),
    ("uneven heights", SLICES, b"1\n2\n\n3\n"),
    ("uneven slices", SLICES, b"1\n\n2\n\n3\n"),
    ("older encoding", MAP, b"1 2\n.\xE9\n"),
    ("utf16 without a mark", MAP, b"1\0 \x001\0\n\0X\0"),
    ("tab among spaces", "grid ? by ? { air: ' ', peg: 'o' }\nprint count(peg)", b"o o\n\to\n"),
    ("failed requirement", "read n\nrequire n % 2 == 1, \"n must be odd\"", b"4\n"),
    ("extra row", MAP, b"1 2\n.X\nX.\n"),
    ("blank line in the rows", OPEN, b".X\n\nX.\n"),
    ("second case", POINTS, b"1\n1 2\n1\n3 4\n"),
];

#[test]
fn each_mistake_is_told_its_likely_cause() {
    let mut told = String::new();
    for (name, program, input) in MISTAKES {
        let ran = Folder::new().with("p.grid", program).with("data.txt", input).run(&["run", "p.grid", "data.txt"], "");
        assert_eq!(ran.status, if ran.errors.starts_with("warning") { 0 } else { 3 }, "{name}: {ran:#?}");
        told += &format!("# {name}\n{}", ran.errors);
    }
    insta::assert_snapshot!(told);
}

#[test]
fn a_long_row_is_shown_as_a_window() {
    let input = format!("1 200000\n{}x{}\n", ".".repeat(149_999), ".".repeat(50_000));
    insta::assert_snapshot!(run(MAP, input).errors);
}

#[cfg(unix)]
#[test]
fn a_file_that_is_shortened_during_the_run_is_a_diagnostic() {
    let input = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&input, "123456\n".repeat(600_000)).unwrap();
    let folder = Folder::new();
    let arguments = ["run", "-e", "repeat until eof { read n; print n }", input.path().to_str().unwrap()];
    let mut child = folder.command(&arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // The run cannot get far ahead of its output, so it is now in the middle of the mapped part.
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 100_000]).unwrap();
    input.as_file().set_len(0).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&ended.stderr).contains("shortened while it was being read"));
}

/// The same bytes for ever.
struct Endless(std::iter::Cycle<std::str::Bytes<'static>>);

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        buffer.fill_with(|| self.0.next().unwrap());
        Ok(buffer.len())
    }
}

#[test]
fn every_way_of_reading_stops_at_its_limit() {
    let memory = Options::default().max_memory(1 << 20);
    let time = Options::default().timeout(Duration::from_millis(50));
    for (program, start, repeated, options, code) in [
        ("read x[?]", "", "1 ", &memory, "E0801"),
        ("read line s[?]", "", "a\n", &memory, "E0801"),
        ("read line s", "", "a", &memory, "E0801"),
        ("read \"{x[?]}: {text t[?]}\"", "", "1: a\n", &memory, "E0801"),
        ("grid ? by ?", "[", "[1],", &memory, "E0801"),
        ("grid ? by ? as rle", "", "o$\n", &memory, "E0801"),
        ("grid ? by ? as cells", "", "O\n", &memory, "E0801"),
        ("grid ? by ? as image", "P5", " ", &memory, "E0801"),
        ("read x[?]", "", "\n", &time, "E0802"),
        ("read \"{x}\"", "", "\n", &time, "E0802"),
        ("grid ? by ?", "[", " ", &time, "E0802"),
        ("grid ? by ? as rle", "o!\n", "\n", &time, "E0802"),
        ("read line s", "", "a", &Options::default(), "E0810"),
        ("grid ? by ? as image", "P5", " ", &Options::default(), "E0810"),
    ] {
        let input = start.as_bytes().chain(Endless(repeated.bytes().cycle()));
        let error = Program::compile(program).unwrap().run(input, io::sink(), options).unwrap_err();
        assert_eq!(error.code(), code, "{program}");
    }
}

#[test]
fn a_line_may_be_no_longer_than_a_text() {
    let input = io::repeat(b'a').take((1 << 25) + 1);
    let error = Program::compile("read line s").unwrap().run(input, io::sink(), &Options::default()).unwrap_err();
    assert_eq!(error.code(), "E0805");
}
