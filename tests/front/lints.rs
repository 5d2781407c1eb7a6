//! Where the lints stay quiet. `mistakes/lint_*.grid` shows where they speak.

use crate::support::{GRID, codes, files};

const NONE: [&str; 0] = [];

#[test]
fn the_gallery_has_no_warnings() {
    for (path, text) in files("programs", "grid") {
        assert_eq!(codes(&text), NONE, "{}", path.display());
    }
}

#[test]
fn programs_that_mean_what_they_say_have_none() {
    let programs = [
        "let near = touching(rock)\nerode land to sea when near until stable",
        "let start = land\nrepeat 2 times { step { start -> land; land -> sea } }",
        "let shore = touching(sea)\nerode land to sea when shore",
        "let shore = touching(sea)\nrepeat until stable { erode land to sea when shore; shore = touching(sea) }",
        "repeat until stable { let shore = touching(sea); erode land to sea when shore }",
        "let days = distance from sea\nfor day in 1 to 3 { erode land to sea when days <= day }",
        "let n = 0\nrepeat until stable { if any(land) { n = n + 1 }; step { first(land) -> sea } }\nprint n",
        "let n = 0\nrepeat until stable { n = n + 1; n = min(n, 5) }\nprint n",
        "let n = 0\nrepeat 3 times { n = n + 1 }\nprint n",
        "print count(value == '1'), count(neighbors(land) == 1)",
        "read row, col\nprint count(land and at(row, col)), row == col",
        "step { land -> sea when border; land -> rock; cells -> sea }",
        "let fan = value == '#'\nstep { fan -> sea }\nrepeat 2 times { step { fan -> rock; rock -> sea } }",
        "print [0 for p in points(land)], [count(land) for i in 1 to 3], sum(1 for p in components of land)",
        "def upto(n) = [i for i in 1 to n]\nprint upto(0), 'a', 3 ^ 2, char(value[0, 0]), value[0, 0] - '0'",
        "def same(a, b) = a == b\nprint count(components of land where same(value, next(value)))",
        "let seen = not cells\nseen = land\nprint seen",
        "print count(neighbors(land) == max(neighbors(land)))",
        "read unused\nlet _spare = 1\nfor i in 1 to 2 { print }",
    ];
    for text in programs {
        assert_eq!(codes(&format!("{GRID}{text}")), NONE, "{text}");
    }
    assert_eq!(codes("grid 2 by 2 of digits\nprint count(value == 1)"), NONE);
    assert_eq!(codes("grid 2 by 2 of digits\nstep { cells -> value + '0' }\nprint count(value == '1')"), NONE);
    assert_eq!(codes("grid 2 by 2 of chars\nstep { cells -> value - '0' }\nprint count(value == 1)"), NONE);
}

#[test]
fn lints_see_through_definitions_and_kinds() {
    let cases = [
        ("let shore = touching(sea)\ndef sinks = shore and land\nrepeat 3 times { step { sinks -> sea } }", "W0501"),
        ("let log = []\nrepeat until stable { log = log + [count(land)] }\nprint log", "W0502"),
        ("print count(components of cells where next(value) != 0)", "W0503"),
        ("read col\nstep { col + 1 == 2 -> sea }", "W0504"),
        ("step { cells -> sea; rock -> land }", "W0505"),
        ("step { land -> sea when touching(sea); land and border -> rock when touching(sea) }", "W0505"),
        ("let n = 0\nn = 1", "W0506"),
        ("let t = explore k = 0 until k == 0 { let spare = 1; go k = 1 }\nprint t.found", "W0506"),
        ("let t = explore until any(land) { step { cells -> sea; rock -> land }; go }\nprint t.found", "W0505"),
        ("let t = explore k = 0 until k == 2 { for i in 3 to 1 { go k = i } }\nprint t.found", "W0508"),
        ("suppose { step { cells -> sea; rock -> land } }", "W0505"),
        ("suppose { print \"{value[0, 0]}\" }", "W0511"),
    ];
    for (text, code) in cases {
        assert_eq!(codes(&format!("{GRID}{text}")), [code], "{text}");
    }
}

#[test]
fn allow_silences_one_code_in_one_place() {
    let cases = [
        ("let a = 1 # allow(W0506)\nlet b = 2", 1),
        ("# allow(W0506)\n# kept for later\nlet a = 1\nlet b = 2", 1),
        ("print\n# allow(W0501, W0506)\nif true {\n let a = 1\n let b = 2\n}\nlet c = 3", 1),
        ("# allow(W0506)\n\nlet a = 1\nlet b = 2", 0),
        ("let a = 1 # allow(W0501)", 1),
        ("let a = \"# allow(W0506)\"", 1),
        ("grid 1 by 1\nstep {\n cells -> 1\n # allow(W0505)\n cells -> 2\n}", 0),
    ];
    for (text, left) in cases {
        assert_eq!(codes(text).len(), left, "{text}");
    }
}

#[test]
fn only_a_way_that_needs_its_start_is_warned_of_having_none() {
    let warnings = |search: &str| {
        let text =
            format!("grid 1 by 2 of chars {{ start: 'S', fire: 'F', goal: 'E' }}\nrepeat 2 times {{ print {search} }}");
        let report =
            gridlang::Program::compile(&text).unwrap().run(&b".E"[..], Vec::new(), &Default::default()).unwrap();
        report.warnings().iter().filter(|warning| warning.code() == "W0512").count()
    };
    assert_eq!(["distance from fire to goal", "flood cells from start"].map(warnings), [1, 1]);
    assert_eq!(["distance from fire", "distance from goal to start"].map(warnings), [0, 0]);
}

#[test]
fn a_recurrence_is_warned_of_the_edge_only_where_it_may_add_it() {
    let warnings = |extra: &str, recurrence: &str| {
        codes(&format!("grid 2 by 2 filled 1\n{extra}\nsolve n = {recurrence}\nprint n")).len()
    };
    for (extra, recurrence, expected) in [
        ("", "value + peek(n, up) + peek(n, left) - peek(n, up + left)", 3),
        ("", "if at(0, 0) then 1 else peek(n, up) + peek(n, left)", 2),
        ("", "if row == 0 then 1 else peek(n, up) + peek(n, left)", 1),
        ("", "value - peek(n, up) otherwise 0", 1),
        ("", "1 + peek(n, 0, -value)", 1),
        ("wrap col", "peek(n, up) + peek(n, left)", 1),
        ("outside 0", "value + peek(n, up)", 0),
        ("", "value + (peek(n, up) otherwise 0) + peek(value, up)", 0),
        ("", "value + peek(n, up) otherwise 0", 0),
        ("", "if at(0, 0) then 0 else min(peek(n, up) + 1, peek(n, left) + 2)", 0),
        ("", "if row == 0 or col == 0 then 1 else peek(n, up) + peek(n, left)", 0),
    ] {
        assert_eq!(warnings(extra, recurrence), expected, "{extra}: {recurrence}");
    }
}
