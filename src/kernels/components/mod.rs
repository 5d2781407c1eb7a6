//! Connected components, by union-find over runs: stretches of a row whose cells are linked to each other.

mod counting;
mod forest;
mod growing;
mod labelling;

use std::rc::Rc;

pub use growing::GrowingCount;
pub use labelling::Parts;

use super::choice::tables::{COUNTING_COMPONENTS, Counting};
use super::choice::{self, Fact};
use super::{Links, Stop, Threads};
use crate::grid::{Body, Layer, Numbers};

/// The components in the order of their first cells.
pub fn label(region: &Layer, links: &Links) -> Result<Parts, Stop> {
    match &region.body {
        Body::Words(words) => labelling::label(&**words, links),
        _ => labelling::label(region.planes()[0].bits(), links),
    }
}

/// For each cell, its component's position in that order, from 1; 0 outside the region.
pub fn numbers(region: &Layer, links: &Links) -> Result<Numbers, Stop> {
    match &region.body {
        Body::Words(words) => labelling::numbers(&**words, links),
        _ => labelling::numbers(region.planes()[0].bits(), links),
    }
}

/// How many cells each component has, in the same order.
pub fn sizes(region: &Layer, links: &Links) -> Result<Numbers, Stop> {
    match &region.body {
        Body::Words(words) => labelling::sizes(&**words, links),
        _ => labelling::sizes(region.planes()[0].bits(), links),
    }
}

/// How many components there are, with no label for any cell. `growing` is given if it is asked for again and again.
pub fn count(
    region: &Layer,
    links: &Rc<Links>,
    mut growing: Option<&mut GrowingCount>,
    threads: &Threads,
) -> Result<u64, Stop> {
    let repeats = growing.is_some();
    let holds = |fact| match fact {
        Fact::Repeats => repeats,
        Fact::DenseRegion => region.is_dense(),
        _ => links.holds(fact),
    };
    choice::run(COUNTING_COMPONENTS, holds, |method| match (method, &region.body) {
        (Counting::Joined, _) => {
            let growing = growing.as_mut().expect("it repeats");
            Ok(growing.count(&region.planes()[0], links)?)
        }
        (Counting::Slabs, _) => {
            let counter = counting::Counter::new(region.planes()[0].bits(), links);
            Ok(counter.map(|counter| counter.count(threads)).transpose()?)
        }
        (Counting::Runs, Body::Words(words)) => labelling::count(&**words, links).map(Some),
        (Counting::Runs, _) => labelling::count(region.planes()[0].bits(), links).map(Some),
    })
}
