//! Where layers, lists and the search lie in memory, in a form that machine code can read.

use std::ptr::{null, null_mut};
use std::rc::Rc;

use crate::budget::Budget;
use crate::engine::routine::instruction::{Destination, Holder, Instruction, Path, Register, Routine, Service};
use crate::engine::routine::machine::Machine;
use crate::engine::value::Value;
use crate::engine::world::World;
use crate::grid::{Body, Encoding, Layer, Loan, Numbers, with_numbers};
use crate::ir::Slot;

use crate::kernels::states::tray::Tray;
use crate::limits::MAX_DIMENSIONS;

/// One interpreted write takes about as long as counting or comparing so many cells, or so many items.
const CELLS_PER_WRITE: usize = 64;
const ITEMS_PER_WRITE: usize = 8;
const LEAST_WRITES: usize = 64;

/// How a source is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub enum Form {
    /// In no way that machine code reaches.
    Other,
    /// Numbers of each [`Width`](crate::grid::Width).
    Bytes1,
    Bytes2,
    Bytes4,
    Bytes8,
    Text,
    /// A list of which only the length can be read.
    Values,
    Region,
    /// Codes in so many planes.
    Planes1,
    Planes2,
    Planes3,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct View {
    pub form: Form,
    /// For a source within a list, its position there.
    pub key: i64,
    /// For such a source, the [`ItemViews::era`] in which it was opened.
    pub era: u64,
    /// The items of a list, the cells of an array, or the words of a plane.
    pub length: usize,
    pub data: [*mut u8; 3],
    pub palette: *const i64,
    pub outside: i64,
    /// For a list that is being added to, the items that it has room for.
    pub room: usize,
    /// Numbers from this one up to so many more may be written.
    pub low: i64,
    pub span: u64,
}

/// Something that instructions read, or that they write.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Source {
    pub holder: Holder,
    /// For an item of the holder, the register with its position.
    pub key: Option<Register>,
    purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Reading,
    Writing,
    Pushing,
}

pub struct Sources {
    pub all: Vec<Source>,
    /// For each instruction.
    pub used_at: Vec<Option<usize>>,
    pushed: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Stretch {
    pub first: i64,
    pub length: u64,
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Axis {
    pub stored: Stretch,
    pub window: Stretch,
    /// Where a write does not make the grid grow.
    pub used: Stretch,
    /// Its size if it wraps, and otherwise 0.
    pub period: u64,
}

#[repr(C)]
pub struct Layout {
    pub rows: usize,
    pub width: usize,
    pub stride: usize,
    pub tray: *mut Tray,
    /// How many offers the code may put there.
    pub room: usize,

    pub axes: [Axis; MAX_DIMENSIONS],
}

/// The views of the items that one source has reached, by their positions modulo a power of two.
#[repr(C)]
pub struct ItemViews {
    pub first: *const View,
    pub mask: usize,
    /// Counting it up closes them all.
    pub era: u64,
    slots: Vec<View>,
    /// How many open views have been displaced. It doubles once that has cost as much.
    displaced: usize,
    /// Of the one that was last asked for.
    form: Form,
}

pub struct Views<'r> {
    sources: &'r Sources,
    /// For each source. That of an item only points to its table.
    views: Vec<View>,
    /// For each source that is an item.
    tables: Vec<Option<Box<ItemViews>>>,
    layout: Box<Layout>,
    /// The writes that have been interpreted since the engine last had the chance to ask for a count or a sum.
    unseen_writes: usize,
}

impl Sources {
    pub fn of(routine: &Routine) -> Self {
        let mut all = Vec::new();
        let mut number = |source: Source| {
            all.iter().position(|&known| known == source).unwrap_or_else(|| {
                all.push(source);
                all.len() - 1
            })
        };
        let used_at = routine.code.iter().map(|instruction| Source::of(instruction).map(&mut number)).collect();
        let pushed = (0..all.len()).filter(|&number| all[number].purpose == Purpose::Pushing).collect();
        Self { all, used_at, pushed }
    }

    /// The source that reads the list which an instruction adds to.
    pub fn reader_for(&self, position: usize) -> Option<usize> {
        let reader = Source { purpose: Purpose::Reading, ..self.all[self.used_at[position]?] };
        self.all.iter().position(|&source| source == reader)
    }
}

impl Source {
    fn of(instruction: &Instruction) -> Option<Self> {
        // `own` is how many of the indices the instruction applies to the source.
        let along = |path: &Path, own: usize, purpose| match path.indices[..path.indices.len() - own] {
            [] => Some(Self { holder: path.holder, key: None, purpose }),
            [key] if purpose != Purpose::Pushing => Some(Self { holder: path.holder, key: Some(key), purpose }),
            _ => None,
        };
        #[expect(clippy::wildcard_enum_match_arm, reason = "no other is compiled to reach into a holder")]
        match *instruction {
            Instruction::ReadCell { layer: ref path, .. } | Instruction::Length { list: ref path, .. } => {
                along(path, 0, Purpose::Reading)
            }
            Instruction::ReadOutside { holder, .. } => along(&holder.into(), 0, Purpose::Reading),
            Instruction::Poke { .. } => along(&Holder::Grid.into(), 0, Purpose::Writing),
            Instruction::Item { ref item, .. } => along(item, 1, Purpose::Reading),
            Instruction::Store { ref target, cell, .. } => along(target, usize::from(cell.is_none()), Purpose::Writing),
            Instruction::Push { ref list, .. } => along(list, 0, Purpose::Pushing),
            _ => None,
        }
    }
}

impl View {
    const CLOSED: Self = Self {
        form: Form::Other,
        key: 0,
        era: 0,
        length: 0,
        data: [null_mut(); 3],
        palette: null(),
        outside: 0,
        room: 0,
        low: 0,
        span: 0,
    };

    fn at<T>(form: Form, data: *const T, length: usize) -> Self {
        Self { form, length, data: [data.cast_mut().cast(), null_mut(), null_mut()], ..Self::CLOSED }
    }

    fn of_numbers(numbers: &Numbers, length: usize) -> Self {
        let form = [Form::Bytes1, Form::Bytes2, Form::Bytes4, Form::Bytes8][numbers.width() as usize];
        with_numbers!(numbers, items => Self::at(form, items.as_ptr(), length))
    }

    fn of_layer(layer: &Layer) -> Self {
        let view = match &layer.body {
            Body::Array(array) => Self::of_numbers(array.numbers(), array.numbers().len()),
            Body::Plane(plane) => Self::at(Form::Region, plane.bits().as_ptr(), plane.bits().len()),
            Body::Coded(coded) => {
                let form = [Form::Planes1, Form::Planes2, Form::Planes3][coded.planes.len() - 1];
                let length = coded.planes[0].bits().len();
                let mut view = Self { form, length, palette: coded.palette.0.as_ptr(), ..Self::CLOSED };
                for (data, plane) in view.data.iter_mut().zip(&coded.planes) {
                    *data = plane.bits().as_ptr().cast_mut().cast();
                }
                view
            }
            Body::Words(_) | Body::Spots(_) => Self::CLOSED,
        };
        Self { outside: layer.outside, ..view }
    }

    fn of(value: &Value) -> Self {
        if let Value::Layer(layer) = value {
            return Self::of_layer(layer);
        }
        if let Value::Text(text) = value {
            return Self::at(Form::Text, text.as_ptr(), text.len());
        }
        let Value::List(list) = value else { return Self::CLOSED };
        match list.numbers() {
            Some(numbers) => Self::of_numbers(numbers, list.len()),
            None => Self { form: Form::Values, length: list.len(), ..Self::CLOSED },
        }
    }

    fn writable_layer(layer: &mut Layer, may_forget: bool) -> Option<Self> {
        let mut view = Self::of_layer(layer);
        match layer.lend(may_forget)? {
            Loan::Planes(planes) => {
                view.data.iter_mut().zip(planes).for_each(|(data, bits)| *data = bits.as_mut_ptr().cast());
            }
            Loan::Numbers(numbers, bounds) => {
                view.data[0] = with_numbers!(numbers, items => items.as_mut_ptr().cast());
                view.low = bounds.low;
                view.span = bounds.high.abs_diff(bounds.low);
            }
        }
        Some(view)
    }

    fn growable(value: &mut Value) -> Option<Self> {
        let Value::List(list) = value else { return None };
        let mut view = Self::of_numbers(list.numbers()?, list.len());
        let bounds = list.numbers()?.width().finite_numbers();
        (view.data[0], view.room) = Rc::get_mut(list)?.lend_room()?;
        Some(Self { low: bounds.low, span: bounds.high.abs_diff(bounds.low), ..view })
    }

    /// `writes` is how many have been interpreted lately. Once those have cost as much as looking at all of it again,
    /// whatever is being kept up is given up.
    fn writable(value: &mut Value, key: Option<i64>, writes: usize, cells: usize) -> Option<Self> {
        if let Value::Layer(layer) = value {
            return Self::writable_layer(layer, writes > cells / CELLS_PER_WRITE);
        }
        let Value::List(list) = value else { return None };
        let length = list.len();
        let inner = list.values().and_then(<[Value]>::first).map_or(1, |first| first.length().max(1));
        let (numbers, items) = Rc::get_mut(list)?.lend(writes > LEAST_WRITES + length * inner / ITEMS_PER_WRITE)?;
        if let Some(key) = key {
            return Self::writable(items.get_mut(key as usize)?, None, writes, cells);
        }
        let numbers = numbers?;
        let bounds = numbers.width().finite_numbers();
        let mut view = Self::of_numbers(numbers, length);
        view.data[0] = with_numbers!(numbers, items => items.as_mut_ptr().cast());
        Some(Self { low: bounds.low, span: bounds.high.abs_diff(bounds.low), ..view })
    }
}

impl ItemViews {
    const MOST_SLOTS: usize = 1 << 12;

    fn new() -> Box<Self> {
        let slots = vec![View::CLOSED];
        Box::new(Self { first: slots.as_ptr(), mask: 0, era: 0, slots, displaced: 0, form: Form::Other })
    }

    fn close(&mut self, key: i64) {
        let slot = &mut self.slots[key as usize & self.mask];
        if slot.key == key {
            slot.form = Form::Other;
        }
    }

    fn put(&mut self, key: i64, view: View) {
        let old = &self.slots[key as usize & self.mask];
        self.displaced += usize::from(old.form != Form::Other && old.era == self.era && old.key != key);
        let length = self.slots.len();
        if self.displaced > length && length < Self::MOST_SLOTS && Budget::current().can_spare(length << 12) {
            self.slots = vec![View::CLOSED; 2 * length];
            self.mask = 2 * length - 1;
            self.displaced = 0;
        }
        self.slots[key as usize & self.mask] = View { key, era: self.era, ..view };
        self.first = self.slots.as_ptr();
        self.form = view.form;
    }
}

impl Layout {
    fn measure(&mut self, world: &World) {
        let shape = &*world.shape;
        self.rows = shape.rows();
        self.width = shape.width();
        self.stride = shape.stride();
        for (number, (axis, &size)) in self.axes.iter_mut().zip(shape.sizes()).enumerate() {
            let stored = Stretch { first: world.origin[number], length: size as u64 };
            *axis = Axis {
                stored,
                window: stored,
                used: stored,
                period: if shape.wraps(number) { size as u64 } else { 0 },
            };
            if let Some(window) = world.window.as_ref().filter(|_| !shape.wraps(number)) {
                let stretch = |range: &std::ops::Range<i64>| Stretch {
                    first: range.start,
                    length: range.end.abs_diff(range.start),
                };
                axis.window = stretch(&window.bounds[number]);
                axis.used = stretch(&window.used[number]);
            }
        }
    }
}

impl<'r> Views<'r> {
    pub fn new(sources: &'r Sources, machine: &mut Machine<'_, '_>) -> Self {
        let axes = [Axis::default(); MAX_DIMENSIONS];
        let layout = Box::new(Layout { rows: 0, width: 0, stride: 0, tray: null_mut(), room: 0, axes });
        let mut tables: Vec<_> = sources.all.iter().map(|source| source.key.map(|_| ItemViews::new())).collect();
        let pointing = |table: &mut Option<Box<ItemViews>>| match table {
            Some(table) => View::at(Form::Other, &raw const **table, 0),
            None => View::CLOSED,
        };
        let views = tables.iter_mut().map(pointing).collect();
        let mut views = Self { sources, views, tables, layout, unseen_writes: 0 };
        views.layout.measure(&machine.engine.world);
        views.renew(machine, |_| true);
        if let Some(explorer) = machine.engine.explorers.last_mut() {
            views.layout.tray = &raw mut *explorer.frontier.tray;
        }
        views
    }

    pub fn addresses(&mut self) -> (*const View, *const Layout) {
        (self.views.as_mut_ptr(), &raw mut *self.layout)
    }

    pub fn set_room(&mut self, room: usize) {
        self.layout.room = room;
    }

    pub fn form(&self, source: usize) -> Option<Form> {
        let form = self.tables[source].as_ref().map_or(self.views[source].form, |table| table.form);
        Some(form).filter(|&form| form != Form::Other)
    }

    /// Tells each list of the items that machine code has added, before anything else looks at it.
    #[inline(always)]
    pub fn take_in_pushes(&mut self, machine: &mut Machine<'_, '_>) {
        for &number in &self.sources.pushed {
            let view = &self.views[number];
            let index = machine.index_of(self.sources.all[number].holder);
            if view.form != Form::Other
                && let Value::List(list) = &mut machine.engine.variables[index]
                && view.length > list.len()
            {
                let list = Rc::get_mut(list).expect("a view is closed before its list is shared");
                // SAFETY: the code writes each item in full before it counts it, and stays within the view's room.
                unsafe { list.take_in(view.length) };
            }
        }
    }

    /// Catches up with an instruction that has just been interpreted.
    #[inline(always)]
    pub fn follow(&mut self, machine: &mut Machine<'_, '_>, position: usize) {
        use Instruction::*;
        match machine.routine.code[position] {
            Call(ref call) => self.follow_service(machine, &call.service),
            Yield(_) => self.follow_engine(machine),
            Take { .. } if machine.engine.explorer().has_tables => self.follow_engine(machine),

            Poke { .. } if machine.engine.plan.is_growing => {
                self.layout.measure(&machine.engine.world);
                self.renew(machine, |_| true);
                self.open(machine, position);
            }
            Poke { .. } => {
                self.renew(machine, |source| source.holder == Holder::Grid);
                self.open(machine, position);
            }
            Store { target: ref path, .. } | Push { list: ref path, .. } => {
                self.renew_within(machine, path);
                self.open(machine, position);
            }
            Item { .. } | Length { .. } | ReadCell { .. } => self.open(machine, position),
            Copy { .. } | Arithmetic { .. } | Advance { .. } | TryAdd { .. } | Abs { .. } | Jump(_) | Branch { .. } => {
            }
            Tick | Finish | Locate { .. } | PointOf { .. } | InWindow { .. } | Extent { .. } | OnlyCell { .. } => {}
            ReadOutside { .. } | InKind { .. } | Direction { .. } | Take { .. } | Offer { .. } | Errand(_) => {}
        }
    }

    fn follow_service(&mut self, machine: &mut Machine<'_, '_>, service: &Service) {
        #[expect(clippy::wildcard_enum_match_arm, reason = "the last arm is right for any service")]
        match *service {
            Service::CountRound | Service::RangeLength { .. } | Service::Goal { .. } | Service::NumberGrid { .. } => {}
            // An index would not learn of the writes that follow.
            Service::Find { ref list, .. } => {
                self.renew(machine, |source| source.holder == list.holder && source.purpose == Purpose::Writing)
            }
            Service::Number { .. } => {}
            Service::Release(holder) => self.renew(machine, |source| source.holder == holder),
            Service::Clear(holder) => {
                self.renew(machine, |source| source.holder == holder);
                for &number in self.sources.pushed.iter().filter(|&&number| self.sources.all[number].holder == holder) {
                    let index = machine.index_of(holder);
                    self.views[number] = View::growable(&mut machine.engine.variables[index]).unwrap_or(View::CLOSED);
                }
            }
            Service::Hold { to, ref from } => {
                self.renew(machine, |source| source.holder == to || source.holder == from.holder)
            }
            Service::StartLog { .. } | Service::Undo { .. } => {
                self.renew(machine, |source| source.holder == Holder::Grid)
            }
            Service::Next { to: Destination::Holder(holder), .. } => {
                self.renew(machine, |source| source.holder == holder)
            }
            _ => self.follow_engine(machine),
        }
    }

    /// The engine may have changed, shared or started to watch anything.
    fn follow_engine(&mut self, machine: &Machine<'_, '_>) {
        self.unseen_writes = 0;
        if machine.engine.plan.is_growing {
            self.layout.measure(&machine.engine.world);
        }
        self.renew(machine, |_| true);
    }

    /// A whole holder is looked at again for reading. Any other view stays closed until it is next needed.
    #[inline]
    fn renew(&mut self, machine: &Machine<'_, '_>, is_affected: impl Fn(&Source) -> bool) {
        let views = self.views.iter_mut().zip(&mut self.tables);
        for ((view, table), source) in views.zip(&self.sources.all).filter(|(_, source)| is_affected(source)) {
            if let Some(table) = table {
                table.era += 1;
            } else if source.purpose != Purpose::Reading {
                view.form = Form::Other;
            } else if source.holder == Holder::Grid {
                *view = View::of_layer(&machine.engine.world.cells);
                // Code that reads a grid of planes checks only the length.
                if matches!(machine.engine.plan.encoding, Encoding::Coded(_)) && view.palette.is_null() {
                    *view = View::CLOSED;
                }
            } else {
                *view = View::of(&machine.engine.variables[machine.index_of(source.holder)]);
            }
        }
    }

    /// After a write along a path, which leaves the holder's other items where they were.
    fn renew_within(&mut self, machine: &Machine<'_, '_>, path: &Path) {
        self.renew(machine, |source| source.holder == path.holder && source.key.is_none());
        let Some(&index) = path.indices.first() else { return };
        for (table, source) in self.tables.iter_mut().zip(&self.sources.all) {
            if let Some(table) = table
                && source.holder == path.holder
            {
                table.close(machine.get(index));
            }
        }
    }

    /// Makes the view that would have spared an instruction its call.
    fn open(&mut self, machine: &mut Machine<'_, '_>, position: usize) {
        let Some(number) = self.sources.used_at[position] else { return };
        let Source { holder, key, purpose } = self.sources.all[number];
        let key = key.map(|key| machine.get(key));
        let view = if purpose == Purpose::Pushing {
            let index = machine.index_of(holder);
            View::growable(&mut machine.engine.variables[index])
        } else if purpose == Purpose::Writing {
            self.lend(machine, holder, key)
        } else if let Some(key) = key {
            let Value::List(list) = &machine.engine.variables[machine.index_of(holder)] else { return };
            list.values().and_then(|items| items.get(key as usize)).map(View::of)
        } else {
            return;
        };
        let view = view.unwrap_or(View::CLOSED);
        match (&mut self.tables[number], key) {
            (Some(table), Some(key)) => table.put(key, view),
            _ => self.views[number] = view,
        }
    }

    /// The write that was just interpreted has made stale all that was computed from the holder, and the view is closed
    /// before anything more is.
    fn lend(&mut self, machine: &mut Machine<'_, '_>, holder: Holder, key: Option<i64>) -> Option<View> {
        self.unseen_writes += 1;
        let writes = self.unseen_writes;
        let cells = machine.engine.world.shape.cells();
        let engine = &mut *machine.engine;
        if let Holder::Variable(variable) = holder {
            return View::writable(&mut engine.variables[variable.index()], key, writes, cells);
        }
        // On a growing grid, a write of the outside value may have been no write at all.
        engine.cache.touch(Slot::CONTENTS);
        let is_recorded = engine.world.cells.planes().iter().any(|plane| !plane.journal().is_dormant());
        let may_forget = writes > cells / CELLS_PER_WRITE;
        if engine.world.undo.depth > 0 || is_recorded && !may_forget {
            return None;
        }
        View::writable_layer(&mut engine.world.cells, may_forget)
    }
}
