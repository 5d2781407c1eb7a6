//! `gridlang examples`

use super::console;
use super::status::{Outcome, Status};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gridlang examples
  gridlang examples cheese > cheese.grid
  gridlang examples cheese --input | gridlang run cheese.grid")]
pub struct Arguments {
    /// The example to print. Without it, all are listed
    name: Option<String>,
    /// Print the example's input instead of its program
    #[arg(long, requires = "name")]
    input: bool,
}

struct Example {
    name: &'static str,
    program: &'static str,
    input: &'static str,
}

macro_rules! embedded {
    ($($folder:literal: $($name:literal)*;)*) => {
        &[$($(Example {
            name: $name,
            program: include_str!(concat!("../../", $folder, "/", $name, ".grid")),
            input: include_str!(concat!("../../", $folder, "/", $name, ".in")),
        },)*)*]
    };
}

const EXAMPLES: &[Example] = embedded! {
    "programs": "asteroids" "cheese" "warming";
    "programs/gallery":
        "apples" "basins" "break-a-wall" "bugs" "cabbages" "chitons" "coast" "crosswords" "cucumbers" "currents"
        "droplet" "dungeon" "fences" "grasshopper" "grid-paths" "guard" "hex" "hill-climbing" "housing" "iceberg"
        "icy-perimeter" "islands" "jumps" "labyrinth" "ladder" "large-island" "largest-square" "life" "maze"
        "minesweeper" "monsters" "paper-rolls" "part-numbers" "rain-water" "reflector" "reindeer" "rooms"
        "safe-zones" "seats" "swans" "tomatoes" "tree-house" "two-oceans" "word-search";
};

impl Example {
    /// The comment on the program's first line, without the file name that may start it.
    fn summary(&self) -> String {
        let comment = self.program.lines().next().unwrap_or_default().trim_start_matches("# ");
        let mut letters = comment.split_once(".grid: ").map_or(comment, |(_, rest)| rest).chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }
}

pub fn run(arguments: Arguments) -> Outcome {
    let Some(name) = arguments.name else {
        let width = EXAMPLES.iter().map(|example| example.name.len()).max().unwrap_or(0);
        let lines = EXAMPLES.iter().map(|example| format!("{:width$}  {}\n", example.name, example.summary()));
        return console::print(lines.collect::<String>());
    };
    let example = find(name.trim_end_matches(".grid"))?;
    console::print(if arguments.input { example.input } else { example.program })
}

fn find(name: &str) -> Outcome<&'static Example> {
    EXAMPLES.iter().find(|example| example.name == name).ok_or_else(|| {
        let likeness = |example: &Example| strsim::jaro_winkler(&name.to_lowercase(), example.name);
        let closest = EXAMPLES
            .iter()
            .filter(|example| likeness(example) > 0.8)
            .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let hint = closest
            .map_or("`gridlang examples` lists them".into(), |example| format!("did you mean `{}`?", example.name));
        console::fail(Status::Usage, format_args!("there is no example called `{name}`; {hint}"))
    })
}
