//! Bytes as they were saved, to UTF-8.

use std::io::{self, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::diagnostics::{self, Diagnostic, InputLine};

/// Old editors end a file with it. Anywhere else it is text.
pub const CONTROL_Z: u8 = 0x1A;

/// Drops a byte-order mark and converts UTF-16. Other bytes pass as they are, so that a message can show a broken one.
fn decoded<'a>(input: impl Read + 'a) -> impl Read + 'a {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

pub struct Decoder<'a> {
    input: Box<dyn Read + 'a>,
    first_byte: Option<u8>,
}

impl<'a> Decoder<'a> {
    pub fn new(input: impl Read + 'a) -> Self {
        Self { input: Box::new(input), first_byte: None }
    }

    /// Whether the text goes on exactly as the input's bytes do.
    #[cfg(feature = "host")]
    pub fn passes_bytes_through(&self) -> bool {
        !matches!(self.first_byte, None | Some(0xFE | 0xFF))
    }
}

impl Read for Decoder<'_> {
    fn read(&mut self, text: &mut [u8]) -> io::Result<usize> {
        if self.first_byte.is_some() {
            return self.input.read(text);
        }
        if self.input.read(&mut text[..1])? == 0 {
            return Ok(0);
        }
        let first = text[0];
        self.first_byte = Some(first);
        // The library waits for three bytes, and a person who has typed `7` and Enter has sent only two.
        if first.is_ascii() {
            return Ok(1);
        }
        let rest = std::mem::replace(&mut self.input, Box::new(io::empty()));
        self.input = Box::new(decoded(Cursor::new([first]).chain(rest)));
        self.input.read(text)
    }
}

/// A whole file as UTF-8, with whatever is broken in it left for the caller to find.
pub fn decode_bytes(bytes: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(bytes.len());
    decoded(bytes).read_to_end(&mut text).expect("reading from memory does not fail");
    text.pop_if(|last| *last == CONTROL_Z);
    text
}

/// The text of a program file. Line ends are left as they are.
pub fn decode_text(bytes: &[u8]) -> Result<String, Box<Diagnostic>> {
    String::from_utf8(decode_bytes(bytes)).map_err(|error| {
        let (text, broken) = (error.as_bytes(), error.utf8_error().valid_up_to());
        let start = memchr::memrchr2(b'\n', b'\r', &text[..broken]).map_or(0, |end| end + 1);
        let ends_line = |&at: &usize| text[at] == b'\n' || text[at] == b'\r' && text[at + 1] != b'\n';
        let line = InputLine { number: 1 + (0..start).filter(ends_line).count(), hidden: 0, bytes: &text[start..] };
        diagnostics::program_is_not_text(line.excerpt(broken - start..broken - start + 1))
    })
}
