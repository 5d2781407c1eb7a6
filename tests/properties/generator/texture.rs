//! What a grid's cells look like: noise, specks, blobs, nested rings or a winding corridor.

use fastrand::Rng;

use super::pick;

/// For each cell, a number below `colors`. 0 is the background, and 1 is what shapes are made of.
pub fn paint(sizes: &[usize], colors: usize, random: &mut Rng) -> Vec<usize> {
    let places = sizes.iter().fold(vec![vec![]], |places: Vec<Vec<usize>>, &size| {
        places.iter().flat_map(|place| (0..size).map(move |at| [place, &[at][..]].concat())).collect()
    });
    if places.is_empty() {
        return Vec::new();
    }
    let blobs: Vec<_> = (0..random.usize(1..8)).map(|_| (pick(random, &places), random.usize(1..9))).collect();
    let texture = random.u32(..9);
    let density = pick(random, &[1, 5, 20, 30, 38, 50, 60, 90, 99]);
    let flaws = pick(random, &[0, 2, 10, 50]);
    let color = |place: &Vec<usize>| {
        let from_centre = |centre: &[usize]| centre.iter().zip(place).map(|(a, b)| a.abs_diff(*b)).max().unwrap_or(0);
        let (column, row) = (place[place.len() - 1], place[place.len().saturating_sub(2)]);
        let is_gap = column == if row % 4 == 1 { 0 } else { sizes[sizes.len() - 1] - 1 };
        match texture {
            _ if random.u32(..1000) < flaws => random.usize(..colors),
            0 | 1 => random.usize(..colors),
            2..=4 => usize::from(random.u32(..100) < density),
            5 | 6 => {
                usize::from(blobs.iter().any(|(centre, radius)| (radius / 3..=*radius).contains(&from_centre(centre))))
            }
            7 => from_centre(&blobs[0].0) % 2,
            _ => usize::from(row % 2 == 1 && !is_gap),
        }
    };
    places.iter().map(color).map(|color| color % colors).collect()
}
