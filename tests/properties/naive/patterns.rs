//! Matching a line against a pattern, by trying every way.

use super::tree::Piece;

/// What each hole takes, if the whole line matches.
pub fn holes(pieces: &[Piece], line: &str) -> Option<Vec<String>> {
    let Some((&piece, later)) = pieces.split_first() else { return line.is_empty().then(Vec::new) };
    lengths(piece, line).into_iter().find_map(|length| {
        let mut taken = holes(later, &line[length..])?;
        if matches!(piece, Piece::Number | Piece::Word | Piece::Text) {
            taken.insert(0, line[..length].into());
        }
        Some(taken)
    })
}

/// How many bytes of the line the piece may take, in the order of preference.
fn lengths(piece: Piece, line: &str) -> Vec<usize> {
    let runs = |fits: &dyn Fn(char) -> bool| -> Vec<usize> {
        let run = line.char_indices().take_while(|&(_, character)| fits(character));
        run.map(|(start, character)| start + character.len_utf8()).collect()
    };
    match piece {
        Piece::Literal(literal) => runs(&|character| character == literal).into_iter().take(1).collect(),
        Piece::Blanks => runs(&char::is_whitespace).into_iter().rev().collect(),
        Piece::Word => runs(&|character| !character.is_whitespace()),
        Piece::Text => runs(&|_| true),
        Piece::Number => {
            let signed = line.trim_start();
            let digits = signed.strip_prefix(['-', '+']).unwrap_or(signed);
            let after = digits.trim_start_matches(|character: char| character.is_ascii_digit());
            if after.len() < digits.len() { vec![line.len() - after.len()] } else { vec![] }
        }
    }
}
