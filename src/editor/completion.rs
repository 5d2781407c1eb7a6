//! The words that may stand at the cursor.

use rustc_hash::FxHashSet;

use super::Document;
use super::documentation::{Documentation, Paragraph};
use super::hover::summary;
use super::words::{Context, Word};
use crate::check::builtins::BUILTINS;
use crate::check::symbols::Namespace;
use crate::diagnostics::{Role, keyword};
use crate::{intents, keywords};

pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// A type or a signature.
    pub detail: Option<String>,
    pub documentation: Option<Documentation>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Member,
    Variable,
    Function,
    Constant,
    Keyword,
}

impl Completion {
    fn new(label: &str, kind: CompletionKind) -> Self {
        Self { label: label.to_owned(), kind, detail: None, documentation: None }
    }
}

impl Document {
    /// The likeliest first.
    pub fn completions(&self, offset: usize) -> Vec<Completion> {
        let word = self.word(offset);
        let mut items = match word.context {
            Context::Prose => Vec::new(),
            Context::Member(members) => members
                .iter()
                .map(|&(name, description)| Completion {
                    documentation: Some(Documentation::of_prose(description)),
                    ..Completion::new(name, CompletionKind::Member)
                })
                .collect(),
            Context::State(search) => {
                let variables = self.state_of(search).map(|variable| Completion {
                    detail: Some(summary(variable)),
                    ..Completion::new(&variable.name, CompletionKind::Member)
                });
                variables.chain([Completion::new("cost", CompletionKind::Member)]).collect()
            }
            Context::Name(namespace) => self.names(&word, namespace == Namespace::Neighborhood),
        };
        // A name hides the later ones that are spelt like it, but functions have names of their own.
        let mut offered = FxHashSet::default();
        items.retain(|item| offered.insert((item.label.clone(), item.kind == CompletionKind::Function)));
        items
    }

    fn names(&self, word: &Word<'_>, wants_neighborhood: bool) -> Vec<Completion> {
        let fits = |namespace| namespace == Namespace::Neighborhood || !wants_neighborhood;
        let kind = |namespace, plain| if namespace == Namespace::Function { CompletionKind::Function } else { plain };
        let (guessed, declared): (Vec<_>, Vec<_>) =
            self.visible(word.span.start).partition(|symbol| symbol.role == Role::Unknown);

        let mut items = Vec::new();
        for symbol in declared.iter().filter(|symbol| fits(symbol.namespace)) {
            let item = Completion::new(&symbol.name, kind(symbol.namespace, CompletionKind::Variable));
            items.push(Completion { detail: Some(summary(symbol)), ..item });
        }
        for builtin in BUILTINS.iter().filter(|builtin| fits(builtin.namespace())) {
            items.push(Completion {
                detail: Some(builtin.signature.to_owned()),
                documentation: Some(Documentation::of_builtin(builtin)),
                ..Completion::new(builtin.name, kind(builtin.namespace(), CompletionKind::Constant))
            });
        }
        if wants_neighborhood {
            return items;
        }
        for name in keywords::words(|_| true) {
            let documentation = keyword(name).map(Documentation::of_prose);
            items.push(Completion { documentation, ..Completion::new(name, CompletionKind::Keyword) });
        }
        items.extend(intent_of(word.text));
        // A statement that is still being typed may have declared these.
        for symbol in guessed {
            if symbol.name != word.text && BUILTINS.iter().all(|builtin| builtin.name != symbol.name) {
                items.push(Completion::new(&symbol.name, CompletionKind::Variable));
            }
        }
        items
    }
}

/// For a word that is tried for an intent, an entry that shows how gridlang says it.
fn intent_of(typed: &str) -> Option<Completion> {
    let intent = intents::find(typed)?;
    let paragraphs =
        vec![Paragraph::Prose(intent.advice.to_owned()), Paragraph::Code(intent.example.trim_end().to_owned())];
    Some(Completion {
        detail: Some(intent.title.to_owned()),
        documentation: Some(Documentation(paragraphs)),
        ..Completion::new(typed, CompletionKind::Keyword)
    })
}
