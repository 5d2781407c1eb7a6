//! Making a recording. The program runs twice on the same input: first for its answers and to count what happens,
//! and then for the frames. So the frames can be spread evenly over a run of any length, and nothing that is done to
//! make them can touch the answers.

mod census;
mod components;
mod kinds;
mod moments;
mod recorder;
mod reel;
mod regions;
mod sampling;
mod scene;
mod transcript;
mod wave;

use std::io::{Read, Write};

use self::census::Census;
use self::kinds::Kinds;
use self::moments::Moments;
use self::recorder::{Recorder, Script};
use self::reel::Reel;
use self::sampling::Sampler;
use self::scene::{Scene, counted};
use self::transcript::{Copying, Transcript, visible};
use super::board::Extent;
use super::recording::Recording;
use crate::diagnostics::Diagnostic;
use crate::grid::{Format, Legend};
use crate::input::Reader;
use crate::lines::Lines;
use crate::span::Span;
use crate::{Options, Program, Report};

/// The frames of the largest board. A smaller one gets more in proportion.
const FRAMES_OF_LARGEST_BOARD: usize = 128;
/// If the differences between frames take more than this, the recording is made again with fewer frames.
const MOST_BYTES: usize = 24 << 20;
/// So few frames are kept whatever they take.
const FEWEST_FRAMES: usize = 8;
/// The output that all frames together show, and that any one of them may.
const OUTPUT_BYTES: usize = 1 << 20;
const LEAST_OUTPUT_BYTES_A_FRAME: usize = 1 << 10;

pub struct Request<'a> {
    /// What to call the recording.
    pub name: String,
    pub source: &'a str,
    pub options: Options,
    /// Whether a person is typing the input.
    pub typed: bool,
    /// From 1.
    pub case: Option<u64>,
    pub largest: Extent,
    /// The most frames of a small board.
    pub usual_frames: usize,
    /// The most frames, whatever the board and whatever they take.
    pub max_frames: Option<usize>,
}

pub struct Traced {
    /// As an untraced run gives it.
    pub outcome: Result<Report, Box<Diagnostic>>,
    /// Or, if the run never came to the chosen case, how many it did come to.
    pub recording: Result<Recording, u64>,
}

/// The answers are written to `output` before any frame is made.
pub fn record(program: &Program, input: &mut dyn Read, output: &mut dyn Write, request: &Request<'_>) -> Traced {
    let plan = program.planned(request.options.optimize);
    let (mut census, mut copy) = (Census::new(Moments::new(plan, request.case)), Vec::new());
    let reader = Reader::new(Copying { input, copy: &mut copy });
    let mut reader = if request.typed { reader.typed() } else { reader };
    let outcome = program.run_on(&mut reader, output, &request.options, Some(&mut census));
    drop(reader);

    let cases = census.moments.case.max(1);
    if request.case.is_some_and(|case| case > cases) {
        return Traced { outcome, recording: Err(cases) };
    }
    let no_legend = Legend { dimensions: 0, format: Format::Numbers, closed: true, kinds: Vec::new() };
    let kinds = Kinds::new(plan.legend.as_ref().unwrap_or(&no_legend));
    let failure = outcome.as_ref().err().map(|failure| &**failure);
    let script = Script { plan, census: &census, kinds: &kinds, largest: request.largest, failure };
    let recording = Ok(replay(program, &copy, &script, request));
    Traced { outcome, recording }
}

fn replay(program: &Program, input: &[u8], script: &Script<'_>, request: &Request<'_>) -> Recording {
    let lines = Lines::new(request.source);
    let options = Options { max_memory: None, timeout: None, ..request.options.clone() }.interactive(true);
    let cells = script.census.most_cells.clamp(1, request.largest.cells);
    let affordable = (FRAMES_OF_LARGEST_BOARD * request.largest.cells / cells).min(request.usual_frames);
    let mut frames = request.max_frames.unwrap_or(affordable);
    loop {
        let sampler = Sampler::new(script.census, script.plan, frames - usize::from(script.failure.is_some()));
        let transcript = Transcript::new((OUTPUT_BYTES / sampler.kept.max(1) as usize).max(LEAST_OUTPUT_BYTES_A_FRAME));
        let bytes = if request.max_frames.is_some() || frames <= FEWEST_FRAMES { usize::MAX } else { MOST_BYTES };
        let reel = Reel::new(&lines, &transcript, bytes);
        let mut recorder = Recorder::new(script, Moments::new(script.plan, request.case), sampler, reel);
        // The recorder itself ends this run, and the first has already said how the program fares.
        let _ = program.run_on(&mut Reader::new(input), &mut &transcript, &options, Some(&mut recorder));
        if recorder.reel.is_full() {
            frames = (recorder.reel.frames.len().min(frames) * 2 / 3).max(FEWEST_FRAMES);
            continue;
        }

        if recorder.reel.frames.is_empty() {
            let mut scene = Scene::default();
            scene.frame.title = "Nothing to show".into();
            recorder.reel.add(&scene, Span::default(), 0);
        }
        let last_line = lines.line_of(request.source.trim_end().len());
        return Recording {
            name: visible(&request.name),
            lines: (0..=last_line).map(|line| visible(&request.source[lines.span(line).range()])).collect(),
            format: script.kinds.legend.format,
            kinds: script.kinds.legend.kinds.clone(),
            ground: script.kinds.ground(),
            notes: notes(&recorder, request.case.is_none() && script.census.moments.case > 1),
            frames: recorder.reel.frames,
            differences: recorder.reel.differences,
        };
    }
}

fn notes(recorder: &Recorder<'_>, has_cases: bool) -> Vec<String> {
    let (sampler, mut notes) = (&recorder.sampler, Vec::new());
    if sampler.kept < sampler.offered {
        let advice = if has_cases { "--case N picks one case" } else { "--max-frames N shows more" };
        notes.push(format!("Sampled: {} of the run's {} steps are shown; {advice}.", sampler.kept, sampler.offered));
    }
    let boards = recorder.reel.frames.iter().map(|frame| &frame.board).filter(|board| board.is_scaled());
    if let Some(board) = boards.max_by_key(|board| board.strides.iter().product::<usize>()) {
        let cells: usize = board.strides.iter().product();
        notes.push(format!("Scaled down: one cell in {cells} of the {} grid is shown.", board.size_text()));
    }
    if !recorder.abandoned.is_empty() {
        let count = counted(recorder.abandoned.len() as u64, "costly region or search result");
        notes.push(format!("Left out: {count} that took too much time or memory to draw."));
    }
    notes
}
