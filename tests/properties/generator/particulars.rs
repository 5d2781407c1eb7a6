//! The holes that depend on the grid.

use fastrand::Rng;

use super::expander::Expander;
use super::{joined, pick};

impl Expander<'_> {
    pub fn particular(&mut self, hole: &str) -> Option<String> {
        let Self { setting, random, .. } = self;
        let dimensions = setting.sizes.len();
        let axis = random.usize(..dimensions);
        let named = |names: [&str; 3]| names.get(dimensions - 1 - axis).map(|name| name.to_string());
        let offset = |random: &mut Rng, parts: &[i64]| joined((0..dimensions).map(|_| pick(random, parts)), ", ");
        let sizes = setting.sizes.iter().map(|size| (size + 2 * setting.padding) as i64);
        Some(match hole {
            "kind" => setting.kinds.get(random.usize(..setting.kinds.len().max(1)))?.0.clone(),
            "disjoint_kinds" if setting.kinds.len() >= 2 && setting.palette.len() >= 2 => {
                pick(random, &["land to sea", "sea to land"]).into()
            }
            "held" => setting.literal(pick(random, &setting.palette)),
            "open" if !setting.is_closed => String::new(),
            "picture" if setting.is_closed || setting.format != "chars" => String::new(),
            "reads" if setting.allows_reading() => String::new(),
            "axis" => axis.to_string(),
            "named_axis" => named(["col", "row", "layer"])?,
            "extent" => named(["width", "height", "depth"])?,
            "place" if sizes.clone().all(|size| size > 0) => joined(sizes.map(|size| random.i64(0..size)), ", "),
            "moving_place" if sizes.clone().all(|size| size > 0) => {
                let counter = self.scope.iter().rfind(|(_, sort)| *sort == "fixed_number")?;
                joined(
                    sizes.map(|size| {
                        format!("({} * {} + {}) % {size}", counter.0, random.i64(0..9), random.i64(0..size))
                    }),
                    ", ",
                )
            }
            "corner" => joined(sizes.map(|size| random.i64(-2..size + 2)), ", "),
            "offset" => offset(random, &[0, 0, 0, 1, 1, -1, -1, 2, -2]),
            "far_offset" => offset(random, &[0, 0, 0, 1, -1, 3, 63, -63, 64, -64, 65, -129, 1 << 40]),
            "direction" if !setting.wraps[axis] => {
                let part = |other| match (other == axis, setting.wraps[other]) {
                    (true, _) => pick(random, &[1, 1, -1, -1, 2, -3]),
                    (false, true) => 0,
                    (false, false) => pick(random, &[0, 0, 0, 0, 1, -1]),
                };
                joined((0..dimensions).map(part), ", ")
            }
            "copies" => joined((0..dimensions).map(|_| pick(random, &[1, 1, 2, 2, 3])), " by "),
            "built_in_neighborhood" => {
                let names = match dimensions {
                    1 => "orthogonal surrounding",
                    2 => "orthogonal surrounding surrounding diagonal knight axial 4 8",
                    3 => "orthogonal orthogonal surrounding diagonal knight 6 18 26",
                    _ => "orthogonal orthogonal surrounding",
                };
                pick(random, &names.split(' ').collect::<Vec<_>>()).into()
            }
            "flat" if dimensions == 2 => String::new(),
            "cells" if sizes.clone().all(|size| size > 0) => String::new(),
            "fixed_spot" => format!("({})", joined(sizes.map(|size| random.i64(0..size.max(1))), ", ")),
            "extents" => format!("({})", joined((0..dimensions).map(|axis| format!("max(1, size({axis}))")), ", ")),
            "leftward" => "0, ".repeat(dimensions - 1) + "-1",
            "move_fields" => {
                joined((0..dimensions).map(|axis| format!("{} * move.axis({axis})", pick(random, &[-1, 1, 2]))), ", ")
            }
            "coordinate_fields" => {
                let forms = [
                    "axis(K)",
                    "size(K) - 1 - axis(K)",
                    "axis(K) / 2",
                    "value % size(K)",
                    "(row + col) % size(K)",
                    "0",
                ];
                // The last form is no field, and one of the coordinates must be.
                let part = |other: usize| {
                    pick(random, &forms[..forms.len() - usize::from(other == axis)]).replace('K', &other.to_string())
                };
                joined((0..dimensions).map(part), ", ")
            }
            "offset_fields" => {
                let part =
                    |other| if other == axis { Some("value % 3 - 1".into()) } else { self.expand("shift_field", 0) };
                joined((0..dimensions).map(part).collect::<Option<Vec<_>>>()?, ", ")
            }
            "flat" | "cells" | "disjoint_kinds" | "open" | "picture" | "reads" | "place" | "moving_place"
            | "direction" => return None,
            _ => panic!("unknown hole {hole}"),
        })
    }
}
