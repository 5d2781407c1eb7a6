//! The wording of limits met at run time, and of output that cannot be written.

use std::io;

use super::{Category, Diagnostic};
use crate::budget::Exhausted;
use crate::limits::{MAX_CELLS, MAX_LIST_LENGTH, MAX_TEXT_LENGTH};
use crate::span::Span;

const CLOSED_PIPE: &str = "the output was closed before the program ended";
const WHOLE_WINDOW: &str = "a growing grid holds the whole box around its cells, so keep far-flung points in a list";

/// The engine adds the place, since whatever ran out does not know it.
impl From<Exhausted> for Box<Diagnostic> {
    #[cold]
    fn from(exhausted: Exhausted) -> Self {
        Box::new(match exhausted {
            Exhausted::Memory(bytes) => Diagnostic::new("E0801", Category::Run, "the run is out of memory")
                .with_note(format!("it asked for {} more", byte_size(bytes)))
                .with_help("use a smaller grid or shorter lists, or allow more with `--max-memory`"),
            Exhausted::Time => Diagnostic::new("E0802", Category::Run, "the run is out of time")
                .with_help("`gridlang plan` shows which loops redo whole-grid work; `--timeout` sets the time allowed"),
            Exhausted::Cancelled => Diagnostic::new("E0807", Category::Run, "the run was cancelled")
                .with_help("what it printed until then has been written"),
        })
    }
}

/// A limit that cannot be kept is refused, since ignoring it would let a stranger's program run for ever.
pub fn no_clock() -> Box<Diagnostic> {
    let diagnostic = Diagnostic::new("E0808", Category::Run, "a timeout is set, but there is no clock")
        .with_help("turn on the crate's feature `host`, or give it a clock with `gridlang::set_clock`");
    Box::new(diagnostic)
}

fn byte_size(bytes: usize) -> String {
    match bytes {
        0..0x400 => format!("{bytes} bytes"),
        0x400..0x10_0000 => format!("{} KiB", bytes.div_ceil(1 << 10)),
        _ => format!("{} MiB", bytes.div_ceil(1 << 20)),
    }
}

pub fn too_many_cells(sizes: &[u128], span: Span) -> Box<Diagnostic> {
    let diagnostic = Diagnostic::new("E0803", Category::Run, format!("a grid of {} is too large", joined_by(sizes)))
        .with_label(span, format!("a grid has at most {MAX_CELLS} cells"))
        .with_help("check that the sizes are read in the order that the input gives them");
    Box::new(diagnostic)
}

/// The engine adds the place.
pub fn window_too_large(sizes: &[u64]) -> Box<Diagnostic> {
    let message = format!("the grid cannot grow to {}", joined_by(sizes));
    let diagnostic = Diagnostic::new("E0803", Category::Run, message)
        .with_note(format!("a grid has at most {MAX_CELLS} cells"))
        .with_help(WHOLE_WINDOW);
    Box::new(diagnostic)
}

/// Says what was being done, if the error is a lack of memory.
pub fn short_of_memory_to_grow(error: Box<Diagnostic>, sizes: &[u64]) -> Box<Diagnostic> {
    if error.code != "E0801" {
        return error;
    }
    Box::new(error.with_note(format!("the grid was growing to {}; {WHOLE_WINDOW}", joined_by(sizes))))
}

fn joined_by(sizes: &[impl ToString]) -> String {
    sizes.iter().map(ToString::to_string).collect::<Vec<_>>().join(" by ")
}

/// Something that a program built, grown past its limit.
#[derive(Clone, Copy, Debug)]
pub enum TooLong {
    List,
    Text,
}

/// The engine adds the place.
impl From<TooLong> for Box<Diagnostic> {
    #[cold]
    fn from(what: TooLong) -> Self {
        let (code, message, help) = match what {
            TooLong::List => (
                "E0804",
                format!("a list has at most {MAX_LIST_LENGTH} items"),
                "`sum`, `count`, `min` and `max` take a list builder of any length, since they store no list",
            ),
            TooLong::Text => {
                ("E0805", format!("a text has at most {MAX_TEXT_LENGTH} characters"), "print it a piece at a time")
            }
        };
        Box::new(Diagnostic::new(code, Category::Run, message).with_help(help))
    }
}

#[cold]
pub fn cannot_write(error: &io::Error) -> Box<Diagnostic> {
    let message = match error.kind() {
        io::ErrorKind::BrokenPipe => CLOSED_PIPE.to_owned(),
        _ => format!("cannot write the output: {error}"),
    };
    Box::new(Diagnostic::new("E0806", Category::Io, message).with_help("check where the output is going"))
}

impl Diagnostic {
    /// Whether the run ended only because nobody was reading its output any more.
    pub(crate) fn is_closed_pipe(&self) -> bool {
        self.message == CLOSED_PIPE
    }
}
