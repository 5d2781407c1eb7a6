//! Every code is explained, every example does what its explanation says, and the index is made of the same text.

use std::collections::BTreeSet;
use std::path::Path;
use std::{env, fs};

use crate::support::{files, gridlang, project};

fn explanations() -> impl Iterator<Item = (String, String)> {
    let named =
        |(path, text): (std::path::PathBuf, String)| (path.file_stem().unwrap().to_str().unwrap().to_owned(), text);
    files("src/diagnostics/explanations", "md").into_iter().map(named)
}

/// The bytes that a fence stands for.
fn expand(fence: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (index, part) in fence.split(['«', '»']).enumerate() {
        match (index % 2, part.split_once(" × "), part.strip_prefix("byte ")) {
            (1, Some((count, text)), _) => bytes.extend(text.repeat(count.parse().unwrap()).bytes()),
            (1, _, Some(hexadecimal)) => bytes.push(u8::from_str_radix(hexadecimal, 16).unwrap()),
            _ => bytes.extend(part.bytes()),
        }
    }
    bytes
}

#[test]
fn wrong_examples_give_their_code_and_right_ones_run() {
    let folder = tempfile::tempdir().unwrap();
    for (code, text) in explanations() {
        let fences: Vec<(&str, &str)> =
            text.split("```").skip(1).step_by(2).map(|fence| fence.split_once('\n').unwrap()).collect();
        let mut verdicts = Vec::new();
        for (index, (mark, program)) in fences.iter().enumerate().filter(|(_, (mark, _))| mark.starts_with("grid ")) {
            let input =
                fences[index..].iter().chain(&fences).find(|(mark, _)| *mark == "input").map_or("", |(_, input)| input);
            fs::write(folder.path().join("example.grid"), expand(program)).unwrap();
            let words: Vec<&str> = mark.split(' ').collect();
            // A program that a lint objects to may never end.
            let command =
                if code.starts_with("W05") && code != "W0512" && words[1] == "wrong" { "check" } else { "run" };
            let ran = gridlang(folder.path(), &[&[command, "example.grid"], &words[2..]].concat(), &expand(input));
            if words[1] == "wrong" {
                assert!(ran.stderr.contains(&format!("[{code}]")), "{code}: {}", ran.stderr);
            } else {
                assert_eq!((ran.status, ran.stderr.as_str()), (0, ""), "{code}");
            }
            verdicts.push(words[1]);
        }
        assert!(fences.is_empty() || verdicts == ["wrong", "right"], "{code} needs a wrong and a right example");
    }
}

#[test]
fn the_codes_in_the_source_are_those_explained() {
    let is_code = |word: &&str| {
        word.len() == 5 && word.starts_with(['E', 'W']) && word[1..].bytes().all(|byte| byte.is_ascii_digit())
    };
    let sources = files("src", "rs");
    let used: BTreeSet<String> =
        sources.iter().flat_map(|(_, text)| text.split('"').filter(is_code)).map(str::to_owned).collect();
    let explained: BTreeSet<String> = explanations().map(|(code, _)| code).collect();
    let odd: Vec<_> = used.symmetric_difference(&explained).collect();
    assert!(
        odd.is_empty(),
        "each code needs its file in src/diagnostics/explanations, and each file its code: {odd:?}"
    );
}

#[test]
fn the_index_is_fresh() {
    let mut page = "# Errors and warnings\n\n\
        <!-- Generated from src/diagnostics/explanations by `UPDATE_DOCS=1 cargo test`. -->\n\n\
        `gridlang explain CODE` shows an entry in the terminal. In the examples, `«300 × text»` stands for the text 300 times.\n\n\
        | codes | about | exit status |\n| --- | --- | --- |\n\
        | E01xx | syntax, and the limits on a program's size | 1 |\n| E02xx | names | 1 |\n| E03xx | types | 1 |\n\
        | E04xx | the grid and its searches | 1 |\n| W05xx | programs that probably do not mean what they say | 0 |\n\
        | E06xx | the input | 3 |\n| E07xx | faults | 4 |\n| E08xx | limits of a run | 4 |\n\n\
        A file that cannot be read or written gives status 2.\n\n\
        A comment such as `# allow(W0501)` silences a W05xx warning on its line. On a line of its own it covers the next\n\
        statement, and at the top of a program, above a blank line, the whole program.\n"
        .to_owned();
    let mut entries: Vec<_> = explanations().collect();
    entries.sort_by_key(|(code, _)| (code[1..3].to_owned(), code.clone()));
    for (code, text) in entries {
        page += &format!("\n## {code}: ");
        for line in text.trim_start_matches("# ").lines() {
            page += match line {
                "```input" => "with the input:\n\n```text",
                _ if line.starts_with("```grid") => "```text",
                _ => line,
            };
            page.push('\n');
        }
    }
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(project("docs/errors.md"), &page).unwrap();
    }
    assert!(
        fs::read_to_string(project("docs/errors.md")).unwrap() == page,
        "docs/errors.md is stale: run `UPDATE_DOCS=1 cargo test`"
    );
}

#[test]
fn the_command_explains_codes_keywords_and_built_ins() {
    let explain = |topics: &[&str]| gridlang(Path::new("."), &[&["explain"], topics].concat(), b"");
    let text = explain(&["E0203"]).stdout;
    assert!(text.starts_with("E0203: The name is already declared\n") && text.contains("\n    n = n + 1\n"), "{text}");
    assert_eq!([explain(&["e203"]).stdout, explain(&["0203"]).stdout], [text.as_str(); 2]);
    let index = explain(&[]).stdout;
    assert_eq!(index.lines().filter(|line| line.starts_with(['E', 'W'])).count(), explanations().count());
    assert!(index.contains("\nwrapping "));
    assert_eq!(explain(&["torus"]).stdout, explain(&["wrapping"]).stdout);
    assert!(explain(&["Gravity"]).stdout.contains("slide start by down"));
    assert!(explain(&["peek"]).stdout.starts_with("peek(X, dr, dc) or peek(X, d)\n"));
    assert!(explain(&["flood"]).stdout.contains("`flood open from border`"));
    assert!(["`neighbors 8`", "neighbors(X"].iter().all(|form| explain(&["neighbors"]).stdout.contains(form)));
    assert!(explain(&["erdoe"]).stderr.contains("did you mean `erode`?"));
    let unknown = explain(&["E9999"]);
    assert_eq!((unknown.status, unknown.stdout.as_str()), (2, ""));
}
