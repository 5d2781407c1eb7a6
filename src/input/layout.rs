//! Which lines make up a grid: its slices and rows, the blank lines among them, and what each `?` comes to.

use super::doubts::Sample;
use super::row::RowRules;
use super::rows::{Gap, Rows};
use super::shortcuts::Shortcuts;
use super::store::Store;
use super::text::Text;
use super::{Form, GridRequest};
use crate::budget::Buffer;
use crate::diagnostics::{Diagnostic, GridProblem, LastRead};
use crate::grid::{Axes, Contents, Shape};

/// The sizes of a grid as a list of slices. `None` is a `?`.
#[derive(Clone, Copy)]
struct Extent {
    /// The product of the sizes before the last three.
    volumes: usize,
    depth: Option<usize>,
    height: Option<usize>,
    width: Option<usize>,
}

impl Extent {
    fn slices(&self) -> Option<usize> {
        Some(self.volumes * self.depth?)
    }
}

/// Reads a grid that starts at the beginning of a line.
pub fn read(
    text: &mut Text<'_>,
    request: &GridRequest<'_>,
    rules: &RowRules<'_>,
    scratch: &mut Buffer<i64>,
    sample: &mut Sample,
    after: LastRead,
    shortcuts: Shortcuts,
) -> Result<(Shape, Contents), Box<Diagnostic>> {
    let mut sizes: Axes<usize> = request.sizes.iter().map(|(size, _)| size.unwrap_or(1)).collect();
    request.shape(&sizes)?;
    let from_end = |place: usize| request.sizes.iter().rev().nth(place).map_or(Some(1), |&(size, _)| size);
    let volumes = sizes.iter().rev().skip(3).product();
    let mut extent = Extent { volumes, depth: from_end(2), height: from_end(1), width: from_end(0) };

    if rules.spaces && extent.width.is_none() {
        let measure = |text: &mut Text<'_>| walk(&mut Rows::new(text, request, rules, scratch, sample, after), extent);
        extent.width = text.look_ahead(measure)?.width;
    }
    let mut store = Store::new(request.palette, extent.slices().zip(extent.height).map(|(slices, rows)| slices * rows));
    let mut rows = Rows::new(text, request, rules, scratch, sample, after).storing(&mut store, extent.width, shortcuts);
    let found = walk(&mut rows, extent)?;
    if request.form == Form::UntilBlank {
        rows.skip_gap()?;
    }
    for (size, found) in sizes.iter_mut().rev().zip([found.width, found.height, found.depth]) {
        *size = found.unwrap_or(0);
    }
    Ok((request.shape(&sizes)?, store.finish()?))
}

/// Reads all the rows, and gives the extent with whatever they told of each `?`.
fn walk(rows: &mut Rows<'_, '_>, mut extent: Extent) -> Result<Extent, Box<Diagnostic>> {
    let rows_are_blank = extent.width == Some(0) && extent.height.is_some() && !rows.spaces_are_cells();
    if extent.volumes == 0 || extent.depth == Some(0) || extent.height == Some(0) || rows_are_blank {
        return Ok(extent);
    }
    let slices = match (extent.slices(), extent.height) {
        (Some(slices), Some(height)) => read_counted(rows, slices * height).map(|()| slices)?,
        (None, Some(height)) => read_counted_slices(rows, height)?,
        (slices, None) => read_open_slices(rows, slices, &mut extent.height)?,
    };
    if extent.depth.is_none() {
        if slices % extent.volumes != 0 {
            return Err(rows.refuse_after(GridProblem::UnevenSlices { slices, volumes: extent.volumes }));
        }
        extent.depth = Some(slices / extent.volumes);
    }
    Ok(Extent { width: rows.width().or(extent.width), ..extent })
}

fn read_counted(rows: &mut Rows<'_, '_>, count: usize) -> Result<(), Box<Diagnostic>> {
    let gap = if rows.spaces_are_cells() { Gap::IsRow } else { Gap::IsSkipped };
    match rows.read(count, gap)? {
        found if found < count => Err(rows.refuse_after(GridProblem::MissingRows { found, expected: count })),
        _ => Ok(()),
    }
}

/// Reads slices of a known height to the end of the input, and counts them.
fn read_counted_slices(rows: &mut Rows<'_, '_>, height: usize) -> Result<usize, Box<Diagnostic>> {
    let mut slices = 0;
    // Where an empty line can be a row, only one parts two slices.
    while rows.skip_gaps(if rows.spaces_are_cells() { slices.min(1) } else { usize::MAX })? {
        read_counted(rows, height)?;
        slices += 1;
    }
    Ok(slices)
}

/// Reads slices that each run to a blank line, and counts them. The first sets the height.
fn read_open_slices(
    rows: &mut Rows<'_, '_>,
    promised: Option<usize>,
    height: &mut Option<usize>,
) -> Result<usize, Box<Diagnostic>> {
    if rows.run_to_the_end() {
        *height = Some(rows.read(usize::MAX, Gap::IsRow)?);
        return Ok(1);
    }
    let mut slices = 0;
    while Some(slices) != promised && rows.skip_gaps(usize::MAX)? {
        let found = rows.read(usize::MAX, Gap::Ends)?;
        let expected = *height.get_or_insert(found);
        if found != expected {
            return Err(rows.refuse_after(GridProblem::SliceHeight { slice: slices, found, expected }));
        }
        slices += 1;
    }
    match promised {
        Some(expected) if 0 < slices && slices < expected => {
            Err(rows.refuse_after(GridProblem::MissingSlices { found: slices, expected }))
        }
        _ => Ok(slices),
    }
}
