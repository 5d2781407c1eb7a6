//! `gridlang gen`

use std::fs;
use std::hash::BuildHasher;
use std::io::Write;
use std::path::{Path, PathBuf};

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::console;
use super::generation::Generation;
use super::program_file::ProgramArgument;
use super::status::{Outcome, Status};
use crate::generate::{Reach, Seeds, Tally};

const EXAMPLES: &str = "\
Examples:
  gridlang gen cheese.grid --seed 7
  gridlang gen cheese.grid --range rows=100 --range cols=100 --shape blobs
  gridlang gen cheese.grid --count 20 --out cases/";

/// How often a case is drawn again because it repeats an earlier one. A program may have only a few inputs.
const RETRIES: usize = 10;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    program: ProgramArgument,
    /// Write this many cases
    #[arg(long, value_name = "N", requires = "out", value_parser = clap::value_parser!(u64).range(1..))]
    count: Option<u64>,
    /// Write numbered .in and .out files to this folder, none of which may be there yet
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    generation: Generation,
}

pub fn run(arguments: Arguments) -> Outcome {
    arguments.generation.limits.impose();
    let file = arguments.program.load()?;
    let program = arguments.generation.limits.compile(&file, false)?;
    let (generator, seed) = (arguments.generation.generator(&program)?, arguments.generation.seed());
    let mut tally = Tally::default();
    let report = |error: Box<_>| file.report(&error, "generated");
    let Some(folder) = &arguments.out else {
        return console::print(generator.generate(seed, Reach::Any, &mut tally).map_err(report)?.input);
    };

    let count = arguments.count.unwrap_or(1);
    let digits = count.to_string().len().max(2);
    let paths = |number: u64| ["in", "out"].map(|extension| folder.join(format!("{number:0digits$}.{extension}")));
    fs::create_dir_all(folder).map_err(|error| console::cannot("create", folder, &error))?;
    if let Some(taken) = (1..=count).flat_map(paths).find(|path| path.exists()) {
        let message = format!("`{}` is already there: remove it, or choose another folder", taken.display());
        return Err(console::fail(Status::Usage, message));
    }
    let mut seeds = Seeds::new(seed);
    let mut written = FxHashSet::default();
    for number in 1..=count {
        console::progress(format_args!("writing case {number} of {count}"));
        let mut example = generator.generate_next(&mut seeds, Reach::Any, &mut tally).map_err(report)?;
        for _ in 0..RETRIES {
            if written.insert(FxBuildHasher.hash_one(&example.input)) {
                // The cases of a seed stay the same in every release, and they pass over one seed each.
                seeds.next();
                break;
            }
            example = generator.generate_next(&mut seeds, Reach::Any, &mut tally).map_err(report)?;
        }
        let [input, answer] = paths(number);
        create(&input, example.input.as_bytes())?;
        create(&answer, &example.answer)?;
    }
    let cases = if count == 1 { "case" } else { "cases" };
    console::say(format_args!("wrote {count} {cases} to {} (seed {seed})", console::shown(folder)));
    Ok(())
}

fn create(path: &Path, bytes: &[u8]) -> Outcome {
    fs::File::create_new(path)
        .and_then(|mut file| file.write_all(bytes))
        .map_err(|error| console::cannot("write", path, &error))
}
