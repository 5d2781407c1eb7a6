//! Running a program for the playground: on an input, for a trace, or to make up an input.

use std::io::{self, BufWriter, Cursor, Write};
use std::time::Duration;

use serde_json::{Value, json};

use super::drawing::GridFinder;
use super::editing::problem;
use super::places::Places;
use crate::budget::Timestamp;
use crate::diagnostics::{Diagnostic, cannot_write, printable};
use crate::generate::{Generator, Reach, Settings, Tally};
use crate::input::Reader;
use crate::trace::{Extent, FirstRun, Request, page};
use crate::{Options, Program};

const LARGEST_BOARD: Extent = Extent { cells: 1 << 20, side: 2048 };
const USUAL_FRAMES: usize = 2000;
/// For a run. The module's own ceiling, which the input and the trace count against too, is twice this.
const MOST_MEMORY: usize = 256 << 20;
/// How far a random input's sizes and counts may be above their least. It should be small enough to read and paint.
const RANDOM_REACH: i64 = 24;
/// The longest of this many random inputs is taken, since a tiny one shows nothing.
const RANDOM_DRAWS: u64 = 4;

pub struct Job<'a> {
    request: &'a Value,
    source: &'a str,
    program: Program,
    options: Options,
}

/// A program with errors is refused without them, since the page has them from its own check.
pub fn with_program(request: &Value, work: impl FnOnce(&Job<'_>) -> Value) -> Value {
    let source = request["program"].as_str().unwrap_or_default();
    let Ok(program) = Program::compile(source) else { return json!({ "problems": [], "isRefused": true }) };
    let mut options = Options::default().max_memory(MOST_MEMORY);
    if let Some(seconds) = request["seconds"].as_u64() {
        options = options.timeout(Duration::from_secs(seconds));
    }
    for parameter in &program.checked().parameters {
        let Some(text) = request["parameters"][&parameter.name].as_str() else { continue };
        let Ok(value) = text.replace('_', "").parse() else {
            let message = format!("`{}` must be a whole number of 64 bits, not `{}`", parameter.name, printable(text));
            let help = format!("empty its field to use the program's own value, {}", parameter.default);
            return json!({ "problems": [own_problem(&message, &help)] });
        };
        options = options.set(&parameter.name, value);
    }
    work(&Job { request, source, program, options })
}

/// One that has no code, since the command cannot meet it.
fn own_problem(message: &str, help: &str) -> Value {
    json!({
        "topic": null,
        "isError": true,
        "message": message,
        "help": help,
        "rendered": format!("error: {message}\n  help: {help}\n"),
        "inProgram": null,
        "inInput": null,
        "fixes": [],
    })
}

/// Replaces the advice to use an option of the command.
fn with_own_help(diagnostic: Diagnostic) -> Diagnostic {
    let help = match diagnostic.code {
        "E0801" => format!("the playground allows {} MiB; the `gridlang` command allows more", MOST_MEMORY >> 20),
        "E0802" => "only a run that you start with the Run button may take longer".to_owned(),
        "E0806" => return diagnostic.with_help("print less, or use the `gridlang` command"),
        _ => return diagnostic,
    };
    let mut lines: Vec<&str> = diagnostic.help.lines().filter(|line| !line.contains("`--")).collect();
    lines.push(&help);
    let help = lines.join("\n");
    diagnostic.with_help(help)
}

impl Job<'_> {
    pub fn run(&self, input: &[u8], output: &mut dyn Write) -> Value {
        // Each line goes out at once, so that a run which is stopped has shown what it printed.
        let options = self.options.clone().interactive(true);
        let mut finder = GridFinder::new(Reader::new(input));
        let start = Timestamp::now();
        let outcome = self.program.run_on(&mut finder, output, &options, None);
        let milliseconds = start.elapsed().as_secs_f64() * 1000.0;
        let diagnostics = match outcome {
            Ok(report) => report.warnings().to_vec(),
            Err(error) => vec![*error],
        };
        json!({
            "problems": self.problems(diagnostics),
            "milliseconds": milliseconds,
            "plan": self.program.plan(),
            "drawing": finder.drawing(&self.program, input),
        })
    }

    pub fn trace(&self, input: &[u8], output: &mut dyn Write) -> Value {
        let request = Request {
            name: self.request["name"].as_str().unwrap_or_default().to_owned(),
            source: self.source,
            options: self.options.clone(),
            typed: false,
            case: None,
            largest: LARGEST_BOARD,
            usual_frames: USUAL_FRAMES,
            max_frames: None,
            has_options: false,
        };
        let run = FirstRun::new(&self.program, &mut &*input, &mut io::sink(), &mut io::sink(), &request);
        let recording = run.record(&mut Cursor::new(input), &request).expect("no case was chosen");
        let mut output = BufWriter::with_capacity(1 << 16, output);
        let written = if self.request["asPage"] == true {
            page::write(&recording, None, None, None, &mut output)
        } else {
            page::write_data(&recording, &Value::Null, &mut output)
        };
        match written.and_then(|()| output.flush()) {
            Ok(()) => json!({ "problems": [] }),
            Err(error) => json!({ "problems": self.problems(vec![*cannot_write(&error)]) }),
        }
    }

    pub fn generate(&self) -> Value {
        let Ok(generator) = Generator::new(&self.program, Settings::default(), self.options.clone()) else {
            let message = "a random input cannot be made for a grid that is not read from text";
            return json!({ "problems": [own_problem(message, "open a file as the input instead")] });
        };
        let seed = self.request["seed"].as_u64().unwrap_or(0);
        let mut longest = String::new();
        for draw in 0..RANDOM_DRAWS {
            match generator.generate(seed + draw, Reach::Within(RANDOM_REACH), &mut Tally::default()) {
                Ok(example) if example.input.len() > longest.len() => longest = example.input,
                Ok(_) => {}
                Err(error) if draw == 0 => return json!({ "problems": self.problems(vec![*error]) }),
                Err(_) => break,
            }
        }
        json!({ "problems": [], "input": longest })
    }

    fn problems(&self, diagnostics: Vec<Diagnostic>) -> Value {
        let places = Places::new(self.source);
        diagnostics.into_iter().map(|diagnostic| problem(&with_own_help(diagnostic), self.source, &places)).collect()
    }
}
