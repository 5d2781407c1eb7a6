//! What people mean, by the words that they try for it: one table for messages, `explain`, completion and the cookbook.

use std::sync::LazyLock;

/// The statement before each example that describes no input of its own, and its input.
const MAZE: &str = "grid ? by ? { wall: '#', open: '.', start: 'S', goal: 'E' }\n";
const MAZE_INPUT: &str = "S.#.\n.#.E\n....\n";

pub static INTENTS: LazyLock<Vec<Intent>> =
    LazyLock::new(|| include_str!("table.md").split("\n## ").skip(1).map(Intent::parse).collect());

pub struct Intent {
    /// What `gridlang explain` knows it by.
    pub topic: &'static str,
    pub title: &'static str,
    /// What people try for it, in lower case.
    pub words: Vec<&'static str>,
    pub advice: &'static str,
    pub example: &'static str,
    input: &'static str,
    output: &'static str,
    pub rewrites: Vec<Rewrite>,
}

/// A way that people write an intent, and gridlang's way.
pub struct Rewrite {
    pub scope: Scope,
    pub pattern: Vec<&'static str>,
    pub replacement: &'static str,
    pub remark: Option<&'static str>,
}

/// Where a rewrite applies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Anywhere,
    /// In the line that declares `$name`, where a later use finds it of the wrong type.
    Declaration,
    /// For a grid of characters.
    Characters,
    /// Where it leaves nothing else to mend.
    Alone,
}

/// The intent that a word is tried for, or else that a part of it such as `shortest` in `shortest_walk` is.
pub fn find(word: &str) -> Option<&'static Intent> {
    let word = word.to_lowercase();
    let exact = |word: &str| {
        let by_topic = INTENTS.iter().find(|intent| intent.topic == word);
        by_topic.or_else(|| INTENTS.iter().find(|intent| intent.words.contains(&word)))
    };
    exact(&word).or_else(|| word.split('_').filter(|part| part.len() > 1).find_map(exact))
}

impl Intent {
    fn parse(section: &'static str) -> Self {
        let mut paragraphs = section.split("\n\n");
        let mut paragraph = || paragraphs.next().unwrap_or_default();
        let (topic, title) = paragraph().split_once(": ").unwrap_or_default();
        let words = paragraph().split(' ').skip(1).collect();
        let advice = paragraph();
        let fence = |mark: &str| {
            let mut fences = section.split("```").skip(1).step_by(2);
            fences.find_map(|fence| fence.strip_prefix(mark)?.strip_prefix('\n')).unwrap_or_default()
        };
        let rewrites = fence("rewrites").lines().map(Rewrite::parse).collect();
        Self {
            topic,
            title,
            words,
            advice,
            example: fence("grid"),
            input: fence("input"),
            output: fence("output"),
            rewrites,
        }
    }

    /// The example as a whole program, with its input.
    fn example_run(&self) -> (String, &'static str) {
        if self.example.starts_with("grid ") || !self.input.is_empty() {
            return (self.example.to_owned(), self.input);
        }
        (format!("{MAZE}{}", self.example), MAZE_INPUT)
    }

    /// The text for a terminal.
    pub fn plain(&self) -> String {
        let (program, input) = self.example_run();
        format!("{}\n\n{}\n{}", self.title, self.advice, crate::explain::shown_run(&program, input, self.output))
    }
}

impl Rewrite {
    fn parse(line: &'static str) -> Self {
        let prefixes =
            [("declaration: ", Scope::Declaration), ("chars: ", Scope::Characters), ("alone: ", Scope::Alone)];
        let scoped = prefixes.into_iter().find_map(|(prefix, scope)| Some((line.strip_prefix(prefix)?, scope)));
        let (line, scope) = scoped.unwrap_or((line, Scope::Anywhere));
        let mut parts = line.split(" ==> ");
        let pattern = parts.next().unwrap_or_default().split(' ').collect();
        Self { scope, pattern, replacement: parts.next().unwrap_or_default(), remark: parts.next() }
    }
}

#[cfg(test)]
mod tests {
    use std::{env, fs};

    use super::{INTENTS, find};
    use crate::{Options, Program};

    #[test]
    fn each_example_prints_its_output() {
        let mut wrong = Vec::new();
        for intent in INTENTS.iter() {
            let (text, input) = intent.example_run();
            let program = Program::compile(&text).unwrap_or_else(|errors| panic!("{text}{errors:?}"));
            assert!(program.warnings().is_empty(), "{text}");
            let mut output = Vec::new();
            let report = program.run(input.as_bytes(), &mut output, &Options::default());
            let output = String::from_utf8(output).unwrap();
            if report.is_err() || output != intent.output {
                wrong.push(format!("{text}{output}{:?}", report.err()));
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
    }

    #[test]
    fn each_entry_is_whole() {
        for intent in INTENTS.iter() {
            assert_eq!(find(intent.topic).unwrap().title, intent.title);
            assert!(!intent.words.is_empty() && intent.advice.contains('`'), "{}", intent.topic);
            assert!(intent.rewrites.iter().all(|rewrite| !rewrite.replacement.is_empty()), "{}", intent.topic);
        }
    }

    #[test]
    fn the_cookbook_lists_them() {
        const HEADING: &str = "\n## In one line\n";
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/cookbook.md");
        let old = fs::read_to_string(path).unwrap();
        let mut page = old.split(HEADING).next().unwrap().to_owned() + HEADING;
        page += "\n<!-- From here on, generated from src/intents/table.md by `UPDATE_DOCS=1 cargo test`. -->\n\n\
            `gridlang explain TOPIC` shows each of these with an example. `wall`, `open`, `start` and `goal` are kinds of cell.\n\n\
            | to | write | topic |\n| --- | --- | --- |\n";
        for intent in INTENTS.iter() {
            page += &format!("| {} | {} | `{}` |\n", intent.title, intent.advice, intent.topic);
        }
        if env::var_os("UPDATE_DOCS").is_some() {
            return fs::write(path, page).unwrap();
        }
        assert!(old == page, "docs/cookbook.md is stale: run `UPDATE_DOCS=1 cargo test`");
    }
}
