//! What the reader asks of its input, and of memory.

use std::io::{self, Read, Seek, Write};

use super::{characters, name, read_grid};
use crate::budget::Budget;
use crate::input::{Form, GridRequest, Reader, Source};
use crate::kernels::Threads;
use crate::span::Span;

/// Stands for a pipe whose writer is waiting for the answer.
struct Stalled;

impl Read for Stalled {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        panic!("the reader would block")
    }
}

fn within<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    Budget { bytes, deadline: None }.apply(work)
}

#[test]
fn nothing_is_read_beyond_what_a_request_needs() {
    assert_eq!(Reader::new(b"5 ".chain(Stalled)).number(&name()).unwrap(), 5);
    for input in ["1\n.#\n", "1\r.#\r", "1\r\n.#\r"] {
        let mut reader = Reader::new(input.as_bytes().chain(Stalled)).typed();
        reader.number(&name()).unwrap();
        assert_eq!(read_grid(&mut reader, &[Some(1), None], &characters(".#")).unwrap().0, [1, 2]);
        assert!(reader.finish().unwrap().is_empty());
    }
}

#[test]
fn a_huge_promise_costs_only_the_rows_that_come() {
    let input = ("#".repeat(200_000) + "\n").repeat(3);
    let sizes = [Some(200_000), Some(200_000)];
    let error = within(2 << 20, || read_grid(&mut Reader::new(input.as_bytes()), &sizes, &characters("#.")));
    assert_eq!(error.unwrap_err().message, "the input ends after 3 of the grid's 200000 rows");
}

#[test]
fn an_honest_grid_needs_little_more_than_its_bits() {
    let input = ("#.".repeat(500) + "\n").repeat(2000);
    for sizes in [[Some(2000), Some(1000)], [None, None]] {
        let grid = within(340_000, || read_grid(&mut Reader::new(input.as_bytes()), &sizes, &characters("#.")));
        assert_eq!(grid.unwrap().0, [2000, 1000]);
    }
}

#[test]
fn an_endless_line_is_refused() {
    let code = |error: Box<crate::diagnostics::Diagnostic>| error.code;
    assert_eq!(Reader::new(io::repeat(b'0')).number(&name()).map_err(code), Err("E0603"));
    assert_eq!(within(1 << 20, || Reader::new(io::repeat(b'a')).word(&name())).map_err(code), Err("E0801"));
    assert_eq!(read_grid(&mut Reader::new(io::repeat(b'#')), &[None], &characters("#")).map_err(code), Err("E0810"));
}

#[test]
fn a_place_far_along_a_line_keeps_its_true_column() {
    let input = "1\u{a0}".repeat(100_000) + "x";
    let mut reader = Reader::new(input.as_bytes());
    let error = within(100_000, move || std::iter::repeat_with(|| reader.number(&name())).find_map(Result::err));
    let place = error.unwrap().excerpt.unwrap();
    assert_eq!((place.line, place.column, &place.text[place.mark.range()]), (1, 200_001, "x"));
    assert!(place.text.starts_with('…') && place.text.chars().count() < 80);
}

#[test]
fn the_last_thing_read_outlives_the_buffer() {
    let input = "1 22".to_owned() + &"\n".repeat(300_000);
    let mut reader = Reader::new(input.as_bytes());
    let error = std::iter::repeat_with(|| reader.number(&name())).find_map(Result::err);
    let place = error.unwrap().excerpt.unwrap();
    assert_eq!((place.line, place.column, &place.text[place.mark.range()]), (1, 3, "22"));
}

#[test]
fn a_mapped_file_reads_as_a_stream_does() {
    let rows: String = (0..9000).map(|row| ["#.#", ".##", "..#"][row % 3].repeat(333) + "\r\n").collect();
    for (start, end) in [("\u{feff}", "\x1a"), ("", "#.x"), ("", "\n 7")] {
        let input = [start, &rows, end].concat();
        let mut file = tempfile::tempfile().unwrap();
        write!(file, "skipped{input}").and_then(|()| file.seek(io::SeekFrom::Start(7))).unwrap();
        let [mapped, streamed] = [Reader::of_file(&file), Reader::new(input.as_bytes())].map(|mut reader| {
            let request = [(None, Span::default()); 2];
            let legend = characters("#.");
            let palette = legend.palette();
            let grid = reader.grid(&GridRequest {
                sizes: &request,
                legend: &legend,
                form: Form::Rows,
                palette: palette.as_ref(),
                threads: &Threads::new(Some(3)),
                span: Span::default(),
            });
            (grid.map_err(|error| error.excerpt), reader.finish().unwrap().pop().map(|warning| warning.excerpt))
        });
        assert!(mapped == streamed && mapped.0.is_ok() == (end != "#.x"));
    }
}

/// Only a mapped file comes in pieces large enough for threads, so the stream is the plain reading.
#[test]
fn threads_read_the_same_wherever_a_row_is_unusual() {
    let mut random = fastrand::Rng::with_seed(7);
    let rows: Vec<String> =
        (0..37).map(|_| (0..1024).map(|_| random.choice(['.', '#', 'S']).unwrap()).collect()).collect();
    for oddity in ["", " ", "\n", "\r", "\u{a0}", "x", &format!("\n{}", rows[0]), &" ".repeat(1025)] {
        let place = random.usize(1100..2100);
        let line = |row: usize| [rows[row % 37].as_str(), if row == place { oddity } else { "" }, "\n"].concat();
        let input: String = (0..2100).map(line).collect();
        let mut file = tempfile::tempfile().unwrap();
        write!(file, "{input}").and_then(|()| file.rewind()).unwrap();
        let [mapped, streamed] = [Reader::of_file(&file), Reader::new(input.as_bytes())].map(|mut reader| {
            let (legend, span, threads) = (characters("#.S"), Span::default(), &Threads::new(Some(3)));
            let (sizes, palette) = (&[(Some(2100), span), (Some(1024), span)], legend.palette());
            let grid = reader.grid(&GridRequest {
                sizes,
                legend: &legend,
                form: Form::Rows,
                palette: palette.as_ref(),
                threads,
                span,
            });
            grid.map_err(|error| error.excerpt)
        });
        assert!(mapped == streamed && mapped.is_ok() == (oddity != "x"), "{oddity:?} in row {place}");
    }
}

#[test]
fn two_typed_bytes_are_enough_for_an_answer() {
    assert_eq!(Reader::new(b"7\n".chain(Stalled)).typed().number(&name()).unwrap(), 7);
}

#[test]
fn a_file_that_is_shortened_meanwhile_is_refused() {
    // The cut falls in the mapped piece, in its last page, or after it.
    for (numbers, cut) in [(400_000, 0), (400_000, 300_001), (400_000, 799_800), (5_000_000, 9_000_000)] {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all("1\n".repeat(numbers).as_bytes()).and_then(|()| file.rewind()).unwrap();
        let mut reader = Reader::of_file(&file);
        (0..5000).for_each(|_| assert_eq!(reader.number(&name()).unwrap(), 1));
        file.set_len(cut).unwrap();
        let error = std::iter::repeat_with(|| reader.number(&name())).find_map(Result::err).unwrap();
        assert_eq!(reader.explain(error).message, "the input file was shortened while it was being read", "{cut}");
    }
}
