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
    ] {
        let plan = plan(&format!("grid ? by ? {{ a: 0, b: 1 }}\n{statements}"));
        assert!(plan.contains(expected), "no {expected:?} in\n{plan}");
    }
}
