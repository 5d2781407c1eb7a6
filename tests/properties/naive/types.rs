//! The types of expressions.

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
    Point(usize),
    /// An `explore`, known by the slot of its `cost`, with the name and type of each state variable.
    Search(usize, Vec<(String, Type)>),
    List(Box<Type>),
    /// The items of `[]`.
    Unknown,
}

impl Type {
    pub fn is_cellwise(&self) -> bool {
        matches!(self, Self::Field | Self::Region)
    }

    pub fn is_point(&self) -> bool {
        matches!(self, Self::Point(_))
    }

    pub fn has_items(&self) -> bool {
        matches!(self, Self::List(_) | Self::Text | Self::Point(_))
    }

    pub fn is_list_of_lists(&self) -> bool {
        matches!(self.item(), Self::List(_))
    }

    /// How many numbers it adds to a point.
    pub fn parts(&self) -> usize {
        if let Self::Point(parts) = self { *parts } else { 1 }
    }

    /// The field or region that has this in each cell.
    pub fn spread(&self) -> Self {
        if matches!(self, Self::Truth | Self::Region) { Self::Region } else { Self::Field }
    }

    /// What one cell of a field or region holds.
    pub fn in_one_cell(&self) -> Self {
        if *self == Self::Region { Self::Truth } else { Self::Number }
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
        match (self, other) {
            (Self::List(one), Self::List(another)) => one.join(another).list(),
            (_, Self::Unknown) | (Self::Region, _) => self.clone(),
            // A `solve` is first tried as a field, and this shows that it is none.
            (Self::Field, Self::Truth) | (Self::Truth, Self::Field) => Self::Region,
            (Self::Unknown | Self::Number, _) | (_, Self::Field | Self::Region | Self::Text) => other.clone(),
            _ => self.clone(),
        }
    }
}
