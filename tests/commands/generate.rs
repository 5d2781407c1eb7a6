//! `gridlang gen`

use crate::support::{ASTEROIDS, CHEESE, Folder, WARMING, gridlang, run};

const MAZE: &str = "read rows, cols in 1 to 30\ngrid rows by cols { wall: '#', open: '.', start: 'S', goal: 'G' }\n";

fn generated(program: &str, options: &str) -> String {
    gridlang(&[&["gen", "-e", program], &options.split_whitespace().collect::<Vec<_>>()[..]].concat(), "").quiet()
}

/// Twenty inputs, each of which the program has passed strictly with the answer that `gen` wrote.
fn cases(program: &str) -> Vec<String> {
    let folder = Folder::new().with("p.grid", program);
    folder
        .run(&["gen", "p.grid", "--seed", "1", "--count", "20", "--out", "cases"], "")
        .assert_says(0, "wrote 20 cases");
    let tested = folder.run(&["test", "p.grid", "cases"], "");
    tested.assert_says(0, "20 passed, 0 failed");
    assert!(!tested.output.contains("W0601"));
    (1..=20).map(|number| folder.read(&format!("cases/{number:02}.in"))).collect()
}

#[test]
fn a_seed_gives_the_same_input_everywhere() {
    let shapes = ["noise", "sparse", "dense", "blobs", "rings", "maze", "snake", "uniform"];
    let picture = |shape| {
        format!("{shape}\n{}", generated(WARMING, &format!("--seed 3 --range rows=11 --range cols=21 --shape {shape}")))
    };
    insta::assert_snapshot!(shapes.map(picture).concat() + &generated(ASTEROIDS, "--seed 5 --range n=1..3"));
}

#[test]
fn sizes_follow_the_shape_and_the_ranges() {
    assert!(generated(MAZE, "--shape largest").starts_with("30 30\n"));
    assert!(generated(MAZE, "--shape smallest --range cols=7..99").starts_with("1 7\n"));
    assert!(generated(MAZE, "--shape thin").lines().next().unwrap().split(' ').any(|size| size == "1"));
    assert!(generated(&format!("{MAZE}require rows * cols <= 100"), "--shape largest").starts_with("30 3\n"));
    assert_eq!(generated("grid ? by ? of chars", "--range width=3 --range height=2 --range value=q"), "qqq\nqqq\n");
    assert_eq!(generated("read n; require n > 500 and n % 2 == 0", "--shape smallest"), "502\n");
}

#[test]
fn a_density_is_met() {
    let input = generated(MAZE, "--range rows=20 --range cols=20 --density wall=30% --density start=0");
    assert_eq!((input.matches('#').count(), input.matches('S').count()), (120, 0));
}

#[test]
fn common_requirements_are_met_by_construction() {
    let program = format!(
        "{MAZE}read k in 2 to 5\nrequire count(start) == 1 and 2 <= count(goal) <= 3\nrequire all(wall in border)\n\
         require start[1, 1] and not any(wall and row == 7 and not border)\nprint k, count(goal) > 1"
    );
    for seed in 0..10 {
        let input = generated(&program, &format!("--seed {seed} --range rows=30 --range cols=30"));
        let rows: Vec<&str> = input.lines().collect();
        assert!(rows[1] == "#".repeat(30) && rows[2].starts_with("#S") && input.matches('S').count() == 1, "{input}");
        assert!(run(&program, input).quiet().ends_with(" true\n"));
    }
}

/// What the program prints for a few inputs of its largest size.
fn answers_at_full_size(program: &str) -> Vec<String> {
    let answer = |seed| run(program, generated(program, &format!("--seed {seed} --shape largest"))).quiet();
    (1..=3).map(answer).collect()
}

#[test]
fn guarantees_about_lists_hold_at_full_size() {
    for program in [
        "read t[n] in 1 to 10000; require all(t[i - 1] < t[i] for i in 1 to n - 1)",
        "read t[n] in 1 to 60; require not any(t[i] <= t[i + 1] for i in 0 to n - 2)",
        "read t[n] in -5 to 5; for i in 1 to n - 1 { require t[i] - t[i - 1] >= 0 }",
        "read t[n]; require count(distinct(t)) == n",
        "read t[n] in 1 to n; require count(distinct(t)) == n",
        "read x[n], y[n] in 1 to 8; require all(x[i] != x[j] or y[i] != y[j] for i in 0 to n - 1 for j in 0 to i - 1)",
        "read a[n], b[n] in 1 to 50; require all(a[i] < b[i] for i in 0 to n - 1)",
        "read a[n] in 1 to 1000; require sum(a) == 1000",
        "let last = 0; repeat n times { read t in 1 to 99; require t > last; last = t }",
        "repeat n times { read a, b in 1 to 4; require a < b }",
        "repeat n times { read a in 1 to 4, b in a + 1 to 4 }",
        "repeat n times { read a in 1 to 99; require a % 7 == 3; read b in 1 to 9; require (a + b) % 2 == 0 }",
        "grid 8 by 8 { a: 0, b: 1 } filled a\nrepeat n times { read r, c; require a[r, c]; step { at(r, c) -> b } }",
    ] {
        let program = format!("read n in 1 to 60\n{program}\nprint n");
        assert_eq!(answers_at_full_size(&program), ["60\n"; 3], "{program}");
    }
}

#[test]
fn guarantees_about_grids_leave_something_in_them() {
    let letters = "grid n by n { open: '.', wall: '#', start: '@', gate: 'A' to 'Z' }; require count(start) == 1\n\
                   for c in 'A' to 'Z' { let k = count(value == c); require k == 0 or k == 2 }\nprint count(gate) > 4";
    let mines = "grid n by n { safe: '.', mine: '*' }; require not any(mine and touching(mine)); print count(mine) > 4";
    let tiles = "grid n by n of numbers; require count(distinct(values(value))) == n * n; print max(value) >= 63";
    for program in [letters, mines, tiles] {
        let program = format!("read n in 8 to 12\n{program}");
        let answer = |seed| run(&program, generated(&program, &format!("--seed {seed} --shape noise"))).quiet();
        assert_eq!([1, 2, 3].map(answer), ["true\n"; 3], "{program}");
    }
}

#[test]
fn a_word_takes_a_range_of_letters_and_one_of_lengths() {
    assert_eq!(generated("read word w", "--range w=z --range w=12"), "zzzzzzzzzzzz\n");
    assert_eq!(generated("read word w", "--range w=12 --range w=z"), "zzzzzzzzzzzz\n");
}

#[test]
fn requirements_reach_values_and_padding() {
    let heights =
        "grid 30 by 30; require all(100 <= value) and max(value) <= 200; print min(value) < 120, max(value) > 180";
    assert_eq!(run(heights, generated(heights, "--seed 1 --shape noise")).quiet(), "true true\n");
    let padded = "grid 2 by 9 { a: 0, b: 1 }; outside a padded 1; require b[1, 2] and count(a) == 43";
    assert_eq!(generated(padded, ""), "0 1 0 0 0 0 0 0 0\n0 0 0 0 0 0 0 0 0\n");
}

#[test]
fn a_sentinel_is_found_however_it_is_tested() {
    for (program, last) in [
        ("repeat { read n; if n != 42 { print n } else { break } }", "\n42\n"),
        ("for i in 1 to inf { read a, b; if a < 0 and b < 0 { break }; print i }", "\n-1 -1\n"),
        ("let n = 1; repeat until n == 0 { read m; n = m; print m }", "\n0\n"),
    ] {
        assert!(cases(program).iter().all(|input| input.ends_with(last)), "{program}");
    }
}

#[test]
fn every_way_to_have_many_cases_is_generated() {
    let grid = "grid rows by cols { a: 'a', b: 'b' }; print count(a)";
    let headers = |input: &String| input.lines().filter(|line| line.contains(' ')).count();
    let counted = cases(&format!("read t; repeat t times {{ read rows, cols; {grid} }}"));
    assert!(counted.iter().all(|input| input.starts_with(&format!("{}\n", headers(input)))));
    let ended = cases(&format!("repeat {{ read rows, cols in 0 to 9; if rows == 0 {{ break }}; {grid} }}"));
    assert!(ended.iter().all(|input| input.ends_with("\n0 0\n") && input.matches('0').count() == 2));
    let running = cases(&format!("repeat until eof {{ read rows, cols; {grid} }}"));
    assert!([counted, ended, running].iter().all(|inputs| inputs.iter().any(|input| headers(input) > 2)));
    assert!(
        cases("repeat until eof { grid ? by ? of digits; print sum(value) }")
            .iter()
            .any(|input| input.contains("\n\n"))
    );
    let named = cases("repeat { read word w; if w == \"END\" { break }; print w }");
    assert!(named.iter().all(|input| input.ends_with("\nEND\n")));
}

#[test]
fn everything_that_can_be_read_is_written() {
    let legend = "{ dead: '.', live: '#' }";
    let programs = [
        "read \"p={x},{y} v={dx}{dy in -9 to -1}\"; read \"---\"; read n; print x + y + dx + dy + n".into(),
        "read \"#{_} @ {x[?]}: {word w[?]}!\"; read a[?]; read b[?], c[?]; print x, w, a, b, c".into(),
        "read n; read line s[n]; read line t[?]; read \"say {text u}.\"; print s, t, u".into(),
        "repeat until eof { read word side in [\"L\", \"D\"], n; print side, n }".into(),
        "grid ? by ? { void: ' ', open: '.' } until blank; read word w; print count(open), w".into(),
        "grid ? by ? by ? of numbers as list; read \"k = {k}\"; print sum(value), k".into(),
        format!("grid ? by ? {legend} as list; print count(live)"),
        format!("grid ? by ? {legend} as rle; print count(live), width, height"),
        format!("grid ? by ? {legend} as cells; print count(live), width, height"),
        "grid ? by ? of numbers as image; print max(value)".to_string(),
    ];
    let shown = programs.map(|program| {
        cases(&program);
        format!("# {program}\n{}", generated(&program, "--seed 4 --shape smallest"))
    });
    insta::assert_snapshot!(shown.concat());
    gridlang(&["gen", "-e", "grid ? by ? of numbers as npy"], "").assert_says(2, "none can be `as npy`");
    assert_eq!(generated("read x[?], y[?]", "--range records=3 --range x=1 --range y=2"), "1 2\n1 2\n1 2\n");
}

#[test]
fn a_text_follows_its_use() {
    let only = |program: &str, letters: &str| {
        let inputs = cases(program).concat();
        assert!(inputs.chars().all(|letter| letters.contains(letter)), "{inputs}");
        assert!(letters.chars().all(|letter| inputs.contains(letter)), "{inputs}");
    };
    only("read line moves; print sum(direction(m) for m in moves)", "UDLR\n");
    only("read line moves; require all(has(\"^v\", m) for m in moves); print sum(direction(m) for m in moves)", "^v\n");
    only("read \"{text verb}!\"; print find([\"go on\", \"no\"], verb)", "gon !\n");
    only(
        "read line map[?]; grid count(map) by count(map[0]) { a: '.', b: '#' } filled [c for c in join(map, \"\")]",
        ".#\n",
    );
}

#[test]
fn points_and_parameters_are_understood() {
    let plot = "param size = 2\nread r[300], c[300]\ngrid size by size + 1 filled 0\n";
    for marking in ["for p in zip(r, c) { value[p - (1, 1)] = 1 }", "step { at([p - (1, 1) for p in zip(r, c)]) -> 1 }"]
    {
        let program = format!("{plot}{marking}\nprint sum(value)");
        for (option, cells) in [("size=2", "6\n"), ("size=4", "20\n")] {
            let input = generated(&program, &format!("--seed 1 --set {option}"));
            assert_eq!(gridlang(&["run", "-e", &program, "--set", option], input).quiet(), cells);
        }
    }
    let walker = "grid 30 by 30 { open: '.', wall: '#', start: 'S' }; print point(start)";
    assert_eq!(generated(walker, "--seed 1 --shape noise").matches('S').count(), 1);
}

#[test]
fn coordinates_lie_on_the_grid() {
    let program = "read w, h, n\ngrid h by w { a: 0, b: 1 } filled a\n\
                   repeat n times { read x, y; step { at(y - 1, x - 1) -> b } }\nprint count(b)";
    assert_eq!(run(program, generated(program, "--seed 1 --range w=2 --range h=3 --range n=300")).quiet(), "6\n");
}

#[test]
fn the_founding_programs_and_the_gallery_get_cases() {
    let gallery = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/programs/gallery")).into_iter();
    let files = gallery
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|end| end == "grid"));
    for path in files {
        let input = gridlang(&["gen", path.to_str().unwrap(), "--seed", "1"], "").quiet();
        assert_eq!(gridlang(&["run", path.to_str().unwrap()], input).status, 0, "{path:?}");
    }
    for program in [ASTEROIDS, CHEESE, WARMING] {
        assert!(cases(program).iter().collect::<std::collections::HashSet<_>>().len() > 12);
    }
}

#[test]
fn what_cannot_be_generated_is_pointed_at() {
    let programs = [
        format!("{MAZE}require any(start)\nrequire count(components of wall) > 1000\nrequire any(goal)"),
        "read n in 1 to 5\nrequire n > 7".into(),
        "read n\nprint 1 / (n - n)".into(),
        "read n in 900 to 999\ngrid n by n by n of digits".into(),
    ];
    let refusals = programs.map(|program| gridlang(&["gen", "--seed", "1", "-e", &program], ""));
    assert!(refusals.iter().all(|ran| ran.status == 3 && ran.output.is_empty()));
    insta::assert_snapshot!(refusals.map(|ran| ran.errors).concat());
}

#[test]
fn options_that_do_not_fit_are_refused() {
    let folder = Folder::new().with("p.grid", CHEESE).with("cases/02.out", "mine");
    for (options, message) in [
        ("--range n=1..5", "it reads `rows`, `cols`, `value`"),
        ("--range rows=5..1", "must not be above"),
        ("--range value=7..9", "leaves no value"),
        ("--density milk=0.1", "its kinds are `air`, `cheese`"),
        ("--density air=0.7 --density cheese=0.7", "add up to more"),
        ("--count 3", "--out"),
        ("--count 3 --out cases", "is already there"),
    ] {
        folder.run(&[vec!["gen", "p.grid"], options.split(' ').collect()].concat(), "").assert_says(2, message);
    }
    assert_eq!(folder.read("cases/02.out"), "mine");
    gridlang(&["gen", "-e", "read n", "--density", "a=1"], "").assert_says(2, "has no legend");
}

#[test]
fn a_seed_keeps_its_input_unless_a_richer_one_is_made() {
    let rising = "read n in 1 to 100; read t[n] in 1 to 10000; require all(t[i - 1] < t[i] for i in 1 to n - 1); print sum(t) % 97";
    assert_eq!(generated(rising, "--seed 3"), "2\n7 7792\n");
    assert!(generated(rising, "--seed 2").split(' ').count() > 20);
}
