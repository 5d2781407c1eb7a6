//! `gridlang trace`, run as a user would run it. What the page does in a browser is tested under `tests/page`.

mod answers;
mod files;
mod frames;
mod limits;
mod page;
mod pictures;
#[cfg(unix)]
mod player;
mod states;
mod support;
#[cfg(unix)]
mod terminal;
