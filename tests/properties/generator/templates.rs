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
//! | `@block:sort` | a few statements, whose names end with them |
//!
//! `CLAUSES => ITEM` is filled in that order and written as `ITEM CLAUSES`. `~` is nothing, and ends a hole's name.

use std::collections::HashMap;
use std::sync::LazyLock;

pub struct Template {
    pub text: &'static str,
    pub is_leaf: bool,
}

const FILES: [&str; 3] = [
    include_str!("templates/expressions.txt"),
    include_str!("templates/statements.txt"),
    include_str!("templates/families.txt"),
];

/// Each sort's templates, repeated by weight.
pub static SORTS: LazyLock<HashMap<&str, Vec<Template>>> = LazyLock::new(|| {
    let mut sorts = HashMap::<_, Vec<_>>::new();
    let mut sort = "";
    for line in FILES.iter().flat_map(|file| file.lines()).filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let Some((weight, text)) = line.split_once(' ') else {
            sort = line.trim_matches(['[', ']']);
            continue;
        };
        let copies = 0..weight.trim_end_matches('.').parse::<usize>().expect("a weight");
        sorts.entry(sort).or_default().extend(copies.map(|_| Template { text, is_leaf: weight.ends_with('.') }));
    }
    sorts
});
