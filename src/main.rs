//! The `gridlang` command.

#[global_allocator]
static ALLOCATOR: gridlang::Allocator = gridlang::Allocator;

fn main() -> std::process::ExitCode {
    gridlang::command_line()
}

/// The one function that a dependency wants from the system's maths library, which is then not loaded at every start.
#[cfg(target_os = "linux")]
#[unsafe(no_mangle)]
extern "C" fn log2(number: f64) -> f64 {
    libm::log2(number)
}
