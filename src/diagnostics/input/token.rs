//! A piece of input that should have been a number, and what it seems to be instead.

use super::{input_error, input_is_not_text};
use crate::diagnostics::{Diagnostic, Excerpt};
use crate::number::LARGEST;

/// The characters of a token that a message repeats.
const LONGEST_QUOTE: usize = 24;

/// What spreadsheets and other programs write where they have no number, in lower case.
const PLACEHOLDERS: [&str; 8] = ["nan", "na", "n/a", "#n/a", "null", "none", "inf", "infinity"];

pub const BY_PATTERN: &str = "read numbers that stand among other text with a pattern, as in `read \"p={x},{y}\"`";

/// A token in backquotes, cut short, with whatever cannot be seen spelled out.
pub fn quoted(token: &str) -> String {
    let spell = |character: char| match character {
        _ if is_invisible(character) => format!("<U+{:04X}>", u32::from(character)),
        _ => character.to_string(),
    };
    let shown: String = token.chars().take(LONGEST_QUOTE).map(spell).collect();
    format!("`{shown}{}`", if token.chars().nth(LONGEST_QUOTE).is_some() { "…" } else { "" })
}

pub fn is_invisible(character: char) -> bool {
    !matches!(character, '\'' | '"' | '\\' | ' ') && (character.is_whitespace() || character.escape_debug().len() > 1)
}

/// The ASCII character that word processors and input methods turn into this one.
pub fn plain_twin(character: char) -> Option<char> {
    match character {
        '−' | '–' | '—' | '‐' | '‑' => Some('-'),
        '×' => Some('x'),
        '·' | '•' | '…' => Some('.'),
        '‘' | '’' => Some('\''),
        '“' | '”' => Some('"'),
        '！'..='～' => char::from_u32(u32::from(character) - 0xFEE0),
        _ => None,
    }
}

/// The advice for a character that is wrong whatever was expected.
pub fn stray_character_help(text: &str) -> Option<String> {
    text.chars().find_map(|character| match plain_twin(character) {
        Some(twin) => Some(format!("`{character}` only looks like `{twin}`: type it again as plain text")),
        None if character == '\u{FEFF}' => {
            Some("remove this byte-order mark, which is left when files are joined".into())
        }
        None if is_invisible(character) => {
            Some(format!("remove the invisible character U+{:04X}", u32::from(character)))
        }
        None if character == '\u{FFFD}' => Some("this stands for bytes that were lost: save the file again".into()),
        None => None,
    })
}

/// `wanted` is what the number was for, and `otherwise` the advice if the token itself gives no better clue.
pub fn not_a_number(token: &[u8], excerpt: Option<Excerpt>, wanted: &str, otherwise: &str) -> Diagnostic {
    let Some(text) = str::from_utf8(token).ok().filter(|text| !text.contains('\0')) else {
        let byte = if token.contains(&0) { 0 } else { u8::MAX };
        return *input_is_not_text(byte, excerpt);
    };
    let text = text.strip_prefix('"').and_then(|inside| inside.strip_suffix('"')).unwrap_or(text);
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if is_digits(digits) {
        return input_error("E0603", format!("the number {} is too large for {wanted}", quoted(text)))
            .showing(excerpt, format!("{} digits", digits.len()))
            .with_note(format!("numbers go from -{LARGEST} to {LARGEST}"))
            .with_help("if each digit is a cell or an item, read them with `grid ... of digits` or `read word`");
    }
    let help = stray_character_help(text).unwrap_or_else(|| {
        let two_numbers =
            |joints: &[char]| digits.split_once(joints).is_some_and(|(a, b)| is_digits(a) && is_digits(b));
        let in_parentheses = text.strip_prefix('(').and_then(|inside| inside.strip_suffix(')'));
        match text {
            _ if text.parse::<f64>().is_ok_and(|number| number.is_finite() && number.fract() != 0.0) => {
                "numbers are whole: round it, or scale all of them, say by 100"
            }
            _ if two_numbers(&[',']) => "write a whole number, without a decimal comma or one between thousands",
            _ if text.parse::<f64>().is_ok_and(f64::is_finite) => {
                "numbers are whole: write it without a point or an exponent"
            }
            _ if text.contains("\\n") => {
                "`\\n` is two characters here, not a line end: use `printf` in place of `echo`"
            }
            _ if two_numbers(&['x', 'X', '*', ':', '/', '|']) => {
                "part the numbers with a space or a comma, or use a pattern, as in `read \"{w}x{h}\"`"
            }
            _ if two_numbers(&['_', '\'']) => "write the number without marks between its digits",
            _ if text.strip_suffix('-').or(in_parentheses).is_some_and(is_digits) => {
                "if this is a negative number as accountants write it, put a `-` before its digits instead"
            }
            _ if text.starts_with(['[', '(', '{']) || text.ends_with([']', ')', '}']) => {
                "brackets are read only as a whole grid's nested list, or by a pattern, as in `read \"({x}, {y})\"`"
            }
            _ if PLACEHOLDERS.contains(&digits.to_lowercase().as_str())
                || text.starts_with('#') && text.ends_with('!') =>
            {
                "this stands for a missing or endless value: write a number in its place"
            }
            _ if digits.starts_with(|first: char| first.is_ascii_digit()) => "remove what follows the digits",
            _ => otherwise,
        }
        .into()
    });
    input_error("E0602", format!("expected a whole number for {wanted}, but the input has {}", quoted(text)))
        .showing(excerpt, "not a whole number")
        .with_help(help)
}

pub fn misplaced_separator(excerpt: Option<Excerpt>, wanted: &str) -> Diagnostic {
    input_error("E0605", format!("expected a number for {wanted}, but the input has an empty field"))
        .showing(excerpt, "no number comes before this")
        .with_note("one comma or semicolon may follow a number; a spreadsheet writes more for its empty cells")
        .with_help("fill in the missing number, or remove the extra separators")
}
