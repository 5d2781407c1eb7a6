//! Runs the binary in a scratch folder.

use std::fs;
use std::io::{Seek, Write};
use std::process::Command;

use tempfile::TempDir;

pub const ASTEROIDS: &str = include_str!("../../programs/asteroids.grid");
pub const CHEESE: &str = include_str!("../../programs/cheese.grid");
pub const WARMING: &str = include_str!("../../programs/warming.grid");

#[derive(Debug, PartialEq, Eq)]
pub struct Ran {
    pub status: i32,
    pub output: String,
    pub errors: String,
}

impl Ran {
    /// The output of a run that must have gone without a word of complaint.
    #[track_caller]
    pub fn quiet(self) -> String {
        assert_eq!((self.status, self.errors.as_str()), (0, ""));
        self.output
    }

    #[track_caller]
    pub fn assert_says(&self, status: i32, text: &str) {
        assert!(self.status == status && (self.errors.contains(text) || self.output.contains(text)), "{self:#?}");
    }
}

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gridlang"));
        command.args(arguments).current_dir(&self.0).env_remove("FORCE_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_ref()).and_then(|()| file.rewind()).unwrap();
        let ended = self.command(arguments).stdin(file).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { status: ended.status.code().unwrap(), output: text(ended.stdout), errors: text(ended.stderr) }
    }
}

pub fn gridlang(arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
    Folder::new().run(arguments, input)
}

pub fn run(program: &str, input: impl AsRef<[u8]>) -> Ran {
    gridlang(&["run", "-e", program], input)
}
