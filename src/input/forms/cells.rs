//! The plain Life format: `!` comments, and rows of `.` and `O` or `*` that may stop early.

use super::sheet::{Sheet, value_of_state};
use crate::budget;
use crate::diagnostics::{Diagnostic, FileProblem};
use crate::grid::{Contents, Shape};
use crate::input::GridRequest;
use crate::input::text::Text;
use crate::input::token::trimmed;

#[derive(Default)]
struct Extent {
    /// Up to the last that is not empty.
    rows: usize,
    lines: usize,
    width: usize,
}

pub fn read_cells(text: &mut Text<'_>, request: &GridRequest<'_>) -> Result<(Shape, Contents), Box<Diagnostic>> {
    if text.peek(0)?.is_none() {
        return Err(request.reading().refuse_file(FileProblem::Empty, None));
    }
    let extent = text.look_ahead(|text| walk(text, request, |_, _, _| Ok(())))?;
    // Editors leave empty lines at the end, so those are rows only if the program's height asks for them.
    let height = request.sizes[0].0.filter(|height| (extent.rows..=extent.lines).contains(height));
    let shape = request.shape_of_file(&[height.unwrap_or(extent.rows), extent.width])?;
    let mut sheet = Sheet::new(request, &shape, value_of_state(request.legend, 0).unwrap_or(0))?;
    walk(text, request, |row, column, alive| sheet.set_run(row, column..column + 1, alive))?;
    let contents = sheet.finish();
    Ok((shape, contents))
}

/// Calls `visit` with the row, column and value of each live cell.
fn walk(
    text: &mut Text<'_>,
    request: &GridRequest<'_>,
    mut visit: impl FnMut(usize, usize, i64) -> Result<(), Box<Diagnostic>>,
) -> Result<Extent, Box<Diagnostic>> {
    let alive = value_of_state(request.legend, 1);
    let mut extent = Extent::default();
    while let Some(length) = text.line()? {
        budget::spend(length + 1)?;
        let line = &text.ahead()[..length];
        let content = trimmed(line);
        if !line[content.clone()].starts_with(b"!") {
            let width = if content.is_empty() { 0 } else { content.end };
            for column in 0..width {
                let problem = match (text.ahead()[column], alive) {
                    (b'.', _) => continue,
                    (b'O' | b'*', Some(alive)) => {
                        visit(extent.lines, column, alive)?;
                        continue;
                    }
                    (b'O' | b'*', None) => FileProblem::NoKind { state: 1 },
                    _ => FileProblem::NotLifeCell,
                };
                return Err(request.reading().refuse_file(problem, Some(text.excerpt_of_character(column))));
            }
            extent.lines += 1;
            if width > 0 {
                extent.rows = extent.lines;
                extent.width = extent.width.max(width);
            }
        }
        text.advance(length);
        text.end_line();
    }
    Ok(extent)
}
