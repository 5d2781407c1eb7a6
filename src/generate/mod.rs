//! Random inputs that a program accepts.
//!
//! The program is run on an [`inventor::Inventor`], which makes up each number, word and grid as it is asked for, guided
//! by a [`survey::Survey`] of what the program does with them. What it made up is kept as a [`Tape`].
//!
//! An input is first drawn by luck, again and again. What a seed gives in that way must not change between releases.
//! Where that leaves only trivial inputs, or none, a [`construction::Construction`] takes over.

mod alphabet;
mod arrangement;
mod capped;
mod construction;
mod coordinates;
mod demand;
mod endings;
mod evaluate;
mod filling;
mod generator;
mod hearing;
mod inventor;
mod luck;
mod numbers;
mod patience;
mod pattern;
mod provenance;
mod random;
mod repair;
mod richness;
mod script;
mod seeds;
mod settings;
mod shortfall;
mod sizes;
mod survey;
mod surveyor;
mod tally;
mod tape;
mod trial;
mod variation;
mod wording;
mod words;
mod writing;

pub use capped::Capped;
pub use generator::{Example, Generator, Reach};
pub use random::Random;
pub use seeds::Seeds;
pub use settings::{Bounds, Settings, SettingsError, Style, WHOLE};
pub use survey::{Role, Site};
pub use tally::{Rejection, Tally};
pub use tape::{Cells, Entry, Item, Layout, Tape};
