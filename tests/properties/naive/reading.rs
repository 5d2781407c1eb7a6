//! Numbers, words, lines and grids from clean input.

use super::tree::{Format, Grid, covers};
use super::{Run, Stop, nested_lists};

pub struct Input {
    text: String,
    pub position: usize,
}

impl Input {
    pub fn new(text: &str) -> Self {
        Self { text: text.replace("\r\n", "\n"), position: 0 }
    }

    fn rest(&self) -> &str {
        &self.text[self.position..]
    }

    pub fn is_exhausted(&self) -> bool {
        self.rest().trim_start().is_empty()
    }

    pub fn word(&mut self) -> Run<String> {
        let word = self.rest().split_whitespace().next().ok_or(Stop::InputError)?.to_owned();
        self.position = self.text.len() - self.rest().trim_start().len() + word.len();
        Ok(word)
    }

    /// A number, with the comma or semicolon after it.
    pub fn number(&mut self) -> Run<i64> {
        let word = self.word()?;
        let digits = word.split([',', ';']).next().unwrap_or("");
        self.position -= word.len() - digits.len();
        if let Some(after) = self.rest().trim_start_matches([' ', '\t']).strip_prefix([',', ';']) {
            self.position = self.text.len() - after.len();
        }
        whole_number(digits)
    }

    fn is_mid_line(&self) -> bool {
        self.position > 0 && !self.text[..self.position].ends_with('\n')
    }

    pub fn skip_blank_lines(&mut self) {
        while self.peek_line().is_some_and(|line| line.trim().is_empty()) {
            self.line();
        }
    }

    /// Whether a blank line or the end comes next. The blank line is then taken.
    pub fn ends_paragraph(&mut self) -> bool {
        let is_blank = |line: Option<&str>| line.is_none_or(|line| line.trim().is_empty());
        let lines = 1 + usize::from(self.is_mid_line());
        let ends = (0..lines).all(|line| is_blank(self.rest().lines().nth(line)));
        for _ in (0..lines).filter(|_| ends) {
            self.line();
        }
        ends
    }

    pub fn next_line(&mut self) -> Run<String> {
        self.skip_blank_lines();
        let is_mid_line = self.is_mid_line();
        let line = self.line().ok_or(Stop::InputError)?;
        Ok(if is_mid_line { line.trim() } else { line.trim_end() }.into())
    }

    fn peek_line(&self) -> Option<&str> {
        self.rest().lines().next()
    }

    fn line(&mut self) -> Option<String> {
        let line = self.peek_line()?.to_owned();
        self.position = self.text.len().min(self.position + line.len() + 1);
        Some(line)
    }

    /// The sizes, with each `?` settled, and the cells.
    pub fn grid(&mut self, grid: &Grid, sizes: &[Option<usize>]) -> Run<(Vec<usize>, Vec<i64>)> {
        if nested_lists::is_ahead(self.rest(), grid, sizes) {
            let (sizes, cells, rest) = nested_lists::read(self.rest(), grid, sizes)?;
            self.position = self.text.len() - rest.len();
            return Ok((sizes, cells));
        }
        if self.is_mid_line() && self.line().is_some_and(|rest| !rest.trim().is_empty()) {
            return Err(Stop::InputError);
        }
        if sizes.contains(&Some(0)) {
            return Ok((sizes.iter().copied().collect::<Option<_>>().ok_or(Stop::Unspecified)?, vec![]));
        }
        let keeps_spaces = grid.format == Format::Chars && covers(&grid.legend, ' ' as i64);
        let mut shape = [&[Some(1), Some(1)], sizes].concat();
        let [outer @ .., depth, height, width] = &mut shape[..] else { unreachable!("a grid has an axis") };
        let groups: usize = outer.iter().flatten().product();
        let mut rows = Vec::new();
        let mut slices = 0;
        while depth.map_or(!self.is_exhausted(), |depth| slices < depth * groups) {
            let slice = self.slice(*height, keeps_spaces, sizes.len() >= 3 || grid.until_blank);
            if *height.get_or_insert(slice.len()) != slice.len() {
                return Err(Stop::InputError);
            }
            rows.extend(slice);
            slices += 1;
        }
        if let Some(first) = rows.first().filter(|_| !keeps_spaces) {
            width.get_or_insert(cells(first, grid, *width, false)?.len());
        }
        let mut rows = rows.iter().map(|row| cells(row, grid, *width, keeps_spaces)).collect::<Run<Vec<_>>>()?;
        let width = *width.get_or_insert(rows.iter().map(Vec::len).max().unwrap_or(0));
        for row in rows.iter_mut().filter(|row| keeps_spaces && row.len() < width) {
            row.resize(width, ' ' as i64);
        }
        let is_foreign = |&value: &i64| grid.closed && !covers(&grid.legend, value);
        let is_uneven = *depth.get_or_insert(slices / groups) * groups != slices;
        if is_uneven || rows.iter().any(|row| row.len() != width || row.iter().any(is_foreign)) {
            return Err(Stop::InputError);
        }
        Ok((shape[2..].iter().map(|size| size.unwrap_or(0)).collect(), rows.concat()))
    }

    fn slice(&mut self, height: Option<usize>, keeps_spaces: bool, ends_at_empty_line: bool) -> Vec<String> {
        let mut rows = Vec::new();
        while height != Some(rows.len()) {
            let Some(line) = self.line() else { break };
            let is_blank = if keeps_spaces {
                ends_at_empty_line && height.is_none() && line.is_empty()
            } else {
                line.trim().is_empty()
            };
            if !is_blank {
                rows.push(line);
            } else if height.is_none() && !rows.is_empty() {
                break;
            }
        }
        rows
    }
}

pub fn whole_number(word: &str) -> Run<i64> {
    word.parse().ok().filter(|number: &i64| number.unsigned_abs() < i64::MAX as u64).ok_or(Stop::InputError)
}

fn cells(row: &str, grid: &Grid, width: Option<usize>, keeps_spaces: bool) -> Run<Vec<i64>> {
    let characters = row.chars().filter(|&character| keeps_spaces || !character.is_whitespace());
    let run = row.trim();
    let only_digits = grid.closed && grid.legend.iter().all(|&(low, high)| 0 <= low && high <= 9);
    let is_run = run.len() >= 2 && run.bytes().all(|byte| byte.is_ascii_digit());
    match grid.format {
        Format::Chars => Ok(characters.map(|character| character as i64).collect()),
        Format::Numbers if !(is_run && width.map_or(only_digits, |width| width == run.len())) => {
            match is_run && width.is_none() {
                true => Err(Stop::InputError),
                false => row.split_whitespace().map(whole_number).collect(),
            }
        }
        _ => characters.map(|digit| digit.to_digit(10).map(i64::from).ok_or(Stop::InputError)).collect(),
    }
}
