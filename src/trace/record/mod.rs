//! Making a recording. The program runs twice on the same input: first for its answers and to count what happens,
//! and then for the frames. So the frames can be spread evenly over a run of any length, and nothing that is done to
//! make them can touch the answers.

mod census;
mod components;
mod economy;
mod exploration;
mod kinds;
mod moments;
mod recorder;
mod reel;
mod regions;
mod sampling;
mod scene;
mod transcript;
mod walkers;
mod wave;

use std::io::{Read, Seek, Write};

use self::census::Census;
use self::economy::Economy;
use self::kinds::Kinds;
use self::moments::Moments;
use self::recorder::{Recorder, Script};
use self::reel::Reel;
use self::sampling::Sampler;
use self::scene::counted;
use self::transcript::{Copying, Transcript, visible};
use super::board::Extent;
use super::recording::{Coloring, Failure, Recording};
use crate::diagnostics::{Diagnostic, Sources};
use crate::grid::{Format, Legend};
use crate::input::Reader;
use crate::ir::{self, Builtin, Operator};
use crate::lines::Lines;
use crate::{Options, Program, Report};

/// So much output is shown whole. Beyond it, each frame shows an equal share of as much again.
const OUTPUT_BYTES: usize = 1 << 20;
const LEAST_OUTPUT_BYTES_A_FRAME: usize = 1 << 10;

static NO_LEGEND: Legend = Legend { dimensions: 0, format: Format::Numbers, closed: true, kinds: Vec::new() };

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
    /// Whether the reader has the command's options, so that notes may advise them.
    pub has_options: bool,
}

/// The run that gives the answers.
pub struct FirstRun<'a> {
    program: &'a Program,
    census: Census<'a>,
    /// As an untraced run gives it.
    pub outcome: Result<Report, Box<Diagnostic>>,
}

impl<'a> FirstRun<'a> {
    /// Whatever the run reads is also written to `copy`.
    pub fn new(
        program: &'a Program,
        input: &mut dyn Read,
        copy: &mut dyn Write,
        output: &mut dyn Write,
        request: &Request<'_>,
    ) -> Self {
        let mut census = Census::new(Moments::new(program.planned(request.options.optimize), request.case));
        let reader = Reader::new(Copying { input, copy });
        let mut reader = if request.typed { reader.typed() } else { reader };
        let outcome = program.run_on(&mut reader, output, &request.options, Some(&mut census));
        Self { program, census, outcome }
    }

    /// Makes the frames from the copy of the input. If the run never came to the chosen case, gives how many it had.
    pub fn record(&self, copy: &mut (impl Read + Seek), request: &Request<'_>) -> Result<Recording, u64> {
        let cases = self.census.moments.case.max(1);
        if request.case.is_some_and(|case| case > cases) {
            return Err(cases);
        }
        let plan = self.program.planned(request.options.optimize);
        let kinds = Kinds::new(plan.legend.as_ref().unwrap_or(&NO_LEGEND));
        let failure = self.outcome.as_ref().err().map(|failure| &**failure);
        Ok(replay(self.program, copy, &Script { plan, census: &self.census, kinds: &kinds, failure }, request))
    }
}

fn replay(program: &Program, input: &mut (impl Read + Seek), script: &Script<'_>, request: &Request<'_>) -> Recording {
    let lines = Lines::new(request.source);
    // The process's own ceiling still holds, and has to be shared with the frames.
    let options = Options { max_memory: None, timeout: None, ..request.options.clone() }.interactive(true);
    let mut economy = Economy::new(request, script.census.most_cells);
    loop {
        let sampler = Sampler::new(script.census, script.plan, economy.frames - usize::from(script.failure.is_some()));
        let share = (OUTPUT_BYTES / sampler.kept.max(1) as usize).max(LEAST_OUTPUT_BYTES_A_FRAME);
        let transcript = Transcript::new(share, OUTPUT_BYTES);
        let reel = Reel::new(&lines, &transcript, economy.most_bytes());
        let mut recorder = Recorder::new(script, economy, Moments::new(script.plan, request.case), sampler, reel);
        if input.rewind().is_ok() {
            // The recorder itself ends this run, and the first has already said how the program fares.
            let outcome =
                program.run_on(&mut Reader::new(&mut *input), &mut &transcript, &options, Some(&mut recorder));
            recorder.reel.lacks_memory |= outcome.is_err_and(|error| error.code() == "E0801");
        }
        let is_cut_short = recorder.reel.lacks_memory;
        recorder.reel.finish();
        if let Some(tighter) = economy.after(&recorder.reel) {
            economy = tighter;
            continue;
        }

        if recorder.reel.frames.is_empty() {
            recorder.reel.add_title("Nothing to show");
        }
        let notes = notes(&recorder, economy, is_cut_short, request);
        let last_line = lines.line_of(request.source.trim_end().len());
        return Recording {
            name: visible(&request.name),
            lines: (0..=last_line).map(|line| visible(&request.source[lines.span(line).range()])).collect(),
            coloring: coloring(program.checked()),
            notes,
            failure: script.failure.map(|error| Failure {
                title: error.to_string(),
                report: error.render(&Sources::new("program", request.source)),
                case: script.census.moments.case,
                line: error.span().map(|span| lines.line_of(span.start)),
                frame: recorder.failure_frame,
                cell: error.cell.as_deref().map(Vec::from),
            }),
            frames: recorder.reel.frames,
            differences: recorder.reel.differences,
        };
    }
}

pub fn coloring(program: &ir::Program) -> Coloring {
    let kinds = Kinds::new(program.legend.as_ref().unwrap_or(&NO_LEGEND));
    Coloring {
        format: kinds.legend.format,
        kinds: kinds.legend.kinds.iter().cloned().zip(kinds.paints.iter().copied()).collect(),
        ground: kinds.ground(),
        is_axial: program.graph.nodes.iter().any(|node| matches!(node.operator, Operator::Offsets(Builtin::Axial))),
    }
}

fn notes(recorder: &Recorder<'_>, economy: Economy, is_cut_short: bool, request: &Request<'_>) -> Vec<String> {
    let sampler = &recorder.sampler;
    let mut notes = Vec::new();
    let advised = |note: &str, advice: &str| {
        if request.has_options { format!("{note}; {advice}.") } else { format!("{note}.") }
    };
    if sampler.kept < sampler.offered {
        let has_cases = request.case.is_none() && recorder.script.census.moments.case > 1;
        let advice = if has_cases { "--case N picks one case" } else { "--max-frames N shows more" };
        notes.push(advised(
            &format!("Sampled: {} of the run's {} steps are shown", sampler.kept, sampler.offered),
            advice,
        ));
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
    if is_cut_short {
        notes.push(advised("Cut short: there was no memory for more frames", "--max-memory allows more"));
    } else if economy.is_short_of_memory {
        notes.push(advised("Reduced: less is shown, for lack of memory", "--max-memory allows more"));
    }
    notes
}
