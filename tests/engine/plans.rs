//! What `gridlang plan` says about each strategy.

use gridlang::Program;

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
        ("erode a to b when touching(b) until count(components of a) > 1", "dense loop: the label on line 2"),
        ("erode a to b when touching(b) until count(a) < 5", "kept up to date"),
        ("erode a to b when neighbors(flood b from border) > 1 until stable", "growing"),
        ("step 9 times { a -> b when (distance from border) > 2 }", "hoisted"),
        ("step 9 times { a -> b; b -> a }", "skips whole cycles"),
        ("for r in 0 to 2 { step { at(r, r) -> b } }", "poke"),
        ("print sum(sum(row in p) for p in components of a)", "per-component"),
        ("print count(components of a)", "no labels"),
        ("print distance from a to b", "stops at the target"),
        ("print distance from a to b cost (value + 1)", "Dijkstra"),
        ("print count(flood a from border) + perimeter(flood a from border)", "shared by 2 uses"),
        ("let d = value\nfor r in 0 to 2 { d = if at(r, r) then r else d }", "poke"),
        ("let d = value\nfor p in components of a { d = d + (if touching(p) then count(p) else 0) }", "poke"),
        ("let t = \"\"\nfor r in 0 to 2 { t = \"{t}{r} \" + \"x\" }", "costs what it adds"),
        ("let t = []\nfor r in 0 to 2 { t = t + [r] + [r] }", "costs what it adds"),
        ("print [sum(value in col == c) for c in 0 to 2]", "per-component"),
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

#[test]
fn no_work_is_claimed_that_is_not_done() {
    for (statements, unexpected) in [
        ("wrap\nerode a to b when touching(b) until stable", "BFS"),
        ("for p in components of a { print count(components of (bounds(p) and not p)) }", "whole grid"),
        ("for r in 0 to 2 { step { row == r -> b } }", "whole grid"),
        ("for c in a { step { flood a from c -> b } }", "frontier loop"),
    ] {
        let plan = plan(&format!("grid ? by ? {{ a: 0, b: 1 }}\n{statements}"));
        assert!(!plan.contains(unexpected), "{unexpected:?} in\n{plan}");
    }
}
