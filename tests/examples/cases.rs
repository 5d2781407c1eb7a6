//! The files under `tests/cases`, whose format `docs/testing.md` describes.

use gridlang::Category;

use crate::example::{Ending, Example, check_all, files, read};

fn parse(file: &str, case: &str) -> Example {
    let (title, rest) = case.split_once('\n').expect("a title line");
    let mut example = Example { name: format!("{file}: {title}"), ..Example::default() };
    let mut section = &mut example.program;
    for line in rest.lines() {
        match line.strip_prefix("--- ") {
            None => *section += &format!("{line}\n"),
            Some("input") => section = &mut example.input,
            Some("output") => section = &mut example.output,
            Some("warning") => example.ending = Ending::Warning,
            Some("fault") => example.ending = Ending::Error(Category::Run),
            Some("input error") => example.ending = Ending::Error(Category::Input),
            Some("program error") => example.ending = Ending::Error(Category::Program),
            Some(other) => panic!("{file}: unknown section {other}"),
        }
    }
    example
}

#[test]
fn every_case_ends_as_it_says() {
    check_all(files("tests/cases", "txt").into_iter().flat_map(|path| {
        let text = format!("\n{}", read(&path));
        text.split("\n=== ").skip(1).map(|case| parse(&path.display().to_string(), case)).collect::<Vec<_>>()
    }));
}
