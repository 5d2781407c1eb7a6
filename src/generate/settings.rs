//! What the user asks of generated inputs, beyond what the program does.

use super::demand::Limits;
use super::survey::Survey;
use crate::grid::{Format, Legend};
use crate::ir::Form;

/// The name by which `--range` speaks of a grid's cells.
pub const CELL_VALUE: &str = "value";
/// The names by which it speaks of a size that is `?`, from the last axis back.
pub const OPEN_SIZES: [&str; 3] = ["width", "height", "depth"];
/// The name by which it speaks of the records of a `[?]`.
pub const RECORDS: &str = "records";
/// A share of the cells is counted in this many parts.
pub const WHOLE: u64 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Style {
    /// Each cell on its own, every kind equally likely
    #[cfg_attr(feature = "cli", value(alias = "random"))]
    Noise,
    /// Mostly background
    Sparse,
    /// Hardly any background
    Dense,
    /// Round blobs with holes
    Blobs,
    /// Nested rings
    Rings,
    /// Corridors one cell wide
    #[cfg_attr(feature = "cli", value(alias = "mazes"))]
    Maze,
    /// One long winding line
    Snake,
    /// A grid one cell wide or high, or a snake where the sizes forbid that
    #[cfg_attr(feature = "cli", value(alias = "one-cell-wide"))]
    Thin,
    /// All cells alike
    Uniform,
    /// Every number as small as it can be
    Smallest,
    /// Every number as large as it can be
    Largest,
}

/// The two ends of a `--range`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub least: i64,
    pub most: i64,
    /// Whether they were written as characters.
    pub characters: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub ranges: Vec<(String, Bounds)>,
    /// Those to choose among. None means all.
    pub styles: Vec<Style>,
    /// Kinds, each with its share of [`WHOLE`].
    pub densities: Vec<(String, u64)>,
}

/// Settings that do not fit the program.
#[derive(Debug, PartialEq, Eq)]
pub enum SettingsError {
    UnknownName {
        name: String,
        known: Vec<String>,
    },
    UnknownKind {
        name: String,
        known: Vec<String>,
    },
    NoValues,
    TooDense,
    /// The grid is read `as npy`, which is not text.
    BinaryForm,
}

impl Settings {
    pub fn range(&self, name: &str) -> Option<Bounds> {
        self.ranges.iter().rev().find(|(known, _)| known == name).map(|&(_, bounds)| bounds)
    }

    /// A word may have one range of lengths and one of letters.
    pub fn word_lengths(&self, name: &str) -> Option<Limits> {
        self.word_range(name, false).map(|(least, most)| (least.max(1), most.max(1)))
    }

    pub fn word_letters(&self, name: &str) -> Option<Limits> {
        self.word_range(name, true)
    }

    fn word_range(&self, name: &str, characters: bool) -> Option<Limits> {
        let (_, bounds) =
            self.ranges.iter().rfind(|(known, bounds)| known == name && bounds.characters == characters)?;
        Some((bounds.least, bounds.most))
    }

    /// Whether an input may still have a shape that was asked for once a few of its cells and numbers have changed.
    pub fn allows_variations(&self) -> bool {
        use Style::*;
        self.styles.is_empty() || self.styles.iter().any(|style| matches!(style, Noise | Sparse | Dense | Blobs))
    }

    /// The range of the cells' values. In a grid of characters, `0..9` means those digits.
    pub fn cell_range(&self, format: Format) -> Option<(i64, i64)> {
        let Bounds { least, most, characters } = self.range(CELL_VALUE)?;
        let zero = if format == Format::Chars && !characters && least >= 0 && most <= 9 { i64::from(b'0') } else { 0 };
        Some((least + zero, most + zero))
    }

    /// The range of a size that is `?`, by its place from the end.
    pub fn open_size_range(&self, place: usize) -> Option<(i64, i64)> {
        self.range(OPEN_SIZES.get(place)?).map(|bounds| (bounds.least.max(1), bounds.most.max(1)))
    }

    pub(super) fn check(&self, survey: &Survey, legend: Option<&Legend>) -> Result<(), SettingsError> {
        if survey.grid.as_ref().is_some_and(|grid| grid.form == Some(Form::Npy)) {
            return Err(SettingsError::BinaryForm);
        }
        let mut known: Vec<String> = survey.sites.iter().map(|site| site.name.clone()).collect();
        let sizes = survey.grid.iter().flat_map(|grid| grid.sizes.iter().rev()).zip(OPEN_SIZES);
        known.extend(sizes.filter(|(size, _)| size.value.is_none()).map(|(_, name)| name.to_owned()));
        known.extend(survey.has_open_records.then(|| RECORDS.to_owned()));
        known.extend(legend.map(|_| CELL_VALUE.to_owned()));
        if let Some((name, _)) = self.ranges.iter().find(|(name, _)| !known.contains(name)) {
            return Err(SettingsError::UnknownName { name: name.clone(), known });
        }
        let kinds = legend.map_or(&[][..], |legend| &legend.kinds);
        let mut dense = Vec::new();
        for (name, share) in &self.densities {
            let known = || kinds.iter().map(|kind| kind.name.clone()).collect();
            let kind = kinds.iter().find(|kind| kind.name == *name);
            let kind = kind.ok_or_else(|| SettingsError::UnknownKind { name: name.clone(), known: known() })?;
            if !dense.iter().any(|&(other, _)| kind.overlaps(other)) {
                dense.push((kind, share));
            }
        }
        if dense.iter().map(|&(_, share)| share).sum::<u64>() > WHOLE { Err(SettingsError::TooDense) } else { Ok(()) }
    }
}
