//! What may stand before a nested list's first bracket: `name =`, a call such as `array(`, or both.

use crate::input::token::skip_blanks;

/// No opening is looked for further into a line than this.
pub const LONGEST_OPENING: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    Bracket {
        at: usize,
        is_in_call: bool,
    },
    /// The line ends with `name =`, after so many bytes.
    NameAlone(usize),
}

pub fn closing_bracket(opening: u8) -> Option<u8> {
    match opening {
        b'[' => Some(b']'),
        b'{' => Some(b'}'),
        b'(' => Some(b')'),
        _ => None,
    }
}

/// Whether an opening may have this first byte.
#[inline]
pub fn can_start(byte: u8) -> bool {
    starts_name(byte) || closing_bracket(byte).is_some()
}

fn starts_name(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_'
}

pub fn find_opening(line: &[u8]) -> Option<Opening> {
    let line = &line[..line.len().min(LONGEST_OPENING)];
    let length_of_run = |at: usize, others: &[u8]| {
        line[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric() || others.contains(byte)).count()
    };
    let mut at = skip_blanks(line, 0);
    if starts_name(*line.get(at)?) {
        // A name may come with its type, as in `Input: vector<vector<int>> grid` or `int grid[3][3]`.
        let end = at + length_of_run(at, b"_ \t.:<>[]*&");
        if line.get(end) == Some(&b'=') {
            at = skip_blanks(line, end + 1);
            if at == line.len() {
                return Some(Opening::NameAlone(at));
            }
        }
    }
    let is_in_call = starts_name(line[at]);
    if is_in_call {
        at += length_of_run(at, b"_.");
        if line.get(at) != Some(&b'(') {
            return None;
        }
        at = skip_blanks(line, at + 1);
    }
    closing_bracket(*line.get(at)?).map(|_| Opening::Bracket { at, is_in_call })
}
