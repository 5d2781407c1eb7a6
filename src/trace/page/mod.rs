//! Frames as one HTML page that needs nothing else.

use std::io::{self, Write};

use base64::display::Base64Display;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::palette::{Paint, Range, Theme, faces, ink_on};
use super::recording::{Coloring, Frame, Recording};
use crate::grid::Format;

const PAGE: &str = include_str!("page.html");
const MARKUP: &str = include_str!("viewer.html");
const STYLE: &str = concat!(include_str!("theme.css"), include_str!("viewer.css"), include_str!("page.css"));
/// Each imports only from those before it, a line at a time, and no two declare the same name. So without those lines
/// they are one module.
const MODULES: [&str; 13] = [
    include_str!("elements.js"),
    include_str!("theme.js"),
    include_str!("recording.js"),
    include_str!("camera.js"),
    include_str!("flat.js"),
    include_str!("rays.js"),
    include_str!("volume.js"),
    include_str!("gestures.js"),
    include_str!("stage.js"),
    include_str!("captions.js"),
    include_str!("listing.js"),
    include_str!("viewer.js"),
    include_str!("page.js"),
];

/// The page opens at the given frame and slice. Without a theme, it follows the reader's system.
pub fn write(
    recording: &Recording,
    frame: Option<usize>,
    slice: Option<usize>,
    theme: Option<Theme>,
    output: &mut dyn Write,
) -> io::Result<()> {
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    let page = PAGE.replacen("/* style */", STYLE, 1).replacen("<!-- viewer -->", MARKUP, 1);
    let page = page.replacen("/* script */", &script, 1);
    let (head, tail) = page.split_once("/* data */").expect("the page has a place for its data");
    let start =
        json!({ "frame": frame, "slice": slice, "theme": theme.map(|theme| ["light", "dark"][theme as usize]) });
    output.write_all(head.as_bytes())?;
    write_data(recording, &start, output)?;
    output.write_all(tail.as_bytes())
}

/// The JSON that `recording.js` describes.
pub fn write_data(recording: &Recording, start: &Value, output: &mut dyn Write) -> io::Result<()> {
    let failure = recording.failure.as_ref().map(|failure| {
        json!({
            "title": failure.title,
            "report": failure.report,
            "case": failure.case,
            "line": failure.line,
            "frame": failure.frame,
            "cell": failure.cell,
        })
    });
    let data = json!({
        "name": recording.name,
        "lines": recording.lines,
        "notes": recording.notes,
        "failure": failure,
        "coloring": describe_coloring(&recording.coloring),
        "mostCells": recording.most_cells(),
        "start": start,
    });

    // The two large members go out a piece at a time, since as one value they would take many times the memory.
    let differences = recording.differences.iter().flatten().map(Vec::as_slice).collect::<Vec<_>>().concat();
    let differences = miniz_oxide::deflate::compress_to_vec_zlib(&differences, 4);
    write!(output, r#"{{"differences":"{}","frames":["#, Base64Display::new(&differences, &STANDARD))?;
    for (index, frame) in recording.frames.iter().zip(&recording.differences).enumerate() {
        write!(output, "{}{}", if index == 0 { "" } else { "," }, embedded(&describe(frame)))?;
    }
    let other_members = &embedded(&data)["{".len()..];
    write!(output, "],{other_members}")
}

pub fn describe_coloring(coloring: &Coloring) -> Value {
    let kinds = coloring.kinds.iter().map(|(kind, paint)| {
        // As texts, since JavaScript's numbers cannot hold every value.
        let ranges: Vec<_> = kind.values.iter().map(|range| [range.start(), range.end()].map(i64::to_string)).collect();
        json!({ "name": kind.name, "ranges": ranges, "paint": paint.0 })
    });
    let run = |range: Range| json!({ "first": range.first, "count": range.count });
    json!({
        "hasCharacters": coloring.format == Format::Chars,
        "isAxial": coloring.is_axial,
        "kinds": kinds.collect::<Value>(),
        "ground": coloring.ground.0,
        "wall": Paint::WALL.0,
        "vanished": Paint::VANISHED.0,
        "route": Paint::FRONT.0,
        "levels": run(Paint::LEVELS),
        "others": run(Paint::COMPONENTS),
        "themes": { "light": colors(Theme::Light), "dark": colors(Theme::Dark) },
    })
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
        "isCutAway": frame.is_cut_away,
        "line": frame.line,
        "title": frame.title,
        "detail": frame.detail,
        "context": frame.context,
        "legend": keys.collect::<Value>(),
        "regions": frame.regions,
        "numberName": frame.number_name,
        "front": frame.front.map(|front| front.to_string()),
        "case": frame.case,
        "route": frame.route,
        "printed": frame.printed,
        "milliseconds": frame.milliseconds,
        "lengths": differences.each_ref().map(Vec::len),
    })
}
