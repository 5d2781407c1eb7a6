//! Grids that are not written a row a line.

mod cells;
mod escapes;
mod image;
pub mod list;
mod npy;
pub mod opening;
mod rle;
mod sheet;

pub use self::cells::read_cells;
pub use self::image::read_image;
pub use self::npy::read_npy;
pub use self::rle::read_rle;
