//! Lists the explanations of diagnostic codes, so that adding a file is all it takes to add one.

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

const FOLDER: &str = "src/diagnostics/explanations";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={FOLDER}");
    let mut names = Vec::new();
    for entry in fs::read_dir(FOLDER)? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.sort();
    let mut entries = String::new();
    for code in names.iter().filter_map(|name| name.strip_suffix(".md")) {
        writeln!(entries, r#"("{code}", include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/{FOLDER}/{code}.md"))),"#)?;
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("explanations.rs"), format!("&[{entries}]"))?)
}
