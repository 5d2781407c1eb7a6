//! What the targets under `fuzz/` need beyond the public interface. Only cargo-fuzz builds this.

use std::io::Read;

use crate::input::{self, Reader, Shortcuts};
use crate::{Options, Program, check, syntax};

/// A program file's text, as the command line would read it.
pub fn decode(bytes: &[u8]) -> Option<String> {
    input::decode_text(bytes).ok()
}

pub fn format(text: &str) -> Option<String> {
    syntax::format(text).ok()
}

/// The expressions of a valid program, without their places in the text.
pub fn operators(text: &str) -> Option<Vec<String>> {
    let nodes = check::check(text).program?.graph.nodes;
    Some(nodes.iter().map(|node| format!("{:?}", node.operator)).collect())
}

/// The output of a run whose reader takes only these shortcuts, and its warnings or error.
pub fn run_reading(program: &Program, input: impl Read, fast_paths: bool, vectors: bool) -> (String, String) {
    let mut reader = Reader::new(input).shortcuts(Shortcuts { fast_paths, vectors });
    let mut output = Vec::new();
    let result = program.run_on(&mut reader, &mut output, &Options::default().max_memory(4 << 20), None);
    let said = result.map(|report| report.warnings().to_vec());
    (String::from_utf8_lossy(&output).into_owned(), format!("{said:?}"))
}
