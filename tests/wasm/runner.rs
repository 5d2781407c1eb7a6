//! The library without `host`, as a WebAssembly module for `wasm.test.mjs`. `.ci/wasm` builds it.
//!
//! Texts cross one byte at a time, which needs no pointers.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use gridlang::{Options, Program};

thread_local! {
    static BYTES: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static CLOCK_READS: Cell<u64> = const { Cell::new(0) };
}

#[unsafe(no_mangle)]
extern "C" fn push(byte: u8) {
    BYTES.with_borrow_mut(|bytes| bytes.push(byte));
}

/// The last byte, or -1 if none is left.
#[unsafe(no_mangle)]
extern "C" fn pop() -> i32 {
    BYTES.with_borrow_mut(Vec::pop).map_or(-1, i32::from)
}

/// A clock on which a millisecond passes at each look.
#[unsafe(no_mangle)]
extern "C" fn start_clock() {
    gridlang::set_clock(|| Duration::from_millis(CLOCK_READS.replace(CLOCK_READS.get() + 1)));
}

/// Takes a program and its input, and leaves the error's code or `ok`, a line end and the output. A timeout of 0 is none.
#[unsafe(no_mangle)]
extern "C" fn run(program_bytes: usize, timeout_milliseconds: u32) {
    let bytes = BYTES.take();
    let (source, input) = bytes.split_at(program_bytes);
    let program = Program::compile(str::from_utf8(source).unwrap()).unwrap();
    assert!(!program.plan().is_empty());

    let mut options = Options::default().threads(2).profile(true);
    if timeout_milliseconds > 0 {
        options = options.timeout(Duration::from_millis(timeout_milliseconds.into()));
    }
    let mut output = Vec::new();
    let outcome = program.run(input, &mut output, &options);
    let ending = outcome.as_ref().map_or_else(|error| error.code(), |_| "ok");
    BYTES.set([ending.as_bytes(), b"\n", &output].concat());
}
