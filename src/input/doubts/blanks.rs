//! Blanks that were skipped although they hold places.

use super::{Finding, place_in};
use crate::diagnostics::Doubt;
use crate::grid::Format;
use crate::input::row::RowRules;
use crate::input::token::is_variation_selector;

/// Tab-separated fields of one cell each, whose empty ones are not the same in every row.
pub fn uneven_tabs(rows: &[&str], rules: &RowRules<'_>) -> Option<Finding> {
    if rules.spaces || !rows.iter().any(|row| row.contains('\t')) {
        return None;
    }
    let is_one_cell = |field: &str| match rules.legend.format {
        Format::Numbers => !field.trim().contains([' ', ',', ';']),
        Format::Chars | Format::Digits => columns_of_cells(field.trim().trim_matches('"')).len() <= 1,
    };
    if !rows.iter().flat_map(|row| row.split('\t')).all(is_one_cell) {
        return None;
    }
    let filled =
        |row: &str| -> Vec<bool> { row.trim_end().split('\t').map(|field| !field.trim().is_empty()).collect() };
    let first = filled(rows[0]);
    let has_empty = |row: usize| filled(rows[row]).contains(&false) || rows[row].ends_with('\t');
    let other = rows.iter().position(|row| filled(row) != first)?;
    let row = [0, other].into_iter().find(|&row| has_empty(row))?;
    let text = rows[row];
    let at = if text.starts_with('\t') { 0 } else { text.find("\t\t").or(text.rfind('\t'))? };
    Some(Finding { doubt: Doubt::EmptyTabFields, row, mark: at..at + 1 })
}

/// Spaces that put the cells of two rows in different columns, and are more than sloppy indentation.
pub fn uneven_spaces(rows: &[&str], rules: &RowRules<'_>) -> Option<Finding> {
    let has_fields = |row: &&str| row.bytes().any(|byte| byte != b' ' && rules.parts_cells(byte));
    if rules.spaces
        || rules.legend.format == Format::Numbers
        || !rows.iter().any(|row| row.contains([' ', '\u{A0}']))
        || rows.iter().any(has_fields)
    {
        return None;
    }
    let length = |row: &str| row.chars().filter(|&character| !is_variation_selector(character)).count();
    let is_rectangle = rows.iter().all(|row| length(row) == length(rows[0]));
    let neighbors =
        |columns: &[usize]| -> Vec<bool> { columns.windows(2).map(|pair| pair[0] + 1 == pair[1]).collect() };
    let first = columns_of_cells(rows[0]);
    let other = rows.iter().position(|row| {
        let columns = columns_of_cells(row);
        let has_other_gaps = columns.len() == first.len() && neighbors(&columns) != neighbors(&first);
        is_rectangle && columns != first || rules.legend.format == Format::Chars && has_other_gaps
    })?;
    [0, other].into_iter().find_map(|row| {
        let (at, space) = rows[row].trim_end().match_indices([' ', '\u{A0}']).next()?;
        Some(Finding { doubt: Doubt::DroppedSpaces, row, mark: at..at + space.len() })
    })
}

/// Where spaces are cells, a CSV of single cells with spaces to set them apart.
pub fn padded_fields(rows: &[&str], rules: &RowRules<'_>) -> Option<Finding> {
    if !rules.spaces {
        return None;
    }
    let is_separator = |character: char| matches!(character, ',' | ';') && rules.parts_cells(character as u8);
    let is_table = |row: &&str| {
        row.contains(is_separator) && row.split(is_separator).all(|field| columns_of_cells(field).len() <= 1)
    };
    if !rows.iter().all(is_table) {
        return None;
    }
    rows.iter().enumerate().find_map(|(row, text)| {
        let field = text.trim_end().split(is_separator).find(|field| field.len() > 1 && field.contains(' '))?;
        Some(Finding { doubt: Doubt::PaddedFields, row, mark: place_in(text, field) })
    })
}

fn columns_of_cells(row: &str) -> Vec<usize> {
    let characters = row.chars().filter(|&character| !is_variation_selector(character));
    characters.enumerate().filter(|(_, character)| !character.is_whitespace()).map(|(column, _)| column).collect()
}
