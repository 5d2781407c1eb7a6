//! Text to tokens.

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// A name, a keyword or punctuation. A `(` or `[` that touches what precedes it is `call(` or `index[`,
    /// a line end is `;`, and a text is its pieces and bracketed insertions between two `"`.
    Word(String),
    Number(i64),
    Character(i64),
    Piece(String),
}

const JOINS_NEXT_LINE: &str = "+ - * / % ** & ^ | << >> += -= == != < <= > >= and or otherwise , = -> then else";
const JOINS_LAST_LINE: &str = "and or otherwise then else when until where from to";
const CLAUSES: &str = "via through cost toll stride past";
/// What follows a clause's word when that is a name which starts a statement or a rule.
const FOLLOWS_NAME: &str = "= += -= : , . -> index[ call( and or == != < <= > >= + * / % & ^ |";
const RESERVED: &str = "and break by def else erode false flood for from if in let not of or otherwise print read repeat then to true until when where";

impl Token {
    pub fn is_one_of(&self, words: &str) -> bool {
        matches!(self, Self::Word(word) if words.split(' ').any(|listed| listed == word))
    }

    /// How this token changes the depth of brackets.
    pub fn nesting(&self) -> i32 {
        i32::from(self.is_one_of("( [ call( index[")) - i32::from(self.is_one_of(") ]"))
    }
}

pub fn tokens(program: &str) -> Vec<Token> {
    let mut lexer = Lexer { text: program.chars().collect(), position: 0, tokens: Vec::new() };
    lexer.code(false);
    let mut kept: Vec<Token> = Vec::new();
    let mut depth = 0;
    for (index, token) in lexer.tokens.iter().enumerate() {
        depth += token.nesting();
        if !token.is_one_of("\n") {
            kept.push(token.clone());
            continue;
        }
        let following: Vec<_> =
            lexer.tokens[index..].iter().skip_while(|token| token.is_one_of("\n")).take(2).collect();
        let joined = kept.last().is_some_and(|token| token.is_one_of(JOINS_NEXT_LINE))
            || following.first().is_some_and(|token| token.is_one_of(JOINS_LAST_LINE))
            || matches!(following[..], [first, second] if first.is_one_of(CLAUSES) && !second.is_one_of(FOLLOWS_NAME));
        if depth == 0 && !joined {
            kept.push(Token::Word(";".into()));
        }
    }
    kept.extend([";", "}"].map(|word| Token::Word(word.into())));
    kept
}

struct Lexer {
    text: Vec<char>,
    position: usize,
    tokens: Vec<Token>,
}

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl Lexer {
    fn take(&mut self) -> char {
        self.position += 1;
        self.text[self.position - 1]
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> String {
        let taken: String = self.text[self.position..].iter().take_while(|&&character| keep(character)).collect();
        self.position += taken.chars().count();
        taken
    }

    fn word(&mut self, word: &str) {
        self.tokens.push(Token::Word(word.into()));
    }

    fn code(&mut self, in_text: bool) {
        while let Some(&character) = self.text.get(self.position) {
            if character == '}' && in_text {
                self.position += 1;
                return;
            } else if character.is_ascii_digit() {
                let digits = self.take_while(is_name_part).replace('_', "");
                self.tokens.push(Token::Number(digits.parse().expect("a number")));
            } else if is_name_part(character) {
                let name = self.take_while(is_name_part);
                self.word(&name);
            } else {
                self.symbol();
            }
        }
    }

    fn symbol(&mut self) {
        let before = self.position.checked_sub(1).map_or(' ', |index| self.text[index]);
        let touches = (is_name_part(before) || ")]\"".contains(before))
            && !self.tokens.last().is_some_and(|token| token.is_one_of(RESERVED));
        let pair: String = self.text[self.position..].iter().take(2).collect();
        match self.take() {
            ' ' | '\t' | '\r' => {}
            '#' => drop(self.take_while(|character| character != '\n')),
            '"' => self.quoted(),
            '\'' => {
                let first = self.take();
                let character = if first == '\\' { self.escape() } else { first };
                self.position += 1;
                self.tokens.push(Token::Character(character as i64));
            }
            '(' if touches => self.word("call("),
            '[' if touches => self.word("index["),
            _ if ["**", "==", "!=", "<=", ">=", "->", "+=", "-=", "<<", ">>"].contains(&pair.as_str()) => {
                self.position += 1;
                self.word(&pair);
            }
            other => self.word(&other.to_string()),
        }
    }

    fn escape(&mut self) -> char {
        match self.take() {
            'n' => '\n',
            't' => '\t',
            other => other,
        }
    }

    fn quoted(&mut self) {
        self.word("\"");
        loop {
            let character = match self.take() {
                '"' => return self.word("\""),
                '\\' => self.escape(),
                brace @ ('{' | '}') if self.text[self.position] == brace => self.take(),
                '{' => {
                    self.word("(");
                    self.code(true);
                    self.word(")");
                    continue;
                }
                other => other,
            };
            self.tokens.push(Token::Piece(character.into()));
        }
    }
}
