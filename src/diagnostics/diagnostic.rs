//! One worded error or warning.

use std::fmt;
use std::ops::Range;

use super::printable;
use crate::lines::Lines;
use crate::span::Span;

/// The warnings of release 1.0. A later one may be about a run that was right, and passed `--strict` then.
const STRICT_WARNINGS: [&str; 9] = ["W0501", "W0502", "W0503", "W0504", "W0505", "W0506", "W0601", "W0602", "W0701"];

/// Whether a diagnostic stops the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The program was refused, or its run was stopped.
    Error,
    /// The program runs, but probably not as meant.
    Warning,
}

/// Whose problem it is, which decides the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Category {
    /// The program's text is wrong.
    Program,
    /// The input could not be read or the output could not be written.
    Io,
    /// The input is not what the program describes.
    Input,
    /// A fault or a limit stopped the run.
    Run,
    /// The options ask for something that the program does not have.
    Usage,
}

/// A place in a program or an input, as people count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
}

/// An error or a warning. It displays as one line, and [`render`](Self::render) gives the whole of it.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// `E` or `W` and four digits.
    pub(crate) code: &'static str,
    pub(crate) category: Category,
    pub(crate) message: String,
    /// Places in the program, the main one first.
    pub(crate) labels: Vec<Label>,
    /// The place in the input, which is shown before the program's.
    pub(crate) excerpt: Option<Excerpt>,
    /// The coordinates of the grid's cell that a fault is in.
    pub(crate) cell: Option<Box<[i64]>>,
    pub(crate) notes: Vec<String>,
    pub(crate) help: String,
    /// Changes that together mend the program, where the fix is certain.
    pub(crate) edits: Vec<Edit>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub replacement: String,
}

/// A piece of one input line around a problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    /// From 1.
    pub line: usize,
    /// Of the mark, from 1 and in characters.
    pub column: usize,
    /// The line, or a window of it with `…` where it is cut.
    pub text: String,
    /// The bytes of `text` to underline.
    pub mark: Span,
    pub label: String,
}

impl Diagnostic {
    pub(crate) fn new(code: &'static str, category: Category, message: impl Into<String>) -> Self {
        Self {
            code,
            category,
            message: message.into(),
            labels: Vec::new(),
            excerpt: None,
            cell: None,
            notes: Vec::new(),
            help: String::new(),
            edits: Vec::new(),
        }
    }

    pub(crate) fn with_label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push(Label { span, text: text.into() });
        self
    }

    pub(crate) fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = help.into();
        self
    }

    pub(crate) fn with_edit(mut self, span: Span, replacement: impl Into<String>) -> Self {
        self.edits.push(Edit { span, replacement: replacement.into() });
        self
    }

    /// Whether it fails a command under `--strict`.
    pub(crate) fn fails_strict(&self) -> bool {
        self.severity() == Severity::Error || STRICT_WARNINGS.contains(&self.code)
    }

    /// The stable code, such as `E0201`, that `gridlang explain` describes.
    pub fn code(&self) -> &str {
        self.code
    }

    /// Whose problem it is.
    pub fn category(&self) -> Category {
        self.category
    }

    /// Whether it is an error or a warning.
    pub fn severity(&self) -> Severity {
        if self.code.starts_with('W') { Severity::Warning } else { Severity::Error }
    }

    /// What is wrong, in one sentence. Its wording may change between releases, and it may quote the user's text as is.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it. As with the message, its wording may change, and it may quote the user's text as is.
    pub fn help(&self) -> Option<&str> {
        if self.help.is_empty() { None } else { Some(&self.help) }
    }

    /// The bytes of the program's text that it is mainly about.
    pub fn span(&self) -> Option<Range<usize>> {
        Some(self.labels.first()?.span.range())
    }

    /// Where [`span`](Self::span) starts in the text that was compiled.
    pub fn position(&self, program_text: &str) -> Option<Position> {
        let (line, column) = Lines::new(program_text).position(self.span()?.start);
        Some(Position { line: line + 1, column: column + 1 })
    }

    /// The place in the input, if it is about one.
    pub fn input_position(&self) -> Option<Position> {
        let excerpt = self.excerpt.as_ref()?;
        Some(Position { line: excerpt.line, column: excerpt.column })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.code, printable(&self.message))
    }
}

impl std::error::Error for Diagnostic {}
