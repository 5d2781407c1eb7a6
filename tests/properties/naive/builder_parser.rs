//! List builders, and the items that they and `for` go through.

use super::parser::Parser;
use super::tree::{Clause, Expression, Items, Names, Operator, builtin, node, variable};
use super::types::Type;

impl Parser {
    /// Parses the clauses before the item, which uses their names. For `paint`, an item is a region and its number.
    pub fn comprehension(&mut self, close: &str, paints: bool) -> Option<Expression> {
        let (start, clauses_start) = (self.position, self.find("for ) ]"));
        if !self.tokens[clauses_start].is_one_of("for") {
            return None;
        }
        let outer = self.scope.len();
        let mut painted = None;
        self.position = clauses_start;
        let clauses = self.separated(close, |parser| {
            if parser.eat("if") {
                return Clause::If(parser.expression());
            }
            parser.expect("for");
            let (names, items) = parser.iteration();
            painted = Some(variable(names.slots[0], Type::Region));
            Clause::For(names, items)
        });
        let end = std::mem::replace(&mut self.position, start);
        let mut item = self.expression();
        if paints {
            item = builtin("list", vec![painted?, item], Type::Unknown);
        }
        self.position = end;
        self.scope.truncate(outer);
        let result = item.result.clone().list();
        Some(node(Operator::Comprehension(clauses), vec![item], result))
    }

    /// `NAMES in ITEMS`, which declares the names.
    pub fn iteration(&mut self) -> (Names, Items) {
        let words = self.words();
        self.expect("in");
        let (items, item_type) = self.items();
        (self.declare_all(words, item_type), items)
    }

    /// The items, and the type of each.
    pub fn items(&mut self) -> (Items, Type) {
        let first = self.expression();
        let item_type = first.result.item();
        let is_falling = self.eat("down");
        let items = match self.eat("to") {
            true if is_falling => Items::Falling(first, self.expression()),
            true => Items::Range(first, self.expression()),
            false => Items::Of(first),
        };
        (items, item_type)
    }

    /// An expression, or a range as the list of its numbers.
    pub fn expression_or_range(&mut self) -> Expression {
        match self.items().0 {
            Items::Of(expression) => expression,
            range => {
                let slot = self.new_slot();
                let clause = Clause::For(Names { slots: vec![slot], last_is_point: false }, range);
                node(Operator::Comprehension(vec![clause]), vec![variable(slot, Type::Number)], Type::Number.list())
            }
        }
    }
}
