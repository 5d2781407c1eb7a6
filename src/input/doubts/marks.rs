//! Punctuation that is read as cells, or that parts what belongs together.

use super::{Finding, MOST_ROW_BYTES, is_digits, place_in, words};
use crate::diagnostics::Doubt;
use crate::grid::Format;
use crate::input::forms::opening::{Opening, find_opening};
use crate::input::row::RowRules;
use crate::input::token::is_variation_selector;

/// Whether the character becomes a cell although the program never speaks of it.
fn is_unexpected_cell(character: char, rules: &RowRules<'_>) -> bool {
    let legend = rules.legend;
    legend.format == Format::Chars && !legend.closed && !legend.names(u32::from(character).into())
}

/// A nested list, or rows in quotes.
pub fn brackets(rows: &[&str], rules: &RowRules<'_>) -> Option<Finding> {
    if let Some(Opening::Bracket { at, .. }) = find_opening(rows[0].as_bytes())
        && is_unexpected_cell(rows[0].as_bytes()[at].into(), rules)
    {
        // Some puzzles are rows of nothing but brackets.
        let has_items =
            |row: &&str| row.contains([',', '"', '\'']) || row.contains(|digit: char| digit.is_ascii_digit());
        let is_alone = rows[0][at + 1..].trim().is_empty();
        let is_closed =
            is_alone || rows[0].len() >= MOST_ROW_BYTES || rows.iter().any(|row| row.contains([']', '}', ')']));
        return (is_closed && rows.iter().any(has_items)).then_some(Finding {
            doubt: Doubt::Brackets,
            row: 0,
            mark: at..at + 1,
        });
    }
    let at = rows[0].len() - rows[0].trim_start().len();
    let quote = rows[0][at..].chars().next().filter(|first| matches!(first, '"' | '\''))?;
    let is_quoted = |row: &&str| {
        let row = row.trim().trim_end_matches(',');
        row.len() > 2 && row.starts_with(quote) && row.ends_with(quote) && row.matches(quote).count() == 2
    };
    let is_doubtful = is_unexpected_cell(quote, rules) && rows.iter().all(is_quoted);
    is_doubtful.then_some(Finding { doubt: Doubt::Quotes, row: 0, mark: at..at + 1 })
}

/// A CSV, whose rows all have as many fields.
pub fn separators_as_cells(rows: &[&str], rules: &RowRules<'_>) -> Option<Finding> {
    [',', ';'].into_iter().filter(|&separator| is_unexpected_cell(separator, rules)).find_map(|separator| {
        let at = rows[0].find(separator)?;
        let count = rows[0].matches(separator).count();
        let fields = || rows.iter().flat_map(|row| row.split(separator)).map(|field| field.trim().trim_matches('"'));
        let is_single = |field: &str| field.chars().filter(|&character| !is_variation_selector(character)).count() <= 1;
        let is_word = |field: &str| !field.is_empty() && field.chars().all(char::is_alphanumeric);
        let is_table = rows.iter().all(|row| row.len() >= MOST_ROW_BYTES || row.matches(separator).count() == count)
            && count * rows.len() >= 2
            && fields().any(|field| !field.is_empty())
            && (fields().all(is_single) || rows.len() >= 2 && fields().all(is_word));
        is_table.then_some(Finding { doubt: Doubt::SeparatorsAsCells, row: 0, mark: at..at + 1 })
    })
}

/// Numbers such as `2,5` or `1,410`, in rows whose fields are parted by something else.
pub fn commas_in_numbers(rows: &[&str], rules: &RowRules<'_>) -> Option<Finding> {
    if rules.legend.format != Format::Numbers {
        return None;
    }
    let is_one_number = |field: &&str| {
        let mut groups = field.strip_prefix('-').unwrap_or(field).split(',');
        let first = groups.next().unwrap_or_default();
        is_digits(first)
            && groups.clone().all(is_digits)
            && (groups.clone().count() <= 1 || groups.all(|group| group.len() == 3))
    };
    rows.iter().enumerate().filter(|(_, text)| text.contains(',')).find_map(|(row, text)| {
        let fields = || text.split([';', '\t', ' ']).filter(|field| !field.is_empty());
        fields().nth(1)?;
        let field =
            fields().find(|field| field.contains(',')).filter(|_| fields().all(|field| is_one_number(&field)))?;
        Some(Finding { doubt: Doubt::CommasInNumbers, row, mark: place_in(text, field) })
    })
}

/// Numbers such as `2.000` beside plain ones, or `1 500` in a row whose fields are parted by something else.
pub fn grouped_thousands(rows: &[&str], rules: &RowRules<'_>) -> Option<Finding> {
    if rules.legend.format != Format::Numbers {
        return None;
    }
    let is_grouped = |field: &str, marks: &[char]| {
        let (first, rest) = field.strip_prefix('-').unwrap_or(field).split_once(marks).unwrap_or_default();
        let is_group = |group: &str| is_digits(group) && group.len() == 3;
        is_digits(first) && first.len() <= 3 && !first.starts_with('0') && rest.split(marks).all(is_group)
    };
    rows.iter().enumerate().find_map(|(row, text)| {
        let fields = || text.split([',', ';', '\t']).map(str::trim).filter(|field| !field.is_empty());
        let spaced =
            fields().nth(1).and_then(|_| fields().find(|field| is_grouped(field, &[' ', '\u{A0}', '\u{202F}'])));
        let pointed = || text.contains('.').then(|| words(text).find(|word| is_grouped(word, &['.'])))?;
        let has_plain = || rows.iter().flat_map(|row| words(row)).any(is_digits);
        let number = spaced.or_else(|| pointed().filter(|_| has_plain()))?;
        Some(Finding { doubt: Doubt::GroupedThousands, row, mark: place_in(text, number) })
    })
}

/// Numbers of several figures under `of digits`. Groups of three or more that are all alike are how a sudoku is typed.
pub fn numbers_as_digits(rows: &[&str], rules: &RowRules<'_>) -> Option<Finding> {
    if rules.legend.format != Format::Digits || !rows.iter().all(|row| words(row).nth(1).is_some()) {
        return None;
    }
    let all_words = || rows.iter().flat_map(|row| words(row));
    let first_length = all_words().next()?.len();
    if !all_words().all(is_digits) || first_length >= 3 && all_words().all(|word| word.len() == first_length) {
        return None;
    }
    rows.iter().enumerate().find_map(|(row, text)| {
        let number = words(text).find(|word| word.len() > 1)?;
        Some(Finding { doubt: Doubt::NumbersAsDigits, row, mark: place_in(text, number) })
    })
}

/// What looks like one character and is several: an accent typed apart, a flag, a skin tone, a keycap.
pub fn joined_characters(rows: &[&str], rules: &RowRules<'_>) -> Option<Finding> {
    let joins = |character: char| {
        matches!(character, '\u{300}'..='\u{36F}' | '\u{200D}' | '\u{20E3}' | '\u{1F1E6}'..='\u{1F1FF}' | '\u{1F3FB}'..='\u{1F3FF}')
            && is_unexpected_cell(character, rules)
    };
    rows.iter().enumerate().filter(|(_, text)| !text.is_ascii()).find_map(|(row, text)| {
        let joiner = text.matches(joins).next()?;
        Some(Finding { doubt: Doubt::JoinedCharacters, row, mark: place_in(text, joiner) })
    })
}

/// A zero-width character, a byte-order mark left by joining files, or the escape that starts a terminal's colour.
pub fn invisible_characters(rows: &[&str], rules: &RowRules<'_>) -> Option<Finding> {
    let is_invisible = |character: char| {
        matches!(
            character,
            '\u{1B}' | '\u{AD}' | '\u{200B}' | '\u{200C}' | '\u{200E}' | '\u{200F}' | '\u{2060}' | '\u{FEFF}'
        ) && is_unexpected_cell(character, rules)
    };
    rows.iter().enumerate().find_map(|(row, text)| {
        let found = text.matches(is_invisible).next()?;
        Some(Finding { doubt: Doubt::Invisible, row, mark: place_in(text, found) })
    })
}

/// The line that opens a block of code in Markdown, above rows that have no such character.
pub fn fence(rows: &[&str], rules: &RowRules<'_>) -> Option<Finding> {
    let language = rows[0].trim_end().strip_prefix("```")?;
    let is_fence = language.chars().all(char::is_alphanumeric) && !rows.get(1)?.contains('`');
    (is_fence && is_unexpected_cell('`', rules)).then_some(Finding { doubt: Doubt::Fence, row: 0, mark: 0..3 })
}

/// A table drawn with bars, if that is why the last row failed.
pub fn table(rows: &[&str], rules: &RowRules<'_>) -> Option<Doubt> {
    let last = rows.last()?.trim();
    let is_rule = last.contains("--") && last.contains(['|', '+']) && last.chars().all(|part| "|+-: ".contains(part));
    let has_bars = last.starts_with('|') && last.ends_with('|') || last.contains(" | ");
    let rule_fails = is_rule && !rules.legend.names(b'-'.into());
    (rule_fails || has_bars && !rules.can_be_cell(b'|')).then_some(Doubt::Table)
}
