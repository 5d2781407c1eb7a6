//! The words that may stand at the cursor.

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::document::View;
use super::hover::{documentation, markdown, summary};
use super::words::Place;
use crate::check::builtins::BUILTINS;
use crate::check::symbols::Namespace;
use crate::diagnostics::Role;
use crate::diagnostics::{KEYWORDS, keyword};
use crate::syntax::RESERVED;

/// The protocol's numbers for kinds of item.
#[derive(Clone, Copy)]
enum Kind {
    Member = 5,
    Variable = 6,
    Function = 3,
    Constant = 21,
    Keyword = 14,
}

impl View<'_> {
    pub fn completions(&self, offset: usize) -> Vec<Value> {
        let word = self.word(offset);
        let mut items = Vec::new();
        let mut offered = FxHashSet::default();
        let mut offer = |label: &str, kind: Kind, detail: &str, text: Option<String>| {
            if offered.insert((label.to_owned(), matches!(kind, Kind::Function))) {
                let mut item = json!({ "label": label, "kind": kind as u8, "detail": detail, "sortText": format!("{:06}", items.len()) });
                if let Some(text) = text {
                    item["documentation"] = markdown(&text);
                }
                items.push(item);
            }
        };
        match word.place {
            Place::Prose => {}
            Place::Member(members) => {
                members.iter().for_each(|&(name, text)| offer(name, Kind::Member, "", Some(text.to_owned())))
            }
            Place::Name(place) => {
                let wants_neighborhood = place == Namespace::Neighborhood;
                let fits = |namespace| (namespace == Namespace::Neighborhood) == wants_neighborhood;
                let kind = |namespace, plain| if namespace == Namespace::Function { Kind::Function } else { plain };
                let (guessed, declared): (Vec<_>, Vec<_>) =
                    self.visible(word.span.start).partition(|symbol| symbol.role == Role::Unknown);
                for symbol in declared.iter().filter(|symbol| fits(symbol.namespace)) {
                    offer(&symbol.name, kind(symbol.namespace, Kind::Variable), &summary(symbol), None);
                }
                for builtin in BUILTINS.iter().filter(|builtin| fits(builtin.namespace())) {
                    offer(
                        builtin.name,
                        kind(builtin.namespace(), Kind::Constant),
                        builtin.signature,
                        Some(documentation(builtin)),
                    );
                }
                if !wants_neighborhood {
                    for name in KEYWORDS.iter().map(|&(name, _)| name).chain(RESERVED) {
                        offer(name, Kind::Keyword, "", keyword(name));
                    }
                    // A statement that is still being typed may have declared these.
                    let is_new = |name: &str| name != word.text && BUILTINS.iter().all(|builtin| builtin.name != name);
                    guessed
                        .iter()
                        .filter(|symbol| is_new(&symbol.name))
                        .for_each(|symbol| offer(&symbol.name, Kind::Variable, "", None));
                }
            }
        }
        items
    }
}
