//! What `gridlang plan` says about each strategy, and that runs bear it out.

use gridlang::{Options, Program};

fn plan(program: &str) -> String {
    Program::compile(program).unwrap().plan()
}

#[test]
fn the_founding_programs() {
    insta::assert_snapshot!("asteroids", plan(include_str!("../../programs/asteroids.grid")));
    insta::assert_snapshot!("cheese", plan(include_str!("../../programs/cheese.grid")));
    insta::assert_snapshot!("warming", plan(include_str!("../../programs/warming.grid")));
}

#[test]
fn each_strategy_is_named() {
    for (statements, expected) in [
        ("erode a to b when neighbors(b) == 2 until stable", "frontier loop"),
        ("erode a to b when neighbors(b) > count(b) % 4 until stable", "because `count(b) % 4` may change"),
        (
            "erode a to b when touching(b) until count(components of a) > 1",
            "whole grid each round that it loses a cell",
        ),
        ("erode a to b when touching(b) until count(a) < 5", "kept up to date"),
        ("erode a to b when neighbors(flood b from border) > 1 until stable", "growing"),
        ("step 9 times { a -> b when (distance from border) > 2 }", "hoisted"),
        ("step 9 times { a -> b; b -> a }", "skips whole cycles"),
        ("for r in 0 to 2 { step { at(r, r) -> b } }", "poke"),
        ("print sum(sum(row in p) for p in components of a)", "per-component"),
        ("print count(components of a)", "no labels"),
        ("print max(count(p) for p in components of a)", "only each component's size"),
        ("print [count(value + row == k) for k in 0 to 9]", "tabled"),
        ("print distance from a to b", "stops at the target"),
        ("print distance from a to b cost (value + 1)", "Dijkstra"),
        ("print count(flood a from border) + perimeter(flood a from border)", "shared by 2 uses"),
        ("let d = value\nfor r in 0 to 2 { d = if at(r, r) then r else d }", "poke"),
        ("let d = value\nfor p in components of a { d = d + (if touching(p) then count(p) else 0) }", "poke"),
        ("let t = \"\"\nfor r in 0 to 2 { t = \"{t}{r} \" + \"x\" }", "costs what it adds"),
        ("let t = []\nfor r in 0 to 2 { t = t + [r] + [r] }", "costs what it adds"),
        ("print [sum(value in col == c) for c in 0 to 2]", "tabled"),
        ("for c in a { print count(flood a from c) }", "costs the cells that it reaches"),
        ("for c in a { print distance from c to b }", "costs the cells that it reaches"),
        ("for r in 0 to 2 { print (neighbors(a) + r)[r, r] }", "in that one cell"),
        ("for r in 0 to 2 { print neighbors(value == r)[r, r] }", "dense loop: the map"),
        ("for r in reverse([a, b]) { print count(r and border) }", "because `r` may change"),
    ] {
        let plan = plan(&format!("grid ? by ? {{ a: 0, b: 1 }}\n{statements}"));
        assert!(plan.contains(expected), "no {expected:?} in\n{plan}");
    }
}

/// A row of a profile.
struct Ran {
    line: usize,
    operator: String,
    cells: u64,
    algorithm: String,
}

fn profile(program: &str, input: &str) -> Vec<Ran> {
    let compiled = Program::compile(program).unwrap_or_else(|errors| panic!("{program}\n{}", errors[0].message()));
    let report = compiled.run(input.as_bytes(), std::io::sink(), &Options::default().profile(true));
    let report = report.unwrap_or_else(|error| panic!("{program}\n{}", error.message()));
    let table = report.profile().unwrap();
    let column = table.find("algorithm").unwrap();
    let rows = table.lines().skip(1).filter(|row| row.len() > column);
    rows.map(|row| {
        let words: Vec<&str> = row[..column].split_whitespace().collect();
        Ran {
            line: words[0].parse().unwrap(),
            operator: words[1].to_owned(),
            cells: words[words.len() - 1].parse().unwrap(),
            algorithm: row[column..].split("  ").next().unwrap().to_owned(),
        }
    })
    .collect()
}

/// The algorithms that a plan offers for the operators of one name on one line.
fn offered(plan: &str, line: usize, operator: &str) -> Vec<String> {
    let mut names = Vec::new();
    let mut is_wanted = false;
    for row in plan.lines() {
        let (number, rest) = row.split_once('|').unwrap();
        if let Ok(number) = number.trim().parse::<usize>() {
            is_wanted = number == line && rest.split_whitespace().next() == Some(operator);
        } else if is_wanted && let Some((before, _)) = rest.split_once("` (") {
            names.push(before.rsplit('`').next().unwrap().to_owned());
        }
    }
    names
}

/// Three lines that make a grid of `n` rows.
fn world(sizes: &str, extra: &str) -> String {
    format!(
        "read n, one\ngrid {sizes} {{ a: 0, b: 1 }} filled a; {extra}\n\
         step {{ axis(0) % 3 == 1 and col % 5 == 2 -> b }}\n"
    )
}

#[test]
fn the_plan_names_what_runs() {
    let corners = "distance from at(0, 0) to at(n - 1, 69)";
    for (statement, operator, is_settled, expected) in [
        (corners.to_owned(), "search", true, "detour BFS"),
        (format!("{corners} via [(0, 1), (1, 0), (0, -1), (-1, 0)]"), "search", true, "detour BFS"),
        (format!("{corners} cost one"), "search", false, "detour BFS"),
        (format!("{corners} cost (one + 1)"), "search", false, "buckets"),
        (format!("{corners} cost (one + 999)"), "search", false, "Dijkstra"),
        (format!("{corners} cost 2"), "search", true, "buckets"),
        (format!("{corners} via surrounding"), "search", false, "tile BFS"),
        (format!("{corners} via knight"), "search", true, "word BFS"),
        (format!("{corners} past next(a)"), "search", true, "buckets"),
        ("distance from first(b) to (row == 9 and col == 9)".to_owned(), "search", false, "detour BFS"),
        ("distance from first(b) to border".to_owned(), "search", false, "tile BFS"),
        ("max(distance from b)".to_owned(), "search", false, "tile BFS"),
        ("[distance from at(r, 0) to at(r, 1) for r in 0 to 3]".to_owned(), "search", false, "small search"),
        ("count(flood a from border)".to_owned(), "flood", true, "run fill"),
        ("count(flood a from border stride 2)".to_owned(), "flood", true, "cell fill"),
        ("count(flood a from border stride 2)".to_owned(), "links", true, "link by link"),
        ("count(flood a from border where next(a))".to_owned(), "links", true, "link planes"),
        ("[count(flood b from at(1, c)) for c in 0 to 3]".to_owned(), "flood", false, "small flood"),
        ("count(a)".to_owned(), "reduce", true, "bit count"),
        ("sum(row in a)".to_owned(), "reduce", false, "sweep"),
        ("sum(row in at(1, 1))".to_owned(), "reduce", false, "sparse"),
        ("count(components of a)".to_owned(), "label", false, "slab count"),
        ("count(components of a via knight)".to_owned(), "label", true, "run count"),
    ] {
        let program = format!("{}print {statement}", world("n by 70", ""));
        let plan = plan(&program);
        let ran = profile(&program, "300 1");
        let ran = ran.iter().filter(|ran| ran.line == 4 && ran.operator == operator);
        assert_eq!(ran.map(|ran| &ran.algorithm).collect::<Vec<_>>(), [expected], "{program}");
        let offered = offered(&plan, 4, operator);
        assert!(offered.iter().any(|name| name == expected), "{plan}");
        assert_eq!(offered.len() == 1, is_settled, "{plan}");
    }
}

#[test]
fn whatever_runs_was_offered_by_the_plan() {
    let worlds = [("n by 9", ""), ("n by 9", "wrap"), ("n by 2 by 3", ""), ("n by 1", "neighbors surrounding")];
    let links = ["", "via diagonal", "where next(value) == value", "past next(b)", "stride one", "where (one > 0)"];
    let questions = [
        "count(components of a LINKS)",
        "count(flood a from SEED LINKS)",
        "sum(value in box(CORNERS)) + count(value + 1 == count(b))",
        "distance from SEED to b LINKS",
        "max(distance from SEED through a LINKS)",
        "distance from SEED to b LINKS cost (value * 300)",
        "bottleneck from SEED to b LINKS cost value",
        "(route from SEED to first(b) LINKS toll one).cost",
    ];
    for (sizes, extra) in worlds {
        let corners = if sizes.matches("by").count() == 1 { "0, 0, count(b), 5" } else { "0, 0, 0, count(b), 5, 5" };
        for links in links {
            let questions = questions.map(|question| {
                question.replace("LINKS", links).replace("SEED", "first(a)").replace("CORNERS", corners)
            });
            let once = questions.iter().map(|question| format!("print {question}\n"));
            let looped = questions
                .iter()
                .map(|question| format!("repeat 2 times {{ print {question}; step {{ first(a) -> b }} }}\n"));
            // Equal operators are shared, and so would be listed only once.
            for statement in once.chain(looped) {
                let program = world(sizes, extra) + &statement;
                let plan = plan(&program);
                let ran = profile(&program, "40 1");
                let chosen = |ran: &&Ran| {
                    !ran.algorithm.is_empty()
                        && ["search", "flood", "label", "links", "reduce"].contains(&&*ran.operator)
                };
                assert!(ran.iter().any(|ran| chosen(&ran)), "{program}");
                for ran in ran.iter().filter(chosen) {
                    assert!(
                        offered(&plan, ran.line, &ran.operator).contains(&ran.algorithm),
                        "{}:\n{plan}",
                        ran.algorithm
                    );
                }
            }
        }
    }
}

#[test]
fn an_erosion_is_a_wave_where_the_plan_says_that_it_may_be() {
    for (extra, expected) in [("", "wave"), ("wrap", "rounds"), ("neighbors knight", "rounds")] {
        let program = world("n by 70", extra) + "erode a to b when touching(b) until stable";
        assert_eq!(offered(&plan(&program), 4, "loop")[0], expected);
        let ran = profile(&program, "60 1");
        assert_eq!(ran.iter().find(|ran| ran.operator == "loop").unwrap().algorithm, expected);
    }
}

/// Each loop has as many rounds on a large grid as on a small one. So what 8 more rounds cost grows with the grid
/// exactly if a round redoes whole-grid work.
#[test]
fn no_work_is_claimed_that_is_not_done() {
    for (body, redoes) in [
        ("step { at(r, r) -> b }", false),
        ("step { row == r -> b }", false),
        ("step { at(r, 0) -> b }; print count(b)", false),
        ("step { at(r, 0) -> b }; print count(a and touching(b))", false),
        ("print count(components of (box(r, 0, r + 2, 9) and a))", false),
        ("print sum(row in touching(at(r, r)))", false),
        ("print (neighbors(a) + r)[r, r]", false),
        ("print count(flood b from at(r, 2))", false),
        ("print distance from at(r, 0) to b", false),
        ("print sum(value * row in box(0, 0, n - r, 69))", false),
        ("print count(value + row == r)", false),
        ("print max(col in a and value + row == r)", false),
        ("step { at(r, 0) -> b }; print count(flood cells from at(1, 2) where next(value) == value)", false),
        ("print (route from at(r, 0) to at(r, 3)).cost", false),
        ("step { first(a) -> b }", false),
        ("print neighbors(value == r)[r, r]", true),
        ("print count(value + row > r)", true),
        ("print max(distance from (row == r))", true),
        ("print count(components of (a and row != r))", true),
    ] {
        let program = format!("{}for r in 0 to one {{ {body} }}", world("n by 70", ""));
        let cells = |rows: usize, rounds: usize| -> u64 {
            profile(&program, &format!("{rows} {rounds}")).iter().map(|ran| ran.cells).sum()
        };
        let more_rounds = |rows: usize| cells(rows, 20) - cells(rows, 12);
        assert_eq!(more_rounds(1600) > 2 * more_rounds(400), redoes, "{program}");
        let plan = plan(&program);
        assert_eq!(
            plan.contains("whole grid each round") || redoes && plan.contains("or the whole grid if"),
            redoes,
            "{plan}"
        );
    }
}
