//! What the targets for the readers share.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::sync::Mutex;

use gridlang::Program;
use gridlang::fuzzing::run_reading;

/// Compiling takes far longer than reading, and most mutations keep the program.
static PROGRAMS: Mutex<BTreeMap<String, Program>> = Mutex::new(BTreeMap::new());
const MOST_PROGRAMS: usize = 4096;

/// Hands over so many bytes at a time, as a pipe may.
struct Pieces<'a>(&'a [u8], usize);

impl Read for Pieces<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = self.1.min(buffer.len());
        self.0.read(&mut buffer[..most])
    }
}

/// Holds that every path through the reader prints and says the same, however the bytes arrive.
pub fn assert_paths_agree(text: &str, input: &[u8], piece: usize) {
    let mut programs = PROGRAMS.lock().expect("no earlier panic");
    if programs.len() == MOST_PROGRAMS {
        programs.clear();
    }
    let program = programs.entry(text.into()).or_insert_with(|| Program::compile(text).expect("a valid program"));
    let careful = run_reading(program, input, false, false);
    // What is left of the memory depends on the size of the reader's buffer.
    if careful.1.contains("E0801") {
        return;
    }
    assert_eq!(run_reading(program, input, true, false), careful, "{text}");
    assert_eq!(run_reading(program, input, true, true), careful, "{text}");
    assert_eq!(run_reading(program, Pieces(input, piece + 1), true, true), careful, "{text}");
}
