//! Blocks, and the statements that have no parser of their own.

use super::operators::{as_region, choice};
use super::parser::{Binding, Parser};
use super::tree::{Expression, Loop, Operator, Reshaping, Rule, Schedule, Statement, node, number};
use super::types::Type;

impl Parser {
    /// Statements up to and including a `}`.
    pub fn rest_of_block(&mut self) -> Vec<Statement> {
        let names = self.scope.len();
        let dimensions = self.dimensions;
        let mut statements = Vec::new();
        while !self.eat("}") {
            if self.eat("def") {
                self.definition();
            } else if !self.eat(";") {
                statements.push(self.statement());
            }
        }
        self.scope.truncate(names);
        self.dimensions = dimensions;
        statements
    }

    pub fn block(&mut self) -> Vec<Statement> {
        self.expect("{");
        self.rest_of_block()
    }

    fn definition(&mut self) {
        let mut name = self.word();
        let mut parameters = Vec::new();
        if self.eat("call(") {
            name.push('(');
            parameters = self.separated(")", Self::word);
        }
        self.expect("=");
        self.scope.push((name, Binding::Definition { parameters, start: self.position, scope: self.scope.len() }));
        self.position = self.find("; }");
    }

    fn statement(&mut self) -> Statement {
        if self.sees_second("= += -= , . index[") {
            return self.assignment();
        }
        let word = self.word();
        if self.eat(":") {
            let head = self.word();
            let mut named = self.repetition(&head);
            named.history = Some(self.declare(word, Type::History));
            return Statement::Loop(named);
        }
        match word.as_str() {
            "read" => Statement::Read(self.read()),
            "grid" => Statement::Grid(Box::new(self.grid())),
            "require" => Statement::Require(self.joined(",").remove(0)),
            "let" | "param" => {
                let words = self.words();
                self.expect("=");
                let value = self.expression();
                Statement::Bind(self.declare_all(words, value.result.clone()), value)
            }
            "solve" => self.solve(),
            "print" if self.sees("; }") => Statement::Print(vec![]),
            "print" => Statement::Print(self.joined(",")),
            "if" => {
                let (condition, yes) = (self.expression(), self.block());
                let no = match self.eat("else") {
                    true if self.sees("if") => vec![self.statement()],
                    true => self.block(),
                    false => vec![],
                };
                Statement::If(condition, yes, no)
            }
            "for" => {
                let outer = self.scope.len();
                let (names, items) = self.iteration();
                let body = self.block();
                self.scope.truncate(outer);
                Statement::For(names, items, body)
            }
            "break" => Statement::Break,
            "continue" => Statement::Continue,
            "suppose" => Statement::Suppose(self.block()),
            "go" => self.go(),
            "slide" => {
                self.writes += 1;
                let moving = self.expression();
                self.expect("by");
                let offset = self.expression();
                self.expect("through");
                Statement::Slide(moving, offset, self.expression())
            }
            "tile" => Statement::Reshape(Reshaping::Tile(self.joined("by"))),
            "stretch" => Statement::Reshape(Reshaping::Stretch(self.joined("by"))),
            "flip" => Statement::Reshape(Reshaping::Flip(self.axes())),
            "transpose" => Statement::Reshape(Reshaping::Transpose),
            "rotate" if self.eat("left") => Statement::Reshape(Reshaping::RotateLeft),
            "rotate" if self.eat("right") => Statement::Reshape(Reshaping::RotateRight),
            head => Statement::Loop(self.repetition(head)),
        }
    }

    fn joined(&mut self, separator: &str) -> Vec<Expression> {
        let mut expressions = vec![self.expression()];
        while self.eat(separator) {
            expressions.push(self.expression());
        }
        expressions
    }

    fn solve(&mut self) -> Statement {
        let name = self.word();
        self.expect("=");
        let (start, slots) = (self.position, self.slots);
        let mut attempt = |assumed: Type| {
            (self.position, self.slots) = (start, slots);
            self.scope.push((name.clone(), Binding::Stands(node(Operator::Unsolved, vec![], assumed))));
            let value = self.expression();
            self.scope.pop();
            value
        };
        let mut value = attempt(Type::Field);
        if value.result.spread() == Type::Region {
            value = attempt(Type::Region);
        }
        Statement::Solve(self.declare(name, value.result.spread()), value)
    }

    pub fn written(&mut self) -> Expression {
        kinds_as_values(&self.expression())
    }

    fn repetition(&mut self, head: &str) -> Loop {
        let outer_slots = self.slots_in_scope();
        let once = Schedule::Times(number(1));
        let (schedule, body) = match head {
            "repeat" => (self.schedule().unwrap_or(Schedule::UntilBreak), self.block()),
            "erode" => {
                let rule = self.rule("to");
                self.eat(",");
                (self.schedule().unwrap_or(once), vec![Statement::Step(vec![rule])])
            }
            "step" => {
                let schedule = self.schedule().unwrap_or(once);
                self.expect("{");
                self.skip_line_ends();
                let rules = self.separated("}", |parser| (parser.rule("->"), parser.skip_line_ends()).0);
                (schedule, vec![Statement::Step(rules)])
            }
            _ => panic!("unknown statement {head}"),
        };
        Loop { schedule, body, outer_slots, history: None }
    }

    fn rule(&mut self, arrow: &str) -> Rule {
        self.writes += 1;
        let region = as_region(self.expression());
        self.expect(arrow);
        let value = self.written();
        Rule { region, value, condition: self.eat("when").then(|| self.expression()) }
    }

    fn schedule(&mut self) -> Option<Schedule> {
        if self.sees("{ ; }") {
            return None;
        }
        if !self.eat("until") {
            let count = self.expression();
            self.expect("times");
            return Some(Schedule::Times(count));
        }
        Some(match self.sees_second("{ ; }") {
            true if self.eat("stable") => Schedule::Stable,
            true if self.eat("repeated") => Schedule::Repeated,
            _ => Schedule::Until(self.expression()),
        })
    }
}

/// In a value to write, a kind stands for its first value.
fn kinds_as_values(value: &Expression) -> Expression {
    match (&value.operator, &value.operands[..]) {
        (Operator::Kind(ranges), _) => number(ranges[0].0),
        (Operator::If, [condition, yes, no]) => choice(condition.clone(), kinds_as_values(yes), kinds_as_values(no)),
        _ => value.clone(),
    }
}
