//! Solutions as a contestant would write them, for the tests of `gridlang stress`, which compile this file.
//!
//! The first argument names the problem, and the second the bug to have, or `right`.

use std::io::{Read, Write};
use std::time::Duration;

type Grid = Vec<Vec<u8>>;
type Cell = (usize, usize);

struct Solver<'a> {
    bug: &'a str,
    words: std::str::SplitAsciiWhitespace<'a>,
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    if arguments[1] == "misbehave" {
        return misbehave(&arguments);
    }
    if arguments[1] == "check" {
        return check(&arguments);
    }
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input).unwrap();
    let mut solver = Solver { bug: &arguments[2], words: input.split_ascii_whitespace() };
    match arguments[1].as_str() {
        "asteroids" => solver.asteroids(),
        "cheese" => solver.cheese(),
        "warming" => solver.warming(),
        _ => solver.cabbages(),
    }
}

fn misbehave(arguments: &[String]) {
    match arguments[2].as_str() {
        "floods" => while std::io::stdout().write_all(&[b'7'; 4096]).is_ok() {},
        "guesses" => println!("-1"),
        "says" => println!("{}", arguments[3]),
        #[cfg(unix)]
        "measures" => {
            use std::os::fd::AsFd;
            let input = std::fs::File::from(std::io::stdin().as_fd().try_clone_to_owned().unwrap());
            println!("{}", input.metadata().unwrap().len());
        }
        // It counts in one file until another is there.
        "ticks" => {
            let mut ticks = std::fs::File::create(&arguments[3]).unwrap();
            while !std::fs::exists(&arguments[4]).unwrap() {
                ticks.write_all(b".").unwrap();
                std::thread::sleep(Duration::from_millis(5));
            }
            std::thread::sleep(Duration::from_millis(50));
            println!("1");
        }
        // It and its child share a lock on the file, which is free again only when both are gone.
        "forks" => {
            let file = std::fs::File::create(&arguments[3]).unwrap();
            file.lock().unwrap();
            std::process::Command::new(&arguments[0]).args(["misbehave", "hangs"]).stdin(file).status().unwrap();
        }
        _ => std::thread::sleep(Duration::from_secs(600)),
    }
}

/// A checker, which accepts any divisor of the input that is no larger than the expected answer.
fn check(arguments: &[String]) {
    match arguments[2].as_str() {
        "aborts" => std::process::abort(),
        "throws" => std::process::exit(1),
        "hangs" => std::thread::sleep(Duration::from_secs(600)),
        _ => {}
    }
    let [input, output, expected] =
        [3, 4, 5].map(|place| std::fs::read_to_string(&arguments[place]).unwrap().trim().parse::<u64>().unwrap());
    if input % output != 0 || output > expected {
        eprintln!("{output} does not divide {input}");
        std::process::exit(1);
    }
}

/// The four sides of a cell, `None` being beyond the edge.
fn sides(grid: &Grid, (row, col): Cell) -> [Option<Cell>; 4] {
    let around = [(row.wrapping_sub(1), col), (row, col.wrapping_sub(1)), (row, col + 1), (row + 1, col)];
    around.map(|(row, col)| grid.get(row)?.get(col).map(|_| (row, col)))
}

fn cells_of(grid: &Grid, kind: u8) -> Vec<Cell> {
    let all = (0..grid.len()).flat_map(|row| (0..grid[row].len()).map(move |col| (row, col)));
    all.filter(|&(row, col)| grid[row][col] == kind).collect()
}

fn flood(grid: &mut Grid, (row, col): Cell, from: u8, to: u8) -> bool {
    let fills = grid[row][col] == from;
    if fills {
        grid[row][col] = to;
        sides(grid, (row, col)).into_iter().flatten().for_each(|side| _ = flood(grid, side, from, to));
    }
    fills
}

impl Solver<'_> {
    fn number(&mut self) -> usize {
        self.words.next().unwrap().parse().unwrap()
    }

    fn rows(&mut self, count: usize) -> Grid {
        self.words.by_ref().take(count).map(|row| row.bytes().collect()).collect()
    }

    fn asteroids(&mut self) {
        let n = self.number();
        let cells = self.rows(n * n).concat();
        let mut rocks: Vec<[usize; 3]> =
            (0..cells.len()).filter(|&at| cells[at] == b'*').map(|at| [at / n / n, at / n % n, at % n]).collect();
        let touch = |a: [usize; 3], b: [usize; 3]| {
            let gaps = [0, 1, 2].map(|axis| a[axis].abs_diff(b[axis]));
            match self.bug {
                "diagonals" => gaps.iter().all(|&gap| gap <= 1),
                "slices-apart" => gaps[0] == 0 && gaps[1] + gaps[2] == 1,
                "rows-wrap" => {
                    [1, n, n * n].contains(&((a[0] * n + a[1]) * n + a[2]).abs_diff((b[0] * n + b[1]) * n + b[2]))
                }
                _ => gaps.iter().sum::<usize>() == 1,
            }
        };
        let mut count = 0;
        while let Some(first) = rocks.pop() {
            count += 1;
            let mut pending = vec![first];
            while let Some(rock) = pending.pop() {
                pending.extend(rocks.extract_if(.., |other| touch(rock, *other)));
            }
        }
        println!("{count}");
    }

    fn cheese(&mut self) {
        let (mut rows, mut cols) = (self.number(), self.number());
        if self.bug == "swapped" {
            (rows, cols) = (cols, rows);
        }
        let mut grid = vec![vec![0; cols + 2]; rows + 2];
        for row in &mut grid[1..=rows] {
            row[1..=cols].fill_with(|| self.number() as u8);
        }
        let (mut hours, mut last) = (0, 0);
        while !cells_of(&grid, 1).is_empty() {
            let mut seen = grid.clone();
            flood(&mut seen, (0, 0), 0, 2);
            let melts = |air: u8| air == 2 || air == 0 && self.bug == "holes-melt";
            let mut melting = cells_of(&grid, 1);
            melting.retain(|&cell| sides(&grid, cell).into_iter().flatten().any(|(row, col)| melts(seen[row][col])));
            melting.iter().for_each(|&(row, col)| grid[row][col] = 0);
            last = if self.bug == "first-hour" && hours > 0 { last } else { melting.len() };
            hours += 1;
        }
        println!("{}\n{last}", if self.bug == "no-cheese" { hours.max(1) } else { hours });
    }

    fn warming(&mut self) {
        let (rows, _) = (self.number(), self.number());
        let before = self.rows(rows);
        let mut after = before.clone();
        for cell in cells_of(&before, b'X') {
            let map = if self.bug == "in-place" { &after } else { &before };
            let is_sea =
                |side: &Option<Cell>| side.map_or(self.bug != "edge-is-land", |(row, col)| map[row][col] == b'.');
            if sides(map, cell).into_iter().filter(is_sea).count() >= 3 {
                after[cell.0][cell.1] = b'.';
            }
        }
        let land = cells_of(&after, b'X');
        if land.is_empty() && self.bug != "no-land" {
            return;
        }
        let (left, right) =
            (land.iter().map(|cell| cell.1).min().unwrap(), land.iter().map(|cell| cell.1).max().unwrap());
        for row in &after[land[0].0..=land[land.len() - 1].0] {
            println!("{}", String::from_utf8_lossy(&row[left..right + usize::from(self.bug != "short-crop")]));
        }
    }

    fn cabbages(&mut self) {
        let mut count = 0;
        for _ in 0..self.number() {
            let (width, height) = (self.number(), self.number());
            let mut grid = vec![vec![0; width]; height];
            for _ in 0..self.number() {
                let (x, y) = (self.number(), self.number());
                *(if self.bug == "x-is-row" { &mut grid[x][y] } else { &mut grid[y][x] }) = 1;
            }
            count = if self.bug == "never-reset" { count } else { 0 };
            count += cells_of(&grid, 1).into_iter().filter(|&cell| flood(&mut grid, cell, 1, 0)).count();
            println!("{count}");
        }
    }
}
