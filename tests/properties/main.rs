//! Seeded property tests: the engine, with and without rewrites, against a naive evaluator on random programs.
//!
//! `GRIDLANG_CASES` multiplies the number of cases, and `GRIDLANG_SEED` sets the first seed.

mod comparison;
mod founding;
mod generator;
mod hardware;
mod naive;

use comparison::Verdict;
use fastrand::Rng;
use generator::Case;

/// Enough for a loop of a few dozen rounds on the largest grids.
const FUEL: u64 = 4_000_000;
const FAILURES_SHOWN: usize = 3;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

fn seeds(cases: u64) -> std::ops::Range<u64> {
    let first = setting("GRIDLANG_SEED", 0);
    first..first + cases * setting("GRIDLANG_CASES", 1)
}

/// A different stream for each test, so that tests with the same seeds do not share their grids.
fn random(test: &str, seed: u64) -> Rng {
    Rng::with_seed(test.bytes().fold(seed, |mixed, byte| mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ u64::from(byte)))
}

fn check(sort: &str, cases: u64, fuel: u64, generate: fn(&str, &mut Rng) -> Case) {
    let (mut agreed, mut failures) = (0, Vec::new());
    for seed in seeds(cases) {
        let Case { program, input } = generate(sort, &mut random(sort, seed));
        let verdict = std::panic::catch_unwind(|| comparison::compare(&program, &input, fuel));
        match verdict.unwrap_or_else(|_| Verdict::Differ("a panic".into())) {
            Verdict::Agree => agreed += 1,
            Verdict::Undecided => {}
            Verdict::Differ(how) => {
                failures.push(format!("=== seed {seed}: {how}\n--- program\n{program}--- input\n{input}"))
            }
        }
    }
    let cases = seeds(cases).count();
    println!("{sort}: {agreed} of {cases} cases agree, {} differ", failures.len());
    failures.sort_by_key(String::len);
    assert!(
        failures.is_empty(),
        "the shortest failures:\n{}",
        failures[..failures.len().min(FAILURES_SHOWN)].join("\n")
    );
    assert!(2 * agreed >= cases, "too few cases could be judged");
}

macro_rules! properties {
    ($generate:path, $cases:expr, $fuel:expr, $($sort:ident)*) => {$(
        #[test]
        fn $sort() {
            check(stringify!($sort), $cases, $fuel, $generate);
        }
    )*};
}

properties!(generator::on_any_grid, 60, FUEL / 16, printing searching faulting mixing looping);
properties!(
    generator::of_family, 10, FUEL,
    frontier floods counted per_component pokes early_exit cycles hoisting life rays_and_slides mazes spreading slabs updates
    queries builders assignments groups boxes box_writes small_floods short_routes firsts joining thin equal_values division
    surroundings
);
properties!(generator::with_points, 40, FUEL / 16, point_printing point_faulting point_mixing point_looping);
properties!(generator::with_own_input, 100, FUEL / 16, reading_input);
properties!(
    generator::of_point_family, 20, FUEL / 4,
    supposing reshaping scalar_loops scalar_faults scalar_cycles walkers long_lists bits exploring explore_faults
    explore_widening explore_values explore_boards explore_nested solving spoilt_cells lookups growing slack
);
