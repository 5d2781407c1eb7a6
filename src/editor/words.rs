//! What the word under the cursor is. It goes by tokens, so it works in statements that do not parse yet.

use super::Document;
use crate::check::symbols::{Namespace, Symbol};
use crate::check::{
    EXPLORATION_MEMBERS, HISTORY_MEMBERS, MOVE_MEMBERS, Member, POINT_MEMBERS, ROUTE_MEMBERS, states_named,
};
use crate::diagnostics::Role;
use crate::ir::Type;
use crate::span::Span;
use crate::syntax::{self, Token, TokenKind};

/// The word at a cursor, which is empty between words.
pub struct Word<'d> {
    pub text: &'d str,
    pub span: Span,
    pub context: Context,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    Name(Namespace),
    /// After a dot, with what may stand there.
    Member(&'static [Member]),
    /// After `.path.` and its like, with the place of the search's name.
    State(Span),
    /// In a comment or in quotes.
    Prose,
}

impl Document {
    pub(super) fn word(&self, offset: usize) -> Word<'_> {
        let tokens = syntax::tokens(&self.text);
        let started = tokens.partition_point(|token| token.span.start <= offset);
        let is_word = |token: &Token<'_>| token.kind == TokenKind::Word && token.span.end >= offset;
        let found = (started.saturating_sub(2)..started).rfind(|&index| is_word(&tokens[index]));
        let span = found.map_or(Span::new(offset, offset), |index| tokens[index].span);
        let before = &tokens[..tokens.partition_point(|token| token.span.start < span.start)];
        let context = match before {
            _ if found.is_none() && is_prose(before, offset) => Context::Prose,
            [owner @ .., dot, list, last]
                if dot.text == "." && last.text == "." && states_named(list.text).is_some() =>
            {
                owner_name(owner).map_or(Context::Member(&[]), |name| Context::State(name.span))
            }
            [owner @ .., dot] if dot.text == "." => Context::Member(self.members(owner)),
            [.., previous] if matches!(previous.text, "via" | "neighbors") => Context::Name(Namespace::Neighborhood),
            [.., word, _, equals] if word.text == "neighbors" && equals.text == "=" => {
                Context::Name(Namespace::Neighborhood)
            }
            _ if self.text[span.end..].starts_with('(') => Context::Name(Namespace::Function),
            _ => Context::Name(Namespace::Value),
        };
        Word { text: &self.text[span.range()], span, context }
    }

    fn members(&self, owner: &[Token<'_>]) -> &'static [Member] {
        let is_plain = owner.last().is_some_and(Token::is_name);
        let name = owner_name(owner);
        let symbol = name.and_then(|name| self.visible(name.span.start).find(|symbol| symbol.name == name.text));
        let value_type = symbol.and_then(|symbol| symbol.value_type);
        match if is_plain { value_type } else { value_type.map(Type::element) } {
            _ if symbol.is_some_and(|symbol| symbol.role == Role::History) => HISTORY_MEMBERS,
            Some(Type::Route) => ROUTE_MEMBERS,
            Some(Type::Point(_)) => POINT_MEMBERS,
            Some(Type::Exploration(_)) => EXPLORATION_MEMBERS,
            // A definition with parameters has no type until a use of it parses.
            None if name.is_some_and(|name| self.state_of(name.span).next().is_some()) => EXPLORATION_MEMBERS,
            _ => match name.map(|name| name.text) {
                Some("move") => MOVE_MEMBERS,
                Some("point" | "direction" | "turn_left" | "turn_right" | "first" | "last") if !is_plain => {
                    POINT_MEMBERS
                }
                _ if owner.last().is_some_and(|last| last.text == ")") => ROUTE_MEMBERS,
                _ => &[],
            },
        }
    }

    /// The state's variables of the search that has the name at that place.
    pub(super) fn state_of(&self, name: Span) -> impl Iterator<Item = &Symbol> {
        let search = self.visible(name.start).find(|symbol| symbol.name == self.text[name.range()]);
        let declared = search.map_or(Span::default(), |search| Span::new(search.span.end, search.scope.start));
        // The variables of a search inside it end sooner.
        self.symbols.iter().filter(move |symbol| {
            symbol.role == Role::State && declared.start < symbol.span.start && symbol.scope.end == declared.end
        })
    }

    /// The program's own names that are in scope, the latest first.
    pub(super) fn visible(&self, offset: usize) -> impl Iterator<Item = &Symbol> {
        self.symbols.iter().rev().filter(move |symbol| symbol.scope.range().contains(&offset))
    }

    pub(super) fn symbol(&self, word: &Word<'_>) -> Option<&Symbol> {
        let is_declared = |symbol: &&Symbol| symbol.role != Role::Unknown && symbol.name == word.text;
        let exact =
            self.symbols.iter().filter(is_declared).find(|symbol| symbol.places().any(|place| place == word.span));
        // Only a statement with an error can hold a use that the checker has not recorded.
        let in_scope = self
            .visible(word.span.start)
            .filter(is_declared)
            .find(|symbol| word.context == Context::Name(symbol.namespace));
        exact.or(in_scope.filter(|_| self.has_syntax_error()))
    }

    pub(super) fn has_syntax_error(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.code.starts_with("E01"))
    }
}

fn is_prose(before: &[Token<'_>], offset: usize) -> bool {
    let Some(last) = before.last() else { return false };
    match last.kind {
        TokenKind::Comment => true,
        TokenKind::Text | TokenKind::Character | TokenKind::Broken => offset < last.span.end,
        _ => last.text == "}" && before.iter().any(|token| token.kind == TokenKind::Text && offset < token.span.end),
    }
}

/// The name that some tokens end with, or that their last call or index belongs to.
fn owner_name<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<&'t Token<'a>> {
    let mut depth = 0;
    let owner = tokens.iter().rfind(|token| {
        depth += syntax::nesting(token);
        depth >= 0 && syntax::nesting(token) == 0
    });
    owner.filter(|token| token.is_name())
}
