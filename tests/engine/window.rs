//! A growing grid costs at most twice the same run on a grid that is padded just enough, in cells visited.

use gridlang::{Options, Program};

/// The output, and the cells that all operators visited.
fn visits(program: &str) -> (String, u64) {
    let program = Program::compile(program).unwrap_or_else(|errors| panic!("{program}\n{}", errors[0].message()));
    let mut output = Vec::new();
    let report = program.run(std::io::empty(), &mut output, &Options::default().profile(true)).unwrap();
    let total = report.profile().unwrap().split_whitespace().last().unwrap().parse().unwrap();
    (String::from_utf8(output).unwrap(), total)
}

/// The body finds its first cell at `home`, and prints the same wherever that is.
fn assert_at_most_twice_padded(body: &str) {
    const LEGEND: &str = "{ off: '.', on: '#' } filled off";
    let growing = format!("grid 1 by 1 {LEGEND}\noutside off growing\nlet home = (0, 0)\n{body}");
    let (measured, _) =
        visits(&format!("{growing}\nprint -min(row), -min(col), 1 + max(row) - min(row), 1 + max(col) - min(col)"));
    let window: Vec<&str> = measured.lines().last().unwrap().split(' ').collect();
    let [row, col, rows, cols] = window[..] else { panic!("{measured}") };
    let (output, cost) = visits(&growing);
    let (padded_output, padded_cost) =
        visits(&format!("grid {rows} by {cols} {LEGEND}\noutside off\nlet home = ({row}, {col})\n{body}"));
    assert_eq!(output, padded_output);
    println!("{rows} by {cols}: {cost} visits, and {padded_cost} padded");
    assert!(cost <= 2 * padded_cost, "{cost} visits against {padded_cost}:\n{body}");

    // Copying the grid for each row or column that it gains would be far more.
    let sizes = [rows, cols].map(|size| size.parse::<u64>().unwrap());
    assert!(
        sizes[0] * sizes[1] * sizes[0].max(sizes[1]) / 3 > 2 * padded_cost,
        "this grows too little to tell:\n{body}"
    );
}

fn life(cells: &str, rounds: u32) -> String {
    format!(
        "for d in [{cells}] {{ value[home + d] = on }}
        def near = neighbors(on via surrounding)
        step {rounds} times {{ off -> on when near == 3; on -> off when near < 2 or near > 3 }}
        print count(on)"
    )
}

#[test]
fn a_walker() {
    assert_at_most_twice_padded(
        "let p = home; let d = up
        repeat 30000 times {
          d = if on[p] then turn_left(d) else turn_right(d)
          value[p] = if on[p] then off else on
          p += d
        }
        print count(on), p - home",
    );
}

#[test]
fn a_tower() {
    assert_at_most_twice_padded(
        "for k in 0 to 3000 { step { box(home - (k, 0), home + (-k, k % 7)) -> on } }\nprint count(on)",
    );
}

#[test]
fn a_glider() {
    assert_at_most_twice_padded(&life("(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)", 2000));
}

#[test]
fn the_r_pentomino() {
    assert_at_most_twice_padded(&life("(0, 1), (0, 2), (1, 0), (1, 1), (2, 1)", 1500));
}
