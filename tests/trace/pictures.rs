//! The PNG and the GIF, decoded.

use std::io::Cursor;

use crate::support::{ASTEROIDS, CHEESE, CORRIDORS, HOLED_CHEESE, LABYRINTH, Puzzle, TWO_ASTEROIDS};

type Color = [u8; 3];

const CHEESE_YELLOW: Color = [0xf5, 0xcd, 0x3c];
const OUTDOOR_BLUE: Color = [0x9b, 0xd2, 0xf3];
const ROUTE_RED: Color = [0xd5, 0x5e, 0x00];

#[derive(Clone, PartialEq)]
struct Picture {
    width: usize,
    pixels: Vec<Color>,
}

impl Picture {
    fn of(puzzle: &Puzzle, options: &[&str]) -> Self {
        let mut reader = png::Decoder::new(Cursor::new(puzzle.written("out.png", options))).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        assert_eq!(frame.color_type, png::ColorType::Rgb);
        Self { width: frame.width as usize, pixels: bytes.as_chunks().0.to_vec() }
    }

    fn count(&self, color: Color) -> usize {
        self.pixels.iter().filter(|&&pixel| pixel == color).count()
    }
}

/// Each frame as a viewer shows it.
fn animation(bytes: &[u8]) -> Vec<Picture> {
    let mut decoder = gif::Decoder::new(bytes).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    let (width, height) = (usize::from(decoder.width()), usize::from(decoder.height()));
    let (mut shown, mut frames) = (Picture { width, pixels: vec![[0; 3]; width * height] }, Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        assert!(frame.delay >= 2, "browsers slow down a shorter delay");
        let palette: &[Color] = frame.palette.as_ref().unwrap().as_chunks().0;
        for (row, indices) in frame.buffer.chunks(frame.width.into()).enumerate() {
            let start = (usize::from(frame.top) + row) * width + usize::from(frame.left);
            for (pixel, &index) in shown.pixels[start..].iter_mut().zip(indices) {
                if Some(index) != frame.transparent {
                    *pixel = palette[usize::from(index)];
                }
            }
        }
        frames.push(shown.clone());
    }
    frames
}

#[test]
fn a_png_is_the_chosen_frame_or_the_last() {
    let puzzle = Puzzle::new(CHEESE, HOLED_CHEESE);
    let (first, last) = (Picture::of(&puzzle, &["--frame", "1"]), Picture::of(&puzzle, &[]));
    assert!(last == Picture::of(&puzzle, &["--frame", &puzzle.trace(&[]).frames().len().to_string()]));
    // At the end the only cheese is in the legend, and there are 24 cells of it at the start and 40 of outdoor air.
    let cell = (first.count(CHEESE_YELLOW) - last.count(CHEESE_YELLOW)) / 24;
    assert!(cell > 1000 && first.count(OUTDOOR_BLUE) == 0);
    assert_eq!(last.count(OUTDOOR_BLUE) / cell, 40);
}

#[test]
fn a_gif_shows_the_same_frames_as_the_pngs() {
    let (puzzle, few) = (Puzzle::new(LABYRINTH, CORRIDORS), ["--max-frames", "5"]);
    let frames = animation(&puzzle.written("out.gif", &few));
    assert_eq!(frames.len(), puzzle.trace(&few).frames().len());
    assert!(frames[0] == Picture::of(&puzzle, &[few, ["--frame", "1"]].concat()));
    assert!(frames[frames.len() - 1] == Picture::of(&puzzle, &few));
    assert!(frames[0].count(ROUTE_RED) == 0 && frames[frames.len() - 1].count(ROUTE_RED) > 5000);
}

#[test]
fn a_volume_is_drawn_as_cubes_or_as_the_chosen_slice() {
    let puzzle = Puzzle::new(ASTEROIDS, TWO_ASTEROIDS);
    let (first_component, second_component) = ([0x00, 0x72, 0xb2], [0xe6, 0x9f, 0x00]);
    let is_flat_cell = |picture: &Picture, color| picture.count(color) > 1000;
    let seen = [&[][..], &["--slice", "0"], &["--slice", "1"]].map(|options| {
        let picture = Picture::of(&puzzle, options);
        [is_flat_cell(&picture, first_component), is_flat_cell(&picture, second_component)]
    });
    // The faces of a cube are shaded, so none has the colour itself.
    assert_eq!(seen, [[false, false], [true, false], [false, true]]);
}

#[test]
fn a_flood_around_a_body_does_not_hide_it() {
    let program = "grid 3 by 3 by 3 { air: 0, lava: 1 }\nprint count(flood air from border)";
    let picture = Picture::of(&Puzzle::new(program, &format!("{0}0 1 0\n{0}", "0 0 0\n".repeat(4))), &[]);
    assert!(picture.pixels.iter().filter(|[red, _, blue]| red / 2 > *blue).count() > 5000);
}

#[test]
fn a_picture_is_light_unless_dark_is_asked_for() {
    let puzzle = Puzzle::new("print 1", "");
    assert_eq!(Picture::of(&puzzle, &[]).pixels[0], [0xff; 3]);
    assert!(Picture::of(&puzzle, &["--dark"]).pixels[0].iter().all(|&channel| channel < 0x30));
}

#[test]
fn the_path_of_an_explore_is_drawn_if_there_is_one() {
    let red = |input| Picture::of(&Puzzle::new(crate::states::KEY_AND_DOOR, input), &[]).count(ROUTE_RED);
    assert!(red("k.SD.E\n") > 100);
    assert_eq!(red("..SDkE\n"), 0);
}
