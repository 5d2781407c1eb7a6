//! A program with its names resolved, its definitions written out and its types known.

use std::rc::Rc;

use super::arithmetic::Binary;
use super::types::Type;

pub type Expression = Rc<Node>;

#[derive(Debug)]
pub struct Node {
    pub operator: Operator,
    pub operands: Vec<Expression>,
    pub result: Type,
    /// Whether it uses the name that a `solve` is working out.
    pub is_recurrent: bool,
}

pub fn node(operator: Operator, operands: Vec<Expression>, result: Type) -> Expression {
    let is_recurrent = matches!(operator, Operator::Unsolved) || operands.iter().any(|operand| operand.is_recurrent);
    Rc::new(Node { operator, operands, result, is_recurrent })
}

pub fn variable(slot: usize, result: Type) -> Expression {
    node(Operator::Variable(slot), vec![], result)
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
    Sign,
    Not,
    And,
    Or,
    If,
    Otherwise,
    Next,
    MoveIndex,
    MoveOffset,
    /// A `solve`'s name in its own expression.
    Unsolved,
    /// Guards reach all operands but the first, which is looked into.
    Lookup(Lookup),

    // These use every cell of their operands.
    Text(String),
    Variable(usize),
    Kind(Ranges),
    Builtin(String),
    /// The operand for each combination of the clauses.
    Comprehension(Vec<Clause>),
    Search(String, Box<Clauses>),
    /// An operator on each part of a point.
    Partwise(Binary),
    Explore(Box<Explore>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lookup {
    Item,
    Has,
    Find,
    Cell,
    Peek,
}

#[derive(Debug)]
pub struct Explore {
    /// The list of the starting states, each a list of its variables.
    pub starts: Expression,
    pub slots: Vec<usize>,
    pub cost_slot: usize,
    pub goal: Option<Expression>,
    pub body: Vec<Statement>,
    pub changes_grid: bool,
    pub reach: Reach,
}

/// How far an `explore` must go for the members that the program mentions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    #[default]
    FirstGoal,
    CostOfFirstGoal,
    Everywhere,
}

/// One name, or several that take a point or a list apart.
#[derive(Debug)]
pub struct Names {
    pub slots: Vec<usize>,
    pub last_is_point: bool,
}

/// An assignment to a variable, or to the piece of it that the indices lead to.
#[derive(Debug)]
pub struct Change {
    pub slot: usize,
    pub indices: Vec<Index>,
    /// Where `+=` and `-=` expect what the target held.
    pub former_slot: Option<usize>,
    pub target_type: Type,
    pub value: Expression,
}

#[derive(Debug)]
pub enum Index {
    Item(Expression),
    Cell(Vec<Expression>),
}

pub type Ranges = Vec<(i64, i64)>;

pub fn covers(ranges: &Ranges, value: i64) -> bool {
    ranges.iter().any(|&(low, high)| low <= value && value <= high)
}

#[derive(Debug)]
pub enum Clause {
    For(Names, Items),
    If(Expression),
}

#[derive(Debug)]
pub enum Items {
    Range(Expression, Expression),
    Falling(Expression, Expression),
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
    Listed(Expression),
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
    pub as_list: bool,
    pub until_blank: bool,
    pub outside: Option<Expression>,
    pub padding: Option<Expression>,
    pub is_growing: bool,
    pub wrap: Vec<Expression>,
    /// The default neighbourhood has the empty name.
    pub neighborhoods: Vec<(String, Neighborhood)>,
}

#[derive(Debug)]
pub struct Read {
    pub targets: Vec<Target>,
    pub records: Records,
    /// Without one, the targets are numbers and words on whatever lines they are.
    pub layout: Option<Layout>,
}

#[derive(Debug)]
pub enum Records {
    One,
    Counted(Expression),
    UntilBlank,
}

#[derive(Debug)]
pub enum Layout {
    Line,
    Pattern(Vec<Piece>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece {
    Literal(char),
    Blanks,
    Number,
    Word,
    Text,
}

#[derive(Debug)]
pub struct Target {
    pub slot: usize,
    pub piece: Piece,
    pub allowed: Option<Expression>,
}

#[derive(Debug)]
pub struct Rule {
    pub region: Expression,
    pub condition: Option<Expression>,
    pub value: Expression,
}

#[derive(Debug)]
pub enum Reshaping {
    Tile(Vec<Expression>),
    Stretch(Vec<Expression>),
    Flip(Vec<Expression>),
    Transpose,
    RotateRight,
    RotateLeft,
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
    /// The variables that outlive a round.
    pub outer_slots: Vec<usize>,
    pub history: Option<usize>,
}

#[derive(Debug)]
pub enum Statement {
    Read(Read),
    Grid(Box<Grid>),
    Require(Expression),
    Assign(Change),
    Bind(Names, Expression),
    /// A cell's coordinates and its new value.
    Write(Vec<Expression>, Expression),
    Solve(usize, Expression),
    Print(Vec<Expression>),
    If(Expression, Vec<Statement>, Vec<Statement>),
    For(Names, Items, Vec<Statement>),
    Break,
    Continue,
    Suppose(Vec<Statement>),
    Go {
        changes: Vec<Change>,
        condition: Option<Expression>,
        cost: Expression,
    },
    Step(Vec<Rule>),
    Loop(Loop),
    Slide(Expression, Expression, Expression),
    Reshape(Reshaping),
}
