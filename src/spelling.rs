//! Guessing which word a misspelt one was meant to be.

/// Words longer than this many bytes are not compared, as that takes the product of their lengths.
const LONGEST_WORD: usize = 40;

/// The nearest candidate, if it is near enough to be a slip. The first wins a tie.
pub fn closest<'c>(word: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    let lowered = word.to_lowercase();
    let length = word.chars().count();
    let allowed = if length < 3 { 0 } else { (length / 3).min(3) };
    let comparable = |candidate: &&str| {
        *candidate != word && candidate.len().abs_diff(word.len()) <= 4 && word.len() <= LONGEST_WORD
    };
    let distances = candidates
        .into_iter()
        .filter(comparable)
        .take(2_000)
        .map(|candidate| (strsim::osa_distance(&lowered, &candidate.to_lowercase()), candidate));
    distances.filter(|&(distance, _)| distance <= allowed).min_by_key(|&(distance, _)| distance).map(|(_, best)| best)
}
