//! Records a run as frames, and shows them as text, in a terminal player, on a page or as pictures.
//!
//! `record` decides what each cell of each frame looks like. The others only draw that, and know nothing of plans.

mod board;
mod look;
pub mod page;
mod palette;
#[cfg(feature = "cli")]
pub mod picture;
#[cfg(feature = "cli")]
pub mod player;
mod record;
mod recording;
pub mod text;
mod track;

pub use board::Extent;
pub use palette::Theme;
#[cfg(feature = "playground")]
pub use record::coloring;
pub use record::{FirstRun, Request};
pub use recording::Recording;
