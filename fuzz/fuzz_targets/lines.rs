//! Any bytes are read as lines, records and patterns, or are refused, however they arrive.
//!
//! Eight bytes choose the program, and the rest is its input.

#![no_main]

mod pieces;

const READS: [&str; 6] =
    ["", "read s", "read word s in [\"a\", \",\"]", "read line s", "read line s[?]", "read s[?], word _[?]"];
/// `@` stands for a name.
const PARTS: [&str; 10] = ["", "{@}", "{@ in 0 to 9}", "{word @}", "{text @}", " ", ",", "a", "é-", "{{"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choices, input)) = bytes.split_first_chunk::<8>() else { return };
    let [read, count, piece, parts @ ..] = choices.map(usize::from);
    let read = READS[read % READS.len()];
    let count = ["", "[?]", "[2]"][count % 3];
    let mut pattern = String::new();
    let mut prints = String::from(if read.is_empty() { "" } else { "print s\n" });
    for (index, part) in parts.iter().map(|part| PARTS[part % PARTS.len()]).enumerate() {
        pattern += &part.replace('@', &format!("x{index}{count}"));
        if part.contains('@') {
            prints += &format!("print x{index}\n");
        }
    }
    pieces::assert_paths_agree(&format!("repeat 2 times {{\n{read}\nread \"{pattern}\"\n{prints}}}"), input, piece);
});
