//! Keeping a growing grid's window up to date, and hiding the slack around it.

use std::rc::Rc;

use super::binding::Binding;
use super::frame::Frame;
use super::window::{Bounds, Pace, Window, bounds_of, extent_of, include};
use super::{Engine, Outcome};
use crate::diagnostics::{short_of_memory_to_grow, window_too_large};
use crate::grid::{Axes, Encoding, Layer, Offsets, Version};
use crate::ir::{NodeId, Slot};
use crate::kernels::cellwise::{Evaluator, TermId};
use crate::kernels::departures::Departures;
use crate::span::Span;

impl Engine<'_> {
    fn window(&mut self) -> &mut Window {
        self.world.window.as_mut().expect("only a growing grid gets here")
    }

    pub(super) fn start_growing(&mut self, margin: i64) -> Outcome {
        self.world.window = Some(Box::new(Window::new(&self.world.shape, margin)));
        self.fit_window(Pace::Sparse)
    }

    /// Cuts the layers to the window. Nothing but the variables may be holding one, unless it remembers its frame.
    #[inline]
    pub(super) fn drop_slack(&mut self) -> Outcome {
        let Some(window) = &mut self.world.window else { return Ok(()) };
        window.is_watched = true;
        if !window.has_slack {
            return Ok(());
        }
        let bounds = window.bounds.clone();
        self.store_in(&bounds)
    }

    /// Gives the window the bounds that the used cells call for.
    pub(super) fn fit_window(&mut self, pace: Pace) -> Outcome {
        let Some(window) = &self.world.window else { return Ok(()) };
        self.move_window(window.fitting_bounds(&self.world.shape), pace)
    }

    /// For the `suppose` at this place, which has put the grid's cells back.
    pub(super) fn put_window_back(&mut self, used: Bounds, span: Span) -> Outcome {
        if self.window().used == used {
            return Ok(());
        }
        self.window().used = used;
        self.fit_window(Pace::Sparse)?;
        if self.plan.growth.as_ref().is_some_and(|growth| growth.cutting.contains(&span)) {
            self.drop_slack()?;
        }
        Ok(())
    }

    /// If it shrinks, each layer must hold its outside value in the cells that it loses.
    pub(super) fn move_window(&mut self, bounds: Bounds, pace: Pace) -> Outcome {
        if self.window().bounds == bounds {
            return Ok(());
        }
        let stored = self.world.stored_bounds();
        let fits = bounds.iter().zip(&stored).all(|(ours, room)| room.start <= ours.start && ours.end <= room.end);
        let allows_slack = self.plan.optimized && self.observer.is_none();
        self.cache.touch(Slot::SHAPE);
        let window = self.window();
        let before = std::mem::replace(&mut window.bounds, bounds.clone());
        if fits && allows_slack {
            window.has_slack = bounds != stored;
            return Ok(());
        }
        let wants_slack = allows_slack && !window.is_watched;
        let roomy = window.bounds_with_slack(&stored, pace);
        window.is_watched = false;
        window.bounds_at_last_copy = bounds.clone();
        // Slack is only ever a saving of time, so a run that has no room for it goes on without.
        if wants_slack && self.store_in(&roomy).is_ok() {
            return Ok(());
        }
        self.store_in(&bounds).inspect_err(|_| self.window().bounds = before)
    }

    /// Moves every layer to these bounds, which hold the window.
    fn store_in(&mut self, bounds: &Bounds) -> Outcome {
        let sizes: Axes<u64> = bounds.iter().map(|range| range.end.abs_diff(range.start)).collect();
        let narrowed: Option<Axes<usize>> = sizes.iter().map(|&size| size.try_into().ok()).collect();
        let shape = narrowed.and_then(|sizes| self.world.shape.resized(&sizes).ok());
        let shape = Rc::new(shape.ok_or_else(|| window_too_large(&sizes))?);
        let origin = bounds.iter().map(|range| range.start).collect();
        self.window().region = None;
        let moved = self.move_to(Frame { shape, origin, turn: self.world.turn });
        moved.map_err(|error| short_of_memory_to_grow(error, &sizes))?;
        let window = self.window();
        window.has_slack = window.bounds != *bounds;
        Ok(())
    }

    /// Readies a growing grid for one cell to be given a value, and tells whether there is still anything to write.
    #[inline]
    pub(super) fn make_room(&mut self, point: &[i64], value: i64) -> Outcome<bool> {
        let Some(window) = &mut self.world.window else { return Ok(true) };
        let shape = &*self.world.shape;
        if value == self.world.cells.outside {
            let mut axes = window.used.iter().zip(point).enumerate();
            return Ok(axes.all(|(axis, (range, place))| range.contains(place) || shape.wraps(axis)));
        }
        if include(&mut window.used, point, shape) {
            self.fit_window(Pace::Sparse)?;
        }
        Ok(true)
    }

    /// Brings the window up to date after any change to the cells. `before` is what they were, if the outside is still
    /// the same.
    pub(super) fn follow_changes(&mut self, before: Option<&Version>) -> Outcome {
        let world = &mut self.world;
        let Some(window) = &mut world.window else { return Ok(()) };
        let mut used = extent_of(&window.used, &world.origin);
        let departures = Departures::new(&world.shape, &world.cells);
        let pace = if let Some(lists) = before.and_then(|before| world.cells.changes_since(before)) {
            lists.into_iter().try_for_each(|words| departures.include_words(&mut used, words))?;
            Pace::Sparse
        } else {
            departures.include_within(&mut used, &extent_of(&window.bounds, &world.origin))?;
            Pace::Sweeping
        };
        window.used = bounds_of(&used, &world.origin);
        self.fit_window(pace)
    }

    /// The term for the window, if there is slack.
    pub(super) fn bind_window(&mut self, binding: &mut Binding) -> Outcome<Option<TermId>> {
        let world = &mut self.world;
        let Some(window) = world.window.as_mut().filter(|window| window.has_slack) else { return Ok(None) };
        Ok(Some(binding.expression.input(window.region(&world.shape, &world.origin)?)))
    }

    /// A term that is as `root` in the window, and in the slack has its outside value and no fault.
    #[inline]
    pub(super) fn confined(
        &mut self,
        binding: &mut Binding,
        root: TermId,
        unchanged: Option<TermId>,
    ) -> Outcome<TermId> {
        if !binding.spills && !binding.expression.may_fault(root) {
            return Ok(root);
        }
        Ok(match self.bind_window(binding)? {
            Some(window) => binding.expression.confined(root, window, unchanged),
            None => root,
        })
    }

    /// A region's term that is false, and does not fault, in the slack.
    pub(super) fn inside_window(&mut self, binding: &mut Binding, region: TermId) -> Outcome<TermId> {
        let expression = &binding.expression;
        if !self.world.has_slack()
            || !(binding.spills || expression.may_fault(region) || expression.outside(region) != 0)
        {
            return Ok(region);
        }
        Ok(self.bind_window(binding)?.map_or(region, |window| binding.expression.and(window, region)))
    }

    /// Whether reading a node at these offsets from a cell of the slack may find anything but its outside value.
    pub(super) fn reaches_from_slack(&self, operand: NodeId, offsets: &Offsets) -> bool {
        let (Some(growth), Some(window)) = (&self.plan.growth, &self.world.window) else { return false };
        !growth.follows_grid[operand.index()] || offsets.iter().flatten().any(|by| by.abs() > window.margin)
    }

    /// A region without the cells of the slack, for going through its cells.
    #[inline]
    pub(super) fn members(&mut self, id: NodeId) -> Outcome<Layer> {
        if self.world.window.is_none() { self.layer(id) } else { self.members_in_window(id) }
    }

    fn members_in_window(&mut self, id: NodeId) -> Outcome<Layer> {
        let region = self.layer(id)?;
        if region.outside == 0 || !self.world.has_slack() {
            return Ok(region);
        }
        let mut binding = self.binding();
        let region = binding.expression.input(region);
        let root = self.inside_window(&mut binding, region)?;
        let members = Evaluator::default().layer(&binding.expression, root, &Encoding::Region, self.setting());
        members.map_err(|stop| self.explain(stop, &[], self.plan.graph[id].span))
    }
}
