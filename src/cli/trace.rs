//! `gridlang trace`

use std::io::{self, IsTerminal, Write};
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};

use super::answers::Answers;
use super::held_output::HeldOutput;
use super::limits::Limits;
use super::replace::replace;
use super::run_arguments::ProgramAndInput;
use super::status::{Outcome, Status};
use super::{console, progress};
use crate::Options;
use crate::diagnostics::cannot_write;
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
    /// Fail on the warnings that release 1.0 had, such as that about input left over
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
    let limits = &arguments.limits;
    limits.impose();
    let (source, input) = arguments.files.split();
    let file = source.load()?;
    let program = limits.compile(&file, arguments.strict)?;
    let mut stream = input.stream().map_err(|error| console::cannot("read", Path::new(&input.name), &error))?;

    // A page is handed round, so it does not say where its files were.
    let short =
        |name: &str| Path::new(name).file_name().map_or(name.into(), |name| name.to_string_lossy().into_owned());
    let name = match input.path {
        Some(_) => format!("{} on {}", short(&file.name), short(&input.name)),
        None => short(&file.name),
    };
    let mut answers = match medium {
        Medium::Text => Answers::Later(limits.spool()),
        _ => Answers::Now(HeldOutput::new(input.typed)),
    };
    let record = |options: &Options| {
        let request = Request {
            name,
            source: &file.text,
            options: options.clone(),
            typed: input.typed,
            case: arguments.case.map(NonZeroU64::get),
            largest: if medium == Medium::Text { LARGEST_TEXT_BOARD } else { LARGEST_BOARD },
            usual_frames: if matches!(medium, Medium::Gif(_)) { USUAL_GIF_FRAMES } else { USUAL_FRAMES },
            max_frames: arguments.max_frames.map(|frames| frames as usize),
            has_options: true,
        };
        let mut copy = limits.spool();
        let watchdog = limits.watchdog();
        let mut run = trace::FirstRun::new(&program, &mut stream, &mut copy, &mut answers, &request);
        let released = answers.release().map_err(|error| cannot_write(&error));
        run.outcome = run.outcome.and_then(|report| released.map(|()| report));
        drop(watchdog);
        (run.record(&mut copy, &request), run.outcome)
    };
    let options = limits.options().interactive(medium != Medium::Text);
    let (recording, outcome) = progress::watch(&file.text, options, record);

    // A run that ended in time may be read at leisure. One that did not must not wait for ever for its reader.
    let is_late = outcome.as_ref().is_err_and(|error| error.code() == "E0802");
    let watchdog = || if is_late { limits.watchdog() } else { None };
    let print = |bytes: &[u8]| {
        let _watchdog = watchdog();
        console::print(bytes)
    };
    let frame = arguments.frame.map(|frame| frame.get() - 1);
    let view = View { medium, frame, slice: arguments.slice, theme: arguments.dark.then_some(Theme::Dark) };
    let shown = match &recording {
        Ok(recording) => view.check(recording).and_then(|()| view.show(recording, &print)),
        Err(cases) => Err(usage(format!("there is no such case: the run came only to case {cases}"))),
    };
    let shown = shown.and_then(|()| answers.print_kept(&print));
    let _watchdog = watchdog();
    if let (Ok(recording), Ok(())) = (&recording, shown) {
        view.announce(recording);
    }
    match outcome {
        Ok(report) => file.warn(report.warnings(), &input.name, arguments.strict).and(shown),
        Err(error) => Err(file.report(&error, &input.name)),
    }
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

    fn show(&self, recording: &Recording, print: &dyn Fn(&[u8]) -> Outcome) -> Outcome {
        let Self { frame, slice, theme, .. } = *self;
        let style = picture::Style { theme: theme.unwrap_or(Theme::Light), slice };
        let save = |path: &Path, write: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
            replace(path, write).map_err(|error| console::cannot("write", path, &error))
        };
        match self.medium {
            Medium::Text => text::frames(recording, frame, slice).try_for_each(|frame| print(frame.as_bytes())),
            Medium::Player => {
                #[cfg(unix)]
                super::signals::hand_over();
                player::play(recording, frame, slice.unwrap_or(0))
                    .map_err(|error| usage(format!("cannot play on this terminal: {error}")))
            }
            Medium::Page(path) => save(path, &|file| page::write(recording, frame, slice, theme, file)),
            Medium::Gif(path) => save(path, &|file| picture::write_gif(recording, style, file)),
            Medium::Png(path) => save(path, &|file| picture::write_png(recording, self.still(recording), style, file)),
        }
    }

    /// The frame that a single picture is of.
    fn still(&self, recording: &Recording) -> usize {
        self.frame.unwrap_or(recording.frames.len() - 1)
    }

    /// Says what went into the file, if one was written.
    fn announce(&self, recording: &Recording) {
        let frames = recording.frames.len();
        let (path, what) = match self.medium {
            Medium::Text | Medium::Player => return,
            Medium::Png(path) => (path, format!("frame {} of {frames}", self.still(recording) + 1)),
            Medium::Page(path) | Medium::Gif(path) => {
                (path, format!("{frames} frame{}", if frames == 1 { "" } else { "s" }))
            }
        };
        recording.notes.iter().for_each(console::say);
        // Only a person needs telling, and a script sees the same messages as from `run`.
        if io::stderr().is_terminal() {
            console::say(format_args!("Wrote {what} to {}", console::shown(path)));
        }
    }
}
