//! An array as `numpy.save` writes it.

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use super::sheet::Sheet;
use crate::diagnostics::{Diagnostic, FileProblem};
use crate::grid::{Axes, Cell, Contents, Shape};
use crate::input::GridRequest;
use crate::input::spacing::{Filler, skip_blank_lines};
use crate::input::text::Text;
use crate::limits::MAX_NPY_HEADER_BYTES;
use crate::number::LARGEST;

const MAGIC: &[u8] = b"\x93NUMPY";
const EARNEST_BYTES: usize = 1 << 20;

#[derive(Clone, Copy)]
struct ItemType {
    kind: TypeChar,
    bytes: usize,
    is_big_endian: bool,
}

pub fn read_npy(text: &mut Text<'_>, request: &GridRequest<'_>) -> Result<(Shape, Contents), Box<Diagnostic>> {
    let refuse = |problem| request.reading().refuse_file(problem, None);
    text.has_bytes(MAX_NPY_HEADER_BYTES)?;
    let mut rest = text.ahead();
    let header = parse_header(&mut rest).map_err(refuse)?;
    text.pass_lines(0, text.ahead().len() - rest.len());
    let item_type =
        ItemType::of(&header.dtype()).ok_or_else(|| refuse(FileProblem::ItemType(header.dtype().descr())))?;
    let sizes: Axes<usize> = header.shape().iter().map(|&size| size.try_into().unwrap_or(usize::MAX)).collect();
    let shape = request.shape_of_file(&sizes)?;

    let mut sheet = Sheet::new(request, &shape, request.palette.map_or(0, |palette| palette.0[0]))?;
    // One wide item makes every cell wide, so a huge header must show some data before it costs that much.
    if !text.has_bytes(shape.cells().saturating_mul(item_type.bytes).min(EARNEST_BYTES))? {
        let found = text.ahead().len() / item_type.bytes;
        return Err(refuse(FileProblem::ShortArray { found, expected: shape.cells() }));
    }
    let is_fortran = header.order() == Order::Fortran;
    let mut done = 0;
    while done < shape.cells() {
        if !text.has_bytes(item_type.bytes)? {
            return Err(refuse(FileProblem::ShortArray { found: done, expected: shape.cells() }));
        }
        let count = (text.ahead().len() / item_type.bytes).min(shape.cells() - done);
        for (place, item) in (done..done + count).zip(text.ahead().chunks_exact(item_type.bytes)) {
            let cell = if is_fortran { fortran_cell(&shape, place) } else { shape.cell(place) };
            let unfit = |item| request.reading().unfit_item(item, &sizes, shape.index(cell));
            sheet.set(cell, item_type.value(item).map_err(unfit)?)?;
        }
        text.pass_lines(0, count * item_type.bytes);
        done += count;
    }
    if skip_blank_lines(text, Filler::Blanks)? {
        return Err(refuse(FileProblem::AfterArray));
    }
    let contents = sheet.finish();
    Ok((shape, contents))
}

/// Leaves `file` at the first item. The library trusts a header's length, depth and sizes, so those are checked first.
fn parse_header(file: &mut &[u8]) -> Result<NpyHeader, FileProblem> {
    let (start, length) = match file.strip_prefix(MAGIC) {
        Some(&[1, _, low, high, ..]) => (MAGIC.len() + 4, u32::from_le_bytes([low, high, 0, 0])),
        Some(&[_, _, a, b, c, d, ..]) => (MAGIC.len() + 6, u32::from_le_bytes([a, b, c, d])),
        _ if file.is_empty() => return Err(FileProblem::Empty),
        _ => return Err(FileProblem::NotArray { is_archive: file.starts_with(b"PK\x03\x04") }),
    };
    let broken = |reason: &str| FileProblem::BrokenArray(reason.into());
    if length as usize > MAX_NPY_HEADER_BYTES - start {
        return Err(broken(&format!("it is longer than {MAX_NPY_HEADER_BYTES} bytes")));
    }
    let header = file[start..].get(..length as usize).ok_or_else(|| broken("the file ends inside it"))?;
    if header.iter().filter(|byte| b"([{".contains(byte)).count() > 2 {
        return Err(FileProblem::ItemType("records of several fields".into()));
    }
    let mut numbers = header.split(|byte| !byte.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let product = numbers.try_fold(1u64, |product, digits| {
        product.checked_mul(str::from_utf8(digits).ok()?.parse::<u64>().ok()?.max(1))
    });
    product.ok_or_else(|| broken("its sizes are too large"))?;
    NpyHeader::from_reader(file).map_err(|error| broken(error.to_string().lines().next().unwrap_or_default()))
}

/// The cell that comes at this place when the first axis varies fastest.
fn fortran_cell(shape: &Shape, mut place: usize) -> Cell {
    let mut row = 0;
    for &size in &shape.sizes()[..shape.sizes().len() - 1] {
        row = row * size + place % size;
        place /= size;
    }
    Cell { row, column: place }
}

impl ItemType {
    fn of(data_type: &DType) -> Option<Self> {
        let DType::Plain(plain) = data_type else { return None };
        let is_known = matches!(
            (plain.type_char(), plain.size_field()),
            (TypeChar::Bool, 1) | (TypeChar::Int | TypeChar::Uint, 1 | 2 | 4 | 8) | (TypeChar::Float, 2 | 4 | 8)
        );
        is_known.then(|| Self {
            kind: plain.type_char(),
            bytes: plain.size_field() as usize,
            is_big_endian: plain.endianness() == Endianness::Big,
        })
    }

    /// The item as a number of the language, or else as a message would show it.
    #[inline]
    fn value(self, item: &[u8]) -> Result<i64, String> {
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if self.is_big_endian { item.iter().fold(0, append) } else { item.iter().rev().fold(0, append) };
        let unused = 64 - 8 * self.bytes;
        let number = match self.kind {
            TypeChar::Bool => i128::from(bits != 0),
            TypeChar::Int => i128::from((bits << unused) as i64 >> unused),
            TypeChar::Float => {
                let float = match self.bytes {
                    2 => half_float(bits as u16),
                    4 => f32::from_bits(bits as u32).into(),
                    _ => f64::from_bits(bits),
                };
                if float.fract() != 0.0 || float.abs() >= LARGEST as f64 {
                    return Err(format!("{float:?}"));
                }
                i128::from(float as i64)
            }
            _ => i128::from(bits),
        };
        if number.abs() > i128::from(LARGEST) { Err(number.to_string()) } else { Ok(number as i64) }
    }
}

/// IEEE 754 binary16, which Rust does not have yet.
fn half_float(bits: u16) -> f64 {
    let fraction = f64::from(bits & 0x3FF);
    let size = match bits >> 10 & 0x1F {
        0 => fraction / f64::from(1 << 24),
        0x1F if fraction == 0.0 => f64::INFINITY,
        0x1F => f64::NAN,
        exponent => (1024.0 + fraction) * f64::from(1 << exponent) / f64::from(1 << 25),
    };
    if bits >> 15 == 1 { -size } else { size }
}
