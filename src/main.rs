//! The `gridlang` command.

#[global_allocator]
static ALLOCATOR: gridlang::Allocator = gridlang::Allocator;

fn main() -> std::process::ExitCode {
    gridlang::command_line()
}
