//! Frames as a PNG picture or a GIF animation.

mod animation;
mod canvas;
mod flat;
mod layout;
mod volume;

use std::io::{self, Write};

pub use self::animation::write_gif;
use self::layout::Layout;
use super::palette::{Theme, channels};
use super::recording::Recording;

#[derive(Clone, Copy)]
pub struct Style {
    pub theme: Theme,
    /// One slice to draw flat, in place of the whole volume.
    pub slice: Option<usize>,
}

pub fn write_png(recording: &Recording, frame: usize, style: Style, output: &mut dyn Write) -> io::Result<()> {
    let canvas = Layout::new(recording, &recording.frames[frame..=frame], style).draw(&recording.cursor(frame));
    let mut encoder = png::Encoder::new(output, canvas.width as u32, canvas.height as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&canvas.pixels.into_iter().flat_map(channels).collect::<Vec<u8>>())?;
    Ok(writer.finish()?)
}
