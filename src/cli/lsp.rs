//! `gridlang lsp`

use std::io::{self, IsTerminal};

use super::console;
use super::status::{Outcome, Status};

#[derive(clap::Args)]
pub struct Arguments {
    /// Changes nothing: some editors always pass it
    #[arg(long = "stdio", hide = true)]
    _stdio: bool,
}

pub fn run(_: Arguments) -> Outcome {
    if io::stdin().is_terminal() {
        console::say("This is a language server, for an editor to start. Press Ctrl-C to leave.");
    }
    match crate::lsp::serve(io::stdin().lock(), io::stdout().lock()) {
        Ok(true) => Ok(()),
        // The protocol asks for status 1 when the client leaves without a shutdown.
        Ok(false) => Err(Status::Program),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        Err(error) => Err(console::fail(Status::Usage, format_args!("the connection to the editor failed: {error}"))),
    }
}
