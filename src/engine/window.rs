//! The part of an endless plane that a growing grid shows.
//!
//! Layers may be stored with *slack* around the window, so that it can grow without their being copied. Every layer
//! holds its own outside value there, so reading one gives the same with slack as without.

use std::ops::Range;

use crate::budget::{Buffer, Exhausted};
use crate::grid::{Axes, Body, Layer, Plane, Shape, Word};
use crate::kernels::regions::{Extent, words_of};

/// The coordinates that a box spans along each axis.
pub type Bounds = Axes<Range<i64>>;

/// The least slack that is worth a copy, in a grid of few axes.
const LEAST_SLACK: i64 = 16;

#[derive(Debug)]
pub struct Window {
    pub bounds: Bounds,
    /// The box around the cells as read and all that have ever differed from the outside.
    pub used: Bounds,
    pub margin: i64,
    pub sizes_as_read: Axes<usize>,
    pub has_slack: bool,
    /// Whether something that cannot ignore slack has run since the layers last grew. It will most likely run again.
    pub is_watched: bool,
    /// The bounds when the layers last grew, which tell the sides that are moving.
    pub bounds_at_last_copy: Bounds,
    /// The window as a region, with the extent that it shows. It is made and kept up only as it is asked for.
    pub region: Option<(Layer, Extent)>,
}

/// What the statements that make a grid grow cost, which decides how much slack they can afford.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// What they change.
    Sparse,
    /// All the stored cells, slack too.
    Sweeping,
}

impl Window {
    /// It has no margin yet.
    pub fn new(shape: &Shape, margin: i64) -> Self {
        let bounds: Bounds = shape.sizes().iter().map(|&size| 0..size as i64).collect();
        Self {
            used: bounds.clone(),
            bounds_at_last_copy: bounds.clone(),
            bounds,
            margin,
            sizes_as_read: shape.sizes().into(),
            has_slack: false,
            is_watched: true,
            region: None,
        }
    }

    /// The bounds that the used cells call for.
    pub fn fitting_bounds(&self, shape: &Shape) -> Bounds {
        let with_margin = |(axis, used): (usize, &Range<i64>)| {
            let margin = if shape.wraps(axis) { 0 } else { self.margin };
            used.start.saturating_sub(margin)..used.end.saturating_add(margin)
        };
        self.used.iter().enumerate().map(with_margin).collect()
    }

    /// What to store when the window has outgrown `stored`. Each side that is moving gets a share of the size, so that
    /// all the copies together cost a constant times the last.
    pub fn bounds_with_slack(&self, stored: &Bounds, pace: Pace) -> Bounds {
        let axes = self.bounds.len() as i64;
        let share = if pace == Pace::Sparse { axes.max(2) } else { 4 * axes };
        let least = if axes <= 2 { LEAST_SLACK } else { 0 };
        let mut roomy = stored.clone();
        for (axis, (window, before)) in self.bounds.iter().zip(&self.bounds_at_last_copy).enumerate() {
            let slack = (window.end.saturating_sub(window.start) / share).max(least);
            let range = &mut roomy[axis];
            if window.start < before.start.max(range.start) {
                range.start = range.start.min(window.start.saturating_sub(slack));
                // A row that moves by whole words is copied without shifting.
                if axis + 1 == stored.len() && slack >= 128 {
                    range.start = range.start.saturating_sub(range.start.wrapping_sub(stored[axis].start) & 63);
                }
            }
            if window.end > before.end.min(range.end) {
                range.end = range.end.max(window.end.saturating_add(slack));
            }
        }
        roomy
    }

    /// The window as a region that is true outside, so that guarding with it leaves an outside value as it is.
    pub fn region(&mut self, shape: &Shape, origin: &[i64]) -> Result<Layer, Exhausted> {
        let extent = extent_of(&self.bounds, origin);
        let (mut layer, mut shown) = match self.region.take() {
            Some(known) => known,
            None => {
                let mut bits = Buffer::zeroed(shape.words())?;
                crate::budget::visit(shape.cells())?;
                words_of(shape, &extent).for_each(|word| bits[word.index] = word.bits);
                (Layer::dense(bits).with_outside(1), extent.clone())
            }
        };
        // One side moves at a time, and the cells between its two places are flipped.
        for axis in 0..extent.len() {
            for wanted in [extent[axis].start..shown[axis].end, extent[axis].clone()] {
                let old = std::mem::replace(&mut shown[axis], wanted.clone());
                let (one, other) =
                    if old.start == wanted.start { (old.end, wanted.end) } else { (old.start, wanted.start) };
                if one != other
                    && let Body::Plane(plane) = &mut layer.body
                {
                    let mut between = shown.clone();
                    between[axis] = one.min(other)..one.max(other);
                    let flips: Buffer<Word> = Buffer::collect(words_of(shape, &between))?;
                    crate::budget::visit(64 * flips.len())?;
                    Plane::flip(plane, &flips)?;
                }
            }
        }
        self.region = Some((layer.clone(), shown));
        Ok(layer)
    }
}

/// Where a box lies among cells of which the first has these coordinates.
pub fn extent_of(bounds: &Bounds, origin: &[i64]) -> Extent {
    bounds
        .iter()
        .zip(origin)
        .map(|(range, first)| (range.start - first) as usize..(range.end - first) as usize)
        .collect()
}

pub fn bounds_of(extent: &Extent, origin: &[i64]) -> Bounds {
    extent.iter().zip(origin).map(|(range, first)| range.start as i64 + first..range.end as i64 + first).collect()
}

/// Widens a box to take in a point, along the axes that do not wrap, and tells whether it had to.
#[inline]
pub fn include(bounds: &mut Bounds, point: &[i64], shape: &Shape) -> bool {
    let mut has_grown = false;
    for (axis, (range, &place)) in bounds.iter_mut().zip(point).enumerate() {
        if !range.contains(&place) && !shape.wraps(axis) {
            *range = range.start.min(place)..range.end.max(place.saturating_add(1));
            has_grown = true;
        }
    }
    has_grown
}
