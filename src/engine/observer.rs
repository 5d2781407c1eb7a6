//! Watching a run from outside.

use crate::span::Span;

pub trait Observer {
    fn statement_ended(&mut self, span: Span);
}
