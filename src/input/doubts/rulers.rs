//! Numbers or letters beside and above a grid, which only label its rows and columns.

use super::{Finding, is_digits, place_in, words};
use crate::diagnostics::Doubt;
use crate::grid::Format;
use crate::input::row::RowRules;

/// Among numbers, a column that counts is evidence by itself only from this many rows on. A sudoku has nine.
const LONG_COUNT: usize = 10;
/// A shorter one must have this many, and clearly outgrow the other cells.
const SHORT_COUNT: usize = 4;

/// Whether the numbers count up from 0 or 1, or down as a chessboard's ranks do.
fn counts(numbers: &[i64], allows_falling: bool) -> bool {
    let steps = |step: i64| numbers.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(step));
    matches!(numbers, [0 | 1, ..]) && steps(1) || allows_falling && steps(-1)
}

fn numbers_in(row: &str) -> Option<Vec<i64>> {
    words(row).map(|word| word.parse().ok()).collect()
}

/// Whether labels that count stand out against the cells that they label. `next` is the line of cells beside them.
fn stands_out(labels: &[i64], next: &[i64], others: impl Iterator<Item = i64>) -> bool {
    let is_even = next.windows(3).all(|three| three[1].wrapping_sub(three[0]) == three[2].wrapping_sub(three[1]));
    let outgrows = others.max().is_some_and(|most| labels.iter().any(|&label| label - 2 >= most));
    labels.len() >= LONG_COUNT && !is_even || labels.len() >= SHORT_COUNT && outgrows
}

/// A row's leading number, and what follows the blank or sign after it.
fn split_label(row: &str) -> Option<(&str, &str)> {
    let (label, rest) = row.trim().split_once([' ', '\t', ',', ';', ':', '|'])?;
    let label = label.trim_matches('"');
    (is_digits(label) && label.len() < 8 && !rest.is_empty()).then_some((label, rest.trim_start_matches([' ', '|'])))
}

/// A number before each row.
pub fn margin(rows: &[&str], rules: &RowRules<'_>, has_failed: bool) -> Option<Finding> {
    let skipped = usize::from(rows.len() > 2 && is_ruler(rows[0]));
    (0..=skipped).find_map(|first| {
        let split: Vec<(&str, &str)> = rows[first..].iter().map(|row| split_label(row)).collect::<Option<_>>()?;
        let labels: Vec<i64> = split.iter().filter_map(|(label, _)| label.parse().ok()).collect();
        let rests = || split.iter().map(|(_, rest)| *rest);
        let is_packed = |rest: &str| rest.len() > 1 && words(rest).count() == 1;
        let is_margin = if rests().all(|rest| !rest.contains(|character: char| character.is_ascii_digit())) {
            rules.legend.format == Format::Chars && labels.len() >= 2 - usize::from(has_failed) && counts(&labels, true)
        } else if rules.legend.format != Format::Numbers && rests().all(is_packed) {
            labels.len() >= 3 && counts(&labels, true)
        } else {
            let cells: Vec<Vec<i64>> = rests().map(numbers_in).collect::<Option<_>>()?;
            let next: Vec<i64> = cells.iter().filter_map(|row| row.first().copied()).collect();
            let last_is_no_cell =
                has_failed && rules.legend.format == Format::Numbers && !rules.legend.allows(*labels.last()?);
            let is_odd =
                last_is_no_cell && labels.len() >= 2 || stands_out(&labels, &next, cells.into_iter().flatten());
            is_odd && counts(&labels, false)
        };
        is_margin.then(|| Finding { doubt: Doubt::Margin, row: first, mark: place_in(rows[first], split[0].0) })
    })
}

/// A number before each row with nothing after it but cells, of which none is a digit.
pub fn touching_margin(rows: &[&str], rules: &RowRules<'_>) -> Option<Finding> {
    if rules.legend.format != Format::Chars || rules.legend.closed || rules.legend.names(b'1'.into()) {
        return None;
    }
    let is_digit = |character: char| character.is_ascii_digit();
    let mut labels = Vec::new();
    for row in rows {
        let row = row.trim_start();
        let cells = row.trim_start_matches(is_digit);
        if cells.is_empty() || cells.contains(is_digit) {
            return None;
        }
        labels.push(&row[..row.len() - cells.len()]);
    }
    let numbers: Vec<i64> = labels.iter().map(|label| label.parse().ok()).collect::<Option<_>>()?;
    let is_margin = numbers.len() >= SHORT_COUNT && counts(&numbers, false);
    is_margin.then(|| Finding { doubt: Doubt::Margin, row: 0, mark: place_in(rows[0], labels[0]) })
}

/// A first row of 0, 1, 2 and so on, as pandas writes above a table of numbers.
pub fn column_numbers(rows: &[&str], rules: &RowRules<'_>) -> Option<Finding> {
    if rules.legend.format == Format::Chars || words(rows[0]).next()? != "0" {
        return None;
    }
    let labels = numbers_in(rows[0]).filter(|labels| counts(labels, false))?;
    let cells: Vec<Vec<i64>> = rows[1..].iter().map(|row| numbers_in(row)).collect::<Option<_>>()?;
    let others = cells.iter().flat_map(|row| row.iter().skip(1)).copied();
    let mark = place_in(rows[0], rows[0].trim());
    stands_out(&labels, cells.first()?, others).then_some(Finding { doubt: Doubt::Ruler, row: 0, mark })
}

/// Whether the row counts off three or more columns, in numbers, in their last digits or in letters.
fn is_ruler(row: &str) -> bool {
    if numbers_in(row).is_some_and(|numbers| numbers.len() >= 3 && counts(&numbers, false)) {
        return true;
    }
    let marks: Vec<u8> = words(row).flat_map(str::bytes).collect();
    let follows = |pair: &[u8]| pair[0].checked_add(1) == Some(pair[1]) || pair == b"90";
    marks.len() >= 3 && b"01aA".contains(&marks[0]) && marks.windows(2).all(follows)
}

/// A ruler above the rows, if that is why the last of them failed.
pub fn refused_labels(rows: &[&str], rules: &RowRules<'_>) -> Option<Doubt> {
    let has_corner = rows[0].starts_with([' ', '\t', ',', ';']) || rows[0].starts_with("\"\"");
    let has_failed_itself = rows.len() == 1 && rules.scan(rows[0].as_bytes(), false, |_, _| {}).is_err();
    let is_over_margin = rows.len() == 2 && has_corner && split_label(rows[1]).is_some();
    // Labels over numbers stand apart as the numbers do, so `abc` there is a row of letters.
    let is_spaced_like_cells = rules.legend.format != Format::Numbers || words(rows[0]).nth(1).is_some();
    (is_ruler(rows[0]) && is_spaced_like_cells && (has_failed_itself || is_over_margin)).then_some(Doubt::Ruler)
}
