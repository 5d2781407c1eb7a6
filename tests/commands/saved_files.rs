//! The founding programs on their inputs as people, Windows and spreadsheets save them.

use crate::support::{ASTEROIDS, CHEESE, Folder, WARMING};

const CASES: [(&str, &str, &str); 3] = [
    (ASTEROIDS, "2\n*.\n.*\n..\n.*\n", "2\n"),
    (CHEESE, "4 5\n0 0 0 0 0\n0 1 1 1 0\n0 1 1 0 0\n0 0 0 0 0\n", "1\n5\n"),
    (WARMING, "3 4\n.XX.\n.XXX\nX...\n", "XX\nXX\n"),
];

/// The forms that a program may take too.
fn encodings(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = [u16::to_le_bytes, u16::to_be_bytes].map(|order| windows.encode_utf16().flat_map(order).collect());
    let plain = [windows.clone() + "\x1a", windows, text.replace('\n', "\r"), text.trim_end().into()];
    plain.map(String::into_bytes).into_iter().chain(utf16).collect()
}

fn layouts(text: &str) -> Vec<Vec<u8>> {
    let (header, rows) = text.split_once('\n').unwrap();
    let parted = |separator: &str| {
        let row = |row: &str| row.replace(' ', "").chars().map(String::from).collect::<Vec<_>>().join(separator) + "\n";
        format!("{}\n{}", header.replace(' ', separator), rows.lines().map(row).collect::<String>())
    };
    let mut texts = [" ", "\t", "\u{a0}", ",", "; ", "  "].map(parted).to_vec();
    texts.extend(["\n\n", " \t\n", "\n    ", ",\n"].map(|end| text.replace('\n', end)));
    texts.push(format!("\n\n{header}\n{}", rows.replace(' ', "")));
    texts.into_iter().map(String::into_bytes).collect()
}

#[test]
fn an_ordinary_file_gives_the_clean_answer() {
    for (program, input, answer) in CASES {
        let folder = Folder::new().with("p.grid", program);
        for saved in [encodings(input), layouts(input)].concat() {
            assert_eq!(folder.run(&["run", "p.grid"], &saved).quiet(), answer, "{:?}", String::from_utf8_lossy(&saved));
        }
        for saved in encodings(program) {
            assert_eq!(Folder::new().with("p.grid", saved).run(&["run", "p.grid"], input).quiet(), answer);
        }
    }
}
