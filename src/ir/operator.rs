//! What a node computes.

use smallvec::SmallVec;

use super::operands::{Operands, with_operands, without_operands};
use super::{Exploration, Finding, NodeId, VariableId};
use crate::number::{Arithmetic, Comparison};

with_operands! {
    /// Operands have exactly the types given, so a number that stands for a field goes through [`Operator::Spread`].
    /// The exception is the cell-by-cell group, where numbers mix with fields and truths with regions.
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
        /// A built-in neighbourhood as a list of points, or of numbers if there is one axis.
        Offsets(Builtin),
        /// The number that a run gives to the program's parameter at this index.
        Parameter(usize),

        // Points. Their arithmetic is spelt out part by part.
        Point(Vec<NodeId>),
        Part { point: NodeId, index: usize },
        /// Of a code point or a text.
        Direction(NodeId),
        /// Of a region's only cell.
        PointOf(NodeId),
        /// Of a region's cells, as a list.
        Points(NodeId),
        /// The region of a list of points.
        AtPoints(NodeId),
        /// One number an axis.
        Inside(Vec<NodeId>),
        /// The list of the neighbours that are on the grid.
        Around { coordinates: Vec<NodeId>, offsets: NodeId },

        // Cell by cell. The result is a field or region if any operand is one.
        /// A number or truth, the same in every cell and outside. `cells` is not this, being false outside.
        Spread(NodeId),
        /// The region `cells`.
        Cells,
        Coordinate { axis: NodeId },
        Negate(NodeId),
        Abs(NodeId),
        Arithmetic { operator: Arithmetic, left: NodeId, right: NodeId },
        /// Two numbers or fields; for `==` and `!=` also two truths or regions, two texts or two lists; or two points.
        /// A chain is the `And` of its comparisons.
        Compare { comparison: Comparison, left: NodeId, right: NodeId },
        Not(NodeId),
        /// `left` guards `right`.
        And { left: NodeId, right: NodeId },
        Or { left: NodeId, right: NodeId },
        /// Under a truth the sides may be of any one type.
        If { condition: NodeId, then: NodeId, otherwise: NodeId },
        /// Numbers or fields. With a text on the right it is `If(value == inf, fallback, Format(value))` instead.
        Otherwise { value: NodeId, fallback: NodeId },
        /// Only within a clause that is judged on each link.
        Next(NodeId),
        /// A field, only where `Next` may stand.
        MoveOffset { axis: NodeId },
        /// A field, only where `Next` may stand.
        MoveIndex,
        /// A field. `touching` is `Neighbors >= 1`.
        Neighbors { operand: NodeId, links: NodeId },
        /// The offset has one number an axis.
        Peek { operand: NodeId, offset: Vec<NodeId> },
        /// A field: the `Min` or `Max` of a field over each cell's neighbours.
        NeighborsExtreme { reduction: Reduction, operand: NodeId, links: NodeId },
        /// `Peek` with a field for each number of the offset.
        PeekBy { operand: NodeId, offset: Vec<NodeId> },
        /// `X[F1, F2]`, with a field for each coordinate.
        Gather { operand: NodeId, coordinates: Vec<NodeId> },
        /// `L[F]`, of a list of numbers or truths.
        Lookup { list: NodeId, index: NodeId },
        /// `find(L, F)`, in a list of numbers. `has` is `FindEach != inf`.
        FindEach { list: NodeId, field: NodeId },
        /// A field itself, or a fault where a rule could not write it. Only the planner makes this.
        Writable(NodeId),

        // Searches.
        Links(LinkClauses),
        Components { region: NodeId, links: NodeId },
        /// How many there are. Only the planner makes this.
        CountComponents { region: NodeId, links: NodeId },
        Flood { region: NodeId, seeds: NodeId, links: NodeId },
        Search(Way),
        RoutePart { part: RoutePart, route: NodeId },
        Perimeter { region: NodeId, links: NodeId },

        Explore(Box<Exploration>),
        Finding { finding: Finding, exploration: NodeId },

        // Regions and fields as wholes.
        Size { axis: NodeId },
        /// One number an axis.
        At(Vec<NodeId>),
        /// Two opposite corners, each with one number an axis.
        Box { one: Vec<NodeId>, other: Vec<NodeId> },
        /// A field or region at a region of one cell. `X[r, c]` is `X[at(r, c)]`.
        AtCell { layer: NodeId, cell: NodeId },
        /// As `AtCell`, but no other cell can fault. Only the planner makes this.
        InCell { layer: NodeId, coordinates: Vec<NodeId> },
        /// `Count`, `Any` or `All` of a region, or another reduction of a field. A field always has a `within`, which
        /// is `Cells` without `in`.
        ReduceCells { reduction: Reduction, operand: NodeId, within: Option<NodeId> },
        Values { field: NodeId, within: NodeId },
        First(NodeId),
        Bounds(NodeId),
        /// The whole grid, or its part around a region.
        Picture { around: Option<NodeId> },

        // Lists.
        List(Vec<NodeId>),
        /// A list of numbers. `last` may be `inf` only directly as the items of a `for` statement.
        Range { first: NodeId, last: NodeId, is_falling: bool },
        /// A region as a list of one-cell regions.
        CellList(NodeId),
        /// A text as a list of numbers.
        CodePoints(NodeId),
        /// The bodies, which are lists, joined, with the variable set to each item in turn.
        /// `[E for x in L if C]` has the body `If(C, List[E], List[])`, and several `for`s nest.
        Each { variable: VariableId, items: NodeId, body: NodeId },
        /// Also a part of a point.
        Item { list: NodeId, index: NodeId },
        /// The first or the last item.
        EndItem { list: NodeId, is_last: bool },
        /// The first position of an item in a list, or of a text in a text; else `inf`. `has` is `Find != inf`.
        Find { list: NodeId, item: NodeId },
        /// A list itself, or a fault unless it has so many items.
        OfLength { list: NodeId, length: usize },
        /// Of a list, as lists, or of a `CellList`, as regions.
        Subsets { items: NodeId, count: NodeId },
        Zip(Vec<NodeId>),
        Drop { list: NodeId, count: NodeId },
        Length(NodeId),
        /// `Count`, `Any` or `All` of truths; the others of numbers, or of fields cell by cell.
        ReduceList { reduction: Reduction, list: NodeId },
        Sort(NodeId),
        Reverse(NodeId),
        Distinct(NodeId),
        Take { list: NodeId, count: NodeId },
        Join { list: NodeId, separator: NodeId },
        /// Two lists or two texts.
        Concatenate { left: NodeId, right: NodeId },
        /// What an assignment adds to the end of its list or text. Only the planner makes this.
        Append(Vec<NodeId>),
        /// Of a list of regions.
        Union(NodeId),
        /// Of a list of regions.
        Label(NodeId),
        /// Of a list builder with a `Stroke` in place of its `List[E]`.
        Paint(NodeId),
        /// Typed as a list of regions, and only inside `Paint`.
        Stroke { region: NodeId, number: NodeId },

        // Texts.
        /// The parts, each as it prints, run together.
        Format(Vec<NodeId>),
        Character(NodeId),
        /// The list of the whole numbers in a text.
        NumbersIn(NodeId),
        Split { text: NodeId, separator: NodeId },
    }
}

with_operands! {
    /// Absent clauses are the `Spread` of 1, false, true and 0. The last three are judged on each link.
    #[derive(Copy)]
    pub struct LinkClauses {
        pub offsets: NodeId,
        pub stride: NodeId,
        pub past: NodeId,
        pub keep: NodeId,
        pub toll: NodeId,
    }
}

with_operands! {
    /// A field, or with `to` a number or a route.
    #[derive(Copy)]
    pub struct Way {
        pub measure: Measure,
        pub from: NodeId,
        /// `Cells` if the program gives none.
        pub through: NodeId,
        /// If the program gives none, the `Spread` of 1, or of 0 if there is a toll.
        pub cost: NodeId,
        pub links: NodeId,
        pub to: Option<NodeId>,
    }
}

impl Operator {
    pub fn operands(&self) -> SmallVec<[NodeId; 6]> {
        let mut operands = SmallVec::new();
        self.each(&mut |operand| operands.push(operand));
        operands
    }

    pub fn for_each_operand_mut(&mut self, mut visit: impl FnMut(&mut NodeId)) {
        self.each_mut(&mut visit);
    }

    /// Whether it works on plain numbers and truths, and on fields and regions one cell at a time. Guards and links
    /// reach through these.
    pub fn is_pointwise(&self) -> bool {
        use Operator::{Abs, And, Arithmetic, Compare, If, Negate, Not, Or, Otherwise};
        matches!(
            self,
            Negate(_)
                | Abs(_)
                | Arithmetic { .. }
                | Compare { .. }
                | Not(_)
                | And { .. }
                | Or { .. }
                | If { .. }
                | Otherwise { .. }
        )
    }

    /// For a lookup, what it looks into, which is evaluated whole. Guards and links reach its other operands.
    pub fn looked_into(&self) -> Option<NodeId> {
        if let Self::Lookup { list: whole, .. }
        | Self::FindEach { list: whole, .. }
        | Self::Gather { operand: whole, .. }
        | Self::PeekBy { operand: whole, .. } = *self
        {
            return Some(whole);
        }
        None
    }

    /// Whether it speaks of the link being judged.
    pub fn needs_link(&self) -> bool {
        matches!(self, Self::Next(_) | Self::MoveOffset { .. } | Self::MoveIndex)
    }
}

without_operands!(Builtin, Measure, RoutePart, Reduction);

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
