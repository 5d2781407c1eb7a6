//! Runs the binary in a scratch folder, and takes its text frames apart.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

pub const ASTEROIDS: &str = include_str!("../../programs/asteroids.grid");
pub const CHEESE: &str = include_str!("../../programs/cheese.grid");
pub const ISLANDS: &str = include_str!("../../programs/gallery/islands.grid");
pub const LABYRINTH: &str = include_str!("../../programs/gallery/labyrinth.grid");

/// Melts in two rounds, since its hole is sealed in the first.
pub const HOLED_CHEESE: &str = "7 7
0 0 0 0 0 0 0
0 1 1 1 1 1 0
0 1 1 1 1 1 0
0 1 1 0 1 1 0
0 1 1 1 1 1 0
0 1 1 1 1 1 0
0 0 0 0 0 0 0
";
pub const TWO_ASTEROIDS: &str = "2\n**\n..\n..\n.*\n";
pub const CORRIDORS: &str = "3 4\nA.#B\n#.#.\n#...\n";

#[derive(Debug, PartialEq, Eq)]
pub struct Ran {
    pub status: Option<i32>,
    pub output: String,
    pub errors: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let (ended, text) = (command.output().unwrap(), |bytes| String::from_utf8(bytes).unwrap());
        Self { status: ended.status.code(), output: text(ended.stdout), errors: text(ended.stderr) }
    }

    #[track_caller]
    pub fn assert_says(&self, status: i32, text: &str) {
        assert!(self.status == Some(status) && self.errors.contains(text), "{self:#?}");
    }

    /// Each text frame, from after its number.
    pub fn frames(&self) -> Vec<&str> {
        let (frames, _) = self.output.split_once("--- output\n").unwrap_or_else(|| panic!("{self:#?}"));
        frames.split("--- frame ").skip(1).map(|frame| frame.split_once(": ").unwrap().1.trim_end()).collect()
    }

    pub fn headings(&self) -> Vec<&str> {
        self.frames().into_iter().map(|frame| frame.lines().next().unwrap()).collect()
    }

    /// The first frame whose heading starts so.
    #[track_caller]
    pub fn frame(&self, heading: &str) -> &str {
        let found = self.frames().into_iter().find(|frame| frame.starts_with(heading));
        found.unwrap_or_else(|| panic!("no `{heading}` among {:#?}", self.headings()))
    }

    /// What the program printed, which follows the text frames.
    pub fn answers(&self) -> &str {
        self.output.split_once("--- output\n").unwrap_or_else(|| panic!("{self:#?}")).1
    }
}

/// A folder that holds `program.grid` and `input.txt`.
pub struct Puzzle(TempDir);

impl Puzzle {
    pub fn new(program: &str, input: &str) -> Self {
        let puzzle = Self(TempDir::new().unwrap());
        fs::write(puzzle.path("program.grid"), program).unwrap();
        fs::write(puzzle.path("input.txt"), input).unwrap();
        puzzle
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, executable: &str) -> Command {
        let mut command = Command::new(executable);
        command.current_dir(&self.0);
        for variable in ["NO_COLOR", "FORCE_COLOR", "CLICOLOR_FORCE"] {
            command.env_remove(variable);
        }
        command
    }

    pub fn gridlang(&self) -> Command {
        self.command(env!("CARGO_BIN_EXE_gridlang"))
    }

    pub fn run(&self) -> Ran {
        Ran::of(self.gridlang().args(["run", "program.grid", "input.txt"]))
    }

    pub fn trace(&self, options: &[&str]) -> Ran {
        Ran::of(self.gridlang().args(["trace", "program.grid", "input.txt"]).args(options))
    }

    /// What `--output` writes to a file of this name.
    #[track_caller]
    pub fn written(&self, name: &str, options: &[&str]) -> Vec<u8> {
        self.trace(&[&["--output", name], options].concat()).assert_says(0, "");
        fs::read(self.path(name)).unwrap()
    }
}

pub fn trace(program: &str, input: &str, options: &[&str]) -> Ran {
    Puzzle::new(program, input).trace(options)
}
