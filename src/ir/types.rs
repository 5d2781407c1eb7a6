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
}

impl Item {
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
        }
    }
}

impl Type {
    /// Whether a value of this type has something in every cell.
    pub fn is_cellwise(self) -> bool {
        matches!(self, Self::Field | Self::Region)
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
            Self::List(_) | Self::Picture | Self::Route | Self::Links => return None,
        }))
    }
}
