//! Values and grids as strings of bytes, equal just when they are, so that they can be numbered.

use crate::budget::{self, Buffer, Exhausted};
use crate::engine::Outcome;
use crate::engine::list::List;
use crate::engine::value::Value;
use crate::engine::world::World;
use crate::grid::{Axes, Body, Canvas, Encoding, Layer, Narrow, Numbers, Patch, Width, Word, with_numbers};
use crate::ir::Type;
use crate::kernels::regions::Union;
use crate::kernels::states::{read_number, write_number};

pub fn encode(value: &Value, value_type: Type, world: &World, bytes: &mut Buffer<u8>) -> Result<(), Exhausted> {
    budget::spend(16)?;
    if value_type.width().is_some() {
        return value.parts().iter().try_for_each(|&part| write_number(bytes, part));
    }
    if let Value::Layer(layer) = value {
        write_number(bytes, if world.has_outside { layer.outside } else { 0 })?;
        if value_type == Type::Field {
            return encode_numbers(layer, world, bytes);
        }
        for word in layer.words() {
            write_number(bytes, word.index as i64)?;
            write_number(bytes, word.bits as i64)?;
        }
        return write_number(bytes, -1);
    }
    write_number(bytes, value.length() as i64)?;
    if let Value::List(list) = value
        && let Some(numbers) = list.numbers()
    {
        budget::spend(numbers.len())?;
        return write_all(numbers, bytes);
    }
    let item_type = value_type.item().unwrap_or(Type::Number);
    (0..value.length()).try_for_each(|place| encode(&value.get(place), item_type, world, bytes))
}

fn write_all(numbers: &Numbers, bytes: &mut Buffer<u8>) -> Result<(), Exhausted> {
    with_numbers!(numbers, numbers => numbers.iter().try_for_each(|number| write_number(bytes, number.widen())))
}

fn encode_numbers(field: &Layer, world: &World, bytes: &mut Buffer<u8>) -> Result<(), Exhausted> {
    if let Body::Array(array) = &field.body {
        return write_all(array.numbers(), bytes);
    }
    world.shape.all_cells().try_for_each(|cell| write_number(bytes, field.get(&world.shape, cell)))
}

pub fn decode(bytes: &mut &[u8], value_type: Type, world: &World) -> Outcome<Value> {
    if let Some(width) = value_type.width() {
        return Ok(Value::from_parts(&(0..width).map(|_| read_number(bytes)).collect::<Axes<i64>>()));
    }
    let first = read_number(bytes);
    if value_type == Type::Field {
        return Ok(Canvas::draw(&world.shape, Encoding::Array, |_| read_number(bytes))?.with_outside(first).into());
    }
    if value_type == Type::Region {
        let mut union = Union::new(&world.shape);
        while let Ok(index) = usize::try_from(read_number(bytes)) {
            union.add_word(Word { index, bits: read_number(bytes) as u64 })?;
        }
        return Ok(union.finish().with_outside(first).into());
    }
    let Some(item_type) = value_type.item() else {
        let letters = (0..first).filter_map(|_| char::from_u32(read_number(bytes) as u32));
        return Value::new_text(Buffer::collect(letters)?);
    };
    if let Some(width) = item_type.width() {
        let mut numbers = Numbers::zeroed(Width::One, first as usize * width)?;
        (0..numbers.len()).try_for_each(|place| numbers.set(place, read_number(bytes)))?;
        return Ok(List::of_parts(numbers, width).into());
    }
    let mut list = List::new();
    for _ in 0..first {
        list.push(decode(bytes, item_type, world)?)?;
    }
    Ok(list.into())
}

/// A grid keeps one way of being stored for the whole run, so its planes can stand for it.
pub fn encode_grid(world: &World, bytes: &mut Buffer<u8>) -> Result<(), Exhausted> {
    let Body::Coded(coded) = &world.cells.body else { return encode_numbers(&world.cells, world, bytes) };
    coded.planes.iter().flat_map(|plane| plane.bits()).try_for_each(|&bits| write_number(bytes, bits as i64))
}

/// Changes only the cells that differ, so that what was computed from the grid can catch up.
pub fn restore_grid(world: &mut World, mut bytes: &[u8]) -> Result<(), Exhausted> {
    budget::spend(bytes.len())?;
    let World { shape, cells, .. } = world;
    if cells.planes().is_empty() {
        return shape.all_cells().try_for_each(|cell| cells.set(shape, cell, read_number(&mut bytes)));
    }
    let mut patch = Patch::default();
    for (place, plane) in cells.planes().iter().enumerate() {
        let words = plane.bits().iter().enumerate();
        patch.flip(place, words.map(|(index, bits)| Word { index, bits: bits ^ read_number(&mut bytes) as u64 }))?;
    }
    patch.apply(shape, cells)
}
