//! Cost follows the work: nine times the cells take about nine times the visits. Time is never measured.

use gridlang::{Options, Program};

/// The output, and the cells that all operators visited.
fn visits(program: &str, length: usize, optimize: bool) -> (String, u64) {
    let program = Program::compile(program).unwrap_or_else(|errors| panic!("{program}\n{}", errors[0].message()));
    let (input, mut output) = (format!("{length}\n"), Vec::new());
    let report =
        program.run(input.as_bytes(), &mut output, &Options::default().optimize(optimize).profile(true)).unwrap();
    let total = report.profile().unwrap().split_whitespace().last().unwrap().parse().unwrap();
    (String::from_utf8(output).unwrap(), total)
}

/// The program reads `n` and makes a grid with `n` rows. Without rewrites it must be far from linear, or it would
/// show nothing about them.
fn assert_linear(program: &str) {
    let program = format!("read n\n{program}");
    let (short, long) = (visits(&program, 120, true), visits(&program, 9 * 120, true));
    let growth = long.1 as f64 / short.1 as f64;
    assert!(growth < 11.0, "nine times the cells took {growth:.1} times the visits:\n{program}");

    let (plain_short, plain_long) = (visits(&program, 120, false), visits(&program, 3 * 120, false));
    assert_eq!(plain_short.0, short.0, "{program}");
    assert!(plain_long.1 > 5 * plain_short.1, "this is linear even without rewrites:\n{program}");
}

const BAR: &str = "grid n by 70 { air: '.', rock: '#' } filled rock\nstep { row == 0 -> air }\n";
const NUMBERS: &str = "grid n by 70 filled 2\nneighbors surrounding\nstep { row == 0 -> 0 }\n";

#[test]
fn erosion_costs_what_it_changes_for_any_threshold() {
    for condition in ["touching(air)", "neighbors(air via surrounding) >= 2", "neighbors(air) == 1", "peek(air, -1, 0)"]
    {
        assert_linear(&format!(
            "{BAR}melt: erode rock to air when {condition} until stable\nprint melt.rounds, max(melt.time)"
        ));
    }
}

#[test]
fn a_threshold_may_depend_on_the_value() {
    assert_linear(&format!(
        "{NUMBERS}step until stable {{ value > 0 -> 0 when neighbors(value == 0) >= value }}\nprint sum(value)"
    ));
    assert_linear(&format!(
        "{NUMBERS}step until stable {{ cells -> max(0, value - neighbors(value == 0)) }}\nprint sum(value)"
    ));
    assert_linear(&format!(
        "{NUMBERS}step until sum(value) < 9 {{ cells -> max(0, value - neighbors(value == 0)) }}\nprint sum(value)"
    ));
}

#[test]
fn any_dimension_and_neighbourhood_will_do() {
    for (sizes, world) in
        [("n by 3 by 5", ""), ("n by 2 by 2 by 2", "neighbors surrounding"), ("n by 17", "neighbors knight\nwrap col")]
    {
        assert_linear(&format!(
            "grid {sizes} {{ air: '.', rock: '#' }} filled rock\n{world}\nstep {{ axis(0) == 0 -> air }}
             melt: erode rock to air when touching(air) until stable\nprint melt.rounds"
        ));
    }
}

#[test]
fn a_repeat_of_several_steps_or_of_assignments_is_a_frontier_loop_too() {
    assert_linear(
        "grid n by 70 { ash: '.', tree: '#', fire: '*' } filled tree\nstep { row == 0 -> fire }
         burn: repeat until stable { step { tree -> fire when peek(fire, -1, 0) }; step { fire -> ash when peek(fire, 1, 0) } }
         print burn.rounds, burn.changes",
    );
    assert_linear(&format!(
        "{BAR}let wet = air\nrepeat until stable {{ wet = wet or touching(wet) }}\nprint count(wet)"
    ));
}

#[test]
fn a_growing_flood_is_extended() {
    let holes = "step { row % 5 == 3 and col % 7 == 3 -> air }\ndef outdoors = flood air from at(0, 0)\n";
    for round in [
        "melt: erode rock to air when touching(outdoors) until stable",
        "melt: erode rock to air when neighbors(outdoors via surrounding) >= 2 until stable",
        "melt: repeat until stable { let open = outdoors; step { rock -> air when touching(open) } }",
    ] {
        assert_linear(&format!("{BAR}{holes}{round}\nprint melt.rounds"));
    }
}

#[test]
fn a_counted_condition_is_kept_up_to_date() {
    for condition in
        ["count(rock) < 100", "not any(rock)", "all(air)", "count(rock and col == 3) <= 1", "any(air in row == n - 1)"]
    {
        assert_linear(&format!("{BAR}melt: erode rock to air when touching(air) until {condition}\nprint melt.rounds"));
    }
}

#[test]
fn work_on_each_component_costs_that_component() {
    let specks = "grid n by 6 { sea: '.', land: '#' } filled sea\nstep { row % 2 == 0 and col % 3 == 0 -> land }\nlet parts = components of land\n";
    for question in [
        "sum(sum(row * col in p) for p in parts)",
        "count(any(p and col > 1) for p in parts)",
        "count(any(p and col > c) for c in 0 to 1 for p in parts)",
        "count(any(p and col > c) for p in parts for c in 0 to 1)",
        "max(count(touching(p) and sea) + perimeter(p) for p in parts)",
        "count(union(p or touching(p) for p in parts if count(p) == 1))",
        "sum(paint(max(col in p) for p in parts))",
        "max(sum(if touching(p) then count(p) else 0 for p in parts))",
    ] {
        assert_linear(&format!("{specks}print {question}"));
    }
}

#[test]
fn nested_rings_cost_their_own_cells_and_not_their_boxes() {
    let program = "read n\ngrid n by n { sea: '.', land: '#' } filled sea
                   step { min(row, col, n - 1 - row, n - 1 - col) % 2 == 0 -> land }
                   print sum(count(p) * perimeter(p) + sum(row in p) for p in components of land)";
    let growth = visits(program, 3 * 256, true).1 as f64 / visits(program, 256, true).1 as f64;
    assert!(growth < 13.0, "nine times the cells took {growth:.1} times the visits");
}

#[test]
fn writing_a_cell_or_a_box_costs_that_cell_or_box() {
    for target in ["at(i, i % 70)", "row == i", "box(i, 2, i + 1, 66)", "rock and at(i, 0)"] {
        assert_linear(&format!(
            "{BAR}for i in 0 to n - 1 {{ step {{ {target} -> air }}; require count(air) > 0 }}\nprint count(air)"
        ));
    }
}

#[test]
fn a_search_stops_at_its_target() {
    for clauses in ["", "via surrounding", "cost 2", "via knight"] {
        let search = |rows: usize| {
            let program = |target: &str| format!("read n\n{BAR}print distance from at(9, 3) to {target} {clauses}");
            visits(&program("at(12, 6)"), rows, true).1 - visits(&program("at(9, 3)"), rows, true).1
        };
        assert!(search(120) > 0, "{clauses}");
        assert_eq!(search(120), search(9 * 120), "{clauses}");
    }
}

#[test]
fn many_short_searches_do_not_each_pay_for_the_grid() {
    for search in [
        "distance from p to peek(p, 0, 2) otherwise 0",
        "count(flood land from p)",
        "count(components of (touching(p) and sea))",
        "max((distance from p through p) in p)",
    ] {
        let program = format!(
            "read n\ngrid n by 70 {{ sea: '.', land: '#' }} filled sea\nstep {{ row % 2 == 0 and col == 5 -> land }}
             print sum({search} for p in land)"
        );
        let growth = visits(&program, 9 * 1000, true).1 as f64 / visits(&program, 1000, true).1 as f64;
        assert!(growth < 11.0, "nine times the cells took {growth:.1} times the visits: {search}");
    }
}

#[test]
fn a_region_that_grows_from_one_cell_costs_what_it_gains() {
    let program = "read n\ngrid n by 3 { air: '.', rock: '#' } filled air\nlet wet = at(0, 0)
                   repeat 600 times { wet = wet or peek(wet, -1, 0) }\nprint count(wet)";
    let (output, visits) = visits(program, 20_000, true);
    assert_eq!(output, "601\n");
    assert!(visits < 64 * 600 * 600 / 10, "{visits}");
}

#[test]
fn idle_rounds_are_skipped_long_before_they_cost_the_grid() {
    let program =
        "read n\ngrid n by 3 { air: '.', rock: '#' } filled air\nstep 10 ** 15 times { box(0, 0, 0, 1) -> rock }";
    let program = Program::compile(program).unwrap();
    let report = program.run(&b"64000"[..], std::io::sink(), &Options::default().profile(true)).unwrap();
    let step = report.profile().unwrap().lines().find(|line| line.split_whitespace().nth(1) == Some("step")).unwrap();
    assert!(step.split_whitespace().nth(2).unwrap().parse::<u64>().unwrap() < 16_000, "{step}");
}

#[test]
fn cycles_are_skipped() {
    let blinker = "read rounds\ngrid 5 by 5 { dead: '.', alive: '#' } filled dead\nneighbors surrounding\nstep { box(2, 1, 2, 3) -> alive }
                   life: step rounds times { alive -> dead when not 2 <= neighbors(alive) <= 3; dead -> alive when neighbors(alive) == 3 }
                   print life.rounds, life.changes, max(life.time)";
    let (output, visits) = visits(blinker, 1_000_000_000, true);
    assert_eq!(output, "1000000000 4000000000 1000000000\n");
    assert!(visits < 10_000, "{visits}");
}

const SPECKS: &str = "grid n by 70 { sea: '.', land: '#' } filled sea\nstep { row % 2 == 0 and col % 9 < 2 -> land }\n";

#[test]
fn totals_for_many_keys_take_one_pass() {
    for total in [
        "count(id == k)",
        "count(k == id and col > 9)",
        "sum(row * col in id == k)",
        "min(col in id == k)",
        "max(col in (id * 1_000_000_000_000 == k * 1_000_000_000_000))",
        "count(id + 1 == k)",
    ] {
        assert_linear(&format!("{SPECKS}let id = label(components of land)\nprint sum({total} for k in 1 to n / 2)"));
    }
}

#[test]
fn sums_over_many_large_boxes_take_one_pass() {
    for total in ["sum(value in WINDOW)", "sum(row * col in WINDOW and land)", "count(land in WINDOW)"] {
        let total = total.replace("WINDOW", "box(k / 2, 1, n - k / 3, 66)");
        assert_linear(&format!("{SPECKS}print sum({total} for k in 1 to n)"));
    }
}

#[test]
fn comparing_coordinates_costs_what_a_box_does() {
    for region in ["row == r", "r <= row < r + 2 and col > 3"] {
        assert_linear(&format!(
            "{NUMBERS}let total = 0\nfor r in 0 to n - 1 {{ step {{ {region} -> value + 1 }}; total += max(value in {region}) }}\nprint total"
        ));
    }
}

#[test]
fn small_boxes_of_a_changing_field_cost_their_own_cells() {
    for question in ["max(value in WINDOW)", "sum(value in WINDOW)", "sum(value)", "count(value > 2 in WINDOW)"] {
        let question = question.replace("WINDOW", "box(k, 3, k + 2, 9)");
        assert_linear(&format!(
            "{NUMBERS}for k in 1 to n {{ step {{ box(k, 0, k + 3, 65) -> max(0, 7 - value) }}; print {question} }}"
        ));
    }
}

/// For work whose cost no `--no-optimize` changes, or that is small only on a grid of many words.
fn assert_grows_linearly(program: &str, rows: usize) {
    let program = format!("read n\n{program}");
    let growth = visits(&program, 9 * rows, true).1 as f64 / visits(&program, rows, true).1 as f64;
    assert!(growth < 11.0, "nine times the cells took {growth:.1} times the visits:\n{program}");
}

#[test]
fn small_searches_judge_only_the_links_that_they_meet() {
    let alike = "where next(value) == value";
    for search in [
        format!("step {{ (flood cells from at(k * 2, 0) {alike}) -> sea }}"),
        format!("print distance from at(k * 2, 0) to at(k * 2, 1) {alike}; step {{ at(k * 2, 0) -> sea }}"),
        "print count(flood cells from at(k * 2, 0) where next(row) == k * 2 and next(land))".to_owned(),
    ] {
        assert_linear(&format!("{SPECKS}for k in 0 to n / 8 {{ {search} }}"));
    }
}

#[test]
fn short_routes_lay_out_no_grid() {
    for clauses in ["", "through sea", "cost (value + 1)", "toll (move.index % 2) cost 1"] {
        let route = format!("route from at(k * 2 + 1, 0) to at(k * 2 + 1, 2) {clauses}");
        assert_grows_linearly(&format!("{SPECKS}for k in 0 to n / 8 {{ print ({route}).moves }}"), 300);
    }
}

#[test]
fn the_first_cell_is_sought_from_where_it_last_was() {
    for region in ["land", "sea", "land and col > 0"] {
        let swap = format!("if count(land in first({region})) == 1 then 46 else 35");
        assert_grows_linearly(
            &format!("{SPECKS}repeat until not any({region}) {{ step {{ first({region}) -> {swap} }} }}"),
            12,
        );
    }
    assert_grows_linearly(
        &format!("{SPECKS}repeat until not any(land) {{ step {{ (flood land from first(land)) -> sea }} }}"),
        100,
    );
}

#[test]
fn components_are_counted_as_cells_join() {
    for links in ["", "via surrounding", "via [(0, 1), (1, 2)]", "where col != 4"] {
        assert_linear(&format!(
            "{SPECKS}for k in 0 to n - 1 {{ step {{ at(k, k * 7 % 70) -> land }}; print count(components of land {links}) }}"
        ));
    }
}

#[test]
fn a_sum_over_surrounding_takes_a_pass_an_axis() {
    let program = "read n\ngrid n by 2 by 2 by 2 by 2 by 2 by 2 by 2 by 2 by 2 filled 3\nneighbors surrounding
                   print max(neighbors(value)), min(neighbors(value > 0))";
    let report = Program::compile(program).unwrap().run(&b"2"[..], std::io::sink(), &Options::default().profile(true));
    assert_eq!(report.unwrap().profile().unwrap().matches("axis by axis").count(), 2);
    let (output, visits) = visits(program, 2, true);
    assert_eq!(output, "3069 1023\n");
    assert!(visits < 64 * 10 * 1024, "{visits}");
}

#[test]
fn a_sum_over_surrounding_follows_changes() {
    assert_linear(
        "grid n by 3 by 5 filled 1\nneighbors surrounding\nstep { layer == 0 -> 2 }
         step until stable { value == 1 -> 2 when neighbors(value) > neighbors(cells) }\nprint sum(value)",
    );
}

#[test]
fn a_tall_thin_grid_costs_its_cells_and_not_a_word_a_row() {
    let program = "read n\ngrid n by 2 { open: '.', wall: '#' } filled open\nstep { row % 5 == 4 or at(1, 0) -> wall }
                   print count(flood open from box(0, 0, n, 0)), count(open and touching(wall)), perimeter(wall)";
    let (output, sideways) = visits(program, 2000, true);
    let (expected, upright) = visits(program, 2000, false);
    assert_eq!(output, expected);
    assert!(4 * sideways < upright, "{sideways} against {upright}");
}

#[test]
fn a_fault_on_a_tall_thin_grid_names_the_cell_as_the_program_does() {
    for statement in ["print sum(1 / (row * 2 + col - 601))", "print count(at(1, 700))"] {
        let program = Program::compile(&format!("grid 900 by 2 filled 0\n{statement}")).unwrap();
        let [sideways, upright] = [true, false].map(|optimize| {
            let error = program.run(std::io::empty(), std::io::sink(), &Options::default().optimize(optimize));
            format!("{:?}", error.unwrap_err())
        });
        assert_eq!(sideways, upright);
    }
}
