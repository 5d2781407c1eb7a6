//! Bytes as they were saved to UTF-8: byte-order marks, UTF-16 and a final Ctrl-Z.

use std::io::{self, Read};

use crate::diagnostics::{self, Diagnostic, InputLine};

const UTF8_MARK: &[u8] = b"\xEF\xBB\xBF";
const LITTLE_ENDIAN_MARK: &[u8] = b"\xFF\xFE";
const BIG_ENDIAN_MARK: &[u8] = b"\xFE\xFF";
const CONTROL_Z: u8 = 0x1A;
/// Stands for broken UTF-16. No UTF-8 holds it, so whoever meets it reports it with its line and column.
const BROKEN: u8 = 0xFF;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Unknown,
    Utf8,
    Utf16 { big_endian: bool },
}

pub struct Decoder<'a> {
    input: Box<dyn Read + 'a>,
    encoding: Encoding,
    /// UTF-16 that has been read and not yet converted.
    pending: Vec<u8>,
    /// A Ctrl-Z ended the last piece, and is text only if more follows.
    holds_control_z: bool,
    ended: bool,
}

impl<'a> Decoder<'a> {
    pub fn new(input: impl Read + 'a) -> Self {
        let input = Box::new(input);
        Self { input, encoding: Encoding::Unknown, pending: Vec::new(), holds_control_z: false, ended: false }
    }

    /// Writes the next piece of text, which is empty only at the end. `text` must have room for 16 bytes or more.
    pub fn read(&mut self, text: &mut [u8]) -> io::Result<usize> {
        loop {
            let held = usize::from(self.holds_control_z);
            text[0] = CONTROL_Z;
            let fresh = match self.encoding {
                Encoding::Unknown => self.read_first(text)?,
                Encoding::Utf8 => self.read_bytes(&mut text[held..])?,
                Encoding::Utf16 { big_endian } => self.read_utf16(&mut text[held..], big_endian)?,
            };
            if fresh > 0 {
                self.holds_control_z = text[held + fresh - 1] == CONTROL_Z;
                let length = held + fresh - usize::from(self.holds_control_z);
                if length > 0 {
                    return Ok(length);
                }
            } else if self.ended && self.pending.is_empty() {
                return Ok(0);
            }
        }
    }

    /// Whether the text goes on exactly as the input's bytes do, up to a final Ctrl-Z.
    pub fn passes_bytes_through(&self) -> bool {
        self.encoding == Encoding::Utf8 && !self.holds_control_z
    }

    fn read_bytes(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        // A terminal goes on after Ctrl-D, so the end is asked for only once.
        while !self.ended {
            match self.input.read(bytes) {
                Ok(0) => self.ended = true,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => return result,
            }
        }
        Ok(0)
    }

    fn read_first(&mut self, text: &mut [u8]) -> io::Result<usize> {
        let mut length = 0;
        let marks = [UTF8_MARK, LITTLE_ENDIAN_MARK, BIG_ENDIAN_MARK];
        while !self.ended && marks.iter().any(|mark| mark.len() > length && mark.starts_with(&text[..length])) {
            length += self.read_bytes(&mut text[length..])?;
        }
        let start = &text[..length];
        if let Some(rest) = start.strip_prefix(LITTLE_ENDIAN_MARK).or(start.strip_prefix(BIG_ENDIAN_MARK)) {
            self.encoding = Encoding::Utf16 { big_endian: start.starts_with(BIG_ENDIAN_MARK) };
            self.pending = rest.to_vec();
            return Ok(0);
        }
        self.encoding = Encoding::Utf8;
        if start.starts_with(UTF8_MARK) {
            text.copy_within(UTF8_MARK.len()..length, 0);
            length -= UTF8_MARK.len();
        }
        Ok(length)
    }

    /// Converts what is pending, or else reads more and returns nothing yet.
    fn read_utf16(&mut self, text: &mut [u8], big_endian: bool) -> io::Result<usize> {
        let unit = |pair: &[u8; 2]| if big_endian { u16::from_be_bytes(*pair) } else { u16::from_le_bytes(*pair) };
        let mut pairs = self.pending.as_chunks().0;
        if !self.ended && pairs.last().is_some_and(|last| (0xD800..0xDC00).contains(&unit(last))) {
            pairs = &pairs[..pairs.len() - 1];
        }
        let (mut used, mut length) = (0, 0);
        for character in char::decode_utf16(pairs.iter().map(unit)) {
            if text.len() - length < 4 {
                break;
            }
            text[length] = BROKEN;
            length += character.as_ref().map_or(1, |character| character.encode_utf8(&mut text[length..]).len());
            used += 2 * character.map_or(1, char::len_utf16);
        }
        self.pending.drain(..used);
        if length == 0 && !self.ended {
            let fresh = self.read_bytes(text)?;
            self.pending.extend_from_slice(&text[..fresh]);
        } else if length == 0 && self.pending.pop().is_some() {
            (text[0], length) = (BROKEN, 1);
        }
        Ok(length)
    }
}

/// A whole file as UTF-8, with whatever is broken in it left for the caller to find.
pub fn decode_bytes(bytes: &[u8]) -> Vec<u8> {
    let mut decoder = Decoder::new(bytes);
    let (mut text, mut piece) = (Vec::with_capacity(bytes.len()), [0; 1024]);
    while let Ok(length @ 1..) = decoder.read(&mut piece) {
        text.extend_from_slice(&piece[..length]);
    }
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
