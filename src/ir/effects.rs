//! What expressions read and what statements change.
//!
//! Both matches name every case. One that fell into a default would compile, and then be served a stale value.

use smallvec::{SmallVec, smallvec};

use super::{Graph, Node, Operator, Statement, StatementKind, VariableId};

/// Something that a run can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(pub u32);

impl Slot {
    /// The values of the grid's cells.
    pub const CONTENTS: Self = Self(0);
    pub const SHAPE: Self = Self(1);
    /// The place in the input.
    pub const INPUT: Self = Self(2);
    const FIRST_VARIABLE: u32 = 3;

    pub fn of(variable: VariableId) -> Self {
        Self(Self::FIRST_VARIABLE + variable.0)
    }

    pub fn variable(self) -> Option<VariableId> {
        self.0.checked_sub(Self::FIRST_VARIABLE).map(VariableId)
    }

    pub fn count(variables: usize) -> usize {
        Self::FIRST_VARIABLE as usize + variables
    }
}

impl Node {
    /// What the node reads itself, apart from its operands.
    pub fn reads(&self) -> SmallVec<[Slot; 4]> {
        use Operator::*;
        let mut reads = match self.operator {
            Variable(variable) => smallvec![Slot::of(variable)],
            Kind(_) | Value | Picture { .. } => smallvec![Slot::CONTENTS, Slot::SHAPE],
            Eof => smallvec![Slot::INPUT],
            Explore(ref exploration) if exploration.holds_grid => smallvec![Slot::CONTENTS, Slot::SHAPE],
            PointOf(_)
            | Points(_)
            | AtPoints(_)
            | Inside(_)
            | Around { .. }
            | NeighborsExtreme { .. }
            | PeekBy { .. }
            | Gather { .. }
            | Lookup { .. }
            | FindEach { .. }
            | InCell { .. }
            | Border
            | Cells
            | Coordinate { .. }
            | MoveOffset { .. }
            | MoveIndex
            | Next(_)
            | Spread(_)
            | Writable(_)
            | Neighbors { .. }
            | Peek { .. }
            | Links(_)
            | Components { .. }
            | CountComponents { .. }
            | Flood { .. }
            | Search(_)
            | Perimeter { .. }
            | Size { .. }
            | At(_)
            | Box { .. }
            | AtCell { .. }
            | ReduceCells { .. }
            | Values { .. }
            | First(_)
            | Bounds(_)
            | CellList(_)
            | Union(_)
            | Label(_)
            | Paint(_)
            | Stroke { .. } => {
                smallvec![Slot::SHAPE]
            }
            Parameter(_)
            | Point(_)
            | Part { .. }
            | Direction(_)
            | Explore(_)
            | Finding { .. }
            | EndItem { .. }
            | Find { .. }
            | OfLength { .. }
            | Subsets { .. }
            | Zip(_)
            | Drop { .. }
            | NumbersIn(_)
            | Split { .. }
            | Number(_)
            | Truth(_)
            | Text(_)
            | Offsets(_)
            | Negate(_)
            | Abs(_)
            | Arithmetic { .. }
            | Compare { .. }
            | Not(_)
            | And { .. }
            | Or { .. }
            | If { .. }
            | Otherwise { .. }
            | RoutePart { .. }
            | List(_)
            | Range { .. }
            | CodePoints(_)
            | Each { .. }
            | Item { .. }
            | Length(_)
            | ReduceList { .. }
            | Sort(_)
            | Reverse(_)
            | Distinct(_)
            | Take { .. }
            | Join { .. }
            | Concatenate { .. }
            | Append(_)
            | Format(_)
            | Character(_) => SmallVec::new(),
        };
        if self.value_type.is_cellwise() {
            reads.push(Slot::SHAPE);
        }
        reads
    }

    /// The variables that the node itself gives values to, which are nothing to the program around it.
    pub fn bound_variables(&self, graph: &Graph) -> Vec<VariableId> {
        if let Operator::Explore(exploration) = &self.operator {
            let mut bound = Effects::of(graph, &exploration.body).declared;
            bound.extend(Effects::of(graph, &exploration.start).declared);
            bound.push(exploration.cost);
            return bound;
        }
        if let Operator::Each { variable, .. } = self.operator { vec![variable] } else { Vec::new() }
    }
}

/// What running a block may do.
#[derive(Debug, Default)]
pub struct Effects {
    /// Variables from outside the block that it assigns, other than those in `grown`.
    pub assigned: Vec<VariableId>,
    /// Lists and texts from outside the block that it only adds to, so that their lengths tell whether they changed.
    pub grown: Vec<VariableId>,
    pub declared: Vec<VariableId>,
    changes_cells: bool,
    reshapes: bool,
    makes_grid: bool,
    reads: bool,
    prints: bool,
}

impl Effects {
    pub fn of(graph: &Graph, block: &[Statement]) -> Self {
        let mut effects = Self::default();
        effects.add(graph, block);
        effects.declared.sort_unstable();
        for variables in [&mut effects.assigned, &mut effects.grown] {
            variables.sort_unstable();
            variables.dedup();
            variables.retain(|variable| effects.declared.binary_search(variable).is_err());
        }
        effects.grown.retain(|variable| effects.assigned.binary_search(variable).is_err());
        effects
    }

    fn add(&mut self, graph: &Graph, block: &[Statement]) {
        for statement in block {
            match &statement.kind {
                StatementKind::Read { targets, .. } => {
                    self.reads = true;
                    self.declared.extend(targets.iter().map(|target| target.variable));
                }
                StatementKind::Grid(grid) => {
                    self.makes_grid = true;
                    self.reads |= grid.filled.is_none();
                }
                StatementKind::Let { variable, .. }
                | StatementKind::Solve { variable, .. }
                | StatementKind::For { variable, .. } => self.declared.push(*variable),
                StatementKind::Assign { variable, value } if matches!(graph[*value].operator, Operator::Append(_)) => {
                    self.grown.push(*variable)
                }
                StatementKind::Assign { variable, .. } | StatementKind::SetItem { variable, .. } => {
                    self.assigned.push(*variable)
                }
                StatementKind::Loop(inner) => self.declared.extend(inner.history.variables()),
                StatementKind::Print(_) => self.prints = true,
                StatementKind::Step(_)
                | StatementKind::Write(_)
                | StatementKind::Slide { .. }
                | StatementKind::Poke { .. } => self.changes_cells = true,
                StatementKind::Reshape(_) => self.reshapes = true,
                StatementKind::Require { .. }
                | StatementKind::If { .. }
                | StatementKind::Break
                | StatementKind::Continue
                | StatementKind::Suppose(_)
                | StatementKind::Go { .. } => {}
            }
            statement.blocks().for_each(|block| self.add(graph, block));
        }
    }

    /// Adds variables that are set anew before each run of the block.
    pub fn declare(&mut self, variables: impl IntoIterator<Item = VariableId>) {
        self.declared.extend(variables);
        self.declared.sort_unstable();
    }

    /// Whether it changes a grid that outlives it.
    pub fn changes_grid(&self) -> bool {
        (self.changes_cells || self.reshapes) && !self.makes_grid
    }

    pub fn makes_grid(&self) -> bool {
        self.makes_grid
    }

    pub fn reshapes(&self) -> bool {
        self.reshapes
    }

    pub fn reads(&self) -> bool {
        self.reads
    }

    pub fn prints(&self) -> bool {
        self.prints
    }

    /// Whether it neither reads nor prints, so that its rounds may be skipped.
    pub fn is_silent(&self) -> bool {
        !self.reads && !self.prints
    }

    pub fn writes(&self, slot: Slot) -> bool {
        if let Some(variable) = slot.variable() {
            return [&self.assigned, &self.grown, &self.declared]
                .iter()
                .any(|list| list.binary_search(&variable).is_ok());
        }
        match slot {
            Slot::CONTENTS => self.changes_cells || self.reshapes || self.makes_grid,
            Slot::SHAPE => self.reshapes || self.makes_grid,
            _ => self.reads,
        }
    }
}
