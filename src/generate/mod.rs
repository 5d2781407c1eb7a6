//! Random inputs that a program accepts.
//!
//! The program is run on an [`inventor::Inventor`], which makes up each number, word and grid as it is asked for, guided
//! by a [`survey::Survey`] of what the program does with them. What it made up is kept as a [`Tape`].

mod alphabet;
mod demand;
mod endings;
mod evaluate;
mod generator;
mod inventor;
mod numbers;
mod pattern;
mod random;
mod repair;
mod settings;
mod survey;
mod surveyor;
mod tape;

pub use generator::{Example, Generator, Reach};
pub use settings::{Bounds, Settings, SettingsError, Style, WHOLE};
pub use survey::{Role, Site};
pub use tape::{Cells, Entry, Item, Tape};
