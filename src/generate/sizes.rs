//! The sizes of an input, by name.

use std::collections::BTreeMap;

use super::demand::Limits;
use super::generator::{Example, Generator};
use super::settings::{OPEN_SIZES, RECORDS};
use super::tape::Item;

impl Generator<'_> {
    /// How many records the options ask of a `[?]`, unless the program has a name `records` of its own.
    pub fn record_counts(&self) -> Option<Limits> {
        let bounds = self.settings.range(RECORDS).filter(|_| self.survey.site_named(RECORDS).is_none())?;
        Some((bounds.least.max(1), bounds.most.max(1)))
    }

    /// Every size, count and length in the example, once for each time that it is read.
    pub fn sizes(&self, example: &Example) -> Vec<(String, i64)> {
        let mut sizes = Vec::new();
        let mut rounds: BTreeMap<String, i64> = BTreeMap::new();
        let mut records = 0;
        for entry in &example.tape.0 {
            let site = self.survey.site_at(entry.span);
            if let Some(site) = site.filter(|site| site.sentinel.is_some() && site.leader == site.index) {
                *rounds.entry(format!("rounds that read `{}`", site.name)).or_default() += 1;
            }
            match (&entry.item, site) {
                _ if entry.is_sentinel => {}
                (&Item::Number { value, .. }, Some(site)) if !site.is_free() => {
                    sizes.push((format!("`{}`", site.name), value));
                }
                (Item::Word(word), Some(site)) if site.wording.words.is_empty() => {
                    sizes.push((format!("length of `{}`", site.name), word.len() as i64))
                }
                (Item::Grid(cells), _) => {
                    let axes = cells.sizes.iter().zip(&cells.open).rev().zip(OPEN_SIZES);
                    for ((&size, _), name) in axes.filter(|&((_, &is_open), _)| is_open) {
                        sizes.push((format!("`{name}`"), size as i64));
                    }
                }
                (Item::AtEnd(false), _) => *rounds.entry("rounds before `eof`".into()).or_default() += 1,
                (Item::More(true), _) => records += 1,
                (Item::More(false), _) => sizes.push((format!("`{RECORDS}`"), std::mem::take(&mut records))),
                _ => {}
            }
        }
        sizes.extend(rounds);
        sizes
    }
}
