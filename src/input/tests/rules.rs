//! One example of each rule of reading.

use super::{characters, codes, described, legend, name, read_grid};
use crate::grid::{Format, Legend};
use crate::input::{Form, Reader, Source, decode_text};
use crate::span::Span;

fn grid(sizes: &str, legend: &Legend, input: &str) -> String {
    described(sizes, legend, Form::Rows, input.as_bytes())
}

#[test]
fn question_marks_take_their_sizes_from_the_input() {
    let marks = &characters(".#");
    assert_eq!(grid("? ?", marks, "\n \n.#\n#.\n\n##\n"), "[2, 2] .##. W0601");
    assert_eq!(grid("? ?", marks, ""), "[0, 0]  W0602");
    assert_eq!(grid("3 ?", marks, ".#\n\n#.\n\n##"), "[3, 2] .##.##");
    assert_eq!(grid("? ? ?", marks, ".\n#\n\n\n#\n#\n"), "[2, 2, 1] .###");
    assert_eq!(grid("2 ? ? ?", marks, ".\n\n#\n\n#\n\n.\n"), "[2, 2, 1, 1] .##.");
    assert_eq!(grid("? 2 1", marks, ".\n#\n#\n#\n"), "[2, 2, 1] .###");
    assert_eq!(grid("2 ? ? ?", marks, ".\n\n#\n\n#\n"), "E0611 5:1");
    assert_eq!(grid("? ? ?", marks, ".\n#\n\n#\n"), "E0611 4:1");
    assert_eq!(grid("2 ? ?", marks, ".\n#\n"), "E0608 2:1");
    assert_eq!(grid("? ?", marks, ".#\n#\n"), "E0607 2:1");
}

#[test]
fn a_grid_without_cells_reads_nothing() {
    assert_eq!(grid("0 5", &characters("."), "x"), "[0, 5]  W0601");
    assert_eq!(grid("5 0", &characters("."), "x"), "[5, 0]  W0601");
    assert_eq!(grid("0 ? ?", &characters("."), "x"), "[0, 0, 0]  W0601");
}

#[test]
fn separators_are_cells_only_where_they_can_be() {
    assert_eq!(grid("?", &characters(".#"), ".,#; ."), "[3] .#.");
    assert_eq!(grid("?", &characters(".,"), ".,;."), "[3] .,.");
    assert_eq!(grid("?", &legend(Format::Chars, false, []), "a, b"), "[3] a,b");
    assert_eq!(grid("3", &legend(Format::Digits, false, []), "12, 3"), "[3] [1, 2, 3]");
    assert_eq!(grid("?", &legend(Format::Digits, false, []), "3, 12"), "E0618 1:4");
    let numbers = &legend(Format::Numbers, false, []);
    assert_eq!(grid("?", numbers, "1 ,-2;\u{a0}+3,"), "[3] [1, -2, 3]");
    assert_eq!(grid("?", numbers, "1,,2"), "E0605 1:3");
    assert_eq!(grid("?", numbers, " ,1"), "E0605 1:2");
}

#[test]
fn spaces_are_cells_if_the_legend_names_them() {
    let spaces = &characters("# ");
    assert_eq!(grid("? ?", spaces, "\n #\n#\u{a0}#\n"), "[3, 3]     # # #");
    assert_eq!(grid("2 2", spaces, "#   \n\n#"), "[2, 2] #    W0601");
    assert_eq!(grid("? ? ?", spaces, "#\n \n\n #\n#\n"), "[2, 2, 2] #    ## ");
    assert_eq!(grid("? 2 1", spaces, "#\n\n\n\n#\n"), "[2, 2, 1] #  #");
    assert_eq!(grid("1 2", spaces, "# #"), "E0607 1:3");
    assert_eq!(grid("1 9", spaces, "\t#"), "E0613 1:1");
}

#[test]
fn a_run_of_digits_is_split_only_without_guessing() {
    let (open, bits) = (&legend(Format::Numbers, false, []), &legend(Format::Numbers, true, [0..=1]));
    assert_eq!(grid("2 3", open, "123\n4 5 60"), "[2, 3] [1, 2, 3, 4, 5, 60]");
    assert_eq!(grid("? 1", open, "123\n45"), "[2, 1] [123, 45]");
    assert_eq!(grid("? ?", open, "1\n45"), "[2, 1] [1, 45]");
    assert_eq!(grid("? ?", bits, "01\n1 0"), "[2, 2] [0, 1, 1, 0]");
    assert_eq!(grid("? ?", bits, "0\n01"), "E0607 2:2");
    assert_eq!(grid("? ?", open, " 123\n456"), "E0610 1:2");
    assert_eq!(grid("1 4", bits, "011"), "E0607 1:3");
}

#[test]
fn numbers_run_across_lines_and_stay_within_the_language() {
    let mut reader = Reader::new(&b" 1,\r\n\r\n-2 ; 9223372036854775806\n9223372036854775807"[..]);
    let numbers = [(); 3].map(|()| reader.number(&name()).unwrap());
    assert_eq!(numbers, [1, -2, i64::MAX - 1]);
    assert_eq!(reader.number(&name()).unwrap_err().code, "E0603");
}

#[test]
fn a_word_keeps_its_commas_but_not_that_of_a_number() {
    let mut reader = Reader::new("1, a,b 2 ,.\u{a0}é".as_bytes());
    let word = |reader: &mut Reader<'_>| reader.word(&name()).unwrap().iter().collect::<String>();
    assert_eq!((reader.number(&name()).unwrap(), word(&mut reader)), (1, "a,b".into()));
    assert_eq!((reader.number(&name()).unwrap(), word(&mut reader)), (2, ",.".into()));
    assert_eq!(word(&mut reader), "é");
}

#[test]
fn asking_for_the_end_uses_up_no_blank_rows() {
    let mut reader = Reader::new(&b"7,\n\n #\n \n"[..]);
    reader.number(&name()).unwrap();
    let position = reader.position();
    assert!(!reader.at_end(Span::default()).unwrap());
    assert_eq!(reader.position(), position);
    assert_eq!(read_grid(&mut reader, &[Some(2), Some(2)], &characters("# ")).unwrap().1, codes("   #"));
    assert!(reader.at_end(Span::default()).unwrap());
}

#[test]
fn programs_take_the_same_encodings() {
    let utf16: Vec<u8> = "\u{feff}치즈\r\n\x1a".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(decode_text(&utf16).unwrap(), "치즈\r\n");
    assert_eq!(decode_text(b"\xEF\xBB\xBFa\x1ab\x1a").unwrap(), "a\x1ab");
    let place = decode_text(b"a\r\nb\rc\xE9").unwrap_err().excerpt.unwrap();
    assert_eq!((place.line, place.column), (3, 2));
}

#[test]
fn an_empty_field_never_closes_up() {
    let (marks, digits) = (&characters(".x"), &legend(Format::Digits, false, []));
    assert_eq!(grid("? ?", marks, "x,,x"), "E0605 1:3");
    assert_eq!(grid("? ?", digits, "1;0\n;1"), "E0605 2:1");
    assert_eq!(grid("? ?", digits, "1,0,,"), "E0605 1:5");
    assert_eq!(grid("? ?", digits, "1,0,\n1,1,"), "[2, 2] [1, 0, 1, 1]");
    assert_eq!(grid("? 2", digits, "1,0,,\n1,,,"), "E0605 2:3");
    let spaces = &characters(" x");
    assert_eq!(grid("? ?", spaces, ",x,\n,,\nx, ,\nx,\"\",\" \""), "[4, 3]  x    x  x  ");
    assert_eq!(grid("? ?", spaces, "x,x,\n"), "[1, 2] xx");
}

#[test]
fn a_row_of_only_separators_is_blank() {
    let bits = &legend(Format::Numbers, true, [0..=1]);
    assert_eq!(grid("? ?", bits, ",,\n1,0\n;\n\"\",\"\"\n"), "[1, 2] [1, 0]");
    assert_eq!(grid("2 2", bits, "1,0,,\n,,,\n0,1,,"), "[2, 2] [1, 0, 0, 1]");
    assert_eq!(grid("? ?", &characters(".,"), ".,\n,,"), "[2, 2] .,,,");
}

#[test]
fn quotes_are_dropped_where_they_cannot_be_cells() {
    let numbers = &legend(Format::Numbers, false, []);
    assert_eq!(grid("?", numbers, r#""1", '-2',3;" 4 ""#), "[4] [1, -2, 3, 4]");
    assert_eq!(grid("?", numbers, r#""1,410","2""#), "E0602 1:1");
    assert_eq!(grid("?", numbers, r#""1","","2""#), "E0605 1:5");
    assert_eq!(grid("? ?", &legend(Format::Numbers, true, [0..=1]), "\"01\"\n\"10\","), "[2, 2] [0, 1, 1, 0]");
    assert_eq!(grid("? ?", &characters(".#"), "\".#\",\n'#','.'"), "[2, 2] .##.");
    assert_eq!(grid("?", &characters(".,"), r#".,",",."#), "[3] .,.");
    assert_eq!(grid("?", &characters(" #"), r##""#", " ", "#""##), "[3] # #");
    assert_eq!(grid("?", &characters(".\""), r#"".""#), "[3] \".\"");
    assert_eq!(grid("?", &characters(".#"), r#".".#"#), "E0609 1:2");
}

#[test]
fn a_whole_number_is_read_however_it_is_spelt() {
    let numbers = &legend(Format::Numbers, false, []);
    let spellings = "1.0 2. -3.000e+00 4E2 1.5e1 500e-2 .0 -0.0 0e99 TRUE false 9007199254740993.0";
    assert_eq!(grid("?", numbers, spellings), "[12] [1, 2, -3, 400, 15, 5, 0, 0, 0, 1, 0, 9007199254740993]");
    for refused in ["0.5", "1e-1", "1.00000000000000000001", "1e19", ".", "e1", "1e", "nan", "1.2.0", "--1."] {
        assert_eq!(grid("?", numbers, &format!("1 {refused}")), "E0602 1:3", "{refused}");
    }
}

#[test]
fn a_variation_selector_is_no_cell_unless_the_legend_names_it() {
    assert_eq!(grid("?", &characters("⬛⬜"), "⬛\u{fe0f}⬜\u{fe0e}⬜"), "[3] ⬛⬜⬜");
    assert_eq!(grid("?", &legend(Format::Chars, false, []), "⬛\u{fe0f}."), "[2] ⬛.");
    assert_eq!(grid("?", &characters("⬛\u{fe0f}"), "⬛\u{fe0f}"), "[2] ⬛\u{fe0f}");
}

#[test]
fn until_blank_ends_rows_of_spaces_and_takes_the_empty_line() {
    let spaces = &characters("# ");
    let mut reader = Reader::new(&b"\n\n #\n  \n#\n\n\n###\n"[..]);
    let first = super::read_form(&mut reader, &[None, None], spaces, Form::UntilBlank).unwrap();
    assert_eq!(first, (vec![3, 2], codes(" #  # ")));
    assert_eq!(read_grid(&mut reader, &[Some(2), None], spaces).unwrap().1, codes("   ###"));
}
