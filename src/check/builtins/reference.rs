//! The documentation of the built-ins, for a terminal and as the page `docs/builtins.md`.

use super::Builtin;
use super::table::{EXAMPLE_GRID, EXAMPLE_INPUT};

use crate::explain::shown_run;

impl Builtin {
    /// The example as a whole program, with its input.
    fn example_run(&self) -> (String, &'static str) {
        if self.example.starts_with("grid ") {
            (self.example.to_owned(), "")
        } else {
            (format!("{EXAMPLE_GRID}{}", self.example), EXAMPLE_INPUT)
        }
    }

    pub fn plain(&self) -> String {
        let (program, input) = self.example_run();
        format!("{}\n\n{}\n{}", self.signature, self.description, shown_run(&program, input, self.output))
    }
}

#[cfg(test)]
mod tests {
    use std::{env, fs};

    use super::{EXAMPLE_GRID, EXAMPLE_INPUT};
    use crate::check::builtins::BUILTINS;
    use crate::{Options, Program};

    /// The page's headings, each with the first built-in under it.
    const SECTIONS: [(&str, &str); 7] = [
        ("Cells and coordinates", "value"),
        ("Points", "up"),
        ("Looking around", "neighbors"),
        ("Neighbourhoods", "orthogonal"),
        ("Counts and totals", "count"),
        ("Regions and pictures", "first"),
        ("Lists, texts and constants", "values"),
    ];

    #[test]
    fn each_example_prints_its_output() {
        for builtin in BUILTINS {
            assert!(builtin.example.contains(builtin.name), "the example of `{}` does not use it", builtin.name);
            let (text, input) = builtin.example_run();
            let mut output = Vec::new();
            Program::compile(&text).unwrap().run(input.as_bytes(), &mut output, &Options::default()).unwrap();
            assert_eq!(String::from_utf8(output).unwrap(), format!("{}\n", builtin.output), "{text}");
        }
    }

    #[test]
    fn the_page_is_fresh() {
        let mut page = format!(
            "# Built-ins\n\n<!-- Generated from src/check/builtins/table.rs by `UPDATE_DOCS=1 cargo test`. -->\n\n\
             `R` is a region, `F` a field, `X` either, `L` a list, `p`, `q` and `d` points, and `N` a neighbourhood. A program's own names hide these.\n\
             `gridlang explain NAME` shows an entry in the terminal. An example without a `grid` statement follows\n`{}`, with this input:\n\n\
             ```text\n{EXAMPLE_INPUT}```\n",
            EXAMPLE_GRID.trim_end()
        );
        for builtin in BUILTINS {
            if let Some((heading, _)) = SECTIONS.iter().find(|&&(_, first)| first == builtin.name) {
                page +=
                    &format!("\n## {heading}\n\n| name | meaning | example | prints |\n| --- | --- | --- | --- |\n");
            }
            let code = |text: &str| {
                let text = text.replace('|', "\\|");
                text.lines()
                    .map(|line| if line.is_empty() { String::new() } else { format!("`{line}`") })
                    .collect::<Vec<_>>()
                    .join("<br>")
            };
            let signature = code(&builtin.signature.replace(" or ", "\n"));
            page += &format!(
                "| {signature} | {} | {} | {} |\n",
                builtin.description,
                code(builtin.example),
                code(builtin.output)
            );
        }
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/builtins.md");
        if env::var_os("UPDATE_DOCS").is_some() {
            fs::write(path, &page).unwrap();
        }
        assert!(fs::read_to_string(path).unwrap() == page, "docs/builtins.md is stale: run `UPDATE_DOCS=1 cargo test`");
    }
}
