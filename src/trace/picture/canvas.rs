//! Pixels, and the few shapes and the text that are drawn on them.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use crate::trace::palette::{Color, mix};

/// Edges are smoothed in so few steps that a whole picture keeps within a GIF's 256 colours.
const SMOOTHING_STEPS: f32 = 6.0;

#[derive(Clone, Copy)]
pub struct Font(FontWeight, RasterHeight);

impl Font {
    pub const TITLE: Self = Self(FontWeight::Bold, RasterHeight::Size32);
    pub const BODY: Self = Self(FontWeight::Regular, RasterHeight::Size24);
    pub const SMALL: Self = Self(FontWeight::Regular, RasterHeight::Size16);

    /// Of every character.
    pub fn width(self) -> usize {
        get_raster_width(self.0, self.1)
    }

    pub fn height(self) -> usize {
        self.1.val()
    }
}

#[derive(Clone, Copy)]
pub struct Area {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

impl Area {
    pub fn square(left: usize, top: usize, side: usize) -> Self {
        Self { left, top, width: side, height: side }
    }

    pub fn centered(self, (width, height): (usize, usize)) -> Self {
        let (left, top) = (self.width.saturating_sub(width) / 2, self.height.saturating_sub(height) / 2);
        Self { left: self.left + left, top: self.top + top, width, height }
    }
}

pub struct Canvas {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<Color>,
}

impl Canvas {
    pub fn new(width: usize, height: usize, color: Color) -> Self {
        Self { width, height, pixels: vec![color; width * height] }
    }

    #[inline]
    pub fn fill(&mut self, area: Area, color: Color) {
        let (left, right) = (area.left.min(self.width), (area.left + area.width).min(self.width));
        for row in area.top..(area.top + area.height).min(self.height) {
            self.pixels[row * self.width..][left..right].fill(color);
        }
    }

    fn blend(&mut self, x: usize, y: usize, color: Color, coverage: f32) {
        if x < self.width && y < self.height && coverage > 0.0 {
            let pixel = &mut self.pixels[y * self.width + x];
            *pixel = mix(*pixel, color, (coverage.min(1.0) * SMOOTHING_STEPS).round() / SMOOTHING_STEPS);
        }
    }

    /// With round ends, so a line of no length is a disc.
    pub fn line(&mut self, from: (f32, f32), to: (f32, f32), radius: f32, color: Color) {
        let around =
            |one: f32, other: f32| (one.min(other) - radius - 1.0) as usize..=(one.max(other) + radius) as usize;
        let (across, down) = (to.0 - from.0, to.1 - from.1);
        for y in around(from.1, to.1) {
            for x in around(from.0, to.0) {
                let (dx, dy) = (x as f32 + 0.5 - from.0, y as f32 + 0.5 - from.1);
                let along = ((dx * across + dy * down) / (across * across + down * down).max(1e-6)).clamp(0.0, 1.0);
                // `hypot` would have every start of the command load the system's maths library.
                let distance = ((dx - along * across).powi(2) + (dy - along * down).powi(2)).sqrt();
                self.blend(x, y, color, radius + 0.5 - distance);
            }
        }
    }

    /// The font has the Latin alphabets. Any other character is drawn as `?`.
    pub fn text(&mut self, (left, top): (usize, usize), text: &str, font: Font, color: Color) {
        for (place, character) in text.replace('…', "...").chars().enumerate() {
            let Some(glyph) = get_raster(character, font.0, font.1).or_else(|| get_raster('?', font.0, font.1)) else {
                continue;
            };
            for (index, &coverage) in glyph.pixels().iter().enumerate() {
                let (x, y) = (left + place * font.width() + index % font.width(), top + index / font.width());
                self.blend(x, y, color, f32::from(coverage) / 230.0);
            }
        }
    }
}
