//! Connected components, by union-find over runs: stretches of a row whose cells are linked to each other.

mod counting;
mod forest;
mod labelling;

pub use labelling::Parts;

use super::{Links, Stop, Threads};
use crate::grid::{Body, Layer};

/// The components in the order of their first cells.
pub fn label(region: &Layer, links: &Links) -> Result<Parts, Stop> {
    match &region.body {
        Body::Words(words) => labelling::label(&**words, links),
        _ => labelling::label(region.planes()[0].bits(), links),
    }
}

/// How many components there are: runs less unions, with no label for any cell.
pub fn count(region: &Layer, links: &Links, threads: &Threads) -> Result<u64, Stop> {
    if let Body::Words(words) = &region.body {
        return labelling::count(&**words, links);
    }
    let plane = &region.planes()[0];
    match counting::Counter::new(plane.bits(), links) {
        Some(counter) => Ok(counter.count(threads)?),
        None => labelling::count(plane.bits(), links),
    }
}
