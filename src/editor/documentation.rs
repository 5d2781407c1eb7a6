//! A few paragraphs about a word, for an editor that shows Markdown or one that does not.

use crate::check::builtins::Builtin;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Documentation(pub Vec<Paragraph>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Paragraph {
    /// It quotes words in backticks, as diagnostics do.
    Prose(String),
    /// It may be the user's own text.
    Code(String),
}

impl Documentation {
    pub(super) fn of_prose(text: impl Into<String>) -> Self {
        Self(vec![Paragraph::Prose(text.into())])
    }

    pub(super) fn of_builtin(builtin: &Builtin) -> Self {
        Self(vec![
            Paragraph::Code(builtin.signature.to_owned()),
            Paragraph::Prose(builtin.description.to_owned()),
            Paragraph::Code(builtin.example.to_owned()),
        ])
    }

    pub fn markdown(&self) -> String {
        self.joined(|code| {
            // A fence longer than any run of backticks in the code cannot be ended by it.
            let longest_run = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(longest_run.max(2) + 1);
            format!("{fence}grid\n{code}\n{fence}")
        })
    }

    pub fn plain(&self) -> String {
        self.joined(|code| format!("    {}", code.replace('\n', "\n    ")))
    }

    fn joined(&self, show_code: fn(&str) -> String) -> String {
        let show = |paragraph: &Paragraph| match paragraph {
            Paragraph::Prose(text) => text.clone(),
            Paragraph::Code(code) => show_code(code),
        };
        self.0.iter().map(show).collect::<Vec<_>>().join("\n\n")
    }
}
