//! Rows that are read, but perhaps not as they are meant, beside rows that only look like those.

use super::{characters, described, legend};
use crate::grid::{Format, Legend};
use crate::input::Form;

#[track_caller]
fn assert_warns(legend: &Legend, code: &str, doubtful: &[&str], plain: &[&str]) {
    let read = |input: &str| described("? ?", legend, Form::Rows, input.as_bytes());
    for input in doubtful {
        assert!(read(input).ends_with(code), "{input:?}: {}", read(input));
    }
    for input in plain {
        assert!(read(input).starts_with('[') && !read(input).contains(" W06"), "{input:?}: {}", read(input));
    }
}

fn open(format: Format) -> Legend {
    legend(format, false, [])
}

#[test]
fn punctuation_as_cells() {
    let chars = &open(Format::Chars);
    assert_warns(
        chars,
        "W0603",
        &["p,p,q\nr,q,q", "a; b\nc; d", "x,,\n,x,", "\"a\",\"b\",\"c\""],
        &[".,..\n..,.", ",,\n,,"],
    );
    assert_warns(
        chars,
        "W0604",
        &["[[1,0],[0,1]]", "g = ['ab']", "\"ab\",\n\"cd\",", "'ab'\n'cd'", "```\n#..\n```"],
        &["[(<>)]\n{[()]}", "#[]#\n#1,#", "'..'\n.''.", "```\n`.`"],
    );
    assert_warns(chars, "W0611", &["👍🏽.", "e\u{301}", "#\u{200B}.", "\x1B[31m#\x1B[0m."], &["é👍"]);
    assert_warns(&legend(Format::Chars, false, [44..=44]), "", &[], &["p,p,q\nr,q,q"]);
}

#[test]
fn blanks_that_hold_places() {
    let plain = ["a b c\n a b c\na b c", "ab\n    ab\n    ab", "a  b c\na b c", "ab ab\nba ba"];
    assert_warns(&open(Format::Chars), "W0605", &["# #\n ##", " #\n# ", "## #\n# ##\n###"], &plain);
    assert_warns(
        &open(Format::Numbers),
        "W0606",
        &["1\t\t1\n\t1\t1", "1\t1\t\n1\t\t1"],
        &["\t1\t\t2\n\t3\t\t4", "1 2\n\t3 4"],
    );
}

#[test]
fn spaces_that_only_pad_a_field() {
    assert_warns(&characters("# "), "W0603", &["#, #\n#, #", "# ;#"], &["#, ,#\n,#,", "#,# \n#,#", "# #\n # "]);
}

#[test]
fn labels_as_cells() {
    assert_warns(
        &open(Format::Chars),
        "W0607",
        &["1 .#\n2 #.", "8 r n\n7 p p", "0|ab\n1|cd", "1.#\n2#.\n3..\n4##"],
        &["1.#\n2#.", "1 . .\n1 . .", "1.#\n2#.\n3.7\n4##", "01\n10\n21\n30"],
    );
    assert_warns(&open(Format::Digits), "W0607", &["1 011\n2 100\n3 111"], &["0123\n1234\n8765\n9876"]);
    let doubtful = ["0,1,0\n1,0,0\n2,1,1\n3,0,1", "0,1,2,3\n1,0,0,1\n0,1,1,0"];
    let plain = ["1 2 3 4\n2 3 4 1\n3 4 1 2\n4 1 2 3", "0 1 2 3\n4 5 6 7", "0 1 1\n1 0 1\n2 0 0"];
    assert_warns(&open(Format::Numbers), "W0607", &doubtful, &plain);
}

#[test]
fn numbers_that_are_parted() {
    let plain = ["1,2,3;", "1,2, 3", "1, 2; 3, 4", "1,410"];
    assert_warns(&open(Format::Numbers), "W0609", &["2,5;7,25", "1,410\t2,275", "3;1;2\n-0,5;1"], &plain);
    assert_warns(&open(Format::Numbers), "W0609", &["3,2.000", "7;1 500"], &["1.000 0.000", "7 1 500", "3,2.0"]);
    assert_warns(&open(Format::Digits), "W0610", &["10,11\n12,13", "3 11 2\n10 4 5"], &["530 070\n600 195", "1 2\n34"]);
    assert_eq!(described("1 4", &open(Format::Numbers), Form::Rows, b"1,2;3,4"), "[1, 4] [1, 2, 3, 4]");
}

#[test]
fn grids_merged_across_an_empty_line() {
    let tall = "#\n".repeat(100) + "\n#";
    assert_warns(&characters("# "), "W0608", &["#\n\n#", &tall], &["\n#\n#\n\n", "#\n \n#", "#,#\n,\n#,#"]);
}
