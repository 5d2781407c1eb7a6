//! The program's own kinds, in place of those that examples are written with.

use crate::check::symbols::Symbol;
use crate::diagnostics::Role;
use crate::intents::{Rewrite, Scope};
use crate::ir::Type;
use crate::syntax::Token;

/// The names that examples give a kind, and the names and values by which a program's kind is known to be like it.
const LIKENESSES: [(&[&str], &[&str]); 4] = [
    (&["wall", "land"], &["wall", "walls", "'#'", "'X'", "1"]),
    (&["open", "sea"], &["open", "air", "empty", "floor", "free", "'.'", "0"]),
    (&["start"], &["start", "source", "'S'"]),
    (&["goal"], &["goal", "end", "exit", "target", "finish", "'E'", "'G'", "'T'"]),
];

pub struct OwnNames<'a> {
    source: &'a str,
    symbols: &'a [Symbol],
    /// Each name from the examples that the program does not use, with the program's own.
    kinds: Vec<(&'static str, &'a str)>,
    holds_characters: bool,
}

impl<'a> OwnNames<'a> {
    pub fn new(source: &'a str, symbols: &'a [Symbol]) -> Self {
        let first_value = |kind: &Symbol| {
            let values = source[kind.span.end..].trim_start_matches([':', ' ']);
            values.split([',', ' ', '}', '\n', '\r']).next().unwrap_or_default()
        };
        let kinds = || symbols.iter().filter(|symbol| symbol.role == Role::Kind);
        let mut names = Vec::new();
        for (stock, signs) in LIKENESSES {
            let own =
                signs.iter().find_map(|&sign| kinds().find(|kind| kind.name == sign || first_value(kind) == sign));
            // Any kind will do for a wall, if it stands for nothing else.
            let is_free = |kind: &&Symbol| {
                LIKENESSES
                    .iter()
                    .flat_map(|(_, signs)| *signs)
                    .all(|&sign| kind.name != sign && first_value(kind) != sign)
            };
            let own = if stock[0] == "wall" { own.or_else(|| kinds().find(is_free)) } else { own };
            for &name in stock {
                if let Some(own) = own
                    && !words(source).any(|word| word == name)
                {
                    names.push((name, own.name.as_str()));
                }
            }
        }
        let holds_characters =
            words(source).any(|word| word == "chars") || kinds().any(|kind| first_value(kind).starts_with('\''));
        Self { source, symbols, kinds: names, holds_characters }
    }

    pub fn is_kind(&self, name: &str) -> bool {
        self.symbols.iter().any(|symbol| symbol.role == Role::Kind && symbol.name == name)
    }

    pub fn is_function(&self, name: &str) -> bool {
        self.symbols.iter().any(|symbol| symbol.role == Role::Function && symbol.name == name)
    }

    /// The symbol that a word stands for.
    pub fn symbol_at(&self, word: &Token<'_>) -> Option<&'a Symbol> {
        let is_it = |symbol: &&Symbol| symbol.name == word.text && symbol.scope.range().contains(&word.span.start);
        self.symbols.iter().rfind(is_it).filter(|_| word.is_name())
    }

    /// `None` if it is for another sort of grid, or speaks of a cell or a state and the place has none.
    pub fn in_replacement(&self, rewrite: &Rewrite, offset: usize) -> Option<String> {
        if rewrite.scope == Scope::Characters && !self.holds_characters {
            return None;
        }
        let mut replacement = self.in_code(rewrite.replacement);
        if replacement.contains("CELL") {
            replacement = replacement.replace("CELL", self.cell_at(offset)?);
        }
        if replacement.contains("STATE") {
            replacement =
                replacement.replace("STATE", &self.visible(offset).find(|symbol| symbol.role == Role::State)?.name);
        }
        Some(replacement)
    }

    fn visible(&self, offset: usize) -> impl DoubleEndedIterator<Item = &'a Symbol> {
        self.symbols.iter().filter(move |symbol| symbol.scope.range().contains(&offset))
    }

    /// The cell or point of the nearest loop, or else of the search.
    pub fn cell_at(&self, offset: usize) -> Option<&'a str> {
        // A region in a loop over parts is more than a cell.
        let goes_through_cells = |symbol: &Symbol| {
            let items = words(&self.source[symbol.span.end..]).filter(|word| !word.is_empty()).nth(1);
            items.is_some_and(|items| matches!(items, "cells" | "border") || self.is_kind(items))
        };
        let is_cell = |symbol: &&Symbol| match (symbol.role, symbol.value_type) {
            (Role::LoopVariable | Role::State, Some(Type::Point(_))) | (Role::State, Some(Type::Region)) => true,
            (Role::LoopVariable, Some(Type::Region)) => goes_through_cells(symbol),
            _ => false,
        };
        let of_loop = self.visible(offset).filter(is_cell).rfind(|symbol| symbol.role == Role::LoopVariable);
        Some(&of_loop.or_else(|| self.visible(offset).find(is_cell))?.name)
    }

    fn in_code(&self, code: &str) -> String {
        let mut changed = String::new();
        for piece in code.split_inclusive(is_between_words) {
            let word = piece.trim_end_matches(is_between_words);
            changed += self.kinds.iter().find(|&&(stock, _)| stock == word).map_or(word, |&(_, own)| own);
            changed += &piece[word.len()..];
        }
        changed
    }

    /// Changes what stands in backticks, but for an example of a legend, which declares its own names.
    pub fn in_prose(&self, prose: &str) -> String {
        let pieces = prose.split('`').enumerate().map(|(index, piece)| {
            if index % 2 == 1 && !piece.contains(": '") { self.in_code(piece) } else { piece.to_owned() }
        });
        pieces.collect::<Vec<_>>().join("`")
    }
}

fn is_between_words(character: char) -> bool {
    !character.is_alphanumeric() && character != '_'
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_between_words)
}
