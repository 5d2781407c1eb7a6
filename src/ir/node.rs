//! Expressions, as a flat graph of operators.

use std::ops::Index;

use smallvec::SmallVec;

use super::VariableId;
use crate::number::{Arithmetic, Comparison};
use crate::span::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A node's operands always come before it, and any node may have several users.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
}

impl Graph {
    pub fn add(&mut self, operator: Operator, operands: &[NodeId], value_type: Type, span: Span) -> NodeId {
        self.nodes.push(Node { operator, operands: operands.into(), value_type, span });
        NodeId(self.nodes.len() as u32 - 1)
    }
}

impl Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub operator: Operator,
    pub operands: SmallVec<[NodeId; 4]>,
    pub value_type: Type,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Number,
    Truth,
    Field,
    Region,
    Text,
    Picture,
    Route,
    List(Item),
    /// The type of [`Operator::Links`], which users cannot name.
    Links,
}

impl Type {
    /// Whether a value of this type has something in every cell.
    pub fn is_cellwise(self) -> bool {
        matches!(self, Self::Field | Self::Region)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Number,
    Truth,
    Text,
    Region,
    Field,
}

/// What a node computes. Each comment starts with the operands, in order.
///
/// Operands have exactly the types given, so a number that stands for a field goes through [`Operator::Spread`].
/// The exception is the cell-by-cell group, where numbers mix with fields and truths with regions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[repr(u8)] // A plain tag, which the engine matches on for every node that it evaluates.
pub enum Operator {
    // Leaves.
    Number(i64),
    Truth(bool),
    Text(String),
    Variable(VariableId),
    /// The region of the legend's kind at this index.
    Kind(usize),
    Value,
    Border,
    Eof,
    /// A built-in neighbourhood as a flat list of numbers, one offset after another.
    Offsets(Builtin),

    // Cell by cell. The result is a field or region if any operand is one.
    /// `[number or truth]`: the same in every cell and outside. `cells` is not this, being false outside.
    Spread,
    /// The region `cells`.
    Cells,
    /// `[axis: number]`: a field of coordinates.
    Coordinate,
    /// `[a]`
    Negate,
    /// `[a]`
    Abs,
    /// `[a, b]`
    Arithmetic(Arithmetic),
    /// `[a, b]`: two numbers or fields; for `==` and `!=` also two truths or regions, or two texts.
    /// A chain is the `And` of its comparisons.
    Compare(Comparison),
    /// `[a]`
    Not,
    /// `[a, b]`
    And,
    /// `[a, b]`
    Or,
    /// `[condition, then, else]`. Under a truth the sides may also be two texts, lists, pictures or routes.
    If,
    /// `[a, b]`: numbers or fields. With a text on the right it is `If(a == inf, b, Format(a))` instead.
    Otherwise,
    /// `[field or region]`, only within the link operands of [`Operator::Links`].
    Next,
    /// `[axis: number]`: a field, only where `Next` may stand.
    MoveOffset,
    /// A field, only where `Next` may stand.
    MoveIndex,
    /// `[field or region, links]`: a field. `touching` is `Neighbors >= 1`.
    Neighbors,
    /// `[field or region, one number an axis...]`
    Peek,
    /// `[field]`: itself, or a fault where a rule could not write it. Only the planner makes this.
    Writable,

    // Searches.
    /// `[offsets: list of numbers, stride: field, past: region, where: region, toll: field]`.
    /// Absent clauses are the `Spread` of 1, false, true and 0.
    Links,
    /// `[region, links]`
    Components,
    /// `[region, links]`: how many there are. Only the planner makes this.
    CountComponents,
    /// `[region, seeds, links]`
    Flood,
    /// `[from, through, cost: field, links]` for a field, and `[.., to]` for a number or route.
    /// Without `through` it is `Cells`; without `cost`, the `Spread` of 1, or of 0 if there is a toll.
    Search(Measure),
    /// `[route]`
    RoutePart(RoutePart),
    /// `[region, links]`
    Perimeter,

    // Regions and fields as wholes.
    /// `[axis: number]`
    Size,
    /// `[one number an axis...]`
    At,
    /// `[one corner's numbers..., the other's...]`
    Box,
    /// `[field or region, cell: region]`. `X[r, c]` is `X[at(r, c)]`.
    AtCell,
    /// `[region]`: `Count`, `Any` or `All`; or `[field or region, within: region]`, for every reduction,
    /// `within` being `Cells` for a field without `in`.
    ReduceCells(Reduction),
    /// `[field, within: region]`
    Values,
    /// `[region]`
    First,
    /// `[region]`
    Bounds,
    /// `[]` for `grid`, `[region]` for `crop`.
    Picture,

    // Lists.
    /// `[items...]`
    List,
    /// `[first, last]`: a list of numbers. `last` may be `inf` only directly as the items of a `for` statement.
    Range,
    /// `[region]`: a list of one-cell regions, for iterating over a region.
    CellList,
    /// `[text]`: a list of numbers, for indexing, counting or iterating over a text.
    CodePoints,
    /// `[items: list, body: list]`: the bodies joined, with the variable set to each item in turn.
    /// `[E for x in L if C]` is `Each(x)[L, If[C, List[E], List[]]]`, and several `for`s nest.
    Each(VariableId),
    /// `[list, index]`
    Item,
    /// `[list]`: its length.
    Length,
    /// `[list]`: `Count`, `Any` or `All` of truths; the others of numbers, or of fields cell by cell.
    ReduceList(Reduction),
    /// `[list]` of numbers, truths or texts.
    Sort,
    /// `[list]`
    Reverse,
    /// `[list]`
    Distinct,
    /// `[list, count]`
    Take,
    /// `[list, separator: text]`, of numbers, truths or texts.
    Join,
    /// `[a, b]`: two lists or two texts.
    Concatenate,
    /// `[parts...]`: what an assignment adds to the end of its list or text. Only the planner makes this.
    Append,
    /// `[list of regions]`
    Union,
    /// `[list of regions]`
    Label,
    /// `[strokes]`: a list builder of type `List(Region)` with a `Stroke` in place of its `List[E]`.
    Paint,
    /// `[region, number]`, of type `List(Region)`, only inside `Paint`.
    Stroke,

    // Texts.
    /// `[parts...]`: numbers, truths, texts or lists of those, each as it prints, run together.
    Format,
    /// `[number]`
    Character,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    Orthogonal,
    Surrounding,
    Diagonal,
    /// Two cells along one axis and one along another.
    Knight,
    Axial,
    /// Cells that share a face or an edge: `18` in three dimensions.
    FacesAndEdges,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    Distance,
    Bottleneck,
    Route,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RoutePart {
    Found,
    Cost,
    Cells,
    Moves,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reduction {
    Count,
    Any,
    All,
    Sum,
    Product,
    Min,
    Max,
}
