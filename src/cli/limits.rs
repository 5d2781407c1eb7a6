//! The options that say how a program is run and what it may use.

use std::num::NonZeroUsize;
use std::time::Duration;

use tempfile::SpooledTempFile;

use super::program_file::ProgramFile;
use super::status::Outcome;
use super::watchdog::Watchdog;
use super::{allocator, memory, waiting};
use crate::input::parse_number;
use crate::number::LARGEST;
use crate::{Options, Program};

/// A longer time is as good as none, and adding it to the clock could overflow.
const LONGEST_SECONDS: f64 = 1e9;
/// What a spool keeps in memory under `--max-memory`.
const SPOOLED_BYTES: usize = 1 << 20;

#[derive(clap::Args)]
pub struct Limits {
    /// Give a `param` of the program this value, such as size=7
    #[arg(long, value_name = "NAME=N", value_parser = parse_setting)]
    set: Vec<(String, i64)>,
    /// Use at most this many threads [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Run the program as written, without the planner's rewrites
    #[arg(long)]
    no_optimize: bool,
    /// Stop a run that needs more memory than this, such as 128M or 2G [default: 3/4 of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_memory: Option<usize>,
    /// Stop a run that takes longer than this, such as 2 or 0.5
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,
}

impl Limits {
    /// Makes the limits hold for the whole process, and not just for its runs. A command does this first.
    pub fn impose(&self) {
        allocator::limit(self.bytes());
        if let Some(timeout) = self.timeout {
            waiting::limit(timeout);
        }
    }

    /// Holds whatever is done while the result lives to `--timeout`.
    pub fn watchdog(&self) -> Option<Watchdog> {
        self.timeout.map(Watchdog::start)
    }

    /// Keeps bytes to be read again. They go to a nameless file before they take memory that a run may need.
    pub fn spool(&self) -> SpooledTempFile {
        SpooledTempFile::new(if self.max_memory.is_some() { SPOOLED_BYTES } else { self.bytes() / 16 })
    }

    fn bytes(&self) -> usize {
        self.max_memory.unwrap_or_else(memory::safe_share)
    }

    /// Compiles the program, and refuses a `--set` that it has no `param` for before any input is asked for.
    pub fn compile(&self, file: &ProgramFile, strict: bool) -> Outcome<Program> {
        let program = file.compile(strict)?;
        program.check_options(&self.options()).map_err(|error| file.report(&error, ""))?;
        Ok(program)
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default().optimize(!self.no_optimize).max_memory(self.bytes());
        if let Some(threads) = self.threads {
            options = options.threads(threads.get());
        }
        if let Some(timeout) = self.timeout {
            options = options.timeout(timeout);
        }
        for (name, value) in &self.set {
            options = options.set(name, *value);
        }
        options
    }
}

/// The number may be written as in a program, with `_` among its digits.
fn parse_setting(text: &str) -> Result<(String, i64), String> {
    let form = || format!("write a name and a whole number from -{LARGEST} to {LARGEST}, as in `size=7`");
    let (name, number) = text.split_once('=').filter(|(name, _)| !name.trim().is_empty()).ok_or_else(form)?;
    let number = parse_number(number.trim().replace('_', "").as_bytes()).ok_or_else(form)?;
    Ok((name.trim().to_owned(), number))
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse::<f64>().ok().filter(|&seconds| seconds > 0.0);
    let seconds = seconds.ok_or("write a number of seconds above 0, such as 2 or 0.5")?;
    Ok(Duration::from_secs_f64(seconds.min(LONGEST_SECONDS)))
}

/// Every unit is a power of 1024, as judges mean them.
fn parse_size(text: &str) -> Result<usize, &'static str> {
    let text = text.to_ascii_uppercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(unit);
    let power = ["", "K", "M", "G", "T"].iter().position(|&known| known == unit);
    let bytes = power.zip(number.trim().parse::<f64>().ok()).map(|(power, number)| number * 1024f64.powi(power as i32));
    Ok(bytes.filter(|&bytes| bytes >= 1.0).ok_or("write a size above 0, such as 512K, 128M or 1.5G")? as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_the_usual_spellings() {
        for (text, bytes) in
            [("4096", 4096), ("128M", 128 << 20), ("1.5g", 3 << 29), ("64 KiB", 64 << 10), ("2MB", 2 << 20)]
        {
            assert_eq!(parse_size(text), Ok(bytes));
        }
        assert!(["", "M", "0", "-1M", "12Q", "inf"].iter().all(|text| parse_size(text).is_err()));
    }

    #[test]
    fn seconds_are_positive() {
        assert_eq!(parse_seconds("0.25s"), Ok(Duration::from_millis(250)));
        assert_eq!(parse_seconds("1e99"), Ok(Duration::from_secs_f64(LONGEST_SECONDS)));
        assert!(["", "0", "-1", "nan", "soon"].iter().all(|text| parse_seconds(text).is_err()));
    }
}
