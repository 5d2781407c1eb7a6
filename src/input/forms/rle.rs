//! Golly's extended run-length format, as its `Help/formats.html` describes it.

use std::ops::Range;

use super::sheet::{Sheet, value_of_state};
use crate::budget;
use crate::diagnostics::{Diagnostic, FileProblem};
use crate::grid::{Contents, Shape};
use crate::input::GridRequest;
use crate::input::text::Text;
use crate::input::token::{blank_length, trimmed};

/// The letters `A` to `X`, which a prefix from `p` to `y` uses again for higher states.
const LETTERS: usize = 24;
const LAST_STATE: usize = 255;

/// Counts saturate, so that an absurd one ends as a grid that is too large.
#[derive(Default)]
struct Progress {
    row: usize,
    column: usize,
    height: usize,
    width: usize,
    /// A count that still waits for its symbol, which older programs put on the next line.
    count: Option<usize>,
    has_begun: bool,
    has_ended: bool,
}

type Visit<'a> = dyn FnMut(usize, Range<usize>, i64) -> Result<(), Box<Diagnostic>> + 'a;

pub fn read_rle(text: &mut Text<'_>, request: &GridRequest<'_>) -> Result<(Shape, Contents), Box<Diagnostic>> {
    let measured = text.look_ahead(|text| walk(text, request, &mut |_, _, _| Ok(())))?;
    let shape = request.shape_of_file(&[measured.height, measured.width])?;
    let mut sheet = Sheet::new(request, &shape, value_of_state(request.legend, 0).unwrap_or(0))?;
    walk(text, request, &mut |row, columns, value| sheet.set_run(row, columns, value))?;
    let contents = sheet.finish();
    Ok((shape, contents))
}

/// Calls `visit` with the row, columns and value of each run.
fn walk(text: &mut Text<'_>, request: &GridRequest<'_>, visit: &mut Visit<'_>) -> Result<Progress, Box<Diagnostic>> {
    let mut progress = Progress::default();
    while !progress.has_ended
        && let Some(length) = text.line()?
    {
        budget::spend(length + 1)?;
        let content = trimmed(&text.ahead()[..length]);
        let line = &text.ahead()[content.clone()];
        let flaw = match line {
            [] | [b'#', ..] => None,
            [b'@', b'R', b'U', b'L', b'E', ..] => break,
            [b'x', b' ' | b'\t' | b'=', ..] => progress.header(line).err().map(|problem| (problem, 0)),
            _ => progress.data(line, request, visit)?,
        };
        if let Some((problem, at)) = flaw {
            return Err(request.reading().refuse_file(problem, Some(text.excerpt_of_character(content.start + at))));
        }
        text.take(length);
        text.end_line();
    }
    if !progress.has_begun {
        return Err(request.reading().refuse_file(FileProblem::Empty, None));
    }
    if progress.count.is_some() {
        return Err(request.reading().refuse_file(FileProblem::LoneCount, text.recent()));
    }
    Ok(progress)
}

impl Progress {
    fn header(&mut self, line: &[u8]) -> Result<(), FileProblem> {
        if std::mem::replace(&mut self.has_begun, true) {
            return Err(FileProblem::SecondHeader);
        }
        let mut fields = line.split(|&byte| byte == b',');
        let mut size = |name: &str| {
            let (key, digits) = str::from_utf8(fields.next()?).ok()?.split_once('=')?;
            let digits = digits.trim();
            let is_size = key.trim() == name && !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
            is_size.then(|| digits.parse().unwrap_or(usize::MAX))
        };
        self.width = size("x").ok_or(FileProblem::BadHeader)?;
        self.height = size("y").ok_or(FileProblem::BadHeader)?;
        Ok(())
    }

    /// Takes one line of runs, and gives its first problem with that one's place.
    fn data(
        &mut self,
        line: &[u8],
        request: &GridRequest<'_>,
        visit: &mut Visit<'_>,
    ) -> Result<Option<(FileProblem, usize)>, Box<Diagnostic>> {
        self.has_begun = true;
        let mut at = 0;
        while at < line.len() && !self.has_ended {
            let mut length = 1;
            match line[at] {
                b'0' if self.count.is_none() => return Ok(Some((FileProblem::LeadingZero, at))),
                digit @ b'0'..=b'9' => {
                    let tens = self.count.unwrap_or(0).saturating_mul(10);
                    self.count = Some(tens.saturating_add(usize::from(digit - b'0')));
                }
                b'$' => {
                    self.row = self.row.saturating_add(self.count.take().unwrap_or(1));
                    self.column = 0;
                }
                b'!' => self.has_ended = true,
                _ if blank_length(&line[at..]) > 0 => {
                    if self.count.is_some() {
                        return Ok(Some((FileProblem::LoneCount, at)));
                    }
                    length = blank_length(&line[at..]);
                }
                _ => {
                    let Some((state, letters)) = state_of(&line[at..]) else {
                        return Ok(Some((FileProblem::NotRun, at)));
                    };
                    let Some(value) = value_of_state(request.legend, state) else {
                        return Ok(Some((FileProblem::NoKind { state }, at)));
                    };
                    let end = self.column.saturating_add(self.count.take().unwrap_or(1));
                    visit(self.row, self.column..end, value)?;
                    self.column = end;
                    self.width = self.width.max(end);
                    self.height = self.height.max(self.row.saturating_add(1));
                    length = letters;
                }
            }
            at += length;
        }
        Ok(None)
    }
}

/// The state that starts the text, and its length.
fn state_of(text: &[u8]) -> Option<(usize, usize)> {
    match *text {
        [b'b' | b'.', ..] => Some((0, 1)),
        [b'o', ..] => Some((1, 1)),
        [letter @ b'A'..=b'X', ..] => Some((usize::from(letter - b'A') + 1, 1)),
        [prefix @ b'p'..=b'y', letter @ b'A'..=b'X', ..] => {
            let state = usize::from(prefix - b'o') * LETTERS + usize::from(letter - b'A') + 1;
            (state <= LAST_STATE).then_some((state, 2))
        }
        _ => None,
    }
}
