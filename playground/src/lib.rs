//! gridlang as a WebAssembly module. `page/worker.js` is the other side of these imports and exports.

mod memory;

use std::cell::RefCell;
use std::io::{self, Write};
use std::time::Duration;

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
    /// Gives whether the page had room for the bytes.
    safe fn print(bytes: *const u8, length: usize) -> bool;
    safe fn reply(bytes: *const u8, length: usize);
    safe fn panicked(bytes: *const u8, length: usize);
}

thread_local! {
    /// A request, and then its input.
    static MESSAGE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

struct Printer;

impl Write for Printer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !print(bytes.as_ptr(), bytes.len()) {
            return Err(io::Error::other("it is more than the playground can hold"));
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[unsafe(no_mangle)]
extern "C" fn start() {
    gridlang::set_clock(|| Duration::from_secs_f64(milliseconds() / 1000.0));
    gridlang::playground::watch_process(memory::has_room);
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.to_string();
        panicked(message.as_ptr(), message.len());
    }));
}

/// Where the page is to put its next message.
#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    MESSAGE.with_borrow_mut(|message| {
        *message = vec![0; length];
        message.as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
extern "C" fn answer(request_length: usize) {
    let message = MESSAGE.take();
    let (request, input) = message.split_at(request_length);
    let answer = gridlang::playground::answer(&String::from_utf8_lossy(request), input, &mut Printer);
    reply(answer.as_ptr(), answer.len());
}
