//! Words and signs. The grammar reads characters; tokens serve the layout, the error messages and the formatter.

use crate::diagnostics::{Habit, Problems, SyntaxProblem};
use crate::limits::MAX_NESTING;
use crate::span::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    Character,
    Text,
    Sign,
    Comment,
    LineEnd,
    /// Its error has been reported.
    Broken,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub span: Span,
}

impl Token<'_> {
    pub fn is_name(&self) -> bool {
        self.kind == TokenKind::Word && !crate::keywords::is_reserved(self.text)
    }

    pub fn ends_statement(&self) -> bool {
        self.kind == TokenKind::LineEnd || self.text == ";"
    }
}

pub struct Tokens<'a> {
    pub tokens: Vec<Token<'a>>,
    /// The tokens inside the `{ }` of texts, with those braces.
    pub in_texts: Vec<Token<'a>>,
}

pub fn tokenize<'a>(source: &'a str, problems: &mut Problems<'_>) -> Tokens<'a> {
    let start = if source.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    let mut scanner = Scanner { source, at: start, depth: 0, faults: 0, in_texts: Vec::new(), problems };
    let mut tokens = Vec::with_capacity(source.len() / 4);
    while let Some(token) = scanner.token() {
        tokens.push(token);
    }
    scanner.in_texts.sort_by_key(|token| token.span.start);
    Tokens { tokens, in_texts: scanner.in_texts }
}

struct Scanner<'a, 'p, 's> {
    source: &'a str,
    at: usize,
    /// How many texts are open.
    depth: usize,
    faults: usize,
    in_texts: Vec<Token<'a>>,
    problems: &'p mut Problems<'s>,
}

impl<'a> Scanner<'a, '_, '_> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    /// The next character, unless the line ends here.
    fn peek(&self) -> Option<char> {
        self.rest().chars().next().filter(|character| !matches!(character, '\n' | '\r'))
    }

    fn take(&mut self) -> Option<char> {
        self.peek().inspect(|character| self.at += character.len_utf8())
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) {
        while self.peek().is_some_and(&wanted) {
            self.take();
        }
    }

    fn skip(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text);
        self.at += if found { text.len() } else { 0 };
        found
    }

    fn report(&mut self, start: usize, problem: SyntaxProblem<'_>) {
        self.faults += 1;
        self.problems.report(Span::new(start, self.at), problem);
    }

    fn finish(&self, kind: TokenKind, start: usize) -> Token<'a> {
        Token { kind, text: &self.source[start..self.at], span: Span::new(start, self.at) }
    }

    fn token(&mut self) -> Option<Token<'a>> {
        self.take_while(|character| matches!(character, ' ' | '\t'));
        let (start, faults) = (self.at, self.faults);
        if self.depth == 0 && self.foreign_comment() {
            return Some(self.finish(TokenKind::Comment, start));
        }
        let kind = match self.take() {
            None if self.skip("\r\n") || self.skip("\n") || self.skip("\r") => TokenKind::LineEnd,
            None => return None,
            Some('#') if self.depth == 0 => {
                self.take_while(|_| true);
                TokenKind::Comment
            }
            Some('"') => self.text(start),
            Some('\'') => self.character(start),
            Some(first @ ('“' | '”' | '‘' | '’' | '`')) => self.foreign_quotes(start, first),
            Some(first) if first == '_' || first.is_ascii_digit() || unicode_ident::is_xid_start(first) => {
                self.take_while(unicode_ident::is_xid_continue);
                if first.is_ascii_digit() { TokenKind::Number } else { TokenKind::Word }
            }
            Some(first) => {
                let second = self.peek().unwrap_or(' ');
                if let ('=' | '!' | '<' | '>' | '+' | '-', '=') | ('-' | '>', '>') | ('<', '<') | ('*', '*') =
                    (first, second)
                {
                    self.take();
                }
                TokenKind::Sign
            }
        };
        Some(self.finish(if self.faults > faults { TokenKind::Broken } else { kind }, start))
    }

    /// Passes over a comment of another language, whose words would otherwise be errors of their own.
    fn foreign_comment(&mut self) -> bool {
        let start = self.at;
        for (opening, closing) in [("/*", "*/"), ("\"\"\"", "\"\"\"")] {
            if self.skip(opening) {
                self.problems.report(Span::new(start, self.at), Habit::BlockComment);
                self.at = self.rest().find(closing).map_or(self.source.len(), |end| self.at + end + closing.len());
                return true;
            }
        }
        if !self.rest().starts_with("//") {
            return false;
        }
        let before = self.source[..start].trim_end_matches([' ', '\t']);
        let starts_statement = before.is_empty() || before.ends_with(['\n', '\r', ';', '{', '}']);
        // After a value it is a division, unless two words follow.
        let mut words = self.rest()[2..].split([' ', '\n', '\r']).skip_while(|word| word.is_empty());
        let is_plain = |word: &str| word.starts_with(char::is_alphabetic) && !word.contains(['(', ')', '[', ']']);
        let mut is_word =
            || words.next().is_some_and(|word| is_plain(word) && !["for", "if", "then", "else"].contains(&word));
        let is_prose = is_word() && is_word();
        let is_comment = starts_statement || is_prose;
        if is_comment {
            self.problems.report(Span::new(start, start + 2), Habit::LineComment);
            self.take_while(|_| true);
        }
        is_comment
    }

    fn character(&mut self, start: usize) -> TokenKind {
        if self.skip("''") || (!self.rest().starts_with("\\''") && self.skip("\\'")) {
            self.report(start, SyntaxProblem::BareCharacter);
            return TokenKind::Character;
        }
        // In a legend, `'x, ` has lost its closing quote, and the next quote belongs to the next kind.
        let after_one = self.rest().get(self.peek().map_or(0, char::len_utf8)..).unwrap_or_default();
        if (after_one.starts_with(", ") || after_one.starts_with(" }"))
            && self.peek() != Some('\'')
            && self.source[..start].trim_end().ends_with([':', '|'])
        {
            self.take();
            self.report(start, SyntaxProblem::UnclosedQuote('\''));
            return TokenKind::Character;
        }
        let mut length = 0;
        loop {
            match self.take() {
                Some('\'') if length == 1 => break,
                Some('\'') => break self.report(start, SyntaxProblem::NotOneCharacter),
                Some('\\') => self.escape("'\"\\nt"),
                Some('\u{fe0e}' | '\u{fe0f}') if length == 1 && self.peek() == Some('\'') => continue,
                Some(_) => {}
                None => break self.report(start, SyntaxProblem::UnclosedQuote('\'')),
            }
            length += 1;
        }
        TokenKind::Character
    }

    fn foreign_quotes(&mut self, start: usize, first: char) -> TokenKind {
        let quotes = if matches!(first, '“' | '”') { "“”\"" } else { "‘’'`" };
        self.take_while(|character| !quotes.contains(character));
        let closed = self.take().is_some();
        self.report(start, SyntaxProblem::ForeignQuotes { closed });
        TokenKind::Text
    }

    fn escape(&mut self, known: &str) {
        let start = self.at - 1;
        if self.take().is_some_and(|character| !known.contains(character)) {
            self.report(start, SyntaxProblem::UnknownEscape);
        }
    }

    fn text(&mut self, start: usize) -> TokenKind {
        loop {
            let here = self.at;
            match self.take() {
                Some('"') => break,
                Some('\\') => self.escape("\"\\nt"),
                Some('{') if !self.skip("{") => self.hole(here),
                Some('}') if !self.skip("}") => self.report(here, SyntaxProblem::LoneBrace),
                Some(_) => {}
                None => {
                    // Inside a hole, this quote more likely ends the outer text, which the hole will report.
                    if self.depth == 0 {
                        self.report(start, SyntaxProblem::UnclosedQuote('"'));
                    }
                    break;
                }
            }
        }
        TokenKind::Text
    }

    fn hole(&mut self, start: usize) {
        if self.depth == MAX_NESTING {
            self.problems.give_up(Span::new(start, self.at), SyntaxProblem::TooDeep);
            self.faults += 1;
            self.at = self.source.len();
            return;
        }
        let opening = self.finish(TokenKind::Sign, start);
        self.in_texts.push(opening);
        self.depth += 1;
        let closed = loop {
            self.take_while(|character| matches!(character, ' ' | '\t'));
            let Some(token) = self.peek().and_then(|_| self.token()) else { break false };
            self.in_texts.push(token);
            if token.text == "}" {
                break true;
            }
        };
        self.depth -= 1;
        if !closed && self.depth == 0 {
            self.faults += 1;
            self.problems.report(opening.span, SyntaxProblem::LoneBrace);
            // Go on from the quote that ends the text, so that the rest of the line is read as it was meant.
            self.in_texts.retain(|token| token.span.start < start);
            self.at = self.source[start..self.at].rfind('"').map_or(self.at, |quote| start + quote);
        }
    }
}
