//! What newcomers write, and whether what they are told leads to a right program.

use std::fs;

use gridlang::{Diagnostic, Program};

use crate::support::project;

fn diagnostics(program: &str) -> Vec<Diagnostic> {
    Program::compile(program).map_or_else(|errors| errors, |program| program.warnings().to_vec())
}

#[test]
fn each_recorded_mistake_is_told_its_idiom() {
    for line in fs::read_to_string(project("tests/front/mistakes.jsonl")).unwrap().lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let program = case["program"].as_str().unwrap();
        let says = regex_lite::Regex::new(case["says"].as_str().unwrap()).unwrap();
        let told: Vec<String> =
            diagnostics(program).iter().map(|found| format!("{} {}", found.message(), found.help().unwrap())).collect();
        assert!(told.len() <= 3 && told.iter().any(|text| says.is_match(text)), "{program}{told:#?}");
    }
}

/// The snapshot holds what each line of `guesses.txt` is told. Every topic that it points to must be explained.
#[test]
fn each_guess_is_answered() {
    let mut before = "";
    let mut answers = String::new();
    let mut topics = std::collections::BTreeSet::new();
    let guesses = fs::read_to_string(project("tests/front/guesses.txt")).unwrap();
    for guess in guesses.lines().filter(|line| !line.starts_with('#')) {
        if let Some(start) = guess.strip_prefix('>') {
            before = start.trim_start();
            continue;
        }
        let mut told = diagnostics(&format!("{before}{guess}\n").replace('⏎', "\n"));
        told.retain(|found| found.code() != "W0506");
        assert!((1..=3).contains(&told.len()), "{guess}: {told:#?}");
        answers += &format!("{guess}\n");
        for found in told {
            let (help, topic) = found.help().unwrap().split_once("\nsee `gridlang explain ").unwrap();
            answers += &format!("  {}: {}\n", found.code(), help.replace('\n', "\n         "));
            topics.insert(topic.strip_suffix('`').unwrap().to_owned());
        }
    }
    for topic in topics {
        assert_eq!(crate::support::gridlang(&project("."), &["explain", &topic], b"").status, 0, "{topic}");
    }
    insta::with_settings!({ snapshot_path => ".", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("guesses", answers);
    });
}
