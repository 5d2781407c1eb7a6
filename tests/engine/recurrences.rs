//! `solve` on grids too large for the naive evaluator, whose reading the property tests hold `depth first` to.

use std::time::Duration;

use fastrand::Rng;
use gridlang::{Diagnostic, Options, Program, Sources};

struct Ran {
    output: String,
    /// Of the last `solve`.
    method: String,
    visits: u64,
}

fn compile(text: &str) -> Program {
    Program::compile(text).unwrap_or_else(|errors| panic!("{text}\n{}", errors[0].message()))
}

fn attempt(text: &str, options: Options) -> Result<Ran, Box<Diagnostic>> {
    let mut output = Vec::new();
    let report = compile(text).run(std::io::empty(), &mut output, &options.profile(true))?;
    let table = report.profile().unwrap();
    let column = table.find("algorithm").unwrap();
    let row = table.lines().rfind(|row| row.split_whitespace().nth(1) == Some("solve")).unwrap_or_default();
    Ok(Ran {
        output: String::from_utf8(output).unwrap(),
        method: row.get(column..).unwrap_or_default().split("  ").next().unwrap().to_owned(),
        visits: table.split_whitespace().last().unwrap().parse().unwrap(),
    })
}

fn run(text: &str) -> Ran {
    attempt(text, Options::default()).unwrap_or_else(|error| panic!("{text}\n{}", error.message()))
}

fn failure(text: &str) -> String {
    attempt(text, Options::default()).err().expect(text).render(&Sources::new("program", text))
}

/// A grid of scattered digits.
fn digits(sizes: &[usize], extra: &str) -> String {
    let sizes: Vec<String> = sizes.iter().map(usize::to_string).collect();
    format!(
        "grid {} filled 0\n{extra}\nstep {{ cells -> (axis(0) * 31 + row * row + col * col * 7 + row * col) % 11 }}\n",
        sizes.join(" by ")
    )
}

/// Offsets that all lead to earlier cells, with the axes flipped and the last two swapped at random.
fn one_way_offsets(random: &mut Rng, dimensions: usize) -> Vec<String> {
    let signs: Vec<i64> = (0..dimensions).map(|_| if random.bool() { 1 } else { -1 }).collect();
    let is_swapped = random.bool();
    let mut offsets = Vec::new();
    while offsets.len() < 3 {
        let mut offset: Vec<i64> =
            (0..dimensions).map(|_| random.choice([-2, -1, -1, 0, 0, 0, 1, 3]).unwrap()).collect();
        if offset.iter().find(|&&by| by != 0).is_some_and(|&by| by < 0) {
            if is_swapped {
                offset.swap(dimensions - 2, dimensions - 1);
            }
            let parts: Vec<String> = offset.iter().zip(&signs).map(|(by, sign)| (by * sign).to_string()).collect();
            offsets.push(format!("({})", parts.join(", ")));
        }
    }
    offsets
}

#[test]
fn a_sweep_finds_what_depth_first_does() {
    let recurrences = [
        "(value + neighbors(n via [A, B, C])) % 1_000_000_007",
        "if value == 0 then inf else value + (neighbors.min(n via [A, B, C]) otherwise 0)",
        "1 + neighbors.max(n - value via [A, B, C] where next(value) != value + move.index) otherwise -value",
        "((peek(n, A) otherwise 3) * (peek(n, B) otherwise 5) + value) % 3_000_000_019 / 2 ^ value",
        "value > 2 and not peek(n, A) or value == 7 and touching(n via [B, C])",
        "[3, 0, 1, 2][(peek(peek(n, A) otherwise 1, B) otherwise value) % 4] + abs(value - 5)",
        "if value > 0 then 1000 / value - max(peek(n, A) otherwise 0, peek(-n, C) otherwise 0) / 3 else 9",
    ];
    let sizes: [&[usize]; 9] =
        [&[63, 64], &[65, 63], &[64, 65], &[257, 26], &[25, 513], &[3, 25, 26], &[2, 2, 24, 25], &[2, 65], &[65, 1]];
    let mut swept = 0;
    for seed in 0..63 {
        let random = &mut Rng::with_seed(seed);
        let sizes = sizes[seed as usize % sizes.len()];
        let mut recurrence = recurrences[seed as usize % recurrences.len()].to_owned();
        for (name, offset) in ["A", "B", "C"].into_iter().zip(one_way_offsets(random, sizes.len())) {
            recurrence = recurrence.replace(name, &offset);
        }
        let world = digits(sizes, if random.u8(..3) == 0 { "outside 4" } else { "" });
        let text = format!("{world}solve n = {recurrence}\nprint n");
        let quick = run(&text);
        let plain = attempt(&text, Options::default().optimize(false)).unwrap();
        assert_eq!(plain.method, "depth first");
        assert!(quick.output == plain.output, "{text}");
        swept += usize::from(quick.method.ends_with("sweep"));
    }
    assert!(swept >= 40, "only {swept} were swept");
}

#[test]
fn the_plan_offers_the_method_that_runs() {
    for (recurrence, offered, expected) in [
        ("value + (neighbors.max(n via [up + left, up, up + right]) otherwise 0)", 2, "row sweep"),
        ("value + (peek(n, right) otherwise 0)", 2, "row sweep"),
        ("max(peek(n, up) otherwise 0, peek(n + 1, -1, -value) otherwise 0)", 2, "row sweep"),
        ("if row == height - 1 then value else n[row + 1, col * value % width] + 1", 2, "row sweep"),
        ("if col == 0 then value else n[row, col / 2] + 1", 2, "depth first"),
        ("(1 + neighbors(n via [up, left])) % 97", 2, "diagonal sweep"),
        ("1 + neighbors.max(n where next(value) > value) otherwise 1", 1, "depth first"),
        ("1 + neighbors.max(n via [left] past next(value) < value) otherwise 1", 1, "depth first"),
    ] {
        let text = format!("{}solve n = {recurrence}\nprint n", digits(&[40, 300], ""));
        let ran = run(&text);
        assert_eq!(ran.method, expected, "{text}");
        assert!(ran.output == attempt(&text, Options::default().optimize(false)).unwrap().output, "{text}");
        let plan = compile(&text).plan();
        let (_, methods) = plan.split_once("solve  ").unwrap();
        assert!(methods.contains(&format!("`{expected}` (")), "{plan}");
        assert_eq!(methods.matches("` (").count(), offered, "{plan}");
    }
}

/// Each cell reads the next along a path that winds through the whole grid, so the first one waits for all the others.
fn snake(side: usize, last: &str) -> String {
    format!(
        "grid {side} by {side} filled 0\n\
         let along = row * width + (if row % 2 == 0 then col else width - 1 - col)\n\
         solve n = 1 + neighbors.max(n where next(along) == along + 1) otherwise {last}\n\
         print n[0, 0]"
    )
}

#[test]
fn a_snake_costs_its_cells_and_takes_no_stack() {
    let small_stack = std::thread::Builder::new().stack_size(1 << 20);
    let [short, long] = small_stack.spawn(|| [100, 300].map(|side| run(&snake(side, "1")))).unwrap().join().unwrap();
    assert_eq!([short.output, long.output], ["10000\n", "90000\n"]);
    assert!(long.visits < 10 * short.visits, "{} against {}", long.visits, short.visits);
}

#[test]
fn nested_reads_and_shared_sides_take_no_exponential_time() {
    let nested =
        (0..40).fold("n".to_owned(), |inner, _| format!("neighbors.max({inner} via [left, up + left, down + left])"));
    let text = format!("grid 3 by 100 filled 0\nsolve n = 1 + {nested} otherwise 0\nprint n[1, 99]");
    assert_eq!(attempt(&text, Options::default().optimize(false)).unwrap().output, "2\n");

    let stages = (1..=12)
        .map(|stage| format!("def f{stage}(x) = if value < {stage} then f{0}(x) + 1 else f{0}(x) - 1\n", stage - 1));
    let stages: String = stages.collect();
    let text =
        format!("grid 1 by 3 filled 4\ndef f0(x) = x\n{stages}solve n = f12(peek(n, left) otherwise 0)\nprint n");
    assert_eq!(run(&text).output, "4 8 12\n");
}

#[test]
fn the_deepest_expression_is_solved() {
    let stages = (1..=15).map(|stage| format!("def f{stage}(x) = f{}(x){}\n", stage - 1, " + 1".repeat(200)));
    let stages: String = stages.collect();
    let text =
        format!("grid 1 by 2 filled 0\ndef f0(x) = x\n{stages}solve n = f15(peek(n, left) otherwise 0)\nprint n");
    assert_eq!(run(&text).output, "3000 6000\n");
}

#[test]
fn a_cycle_is_shown_as_its_cells() {
    let square = "grid 2 by 3 filled 0\n\
                  let downs = if at(0, 2) then 1 else if at(1, 1) then -1 else 0\n\
                  solve n = 1 + peek(2 * n, downs, if downs != 0 then 0 else 1 - 2 * row)\n\
                  print n[0, 0]";
    let message = failure(square);
    assert!(message.contains("E0718") && message.contains("cell (0, 1) depends on itself"), "{message}");
    assert!(message.contains("(0, 1) → (0, 2) → (1, 2) → (1, 1) → (0, 1)"), "{message}");
    assert!(message.contains("this reads cell (0, 0)"), "{message}");

    let message = failure("grid 1 by 1000 filled 0\nwrap\nsolve n = peek(n, right)\nprint n");
    assert!(message.contains("(0, 4) → … 990 more … → (0, 995)"), "{message}");
}

#[test]
fn a_spoilt_cell_names_the_fault_that_it_comes_down_to() {
    let paths = "grid 100 by 100 filled 0\nsolve n = if at(0, 0) then 1 else neighbors(n via [up, left])\n";
    assert_eq!(run(&format!("{paths}print n[10, 10], n[99, 1]")).output, "184756 100\n");
    let message = failure(&format!("{paths}print n[99, 99]"));
    assert!(message.contains("E0701") && message.contains("this reads cell (99, 99)"), "{message}");
    let message = failure(&snake(100, "1 / (col - col)"));
    assert!(message.contains("division by zero in cell (99, 0)"), "{message}");
}

#[test]
fn a_spoilt_variable_can_be_replaced_tiled_and_tracked() {
    let spoilt = "solve n = 6 / (col - k) + (peek(n, left) otherwise 0)";
    let text = format!(
        "grid 1 by 3 filled 0\nfor k in [7, 2, 7] {{\n{spoilt}\nprint n[0, 1]\n\
         turns: repeat until stable {{ n = if col > 0 then 1 else 2 }}\nprint turns.rounds, n[0, 2]\n}}"
    );
    assert_eq!(run(&text).output, "-2\n1 1\n-9\n1 1\n-2\n1 1\n");
    let tiled = format!("grid 1 by 3 filled 0\nlet k = 2\n{spoilt}\ntile 1 by 2\n");
    assert_eq!(run(&format!("{tiled}print n[0, 4]")).output, "-9\n");
    assert!(failure(&format!("{tiled}print n[0, 5]")).contains("division by zero in cell (0, 2)"));
    assert!(failure(&format!("{tiled}n = if col == 2 then 0 else n\nprint n")).contains("needs every cell"));
}

#[test]
fn solving_stays_within_the_limits() {
    let code = |text: &str, options: Options| attempt(text, options).err().expect(text).code().to_owned();
    for recurrence in ["1 + (peek(n, up) otherwise 0)", "1 + neighbors.max(n where next(value) > value) otherwise 1"] {
        let text = format!("grid 3000 by 3000 {{ a: 0, b: 1 }} filled a\nsolve n = {recurrence}\nprint n[0, 0]");
        assert_eq!(code(&text, Options::default().max_memory(8 << 20)), "E0801", "{text}");
    }
    for recurrence in ["(1 + neighbors(n via [up, left])) % 7", "neighbors.max(n via [left] past true)"] {
        let text = format!("grid 20000 by 20000 {{ a: 0, b: 1 }} filled a\nsolve n = {recurrence}\nprint n[0, 0]");
        assert_eq!(code(&text, Options::default().timeout(Duration::from_millis(20))), "E0802", "{text}");
    }
}

#[test]
fn a_lookup_in_a_loop_follows_its_list_and_its_layer() {
    let text = format!(
        "{}let table = [k * k for k in 0 to 10]\nfor k in 0 to 5 {{\n\
         step {{ at(k, 2 * k) -> k }}\nif k % 2 == 0 {{ table = reverse(table) }}\n\
         print sum(table[value] * col), count(has(table, value)), count(value[height - 1 - row, col] > value)\n}}",
        digits(&[70, 130], "")
    );
    assert_eq!(run(&text).output, attempt(&text, Options::default().optimize(false)).unwrap().output);
}
