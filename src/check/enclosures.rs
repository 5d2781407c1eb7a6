//! The loops, `suppose` blocks and searches around a statement, and what each of them rules out.

use super::checker::Checker;
use super::world::World;
use crate::diagnostics::{NameProblem, StateProblem, WorldProblem};
use crate::ir::{self, Type};
use crate::span::Span;
use crate::syntax::tree::{Block, Reshaping};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Enclosure {
    Loop,
    NamedLoop,
    Suppose,
    Exploration,
    /// A statement that does not parse, and so may be any of them.
    Unknown,
}

impl<'a> Checker<'a> {
    pub fn enclosed(&mut self, enclosure: Enclosure, head: Span, body: &'a Block<'a>) -> Vec<ir::Statement> {
        self.enclosures.push((enclosure, head));
        let body = self.block(body);
        self.enclosures.pop();
        body
    }

    fn nearest(&self, wanted: impl Fn(Enclosure) -> bool) -> Option<(Enclosure, Span)> {
        self.enclosures.iter().rev().find(|&&(enclosure, _)| wanted(enclosure)).copied()
    }

    pub fn is_in_broken_statement(&self) -> bool {
        self.nearest(|enclosure| enclosure == Enclosure::Unknown).is_some()
    }

    /// For `break` and `continue`.
    pub fn require_loop(&mut self, span: Span) -> Option<()> {
        match self.nearest(|enclosure| enclosure != Enclosure::Suppose) {
            None => self.fail(span, NameProblem::BreakOutsideLoop),
            Some((Enclosure::Exploration, head)) => self.fail(span, StateProblem::BreakInSearch { head }),
            Some(_) => Some(()),
        }
    }

    /// For a statement that would make a search depend on the order of its states, or show that order.
    pub fn refuse_in_search(&mut self, word: &str, span: Span) {
        if let Some((_, head)) = self.nearest(|enclosure| enclosure == Enclosure::Exploration) {
            self.problems.report(span, StateProblem::NotInSearch { word, head });
        }
    }

    /// For a statement that makes or reshapes the grid.
    pub fn require_lasting_shape(&mut self, word: &str, span: Span) {
        self.refuse_in_search(word, span);
        if let Some((_, head)) = self.nearest(|enclosure| enclosure == Enclosure::Suppose) {
            self.problems.report(span, StateProblem::NotInSuppose { word, head });
        }
    }

    pub fn reshape(&mut self, reshaping: &'a Reshaping<'a>, span: Span) -> Option<ir::StatementKind> {
        let word = self.source[span.range()].split(|letter: char| !letter.is_ascii_alphabetic()).next()?;
        self.require_lasting_shape(word, span);
        let mut counts = Some(Vec::new());
        if let Reshaping::Tile(given) | Reshaping::Stretch(given) = reshaping {
            counts = self.each(given, |checker, count| checker.root_as(count, Type::Number, word));
        }
        let grid = self.live(span)?;
        if let Some(growing) = grid.growing {
            return self.fail(span, StateProblem::ReshapesGrowing { word, growing });
        }
        let enlarges = matches!(reshaping, Reshaping::Tile(_) | Reshaping::Stretch(_));
        for &(enclosure, head) in self.enclosures.get(grid.enclosures..).unwrap_or_default() {
            if enlarges && matches!(enclosure, Enclosure::Loop | Enclosure::NamedLoop) {
                return self.fail(span, WorldProblem::EnlargedInLoop { word, grid: grid.span });
            }
            if enclosure == Enclosure::NamedLoop {
                return self.fail(span, WorldProblem::ReshapedInNamedLoop { word, head });
            }
        }
        if let Reshaping::Tile(given) | Reshaping::Stretch(given) = reshaping {
            self.one_an_axis(given.len(), &format!("`{word}`"), span)?;
        } else if grid.dimensions == 1 && !matches!(reshaping, Reshaping::Flip(_)) {
            return self.fail(span, WorldProblem::NeedsTwoAxes { word });
        }
        Some(ir::StatementKind::Reshape(match reshaping {
            Reshaping::Tile(_) => ir::Reshaping::Tile(counts?),
            Reshaping::Stretch(_) => ir::Reshaping::Stretch(counts?),
            Reshaping::RotateLeft => ir::Reshaping::RotateLeft,
            Reshaping::RotateRight => ir::Reshaping::RotateRight,
            Reshaping::Transpose => ir::Reshaping::Transpose,
            Reshaping::Flip(axes) => ir::Reshaping::Flip(self.axes(axes, span)?),
        }))
    }

    pub fn suppose(&mut self, body: &'a Block<'a>, head: Span) -> Option<ir::StatementKind> {
        let has_grid = !matches!(self.world, World::Absent);
        let body = self.enclosed(Enclosure::Suppose, head, body);
        if !has_grid && !self.problems.is_empty() {
            return None;
        }
        self.live(head)?;
        Some(ir::StatementKind::Suppose(body))
    }
}
