//! Lists the explanations of diagnostic codes, so that adding a file is all it takes to add one, and sets how the
//! command is linked.

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

const FOLDER: &str = "src/diagnostics/explanations";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={FOLDER}");
    // Relocating the compiler's tables, and loading the unwinder's library, would each add a tenth to a tiny run.
    if env::var("TARGET")? == "x86_64-unknown-linux-gnu" {
        for argument in ["-no-pie", "-Wl,--whole-archive", "-lgcc_eh", "-Wl,--no-whole-archive"] {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
        // A file that was written through a mapping lies in the page cache in small pages, and starts a sixth slower.
        let plain_writes = "-Wl,--no-mmap-output-file";
        if linker_accepts(plain_writes)? {
            println!("cargo::rustc-link-arg-bins={plain_writes}");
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

fn linker_accepts(argument: &str) -> Result<bool, Box<dyn Error>> {
    let folder = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(folder.join("probe.rs"), "fn main() {}")?;
    let mut rustc = Command::new(env::var("RUSTC")?);
    rustc.arg(folder.join("probe.rs")).arg("--out-dir").arg(&folder).args(["--target", &env::var("TARGET")?]);
    rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS")?.split('\x1f').filter(|flag| !flag.is_empty()));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    Ok(rustc.arg(format!("-Clink-arg={argument}")).output()?.status.success())
}
