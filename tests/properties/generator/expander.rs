//! Fills the holes of templates.

use fastrand::Rng;

use super::setting::Setting;
use super::templates::SORTS;
use super::{joined, one_in, pick};

pub struct Expander<'a> {
    setting: &'a Setting,
    pub random: &'a mut Rng,
    /// Each name in scope, with its sort.
    scope: Vec<(String, &'static str)>,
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
    pub fn new(setting: &'a Setting, random: &'a mut Rng) -> Self {
        Self { setting, random, scope: Vec::new(), names_made: 0 }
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
        let variables =
            self.scope.iter().filter(|(_, sort)| ["number", "truth", "field", "region", "numbers"].contains(sort));
        joined(variables.map(|(name, _)| name.as_str()).chain(["value"]).map(|name| format!("print {name}")), "; ")
    }

    pub fn insist(&mut self, sort: &str, depth: usize) -> String {
        (0..100).find_map(|_| self.expand(sort, depth)).unwrap_or_else(|| panic!("no template of {sort} fits"))
    }

    /// Fails if what it tries needs something that this grid or scope lacks.
    fn expand(&mut self, sort: &str, depth: usize) -> Option<String> {
        let Some(templates) = SORTS.get(sort) else { return self.particular(sort) };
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

    /// The holes that depend on the grid.
    fn particular(&mut self, hole: &str) -> Option<String> {
        let Self { setting, random, .. } = self;
        let dimensions = setting.sizes.len();
        let axis = random.usize(..dimensions);
        let named = |names: [&str; 3]| names.get(dimensions - 1 - axis).map(|name| name.to_string());
        let offset = |random: &mut Rng, parts: &[i64]| joined((0..dimensions).map(|_| pick(random, parts)), ", ");
        let sizes = setting.sizes.iter().map(|size| (size + 2 * setting.padding) as i64);
        Some(match hole {
            "kind" => setting.kinds.get(random.usize(..setting.kinds.len().max(1)))?.0.clone(),
            "disjoint_kinds" if setting.kinds.len() >= 2 && setting.palette.len() >= 2 => {
                pick(random, &["land to sea", "sea to land"]).into()
            }
            "held" => setting.literal(pick(random, &setting.palette)),
            "open" if !setting.is_closed => String::new(),
            "picture" if setting.is_closed || setting.format != "chars" => String::new(),
            "reads" if setting.allows_reading() => String::new(),
            "axis" => axis.to_string(),
            "named_axis" => named(["col", "row", "layer"])?,
            "extent" => named(["width", "height", "depth"])?,
            "place" if sizes.clone().all(|size| size > 0) => joined(sizes.map(|size| random.i64(0..size)), ", "),
            "moving_place" if sizes.clone().all(|size| size > 0) => {
                let counter = self.scope.iter().rfind(|(_, sort)| *sort == "fixed_number")?;
                joined(
                    sizes.map(|size| {
                        format!("({} * {} + {}) % {size}", counter.0, random.i64(0..9), random.i64(0..size))
                    }),
                    ", ",
                )
            }
            "corner" => joined(sizes.map(|size| random.i64(-2..size + 2)), ", "),
            "offset" => offset(random, &[0, 0, 0, 1, 1, -1, -1, 2, -2]),
            "far_offset" => offset(random, &[0, 0, 0, 1, -1, 3, 63, -63, 64, -64, 65, -129, 1 << 40]),
            "direction" if !setting.wraps[axis] => {
                let part = |other| match (other == axis, setting.wraps[other]) {
                    (true, _) => pick(random, &[1, 1, -1, -1, 2, -3]),
                    (false, true) => 0,
                    (false, false) => pick(random, &[0, 0, 0, 0, 1, -1]),
                };
                joined((0..dimensions).map(part), ", ")
            }
            "copies" => joined((0..dimensions).map(|_| pick(random, &[1, 1, 2, 2, 3])), " by "),
            "built_in_neighborhood" => {
                let names = match dimensions {
                    1 => "orthogonal surrounding",
                    2 => "orthogonal surrounding surrounding diagonal knight axial 4 8",
                    3 => "orthogonal orthogonal surrounding diagonal knight 6 18 26",
                    _ => "orthogonal orthogonal surrounding",
                };
                pick(random, &names.split(' ').collect::<Vec<_>>()).into()
            }
            "disjoint_kinds" | "open" | "picture" | "reads" | "place" | "moving_place" | "direction" => return None,
            _ => panic!("unknown hole {hole}"),
        })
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
