//! Replays the command lines recorded from release 1.0's binary. `docs/testing.md` describes a recording.

use std::fs;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

use serde_json::Value;

const RELEASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/release/1.0");

fn texts(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().map(|text| text.as_str().unwrap())
}

fn files(object: &Value) -> impl Iterator<Item = (&String, &str)> {
    object.as_object().into_iter().flatten().map(|(name, text)| (name, text.as_str().unwrap()))
}

/// How the command now differs from its recording, if it does.
fn replay(recording: &Value) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files(&recording["files"]) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(recording["input"].as_str().unwrap_or_default().as_bytes()).unwrap();
    input.rewind().unwrap();

    let mut command = Command::new(env!("CARGO_BIN_EXE_gridlang"));
    for argument in texts(&recording["arguments"]) {
        if argument.starts_with("programs/") {
            command.arg(Path::new(RELEASE).join(argument));
        } else {
            command.arg(argument);
        }
    }
    let ended = command.current_dir(&folder).env("NO_COLOR", "1").stdin(input).output().unwrap();
    let output = String::from_utf8_lossy(&ended.stdout);
    let errors = String::from_utf8_lossy(&ended.stderr);

    if ended.status.code().map(i64::from) != recording["status"].as_i64() {
        return Err(format!("it ended with {} instead of {}:\n{errors}", ended.status, recording["status"]));
    }
    if let Some(code) = recording["code"].as_str()
        && !errors.contains(code)
    {
        return Err(format!("it did not report {code}:\n{errors}"));
    }
    if let Some(expected) = recording["output"].as_str()
        && output != expected
    {
        return Err(format!("it printed\n{output}\ninstead of\n{expected}"));
    }
    if let Some(missing) = texts(&recording["holds"]).find(|text| !output.contains(text)) {
        return Err(format!("it did not print {missing:?}:\n{output}"));
    }
    for (name, expected) in files(&recording["written"]) {
        let found = fs::read_to_string(folder.path().join(name)).map_err(|error| format!("{name}: {error}"))?;
        if found != expected {
            return Err(format!("{name} holds\n{found}\ninstead of\n{expected}"));
        }
    }
    Ok(())
}

/// The count guards against a recording being dropped to make a test pass.
fn replay_all(file: &str, count: usize) {
    let text = fs::read_to_string(Path::new(RELEASE).join(file)).unwrap();
    assert_eq!(text.lines().count(), count);
    let mut failures = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let recording: Value = serde_json::from_str(line).unwrap();
        if let Err(difference) = replay(&recording) {
            failures.push(format!("{file}:{number}: {}\n{difference}", recording["arguments"]));
        }
    }
    assert!(failures.is_empty(), "{} differ from release 1.0:\n\n{}", failures.len(), failures.join("\n\n"));
}

#[test]
fn programs_give_the_same_answers() {
    replay_all("run.jsonl", 141);
}

#[test]
fn the_language_means_the_same() {
    replay_all("language.jsonl", 199);
}

#[test]
fn gen_draws_the_same_inputs() {
    replay_all("gen.jsonl", 221);
}

#[test]
fn fmt_gives_the_same_layout() {
    replay_all("fmt.jsonl", 94);
}

#[test]
#[cfg(unix)]
fn commands_end_the_same_way() {
    replay_all("commands.jsonl", 80);
}
