//! Grids written as nested lists.

use fastrand::Rng;

use super::{characters, described, legend, name, read_form, read_grid};
use crate::budget::Budget;
use crate::grid::{Format, Legend};
use crate::input::{Form, Reader, Source};

fn numbers() -> Legend {
    legend(Format::Numbers, false, [])
}

#[track_caller]
fn grid(sizes: &str, legend: &Legend, input: &str) -> String {
    described(sizes, legend, Form::Rows, input.as_bytes())
}

#[test]
fn a_list_is_read_as_each_language_writes_it() {
    for input in [
        "[[1, 0], [0, 1]]",
        r#"[["1","0"],['0','1']]"#,
        "\n[\n  [1, 0],\r\n  [0, 1],\n]\n",
        "[[1 0]\n [0 1]]",
        "[[ True False]\n [False  True]]",
        "array([[1., 0.],\n       [0., 1.]],\n      dtype=dtype('f4'))",
        "a = np.array([(1, 0), (0, 1)])",
        "{{1, 0}, {0, 1}};",
        "int grid[2][2] = {{1,0},{0,1}};",
        "Input: grid = [[1,0],[0,1]]",
        "grid =\n[[1,0],[0,1]]",
    ] {
        assert_eq!(grid("? ?", &numbers(), input), "[2, 2] [1, 0, 0, 1]", "{input}");
        assert_eq!(grid("2 2", &legend(Format::Digits, false, []), input), "[2, 2] [1, 0, 0, 1]", "{input}");
    }
}

#[test]
fn a_text_is_a_row_of_characters_or_digits() {
    assert_eq!(grid("? ?", &characters(".#"), r##"["#.", [".", #]]"##), "[2, 2] #..#");
    assert_eq!(grid("? ?", &characters(" /\\█😀"), r#"[" /\\", "\u2588\ud83d\ude00\/"]"#), "[2, 3]  /\\█😀/");
    assert_eq!(grid("? ?", &characters("⬛"), "[['⬛\u{fe0f}'], '⬛\u{fe0f}']"), "[2, 1] ⬛⬛");
    assert_eq!(grid("? ?", &legend(Format::Digits, false, []), r#"["19"]"#), "[1, 2] [1, 9]");
    assert_eq!(grid("? ?", &numbers(), r#"["19"]"#), "E0619 1:2");
}

#[test]
fn a_bracket_that_can_be_a_cell_is_one_unless_the_program_says_list() {
    assert_eq!(grid("? ?", &characters("[]"), "[]\n[]"), "[2, 2] [][]");
    assert_eq!(grid("? ?", &characters("a="), "a=\n=a"), "[2, 2] a==a");
    let open = legend(Format::Chars, false, []);
    assert_eq!(grid("? ?", &open, "[[1]]"), "[1, 5] [[1]] W0604");
    assert_eq!(described("? ?", &open, Form::List, br#"[["[", " "], "],"]"#), "[2, 2] [ ],");
    assert_eq!(described("? ?", &open, Form::List, b"ab"), "E0619 1:1");
}

#[test]
fn an_empty_list_has_the_sizes_that_it_can() {
    assert_eq!(grid("? ?", &numbers(), "[]"), "[0, 0] []");
    assert_eq!(grid("? 3", &numbers(), "[]"), "[0, 3] []");
    assert_eq!(grid("? ?", &numbers(), "[[], []]"), "[2, 0] []");
    assert_eq!(grid("0 3", &numbers(), "[]"), "[0, 3] [] W0601");
    assert_eq!(described("0 3", &numbers(), Form::List, b"[]"), "[0, 3] []");
}

#[test]
fn a_malformed_list_is_refused_at_its_place() {
    for (input, refusal) in [
        ("[[1, 2], [3]]", "E0607 1:12"),
        ("[[1, 2]", "E0619 1:7"),
        ("[[1,, 2]]", "E0619 1:5"),
        ("[[1, 2}]", "E0619 1:7"),
        ("[1, 2]\n[3, 4]", "E0619 1:2"),
        ("[[[1]]]", "E0619 1:3"),
        ("[[1 ... 2]]", "E0619 1:5"),
        ("[['1]]", "E0619 1:3"),
        ("[[0.5]]", "E0602 1:3"),
        ("array([[1]]", "E0619 1:11"),
    ] {
        assert_eq!(grid("? ?", &numbers(), input), refusal, "{input}");
    }
    assert_eq!(grid("1 ?", &numbers(), "[[1], [2]]"), "E0607 1:10");
    assert_eq!(grid("? ?", &characters(".#"), r#"[".x"]"#), "E0609 1:4");
}

#[test]
fn reading_goes_on_around_a_list_in_the_same_line() {
    let mut reader = Reader::new(&b"7, [[1]], b = [[2]]; 8"[..]);
    assert_eq!(reader.number(&name()).unwrap(), 7);
    for value in [1, 2] {
        assert_eq!(read_grid(&mut reader, &[None, None], &numbers()).unwrap().1, [value]);
    }
    assert_eq!(reader.line(&name()).unwrap()[..], ['8']);
}

#[test]
fn an_endless_list_runs_out_of_memory() {
    let input = format!("[[{}", "1,".repeat(1 << 20));
    let read = || read_grid(&mut Reader::new(input.as_bytes()), &[None, None], &numbers());
    assert_eq!(Budget { bytes: 1 << 20, deadline: None }.apply(read).unwrap_err().code, "E0801");
}

fn written(sizes: &[usize], values: &[i64], random: &mut Rng) -> String {
    let Some((&size, inner)) = sizes.split_first() else {
        let quote = ["", "", "'", "\""][random.usize(..4)];
        return format!("{quote}{}{quote}", values[0]);
    };
    let items: Vec<String> = values.chunks(values.len() / size).map(|part| written(inner, part, random)).collect();
    let (opening, closing) = [("[", "]"), ("{ ", ",}"), ("(", "\n)")][random.usize(..3)];
    [opening, &items.join([",", ", ", " ", ",\r\n\t"][random.usize(..4)]), closing].concat()
}

#[test]
fn random_lists_give_back_their_cells() {
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let mut sizes: Vec<usize> = (0..random.usize(0..4)).map(|_| random.usize(1..4)).collect();
        sizes.push([1, 2, 63, 64, 65][random.usize(..5)]);
        let most = [1, 5, 100, 1 << 40][random.usize(..4)];
        let values: Vec<i64> = (0..sizes.iter().product()).map(|_| random.i64(-1..=most)).collect();
        let input = written(&sizes, &values, random);
        let asked: Vec<_> = sizes.iter().map(|&size| random.bool().then_some(size)).collect();
        let legend = legend(Format::Numbers, true, [-1..=most]);
        let read = read_form(&mut Reader::new(input.as_bytes()), &asked, &legend, Form::Rows);
        assert_eq!(read.unwrap(), (sizes, values), "seed {seed}");
    }
}
