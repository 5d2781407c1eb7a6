//! Formatting changes only the layout, keeps the meaning, and changes nothing the second time.

#![no_main]

use gridlang::fuzzing::{decode, format, operators};

fn without_layout(text: &str) -> String {
    text.chars().filter(|&character| !character.is_whitespace() && character != ';').collect()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(text) = decode(bytes) else { return };
    let Some(formatted) = format(&text) else { return };
    assert_eq!(without_layout(&formatted), without_layout(&text));
    assert_eq!(operators(&formatted), operators(&text));
    assert_eq!(format(&formatted), Some(formatted));
});
