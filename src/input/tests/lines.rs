//! Records, lines, listed words and patterns.

use fastrand::Rng;

use super::{Trickle, name, place};
use crate::diagnostics::Diagnostic;
use crate::input::matching::Matcher;
use crate::input::{Hole, Part, Pattern, Place, Reader, Record, RecordRequest, Request, Source};
use crate::span::Span;

/// `N`, `W` and `T` are holes.
fn pattern(text: &str) -> Pattern {
    let mut pattern = Pattern::new(Span::new(0, text.len() + 1));
    for (at, character) in text.char_indices() {
        let span = Span::new(at, at + character.len_utf8());
        match character {
            'N' => pattern.push_hole(Hole::Number, span),
            'W' => pattern.push_hole(Hole::Word, span),
            'T' => pattern.push_hole(Hole::Text, span),
            _ => pattern.push_text(&text[span.range()], span),
        }
    }
    pattern
}

fn item(reader: &mut Reader<'_>, hole: char, request: &Request<'_>) -> Result<String, Box<Diagnostic>> {
    Ok(match hole {
        'N' => reader.number(request)?.to_string(),
        'W' => reader.word(request)?.iter().collect(),
        _ => reader.line(request)?.iter().collect(),
    })
}

/// A step is one item, records as in `?NW`, or a pattern as in `"p=N`.
fn step(reader: &mut Reader<'_>, step: &str, seen: &mut Vec<String>) -> Result<(), Box<Diagnostic>> {
    let holes: Vec<char> = step.chars().filter(|&letter| "NWT".contains(letter)).collect();
    if step.starts_with('?') {
        let mut index = 0;
        while reader.has_record(&RecordRequest { span: Span::default(), index, starts_with_number: holes[0] == 'N' })? {
            for (at, &hole) in holes.iter().enumerate() {
                let place = Place { first: at == 0, last: at + 1 == holes.len() };
                seen.push(item(
                    reader,
                    hole,
                    &Request { record: Some(Record { index, count: None }), place, ..name() },
                )?);
            }
            index += 1;
        }
        seen.push("$".into());
        return Ok(());
    }
    if let Some(text) = step.strip_prefix('"') {
        reader.pattern(&pattern(text), None)?;
    }
    holes.into_iter().try_for_each(|hole| item(reader, hole, &name()).map(|item| seen.push(item)))
}

/// What the steps read, which must be the same for every line end and however the bytes arrive.
#[track_caller]
fn read(steps: &[&str], input: &str) -> String {
    let outcomes = [("\n", usize::MAX), ("\n", 1), ("\r\n", usize::MAX), ("\r\n", 1), ("\r", 2)].map(|(end, piece)| {
        let input = input.replace('\n', end);
        let mut reader = Reader::new(Trickle(input.as_bytes(), piece));
        let mut seen = Vec::new();
        match steps.iter().try_for_each(|text| step(&mut reader, text, &mut seen)) {
            Ok(()) => seen.extend(reader.finish().unwrap().iter().map(|warning| warning.code.to_owned())),
            Err(error) => seen.push(place(error)),
        }
        seen.join("|")
    });
    assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]), "{outcomes:?}");
    outcomes[0].clone()
}

#[test]
fn records_run_to_a_blank_line() {
    assert_eq!(read(&["?NN", "T"], "\n \n1, 2\n3\n4,\n \t\n  rest\n"), "1|2|3|4|$|  rest");
    assert_eq!(read(&["N", "?N", "?N"], "3 1 2\n\n\n\n5"), "3|1|2|$|5|$");
    assert_eq!(read(&["?NN"], "1,2\n,,\n,,\n"), "1|2|$");
    assert_eq!(read(&["?WN"], "a 1\n, 2\n"), "a|1|,|2|$");
    assert_eq!(read(&["?W"], "a ,\n"), "a|,|$");
    assert_eq!(read(&["N", "?N"], "0\n"), "0|$");
    assert_eq!(read(&["?N"], "\n"), "$|W0602");
    assert_eq!(read(&["?NN"], "1 2\n3\n\n4"), "1|2|3|E0616 2:1");
    assert_eq!(read(&["?NW"], "1 a\n3"), "1|a|3|E0616 2:1");
}

#[test]
fn a_line_is_the_rest_of_this_one_or_the_next_that_is_not_blank() {
    assert_eq!(read(&["N", "T", "T"], "3  a b \n\n  c\t\n"), "3|a b|  c");
    assert_eq!(read(&["N", "T", "N", "T"], "3 \n \n é\n4, x"), "3| é|4|x");
    assert_eq!(read(&["?T", "?T"], "\n a\nb \n \n,,\n"), " a|b|$|,,|$");
    assert_eq!(read(&["T", "T"], "a\n\n"), "a|E0601 1:1");
    assert_eq!(read(&["T"], "a\0"), "E0612 1:2");
}

#[test]
fn a_word_may_have_to_be_in_a_list() {
    let request = Request { choices: Some(&[&['L'], &['D', 'D']]), ..name() };
    let mut reader = Reader::new(&b"DD L l"[..]);
    assert_eq!([(); 2].map(|()| item(&mut reader, 'W', &request).unwrap()), ["DD", "L"]);
    let error = reader.word(&request).unwrap_err();
    assert_eq!(error.message, "`n` is `l`, but must be one of `L`, `DD`");
    assert_eq!(place(error), "E0604 1:6");
}

#[test]
fn a_pattern_takes_one_whole_line() {
    assert_eq!(read(&["\"p=N,N v=N,N"], "\n  p=0, 4 \t v=+3,-3 \n"), "0|4|3|-3");
    assert_eq!(read(&["\"T N,N through N,N"], "turn off 0,1 through 22,33"), "turn off|0|1|22|33");
    assert_eq!(read(&["\"WN", "\"N-N", "\"W=W"], "ab12\n1--3\na=b=c"), "ab|12|1|-3|a|b=c");
    assert_eq!(read(&["N", "\"k = N", "N", "\", N", "\"end", "N"], "1, k = 2\n3, 4\nend\n5"), "1|2|3|4|5");
    assert_eq!(read(&["\"N0"], "120"), "E0617 1:4");
    assert_eq!(read(&["\"x=N"], "x=99999999999999999999"), "E0603 1:3");
    assert_eq!(read(&["\"x"], ""), "E0601");
}

#[test]
fn a_mismatch_is_marked_in_the_line_and_in_the_pattern() {
    let marks = |text: &str, line: &str| {
        let error = Reader::new(line.as_bytes()).pattern(&pattern(text), None).unwrap_err();
        (error.excerpt.unwrap().column, error.labels[0].span.start)
    };
    assert_eq!(marks("T N,N through N,N", "turn on 0,0 thru 9,9"), (16, 6));
    assert_eq!(marks("x=N", "  x=y"), (5, 2));
    assert_eq!(marks("x=N", "x=1 more"), (4, 3));
    assert_eq!(marks("W=N", "abc 1"), (4, 1));
    assert_eq!(marks("é: N", "è: 1"), (1, 0));
}

/// Tries every way, shortest first.
fn naive_match(parts: &[(Part, Span)], line: &str) -> Option<Vec<String>> {
    let Some(((part, _), rest)) = parts.split_first() else { return line.is_empty().then(Vec::new) };
    let mut ends = (1..=line.len()).filter(|&end| line.is_char_boundary(end));
    ends.find_map(|end| {
        let (taken, after) = line.split_at(end);
        let number = taken.trim_start();
        let fits = match part {
            Part::Literal(literal) => taken == literal,
            Part::Blanks => number.is_empty() && after.trim_start() == after,
            Part::Hole(Hole::Number) => number.parse::<i128>().is_ok() && !after.starts_with(char::is_numeric),
            Part::Hole(Hole::Word) => !taken.contains(char::is_whitespace),
            Part::Hole(Hole::Text) => true,
        };
        let taken = if *part == Part::Hole(Hole::Number) { number } else { taken };
        fits.then(|| Some([vec![taken.to_owned()], naive_match(rest, after)?].concat()))?
    })
}

#[test]
fn the_matcher_agrees_with_trying_every_way() {
    let mut matches = 0;
    for seed in 0..30_000 {
        let mut random = Rng::with_seed(seed);
        let mut draw = |letters: &str, most: usize| -> String {
            let letters: Vec<char> = letters.chars().collect();
            (0..random.usize(1..=most)).map(|_| letters[random.usize(..letters.len())]).collect()
        };
        let pattern = pattern(&draw("NNWWTT  aé-1", 5));
        let line = draw("aaé112-+  \u{a0}", 12);
        let line = line.trim();
        let mut matcher = Matcher::default();
        let found =
            matcher.run(&pattern, line.as_bytes()).unwrap().ok().map(|()| {
                (0..pattern.parts.len()).map(|part| line[matcher.bytes(part)].to_owned()).collect::<Vec<_>>()
            });
        matches += usize::from(found.is_some());
        assert_eq!(found, naive_match(&pattern.parts, line), "seed {seed}: {line:?}");
    }
    assert!(matches > 1000, "{matches}");
}

/// Trying every way would take years, and rescanning each run of digits or blanks would take hours.
#[test]
fn a_long_line_that_almost_matches_is_refused_at_once() {
    for filling in ["1", " ", "a", "1 "] {
        let line = format!("a{}a", filling.repeat(500_000));
        for text in ["TTTTT!", "TN!", "T WNT !", "WWW WN!"] {
            assert!(Matcher::default().run(&pattern(text), line.as_bytes()).unwrap().is_err());
        }
    }
}
