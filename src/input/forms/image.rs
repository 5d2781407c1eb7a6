//! A picture, as the grey level of each pixel.

use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};

use image::error::{ImageError, LimitErrorKind};
use image::{ImageDecoder, ImageFormat, ImageReader, Limits};

use super::sheet::Sheet;
use crate::budget::{self, Budget, Buffer, Claim, Exhausted};
use crate::diagnostics::{Diagnostic, FileProblem};
use crate::grid::{Contents, Shape};
use crate::input::GridRequest;
use crate::input::text::Text;

/// The weights of red, green and blue in a grey level, in thousandths, by ITU-R BT.601.
const WEIGHTS: [u64; 3] = [299, 587, 114];
/// The least that a decoder may allocate for itself, however little the run has left.
const DECODER_BYTES: usize = 1 << 20;

/// A file that stops giving bytes when the run must stop, which is the only way to interrupt a decoder.
struct Metered<'a>(Cursor<&'a [u8]>);

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        budget::spend(usize::MAX).map_err(|_| io::ErrorKind::TimedOut)?;
        self.0.read(buffer)
    }
}

impl Seek for Metered<'_> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.0.seek(position)
    }
}

pub fn read_image(text: &mut Text<'_>, request: &GridRequest<'_>) -> Result<(Shape, Contents), Box<Diagnostic>> {
    text.look_ahead(|text| text.has_bytes(usize::MAX))?;
    let file = text.ahead();
    let refuse = |problem| request.reading().refuse_file(problem, None);
    if file.is_empty() {
        return Err(refuse(FileProblem::Empty));
    }
    let format = match image::guess_format(file) {
        Ok(format @ (ImageFormat::Png | ImageFormat::Gif | ImageFormat::Bmp | ImageFormat::Pnm)) => format,
        other => return Err(refuse(FileProblem::NotPicture(other.ok().map(|format| format.extensions_str()[0])))),
    };
    let room = Budget::current().bytes.max(DECODER_BYTES);
    let broken = |error: ImageError| match (budget::spend(usize::MAX), error) {
        (Err(exhausted), _) => exhausted.into(),
        (_, ImageError::Limits(limit)) if limit.kind() == LimitErrorKind::InsufficientMemory => {
            Exhausted::Memory(room).into()
        }
        (_, error) => refuse(FileProblem::BrokenPicture(error.to_string())),
    };
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(room as u64);
    let mut reader = ImageReader::with_format(BufReader::new(Metered(Cursor::new(file))), format);
    reader.limits(limits);
    let decoder = reader.into_decoder().map_err(broken)?;

    let (width, height) = decoder.dimensions();
    let shape = request.shape_of_file(&[height as usize, width as usize])?;
    let color = decoder.color_type();
    let mut pixels = Buffer::<u8>::zeroed(usize::try_from(decoder.total_bytes()).unwrap_or(usize::MAX))?;
    let mut sheet = Sheet::new(request, &shape, request.palette.map_or(0, |palette| palette.0[0]))?;
    // The decoder may hold a frame of its own, which it then copies into place.
    let mut frame = Claim::default();
    if format == ImageFormat::Gif {
        frame.add(pixels.len())?;
    }
    decoder.read_image(&mut pixels).map_err(broken)?;
    for (cell, pixel) in shape.all_cells().zip(pixels.chunks_exact(color.bytes_per_pixel().into())) {
        sheet.set(cell, grey_level(pixel, color.channel_count().into()))?;
    }
    let contents = sheet.finish();
    Ok((shape, contents))
}

/// From 0 to 255, as the pixel looks on white. Its channels have one or two bytes.
#[inline]
fn grey_level(pixel: &[u8], channels: usize) -> i64 {
    const FULL: u64 = u16::MAX as u64;
    let channel = |index: usize| {
        if pixel.len() == channels {
            u64::from(pixel[index]) * 257
        } else {
            u16::from_ne_bytes([pixel[2 * index], pixel[2 * index + 1]]).into()
        }
    };
    let thousandths =
        if channels < 3 { 1000 * channel(0) } else { (0..3).map(|index| WEIGHTS[index] * channel(index)).sum() };
    let opacity = if channels.is_multiple_of(2) { channel(channels - 1) } else { FULL };
    let on_white = thousandths * opacity + 1000 * FULL * (FULL - opacity);
    let unit = 1000 * FULL * 257;
    ((on_white + unit / 2) / unit) as i64
}
