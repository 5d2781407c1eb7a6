//! Connected components, by union-find over runs: stretches of a row whose cells are linked to each other.

mod counting;
mod forest;
mod labelling;

pub use labelling::Parts;

use super::choice::tables::{COUNTING_COMPONENTS, Counting};
use super::choice::{self, Fact};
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
    let holds = |fact| if fact == Fact::DenseRegion { region.is_dense() } else { links.holds(fact) };
    choice::run(COUNTING_COMPONENTS, holds, |method| match (method, &region.body) {
        (Counting::Slabs, _) => {
            let counter = counting::Counter::new(region.planes()[0].bits(), links);
            Ok(counter.map(|counter| counter.count(threads)).transpose()?)
        }
        (Counting::Runs, Body::Words(words)) => labelling::count(&**words, links).map(Some),
        (Counting::Runs, _) => labelling::count(region.planes()[0].bits(), links).map(Some),
    })
}
