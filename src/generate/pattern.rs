//! Pictures to fill a grid with, in any number of dimensions.

use super::alphabet::Alphabet;
use super::random::Random;
use super::settings::Style;
use crate::grid::Axes;

/// Calls `visit` with each cell's position in reading order and its coordinates.
fn each_cell(sizes: &[usize], mut visit: impl FnMut(usize, &[usize])) {
    let mut coordinates: Axes<usize> = sizes.iter().map(|_| 0).collect();
    for index in 0..sizes.iter().product() {
        visit(index, &coordinates);
        for (at, &size) in coordinates.iter_mut().zip(sizes).rev() {
            *at = (*at + 1) % size;
            if *at > 0 {
                break;
            }
        }
    }
}

/// The values of a grid in this style. If it was not `asked_for`, its colours may be swapped and a few cells spoilt.
pub fn fill(sizes: &[usize], style: Style, asked_for: bool, alphabet: &Alphabet, random: &mut Random) -> Vec<i64> {
    let cells: usize = sizes.iter().product();
    let mut scatter = |percent: usize| (0..cells).map(|_| random.chance(percent)).collect();
    let mut marked: Vec<bool> = match style {
        _ if cells == 0 => return Vec::new(),
        Style::Uniform => return vec![alphabet.draw(random); cells],
        Style::Noise | Style::Thin | Style::Smallest | Style::Largest => {
            let alphabet = if !asked_for && random.chance(50) { &alphabet.narrowed(random) } else { alphabet };
            return (0..cells).map(|_| alphabet.draw(random)).collect();
        }
        Style::Sparse => scatter(12),
        Style::Dense => scatter(88),
        Style::Blobs => blobs(sizes, random),
        Style::Rings => rings(sizes, random),
        Style::Maze => maze(sizes, random).into_iter().map(|is_wall| is_wall != alphabet.background_is_wall).collect(),
        Style::Snake => snake(sizes),
    };
    if !asked_for && random.chance(25) {
        marked.iter_mut().for_each(|mark| *mark = !*mark);
    }
    if !asked_for && random.chance(40) {
        (0..=random.below(3)).for_each(|_| marked[random.below(cells)] ^= true);
    }
    let foreground = alphabet.foreground();
    let foreground = if random.chance(50) { foreground.narrowed(random) } else { foreground };
    // One kind mostly draws the picture, so that it can be seen among many kinds.
    let (main, strays) =
        (if random.chance(70) { 0 } else { random.below(foreground.classes()) }, *random.pick(&[5, 20, 60]));
    let mut mark = || if random.chance(strays) { foreground.draw(random) } else { foreground.draw_from(main, random) };
    marked.into_iter().map(|is_marked| if is_marked { mark() } else { alphabet.background }).collect()
}

fn blobs(sizes: &[usize], random: &mut Random) -> Vec<bool> {
    let longest = sizes.iter().copied().max().unwrap_or(1);
    let count = 1 + random.below((longest / 5).clamp(1, 12));
    let mut ball = || {
        let radius = 1 + random.below(longest / (2 + count / 3) + 1);
        let mut near_middle = |size: usize| (random.below(size) + random.below(size)) / 2;
        let centre: Axes<usize> = sizes.iter().map(|&size| near_middle(size)).collect();
        (centre, radius as u64, random.below(radius) as u64)
    };
    let balls: Vec<_> = (0..count).map(|_| ball()).collect();
    let mut marked = Vec::new();
    each_cell(sizes, |_, coordinates| {
        let depth = |(centre, radius, hole): &(Axes<usize>, u64, u64)| {
            let squared: u64 = centre.iter().zip(coordinates).map(|(&a, &b)| (a.abs_diff(b) as u64).pow(2)).sum();
            (squared <= radius * (radius + 1)).then_some(squared > hole * hole)
        };
        marked.push(balls.iter().find_map(depth).unwrap_or(false));
    });
    marked
}

fn rings(sizes: &[usize], random: &mut Random) -> Vec<bool> {
    let shortest = sizes.iter().copied().filter(|&size| size > 2).min().unwrap_or(1);
    let margin = usize::from(shortest >= 5 && random.chance(60));
    let thickness = if shortest >= 7 && random.chance(30) { 2 } else { 1 };
    let mut marked = Vec::new();
    each_cell(sizes, |_, coordinates| {
        let from_edges =
            coordinates.iter().zip(sizes).filter(|&(_, &size)| size > 2).map(|(&at, size)| at.min(size - 1 - at));
        let depth = from_edges.min().unwrap_or(0);
        marked.push(depth >= margin && ((depth - margin) / thickness).is_multiple_of(2));
    });
    marked
}

/// The walls that are left by a random depth-first walk between the cells whose coordinates are all even.
fn maze(sizes: &[usize], random: &mut Random) -> Vec<bool> {
    let mut walls = vec![true; sizes.iter().product()];
    let strides: Vec<usize> = (1..=sizes.len()).map(|axis| sizes[axis..].iter().product()).collect();
    let (mut path, mut moves) = (vec![0], Vec::new());
    walls[0] = false;
    while let Some(&room) = path.last() {
        moves.clear();
        for (&size, &stride) in sizes.iter().zip(&strides) {
            let at = room / stride % size;
            moves.extend((at >= 2).then(|| room - 2 * stride));
            moves.extend((at + 2 < size).then(|| room + 2 * stride));
        }
        moves.retain(|&next| walls[next]);
        if moves.is_empty() {
            path.pop();
        } else {
            let next = *random.pick(&moves);
            (walls[next], walls[room.midpoint(next)]) = (false, false);
            path.push(next);
        }
    }
    // An even size leaves the last corner walled in, and that is where most ways must end.
    let mut corner = walls.len() - 1;
    for (_, stride) in sizes.iter().zip(&strides).filter(|(size, _)| size.is_multiple_of(2)) {
        walls[corner] = false;
        corner -= stride;
    }
    walls
}

fn snake(sizes: &[usize]) -> Vec<bool> {
    let width = sizes[sizes.len() - 1];
    let mut marked = Vec::new();
    each_cell(sizes, |index, coordinates| {
        let row = coordinates.iter().rev().nth(1).copied().unwrap_or(0);
        marked.push(row % 2 == 0 || index % width == if row % 4 == 1 { width - 1 } else { 0 });
    });
    marked
}
