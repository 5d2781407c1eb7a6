//! The types of values.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Number,
    Truth,
    Field,
    Region,
    Text,
    Picture,
    Route,
    /// With its number of parts.
    Point(u8),
    /// What an `explore` found. The number tells one `explore` from another.
    Exploration(u32),
    List(Item),
    /// The type of [`Operator::Links`](super::Operator::Links), which users cannot name.
    Links,
}

/// What a list holds: an element within so many further lists. This keeps a type that nests small enough to copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Item {
    lists: u8,
    element: Element,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Element {
    Number,
    Truth,
    Text,
    Region,
    Field,
    Point(u8),
}

impl Item {
    pub fn point(parts: usize) -> Self {
        Self { lists: 0, element: Element::Point(parts as u8) }
    }

    pub const NUMBER: Self = Self { lists: 0, element: Element::Number };
    pub const TRUTH: Self = Self { lists: 0, element: Element::Truth };
    pub const TEXT: Self = Self { lists: 0, element: Element::Text };
    pub const REGION: Self = Self { lists: 0, element: Element::Region };
    pub const FIELD: Self = Self { lists: 0, element: Element::Field };

    pub fn value_type(self) -> Type {
        if self.lists > 0 {
            return Type::List(Self { lists: self.lists - 1, ..self });
        }
        match self.element {
            Element::Number => Type::Number,
            Element::Truth => Type::Truth,
            Element::Text => Type::Text,
            Element::Region => Type::Region,
            Element::Field => Type::Field,
            Element::Point(parts) => Type::Point(parts),
        }
    }
}

impl Type {
    /// Whether a value of this type has something in every cell.
    pub fn is_cellwise(self) -> bool {
        matches!(self, Self::Field | Self::Region)
    }

    /// How many numbers make up a number, a truth or a point.
    pub fn width(self) -> Option<usize> {
        if let Self::Point(parts) = self {
            return Some(parts.into());
        }
        matches!(self, Self::Number | Self::Truth).then_some(1)
    }

    /// Whether a value of this type is changed in place, unless something else holds it too.
    pub fn holds_storage(self) -> bool {
        self.width().is_none()
    }

    /// How many levels of list it has.
    pub fn depth(self) -> usize {
        if let Self::List(item) = self { usize::from(item.lists) + 1 } else { 0 }
    }

    /// Whether a value of this type may hold something that is laid out as the grid is.
    pub fn holds_cells(self) -> bool {
        matches!(self.element(), Self::Field | Self::Region | Self::Route | Self::Exploration(_))
    }

    /// The type of a list's items.
    pub fn item(self) -> Option<Self> {
        if let Self::List(item) = self { Some(item.value_type()) } else { None }
    }

    /// What is left when every level of list is taken off.
    pub fn element(self) -> Self {
        if let Self::List(item) = self { Item { lists: 0, ..item }.value_type() } else { self }
    }

    /// The type of a list of these, if there can be one.
    pub fn listed(self) -> Option<Self> {
        Some(Self::List(match self {
            Self::Number => Item::NUMBER,
            Self::Truth => Item::TRUTH,
            Self::Text => Item::TEXT,
            Self::Region => Item::REGION,
            Self::Field => Item::FIELD,
            Self::Point(parts) => Item::point(parts.into()),
            Self::List(item) if self.depth() < crate::limits::MAX_LIST_DEPTH => Item { lists: item.lists + 1, ..item },
            Self::List(_) | Self::Exploration(_) | Self::Picture | Self::Route | Self::Links => return None,
        }))
    }
}
