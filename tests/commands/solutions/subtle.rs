//! Solutions to the problems beside this file, which have states, walkers and several right answers.
//!
//! The first argument names the problem, and the second the bug to have, or `right`. With `check`, it is the labyrinth's
//! checker.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet, VecDeque};
use std::hash::Hash;

type Point = (i32, i32);

const UP: Point = (-1, 0);
const RIGHT: Point = (0, 1);
const MOVES: [(char, Point); 4] = [('R', RIGHT), ('D', (1, 0)), ('L', (0, -1)), ('U', UP)];

struct Input<'a>(std::str::SplitAsciiWhitespace<'a>);

struct Grid(Vec<Vec<u8>>);

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    if arguments[1] == "check" {
        let [input, output, answer] = [2, 3, 4].map(|place| std::fs::read_to_string(&arguments[place]).unwrap());
        if let Err(flaw) = check_labyrinth(&input, &output, &answer) {
            eprintln!("{flaw}");
            std::process::exit(1);
        }
        return;
    }
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut input = Input(text.split_ascii_whitespace());
    let bug = arguments[2].as_str();
    let answer = match arguments[1].as_str() {
        "marbles" => marbles(&input.grid(), bug),
        "walls" => walls(&mut input, bug),
        "reindeer" => reindeer(&input.grid(), bug),
        "keys" => keys(&input.grid(), bug),
        "crucible" => crucible(&input.grid(), bug),
        "portals" => portals(&input.grid(), bug),
        "guard" => guard(&input.grid(), bug),
        "snake" => Some(snake(&mut input, bug)),
        _ => match labyrinth(&input.grid(), bug) {
            Some(moves) => return println!("{}\n{moves}", moves.len()),
            None => None,
        },
    };
    println!("{}", answer.unwrap_or(-1));
}

impl Input<'_> {
    fn number(&mut self) -> i32 {
        self.0.next().unwrap().parse().unwrap()
    }

    fn rows(&mut self, count: i32) -> Grid {
        Grid(self.0.by_ref().take(count as usize).map(|row| row.bytes().collect()).collect())
    }

    fn grid(&mut self) -> Grid {
        let rows = self.number();
        self.number();
        self.rows(rows)
    }
}

impl Grid {
    fn get(&self, (row, col): Point) -> Option<u8> {
        self.0.get(usize::try_from(row).ok()?)?.get(usize::try_from(col).ok()?).copied()
    }

    fn corner(&self) -> Point {
        (self.0.len() as i32 - 1, self.0[0].len() as i32 - 1)
    }

    fn find(&self, kind: u8, other_than: Option<Point>) -> Point {
        let (bottom, right) = self.corner();
        let mut all = (0..=bottom).flat_map(|row| (0..=right).map(move |col| (row, col)));
        all.find(|&point| self.get(point) == Some(kind) && Some(point) != other_than).unwrap()
    }

    fn around(&self, point: Point) -> impl Iterator<Item = (Point, u8)> {
        MOVES.into_iter().filter_map(move |(_, step)| Some((add(point, step), self.get(add(point, step))?)))
    }
}

fn add(point: Point, step: Point) -> Point {
    (point.0 + step.0, point.1 + step.1)
}

fn turn_right((row, col): Point) -> Point {
    (col, -row)
}

fn turn_left((row, col): Point) -> Point {
    (-col, row)
}

/// The least cost of a goal. Of the states with one `key` only the first is taken, which is where many bugs lie.
fn search<State: Ord + Copy, Key: Hash + Eq>(
    start: State,
    key: impl Fn(State) -> Key,
    is_goal: impl Fn(State) -> bool,
    moves: impl Fn(State) -> Vec<(i32, State)>,
) -> Option<i32> {
    let mut pending = BinaryHeap::from([Reverse((0, start))]);
    let mut seen = HashSet::new();
    while let Some(Reverse((cost, state))) = pending.pop() {
        if is_goal(state) {
            return Some(cost);
        }
        if seen.insert(key(state)) {
            pending.extend(moves(state).into_iter().map(|(price, next)| Reverse((cost + price, next))));
        }
    }
    None
}

fn marbles(grid: &Grid, bug: &str) -> Option<i32> {
    let hole = grid.find(b'O', None);
    let roll = |mut marble: Point, other: Point, step: Point| {
        while marble != hole
            && grid.get(add(marble, step)) != Some(b'#')
            && (add(marble, step) != other || other == hole)
        {
            marble = add(marble, step);
        }
        marble
    };
    let tilts = |(red, blue): (Point, Point)| {
        let tilt = |(_, step)| {
            let red = roll(red, blue, step);
            let blue = roll(blue, red, step);
            (blue != hole).then(|| (1, (roll(red, blue, step), blue)))
        };
        MOVES.into_iter().filter_map(tilt).collect()
    };
    let most = if bug == "eleventh-tilt" { 11 } else { 10 };
    let start = (grid.find(b'R', None), grid.find(b'B', None));
    search(start, |state| state, |(red, _)| red == hole, tilts).filter(|&count| count <= most)
}

fn walls(input: &mut Input<'_>, bug: &str) -> Option<i32> {
    let [rows, _, spare] = [(); 3].map(|()| input.number());
    let grid = input.rows(rows);
    let key = |(broken, point)| (point, if bug == "seen-by-cell" { 0 } else { broken });
    let moves = |(broken, point): (i32, Point)| {
        let steps = grid.around(point).map(|(next, cell)| (1, (broken + i32::from(cell == b'1'), next)));
        steps.filter(|&(_, (broken, _))| broken <= spare).collect()
    };
    search((0, (0, 0)), key, |(_, point)| point == grid.corner(), moves).map(|steps| steps + 1)
}

fn reindeer(grid: &Grid, bug: &str) -> Option<i32> {
    let key = |(point, heading)| (point, if bug == "seen-by-cell" { UP } else { heading });
    let moves = |(point, heading): (Point, Point)| {
        let back = turn_left(turn_left(heading));
        let ways = [(1, heading), (1001, turn_left(heading)), (1001, turn_right(heading)), (2001, back)];
        let steps = ways.into_iter().map(|(price, heading)| (price, (add(point, heading), heading)));
        steps.filter(|&(_, (next, _))| grid.get(next) != Some(b'#')).collect()
    };
    search((grid.find(b'S', None), RIGHT), key, |(point, _)| grid.get(point) == Some(b'E'), moves)
}

fn keys(grid: &Grid, bug: &str) -> Option<i32> {
    let key = |(point, held): (Point, u32)| (point, if bug == "seen-by-key-count" { held.count_ones() } else { held });
    let moves = |(point, held): (Point, u32)| {
        let step = |(next, cell): (Point, u8)| match cell {
            b'#' => None,
            b'A'..=b'F' if held >> (cell - b'A') & 1 == 0 => None,
            b'a'..=b'f' => Some((1, (next, held | 1 << (cell - b'a')))),
            _ => Some((1, (next, held))),
        };
        grid.around(point).filter_map(step).collect()
    };
    search((grid.find(b'0', None), 0), key, |(point, _)| grid.get(point) == Some(b'1'), moves)
}

fn crucible(grid: &Grid, bug: &str) -> Option<i32> {
    let key = |(point, heading, run)| (point, heading, if bug == "seen-without-run" { 0 } else { run });
    let moves = |(point, heading, run): (Point, Point, i32)| {
        let step = |(_, step): (char, Point)| {
            let run = if step == heading { run + 1 } else { 1 };
            let heat = i32::from(grid.get(add(point, step))? - b'0');
            (run <= 3 && add(step, heading) != (0, 0)).then_some((heat, (add(point, step), step, run)))
        };
        MOVES.into_iter().filter_map(step).collect()
    };
    search(((0, 0), (0, 0), 0), key, |(point, ..)| point == grid.corner(), moves)
}

fn portals(grid: &Grid, bug: &str) -> Option<i32> {
    // With the bug, both ends of a portal count as seen once either is, so nobody steps back through it.
    let key = |point| match grid.get(point) {
        Some(letter @ b'A'..=b'Z') if bug == "used-once" => grid.find(letter, None),
        _ => point,
    };
    let moves = |point| {
        let open = grid.around(point).filter(|&(_, cell)| cell != b'#');
        open.map(|(next, cell)| (1, if cell.is_ascii_uppercase() { grid.find(cell, Some(next)) } else { next }))
            .collect()
    };
    search(grid.find(b'@', None), key, |point| grid.get(point) == Some(b'='), moves)
}

fn guard(grid: &Grid, bug: &str) -> Option<i32> {
    let start = grid.find(b'^', None);
    let mut point = start;
    let mut heading = UP;
    let mut visited = HashSet::from([point]);
    let mut turns = HashSet::new();
    while let Some(ahead) = grid.get(add(point, heading)) {
        if ahead == b'#' {
            // With the second bug, meeting a block again is taken for a loop, whichever side it is met from.
            if !turns.insert((add(point, heading), if bug == "block-met-twice" { UP } else { heading })) {
                return None;
            }
            heading = turn_right(heading);
            if bug != "turns-once" || grid.get(add(point, heading)).is_none() {
                continue;
            }
        }
        point = add(point, heading);
        visited.insert(point);
    }
    Some(visited.len() as i32)
}

fn snake(input: &mut Input<'_>, bug: &str) -> i32 {
    let size = input.number();
    let mut apples: HashSet<Point> = (0..input.number()).map(|_| (input.number(), input.number())).collect();
    let turns: Vec<(i32, bool)> = (0..input.number()).map(|_| (input.number(), input.0.next() == Some("L"))).collect();
    let mut body = VecDeque::from([(1, 1)]);
    let mut heading = RIGHT;
    let mut time = 1;
    loop {
        let head = add(body[0], heading);
        let solid = body.len() - usize::from(bug == "tail-moves-first");
        if !(1..=size).contains(&head.0)
            || !(1..=size).contains(&head.1)
            || body.range(..solid).any(|&part| part == head)
        {
            return time;
        }
        body.push_front(head);
        if !apples.remove(&head) {
            body.pop_back();
        }
        if let Some(&(_, is_left)) = turns.iter().find(|&&(moment, _)| moment == time) {
            heading = if is_left { turn_left(heading) } else { turn_right(heading) };
        }
        time += 1;
    }
}

fn labyrinth(grid: &Grid, bug: &str) -> Option<String> {
    let start = grid.find(b'A', None);
    let mut pending = VecDeque::from([(start, String::new())]);
    let mut seen = HashSet::from([start]);
    while let Some((point, moves)) = if bug == "stack-for-queue" { pending.pop_back() } else { pending.pop_front() } {
        if grid.get(point) == Some(b'B') {
            return Some(if bug == "backwards" { moves.chars().rev().collect() } else { moves });
        }
        for (letter, step) in MOVES {
            let next = add(point, step);
            if grid.get(next).is_some_and(|cell| cell != b'#') && seen.insert(next) {
                pending.push_back((next, format!("{moves}{letter}")));
            }
        }
    }
    None
}

fn check_labyrinth(input: &str, output: &str, answer: &str) -> Result<(), &'static str> {
    let grid = Input(input.split_ascii_whitespace()).grid();
    let length = Input(answer.split_ascii_whitespace()).number();
    let mut output = Input(output.split_ascii_whitespace());
    if output.number() != length {
        return Err("the length is not the least");
    }
    let Some(moves) = output.0.next() else { return if length < 0 { Ok(()) } else { Err("there are no moves") } };
    let mut point = grid.find(b'A', None);
    for letter in moves.chars() {
        point = add(point, MOVES.iter().find(|(known, _)| *known == letter).ok_or("a move is no letter of UDLR")?.1);
        grid.get(point).filter(|&cell| cell != b'#').ok_or("the way goes through a wall")?;
    }
    if grid.get(point) == Some(b'B') && moves.len() as i32 == length {
        Ok(())
    } else {
        Err("the way does not end at B")
    }
}
