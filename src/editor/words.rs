//! What the word under the cursor is. It goes by tokens, so it works in statements that do not parse yet.

use super::Document;
use crate::check::symbols::{Namespace, Symbol};
use crate::check::{EXPLORATION_MEMBERS, HISTORY_MEMBERS, MOVE_MEMBERS, Member, POINT_MEMBERS, ROUTE_MEMBERS};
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
            [.., owner, dot] if dot.text == "." => Context::Member(self.members(owner)),
            [.., previous] if matches!(previous.text, "via" | "neighbors") => Context::Name(Namespace::Neighborhood),
            [.., word, _, equals] if word.text == "neighbors" && equals.text == "=" => {
                Context::Name(Namespace::Neighborhood)
            }
            _ if self.text[span.end..].starts_with('(') => Context::Name(Namespace::Function),
            _ => Context::Name(Namespace::Value),
        };
        Word { text: &self.text[span.range()], span, context }
    }

    fn members(&self, owner: &Token<'_>) -> &'static [Member] {
        match self
            .visible(owner.span.start)
            .find(|symbol| symbol.name == owner.text && symbol.namespace == Namespace::Value)
        {
            Some(Symbol { role: Role::History, .. }) => HISTORY_MEMBERS,
            Some(Symbol { value_type: Some(Type::Route), .. }) => ROUTE_MEMBERS,
            Some(Symbol { value_type: Some(Type::Point(_)), .. }) => POINT_MEMBERS,
            Some(Symbol { value_type: Some(Type::Exploration(_)), .. }) => EXPLORATION_MEMBERS,
            _ if owner.text == "move" => MOVE_MEMBERS,
            _ if owner.text == ")" => ROUTE_MEMBERS,
            _ => &[],
        }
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
