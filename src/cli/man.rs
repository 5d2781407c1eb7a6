//! `gridlang man`

use std::io::{self, Write};

use clap_mangen::Man;

use super::console;
use super::status::{Outcome, Status};

pub fn run(command: clap::Command) -> Outcome {
    let mut page = Vec::new();
    write_page(command, &mut page).map_err(|error| console::fail(Status::Usage, error))?;
    console::print(page)
}

/// One page for all subcommands, since a single file is all that standard output can install.
fn write_page(command: clap::Command, page: &mut Vec<u8>) -> io::Result<()> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let whole = Man::new(command.clone());
    whole.render_title(page)?;
    whole.render_name_section(page)?;
    whole.render_synopsis_section(page)?;
    write_verbatim(&command, page)?;
    for subcommand in command.get_subcommands() {
        let part = Man::new(subcommand.clone());
        let mut sections = Vec::new();
        part.render_synopsis_section(&mut sections)?;
        part.render_description_section(&mut sections)?;
        part.render_options_section(&mut sections)?;
        writeln!(page, ".SH \"GRIDLANG {}\"", subcommand.get_name().to_uppercase())?;
        for line in String::from_utf8_lossy(&sections).lines() {
            writeln!(page, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
        }
        write_verbatim(subcommand, page)?;
    }
    Ok(())
}

/// The examples that follow a command's help, with their layout kept.
fn write_verbatim(command: &clap::Command, page: &mut Vec<u8>) -> io::Result<()> {
    let Some(examples) = command.get_after_help() else { return Ok(()) };
    let escaped = examples.to_string().replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq");
    writeln!(page, ".PP\n.nf\n{escaped}\n.fi")
}
