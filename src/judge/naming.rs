//! How judges name an input and its answer.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// Where both exist, `.out` is what somebody's solution printed.
const ANSWER_EXTENSIONS: [&str; 6] = ["ans", "ANS", "out", "OUT", "sol", "SOL"];
/// The words that mark an input's file or folder, each with those that mark its answer's.
const COUNTERPARTS: [(&str, &[&str]); 4] =
    [("inputs", &["answers", "outputs"]), ("input", &["answer", "output"]), ("in", &["ans", "out"]), ("i", &["o"])];

/// Where the answer would be if this file were an input, best first. There is no such place if it is not named as one.
pub fn answer_places(input: &Path) -> Vec<PathBuf> {
    let Some(name) = input.file_name().map(Path::new) else { return Vec::new() };
    let names = answer_names(name);
    let mut places: Vec<PathBuf> = names.iter().map(|name| input.with_file_name(name)).collect();
    for folder in answer_folders(input) {
        let by_extension = ANSWER_EXTENSIONS.map(|extension| name.with_extension(extension));
        places.extend(names.iter().chain(&by_extension).map(|name| folder.join(name)));
        places.push(folder.join(name));
    }
    places
}

/// Whether the name is `NAME.in`, or `NAME.in.3` as some contests number them. It says beyond doubt that this is an input.
pub fn has_input_extension(path: &Path) -> bool {
    without_number(path).0.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("in"))
}

/// Archives made on a Mac hold a `._NAME` of attributes beside each file, and Emacs locks one with a link `.#NAME`.
pub fn is_litter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    name.starts_with(b"._") || name.starts_with(b".#") || name == b".DS_Store"
}

/// The path without an extension such as `.3` or `.2b`, and that extension.
fn without_number(path: &Path) -> (PathBuf, &OsStr) {
    match path.extension() {
        Some(number) if number.as_encoded_bytes().first().is_some_and(u8::is_ascii_digit) => {
            (path.with_extension(""), number)
        }
        _ => (path.to_owned(), OsStr::new("")),
    }
}

fn answer_names(name: &Path) -> Vec<PathBuf> {
    if has_input_extension(name) {
        let (marked, number) = without_number(name);
        return ANSWER_EXTENSIONS.map(|extension| marked.with_extension(extension).with_added_extension(number)).into();
    }
    let Some(text) = name.to_str() else { return Vec::new() };
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        return vec![name.with_extension("a")];
    }
    // Without a number, `input.txt` and `output.txt` are more likely a solution's scratch files than a case.
    let pieces: Vec<&[u8]> =
        text.as_bytes().chunk_by(|left, right| left.is_ascii_alphabetic() == right.is_ascii_alphabetic()).collect();
    let is_number = |piece: &&[u8]| piece.iter().any(u8::is_ascii_digit);
    let mut names = Vec::new();
    let mut end = 0;
    for (place, piece) in pieces.iter().enumerate() {
        let before = &text[..end];
        end += piece.len();
        let (word, after) = (&text[before.len()..end], &text[end..]);
        // A name such as `1.in.bak` is no case.
        let follows_number = matches!(after, "" | ".txt") && pieces[..place].last().is_some_and(is_number);
        if follows_number || pieces.get(place + 1).is_some_and(is_number) {
            names.extend(counterparts(word).iter().map(|word| PathBuf::from([before, word, after].concat())));
        }
    }
    names
}

/// `out` beside `in`, and the like.
fn answer_folders(input: &Path) -> Vec<PathBuf> {
    let mut folder = input.parent().unwrap_or(Path::new("")).to_owned();
    if folder.file_name().is_none() {
        folder = Path::new(".").join(folder).canonicalize().unwrap_or_default();
    }
    let name = folder.file_name().and_then(OsStr::to_str).unwrap_or_default();
    counterparts(name).into_iter().map(|name| folder.with_file_name(name)).collect()
}

/// The words that answer this one, in the same letter case.
fn counterparts(word: &str) -> Vec<String> {
    let Some((_, answers)) = COUNTERPARTS.iter().find(|(input, _)| word.eq_ignore_ascii_case(input)) else {
        return Vec::new();
    };
    let capitals = word.bytes().take_while(u8::is_ascii_uppercase).count();
    let in_same_case = |answer: &&str| match capitals {
        0 => answer.to_string(),
        1 => answer[..1].to_uppercase() + &answer[1..],
        _ => answer.to_uppercase(),
    };
    answers.iter().map(in_same_case).collect()
}
