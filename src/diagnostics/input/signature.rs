//! What a file's first bytes say that it is. They only ever word the advice for a run that is refused.

use crate::diagnostics::Diagnostic;

const AS_IMAGE: &str = "this looks like a picture: read its grey levels with `grid ? by ? as image`";
const AS_RLE: &str = "this looks like a run-length encoded pattern: end the `grid` statement with `as rle`";

/// `opening` is the start of the first line.
pub fn explain_by_signature(error: &mut Diagnostic, opening: &[u8]) {
    let Some(help) = advice(opening) else { return };
    error.help = help.into();
    if error.code == "E0612" {
        error.message = "the input is not text".into();
        error.notes.clear();
    }
}

fn advice(opening: &[u8]) -> Option<&'static str> {
    let is_binary = opening.contains(&0) || str::from_utf8(opening).is_err();
    let unspaced: Vec<u8> = opening.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
    let is_rle_header =
        matches!(unspaced[..], [b'x', b'=', b'0'..=b'9', ..]) && unspaced.windows(3).any(|part| part == b",y=");
    let has_rule = unspaced.windows(5).any(|part| part == b"rule=");
    Some(match opening {
        [0x89, b'P', b'N', b'G', ..] | [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => AS_IMAGE,
        [b'B', b'M', ..] if is_binary => AS_IMAGE,
        [b'P', b'1'..=b'7'] | [b'P', b'1'..=b'7', b' ', b'0'..=b'9' | b'#', ..] => AS_IMAGE,
        [0xFF, 0xD8, 0xFF, ..]
        | [b'R', b'I', b'F', b'F', ..]
        | [b'I', b'I', b'*', 0, ..]
        | [b'M', b'M', 0, b'*', ..] => {
            "this looks like a picture: save it as PNG, and read its grey levels with `grid ? by ? as image`"
        }
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => "this is a numpy array: end the `grid` statement with `as npy`",
        [b'P', b'K', 3, 4, ..] | [0xD0, 0xCF, 0x11, 0xE0, ..] => {
            "this is a workbook or an archive: save the sheet as CSV, or unpack the file"
        }
        [0x1F, 0x8B, ..] => "this is compressed: unpack it first, as with `zcat FILE | gridlang run PROGRAM`",
        [b'%', b'P', b'D', b'F', ..] | [b'{', b'\\', b'r', b't', b'f', ..] => {
            "this is a formatted document: copy the grid into a file of plain text"
        }
        [b'`', b'`', b'`', ..] => "this line is Markdown's fence around code: remove it, and the one at the end",
        [b's', b'e', b'p', b'=', _] => {
            "this line only tells Excel the separator: remove it, or skip it with `read line _`"
        }
        [b'[', b'M', b'2', b']', ..] => {
            "this is a macrocell file: have Golly save it as RLE, and read that with `as rle`"
        }
        [b'#', b'N' | b'C' | b'O', b' ', b'A'..=b'Z' | b'a'..=b'z' | b'0'..=b'9', ..]
        | [b'#', b'C', b'X', b'R', b'L', b'E', ..] => AS_RLE,
        // Without a rule, `x=1, y=2` is as likely to be a point.
        _ if is_rle_header && (has_rule || opening.starts_with(b"x = ")) => AS_RLE,
        [b'!', b'N', b'a', b'm', b'e', ..] | [b'!', b' ', b'A'..=b'Z' | b'a'..=b'z' | b'0'..=b'9', ..] => {
            "this looks like a Life pattern in plain text: end the `grid` statement with `as cells`"
        }
        _ => return None,
    })
}
