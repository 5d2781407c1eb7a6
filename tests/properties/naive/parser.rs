//! The parser's place in the tokens, and the names in scope there.

use std::collections::HashMap;

use super::lexer::{self, Token};
use super::tree::{Expression, Names, Operator, Reach, Statement, variable};
use super::types::Type;

#[derive(Clone)]
pub enum Binding {
    /// A variable, a kind or a definition's argument.
    Stands(Expression),
    /// A definition, parsed afresh at each use.
    Definition { parameters: Vec<String>, start: usize, scope: usize },
}

impl Binding {
    fn as_variable(&self) -> Option<(usize, Type)> {
        let Self::Stands(expression) = self else { return None };
        let Operator::Variable(slot) = expression.operator else { return None };
        Some((slot, expression.result.clone()))
    }
}

#[derive(Default)]
pub struct Parser {
    pub tokens: Vec<Token>,
    pub position: usize,
    /// A called name is kept with `(` after it, and a neighbourhood's with `via ` before it.
    pub scope: Vec<(String, Binding)>,
    pub slots: usize,
    /// 0 where there is no grid.
    pub dimensions: usize,
    /// How many statements so far change cells.
    pub writes: usize,
    /// The types that later assignments give to variables that start as `[]`.
    pub list_types: HashMap<usize, Type>,
    /// What later members ask of each `explore`.
    pub reaches: HashMap<usize, Reach>,
}

/// The statements, and how many variables they need.
pub fn parse(program: &str) -> (Vec<Statement>, usize) {
    let mut parser = Parser { tokens: lexer::tokens(program), ..Parser::default() };
    loop {
        let known = (parser.list_types.clone(), parser.reaches.clone());
        (parser.position, parser.slots) = (0, 0);
        let statements = parser.rest_of_block();
        if known == (parser.list_types.clone(), parser.reaches.clone()) {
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
            let token = &self.tokens[position];
            depth += token.nesting() + i32::from(token.is_one_of("{")) - i32::from(token.is_one_of("}"));
            position += 1;
        }
        position
    }

    pub fn look_up(&self, name: &str) -> Option<Binding> {
        self.scope.iter().rev().find(|(known, _)| known == name).map(|(_, binding)| binding.clone())
    }

    pub fn new_slot(&mut self) -> usize {
        self.slots += 1;
        self.slots - 1
    }

    pub fn declare(&mut self, name: String, declared: Type) -> usize {
        let slot = self.new_slot();
        let declared = declared.join(self.list_types.get(&slot).unwrap_or(&Type::Unknown));
        self.scope.push((name, Binding::Stands(variable(slot, declared))));
        slot
    }

    /// Names parted by commas.
    pub fn words(&mut self) -> Vec<String> {
        let mut words = vec![self.word()];
        while self.eat(",") {
            words.push(self.word());
        }
        words
    }

    /// Declares one name for a value of this type, or several for its parts.
    pub fn declare_all(&mut self, words: Vec<String>, whole: Type) -> Names {
        let mut types = vec![Type::Number; words.len()];
        let last_is_point = whole.parts() > words.len();
        if words.len() == 1 {
            types[0] = whole;
        } else if last_is_point {
            types[words.len() - 1] = Type::Point(whole.parts() + 1 - words.len());
        }
        let slots = words.into_iter().zip(types).map(|(word, declared)| self.declare(word, declared)).collect();
        Names { slots, last_is_point }
    }

    pub fn slots_in_scope(&self) -> Vec<usize> {
        self.scope.iter().filter_map(|(_, binding)| binding.as_variable()).map(|(slot, _)| slot).collect()
    }

    pub fn variable_named(&self, name: &str) -> (usize, Type) {
        self.look_up(name).and_then(|binding| binding.as_variable()).unwrap_or_else(|| panic!("{name} is no variable"))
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
