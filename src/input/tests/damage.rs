//! Files of every kind with a few bytes changed: each is read or refused, alike however it arrives.

use fastrand::Rng;

use super::files::array;
use super::{Trickle, characters, legend, read_form};
use crate::budget::Budget;
use crate::diagnostics::Sources;
use crate::grid::{Format, Legend};
use crate::input::shortcuts::Shortcuts;
use crate::input::{Form, Reader, Source};

const TEXTS: [(Form, &str); 14] = [
    (Form::Rows, "a = array([[1., 0],\n [0, '1']], dtype=int);\n"),
    (Form::Rows, "\"1\",\"0\",\"\"\r\n,1,TRUE\r\n,,\r\n"),
    (Form::Rows, ",0,1,2\n0,1,0,1\n1,0,1,0\n2,0,0,0\n3,1,1,1\n"),
    (Form::Rows, "  012\n0 .#█\n1 #.#\n2 █\u{fe0f}..\n"),
    (Form::Rows, "1,5;2.000\t1 500\n10\t\t11\n"),
    (Form::Rows, "| 1 | 0 |\n|---|---|\n"),
    (Form::UntilBlank, "\n# #\n #,\n\n#\n"),
    (Form::List, r##"["\u2588\ud83d\ude00\\", ["\x41", #, "."]]"##),
    (Form::List, "g =\n{{1,0},{0,1}}"),
    (Form::Rle, "#C a\nx = 3, y = 2, rule = B3/S23\n2o$b2\nA$pB!\n"),
    (Form::Rle, "bo$2bo$3o!"),
    (Form::Cells, "!Name: a\n.O\n\n*..\n"),
    (Form::Image, "P2\n# a\n2 2 9\n0 1\n1 9\n"),
    (Form::Image, "P4 9 1\nab"),
];
const STRAYS: &str = " \t\n\r,;\"'[]{}()=\\.#|-+0129eEboAp$!x\0\x1a█\u{a0}\u{fe0f}\u{301}";

fn outcome(input: &[u8], legend: &Legend, sizes: &[Option<usize>], form: Form, fast_paths: bool) -> String {
    let piece = if fast_paths { usize::MAX } else { 1 };
    let mut reader = Reader::new(Trickle(input, piece)).shortcuts(Shortcuts { fast_paths, vectors: fast_paths });
    let read = Budget { bytes: 1 << 18, deadline: None }.apply(|| read_form(&mut reader, sizes, legend, form));
    let (grid, said) = match read {
        Ok(grid) => (Some(grid), reader.finish().unwrap()),
        Err(error) => (None, vec![*reader.explain(error)]),
    };
    for excerpt in said.iter().filter_map(|diagnostic| diagnostic.excerpt.as_ref()) {
        assert!(excerpt.text.get(excerpt.mark.range()).is_some(), "{excerpt:?}");
    }
    if fast_paths && input.len().is_multiple_of(8) {
        said.iter().for_each(|diagnostic| assert!(diagnostic.render(&Sources::new("p", "")).contains(diagnostic.code)));
    }
    format!("{grid:?} {said:?}")
}

#[test]
fn a_damaged_file_is_read_or_refused_alike_on_every_path() {
    let mut files: Vec<(Form, Vec<u8>)> = TEXTS.iter().map(|(form, text)| (*form, text.as_bytes().to_vec())).collect();
    files.push((Form::Npy, array("'<f2'", true, "(2, 1)", &[0, 0x3C, 0, 0])));
    let open = [Format::Chars, Format::Digits, Format::Numbers].map(|format| legend(format, false, []));
    let closed = [characters(".#█"), characters(" #,"), legend(Format::Numbers, true, [0..=0, 1..=1])];
    let legends = [open, closed].concat();
    let strays: Vec<char> = STRAYS.chars().collect();
    let mut accepted = 0;
    for seed in 0..12_000 {
        let mut random = Rng::with_seed(seed);
        let (form, mut input) = files[random.usize(..files.len())].clone();
        for _ in 0..random.usize(0..5) {
            let at = random.usize(..=input.len());
            let end = input.len().min(at + [0, 1, 1, 6, 99][random.usize(..5)]);
            let stray = strays[random.usize(..strays.len())].to_string();
            input.splice(at..end, stray.bytes().take(random.usize(..5)));
        }
        let legend = &legends[random.usize(..legends.len())];
        let sizes = [(); 2].map(|()| (random.u8(..4) == 0).then(|| random.usize(..4)));
        let [fast, careful] = [true, false].map(|fast_paths| outcome(&input, legend, &sizes, form, fast_paths));
        assert_eq!(fast, careful, "seed {seed}: {}", input.escape_ascii());
        accepted += usize::from(fast.starts_with("Some"));
    }
    assert!(accepted > 1000, "{accepted}");
}
