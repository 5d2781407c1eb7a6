//! The backslash escapes that Python, JSON and C share.

/// The first character of a quoted text's contents and the bytes that spell it, unless it is a broken escape.
pub fn first_character(text: &str) -> Option<(char, usize)> {
    let code = |digits: &str| u32::from_str_radix(digits, 16).ok();
    let first = text.chars().next()?;
    if first != '\\' {
        return Some((first, first.len_utf8()));
    }
    match *text.as_bytes().get(1)? {
        byte @ (b'\\' | b'"' | b'\'' | b'/') => Some((byte.into(), 2)),
        b't' => Some(('\t', 2)),
        b'x' => Some((char::from_u32(code(text.get(2..4)?)?)?, 4)),
        b'U' => Some((char::from_u32(code(text.get(2..10)?)?)?, 10)),
        b'u' => {
            let unit = code(text.get(2..6)?)?;
            if let Some(character) = char::from_u32(unit) {
                return Some((character, 6));
            }
            let low = code(text.get(6..12)?.strip_prefix("\\u")?)?;
            Some((char::decode_utf16([unit as u16, low as u16]).next()?.ok()?, 12))
        }
        _ => None,
    }
}
