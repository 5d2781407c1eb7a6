//! The generator's grammar, read from the files under `templates/`.
//!
//! `[sort]` starts a sort. Each line under it is a weight and a template, and a `.` after the weight marks a
//! template that may be used when no depth is left. A template is program text with holes:
//!
//! | hole | stands for |
//! | --- | --- |
//! | `@sort`, `$sort` | a template of that sort or a hole of `Expander::particular`; `$` adds parentheses if needed |
//! | `@let:sort` | a new name, in scope from after the next hole to the end of the block |
//! | `@local:sort` | the same, but only to the end of the template |
//! | `@parameter:sort` | a new name, in scope from here to the end of the template |
//! | `@name:sort` | some name in scope |
//! | `@it` | the name that this template last made or chose |
//! | `@apart:sort` | a template of that sort, whose names end with it |
//! | `@block:sort` | a few statements, whose names end with them |
//!
//! `CLAUSES => ITEM` is filled in that order and written as `ITEM CLAUSES`. `~` is nothing, and ends a hole's name.

use std::collections::HashMap;
use std::sync::LazyLock;

pub struct Template {
    pub text: &'static str,
    pub is_leaf: bool,
}

/// Each sort's templates, repeated by weight.
pub type Grammar = HashMap<&'static str, Vec<Template>>;

const REGION_FILES: [&str; 4] = [
    include_str!("templates/expressions.txt"),
    include_str!("templates/statements.txt"),
    include_str!("templates/families.txt"),
    include_str!("templates/repeated_questions.txt"),
];

/// A sort that the files above have too gains these templates.
const POINT_FILES: [&str; 7] = [
    include_str!("templates/points/expressions.txt"),
    include_str!("templates/points/statements.txt"),
    include_str!("templates/points/walkers.txt"),
    include_str!("templates/points/explore.txt"),
    include_str!("templates/points/solve.txt"),
    include_str!("templates/points/growing.txt"),
    include_str!("templates/points/reading.txt"),
];

/// The part of the language that works on whole regions and fields, in any number of dimensions.
pub static REGIONS: LazyLock<Grammar> = LazyLock::new(|| grammar(&REGION_FILES));

/// The whole language, for grids with two axes or more.
pub static WITH_POINTS: LazyLock<Grammar> = LazyLock::new(|| grammar(&[&REGION_FILES[..], &POINT_FILES].concat()));

fn grammar(files: &[&'static str]) -> Grammar {
    let mut sorts = Grammar::new();
    let mut sort = "";
    for line in files.iter().flat_map(|file| file.lines()).filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let Some((weight, text)) = line.split_once(' ') else {
            sort = line.trim_matches(['[', ']']);
            continue;
        };
        let copies = 0..weight.trim_end_matches('.').parse::<usize>().expect("a weight");
        sorts.entry(sort).or_default().extend(copies.map(|_| Template { text, is_leaf: weight.ends_with('.') }));
    }
    sorts
}
