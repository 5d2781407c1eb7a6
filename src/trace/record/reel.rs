//! Storing finished frames.

use super::scene::Scene;
use super::transcript::Transcript;
use crate::lines::Lines;
use crate::span::Span;
use crate::trace::recording::{Frame, Planes};
use crate::trace::track;

pub struct Reel<'a> {
    lines: &'a Lines<'a>,
    transcript: &'a Transcript,
    /// Of the last frame.
    planes: Planes,
    bytes_left: Option<usize>,
    pub frames: Vec<Frame>,
    pub differences: Vec<[Vec<u8>; 3]>,
}

impl<'a> Reel<'a> {
    pub fn new(lines: &'a Lines<'a>, transcript: &'a Transcript, bytes: usize) -> Self {
        let (frames, differences) = Default::default();
        Self { lines, transcript, planes: Planes::default(), bytes_left: Some(bytes), frames, differences }
    }

    pub fn is_full(&self) -> bool {
        self.bytes_left.is_none()
    }

    pub fn skip_output(&self) {
        self.transcript.take_lines();
    }

    pub fn add(&mut self, scene: &Scene, span: Span, milliseconds: u32) {
        let looks: Vec<u64> = scene.looks.iter().map(|look| look.0).collect();
        let next: [&[u64]; 3] = [&looks, bytemuck::cast_slice(&scene.values), &scene.numbers];
        let differences = [0, 1, 2].map(|plane| track::advance(&mut self.planes[plane], next[plane]));
        self.push(scene.frame.clone(), differences, span, milliseconds);
    }

    /// The last frame again, at another place in the program and with what has been printed since.
    pub fn repeat(&mut self, context: String, span: Span, milliseconds: u32) {
        let last = self.frames.last().cloned().unwrap_or_default();
        self.push(Frame { context, ..last }, Default::default(), span, milliseconds);
    }

    fn push(&mut self, frame: Frame, differences: [Vec<u8>; 3], span: Span, milliseconds: u32) {
        let route_bytes: usize = frame.route.iter().map(|stretch| size_of_val(&stretch[..])).sum();
        let bytes = differences.iter().map(Vec::len).sum::<usize>() + route_bytes;
        self.bytes_left = self.bytes_left.and_then(|left| left.checked_sub(bytes));
        let (line, printed) = (self.lines.line_of(span.start), self.transcript.take_lines());
        self.frames.push(Frame { line, printed, milliseconds, ..frame });
        self.differences.push(differences);
    }
}
