//! Corners of the syntax and the types: what must be accepted, with its meaning, and what must not.

use gridlang::{Options, Program};

use crate::support::{GRID, codes};

fn output(text: &str, input: &str) -> String {
    let mut output = Vec::new();
    let program = Program::compile(text).unwrap_or_else(|errors| panic!("{text}\n{errors:?}"));
    program.run(input.as_bytes(), &mut output, &Options::default()).unwrap();
    String::from_utf8(output).unwrap().trim_end().to_owned()
}

#[test]
fn operators_bind_as_documented() {
    let cases = [
        ("-2 ** 2, 2 ** 3 ** 2, 2 * 3 ** 2, 1 - 2 - 3, 7 / 2 * 2, 1--1", "-4 512 18 -4 6 2"),
        ("not 1 < 2 < 2, true or true and false, not true == false", "true true true"),
        ("inf otherwise 1 + 2, if false then 1 else inf otherwise 5", "3 5"),
        ("if false then 1 else if true then \"b\" else 3, inf otherwise \"none\", \"a\" otherwise 1", "b none a"),
        (r#"'\'', '\\', '#', '"', 1_000, "{{{1}}} \"{join([1, 2], "}}")}\"""#, "39 92 35 34 1000 {1} \"1}2\""),
    ];
    for (values, printed) in cases {
        assert_eq!(output(&format!("print {values}"), ""), printed);
    }
}

#[test]
fn line_ends_are_ignored_where_a_statement_goes_on() {
    let text = "grid 1 by 2 {\n a: 0, # one\n b: 1\n}\nerode a\n to b\n when true\n\n # why\n and true\n until stable\n\
                if false { print 0 }\nelse\n{ print count(\nb\n) +\n1,\n2 }";
    for line_end in ["\n", "\r\n", "\r"] {
        assert_eq!(output(&format!("\u{feff}{}", text.replace('\n', line_end)), "0 1"), "3 2");
    }
}

#[test]
fn words_that_are_not_reserved_can_be_names() {
    let text = "read word, times, step, cost, distance, outside, wrap, move, 치즈\nstep = step + 1; outside = 0; wrap = 0\n\
                grid 1 by 3 { knight: 0 } filled knight\ntile: repeat times times { step = step * 2 }\n\
                let count = count(knight)\n\
                print step, tile.rounds, count, distance from at(0, 0) to at(0, 2) cost cost where move.col > 0\n\
                print word + distance + outside + wrap + move + 치즈";
    assert_eq!(output(text, "1 2 3 4 5 6 7 8 9"), "16 2 3 8\n23");
}

#[test]
fn a_definition_keeps_the_meaning_of_its_names() {
    let text = "def top = row == 0\ndef twice(x) = [i * x for i in 1 to 2]\ngrid 2 by 2 filled 0\nlet row = 5\n\
                for i in 3 to 3 { print count(top), row, twice(sum(twice(i))) }";
    assert_eq!(output(text, ""), "2 5 9 18");
}

#[test]
fn an_empty_list_takes_the_type_that_its_uses_need() {
    let text = "grid 1 by 2 filled 0\nlet parts = []; let names = []; let copy = []; let flags = []\n\
                repeat 2 times { for p in parts { names = names + [\"n{count(p)}\"] }; copy = parts; parts = parts + [cells] }\n\
                print names, count(union(copy)), any(flags), count(union(reverse([]))), [] + [\"a\"], if true then [] else [true]";
    assert_eq!(output(text, ""), "n2 2 false 0 a");
}

#[test]
fn next_reaches_through_definitions_and_their_arguments() {
    let text = "grid 1 by 4 of digits\ndef rises(f) = next(f) > f\ndef parts(link) = count(components of cells where link)\n\
                print parts(rises(value)), parts(abs(next(value) - value) <= 1 and move.col == 1)";
    assert_eq!(output(text, "1124"), "2 2");
}

#[test]
fn doubtful_programs_are_rejected() {
    let cases = [
        ("print count(true)", "E0301"),
        ("print max(3)", "E0301"),
        ("let n = 1; def f(n) = n; print f(2)", "E0203"),
        ("print [i for i in 1 to 2 for i in 1 to 2]", "E0203"),
        ("print [1 for i in 1 to i]", "E0202"),
        ("print sort([land])", "E0301"),
        ("print count(sort([]) + [land])", "E0302"),
        ("print [1] == [true]", "E0302"),
        ("print if land then \"a\" else \"b\"", "E0301"),
        ("print count(components of land where any(next(land)))", "E0408"),
        ("print distance from land stride move.index", "E0408"),
        ("print 2 * distance from land to sea * 2", "E0106"),
        ("print perimeter(flood sea from border via 8)", "E0106"),
        ("read word w in 1 to 5", "E0414"),
        ("print move.axis(2)", "E0406"),
    ];
    for (text, code) in cases {
        assert_eq!(codes(&format!("{GRID}{text}")), [code], "{text}");
    }
    assert_eq!(codes("cases: repeat 2 times { grid 1 by 1 }\nprint cases.last"), ["E0401"]);
}
