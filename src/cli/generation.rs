//! The options that `gen` and `stress` share.

use super::console;
use super::limits::Limits;
use super::status::{Outcome, Status};
use crate::Program;
use crate::generate::{Bounds, Generator, Settings, SettingsError, Style, WHOLE};
use crate::input::parse_number;

#[derive(clap::Args)]
pub struct Generation {
    /// The same seed gives the same inputs [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Draw a name of a `read` from A to B, both included. `value` names the cells, and `width`, `height` and `depth` a `?`
    #[arg(long, value_name = "NAME=A..B", value_parser = parse_range)]
    range: Vec<(String, Bounds)>,
    /// Draw grids of these shapes only [default: all]
    #[arg(long, value_enum, value_delimiter = ',')]
    shape: Vec<Style>,
    /// Give a kind this share of the cells, such as 0.3 or 30%
    #[arg(long, value_name = "KIND=P", value_parser = parse_density)]
    density: Vec<(String, u64)>,
    #[command(flatten)]
    pub limits: Limits,
}

impl Generation {
    /// A new seed is short enough to type again.
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| fastrand::u64(..1_000_000_000))
    }

    pub fn generator<'a>(&self, program: &'a Program) -> Outcome<Generator<'a>> {
        let settings =
            Settings { ranges: self.range.clone(), styles: self.shape.clone(), densities: self.density.clone() };
        let listed =
            |known: Vec<String>| if known.is_empty() { "none".into() } else { format!("`{}`", known.join("`, `")) };
        Generator::new(program, settings, self.limits.options()).map_err(|error| {
            let message = match error {
                SettingsError::UnknownName { name, known } => {
                    format!("`--range` names `{name}`, which the program does not read; it reads {}", listed(known))
                }
                SettingsError::UnknownKind { name, known } if known.is_empty() => {
                    format!("`--density` names `{name}`, but the program has no legend")
                }
                SettingsError::UnknownKind { name, known } => {
                    format!("`--density` names `{name}`, which is not in the legend; its kinds are {}", listed(known))
                }
                SettingsError::NoValues => "`--range value` leaves no value that a cell of this grid can hold".into(),
                SettingsError::BinaryForm => {
                    "inputs are generated as text, so none can be `as npy`; read the grid `as list` instead".into()
                }
                SettingsError::TooDense => "the shares given with `--density` add up to more than all the cells".into(),
            };
            console::fail(Status::Usage, message)
        })
    }
}

fn parse_range(text: &str) -> Result<(String, Bounds), &'static str> {
    let form = "write a name and two whole numbers or characters, as in `n=1..100` or `value=a..z`";
    let (name, range) = text.split_once('=').ok_or(form)?;
    let (least, most) = range.split_once("..=").or(range.split_once("..")).unwrap_or((range, range));
    let character = |text: &str| {
        let unquoted = text.strip_prefix('\'').and_then(|text| text.strip_suffix('\'')).unwrap_or(text);
        unquoted.parse::<char>().ok().map(|character| i64::from(u32::from(character)))
    };
    let numbers = parse_number(least.trim().as_bytes()).zip(parse_number(most.trim().as_bytes()));
    match numbers.or(character(least).zip(character(most))).ok_or(form)? {
        (least, most) if least > most => Err("the first end must not be above the second"),
        (least, most) => Ok((name.trim().into(), Bounds { least, most, characters: numbers.is_none() })),
    }
}

fn parse_density(text: &str) -> Result<(String, u64), &'static str> {
    let form = "write a kind and a share from 0 to 1, as in `wall=0.3` or `wall=30%`";
    let (name, share) = text.split_once('=').ok_or(form)?;
    let (share, whole) = share.strip_suffix('%').map_or((share, 1.0), |percent| (percent, 100.0));
    let share = share.trim().parse::<f64>().ok().filter(|share| (0.0..=whole).contains(share)).ok_or(form)?;
    Ok((name.trim().into(), (share / whole * WHOLE as f64).round() as u64))
}
