//! A program as written, with the place of every part.

use crate::grid::Format;
use crate::ir::Measure;
use crate::number::{Arithmetic, Comparison};
use crate::span::Span;

#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct Block<'a> {
    pub statements: Vec<Statement<'a>>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Statement<'a> {
    pub kind: StatementKind<'a>,
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind<'a> {
    Read(Vec<ReadTarget<'a>>),
    Require { condition: Expression<'a>, message: Option<Expression<'a>> },
    Grid(Grid<'a>),
    Neighbors { name: Option<Name<'a>>, neighborhood: Neighborhood<'a> },
    Outside { value: Expression<'a>, padding: Option<Expression<'a>> },
    Wrap(Vec<Axis<'a>>),
    Change(Change<'a>),
    Slide { region: Expression<'a>, offset: Offset<'a>, through: Expression<'a> },
    Tile(Vec<Expression<'a>>),
    Let { name: Name<'a>, value: Expression<'a> },
    Assign { name: Name<'a>, index: Option<Expression<'a>>, value: Expression<'a> },
    Definition(Definition<'a>),
    For { head: ForClause<'a>, body: Block<'a> },
    If { arms: Vec<(Expression<'a>, Block<'a>)>, otherwise: Option<Block<'a>> },
    Break,
    Print(Vec<Expression<'a>>),
    Broken(Broken<'a>),
}

/// What can be made out of a statement that does not parse.
#[derive(Debug)]
pub struct Broken<'a> {
    /// The names that it may have been meant to declare.
    pub names: Vec<Name<'a>>,
    pub may_be_grid: bool,
    pub blocks: Vec<Block<'a>>,
}

#[derive(Debug)]
pub struct ReadTarget<'a> {
    pub name: Name<'a>,
    pub is_word: bool,
    pub count: Option<Expression<'a>>,
    pub range: Option<(Expression<'a>, Expression<'a>)>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Grid<'a> {
    /// `None` for `?`.
    pub sizes: Vec<(Option<Expression<'a>>, Span)>,
    pub format: Option<(Format, Span)>,
    pub kinds: Vec<Kind<'a>>,
    pub filled: Option<Expression<'a>>,
}

#[derive(Debug)]
pub struct Kind<'a> {
    pub name: Name<'a>,
    /// Ranges, whose ends are the same for a single value.
    pub values: Vec<(CellValue, CellValue)>,
}

#[derive(Clone, Copy, Debug)]
pub struct CellValue {
    pub number: i64,
    pub is_character: bool,
    pub span: Span,
}

#[derive(Debug)]
pub enum Neighborhood<'a> {
    Named(Name<'a>),
    Count(i64, Span),
    Offsets(Vec<Offset<'a>>, Span),
}

#[derive(Debug)]
pub struct Offset<'a> {
    pub parts: Vec<Expression<'a>>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Axis<'a> {
    Named(Name<'a>),
    Numbered(Expression<'a>),
}

#[derive(Debug)]
pub struct Change<'a> {
    pub history: Option<Name<'a>>,
    pub schedule: Option<Schedule<'a>>,
    pub body: ChangeBody<'a>,
    /// The statement up to its block or rules.
    pub head: Span,
}

#[derive(Debug)]
pub enum ChangeBody<'a> {
    Step(Vec<Rule<'a>>),
    Erode { from: Name<'a>, to: Name<'a>, condition: Expression<'a> },
    Repeat(Block<'a>),
}

#[derive(Debug)]
pub struct Rule<'a> {
    pub region: Expression<'a>,
    pub value: Expression<'a>,
    pub condition: Option<Expression<'a>>,
}

#[derive(Debug)]
pub enum Schedule<'a> {
    Times(Expression<'a>),
    UntilStable,
    UntilRepeated,
    Until(Expression<'a>),
}

#[derive(Debug)]
pub struct Definition<'a> {
    pub name: Name<'a>,
    pub parameters: Vec<Name<'a>>,
    pub body: Expression<'a>,
}

/// `for name in items`, or `for name in items to last`.
#[derive(Debug)]
pub struct ForClause<'a> {
    pub name: Name<'a>,
    pub items: Expression<'a>,
    pub last: Option<Expression<'a>>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Expression<'a> {
    pub kind: Box<ExpressionKind<'a>>,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExpressionKind<'a> {
    Number(i64),
    Character(char),
    Truth(bool),
    Text(Vec<TextPart<'a>>),
    /// A name, or the picture `grid`.
    Name(Name<'a>),
    Parenthesized(Expression<'a>),
    List(Vec<Expression<'a>>),
    Builder(Builder<'a>),
    Negate(Expression<'a>),
    Not(Expression<'a>),
    Binary {
        operator: Binary,
        sign: Span,
        left: Expression<'a>,
        right: Expression<'a>,
    },
    Compare {
        first: Expression<'a>,
        rest: Vec<(Comparison, Expression<'a>)>,
    },
    If {
        condition: Expression<'a>,
        then: Expression<'a>,
        otherwise: Expression<'a>,
    },
    Call(Call<'a>),
    Index {
        target: Expression<'a>,
        indices: Vec<Expression<'a>>,
    },
    /// `target.name`, with the arguments if it is called.
    Member {
        target: Expression<'a>,
        name: Name<'a>,
        arguments: Option<Vec<Expression<'a>>>,
    },
    Search(Search<'a>),
    /// Stands for a part whose error has been reported.
    Broken,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Arithmetic(Arithmetic),
    And,
    Or,
    Otherwise,
}

#[derive(Debug)]
pub enum TextPart<'a> {
    Literal(String),
    Hole(Expression<'a>),
}

#[derive(Debug)]
pub struct Builder<'a> {
    pub element: Expression<'a>,
    /// Each `for` with the `if`s that follow it.
    pub loops: Vec<(ForClause<'a>, Vec<Expression<'a>>)>,
}

#[derive(Debug)]
pub struct Call<'a> {
    pub name: Name<'a>,
    pub arguments: Vec<Expression<'a>>,
    /// The region after `in`.
    pub within: Option<Expression<'a>>,
    pub clauses: Vec<Clause<'a>>,
}

#[derive(Debug)]
pub struct Search<'a> {
    pub kind: SearchKind<'a>,
    pub clauses: Vec<Clause<'a>>,
}

#[derive(Debug)]
pub enum SearchKind<'a> {
    Components(Expression<'a>),
    Flood { region: Expression<'a>, from: Expression<'a> },
    Way { measure: Measure, from: Expression<'a> },
}

#[derive(Debug)]
pub struct Clause<'a> {
    pub word: Name<'a>,
    pub operand: ClauseOperand<'a>,
    pub span: Span,
}

#[derive(Debug)]
pub enum ClauseOperand<'a> {
    Neighborhood(Neighborhood<'a>),
    Expression(Expression<'a>),
}

impl<'a> Expression<'a> {
    /// The search that the expression ends with, unless that is in parentheses.
    pub fn trailing_search(&self) -> Option<(&Search<'a>, Span)> {
        let mut last = self;
        loop {
            last = match &*last.kind {
                ExpressionKind::Search(search) => return Some((search, last.span)),
                ExpressionKind::Negate(right)
                | ExpressionKind::Not(right)
                | ExpressionKind::Binary { right, .. }
                | ExpressionKind::If { otherwise: right, .. } => right,
                ExpressionKind::Compare { rest, .. } => &rest.last()?.1,
                _ => return None,
            };
        }
    }
}

impl<'a> Statement<'a> {
    /// The blocks directly inside the statement.
    pub fn blocks(&self) -> Vec<&Block<'a>> {
        match &self.kind {
            StatementKind::For { body, .. } | StatementKind::Change(Change { body: ChangeBody::Repeat(body), .. }) => {
                vec![body]
            }
            StatementKind::If { arms, otherwise } => arms.iter().map(|(_, body)| body).chain(otherwise).collect(),
            StatementKind::Broken(broken) => broken.blocks.iter().collect(),
            _ => Vec::new(),
        }
    }
}

impl Definition<'_> {
    /// The name and parameters as written.
    pub fn signature<'s>(&self, source: &'s str) -> &'s str {
        source[self.name.span.start..self.body.span.start].split('=').next().unwrap_or_default().trim_end()
    }
}
