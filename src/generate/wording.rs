//! What a word or a line should look like, going by what the program does with it.

use super::survey::Survey;
use crate::ir::{NodeId, Operator, Program, StatementKind, Type};
use crate::number::Comparison;

const DIRECTIONS: [char; 4] = ['U', 'D', 'L', 'R'];

#[derive(Clone, Default)]
pub struct Wording {
    /// The texts that it is compared with or looked up among.
    pub words: Vec<Vec<char>>,
    /// Whether it is looked up, so that no other text is expected.
    pub has_only_these: bool,
    pub letters: Vec<char>,
    /// Whether its letters become cells.
    pub is_cells: bool,
    /// Whether numbers are taken from it.
    pub holds_numbers: bool,
    /// What it is split at.
    pub separator: Option<Vec<char>>,
}

pub fn survey_wordings(program: &Program, survey: &mut Survey) {
    let mut learner = Learner { program, survey };
    for node in &program.graph.nodes {
        match node.operator {
            Operator::Find { list, item } | Operator::FindEach { list, field: item } => learner.looked_up(item, list),
            Operator::NumbersIn(text) => learner.note(text, |wording, _| wording.holds_numbers = true),
            Operator::Split { text, separator } => {
                let separator = learner.text(separator);
                learner.note(text, |wording, _| wording.separator = separator);
            }
            _ => {}
        }
    }
    for statement in program.statements() {
        let StatementKind::Read { targets, .. } = &statement.kind else { continue };
        for target in targets {
            if let (Some(choices), Some(site)) = (target.choices, learner.survey.site_of(target.variable)) {
                learner.survey.sites[site].wording.words = learner.words(choices);
                learner.survey.sites[site].wording.has_only_these = true;
            }
        }
    }
    // These say less, and so give way to a list of what is allowed.
    for node in &program.graph.nodes {
        match node.operator {
            Operator::Direction(letter) => learner.direction(letter),
            Operator::Compare { comparison: Comparison::Equal | Comparison::NotEqual, left, right } => {
                learner.compared(left, right);
                learner.compared(right, left);
            }
            _ => {}
        }
    }
    for statement in program.statements() {
        let written = match &statement.kind {
            StatementKind::Grid(grid) => Vec::from_iter(grid.filled),
            StatementKind::Step(rules) => rules.iter().map(|rule| rule.value).collect(),
            _ => Vec::new(),
        };
        written.into_iter().for_each(|value| learner.note(value, |wording, _| wording.is_cells = true));
    }
}

struct Learner<'a> {
    program: &'a Program,
    survey: &'a mut Survey,
}

impl Learner<'_> {
    /// `change` is also told whether the node is the whole of what was read.
    fn note(&mut self, node: NodeId, change: impl FnOnce(&mut Wording, bool)) {
        if let Some(source) = self.survey.text_source(self.program, node) {
            change(&mut self.survey.sites[source.site].wording, source.is_whole);
        }
    }

    fn looked_up(&mut self, item: NodeId, list: NodeId) {
        if self.program.graph[item].value_type != Type::Text {
            let letters = self.letters(list);
            return self.note(item, |wording, _| add_all(&mut wording.letters, letters));
        }
        let words = self.words(list);
        self.note(item, |wording, is_whole| {
            if is_whole && !words.is_empty() {
                wording.has_only_these = true;
                add_all(&mut wording.words, words);
            }
        });
    }

    fn direction(&mut self, letter: NodeId) {
        self.note(letter, |wording, is_whole| {
            if is_whole && !wording.has_only_these {
                wording.has_only_these = true;
                wording.words = DIRECTIONS.map(|letter| vec![letter]).into();
            } else if !is_whole && wording.letters.is_empty() {
                wording.letters = DIRECTIONS.into();
            }
        });
    }

    fn compared(&mut self, subject: NodeId, other: NodeId) {
        let word = self.text(other);
        let letter = self.letter(other);
        self.note(subject, |wording, is_whole| {
            if is_whole && !wording.has_only_these {
                add_all(&mut wording.words, word);
            }
            if !wording.letters.starts_with(&DIRECTIONS) {
                add_all(&mut wording.letters, letter);
            }
        });
    }

    fn resolved(&self, node: NodeId) -> &Operator {
        &self.survey.resolve(self.program, node).operator
    }

    fn text(&self, node: NodeId) -> Option<Vec<char>> {
        let Operator::Text(text) = self.resolved(node) else { return None };
        (!text.is_empty()).then(|| text.chars().collect())
    }

    fn letter(&self, node: NodeId) -> Option<char> {
        let &Operator::Number(number) = self.resolved(node) else { return None };
        char::from_u32(u32::try_from(number).ok()?).filter(|letter| !letter.is_control() && !letter.is_whitespace())
    }

    /// The texts of a list that is written out, or each letter of a text.
    fn words(&self, list: NodeId) -> Vec<Vec<char>> {
        match self.resolved(list) {
            Operator::List(texts) => texts.iter().filter_map(|&text| self.text(text)).collect(),
            _ => self.letters(list).into_iter().map(|letter| vec![letter]).collect(),
        }
    }

    /// Those of a text or a list, if it is written out.
    fn letters(&self, list: NodeId) -> Vec<char> {
        match self.resolved(list) {
            &Operator::CodePoints(text) => self.text(text).unwrap_or_default(),
            Operator::List(items) => items.iter().filter_map(|&item| self.letter(item)).collect(),
            _ => self.text(list).unwrap_or_default(),
        }
    }
}

fn add_all<T: PartialEq>(known: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    for item in more {
        if !known.contains(&item) {
            known.push(item);
        }
    }
}
