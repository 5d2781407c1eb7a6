//! Machine code that finds, reads and writes cells and items.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I16, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Type, Value};

use super::emitter::Emitter;
use super::views::{Axis, Form, ItemViews, Layout, Stretch, View};
use crate::engine::routine::instruction::{Holder, Instruction, Label, Register};
use crate::grid::{Encoding, Kind, Palette, Shape};
use crate::number::INF;

/// A kind of more ranges than this is tested by the interpreter.
const MOST_RANGES: usize = 16;

/// The view of the present instruction, once its form has been checked.
#[derive(Clone, Copy)]
struct Opened {
    form: Form,
    /// Where it is: so many bytes past an address.
    base: Value,
    offset: usize,
}

impl Form {
    fn number_type(self) -> Option<Type> {
        match self {
            Self::Bytes1 => Some(I8),
            Self::Bytes2 => Some(I16),
            Self::Bytes4 | Self::Text => Some(I32),
            Self::Bytes8 => Some(I64),
            Self::Other | Self::Values | Self::Region | Self::Planes1 | Self::Planes2 | Self::Planes3 => None,
        }
    }

    fn planes(self) -> usize {
        1 + usize::from(self == Self::Planes2) + 2 * usize::from(self == Self::Planes3)
    }
}

impl<'s> Emitter<'s, '_> {
    /// The grid's palette, if the present instruction reaches into a grid that is stored in planes.
    pub fn coded_grid(&self) -> Option<&'s Palette> {
        let source = self.subject.sources.all[self.subject.sources.used_at[self.position]?];
        let Encoding::Coded(palette) = &self.subject.plan.encoding else { return None };
        (source.holder == Holder::Grid).then_some(palette)
    }

    fn open(&mut self) -> Option<Opened> {
        let source = self.subject.sources.used_at[self.position]?;
        let form = Some(self.subject.forms[source]).filter(|&form| form != Form::Other)?;
        let mut view = Opened { form, base: self.views, offset: source * size_of::<View>() };
        if let Some(key) = self.subject.sources.all[source].key {
            let table = self.field(view, offset_of!(View, data));
            let wanted = self.get(key);
            let mask = self.load(table, offset_of!(ItemViews, mask));
            let slot = self.builder.ins().band(wanted, mask);
            let offset = self.builder.ins().imul_imm_s(slot, size_of::<View>() as i64);
            let first = self.load(table, offset_of!(ItemViews, first));
            view = Opened { form, base: self.builder.ins().iadd(first, offset), offset: 0 };
            let present = self.field(view, offset_of!(View, key));
            self.guard_that(wanted, IntCC::Equal, present);
            let era = self.load(table, offset_of!(ItemViews, era));
            let opened = self.field(view, offset_of!(View, era));
            self.guard_that(era, IntCC::Equal, opened);
        }
        let is_read = matches!(self.subject.routine.code[self.position], Instruction::ReadCell { .. });
        if !(is_read && self.coded_grid().is_some()) {
            let present = self.field(view, offset_of!(View, form));
            self.guard_within(present, form as i64, form as i64);
        }
        Some(view)
    }

    fn field(&mut self, view: Opened, offset: usize) -> Value {
        self.load(view.base, view.offset + offset)
    }

    /// A number of the layout, which is a constant if the grid's shape is.
    fn measure(&mut self, offset: usize, of: impl FnOnce(&Shape) -> usize) -> Value {
        match &self.subject.constants.shape {
            Some(shape) => self.number(of(shape) as i64),
            None => self.load(self.layout, offset),
        }
    }

    fn guard_index(&mut self, view: Opened, index: Value) {
        let length = self.field(view, offset_of!(View, length));
        self.guard_that(index, IntCC::UnsignedLessThan, length);
    }

    fn address(&mut self, view: Opened, plane: usize, index: Value, bytes: usize) -> Value {
        let data = self.field(view, offset_of!(View, data) + plane * 8);
        let offset = self.builder.ins().imul_imm_s(index, bytes as i64);
        self.builder.ins().iadd(data, offset)
    }

    fn load_number(&mut self, address: Value, number_type: Type, place: usize) -> Value {
        let offset = (place * number_type.bytes() as usize) as i32;
        let stored = self.builder.ins().load(number_type, MemFlagsData::trusted(), address, offset);
        if number_type == I64 {
            return stored;
        }
        let number = self.builder.ins().sextend(I64, stored);
        let largest = (1 << (number_type.bits() - 1)) - 1;
        let is_infinite = self.builder.ins().icmp_imm_s(IntCC::Equal, number, largest);
        let infinity = self.number(INF);
        self.builder.ins().select(is_infinite, infinity, number)
    }

    /// Writes the item of so many numbers at an index.
    fn store_numbers(&mut self, view: Opened, index: Value, parts: &[Register]) -> Option<()> {
        self.guard_index(view, index);
        self.write_numbers(view, index, parts)
    }

    fn write_numbers(&mut self, view: Opened, index: Value, parts: &[Register]) -> Option<()> {
        let number_type = view.form.number_type()?;
        let bytes = number_type.bytes() as usize;
        let parts: Vec<Value> = parts.iter().map(|&part| self.get(part)).collect();
        for &part in &parts {
            let [low, span] = [offset_of!(View, low), offset_of!(View, span)].map(|offset| self.field(view, offset));
            let above = self.builder.ins().isub(part, low);
            self.guard_that(above, IntCC::UnsignedLessThanOrEqual, span);
        }
        let address = self.address(view, 0, index, bytes * parts.len());
        for (place, &part) in parts.iter().enumerate() {
            let stored = if number_type == I64 { part } else { self.builder.ins().ireduce(number_type, part) };
            self.store(stored, address, place * bytes);
        }
        Some(())
    }

    pub fn push(&mut self, parts: &[Register]) -> Option<()> {
        let view = self.open()?;
        let [length, room] = [offset_of!(View, length), offset_of!(View, room)].map(|offset| self.field(view, offset));
        self.guard_that(length, IntCC::UnsignedLessThan, room);
        self.write_numbers(view, length, parts)?;
        let longer = self.builder.ins().iadd_imm_s(length, 1);
        let reader = self.subject.sources.reader_for(self.position).map(|source| source * size_of::<View>());
        for offset in reader.into_iter().chain([view.offset]) {
            self.store(longer, self.views, offset + offset_of!(View, length));
        }
        Some(())
    }

    pub fn read_outside(&mut self, to: Register) -> Option<()> {
        let view = self.open()?;
        let outside = self.field(view, offset_of!(View, outside));
        self.set(to, outside);
        Some(())
    }

    pub fn length(&mut self, to: Register) -> Option<()> {
        let view = self.open()?;
        let length = self.field(view, offset_of!(View, length));
        self.set(to, length);
        Some(())
    }

    pub fn item(&mut self, to: &[Register], index: Register) -> Option<()> {
        let view = self.open()?;
        let number_type = view.form.number_type()?;
        let index = self.get(index);
        self.guard_index(view, index);
        let address = self.address(view, 0, index, number_type.bytes() as usize * to.len());
        for (place, &to) in to.iter().enumerate() {
            let number = self.load_number(address, number_type, place);
            self.set(to, number);
        }
        Some(())
    }

    pub fn store_item(&mut self, index: Register, parts: &[Register]) -> Option<()> {
        let view = self.open()?;
        let index = self.get(index);
        self.store_numbers(view, index, parts)
    }

    /// A coordinate's distance from the start of one of an axis's stretches. One that is beyond it goes to `missing`.
    fn place_within(&mut self, coordinate: Register, axis: usize, stretch: usize, missing: Block) -> Value {
        let offset = offset_of!(Layout, axes) + axis * size_of::<Axis>() + stretch;
        let mut place = self.get(coordinate);
        if self.subject.plan.is_growing {
            let first = self.load(self.layout, offset + offset_of!(Stretch, first));
            place = self.builder.ins().isub(place, first);
        }
        let length = self.measure(offset + offset_of!(Stretch, length), |shape| shape.sizes()[axis]);
        let is_within = self.builder.ins().icmp(IntCC::UnsignedLessThan, place, length);
        if !self.wraps {
            self.unless_zero(is_within, missing);
            return place;
        }
        let [beyond, done] = [self.block(), self.block()];
        let wrapped = self.builder.append_block_param(done, I64);
        self.builder.ins().brif(is_within, done, &[place.into()], beyond, &[]);
        self.builder.switch_to_block(beyond);
        let period = |shape: &Shape| if shape.wraps(axis) { shape.sizes()[axis] } else { 0 };
        let period = self.measure(offset - stretch + offset_of!(Axis, period), period);
        self.unless_zero(period, missing);
        self.guard_finite(place);
        let remainder = self.floor_division(false, place, period);
        self.builder.ins().jump(done, &[remainder.into()]);
        self.builder.switch_to_block(done);
        wrapped
    }

    /// Where in the layout a part of an axis's stored stretch is.
    fn stored(axis: usize, part: usize) -> usize {
        offset_of!(Layout, axes) + axis * size_of::<Axis>() + offset_of!(Axis, stored) + part
    }

    /// The row and the column.
    fn find_cell(&mut self, coordinates: &[Register], missing: Block) -> [Value; 2] {
        let mut row = self.number(0);
        let mut column = row;
        for (axis, &coordinate) in coordinates.iter().enumerate() {
            if axis == 1 {
                row = column;
            } else if axis > 1 {
                let size =
                    self.measure(Self::stored(axis - 1, offset_of!(Stretch, length)), |shape| shape.sizes()[axis - 1]);
                let earlier = self.builder.ins().imul(row, size);
                row = self.builder.ins().iadd(earlier, column);
            }
            column = self.place_within(coordinate, axis, offset_of!(Axis, stored), missing);
        }
        [row, column]
    }

    pub fn locate(&mut self, to: [Register; 2], coordinates: &[Register], missing: Label) {
        let [row, column] = self.find_cell(coordinates, self.block_at(missing));
        self.set(to[0], row);
        self.set(to[1], column);
    }

    fn guard_stretch(&mut self, coordinates: &[Register], stretch: usize) {
        let unusual = self.unusual();
        for (axis, &coordinate) in coordinates.iter().enumerate() {
            self.place_within(coordinate, axis, stretch, unusual);
        }
    }

    pub fn in_window(&mut self, coordinates: &[Register]) {
        self.guard_stretch(coordinates, offset_of!(Axis, window));
    }

    pub fn point_of(&mut self, to: &[Register], cell: [Register; 2]) -> Option<()> {
        let places = cell.get(2usize.checked_sub(to.len())?..)?;
        for (axis, (&to, &place)) in to.iter().zip(places).enumerate() {
            let mut coordinate = self.get(place);
            if self.subject.plan.is_growing {
                let first = self.load(self.layout, Self::stored(axis, offset_of!(Stretch, first)));
                coordinate = self.builder.ins().iadd(coordinate, first);
            }
            self.set(to, coordinate);
        }
        Some(())
    }

    pub fn extent(&mut self, to: [Register; 2]) {
        let rows = self.measure(offset_of!(Layout, rows), Shape::rows);
        let width = self.measure(offset_of!(Layout, width), Shape::width);
        self.set(to[0], rows);
        self.set(to[1], width);
    }

    fn index_of(&mut self, [row, column]: [Value; 2]) -> Value {
        let width = self.measure(offset_of!(Layout, width), Shape::width);
        let earlier = self.builder.ins().imul(row, width);
        self.builder.ins().iadd(earlier, column)
    }

    fn word_of(&mut self, view: Opened, [row, column]: [Value; 2]) -> Value {
        let stride = self.measure(offset_of!(Layout, stride), Shape::stride);
        let earlier = self.builder.ins().imul(row, stride);
        let place = self.builder.ins().ushr_imm_u(column, 6);
        let word = self.builder.ins().iadd(earlier, place);
        self.guard_index(view, word);
        word
    }

    pub fn read_cell(&mut self, to: Register, cell: [Register; 2]) -> Option<()> {
        let view = self.open()?;
        let cell = cell.map(|register| self.get(register));
        if let Some(number_type) = view.form.number_type() {
            let index = self.index_of(cell);
            self.guard_index(view, index);
            let address = self.address(view, 0, index, number_type.bytes() as usize);
            let number = self.load_number(address, number_type, 0);
            self.set(to, number);
            return Some(());
        }
        let word = self.word_of(view, cell);
        let mut code = self.number(0);
        for plane in 0..view.form.planes() {
            let address = self.address(view, plane, word, 8);
            let bits = self.load(address, 0);
            // A shift takes its count modulo 64.
            let shifted = self.builder.ins().ushr(bits, cell[1]);
            let bit = self.builder.ins().band_imm_s(shifted, 1);
            let placed = self.builder.ins().ishl_imm_u(bit, plane as i64);
            code = self.builder.ins().bor(code, placed);
        }
        if let Some(&[clear, set]) = self.coded_grid().map(|palette| &*palette.0) {
            let [clear, set] = [clear, set].map(|number| self.number(number));
            code = self.builder.ins().select(code, set, clear);
        } else if view.form != Form::Region {
            let palette = self.field(view, offset_of!(View, palette));
            let offset = self.builder.ins().ishl_imm_u(code, 3);
            let address = self.builder.ins().iadd(palette, offset);
            code = self.load(address, 0);
        }
        self.set(to, code);
        Some(())
    }

    fn store_code(&mut self, view: Opened, cell: [Value; 2], code: Value) {
        let word = self.word_of(view, cell);
        for plane in 0..view.form.planes() {
            let address = self.address(view, plane, word, 8);
            let bits = self.load(address, 0);
            let old = self.builder.ins().ushr(bits, cell[1]);
            let new = self.builder.ins().ushr_imm_u(code, plane as i64);
            let difference = self.builder.ins().bxor(old, new);
            let differs = self.builder.ins().band_imm_s(difference, 1);
            let flip = self.builder.ins().ishl(differs, cell[1]);
            let flipped = self.builder.ins().bxor(bits, flip);
            self.store(flipped, address, 0);
        }
    }

    pub fn store_cell(&mut self, cell: [Register; 2], value: Register) -> Option<()> {
        let view = self.open()?;
        let cell = cell.map(|register| self.get(register));
        if view.form == Form::Region {
            let truth = self.get(value);
            self.store_code(view, cell, truth);
            return Some(());
        }
        let index = self.index_of(cell);
        self.store_numbers(view, index, &[value])
    }

    pub fn poke(&mut self, coordinates: &[Register], register: Register) -> Option<()> {
        let plan = self.subject.plan;
        let view = self.open()?;
        if plan.is_growing {
            self.guard_stretch(coordinates, offset_of!(Axis, used));
        }
        let unusual = self.unusual();
        let cell = self.find_cell(coordinates, unusual);
        let value = self.get(register);
        if view.form.number_type().is_some() {
            if let Some(legend) = plan.legend.as_ref().filter(|legend| legend.closed) {
                let is_allowed = self.membership(value, &legend.kinds)?;
                self.guard(is_allowed);
            }
            let index = self.index_of(cell);
            return self.store_numbers(view, index, &[register]);
        }
        let Encoding::Coded(palette) = &plan.encoding else { return None };
        // One more than the value's code, or 0 if it has none.
        let mut found = self.number(0);
        for (ordinal, &known) in (1..).zip(&palette.0) {
            let is_it = self.is_within(value, known, known);
            let ordinal = self.number(ordinal);
            found = self.builder.ins().select(is_it, ordinal, found);
        }
        self.guard(found);
        let code = self.builder.ins().iadd_imm_s(found, -1);
        self.store_code(view, cell, code);
        Some(())
    }

    fn membership(&mut self, value: Value, kinds: &[Kind]) -> Option<Value> {
        let ranges = || kinds.iter().flat_map(|kind| &kind.values);
        if ranges().count() > MOST_RANGES {
            return None;
        }
        let tests: Vec<Value> = ranges().map(|range| self.is_within(value, *range.start(), *range.end())).collect();
        tests.into_iter().reduce(|one, other| self.builder.ins().bor(one, other))
    }

    pub fn in_kind(&mut self, to: Register, value: Register, kind: usize) -> Option<()> {
        let value = self.get(value);
        let holds = self.membership(value, &self.subject.plan.legend.as_ref()?.kinds[kind..=kind])?;
        let truth = self.builder.ins().uextend(I64, holds);
        self.set(to, truth);
        Some(())
    }
}
