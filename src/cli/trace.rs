//! `gridlang trace`

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};

use super::console::{self, Output};
use super::deadline::TimedInput;
use super::limits::Limits;
use super::progress::{self, Typed};
use super::replace::replace;
use super::run_arguments::{InputArgument, ProgramAndInput};
use super::status::{Outcome, Status};
use crate::Options;
use crate::trace::{self, Extent, Recording, Request, Theme, page, picture, player, text};

const LARGEST_BOARD: Extent = Extent { cells: 1 << 20, side: 2048 };
const LARGEST_TEXT_BOARD: Extent = Extent { cells: 1 << 15, side: 200 };
const USUAL_FRAMES: usize = 2000;
const USUAL_GIF_FRAMES: usize = 300;

const EXAMPLES: &str = "\
On a terminal it plays the frames, and in a pipe it prints them as text.

Examples:
  gridlang trace cheese.grid cheese.in
  gridlang trace cheese.grid cheese.in --output cheese.html
  gridlang trace islands.grid --case 3 --output islands.png < cases.txt";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    files: ProgramAndInput,
    /// Write a page (.html), an animation (.gif) or one frame (.png)
    #[arg(short, long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    output: Option<PathBuf>,
    /// Record only the Nth grid of an input with many, counting from 1
    #[arg(long, value_name = "N")]
    case: Option<NonZeroU64>,
    /// The frame to draw, print or start at, counting from 1 [default for .png: the last]
    #[arg(long, value_name = "N")]
    frame: Option<NonZeroUsize>,
    /// The slice of a volume to draw or start at, counting from 0 as `layer` does
    #[arg(long, value_name = "N")]
    slice: Option<usize>,
    /// Record up to this many frames [default: 2000, and fewer for a GIF or a large grid]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=1_000_000))]
    max_frames: Option<u32>,
    /// Use the dark theme for a .gif, .png or .html file
    #[arg(long, requires = "output")]
    dark: bool,
    /// Make each warning an error, such as that about input left over
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Medium<'a> {
    Text,
    Player,
    Page(&'a Path),
    Gif(&'a Path),
    Png(&'a Path),
}

/// What the user has asked to see of a recording.
#[derive(Clone, Copy)]
struct View<'a> {
    medium: Medium<'a>,
    /// From 0.
    frame: Option<usize>,
    slice: Option<usize>,
    theme: Option<Theme>,
}

impl<'a> Medium<'a> {
    fn of(output: Option<&'a Path>) -> Outcome<Self> {
        let Some(path) = output else { return Ok(if player::is_possible() { Self::Player } else { Self::Text }) };
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("html" | "htm") => Ok(Self::Page(path)),
            Some("gif") => Ok(Self::Gif(path)),
            Some("png") => Ok(Self::Png(path)),
            _ => {
                Err(usage(format!("cannot tell what to write to `{}`: end it in .html, .gif or .png", path.display())))
            }
        }
    }
}

fn usage(message: impl std::fmt::Display) -> Status {
    console::fail(Status::Usage, message)
}

pub fn run(arguments: Arguments) -> Outcome {
    let medium = Medium::of(arguments.output.as_deref())?;
    if matches!(medium, Medium::Gif(_)) && arguments.frame.is_some() {
        return Err(usage("a GIF holds every frame; for one frame, write a .png"));
    }
    let (source, InputArgument { path, name: input_name, typed }) = arguments.files.split();
    let file = source.load()?;
    let program = file.compile(arguments.strict)?;
    let mut input = open(path.as_deref(), typed, &arguments.limits)
        .map_err(|error| console::cannot("read", Path::new(&input_name), &error))?;

    // A page is handed round, so it does not say where its files were.
    let short =
        |name: &str| Path::new(name).file_name().map_or(name.into(), |name| name.to_string_lossy().into_owned());
    let mut answers = Answers { held: (medium == Medium::Text).then(Vec::new), output: Output::new() };
    let record = |options: &Options| {
        let request = Request {
            name: if path.is_some() {
                format!("{} on {}", short(&file.name), short(&input_name))
            } else {
                short(&file.name)
            },
            source: &file.text,
            options: options.clone(),
            typed,
            case: arguments.case.map(NonZeroU64::get),
            largest: if medium == Medium::Text { LARGEST_TEXT_BOARD } else { LARGEST_BOARD },
            usual_frames: if matches!(medium, Medium::Gif(_)) { USUAL_GIF_FRAMES } else { USUAL_FRAMES },
            max_frames: arguments.max_frames.map(|frames| frames as usize),
        };
        trace::record(&program, &mut input, &mut answers, &request)
    };
    let options = arguments.limits.options();
    let traced = progress::watch(&file.text, options, record);

    let (frame, theme) = (arguments.frame.map(|frame| frame.get() - 1), arguments.dark.then_some(Theme::Dark));
    let view = View { medium, frame, slice: arguments.slice, theme };
    let shown = match &traced.recording {
        Ok(recording) => view.check(recording).and_then(|()| view.show(recording, answers.held)),
        Err(cases) => Err(usage(format!("there is no such case: the run came only to case {cases}"))),
    };
    match traced.outcome {
        Ok(report) => file.warn(report.warnings(), &input_name, arguments.strict).and(shown),
        Err(error) => Err(file.report(&error, &input_name)),
    }
}

fn open(path: Option<&Path>, typed: bool, limits: &Limits) -> io::Result<Box<dyn Read + Send>> {
    let mut input: Box<dyn Read + Send> = match path {
        Some(path) => Box::new(File::open(path)?),
        None => Box::new(io::stdin()),
    };
    if let Some(timeout) = limits.timeout {
        input = Box::new(TimedInput::new(input, timeout)?);
    }
    Ok(if typed { Box::new(Typed(input)) } else { input })
}

impl View<'_> {
    fn check(&self, recording: &Recording) -> Outcome {
        let (frames, slices) = (recording.frames.len(), recording.most_slices());
        if self.frame.is_some_and(|frame| frame >= frames) {
            return Err(usage(format!("there is no such frame: the last is frame {frames}")));
        }
        if self.slice.is_some_and(|slice| slice >= slices) {
            return Err(usage(format!("there is no such slice: the last is slice {}", slices - 1)));
        }
        Ok(())
    }

    /// `answers` are those that have not been written yet.
    fn show(&self, recording: &Recording, answers: Option<Vec<u8>>) -> Outcome {
        let (frames, Self { frame, slice, theme, .. }) = (recording.frames.len(), *self);
        let style = picture::Style { theme: theme.unwrap_or(Theme::Light), slice };
        let save = |path: &Path, what: String, write: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
            replace(path, write).map_err(|error| console::cannot("write", path, &error))?;
            recording.notes.iter().for_each(console::say);
            // Only a person needs telling, and a script sees the same messages as from `run`.
            if io::stderr().is_terminal() {
                console::say(format_args!("Wrote {what} to {}", console::shown(path)));
            }
            Ok(())
        };
        let all = format!("{frames} frame{}", if frames == 1 { "" } else { "s" });
        match self.medium {
            Medium::Text => {
                text::frames(recording, frame, slice).try_for_each(console::print)?;
                console::print("--- output\n").and_then(|()| console::print(answers.unwrap_or_default()))
            }
            Medium::Player => player::play(recording, frame, slice.unwrap_or(0))
                .map_err(|error| usage(format!("cannot play on this terminal: {error}"))),
            Medium::Page(path) => save(path, all, &|file| page::write(recording, frame, slice, theme, file)),
            Medium::Gif(path) => save(path, all, &|file| picture::write_gif(recording, style, file)),
            Medium::Png(path) => {
                let frame = frame.unwrap_or(frames - 1);
                let what = format!("frame {} of {frames}", frame + 1);
                save(path, what, &|file| picture::write_png(recording, frame, style, file))
            }
        }
    }
}

/// Where the program prints. A reader that has gone away is no reason to give up the frames.
struct Answers {
    /// Text frames come first, so then the answers wait here.
    held: Option<Vec<u8>>,
    output: Output,
}

impl Write for Answers {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = match &mut self.held {
            Some(held) => held.try_reserve(bytes.len()).map_err(io::Error::from).and_then(|()| held.write(bytes)),
            None => self.output.write(bytes),
        };
        written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(bytes.len()) } else { Err(error) })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
