//! Finding the nodes that an operator or a statement names, from its declaration alone, so that none can be missed.

use super::NodeId;

pub trait Operands {
    /// In the order declared.
    fn each(&self, visit: &mut dyn FnMut(NodeId));
    fn each_mut(&mut self, visit: &mut dyn FnMut(&mut NodeId));
}

impl Operands for NodeId {
    fn each(&self, visit: &mut dyn FnMut(NodeId)) {
        visit(*self);
    }

    fn each_mut(&mut self, visit: &mut dyn FnMut(&mut NodeId)) {
        visit(self);
    }
}

impl<T: Operands> Operands for Option<T> {
    fn each(&self, visit: &mut dyn FnMut(NodeId)) {
        self.iter().for_each(|part| part.each(visit));
    }

    fn each_mut(&mut self, visit: &mut dyn FnMut(&mut NodeId)) {
        self.iter_mut().for_each(|part| part.each_mut(visit));
    }
}

impl<T: Operands> Operands for Vec<T> {
    fn each(&self, visit: &mut dyn FnMut(NodeId)) {
        self.iter().for_each(|part| part.each(visit));
    }

    fn each_mut(&mut self, visit: &mut dyn FnMut(&mut NodeId)) {
        self.iter_mut().for_each(|part| part.each_mut(visit));
    }
}

impl<T: Operands> Operands for Box<T> {
    fn each(&self, visit: &mut dyn FnMut(NodeId)) {
        T::each(self, visit);
    }

    fn each_mut(&mut self, visit: &mut dyn FnMut(&mut NodeId)) {
        T::each_mut(self, visit);
    }
}

impl Operands for (NodeId, NodeId) {
    fn each(&self, visit: &mut dyn FnMut(NodeId)) {
        visit(self.0);
        visit(self.1);
    }

    fn each_mut(&mut self, visit: &mut dyn FnMut(&mut NodeId)) {
        visit(&mut self.0);
        visit(&mut self.1);
    }
}

/// Marks types that name no node.
macro_rules! without_operands {
    ($($type:ty),* $(,)?) => {$(
        impl $crate::ir::operands::Operands for $type {
            fn each(&self, _: &mut dyn FnMut($crate::ir::NodeId)) {}
            fn each_mut(&mut self, _: &mut dyn FnMut(&mut $crate::ir::NodeId)) {}
        }
    )*};
}

without_operands!(bool, i64, usize, String, super::VariableId, crate::span::Span);
without_operands!(crate::number::Arithmetic, crate::number::Comparison);

/// Gives the binding, in a place where a macro must also mention the field's type.
macro_rules! binding {
    ($type:ty, $binding:ident) => {
        $binding
    };
}

/// Declares an enum or a struct, and makes all the nodes in its fields its operands.
macro_rules! with_operands {
    ($(#[$meta:meta])* pub enum $name:ident {$(
        $(#[$variant_meta:meta])* $variant:ident $(($only:ty))? $({$($(#[$field_meta:meta])* $field:ident: $type:ty),* $(,)?})?
    ),* $(,)?}) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[$variant_meta])* $variant $(($only))? $({$($(#[$field_meta])* $field: $type),*})?),*
        }

        impl $crate::ir::operands::Operands for $name {
            fn each(&self, visit: &mut dyn FnMut($crate::ir::NodeId)) {
                match self {$(
                    Self::$variant $(($crate::ir::operands::binding!($only, only)))? $({$($field),*})? => {
                        $(<$only as $crate::ir::operands::Operands>::each(only, visit);)?
                        $($($crate::ir::operands::Operands::each($field, visit);)*)?
                    }
                )*}
            }

            fn each_mut(&mut self, visit: &mut dyn FnMut(&mut $crate::ir::NodeId)) {
                match self {$(
                    Self::$variant $(($crate::ir::operands::binding!($only, only)))? $({$($field),*})? => {
                        $(<$only as $crate::ir::operands::Operands>::each_mut(only, visit);)?
                        $($($crate::ir::operands::Operands::each_mut($field, visit);)*)?
                    }
                )*}
            }
        }
    };
    ($(#[$meta:meta])* pub struct $name:ident {$($(#[$field_meta:meta])* pub $field:ident: $type:ty),* $(,)?}) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub struct $name {
            $($(#[$field_meta])* pub $field: $type),*
        }

        impl $crate::ir::operands::Operands for $name {
            fn each(&self, visit: &mut dyn FnMut($crate::ir::NodeId)) {
                $($crate::ir::operands::Operands::each(&self.$field, visit);)*
            }

            fn each_mut(&mut self, visit: &mut dyn FnMut(&mut $crate::ir::NodeId)) {
                $($crate::ir::operands::Operands::each_mut(&mut self.$field, visit);)*
            }
        }
    };
}

pub(super) use {binding, with_operands, without_operands};
