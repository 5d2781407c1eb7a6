//! Any bytes are a nested list, a Life pattern, an array or a picture, or are refused, however they arrive.
//!
//! Three bytes choose the program, and the rest is its input.

#![no_main]

mod pieces;

/// Each grid, and a start for its input that would take long to guess.
const GRIDS: [(&str, &[u8]); 14] = [
    ("? by ?", b"["),
    ("? by 2 by ? of digits", b"a = array(["),
    ("? by ? { a: '.', b: '#' | '█' }", b"["),
    ("? by ? of chars as list", b""),
    ("? of chars { a: ' ' } as list", b""),
    ("? by ? as rle", b""),
    ("? by ? { a: '.', b: 'O' } as rle", b"x = 3, y = 2"),
    ("? by ? as cells", b""),
    ("3 by ? { a: '.', b: 'O' } as cells", b""),
    ("? by ? as npy", b"\x93NUMPY\x01\x00"),
    ("? by ? as npy", b"\x93NUMPY\x01\x00\x39\x00{'descr': '<f2', 'fortran_order': True, 'shape': (2, 3)}\n"),
    ("? by ? { a: 0, b: 1 } as npy", b"\x93NUMPY\x01\x00\x39\x00{'fortran_order': False, 'shape': (2, 3), 'descr': '"),
    ("? by ? as image", b"P"),
    ("? by ? as image", b"BM"),
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choices, rest)) = bytes.split_first_chunk() else { return };
    let [grid, before, piece] = choices.map(usize::from);
    let (grid, start) = GRIDS[grid % GRIDS.len()];
    let (before, header) = if before % 4 == 0 { ("read n;", &b"1 "[..]) } else { ("", &b""[..]) };
    let text = format!("{before} grid {grid}; print width, count(cells), count(value == 1), eof");
    pieces::assert_paths_agree(&text, &[header, start, rest].concat(), piece);
});
