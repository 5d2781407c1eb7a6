//! Programs just within each limit are accepted, and those beyond it are refused without a crash.

use crate::support::{GRID, codes};

const NONE: [&str; 0] = [];

fn nested(before: &str, middle: &str, after: &str, depth: usize) -> String {
    format!("{}{middle}{}", before.repeat(depth), after.repeat(depth))
}

#[test]
fn program_size() {
    let program = |size: usize| format!("print 1 #{}", "é".repeat(size / 2 - 5));
    assert_eq!(codes(&program(1 << 20)), NONE);
    assert_eq!(codes(&program((1 << 20) + 2)), ["E0110"]);
}

#[test]
fn nesting() {
    let shapes = [
        ("print ", "(", "1", ")"),
        ("print ", "abs(", "1", ")"),
        ("print ", "\"{", "1", "}\""),
        ("print ", "if true then ", "1", " else 2"),
        ("print ", "if ", "true", " then true else false"),
        ("print ", "flood land from (", "land", ")"),
        ("", "repeat 1 times {\n", "print 1", "\n}"),
    ];
    for (start, before, middle, after) in shapes {
        let program = |depth| format!("{GRID}{start}{}", nested(before, middle, after, depth));
        assert_eq!(codes(&program(250)), NONE, "{before}");
        assert_eq!(codes(&program(20_000)), ["E0111"], "{before}");
    }
    assert_eq!(codes(&format!("print {}", "(".repeat(100_000))), ["E0111"]);
    assert_eq!(codes(&format!("print {}1", "if true then\n# why\n\n".repeat(20_000))), ["E0111"]);
    assert_eq!(codes(&"if true { print 1 }\n# next\n".repeat(1_000)), NONE);
}

#[test]
fn a_deep_error_is_not_parsed_again_at_each_level() {
    for before in [
        "neighbors(components of land where ",
        "(components of land where true and ",
        "count([1 for i in distance from land to ",
    ] {
        let after = if before.contains('[') { "])" } else { ")" };
        assert_eq!(codes(&format!("{GRID}print {}", nested(before, "(1 +)", after, 60))), ["E0101"], "{before}");
    }
    assert_eq!(codes(&nested("if true {", "print +", "} junk", 30)).len(), 31);
}

#[test]
fn chains() {
    let shapes = [
        ("", "1", " + 1"),
        ("-", "1", ""),
        ("not ", "true", ""),
        ("", "1", " ** 1"),
        ("", "1", " <= 1"),
        ("if false then 1 else ", "2", ""),
    ];
    for (before, middle, after) in shapes {
        let program = |length| format!("print {}", nested(before, middle, after, length));
        assert_eq!(codes(&program(2_400)), NONE, "{before}{after}");
        assert_eq!(codes(&program(5_000)), ["E0112"], "{before}{after}");
    }
    let branches = |count| format!("read n\n{}{{}}", "if n == 1 {} else ".repeat(count));
    assert_eq!(codes(&branches(2_400)), NONE);
    assert_eq!(codes(&branches(5_000)), ["E0112"]);
    assert_eq!(codes(&format!("print \"a\"{}", "[0]".repeat(5_000))), ["E0112"]);
}

#[test]
fn expansion() {
    let tower = |body: &str, height: usize| {
        let levels: String = (1..=height)
            .map(|level| format!("def f{level}(x) = {}\n", body.replace('f', &format!("f{}", level - 1))))
            .collect();
        format!("read n\ndef f0(x) = x\n{levels}print f{height}(n)")
    };
    assert_eq!(codes(&tower("max(f(x), f(x))", 200)), NONE);
    assert_eq!(codes(&tower("f(x + 1) + f(x + 2)", 12)), NONE);
    assert_eq!(codes(&tower("f(x + 1) + f(x + 2)", 60)), ["E0113"]);
    assert_eq!(codes(&tower("f(x) + 1", 2_000)), NONE);
    assert_eq!(codes(&tower("f(x)", 20_000)), ["E0113"]);
    assert_eq!(codes(&tower("f(f(x + 1))", 20)), ["E0113"]);
}

#[test]
fn legend_size() {
    let program = |count: usize| format!("grid 1 {{ a: 0{} }}", " | 1".repeat(count - 1));
    assert_eq!(codes(&program(4_096)), NONE);
    assert_eq!(codes(&program(4_097)), ["E0404"]);
}

#[test]
fn errors() {
    assert_eq!(codes(&"print 1 + true\n".repeat(1_000)).len(), 50);
    assert_eq!(codes(&"print )\n".repeat(100_000)).len(), 50);
}
