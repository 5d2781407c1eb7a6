//! A grid's cells as Python, JSON, numpy or C would write them.

use fastrand::Rng;

use super::{joined, one_in, pick};

pub fn write(sizes: &[usize], cells: &[String], format: &str, random: &mut Rng) -> String {
    let (before, open, close, after) = pick(
        random,
        &[("", '[', ']', ""), ("board = ", '[', ']', ","), ("array(", '[', ']', ")"), ("", '{', '}', ";")],
    );
    let quote = if format == "chars" || one_in(random, 4) { pick(random, &["\"", "'"]) } else { "" };
    let comma = pick(random, &[",", ", ", " "]);
    let (mut items, outer) = if format != "numbers" && sizes.len() > 1 && one_in(random, 3) {
        let (width, outer) = sizes.split_last().expect("a grid has an axis");
        (cells.chunks(*width).map(|row| format!("\"{}\"", row.concat())).collect::<Vec<_>>(), outer)
    } else {
        (cells.iter().map(|cell| format!("{quote}{cell}{quote}")).collect(), sizes)
    };
    let mut separator = comma.to_owned();
    for &size in outer.iter().rev() {
        items = items.chunks(size).map(|list| format!("{open}{}{close}", joined(list, &separator))).collect();
        separator = format!("{comma}{}", pick(random, &["", "\n "]));
    }
    format!("{before}{}{after}\n", items[0])
}
