//! The reader's fast paths give the same grid or the same error as its careful one, however the bytes arrive.
//!
//! Five bytes choose the program, and the rest is its input.

#![no_main]

mod pieces;

const CONTENTS: [&str; 12] = [
    "{ a: '.', b: '#' }",
    "{ a: '.', b: '#', c: 'S', d: 'E', e: ',' }",
    "{ a: ' ', b: '#' }",
    "{ a: '.', b: 'é' | '█' }",
    "{ a: 'a' to 'z', b: '#' }",
    "{ a: 0, b: 1 }",
    "{ a: -1, b: 0, c: 1 }",
    "{ a: 0 to 300 }",
    "of chars",
    "of chars { a: ' ' }",
    "of digits",
    "of numbers",
];
const SHAPES: [&str; 8] = ["W", "?", "H by W", "? by W", "H by ?", "? by ?", "2 by H by W", "? by ? by ?"];
const SURROUNDINGS: [(&str, &str); 4] =
    [("", ""), ("read n; print n;", ""), ("", "; read word w; print w, eof"), ("repeat 2 times {", "}")];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choices, input)) = bytes.split_first_chunk() else { return };
    let [contents, shape, height, width, piece] = choices.map(usize::from);
    let sizes = SHAPES[shape % SHAPES.len()].replace('H', &(height % 6).to_string()).replace('W', &width.to_string());
    let (before, after) = SURROUNDINGS[shape / SHAPES.len() % SURROUNDINGS.len()];
    let ending = if height >= 128 && sizes.contains("? by ") { "until blank" } else { "" };
    let text = format!("{before} grid {sizes} {} {ending}; print value {after}", CONTENTS[contents % CONTENTS.len()]);
    pieces::assert_paths_agree(&text, input, piece);
});
