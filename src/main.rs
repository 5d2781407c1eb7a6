//! The `gridlang` command.

fn main() -> std::process::ExitCode {
    gridlang::command_line()
}
