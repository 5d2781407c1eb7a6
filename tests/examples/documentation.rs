//! Each `grid` block of the documentation compiles, and prints the `output` block after it, if there is one.

use std::path::{Path, PathBuf};

use crate::example::{Example, check_all, files, read};

/// These pages are generated from examples that are tested where they are defined.
const GENERATED: [&str; 2] = ["errors.md", "builtins.md"];

fn examples_in(path: &Path) -> Vec<Example> {
    let text = read(path);
    let mut examples = Vec::<Example>::new();
    let mut lines = text.lines().enumerate();
    while let Some((index, line)) = lines.next() {
        let Some(language) = line.strip_prefix("```") else { continue };
        let block = lines.by_ref().map(|(_, line)| line).take_while(|line| *line != "```");
        let block = block.flat_map(|line| [line, "\n"]).collect();
        let name = format!("{}:{}", path.display(), index + 1);
        match (language, examples.last_mut()) {
            ("grid", _) => examples.push(Example {
                name,
                program: block,
                is_only_compiled: true,
                teaches: true,
                ..Example::default()
            }),
            ("input", Some(example)) if example.is_only_compiled => example.input = block,
            ("output", Some(example)) if example.is_only_compiled => {
                (example.output, example.is_only_compiled) = (block, false)
            }
            ("input" | "output", _) => panic!("{name}: this block follows no program"),
            _ => {}
        }
    }
    examples
}

#[test]
fn every_example_prints_what_the_page_says() {
    let pages = files("docs", "md").into_iter().filter(|page| !GENERATED.iter().any(|name| page.ends_with(name)));
    let readme = files(".", "md").into_iter().filter(|page: &PathBuf| page.ends_with("README.md"));
    check_all(pages.chain(readme).flat_map(|page| examples_in(&page)));
}
