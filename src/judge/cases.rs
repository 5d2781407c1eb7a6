//! Finds inputs and their answers among files and folders.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use walkdir::WalkDir;

use super::naming::{answer_places, has_input_extension, is_litter};

#[derive(Debug, PartialEq, Eq)]
pub struct Case {
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

/// A file that is part of no case, and that the user may have meant to be.
pub enum Unused {
    Named(PathBuf),
    BrokenLink(PathBuf),
}

#[derive(Default)]
pub struct Finds {
    /// In the order that their numbers give.
    pub cases: Vec<Case>,
    pub unused: Vec<Unused>,
}

struct File {
    path: PathBuf,
    /// Whether it was one of the paths to search.
    is_named: bool,
    is_broken_link: bool,
    looks_like_input: bool,
    answer: Option<PathBuf>,
}

pub fn find_cases(paths: &[PathBuf]) -> Result<Finds, walkdir::Error> {
    let files = find_files(paths)?;
    let answers: FxHashSet<PathBuf> = files.iter().filter_map(|file| file.answer.as_deref()).map(identity).collect();
    let folders_of_cases: FxHashSet<_> = files
        .iter()
        .filter(|file| file.answer.is_some() && !has_input_extension(&file.path))
        .map(File::folder)
        .collect();
    let mut finds = Finds::default();
    for file in &files {
        let input = file.path.clone();
        if file.answer.is_some() {
            finds.cases.push(Case { input, answer: file.answer.clone() });
            continue;
        }
        // Some judges call an answer `out/1.in`.
        if answers.contains(&identity(&input)) {
            continue;
        }
        // A name such as `01` is taken for an input only among others like it.
        let is_expected = file.is_named || has_input_extension(&input) || folders_of_cases.contains(&file.folder());
        if file.looks_like_input && is_expected {
            finds.cases.push(Case { input, answer: None });
        } else if file.is_named {
            finds.unused.push(Unused::Named(input));
        } else if file.is_broken_link && !is_litter(&input) {
            finds.unused.push(Unused::BrokenLink(input));
        }
    }
    Ok(finds)
}

fn find_files(paths: &[PathBuf]) -> Result<Vec<File>, walkdir::Error> {
    let mut files = Vec::new();
    for path in paths {
        for entry in WalkDir::new(path).follow_links(true).sort_by_key(|entry| sort_key(entry.path())) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => files.push(File::new(entry.path(), entry.depth() == 0)),
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) => match error.path() {
                    Some(link) if error.depth() > 0 && is_broken_link(link) => files.push(File::new(link, false)),
                    _ => return Err(error),
                },
            }
        }
    }
    Ok(files)
}

impl File {
    fn new(path: &Path, is_named: bool) -> Self {
        let places = if is_litter(path) { Vec::new() } else { answer_places(path) };
        Self {
            path: path.to_owned(),
            is_named,
            is_broken_link: is_broken_link(path),
            looks_like_input: !places.is_empty(),
            // A broken link counts, so that the case fails to be read and is not judged by another file.
            answer: places.into_iter().find(|place| place.is_file() || is_broken_link(place)),
        }
    }

    fn folder(&self) -> Option<&Path> {
        self.path.parent()
    }
}

fn is_broken_link(path: &Path) -> bool {
    path.is_symlink() && !path.exists()
}

/// The same for `a.out` and `./a.out`.
fn identity(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// Puts `2.in` before `10.in`.
fn sort_key(path: &Path) -> Vec<(usize, Vec<u8>)> {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    let pieces = name.chunk_by(|left, right| left.is_ascii_digit() == right.is_ascii_digit());
    pieces.map(|piece| (if piece[0].is_ascii_digit() { piece.len() } else { usize::MAX }, piece.to_vec())).collect()
}
