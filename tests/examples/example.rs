//! One program with what it must do, and the files that such examples come from.

use std::fs;
use std::path::{Path, PathBuf};

use gridlang::{Category, Options, Program, Sources};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Ending {
    #[default]
    Success,
    /// Success, with a warning from the run.
    Warning,
    Error(Category),
}

#[derive(Default)]
pub struct Example {
    pub name: String,
    pub program: String,
    pub input: String,
    pub output: String,
    pub ending: Ending,
    pub is_only_compiled: bool,
    /// Examples that teach must not draw warnings from the checker.
    pub teaches: bool,
}

impl Example {
    fn check(&self) -> Result<(), String> {
        let sources = Sources::new(&self.name, &self.program);
        let render = |diagnostics: &[gridlang::Diagnostic]| {
            diagnostics.iter().map(|one| one.render(&sources)).collect::<String>()
        };
        let program = match Program::compile(&self.program) {
            Err(_) if self.ending == Ending::Error(Category::Program) => return Ok(()),
            Err(errors) => return Err(render(&errors)),
            Ok(program) if self.teaches && !program.warnings().is_empty() => return Err(render(program.warnings())),
            Ok(_) if self.is_only_compiled => return Ok(()),
            Ok(program) => program,
        };
        for optimize in [true, false] {
            let mut output = Vec::new();
            let (ending, said) =
                match program.run(self.input.as_bytes(), &mut output, &Options::default().optimize(optimize)) {
                    Ok(report) if report.warnings().is_empty() => (Ending::Success, String::new()),
                    Ok(report) => (Ending::Warning, render(report.warnings())),
                    Err(error) => (Ending::Error(error.category()), error.render(&sources)),
                };
            let output = String::from_utf8_lossy(&output);
            if ending != self.ending || output != self.output {
                let expected = format!("expected {:?} after\n{}", self.ending, self.output);
                return Err(format!("with optimize({optimize}), {expected}but got {ending:?} after\n{output}{said}"));
            }
        }
        Ok(())
    }
}

pub fn check_all(examples: impl IntoIterator<Item = Example>) {
    let examples: Vec<_> = examples.into_iter().collect();
    assert!(!examples.is_empty(), "no examples were found");
    let failure = |example: &Example| example.check().err().map(|how| format!("=== {}\n{how}", example.name));
    let failures: Vec<_> = examples.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{} of {} examples fail:\n{}", failures.len(), examples.len(), failures.join("\n"));
}

/// The files of one of the project's folders that have this extension, relative to the project.
pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).expect("a readable folder");
    let paths = entries.map(|entry| Path::new(folder).join(entry.expect("a readable entry").file_name()));
    let mut paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect();
    paths.sort();
    paths
}

pub fn read(path: &Path) -> String {
    let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path));
    text.unwrap_or_else(|error| panic!("{}: {error}", path.display())).replace("\r\n", "\n")
}
