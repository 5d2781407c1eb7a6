//! A program with its names resolved, its definitions written out and its types known.

use std::rc::Rc;

use super::arithmetic::Binary;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Number,
    Truth,
    Field,
    Region,
    Text,
    Picture,
    Route,
    History,
    List(Box<Type>),
    /// The items of `[]`.
    Unknown,
}

impl Type {
    pub fn is_cellwise(&self) -> bool {
        matches!(self, Self::Field | Self::Region)
    }

    pub fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    /// What indexing or iterating gives.
    pub fn item(&self) -> Self {
        match self {
            Self::List(item) if **item != Self::Unknown => (**item).clone(),
            Self::Region => Self::Region,
            _ => Self::Number,
        }
    }

    /// The type that holds the values of both.
    pub fn join(&self, other: &Self) -> Self {
        let wider = other.is_cellwise() || *other == Self::Text || *self == Self::Unknown.list();
        if wider { other.clone() } else { self.clone() }
    }
}

pub type Expression = Rc<Node>;

#[derive(Debug)]
pub struct Node {
    pub operator: Operator,
    pub operands: Vec<Expression>,
    pub result: Type,
}

pub fn node(operator: Operator, operands: Vec<Expression>, result: Type) -> Expression {
    Rc::new(Node { operator, operands, result })
}

pub fn number(value: i64) -> Expression {
    node(Operator::Constant(value), vec![], Type::Number)
}

pub fn builtin(name: &str, operands: Vec<Expression>, result: Type) -> Expression {
    node(Operator::Builtin(name.into()), operands, result)
}

#[derive(Debug)]
pub enum Operator {
    // These work cell by cell, and guards reach through them.
    Constant(i64),
    Binary(Binary),
    Abs,
    Not,
    And,
    Or,
    If,
    Otherwise,
    Next,
    MoveIndex,
    MoveOffset,

    // These use every cell of their operands.
    Text(String),
    Variable(usize),
    Kind(Ranges),
    Builtin(String),
    /// The operand for each combination of the clauses.
    Comprehension(Vec<Clause>),
    Search(String, Box<Clauses>),
}

pub type Ranges = Vec<(i64, i64)>;

pub fn covers(ranges: &Ranges, value: i64) -> bool {
    ranges.iter().any(|&(low, high)| low <= value && value <= high)
}

#[derive(Debug)]
pub enum Clause {
    For(usize, Items),
    If(Expression),
}

#[derive(Debug)]
pub enum Items {
    Range(Expression, Expression),
    Of(Expression),
}

#[derive(Debug, Default)]
pub struct Clauses {
    pub from: Option<Expression>,
    pub to: Option<Expression>,
    pub through: Option<Expression>,
    pub cost: Option<Expression>,
    pub toll: Option<Expression>,
    pub stride: Option<Expression>,
    pub past: Option<Expression>,
    pub condition: Option<Expression>,
    pub via: Option<Neighborhood>,
}

#[derive(Debug)]
pub enum Neighborhood {
    Named(String),
    Count(usize),
    Listed(Vec<Vec<Expression>>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Format {
    Chars,
    Digits,
    #[default]
    Numbers,
}

#[derive(Debug, Default)]
pub struct Grid {
    pub sizes: Vec<Option<Expression>>,
    pub format: Format,
    pub legend: Ranges,
    pub closed: bool,
    pub filled: Option<Expression>,
    pub outside: Option<Expression>,
    pub padding: Option<Expression>,
    pub wrap: Vec<Expression>,
    /// The default neighbourhood has the empty name.
    pub neighborhoods: Vec<(String, Neighborhood)>,
}

#[derive(Debug)]
pub struct Target {
    pub slot: usize,
    pub is_word: bool,
    pub range: Option<(Expression, Expression)>,
}

#[derive(Debug)]
pub enum Schedule {
    UntilBreak,
    Times(Expression),
    Until(Expression),
    Stable,
    Repeated,
}

#[derive(Debug)]
pub struct Loop {
    pub schedule: Schedule,
    pub body: Vec<Statement>,
    /// The variables that outlive a round are those in the slots below this one.
    pub outer_slots: usize,
    pub history: Option<usize>,
}

#[derive(Debug)]
pub enum Statement {
    Read(Vec<Target>, Option<Expression>),
    Grid(Box<Grid>),
    Require(Expression),
    Assign(usize, Type, Expression),
    SetItem(usize, Type, Expression, Expression),
    Print(Vec<Expression>),
    If(Expression, Vec<Statement>, Vec<Statement>),
    For(usize, Items, Vec<Statement>),
    Break,
    /// Each rule's condition and value.
    Step(Vec<(Expression, Expression)>),
    Loop(Loop),
    Slide(Expression, Vec<Expression>, Expression),
    Tile(Vec<Expression>),
}
