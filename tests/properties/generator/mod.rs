//! Random well-typed programs, each with an input.

mod expander;
mod nested_lists;
mod particulars;
mod setting;
mod templates;
mod texture;

use fastrand::Rng;

use expander::Expander;
use setting::Setting;
use templates::{Grammar, REGIONS, WITH_POINTS};

pub struct Case {
    pub program: String,
    pub input: String,
}

/// Statements of one sort of `templates/statements.txt`, on a small grid of any kind.
pub fn on_any_grid(sort: &str, random: &mut Rng) -> Case {
    let setting = Setting::any(random);
    let statements = random.usize(1..=4);
    case(&REGIONS, &setting, sort, statements, random)
}

/// One program of a family of `templates/families.txt`, on a grid large enough for sparse methods to pay.
pub fn of_family(family: &str, random: &mut Rng) -> Case {
    let shapes = match family {
        "updates" => "30x9 40x3 26x65 13x130 6x6x8 3x3x4x5 7x200 120x4",
        // A search counts as small by the grid's words, and a short row takes a whole word.
        "queries" => "1000x3 600x8 30x30x2 200x65 300x5",
        "builders" => "9x65 3x2 12x700",
        "mazes" => "40x200 70x70 33x65 17x17 8x8 9x130 130x9 1x70 70x1",
        // Components are counted in slabs of about a thousand words, and a short row takes a whole word.
        "slabs" => "1100x2 2100x1 1100x3 34x34x2 1100x1x2 2x600x2 4x10x30x2",
        // Enough words for threads to start, and too many cells for the naive evaluator.
        "threads" => "17000x3 130x135x2 8500x66 26x26x26x2",
        "groups" | "boxes" | "box_writes" | "firsts" => "0x3 1x1 2x2 1x70 9x63 8x64 7x65 40x40 130x5 200 4x5x20",
        "small_floods" | "short_routes" | "joining" => "1x1 2x2 600x3 300x5 9x63 8x64 20x65 20x20x2 130",
        "thin" => "1000x1 700x2 400x3 300x7 130x31 65x33 64x1 63x2 2x0 40x30x1 200x1x2",
        "equal_values" | "division" => "0x3 1x1 2x2 9x63 8x64 7x65 30x130 130x5 300 4x5x20",
        "surroundings" => "0x3x2 1x1x1 65 3x64 2x2x63 3x2x65 3x3x3x3 2x1x3x2x3 2x2x2x2x2x2 1x2x1x2x1x2x2",
        _ => "40x200 12x12x70 24x64 20x65 30x63 12x130 130x12 33x33 16x128 700 5x6x66 9x10x11 3x4x5x20 2x300",
    };
    let setting = Setting::landscape(shapes, random);
    case(&REGIONS, &setting, family, 1, random)
}

/// Statements of one sort of `templates/points/statements.txt`, on a small grid with two axes or more.
pub fn with_points(sort: &str, random: &mut Rng) -> Case {
    let mut setting = Setting::any(random);
    while setting.sizes.len() < 2 {
        setting = Setting::any(random);
    }
    setting.is_nested = one_in(random, 4);
    let statements = random.usize(1..=3);
    case(&WITH_POINTS, &setting, sort, statements, random)
}

/// One program of a family under `templates/points`.
pub fn of_point_family(family: &str, random: &mut Rng) -> Case {
    let shapes = match family {
        "growing" | "slack" => "1x1 1x2 2x2 3x4 5x5 4x7 2x61 2x62 2x63 1x64 65x1 2x2x3",
        "supposing" | "reshaping" | "solving" | "spoilt_cells" | "lookups" => {
            "0x3 2x0 1x1 1x2 2x1 2x2 5x5 7x9 3x63 2x64 4x65 65x3 64x2 9x130 3x4x5 2x2x65 2x3x2x3"
        }
        _ => "0x3 1x1 1x2 2x1 2x2 3x3 4x4 5x5 4x7 7x9 8x8 2x63 3x64 2x65 65x2",
    };
    let mut setting = Setting::landscape(shapes, random);
    setting.is_growing = matches!(family, "growing" | "slack");
    case(&WITH_POINTS, &setting, family, 1, random)
}

/// A few pieces of `templates/points/reading.txt`, each of which brings its own input.
pub fn with_own_input(_sort: &str, random: &mut Rng) -> Case {
    let setting = Setting::any(random);
    let mut sorts = vec!["input_piece"; random.usize(..3)];
    sorts.push("last_piece");
    let mut expander = Expander::new(&WITH_POINTS, &setting, random);
    let mut case = Case { program: String::new(), input: String::new() };
    for sort in sorts {
        let piece = expander.insist(sort, 3);
        let (statements, input) = piece.split_once(" <<< ").expect("statements and their input");
        case.program += &format!("if true {{\n{}\n}}\n", statements.replace("; ", "\n"));
        case.input += &input.replace('¶', "\n").replace('·', " ");
    }
    case
}

fn case(grammar: &'static Grammar, setting: &Setting, sort: &str, statements: usize, random: &mut Rng) -> Case {
    let mut expander = Expander::new(grammar, setting, random);
    let mut program = expander.declarations();
    for _ in 0..statements {
        let depth = expander.random.usize(2..=4);
        program += &expander.insist(sort, depth);
        program += "; ";
    }
    program += &expander.final_state();
    if setting.cases > 1 {
        program = format!("repeat {} times {{; {program}; }}", setting.cases);
    }
    let mut input = setting.input(random);
    if setting.allows_reading() {
        let numbers =
            (0..random.usize(..60)).map(|_| format!("{}{}", random.i64(-1..9), [" ", " ", "\n"][random.usize(..3)]));
        input += &format!("\n{}", numbers.collect::<String>());
    }
    Case { program: program.replace("; ", "\n") + "\n", input }
}

fn pick<T: Clone>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())].clone()
}

fn one_in(random: &mut Rng, odds: u32) -> bool {
    random.u32(..odds) == 0
}

fn joined<T: ToString>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
