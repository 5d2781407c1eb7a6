//! The three founding programs against brute-force solvers that know nothing of the language.

use std::collections::BTreeSet;

use fastrand::Rng;
use gridlang::{Options, Program};

type Cell = [i32; 3];
type Cells = BTreeSet<Cell>;

fn all_cells([depth, height, width]: Cell) -> impl Iterator<Item = Cell> {
    (0..depth * height * width).map(move |index| [index / (height * width), index / width % height, index % width])
}

fn scatter(sizes: Cell, random: &mut Rng) -> Cells {
    let density = random.u32(..=100);
    all_cells(sizes).filter(|_| random.u32(..100) < density).collect()
}

fn sides([z, y, x]: Cell) -> [Cell; 4] {
    [[z, y - 1, x], [z, y + 1, x], [z, y, x - 1], [z, y, x + 1]]
}

/// Takes from `cells` all that shared faces connect to `start`.
fn take_connected(cells: &mut Cells, start: Cell) -> Cells {
    let (mut taken, mut pending) = (Cells::new(), vec![start]);
    while let Some(cell @ [z, y, x]) = pending.pop() {
        if cells.remove(&cell) {
            taken.insert(cell);
            pending.extend(sides(cell).into_iter().chain([[z - 1, y, x], [z + 1, y, x]]));
        }
    }
    taken
}

fn draw(cells: &Cells, corner: Cell, sizes: Cell, [absent, present]: [&str; 2]) -> String {
    let mut text = String::new();
    for [z, y, x] in all_cells(sizes) {
        text += if cells.contains(&[corner[0] + z, corner[1] + y, corner[2] + x]) { present } else { absent };
        if x + 1 == sizes[2] {
            text.push('\n');
        }
    }
    text
}

fn check(program: &str, solved_case: fn(&mut Rng) -> (String, String)) {
    let program = Program::compile(program).expect("a valid program");
    for seed in super::seeds(30) {
        let (input, expected) = solved_case(&mut Rng::with_seed(seed));
        let mut output = Vec::new();
        let result = program.run(input.as_bytes(), &mut output, &Options::default());
        assert!(result.is_ok(), "seed {seed}: {:?} on\n{input}", result.err());
        assert_eq!(String::from_utf8_lossy(&output), expected, "seed {seed}, on\n{input}");
    }
}

#[test]
fn asteroids() {
    check(include_str!("../../programs/asteroids.grid"), |random| {
        let n = random.i32(1..=14);
        let mut rocks = scatter([n; 3], random);
        let input = format!("{n}\n{}", draw(&rocks, [0; 3], [n; 3], [".", "*"]));
        let mut asteroids = 0;
        while let Some(&rock) = rocks.first() {
            take_connected(&mut rocks, rock);
            asteroids += 1;
        }
        (input, format!("{asteroids}\n"))
    });
}

#[test]
fn cheese() {
    check(include_str!("../../programs/cheese.grid"), |random| {
        let sizes @ [_, rows, cols] = [1, random.i32(1..=16), random.i32(1..=70)];
        let mut cheese = scatter(sizes, random);
        let input = format!("{rows} {cols}\n{}", draw(&cheese, [0; 3], sizes, ["0 ", "1 "]));
        let (mut hours, mut last) = (0, 0);
        while !cheese.is_empty() {
            let with_margin = all_cells([1, rows + 2, cols + 2]).map(|[z, y, x]| [z, y - 1, x - 1]);
            let outdoors =
                take_connected(&mut with_margin.filter(|cell| !cheese.contains(cell)).collect(), [0, -1, -1]);
            (hours, last) = (hours + 1, cheese.len());
            cheese.retain(|&cell| !sides(cell).iter().any(|side| outdoors.contains(side)));
        }
        (input, format!("{hours}\n{last}\n"))
    });
}

#[test]
fn warming() {
    check(include_str!("../../programs/warming.grid"), |random| {
        let sizes @ [_, rows, cols] = [1, random.i32(1..=10), random.i32(1..=70)];
        let land = scatter(sizes, random);
        let stays = |cell: &Cell| sides(*cell).iter().filter(|side| !land.contains(*side)).count() < 3;
        let left: Cells = land.iter().copied().filter(stays).collect();
        let corner = [0, 1, 2].map(|axis| left.iter().map(|cell| cell[axis]).min().unwrap_or(0));
        let extent = [0, 1, 2].map(|axis| left.iter().map(|cell| cell[axis] + 1 - corner[axis]).max().unwrap_or(0));
        (format!("{rows} {cols}\n{}", draw(&land, [0; 3], sizes, [".", "X"])), draw(&left, corner, extent, [".", "X"]))
    });
}
