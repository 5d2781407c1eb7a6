//! Random well-typed programs, each with an input.

mod expander;
mod setting;
mod templates;
mod texture;

use fastrand::Rng;

use expander::Expander;
use setting::Setting;

pub struct Case {
    pub program: String,
    pub input: String,
}

/// Statements of one sort of `templates/statements.txt`, on a small grid of any kind.
pub fn on_any_grid(sort: &str, random: &mut Rng) -> Case {
    let setting = Setting::any(random);
    let statements = random.usize(1..=4);
    case(&setting, sort, statements, random)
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
        _ => "40x200 12x12x70 24x64 20x65 30x63 12x130 130x12 33x33 16x128 700 5x6x66 9x10x11 3x4x5x20 2x300",
    };
    let setting = Setting::landscape(shapes, random);
    case(&setting, family, 1, random)
}

fn case(setting: &Setting, sort: &str, statements: usize, random: &mut Rng) -> Case {
    let mut expander = Expander::new(setting, random);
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
