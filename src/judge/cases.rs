//! Finds inputs and their answers among files and folders.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

#[derive(Debug, PartialEq, Eq)]
pub struct Case {
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

/// The cases in each path, in the order that their numbers give.
pub fn find_cases(paths: &[PathBuf]) -> Result<Vec<Case>, walkdir::Error> {
    let mut cases = Vec::new();
    for path in paths {
        for entry in WalkDir::new(path).follow_links(true).sort_by_key(|entry| sort_key(entry.path())) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => cases.extend(case(entry.into_path())),
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) => return Err(error),
            }
        }
    }
    Ok(cases)
}

/// An input is `NAME.in`, or `NAME.in.3` as some contests number them.
fn case(input: PathBuf) -> Option<Case> {
    let is_marked = |path: &Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("in"));
    let number =
        input.extension().filter(|extension| extension.as_encoded_bytes().first().is_some_and(u8::is_ascii_digit));
    let marked = if number.is_some() { input.with_extension("") } else { input.clone() };
    // Archives made on a Mac hold a `._NAME` of attributes beside each file.
    if !is_marked(&marked) || input.file_name()?.as_encoded_bytes().starts_with(b"._") {
        return None;
    }
    let answer = |extension| marked.with_extension(extension).with_added_extension(number.unwrap_or_default());
    let answer = ["out", "ans", "OUT", "ANS"].into_iter().map(answer).find(|answer| answer.is_file());
    Some(Case { input, answer })
}

/// Puts `2.in` before `10.in`.
fn sort_key(path: &Path) -> Vec<(usize, Vec<u8>)> {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    let pieces = name.chunk_by(|left, right| left.is_ascii_digit() == right.is_ascii_digit());
    pieces.map(|piece| (if piece[0].is_ascii_digit() { piece.len() } else { usize::MAX }, piece.to_vec())).collect()
}
