//! Connected components, by union-find over runs: stretches of a row whose cells are linked to each other.

mod counting;
mod forest;
mod labelling;

pub use labelling::{Parts, label};

use super::{Links, Stop, Threads};
use crate::grid::Layer;

/// How many components there are: runs less unions, with no label for any cell.
pub fn count(region: &Layer, links: &Links, threads: &Threads) -> Result<u64, Stop> {
    let plane = region.to_plane(&links.shape)?;
    match counting::Counter::new(plane.bits(), links) {
        Some(counter) => Ok(counter.count(threads)?),
        None => labelling::count(plane.bits(), links),
    }
}
