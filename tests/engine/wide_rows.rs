//! Kernels that engage only on rows too long for the naive evaluator, against the same sums spelled out.

use gridlang::{Options, Program};

#[test]
fn the_surrounding_cells_are_counted_right_on_wide_grids() {
    for sizes in ["90 by 960", "90 by 1023", "70 by 1024", "60 by 2049", "2 by 70 by 1100"] {
        let outer = if sizes.starts_with("2 by") { "0, " } else { "" };
        let moves =
            (0..9).filter(|&place| place != 4).map(|place| format!("{outer}{}, {}", place / 3 - 1, place % 3 - 1));
        let offsets: Vec<_> = moves.clone().map(|by| format!("({by})")).collect();
        let peeks: Vec<_> = moves.map(|by| format!("(if peek(on, {by}) then 1 else 0)")).collect();
        let program = format!(
            "grid {sizes} {{ off: 0, on: 1 }} filled off\nneighbors [{}]
             step {{ (row * row * 31 + col * col * 17 + row * col) % 101 < 60 -> on }}
             let expected = {}
             print count(neighbors(on) != expected), count((neighbors(on) == 3) != (expected == 3)), max(expected)",
            offsets.join(", "),
            peeks.join(" + ")
        );
        let mut output = Vec::new();
        Program::compile(&program).unwrap().run(std::io::empty(), &mut output, &Options::default()).unwrap();
        assert_eq!(output, b"0 0 8\n", "{sizes}");
    }
}
