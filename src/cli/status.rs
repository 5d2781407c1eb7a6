//! How a command ends.

use crate::diagnostics::{Category, Diagnostic};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    Program = 1,
    /// Wrong usage, or a file that cannot be read or written.
    Usage = 2,
    Input = 3,
    Fault = 4,
    TestFailed = 5,
}

/// An `Err` ends the command. Whoever makes one has already told the user why.
pub type Outcome<T = ()> = Result<T, Status>;

impl Status {
    pub fn of(diagnostic: &Diagnostic) -> Self {
        match diagnostic.category() {
            Category::Program => Self::Program,
            Category::Io | Category::Usage => Self::Usage,
            Category::Input => Self::Input,
            Category::Run => Self::Fault,
        }
    }
}
