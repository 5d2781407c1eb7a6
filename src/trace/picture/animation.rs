//! Encoding frames as a GIF, each holding only the pixels that differ from the one before.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::Style;
use super::canvas::Canvas;
use super::layout::Layout;
use crate::trace::palette::{Color, channels};
use crate::trace::recording::Recording;

/// The last frame stays up this long before the animation starts again.
const FINAL_MILLISECONDS: u32 = 2500;
/// Stands for a pixel that keeps its colour, and is the first of each frame's palette.
const UNCHANGED: Color = Color::MAX;

pub fn write_gif(recording: &Recording, style: Style, output: &mut dyn Write) -> io::Result<()> {
    let layout = Layout::new(recording, &recording.frames, style);
    let mut encoder =
        gif::Encoder::new(output, layout.width as u16, layout.height as u16, &[]).map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
    let (mut cursor, mut shown) = (recording.cursor(0), Canvas::new(layout.width, layout.height, UNCHANGED));
    for (index, frame) in recording.frames.iter().enumerate() {
        cursor.seek(index);
        let canvas = layout.draw(&cursor);
        let milliseconds = if index + 1 == recording.frames.len() { FINAL_MILLISECONDS } else { frame.milliseconds };
        let frame = gif::Frame { delay: milliseconds.div_ceil(10) as u16, ..difference(shown, &canvas) };
        encoder.write_frame(&frame).map_err(io::Error::other)?;
        shown = canvas;
    }
    encoder.into_inner().map(drop).map_err(io::Error::other)
}

/// It works in the pixels of `before`, which spares the memory for a third picture.
fn difference(mut before: Canvas, after: &Canvas) -> gif::Frame<'static> {
    let rows = || before.pixels.chunks(after.width).zip(after.pixels.chunks(after.width));
    let top = rows().position(|(old, new)| old != new).unwrap_or(0);
    let height = rows().rposition(|(old, new)| old != new).unwrap_or(0) + 1 - top;
    let band = top * after.width..(top + height) * after.width;
    let pixels = &mut before.pixels[band.clone()];
    for (pixel, &new) in pixels.iter_mut().zip(&after.pixels[band]) {
        *pixel = if *pixel == new { UNCHANGED } else { new };
    }
    let (palette, indices) = indexed(pixels);
    gif::Frame {
        top: top as u16,
        width: after.width as u16,
        height: height as u16,
        transparent: Some(0),
        dispose: gif::DisposalMethod::Keep,
        palette: Some(palette.into_iter().flat_map(channels).collect()),
        buffer: indices.into(),
        ..gif::Frame::default()
    }
}

/// The commonest colours are kept exactly. Any beyond those are the smoothed edges of text, and take the nearest.
fn indexed(pixels: &[Color]) -> (Vec<Color>, Vec<u8>) {
    let runs = || pixels.chunk_by(|one, other| one == other);
    let mut counts: FxHashMap<Color, usize> = FxHashMap::default();
    runs().filter(|run| run[0] != UNCHANGED).for_each(|run| *counts.entry(run[0]).or_default() += run.len());
    let mut colors: Vec<Color> = counts.keys().copied().collect();
    colors.sort_unstable_by_key(|color| (std::cmp::Reverse(counts[color]), *color));
    let palette: Vec<Color> = [UNCHANGED].into_iter().chain(colors.iter().copied().take(255)).collect();

    let gap = |one: Color, other: Color| -> u32 {
        channels(one).into_iter().zip(channels(other)).map(|(one, other)| u32::from(one.abs_diff(other)).pow(2)).sum()
    };
    let nearest = |color| (1..palette.len()).min_by_key(|&index| gap(palette[index], color)).unwrap_or(0) as u8;
    let places: FxHashMap<Color, u8> =
        colors.iter().map(|&color| (color, nearest(color))).chain([(UNCHANGED, 0)]).collect();
    let mut indices = Vec::with_capacity(pixels.len());
    runs().for_each(|run| indices.resize(indices.len() + run.len(), places[&run[0]]));
    (palette, indices)
}
