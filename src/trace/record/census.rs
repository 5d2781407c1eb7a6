//! The first run: it gives the answers, and counts what there is to show.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::moments::{Moment, Moments};
use crate::engine::{Event, Inspector, Observer};

pub struct Census<'a> {
    pub moments: Moments<'a>,
    pub counts: FxHashMap<Moment, u64>,
    /// The keys of `counts`, as they first came.
    pub order: Vec<Moment>,
    pub most_cells: usize,
}

impl<'a> Census<'a> {
    pub fn new(moments: Moments<'a>) -> Self {
        Self { moments, counts: FxHashMap::default(), order: Vec::new(), most_cells: 0 }
    }
}

impl Observer for Census<'_> {
    fn notice(&mut self, event: Event<'_>, run: &mut Inspector<'_, '_>) -> ControlFlow<()> {
        if let Some(moment) = self.moments.follow(event) {
            *self.counts.entry(moment).or_insert_with(|| {
                self.order.push(moment);
                0
            }) += 1;
            self.most_cells = self.most_cells.max(run.shape().cells());
        }
        ControlFlow::Continue(())
    }
}
