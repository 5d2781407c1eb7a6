//! The parser's place in the tokens, and the names in scope there.

use std::collections::HashMap;

use super::lexer::{self, Token};
use super::tree::{Expression, Operator, Statement, Type, node};

#[derive(Clone)]
pub enum Binding {
    /// A variable, a kind or a definition's argument.
    Stands(Expression),
    /// A definition, parsed afresh at each use.
    Definition { parameters: Vec<String>, start: usize, scope: usize },
}

#[derive(Default)]
pub struct Parser {
    pub tokens: Vec<Token>,
    pub position: usize,
    /// A called name is kept with `(` after it.
    pub scope: Vec<(String, Binding)>,
    pub slots: usize,
    pub dimensions: usize,
    /// The types that later assignments give to variables that start as `[]`.
    pub list_types: HashMap<usize, Type>,
}

/// The statements, and how many variables they need.
pub fn parse(program: &str) -> (Vec<Statement>, usize) {
    let mut parser = Parser { tokens: lexer::tokens(program), ..Parser::default() };
    loop {
        let known = parser.list_types.len();
        (parser.position, parser.slots) = (0, 0);
        let statements = parser.rest_of_block();
        if parser.list_types.len() == known {
            return (statements, parser.slots);
        }
    }
}

impl Parser {
    pub fn sees(&self, words: &str) -> bool {
        self.tokens[self.position].is_one_of(words)
    }

    pub fn sees_second(&self, words: &str) -> bool {
        self.tokens[self.position + 1].is_one_of(words)
    }

    pub fn take(&mut self) -> Token {
        self.position += 1;
        self.tokens[self.position - 1].clone()
    }

    pub fn eat(&mut self, words: &str) -> bool {
        let seen = self.sees(words);
        self.position += usize::from(seen);
        seen
    }

    pub fn expect(&mut self, words: &str) {
        assert!(self.eat(words), "expected {words} at {:?}", &self.tokens[self.position..]);
    }

    pub fn word(&mut self) -> String {
        match self.take() {
            Token::Word(word) => word,
            other => panic!("expected a word, found {other:?}"),
        }
    }

    pub fn skip_line_ends(&mut self) {
        while self.eat(";") {}
    }

    /// Items parted by commas, up to and including `close`.
    pub fn separated<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self));
            self.eat(",");
        }
        items
    }

    /// The position of the first of these words that is not inside further brackets.
    pub fn find(&self, words: &str) -> usize {
        let (mut position, mut depth) = (self.position, 0);
        while depth > 0 || !self.tokens[position].is_one_of(words) {
            depth += self.tokens[position].nesting();
            position += 1;
        }
        position
    }

    pub fn look_up(&self, name: &str) -> Option<Binding> {
        self.scope.iter().rev().find(|(known, _)| known == name).map(|(_, binding)| binding.clone())
    }

    pub fn declare(&mut self, name: String, declared: Type) -> usize {
        let slot = self.slots;
        self.slots += 1;
        self.scope.push((name, Binding::Stands(node(Operator::Variable(slot), vec![], declared))));
        slot
    }

    pub fn expand(&mut self, binding: Binding, arguments: Vec<Expression>) -> Expression {
        match binding {
            Binding::Stands(expression) => expression,
            Binding::Definition { parameters, start, scope } => {
                let (resume, later_names) = (self.position, self.scope.split_off(scope));
                self.scope.extend(parameters.into_iter().zip(arguments.into_iter().map(Binding::Stands)));
                self.position = start;
                let body = self.expression();
                self.position = resume;
                self.scope.truncate(scope);
                self.scope.extend(later_names);
                body
            }
        }
    }
}
