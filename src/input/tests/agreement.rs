//! Random grids, saved in random styles, read on every path and in pieces of every size.

use fastrand::Rng;

use super::{Grid, Trickle, characters, legend, name, read_grid};
use crate::grid::{Format, Legend};
use crate::input::shortcuts::Shortcuts;
use crate::input::{Reader, Source, spaces_are_cells};

const CAREFUL: Shortcuts = Shortcuts { fast_paths: false, vectors: false };
const PORTABLE: Shortcuts = Shortcuts { fast_paths: true, vectors: false };

struct Sample {
    legend: Legend,
    sizes: Vec<Option<usize>>,
    grid: Grid,
    bytes: Vec<u8>,
}

/// A legend, and some values that it allows.
fn random_legend(random: &mut Rng) -> (Legend, Vec<i64>) {
    let few = random.usize(1..=10);
    let closed = |legend: Legend| {
        let values = legend.kinds.iter().flat_map(|kind| kind.values[0].clone()).collect();
        (legend, values)
    };
    match random.u8(0..9) {
        0 | 1 => closed(characters(&".#*X~!o@$a"[..few])),
        2 => closed(characters(&"é.█#,\u{7f}😀x".chars().take(few).collect::<String>())),
        3 => closed(characters(&" .#*X~!o@$"[..few])),
        4 => closed(legend(Format::Numbers, true, [0..=few as i64 - 1])),
        5 => closed(legend(Format::Numbers, true, [1..=1, -1..=0, 10..=9 + few as i64])),
        6 => (legend(Format::Digits, false, []), (0..10).collect()),
        7 => (legend(Format::Chars, false, []), super::codes("abz!~,;0\u{7f}한")[..few].to_vec()),
        _ => {
            let values = [0, 9, -1, 126, 127, -129, 32_767, 12_345_678, -1_234_567_890_123_456, i64::MAX - 1];
            (legend(Format::Numbers, false, []), values[..few].to_vec())
        }
    }
}

fn pick<T: Copy>(random: &mut Rng, items: &[T]) -> T {
    items[random.usize(..items.len())]
}

fn random_sample(random: &mut Rng) -> Sample {
    let (legend, allowed) = random_legend(random);
    let spaces = spaces_are_cells(&legend);
    let width = pick(random, &[0, 1, 2, 3, 31, 32, 33, 63, 64, 65, 100, 127, 128, 129, 200]);
    let sizes = [random.usize(1..4), random.usize(1..12), width][random.usize(0..3)..].to_vec();
    let values: Vec<i64> = (0..sizes.iter().product()).map(|_| pick(random, &allowed)).collect();

    let single_digits = values.iter().all(|value| (0..10).contains(value));
    let separator = match legend.format {
        Format::Chars if spaces => "",
        Format::Chars if legend.allows(b','.into()) => pick(random, &["", "", " ", "\t"]),
        Format::Numbers if !(single_digits && legend.closed && allowed.len() <= 10 && !allowed.contains(&-1)) => {
            pick(random, &[" ", " ", ",", ", ", "\t", "\u{a0}", "  "])
        }
        _ => pick(random, &["", "", "", " ", " ", ",", ";", "\t", " , "]),
    };
    let line_end = pick(random, &["\n", "\n", "\r\n", "\r"]);
    let mut text = String::new();
    for (index, row) in values.chunks(width.max(1)).enumerate() {
        let blanks = |random: &mut Rng| if spaces { "" } else { pick(random, &["", "", "", "", " ", "  ", "\t"]) };
        if sizes.len() == 3 && index % sizes[1] == 0 && !spaces {
            text += line_end;
        }
        let spell = |&value: &i64| match legend.format {
            Format::Chars => char::from_u32(value as u32).unwrap().to_string(),
            _ => value.to_string(),
        };
        text += &[blanks(random), &row.iter().map(spell).collect::<Vec<_>>().join(separator), blanks(random), line_end]
            .concat();
    }
    if spaces && width == 0 {
        text = line_end.repeat(sizes[..sizes.len() - 1].iter().product());
    } else if random.bool() {
        text.truncate(text.len().saturating_sub(line_end.len()));
    }

    // One number of several digits is refused as a first row, and blank lines do not part slices of spaces.
    let may_be_open = width > 0 && (width > 1 || single_digits) && !(spaces && sizes.len() == 3);
    let bytes = match random.u8(0..10) {
        0 => format!("\u{feff}{text}\x1a").into_bytes(),
        1 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        2 => format!("\u{feff}{text}\x1a").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into_bytes(),
    };
    let asked = sizes.iter().map(|&size| (!may_be_open || random.bool()).then_some(size)).collect();
    Sample { legend, sizes: asked, grid: (sizes, values), bytes }
}

/// The grid or the error, and then what is left over.
fn outcome(sample: &Sample, shortcuts: Shortcuts, piece: usize) -> Result<(Grid, String), String> {
    let mut reader = Reader::new(Trickle(&sample.bytes, piece)).shortcuts(shortcuts);
    let grid = read_grid(&mut reader, &sample.sizes, &sample.legend).map_err(|error| format!("{error:?}"))?;
    Ok((grid, format!("{:?}", reader.finish().unwrap())))
}

fn ways(random: &mut Rng) -> [(Shortcuts, usize); 5] {
    let all = Shortcuts::ALL;
    [(CAREFUL, random.usize(1..9)), (PORTABLE, usize::MAX), (all, usize::MAX), (all, 1), (all, random.usize(2..600))]
}

#[test]
fn every_path_reads_what_was_written() {
    for seed in 0..1500 {
        let random = &mut Rng::with_seed(seed);
        let sample = random_sample(random);
        for (shortcuts, piece) in ways(random) {
            // Random cells and blanks may raise a doubt, but nothing may be left over.
            let read = outcome(&sample, shortcuts, piece).map(|(grid, said)| (grid, said.contains("W0601")));
            assert_eq!(read, Ok((sample.grid.clone(), false)), "seed {seed}, {shortcuts:?}, pieces of {piece}");
        }
    }
}

#[test]
fn every_path_judges_damaged_input_alike() {
    for seed in 0..2500 {
        let random = &mut Rng::with_seed(seed);
        let mut sample = random_sample(random);
        for _ in 0..random.usize(1..3) {
            let at = random.usize(..=sample.bytes.len());
            let end = sample.bytes.len().min(at + random.usize(..2));
            let stray = pick(random, b" \t\n\r,,;\"[-+0129.#xX/:\0\x1a\x7f\xa0\xc2\xff");
            sample.bytes.splice(at..end, random.bool().then_some(stray));
        }
        let expected = outcome(&sample, CAREFUL, usize::MAX);
        for (shortcuts, piece) in ways(random) {
            assert_eq!(outcome(&sample, shortcuts, piece), expected, "seed {seed}, {shortcuts:?}, pieces of {piece}");
        }
    }
}

#[test]
fn every_path_reads_the_same_numbers() {
    let pieces = ["7", "12", "-", "0", "1234567", "99999999", " ", " ", " ", " ", "\n", "\n", "\r\n", ",", "\t", "+"];
    for seed in 0..2000 {
        let random = &mut Rng::with_seed(seed);
        let text: String = (0..40).map(|_| pick(random, &pieces)).collect();
        let numbers = |shortcuts, piece| {
            let mut reader = Reader::new(Trickle(text.as_bytes(), piece)).shortcuts(shortcuts);
            let read = (0..20).map(|_| reader.number(&name()).map_err(|error| (error.code, error.excerpt)));
            read.collect::<Vec<_>>()
        };
        let expected = numbers(CAREFUL, usize::MAX);
        ways(random)
            .into_iter()
            .for_each(|(shortcuts, piece)| assert_eq!(numbers(shortcuts, piece), expected, "{text:?}"));
    }
}
