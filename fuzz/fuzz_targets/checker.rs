//! Any text compiles or gets errors, and what is said about it is safe to show on a terminal.

#![no_main]

use gridlang::{Diagnostic, Program, Severity, Sources};

fn render_all(diagnostics: &[Diagnostic], text: &str) {
    for diagnostic in diagnostics {
        let shown = diagnostic.render(&Sources::new("fuzz.grid", text));
        assert!(!shown.chars().any(|character| character.is_control() && character != '\n'), "{shown:?}");
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(text) = gridlang::fuzzing::decode(bytes) else { return };
    match Program::compile(&text) {
        Ok(program) => {
            render_all(program.warnings(), &text);
            program.plan();
        }
        Err(diagnostics) => {
            assert!(diagnostics.iter().any(|diagnostic| diagnostic.severity() == Severity::Error));
            render_all(&diagnostics, &text);
        }
    }
});
