//! What each code means, with a wrong and a right example.
//!
//! An explanation is a Markdown file named for its code. Its fences are marked `grid wrong`, `grid right` and `input`,
//! and the tests run them. In a fence, `«300 × text»` stands for the text 300 times.

static EXPLANATIONS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/explanations.rs"));

#[derive(Clone, Copy)]
pub struct Explanation {
    pub code: &'static str,
    pub title: &'static str,
    markdown: &'static str,
}

impl Explanation {
    /// In the order of their codes.
    pub fn all() -> impl Iterator<Item = Self> {
        EXPLANATIONS.iter().map(|&(code, text)| {
            let (heading, markdown) = text.split_once('\n').unwrap_or_default();
            Self { code, title: heading.trim_start_matches('#').trim(), markdown }
        })
    }

    /// The case of the letter and zeros before the number do not matter, and `E` may be left out.
    pub fn find(code: &str) -> Option<Self> {
        let code = code.to_ascii_uppercase();
        let (letter, digits) =
            code.strip_prefix('W').map_or(('E', code.trim_start_matches('E')), |digits| ('W', digits));
        let code = format!("{letter}{:04}", digits.parse::<u16>().ok()?);
        Self::all().find(|explanation| explanation.code == code)
    }

    /// The text for a terminal, with the examples indented under headings.
    pub fn plain(self) -> String {
        let mut text = format!("{}: {}\n", self.code, self.title);
        let mut in_example = false;
        for line in self.markdown.lines() {
            match line.strip_prefix("```") {
                Some(mark) => {
                    in_example = !in_example;
                    text += match mark {
                        _ if mark.starts_with("grid wrong") => "For example:\n\n",
                        "input" => "with the input:\n\n",
                        _ => "",
                    };
                }
                None => text.extend([if in_example && !line.is_empty() { "    " } else { "" }, line, "\n"]),
            }
        }
        text
    }
}
