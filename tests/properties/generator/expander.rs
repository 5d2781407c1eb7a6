//! Fills the holes of templates.

use fastrand::Rng;

use super::setting::Setting;
use super::templates::Grammar;
use super::{joined, one_in, pick};

pub struct Expander<'a> {
    grammar: &'static Grammar,
    pub setting: &'a Setting,
    pub random: &'a mut Rng,
    /// Each name in scope, with its sort.
    pub scope: Vec<(String, &'static str)>,
    names_made: usize,
}

/// What the holes of one template have done with names.
#[derive(Default)]
struct Names {
    latest: String,
    pending: Option<(String, &'static str)>,
    locals: Vec<String>,
}

impl<'a> Expander<'a> {
    pub fn new(grammar: &'static Grammar, setting: &'a Setting, random: &'a mut Rng) -> Self {
        Self { grammar, setting, random, scope: Vec::new(), names_made: 0 }
    }

    /// The grid statement and what goes with it.
    pub fn declarations(&mut self) -> String {
        let mut text = self.setting.statement(self.random);
        if one_in(self.random, 2) {
            text += &format!("neighbors {}; ", self.insist("neighborhood", 0));
        }
        if one_in(self.random, 6) {
            text += &format!("neighbors moves = {}; ", self.insist("neighborhood", 0));
            self.scope.push(("moves".into(), "neighborhood"));
        }
        text
    }

    /// Prints the grid and the variables, so that everything computed has an effect.
    pub fn final_state(&self) -> String {
        let printed = ["number", "truth", "field", "region", "numbers", "point", "points", "table"];
        let variables = self.scope.iter().filter(|(_, sort)| printed.contains(sort));
        joined(variables.map(|(name, _)| name.as_str()).chain(["value"]).map(|name| format!("print {name}")), "; ")
    }

    pub fn insist(&mut self, sort: &str, depth: usize) -> String {
        (0..100).find_map(|_| self.expand(sort, depth)).unwrap_or_else(|| panic!("no template of {sort} fits"))
    }

    /// Fails if what it tries needs something that this grid or scope lacks.
    pub fn expand(&mut self, sort: &str, depth: usize) -> Option<String> {
        let Some(templates) = self.grammar.get(sort) else { return self.particular(sort) };
        // A sort without leaves only arranges other sorts, and so costs no depth.
        let has_leaves = templates.iter().any(|template| template.is_leaf);
        let must_end = has_leaves && (depth == 0 || depth == 1 && one_in(self.random, 4));
        let texts: Vec<_> =
            templates.iter().filter(|template| template.is_leaf || !must_end).map(|template| template.text).collect();
        (0..6).find_map(|_| {
            let (names, text) = (self.scope.len(), pick(self.random, &texts));
            let filled = self.fill(text, depth.saturating_sub(usize::from(has_leaves)));
            if filled.is_none() {
                self.scope.truncate(names);
            }
            filled
        })
    }

    fn fill(&mut self, template: &'static str, depth: usize) -> Option<String> {
        let (mut text, mut rest, mut names) = (String::new(), template, Names::default());
        let mut clauses = String::new();
        while let Some(start) = rest.find(['@', '$']) {
            match rest[..start].split_once(" => ") {
                Some((before, after)) => (clauses, text) = (format!(" {text}{before}"), after.into()),
                None => text += &rest[..start],
            }
            let is_operand = rest[start..].starts_with('$');
            let hole = word(&rest[start + 1..]);
            rest = &rest[start + 1 + hole.len()..];
            let argument = rest.strip_prefix(':').map_or("", word);
            if !argument.is_empty() {
                rest = &rest[1 + argument.len()..];
            }
            let filling = self.hole(hole, argument, depth, &mut names)?;
            text += &if is_operand && !is_atom(&filling) { format!("({filling})") } else { filling };
        }
        self.scope.extend(names.pending);
        self.scope.retain(|(name, _)| !names.locals.contains(name));
        Some((text + rest + &clauses).replace('~', ""))
    }

    fn hole(&mut self, hole: &str, sort: &'static str, depth: usize, names: &mut Names) -> Option<String> {
        // A definition comes into scope after its body, not after its parameters.
        let pending = names.pending.take_if(|_| hole != "parameter");
        let filling = match hole {
            "let" | "local" | "parameter" => {
                self.names_made += 1;
                names.latest = format!("{}{}", &sort[..1], self.names_made);
                names.locals.extend((hole != "let").then(|| names.latest.clone()));
                if hole == "parameter" {
                    self.scope.push((names.latest.clone(), sort));
                } else {
                    names.pending = Some((names.latest.clone(), sort));
                }
                names.latest.clone()
            }
            "name" => {
                let fitting: Vec<_> = self.scope.iter().filter(|(_, known)| *known == sort).collect();
                names.latest = self.random.choice(fitting)?.0.clone();
                names.latest.clone()
            }
            "it" => names.latest.clone(),
            "apart" => {
                let outer = self.scope.len();
                let statements = self.expand(sort, depth);
                self.scope.truncate(outer);
                statements?
            }
            "block" => {
                let outer = self.scope.len();
                let statements =
                    (0..self.random.usize(1..=2)).map(|_| self.expand(sort, depth)).collect::<Option<Vec<_>>>();
                self.scope.truncate(outer);
                format!("{{; {}; }}", statements?.join("; "))
            }
            _ => self.expand(hole, depth)?,
        };
        self.scope.extend(pending);
        Some(filling)
    }
}

fn word(text: &str) -> &str {
    &text[..text.find(|character: char| !character.is_ascii_lowercase() && character != '_').unwrap_or(text.len())]
}

fn is_atom(code: &str) -> bool {
    let mut depth = 0;
    code.chars().all(|character| {
        depth += i32::from("([".contains(character)) - i32::from(")]".contains(character));
        depth > 0 || !" -".contains(character)
    })
}
