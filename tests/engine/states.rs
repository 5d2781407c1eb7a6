//! What an `explore` says when it goes wrong, and how much memory it takes when it does not.

use std::io;
use std::time::Duration;

use gridlang::{Options, Program, Sources};

fn failure(source: &str, options: &Options) -> String {
    let error = Program::compile(source).unwrap().run(io::empty(), io::sink(), options).expect_err(source);
    let rendered = error.render(&Sources::new("search.grid", source));
    rendered.lines().map(str::trim).collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn assert_says(source: &str, options: Options, texts: &[&str]) {
    for optimize in [true, false] {
        let said = failure(source, &options.clone().optimize(optimize));
        assert!(texts.iter().all(|text| said.contains(text)), "{said}");
    }
}

#[test]
fn a_fault_shows_the_state_and_the_last_five_before_it_whatever_the_search_keeps() {
    let moves = "\
note: in the state p = (0, 7), spare = 2, at cost 14
note: the last moves there went through
cost 4: p = (0, 2), spare = 7
cost 6: p = (0, 3), spare = 6
cost 8: p = (0, 4), spare = 5
cost 10: p = (0, 5), spare = 4
cost 12: p = (0, 6), spare = 3
help";
    for member in ["cost", "path.p", "seen.p", "best.p", "goals.p"] {
        let source = format!(
            "grid 1 by 7 filled 0
            let s = explore p = (0, 0), spare = 9 until value[p] == 1 {{ go p += right, spare -= 1 cost 2 }}
            print s.{member}"
        );
        assert_says(&source, Options::default(), &["E0705", moves]);
    }
}

#[test]
fn the_moves_shown_are_the_way_there_and_not_the_states_taken_last() {
    let source = "let s = explore n = 1 until 1 / (n - 6) == 5 { go n = 2 * n; go n = 2 * n + 1 }\nprint s.cost";
    assert_says(source, Options::default(), &["n = 6, at cost 2", "through\ncost 0: n = 1\ncost 1: n = 3\nhelp"]);
}

#[test]
fn each_type_of_variable_is_shown_as_it_is_written_and_cut_short() {
    let source = r#"grid 2 by 2 filled 0
        let s = explore ok = true, far = inf, word = "a\n", many = [n for n in 1 to 9], here = cells { go cost -1 }
        print s.cost"#;
    let state =
        r#"ok = true, far = inf, word = "a\n", many = [1, 2, 3, 4, 5, 6, and 3 more], here = a region of 4 cells"#;
    assert_says(source, Options::default(), &[state]);
}

#[test]
fn a_fault_in_an_inner_search_shows_both_states() {
    let source = "def inner(k) = explore n = k until n == 9 { go n += 1 cost 4 - n }
        let outer = explore a = 6 until a == 0 { go a -= 1 when inner(a).found }
        print outer.cost";
    let states =
        "note: in the state n = 6, at cost 0\nnote: the search around that one was in the state a = 6, at cost 0";
    assert_says(source, Options::default(), &[states]);
}

#[test]
fn a_limit_names_the_variable_with_the_most_distinct_values() {
    let source = "let s = explore p = (0, 0), time = 0, odd = false until time < 0 {
          go p = (p + right) % 3, time += 1, odd = not odd
        }
        print s.path.p";
    let named = ["`time` has the most distinct values", "leave it out and use `cost`"];
    assert_says(source, Options::default().max_memory(256 << 10), &[&named[..], &["E0801"]].concat());
    assert_says(source, Options::default().timeout(Duration::from_secs(1)), &[&named[..], &["E0802"]].concat());
}

#[test]
fn a_limit_names_the_grid_if_that_is_what_varies() {
    let source = "grid 1 by 2 filled 0
        let s = explore side = 0 until side > 1 { value[0, side] += 1; go side = 1 - side }
        print s.cost";
    let texts = ["E0801", "the grid has the most distinct values", "`suppose`"];
    assert_says(source, Options::default().max_memory(256 << 10), &texts);
}

/// 25 million states in 256 MiB is a little under 11 bytes for each.
#[test]
fn small_states_take_no_more_than_their_share_of_256_mib() {
    let options = Options::default().max_memory(1 << 20);
    let searches = [
        ("n = 0 until n == 99_999 { go n += 1 }", "99999\n"),
        ("p = (0, 0) until p == (319, 319) { go p += down when p.row < 319; go p += right when p.col < 319 }", "638\n"),
        (
            "p = (0, 0), spare = 24 until p == (63, 63) and spare == 0 {
              go p += down when p.row < 63
              go p += right when p.col < 63 cost 2
              go spare -= 1 when spare > 0 cost 3
            }",
            "261\n",
        ),
    ];
    for (search, cost) in searches {
        let mut output = Vec::new();
        let program = Program::compile(&format!("let s = explore {search}\nprint s.cost")).unwrap();
        program.run(io::empty(), &mut output, &options).expect(search);
        assert_eq!(String::from_utf8(output).unwrap(), cost);
    }
}

/// Its numbers spread both ways, which must not cost a bit at each step. Keys that were too wide would need a table.
#[test]
fn a_search_on_an_endless_plane_stays_packed() {
    let source = "let s = explore p = (0, 0) until cost == 220 { for d in orthogonal { go p += d } }\nprint s.cost";
    let mut output = Vec::new();
    Program::compile(source).unwrap().run(io::empty(), &mut output, &Options::default().max_memory(1 << 20)).unwrap();
    assert_eq!(output, b"220\n");
}
