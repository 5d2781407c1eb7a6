//! Lists the explanations of diagnostic codes, so that adding a file is all it takes to add one, and sets how the
//! command is linked.

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

const FOLDER: &str = "src/diagnostics/explanations";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={FOLDER}");
    // Relocating the compiler's tables, and loading the unwinder's library, would each add a tenth to a tiny run.
    if env::var("TARGET")? == "x86_64-unknown-linux-gnu" {
        for argument in ["-no-pie", "-Wl,--whole-archive", "-lgcc_eh", "-Wl,--no-whole-archive"] {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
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
