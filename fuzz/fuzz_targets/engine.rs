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
const POINT_SORTS: [&str; 4] = ["point_printing", "point_faulting", "point_mixing", "point_looping"];
const POINT_FAMILIES: [&str; 18] = [
    "supposing",
    "reshaping",
    "scalar_loops",
    "scalar_faults",
    "scalar_cycles",
    "walkers",
    "long_lists",
    "bits",
    "exploring",
    "explore_faults",
    "explore_widening",
    "explore_values",
    "explore_boards",
    "explore_nested",
    "solving",
    "spoilt_cells",
    "lookups",
    "growing",
];
const FUEL: u64 = 1_000_000;

libfuzzer_sys::fuzz_target!(|choices: (u8, u64)| {
    let (sort, random) = (usize::from(choices.0), &mut fastrand::Rng::with_seed(choices.1));
    let among = |names: &[&'static str]| names[sort % names.len()];
    // Families on large grids take longer to run, so they get fewer of the choices.
    let generator::Case { program, input } = match sort {
        0..60 => generator::on_any_grid(among(&SORTS), random),
        60..120 => generator::with_points(among(&POINT_SORTS), random),
        120..192 => generator::of_point_family(among(&POINT_FAMILIES), random),
        192..200 => generator::with_own_input("reading_input", random),
        _ => generator::of_family(among(&FAMILIES), random),
    };
    if let Verdict::Differ(how) = comparison::compare(&program, &input, FUEL) {
        panic!("{how}\n--- program\n{program}--- input\n{input}");
    }
});
