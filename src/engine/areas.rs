//! Where a box is stored.

use super::world::World;
use super::{Engine, Outcome};
use crate::grid::Axes;
use crate::kernels::regions::Extent;
use crate::number::Comparison;
use crate::plan::Area;

impl World {
    /// Given the area's numbers. `None` if a corner is beyond the window, which is a fault.
    #[inline]
    pub fn extent_of_area(&self, area: &Area, numbers: &[i64]) -> Option<Extent> {
        let sizes = self.shape.sizes();
        let mut extent = Extent::new();
        let Area::Limits(limits) = area else {
            let (one, other) = numbers.split_at(sizes.len());
            if self.window.is_some() || self.is_sideways {
                let [one, other] = [one, other].map(|corner| self.reordered(Axes::from_slice(corner)));
                let is_within = !self.is_beyond_window(&one) && !self.is_beyond_window(&other);
                return is_within.then(|| self.extent_between(&one, &other));
            }
            for ((&one, &other), &size) in one.iter().zip(other).zip(sizes) {
                extent.push(clip(one.min(other), size)..clip(one.max(other).saturating_add(1), size));
            }
            return Some(extent);
        };
        sizes.iter().for_each(|&size| extent.push(0..size));
        for (limit, &number) in limits.iter().zip(numbers) {
            let axis = if self.is_sideways { 1 - limit.axis } else { limit.axis };
            let at = clip(number, sizes[axis]);
            let past = clip(number.saturating_add(1), sizes[axis]);
            let allowed = match limit.comparison {
                Comparison::Equal => at..past,
                Comparison::Less => 0..at,
                Comparison::LessOrEqual => 0..past,
                Comparison::Greater => past..sizes[axis],
                Comparison::GreaterOrEqual => at..sizes[axis],
                Comparison::NotEqual => unreachable!("that is no limit"),
            };
            let start = extent[axis].start.max(allowed.start);
            extent[axis] = start..extent[axis].end.min(allowed.end).max(start);
        }
        Some(extent)
    }
}

#[inline]
fn clip(coordinate: i64, size: usize) -> usize {
    coordinate.clamp(0, size as i64) as usize
}

impl Engine<'_> {
    pub(super) fn area_extent(&mut self, area: &Area) -> Outcome<Option<Extent>> {
        let numbers = match area {
            Area::Box { corners } => self.numbers(corners)?,
            Area::Limits(limits) => limits.iter().map(|limit| self.number(limit.number)).collect::<Outcome<_>>()?,
        };
        Ok(self.world.extent_of_area(area, &numbers))
    }
}
