//! A diagnostic as text for a terminal.

use std::fmt::{self, Write};

use miette::{GraphicalReportHandler, GraphicalTheme};

use super::snippet::Snippet;
use super::{Diagnostic, Severity};

/// The texts that diagnostics point into, and how to show them.
#[derive(Clone, Copy, Debug)]
pub struct Sources<'a> {
    program_name: &'a str,
    program_text: &'a str,
    input_name: &'a str,
    color: bool,
}

impl<'a> Sources<'a> {
    /// A program's text with the name to show for it. The input is called `input`, and there is no colour.
    pub fn new(program_name: &'a str, program_text: &'a str) -> Self {
        Self { program_name, program_text, input_name: "input", color: false }
    }

    /// Sets the name to show for the input.
    #[must_use]
    pub fn input_name(self, input_name: &'a str) -> Self {
        Self { input_name, ..self }
    }

    /// Sets whether to use ANSI colours.
    #[must_use]
    pub fn color(self, color: bool) -> Self {
        Self { color, ..self }
    }
}

impl Diagnostic {
    /// The message, the places in the input and the program, and the help, ending with a line end.
    pub fn render(&self, sources: &Sources<'_>) -> String {
        let mut output = String::new();
        self.write(&mut output, sources).expect("writing to a string cannot fail");
        output
    }

    fn write(&self, output: &mut String, sources: &Sources<'_>) -> fmt::Result {
        let mut theme = if sources.color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
        let (severity, style) = match self.severity() {
            Severity::Error => ("error", theme.styles.error),
            Severity::Warning => ("warning", theme.styles.warning),
        };
        let help_style = theme.styles.help;
        theme.styles.highlights = vec![style];
        writeln!(output, "{}: {}", style.style(format_args!("{severity}[{}]", self.code)), printable(&self.message))?;

        let handler = GraphicalReportHandler::new_themed(theme).with_links(false).with_context_lines(1);
        let input = self.excerpt.iter().map(|excerpt| Snippet::of_input(sources.input_name, excerpt));
        for snippet in input.chain(Snippet::of_program(sources.program_name, sources.program_text, &self.labels)) {
            let mut report = String::new();
            handler.render_report(&mut report, &snippet)?;
            // The first line is the snippet's own message, which is empty.
            for line in report.lines().skip(1) {
                writeln!(output, "{}", line.trim_end())?;
            }
        }

        let notes = self.notes.iter().map(|note| ("note:", note));
        for (heading, text) in notes.chain([("help:", &self.help)]).filter(|(_, text)| !text.is_empty()) {
            let lines: Vec<String> = text.split('\n').map(printable).collect();
            writeln!(output, "  {} {}", help_style.style(heading), lines.join("\n        "))?;
        }
        Ok(())
    }
}

/// The text with every character that could steer a terminal written as an escape.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if steers_terminal(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

pub fn steers_terminal(character: char) -> bool {
    let reorders_text = matches!(
        character,
        '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}'
    );
    character.is_control() || reorders_text
}
