//! Statements and the declarations that follow a grid.

use super::expression_parser::cellwise;
use super::lexer::Token;
use super::parser::{Binding, Parser};
use super::tree::{Expression, Format, Grid, Loop, Operator, Schedule, Statement, Target, Type, node, number};

impl Parser {
    /// Statements up to and including a `}`.
    pub fn rest_of_block(&mut self) -> Vec<Statement> {
        let names = self.scope.len();
        let mut statements = Vec::new();
        while !self.eat("}") {
            if self.eat("def") {
                self.definition();
            } else if !self.eat(";") {
                statements.push(self.statement());
            }
        }
        self.scope.truncate(names);
        statements
    }

    fn block(&mut self) -> Vec<Statement> {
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
        let word = self.word();
        if self.sees("= index[") {
            return self.assignment(&word);
        }
        if self.eat(":") {
            let head = self.word();
            let mut named = self.repetition(&head);
            named.history = Some(self.declare(word, Type::History));
            return Statement::Loop(named);
        }
        match word.as_str() {
            "read" => self.read(),
            "grid" => Statement::Grid(Box::new(self.grid())),
            "require" => Statement::Require(self.joined(",").remove(0)),
            "let" => {
                let name = self.word();
                self.expect("=");
                let value = self.expression();
                let declared = self.list_types.get(&self.slots).unwrap_or(&value.result).clone();
                Statement::Assign(self.declare(name, declared.clone()), declared, value)
            }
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
                let (slot, items) = self.iteration();
                let body = self.block();
                self.scope.pop();
                Statement::For(slot, items, body)
            }
            "break" => Statement::Break,
            "slide" => {
                let moving = self.expression();
                self.expect("by");
                let offset = self.offset();
                self.expect("through");
                Statement::Slide(moving, offset, self.expression())
            }
            "tile" => Statement::Tile(self.joined("by")),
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

    fn assignment(&mut self, name: &str) -> Statement {
        let Some(Binding::Stands(variable)) = self.look_up(name) else { panic!("{name} is no variable") };
        let Operator::Variable(slot) = variable.operator else { panic!("{name} is no variable") };
        let index = self.eat("index[").then(|| self.separated("]", Self::expression).remove(0));
        self.expect("=");
        let value = self.expression();
        if let Some(index) = index {
            return Statement::SetItem(slot, variable.result.item(), index, value);
        }
        if variable.result == Type::Unknown.list() && value.result != variable.result {
            self.list_types.insert(slot, value.result.clone());
        }
        Statement::Assign(slot, variable.result.clone(), value)
    }

    fn read(&mut self) -> Statement {
        let (mut targets, mut count, mut covered) = (Vec::<Target>::new(), None, 0);
        while targets.is_empty() || self.eat(",") {
            let is_word = !self.sees_second(", ; } in index[") && self.eat("word");
            let name = self.word();
            let mut declared = if is_word { Type::Text } else { Type::Number };
            if self.eat("index[") {
                count = self.separated("]", Self::expression).pop();
                declared = declared.list();
            }
            targets.push(Target { slot: self.declare(name, declared), is_word, range: None });
            if self.eat("in") {
                let ends = self.joined("to");
                for target in &mut targets[covered..] {
                    target.range = Some((ends[0].clone(), ends[1].clone()));
                }
                covered = targets.len();
            }
        }
        Statement::Read(targets, count)
    }

    fn grid(&mut self) -> Grid {
        let mut grid = Grid::default();
        while grid.sizes.is_empty() || self.eat("by") {
            grid.sizes.push((!self.eat("?")).then(|| self.expression()));
        }
        self.dimensions = grid.sizes.len();
        let format = self.eat("of").then(|| self.word());
        if self.eat("{") {
            grid.closed = format.is_none();
            self.separated("}", |parser| parser.kind(&mut grid));
        }
        match format.as_deref() {
            Some("chars") => grid.format = Format::Chars,
            Some("digits") => grid.format = Format::Digits,
            _ => {}
        }
        grid.filled = self.eat("filled").then(|| self.written());
        loop {
            self.skip_line_ends();
            if !self.sees("neighbors outside wrap") || self.sees_second("= : index[") {
                return grid;
            }
            self.declaration(&mut grid);
        }
    }

    fn kind(&mut self, grid: &mut Grid) {
        self.skip_line_ends();
        if self.sees("}") {
            return;
        }
        let name = self.word();
        let mut ranges = Vec::new();
        while self.eat(": |") {
            let low = self.legend_value(grid);
            ranges.push((low, if self.eat("to") { self.legend_value(grid) } else { low }));
            self.skip_line_ends();
        }
        grid.legend.extend(&ranges);
        self.scope.push((name, Binding::Stands(node(Operator::Kind(ranges), vec![], Type::Region))));
    }

    fn legend_value(&mut self, grid: &mut Grid) -> i64 {
        self.skip_line_ends();
        match self.take() {
            Token::Number(value) => value,
            Token::Character(value) => {
                grid.format = Format::Chars;
                value
            }
            _minus => -self.legend_value(grid),
        }
    }

    fn declaration(&mut self, grid: &mut Grid) {
        match self.word().as_str() {
            "neighbors" => {
                let name = if self.sees_second("=") { self.word() } else { String::new() };
                self.eat("=");
                grid.neighborhoods.push((name, self.neighborhood()));
            }
            "outside" => {
                grid.outside = Some(self.written());
                grid.padding = self.eat("padded").then(|| self.expression());
            }
            _ if self.sees("; }") => grid.wrap = (0..self.dimensions as i64).map(number).collect(),
            _ => {
                while grid.wrap.is_empty() || self.eat(",") {
                    let name = self.word();
                    grid.wrap.push(self.axis(&name));
                }
            }
        }
    }

    /// A value to write, where a kind stands for its first value.
    fn written(&mut self) -> Expression {
        let value = self.expression();
        if let Operator::Kind(ranges) = &value.operator { number(ranges[0].0) } else { value }
    }

    fn repetition(&mut self, head: &str) -> Loop {
        let outer_slots = self.slots;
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

    fn rule(&mut self, arrow: &str) -> (Expression, Expression) {
        let mut condition = self.expression();
        self.expect(arrow);
        let value = self.written();
        if self.eat("when") {
            condition = cellwise(Operator::And, vec![condition, self.expression()], Type::Truth);
        }
        (condition, value)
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
