//! Storing finished frames.

use super::scene::Scene;
use super::transcript::Transcript;
use crate::budget::{Exhausted, ask_process};
use crate::lines::Lines;
use crate::span::Span;
use crate::trace::recording::{Frame, Planes};
use crate::trace::track;

/// What drawing a picture of a small board takes.
const PICTURE_BYTES: usize = 11 << 20;
/// A frame's own fields, and about what its texts and legend take.
const FRAME_BYTES: usize = 2 * size_of::<Frame>();

pub struct Reel<'a> {
    lines: &'a Lines<'a>,
    transcript: &'a Transcript,
    /// Of the last frame.
    planes: Planes,
    most_bytes: usize,
    /// Of the differences and routes.
    stored_bytes: usize,
    /// Whether the process had no room for something. No frame is added after that.
    pub lacks_memory: bool,
    pub frames: Vec<Frame>,
    pub differences: Vec<[Vec<u8>; 3]>,
}

impl<'a> Reel<'a> {
    pub fn new(lines: &'a Lines<'a>, transcript: &'a Transcript, most_bytes: usize) -> Self {
        Self {
            lines,
            transcript,
            planes: Planes::default(),
            most_bytes,
            stored_bytes: 0,
            lacks_memory: false,
            frames: Vec::new(),
            differences: Vec::new(),
        }
    }

    pub fn is_full(&self) -> bool {
        self.lacks_memory || self.stored_bytes > self.most_bytes
    }

    /// About what the frames take.
    pub fn bytes(&self) -> usize {
        self.stored_bytes + self.frames.len() * FRAME_BYTES
    }

    /// Whether the process has room for this much more.
    pub fn affords(&mut self, bytes: usize) -> bool {
        self.lacks_memory = self.lacks_memory || ask_process(bytes).is_err();
        !self.lacks_memory
    }

    pub fn skip_output(&self) {
        self.transcript.discard();
    }

    pub fn add(&mut self, scene: &Scene, span: Span, milliseconds: u32) {
        if !self.affords(size_of_val(&scene.looks[..]) + route_bytes(&scene.frame) + self.growth()) {
            return;
        }
        match self.advance(scene) {
            Ok(differences) => self.push(scene.frame.clone(), differences, span, milliseconds),
            Err(_) => self.lacks_memory = true,
        }
    }

    /// A frame with no board.
    pub fn add_title(&mut self, title: &str) {
        self.push(Frame { title: title.into(), ..Frame::default() }, Default::default(), Span::default(), 0);
    }

    /// The last frame again, at another place in the program and with what has been printed since.
    pub fn repeat(&mut self, context: String, span: Span, milliseconds: u32) {
        if self.affords(self.frames.last().map_or(0, route_bytes) + self.growth()) {
            let last = self.frames.last().cloned().unwrap_or_default();
            self.push(Frame { context, ..last }, Default::default(), span, milliseconds);
        }
    }

    /// Checks that the frames leave room for showing them: as pictures, or joined and compressed for a page.
    pub fn finish(&mut self) {
        let cells = std::mem::take(&mut self.planes)[0].len();
        self.affords(cells * size_of::<[u64; 3]>() + PICTURE_BYTES.max(2 * self.stored_bytes));
    }

    /// What the lists of frames grow by when the next is added.
    fn growth(&self) -> usize {
        let is_at_capacity = self.frames.len() == self.frames.capacity();
        if is_at_capacity { size_of_val(&self.frames[..]) + size_of_val(&self.differences[..]) } else { 0 }
    }

    fn advance(&mut self, scene: &Scene) -> Result<[Vec<u8>; 3], Exhausted> {
        let looks: Vec<u64> = scene.looks.iter().map(|look| look.0).collect();
        Ok([
            track::advance(&mut self.planes[0], &looks)?,
            track::advance(&mut self.planes[1], bytemuck::cast_slice(&scene.values))?,
            track::advance(&mut self.planes[2], &scene.numbers)?,
        ])
    }

    fn push(&mut self, frame: Frame, differences: [Vec<u8>; 3], span: Span, milliseconds: u32) {
        self.stored_bytes += differences.iter().map(Vec::len).sum::<usize>() + route_bytes(&frame);
        let line = self.lines.line_of(span.start);
        self.frames.push(Frame { line, printed: self.transcript.take_lines(), milliseconds, ..frame });
        self.differences.push(differences);
    }
}

fn route_bytes(frame: &Frame) -> usize {
    frame.route.iter().map(|stretch| size_of_val(&stretch[..])).sum()
}
