//! Generated programs run as they do in the naive evaluator, with and without rewrites.
//!
//! One byte chooses the sort of program, and eight are the generator's seed.

#![no_main]

#[path = "../../tests/properties/comparison.rs"]
mod comparison;
#[path = "../../tests/properties/generator/mod.rs"]
mod generator;
#[path = "../../tests/properties/naive/mod.rs"]
mod naive;

use comparison::Verdict;

const SORTS: [&str; 5] = ["printing", "searching", "faulting", "mixing", "looping"];
const FAMILIES: [&str; 28] = [
    "frontier",
    "floods",
    "counted",
    "per_component",
    "pokes",
    "early_exit",
    "cycles",
    "hoisting",
    "life",
    "rays_and_slides",
    "mazes",
    "spreading",
    "slabs",
    "updates",
    "queries",
    "builders",
    "assignments",
    "groups",
    "boxes",
    "box_writes",
    "small_floods",
    "short_routes",
    "firsts",
    "joining",
    "thin",
    "equal_values",
    "division",
    "surroundings",
];
const FUEL: u64 = 1_000_000;

libfuzzer_sys::fuzz_target!(|choices: (u8, u64)| {
    let (sort, random) = (usize::from(choices.0), &mut fastrand::Rng::with_seed(choices.1));
    // Families take longer to run, so they get fewer of the choices.
    let generator::Case { program, input } = match sort.checked_sub(200) {
        None => generator::on_any_grid(SORTS[sort % SORTS.len()], random),
        Some(family) => generator::of_family(FAMILIES[family % FAMILIES.len()], random),
    };
    if let Verdict::Differ(how) = comparison::compare(&program, &input, FUEL) {
        panic!("{how}\n--- program\n{program}--- input\n{input}");
    }
});
