//! The grid and its geometry. A cell is its position in reading order, and the outside is one more after the last.

use std::collections::HashMap;

use super::arithmetic::INF;
use super::tree::{Format, Ranges, covers};

pub type Offsets = Vec<Vec<i64>>;

/// The least and greatest coordinate along each axis.
pub type Extents = Vec<(i64, i64)>;

#[derive(Clone)]
pub struct Growth {
    pub sizes_as_read: Vec<usize>,
    /// The box around the cells as read and all that have ever differed from the outside.
    pub used: Extents,
    pub margin: i64,
}

#[derive(Clone, Default)]
pub struct World {
    pub sizes: Vec<usize>,
    /// The coordinates of the first cell.
    pub origin: Vec<i64>,
    pub growth: Option<Growth>,
    pub values: Vec<i64>,
    pub outside: Option<i64>,
    pub wraps: Vec<bool>,
    pub format: Format,
    pub closed_legend: Option<Ranges>,
    /// The default neighbourhood has the empty name.
    pub neighborhoods: HashMap<String, Offsets>,
}

pub fn coordinates(sizes: &[usize], mut cell: usize) -> Vec<i64> {
    let mut coordinates = vec![0; sizes.len()];
    for axis in (0..sizes.len()).rev() {
        coordinates[axis] = (cell % sizes[axis]) as i64;
        cell /= sizes[axis];
    }
    coordinates
}

pub fn cell_at(sizes: &[usize], coordinates: &[i64]) -> Option<usize> {
    sizes.iter().zip(coordinates).try_fold(0, |cell, (&size, &coordinate)| {
        (0..size as i64).contains(&coordinate).then(|| cell * size + coordinate as usize)
    })
}

impl World {
    pub fn cells(&self) -> usize {
        self.values.len()
    }

    pub fn coordinates(&self, cell: usize) -> Vec<i64> {
        coordinates(&self.sizes, cell).iter().zip(&self.origin).map(|(at, origin)| at + origin).collect()
    }

    pub fn extents(&self) -> Extents {
        self.origin.iter().zip(&self.sizes).map(|(&origin, &size)| (origin, origin + size as i64 - 1)).collect()
    }

    /// The coordinates, brought onto the grid along each axis that wraps.
    pub fn wrapped(&self, place: &[i64]) -> Vec<i64> {
        let wrap = |(axis, &at): (usize, &i64)| {
            let wraps = self.wraps[axis] && self.sizes[axis] > 0 && at != INF;
            if wraps { at.rem_euclid(self.sizes[axis] as i64) } else { at }
        };
        place.iter().enumerate().map(wrap).collect()
    }

    /// The cell at these coordinates, unless that is beyond the edge.
    pub fn locate(&self, place: &[i64]) -> Option<usize> {
        let from_origin = |(at, origin): (&i64, &i64)| at.saturating_sub(*origin);
        cell_at(&self.sizes, &self.wrapped(place).iter().zip(&self.origin).map(from_origin).collect::<Vec<_>>())
    }

    /// The value of a cell or of the outside.
    pub fn value(&self, cell: usize) -> i64 {
        self.values.get(cell).copied().or(self.outside).unwrap_or(0)
    }

    /// The cell `times` offsets away, unless that is beyond the edge.
    pub fn shifted(&self, cell: usize, offset: &[i64], times: i128) -> Option<usize> {
        let (mut rest, mut target, mut stride) = (cell, 0, 1);
        let mut axis = self.sizes.len();
        while axis > 0 {
            axis -= 1;
            let size = self.sizes[axis];
            let mut coordinate = (rest % size) as i128 + offset[axis] as i128 * times;
            if self.wraps[axis] {
                coordinate = coordinate.rem_euclid(size as i128);
            } else if coordinate < 0 || coordinate >= size as i128 {
                return None;
            }
            target += coordinate as usize * stride;
            stride *= size;
            rest /= size;
        }
        Some(target)
    }

    pub fn is_border(&self, cell: usize) -> bool {
        let ends = |(axis, at): (usize, i64)| !self.wraps[axis] && (at == 0 || at + 1 == self.sizes[axis] as i64);
        coordinates(&self.sizes, cell).into_iter().enumerate().any(ends)
    }

    pub fn can_hold(&self, value: i64) -> bool {
        value != INF && self.closed_legend.as_ref().is_none_or(|legend| covers(legend, value))
    }

    pub fn built_in_offsets(&self, name: &str) -> Offsets {
        let reach = if name == "knight" { 2 } else { 1 };
        let dimensions = if self.sizes.is_empty() { 2 } else { self.sizes.len() };
        let cube = vec![2 * reach as usize + 1; dimensions];
        let offset = |cell| coordinates(&cube, cell).iter().map(|at| at - reach).collect::<Vec<_>>();
        let belongs = |offset: &Vec<i64>| {
            let square: i64 = offset.iter().map(|part| part * part).sum();
            match name {
                "orthogonal" => square == 1,
                "surrounding" => square >= 1,
                "diagonal" => square >= 2,
                "faces and edges" => square == 1 || square == 2,
                "knight" => square == 5 && offset.iter().any(|part| part.abs() == 2),
                "axial" => square == 1 || offset[0] * offset[1] == -1,
                _ => panic!("unknown neighbourhood {name}"),
            }
        };
        (0..cube.iter().product()).map(offset).filter(belongs).collect()
    }
}

/// Lays out one text a cell as a line a row, with a blank line between slices.
pub fn lay_out(sizes: &[usize], cells: &[String], separator: &str) -> String {
    let (&width, outer) = sizes.split_last().expect("a grid has an axis");
    let height = outer.last().copied().unwrap_or(1);
    let mut text = String::new();
    for row in 0..outer.iter().product() {
        if row > 0 && row % height == 0 {
            text.push('\n');
        }
        text += &cells[row * width..][..width].join(separator);
        text.push('\n');
    }
    text
}
