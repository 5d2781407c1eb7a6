//! Input that cannot be read as text at all.

use std::io;

use super::input_error;
use crate::diagnostics::{Category, Diagnostic, Excerpt};
use crate::limits::MAX_LINE_BYTES;

const SAVE_AS_UTF8: &str = "save the file as UTF-8; UTF-16 works too, if it starts with a byte-order mark";

/// `byte` is the first that cannot be text.
pub fn input_is_not_text(byte: u8, excerpt: impl Into<Option<Excerpt>>) -> Box<Diagnostic> {
    let diagnostic = if byte == 0 {
        input_error("E0612", "the input holds a zero byte, so it is not plain text")
            .showing(excerpt, "a zero byte")
            .with_note("this is how a binary file looks, or UTF-16 without a byte-order mark")
    } else {
        input_error("E0612", "the input is not valid UTF-8")
            .showing(excerpt, "not a valid character")
            .with_note("the file may be in an older encoding, such as Windows-1252 or CP949, or may not be text")
    };
    Box::new(diagnostic.with_help(SAVE_AS_UTF8))
}

pub fn program_is_not_text(excerpt: Excerpt) -> Box<Diagnostic> {
    let diagnostic = Diagnostic::new("E0612", Category::Program, "the program is not valid UTF-8");
    Box::new(diagnostic.showing(excerpt, "not a valid character").with_help(SAVE_AS_UTF8))
}

pub fn unreadable_input(error: &io::Error) -> Box<Diagnostic> {
    let diagnostic = Diagnostic::new("E0614", Category::Io, format!("cannot read the input: {error}"));
    Box::new(diagnostic.with_help("the input must be a file or a pipe that you may read"))
}

#[cfg(feature = "host")]
pub fn input_was_shortened() -> Box<Diagnostic> {
    let diagnostic = Diagnostic::new("E0614", Category::Io, "the input file was shortened while it was being read");
    Box::new(diagnostic.with_help("let whatever writes the file finish first, and do not send the output to it"))
}

pub fn line_too_long(excerpt: Excerpt, looking_ahead: bool) -> Box<Diagnostic> {
    let limit = MAX_LINE_BYTES >> 20;
    let (message, help) = if looking_ahead {
        (
            format!("more than {limit} MiB of input would have to be held at once"),
            "a pattern or picture is held whole, and so are the rows for a `?` width of cells that may be spaces",
        )
    } else {
        (
            format!("a line of the input is longer than {limit} MiB"),
            "check that this is the right file, and that its line ends have not been lost",
        )
    };
    Box::new(Diagnostic::new("E0810", Category::Run, message).showing(excerpt, "from here on").with_help(help))
}
