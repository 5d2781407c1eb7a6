//! Frames as one HTML page that needs nothing else.

use std::io::{self, Write};

use base64::display::Base64Display;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::palette::{Paint, Theme, faces, ink_on};
use super::recording::{Frame, Recording};
use crate::grid::Format;

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
/// They share one scope, and each may use those before it.
const SCRIPT: &str =
    concat!(include_str!("recording.js"), include_str!("flat.js"), include_str!("volume.js"), include_str!("page.js"),);

/// The page opens at the given frame and slice. Without a theme, it follows the reader's system.
pub fn write(
    recording: &Recording,
    frame: Option<usize>,
    slice: Option<usize>,
    theme: Option<Theme>,
    output: &mut dyn Write,
) -> io::Result<()> {
    let kinds = recording.kinds.iter().map(|kind| {
        // As texts, since JavaScript's numbers cannot hold every value.
        let ranges: Vec<_> = kind.values.iter().map(|range| [range.start(), range.end()].map(i64::to_string)).collect();
        json!({ "name": kind.name, "ranges": ranges })
    });
    let data = json!({
        "name": recording.name,
        "lines": recording.lines,
        "notes": recording.notes,
        "hasCharacters": recording.format == Format::Chars,
        "kinds": kinds.collect::<Value>(),
        "paints": { "ground": recording.ground.0, "vanished": Paint::VANISHED.0, "route": Paint::FRONT.0 },
        "themes": { "light": colors(Theme::Light), "dark": colors(Theme::Dark) },
        "mostCells": recording.most_cells(),
        "start": { "frame": frame, "slice": slice, "theme": theme.map(|theme| ["light", "dark"][theme as usize]) },
    });
    let page = PAGE.replacen("/* style */", STYLE, 1).replacen("/* script */", SCRIPT, 1);
    let (head, tail) = page.split_once("/* data */").expect("the page has a place for its data");

    // The two large members go out a piece at a time, since as one value they would take many times the memory.
    let differences = recording.differences.iter().flatten().map(Vec::as_slice).collect::<Vec<_>>().concat();
    let differences = miniz_oxide::deflate::compress_to_vec_zlib(&differences, 4);
    write!(output, r#"{head}{{"differences":"{}","frames":["#, Base64Display::new(&differences, &STANDARD))?;
    for (index, frame) in recording.frames.iter().zip(&recording.differences).enumerate() {
        write!(output, "{}{}", if index == 0 { "" } else { "," }, embedded(&describe(frame)))?;
    }
    let other_members = &embedded(&data)["{".len()..];
    write!(output, "],{other_members}{tail}")
}

/// With no `<` in it, nothing that a user wrote can end the element. The scripts put it on the page only as text.
fn embedded(data: &Value) -> String {
    data.to_string().replace('<', "\\u003c")
}

fn colors(theme: Theme) -> Value {
    let colors = Paint::all().map(|paint| paint.color(theme));
    colors.map(|color| json!({ "fill": color, "ink": ink_on(color), "faces": faces(color) })).collect()
}

fn describe((frame, differences): (&Frame, &[Vec<u8>; 3])) -> Value {
    let keys = frame
        .legend
        .iter()
        .map(|key| json!({ "label": key.label, "paints": key.paints.iter().map(|paint| paint.0).collect::<Value>() }));
    json!({
        "sizes": frame.board.sizes,
        "origin": frame.board.origin,
        "shown": frame.board.shown,
        "strides": frame.board.strides,
        "isVolume": frame.board.is_volume(),
        "line": frame.line,
        "title": frame.title,
        "detail": frame.detail,
        "context": frame.context,
        "legend": keys.collect::<Value>(),
        "regions": frame.regions,
        "numberName": frame.number_name,
        "route": frame.route,
        "printed": frame.printed,
        "milliseconds": frame.milliseconds,
        "lengths": differences.each_ref().map(Vec::len),
    })
}
