//! The `grid` statement and the declarations that follow it.

use super::lexer::Token;
use super::parser::{Binding, Parser};
use super::tree::{Expression, Format, Grid, Operator, node, number};
use super::types::Type;

impl Parser {
    pub fn grid(&mut self) -> Grid {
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
        grid.as_list = self.eat("as") && self.eat("list");
        grid.until_blank = self.eat("until") && self.eat("blank");
        loop {
            self.skip_line_ends();
            if !self.sees("neighbors outside wrap") || self.sees_second("= += -= , : index[") {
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
                let neighborhood = self.neighborhood();
                self.scope.push((format!("via {name}"), Binding::Stands(number(0))));
                grid.neighborhoods.push((name, neighborhood));
            }
            "outside" => {
                grid.outside = Some(self.written());
                grid.padding = self.eat("padded").then(|| self.expression());
                grid.is_growing = self.eat("growing");
            }
            _ => grid.wrap = self.axes(),
        }
    }

    /// The axes that `wrap` or `flip` names.
    pub fn axes(&mut self) -> Vec<Expression> {
        if self.sees("; }") {
            return (0..self.dimensions as i64).map(number).collect();
        }
        let mut axes = Vec::new();
        while axes.is_empty() || self.eat(",") {
            let name = self.word();
            axes.push(self.axis(&name));
        }
        axes
    }
}
