//! A grid written as lists inside lists.

use super::reading::whole_number;
use super::tree::{Format, Grid, covers};
use super::{Run, Stop};

enum Item<'a> {
    Bare(&'a str),
    Quoted(&'a str),
    List(Vec<Item<'a>>),
}

/// The text from the first bracket, which may follow `name =` and `array(`, and whether it follows the latter.
fn opening(text: &str) -> (&str, bool) {
    let is_name_part = |character: char| character.is_alphanumeric() || "_.".contains(character);
    let text = text.trim_start();
    let after_name = text.trim_start_matches(is_name_part).trim_start_matches(' ');
    let text = after_name.strip_prefix('=').filter(|_| after_name.len() < text.len()).map_or(text, str::trim_start);
    match text.trim_start_matches(is_name_part).strip_prefix('(') {
        Some(inner) => (inner.trim_start(), true),
        None => (text, false),
    }
}

pub fn is_ahead(text: &str, grid: &Grid, sizes: &[Option<usize>]) -> bool {
    let cannot_be_a_cell =
        |bracket: char| grid.format != Format::Chars || grid.closed && !covers(&grid.legend, bracket as i64);
    let bracket = opening(text).0.chars().next().filter(|&first| "[{".contains(first));
    grid.as_list || !sizes.contains(&Some(0)) && bracket.is_some_and(cannot_be_a_cell)
}

/// The sizes, the cells and the text that is left.
pub fn read<'a>(text: &'a str, grid: &Grid, sizes: &[Option<usize>]) -> Run<(Vec<usize>, Vec<i64>, &'a str)> {
    let (mut rest, is_call) = opening(text);
    if !rest.starts_with(['[', '{']) {
        return Err(Stop::InputError);
    }
    let whole = item(&mut rest)?;
    if is_call {
        rest = rest.split_once(')').ok_or(Stop::InputError)?.1;
    }
    let rest = rest.trim_start_matches(' ').strip_prefix([',', ';']).unwrap_or(rest);
    let (mut found, mut cells) = (vec![None; sizes.len()], Vec::new());
    flatten(&whole, grid, &mut found, &mut cells)?;
    for (found, declared) in found.iter().zip(sizes) {
        if declared.is_some_and(|declared| declared != found.unwrap_or(0)) {
            // An empty list does not show how long its items would be.
            return Err(if found.is_none() { Stop::Unspecified } else { Stop::InputError });
        }
    }
    if grid.closed && !cells.iter().all(|&value| covers(&grid.legend, value)) {
        return Err(Stop::InputError);
    }
    Ok((found.iter().map(|size| size.unwrap_or(0)).collect(), cells, rest))
}

fn item<'a>(rest: &mut &'a str) -> Run<Item<'a>> {
    let first = rest.chars().next().ok_or(Stop::InputError)?;
    if first == '"' || first == '\'' {
        let (quoted, after) = rest[1..].split_once(first).ok_or(Stop::InputError)?;
        *rest = after;
        return Ok(Item::Quoted(quoted));
    }
    if first != '[' && first != '{' {
        let end = rest.find(|character: char| character.is_whitespace() || ",]}".contains(character));
        let (bare, after) = rest.split_at(end.filter(|&end| end > 0).ok_or(Stop::InputError)?);
        *rest = after;
        return Ok(Item::Bare(bare));
    }
    let mut items = Vec::new();
    *rest = rest[1..].trim_start();
    while !rest.starts_with(if first == '[' { ']' } else { '}' }) {
        items.push(item(rest)?);
        *rest = rest.trim_start();
        *rest = rest.strip_prefix(',').unwrap_or(rest).trim_start();
    }
    *rest = &rest[1..];
    Ok(Item::List(items))
}

/// `sizes` holds the lengths that items at this depth and below have had so far.
fn flatten(item: &Item, grid: &Grid, sizes: &mut [Option<usize>], cells: &mut Vec<i64>) -> Run<()> {
    let length = match (item, sizes.len()) {
        (Item::Bare(text) | Item::Quoted(text), 0) => {
            cells.push(cell(text, grid.format)?);
            return Ok(());
        }
        (Item::Quoted(row), 1) if grid.format != Format::Numbers => {
            for character in row.chars() {
                cells.push(cell(&character.to_string(), grid.format)?);
            }
            row.chars().count()
        }
        (Item::List(items), 1..) => {
            items.iter().try_for_each(|item| flatten(item, grid, &mut sizes[1..], cells))?;
            items.len()
        }
        _ => return Err(Stop::InputError),
    };
    if *sizes[0].get_or_insert(length) == length { Ok(()) } else { Err(Stop::InputError) }
}

fn cell(text: &str, format: Format) -> Run<i64> {
    if format == Format::Chars {
        return text.parse::<char>().map(|character| character as i64).map_err(|_| Stop::InputError);
    }
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let number = whole_number(whole)?;
    let fits = fraction.bytes().all(|digit| digit == b'0') && (format == Format::Numbers || (0..=9).contains(&number));
    fits.then_some(number).ok_or(Stop::InputError)
}
