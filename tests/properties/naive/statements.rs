//! Blocks, and the statements that steer a run.

use super::machine::Machine;
use super::tree::{Expression, Items, Names, Statement};
use super::types::Type;
use super::world::World;
use super::{Run, Stop};

/// How a statement ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    Onward,
    Break,
    Continue,
}

impl Machine {
    pub fn block(&mut self, statements: &[Statement]) -> Run<Flow> {
        let mut flow = Flow::Onward;
        let mut owns_grid = false;
        for statement in statements {
            owns_grid |= matches!(statement, Statement::Grid(_));
            flow = self.statement(statement)?;
            if flow != Flow::Onward {
                break;
            }
        }
        if owns_grid {
            self.world = World::default();
        }
        Ok(flow)
    }

    fn statement(&mut self, statement: &Statement) -> Run<Flow> {
        match statement {
            Statement::Read(read) => self.read(read)?,
            Statement::Grid(grid) => self.grid(grid)?,
            Statement::Require(condition) => self.holds(condition)?.then_some(()).ok_or(Stop::InputError)?,
            Statement::Assign(change) => {
                self.variables[change.slot] = self.changed(change, self.variables[change.slot].clone())?;
            }
            Statement::Bind(names, value) => {
                let value = self.value(value)?;
                self.bind(names, value)?;
            }
            Statement::Write(place, value) => self.write(place, value)?,
            Statement::Solve(slot, value) => self.variables[*slot] = self.solve(value)?,
            Statement::Print(parts) => self.print(parts)?,
            Statement::If(condition, yes, no) => {
                return if self.holds(condition)? { self.block(yes) } else { self.block(no) };
            }
            Statement::For(names, items, body) => self.for_each(names, items, body)?,
            Statement::Break => return Ok(Flow::Break),
            Statement::Continue => return Ok(Flow::Continue),
            Statement::Suppose(body) => return self.suppose(body),
            Statement::Go { changes, condition, cost } => self.go(changes, condition.as_ref(), cost)?,
            Statement::Step(rules) => self.step(rules)?,
            Statement::Loop(repeated) => self.repeat(repeated)?,
            Statement::Slide(moving, offset, through) => self.slide(moving, offset, through)?,
            Statement::Reshape(reshaping) => self.reshape(reshaping)?,
        }
        Ok(Flow::Onward)
    }

    fn for_each(&mut self, names: &Names, items: &Items, body: &[Statement]) -> Run<()> {
        let mut range = self.items(items, true)?;
        // A range may be endless. All other items are held, last first, in case the grid changes its shape.
        let mut stored: Vec<_> = if let Items::Of(_) = items { range.by_ref().collect() } else { Vec::new() };
        stored.reverse();
        let below = self.held.len();
        self.held.extend(stored);
        while let Some(item) = if self.held.len() > below { self.held.pop() } else { range.next() } {
            self.spend(1)?;
            self.bind(names, item)?;
            if self.block(body)? == Flow::Break {
                break;
            }
        }
        self.held.truncate(below);
        Ok(())
    }

    fn suppose(&mut self, body: &[Statement]) -> Run<Flow> {
        self.spend(1 + self.world.cells() / 16)?;
        let before = self.world.clone();
        let flow = self.block(body)?;
        self.move_window(&before.extents())?;
        self.world = before;
        Ok(flow)
    }

    fn print(&mut self, parts: &[Expression]) -> Run<()> {
        let texts = parts.iter().map(|part| self.value(part).map(|value| self.show(&value, &part.result)));
        let text = texts.collect::<Run<Vec<_>>>()?.join(" ");
        self.spend(text.len())?;
        self.output += &text;
        let ends_own_lines = |shown: &Type| shown.is_cellwise() || shown.is_list_of_lists() || *shown == Type::Picture;
        if !parts.first().is_some_and(|part| ends_own_lines(&part.result)) {
            self.output.push('\n');
        }
        Ok(())
    }
}
