//! A program as written, with the place of every part.

use crate::grid::Format;
use crate::ir::{Form, Measure, Unit};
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
    Read {
        targets: Vec<ReadTarget<'a>>,
        pattern: Option<Vec<crate::ir::PatternPiece>>,
    },
    Require {
        condition: Expression<'a>,
        message: Option<Expression<'a>>,
    },
    Grid(Grid<'a>),
    Neighbors {
        name: Option<Name<'a>>,
        neighborhood: Neighborhood<'a>,
    },
    Outside {
        value: Expression<'a>,
        padding: Option<Expression<'a>>,
        is_growing: bool,
    },
    Wrap(Vec<Axis<'a>>),
    Change(Change<'a>),
    Slide {
        region: Expression<'a>,
        offset: Expression<'a>,
        through: Expression<'a>,
    },
    Reshape(Reshaping<'a>),
    Suppose(Block<'a>),
    /// With several names, the value is taken apart.
    Let {
        names: Vec<Name<'a>>,
        value: Expression<'a>,
    },
    Parameter {
        name: Name<'a>,
        value: Expression<'a>,
    },
    Solve {
        name: Name<'a>,
        value: Expression<'a>,
    },
    Update(Update<'a>),
    /// `r, c = p`
    Unpack {
        names: Vec<Name<'a>>,
        value: Expression<'a>,
    },
    Go(Go<'a>),
    Continue,
    Definition(Definition<'a>),
    For {
        head: ForClause<'a>,
        body: Block<'a>,
    },
    If {
        arms: Vec<(Expression<'a>, Block<'a>)>,
        otherwise: Option<Block<'a>>,
    },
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
    pub unit: Unit,
    /// With `None` for `?`.
    pub count: Option<(Option<Expression<'a>>, Span)>,
    /// What follows `in`: a range or a list.
    pub allowed: Option<Expression<'a>>,
    pub span: Span,
}

/// `name[..][..] = value`, or the same with `+=` or `-=`.
#[derive(Debug)]
pub struct Update<'a> {
    pub name: Name<'a>,
    /// What stands in each pair of brackets, with the place of the target up to there.
    pub path: Vec<(Vec<Expression<'a>>, Span)>,
    /// For `+=` and `-=`.
    pub operator: Option<Arithmetic>,
    pub value: Expression<'a>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Go<'a> {
    pub updates: Vec<Update<'a>>,
    pub condition: Option<Expression<'a>>,
    pub cost: Option<Expression<'a>>,
}

#[derive(Debug)]
pub struct Exploration<'a> {
    pub state: Vec<StateVariable<'a>>,
    pub goal: Option<Expression<'a>>,
    pub body: Block<'a>,
    /// The expression up to its block.
    pub head: Span,
}

#[derive(Debug)]
pub struct StateVariable<'a> {
    pub name: Name<'a>,
    pub start: Expression<'a>,
    /// Whether it starts from each item of `start`.
    pub is_each: bool,
}

#[derive(Debug)]
pub enum Reshaping<'a> {
    Tile(Vec<Expression<'a>>),
    Stretch(Vec<Expression<'a>>),
    RotateLeft,
    RotateRight,
    Transpose,
    Flip(Vec<Axis<'a>>),
}

#[derive(Debug)]
pub struct Grid<'a> {
    /// `None` for `?`.
    pub sizes: Vec<(Option<Expression<'a>>, Span)>,
    pub format: Option<(Format, Span)>,
    pub kinds: Vec<Kind<'a>>,
    pub filled: Option<Expression<'a>>,
    pub form: Option<(Form, Span)>,
    pub until_blank: Option<Span>,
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
    Offsets(Expression<'a>),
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

/// `for name in items`. With several names, each item is taken apart.
#[derive(Debug)]
pub struct ForClause<'a> {
    pub names: Vec<Name<'a>>,
    pub items: Expression<'a>,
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
    Point(Vec<Expression<'a>>),
    /// `first to last` or `first down to last`.
    Range {
        first: Expression<'a>,
        last: Expression<'a>,
        is_falling: bool,
    },
    Explore(Exploration<'a>),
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
            StatementKind::For { body, .. }
            | StatementKind::Change(Change { body: ChangeBody::Repeat(body), .. })
            | StatementKind::Suppose(body) => vec![body],
            StatementKind::Let { value, .. } | StatementKind::Definition(Definition { body: value, .. })
                if let ExpressionKind::Explore(exploration) = &*value.kind =>
            {
                vec![&exploration.body]
            }
            StatementKind::If { arms, otherwise } => arms.iter().map(|(_, body)| body).chain(otherwise).collect(),
            StatementKind::Broken(broken) => broken.blocks.iter().collect(),
            _ => Vec::new(),
        }
    }
}

impl Block<'_> {
    pub fn has_broken_statement(&self) -> bool {
        self.statements.iter().any(|statement| {
            matches!(statement.kind, StatementKind::Broken(_))
                || statement.blocks().into_iter().any(Block::has_broken_statement)
        })
    }
}

impl Definition<'_> {
    /// The name and parameters as written.
    pub fn signature<'s>(&self, source: &'s str) -> &'s str {
        source[self.name.span.start..self.body.span.start].split('=').next().unwrap_or_default().trim_end()
    }
}
