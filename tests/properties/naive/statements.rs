//! Statements other than loops with a schedule.

use std::ops::ControlFlow;
use std::rc::Rc;

use super::arithmetic::INF;
use super::cellwise::Wholes;
use super::machine::{Machine, Value};
use super::reading::whole_number;
use super::tree::{Expression, Grid, Statement, Target, Type};
use super::world::{World, cell_at, coordinates};
use super::{Run, Stop};

impl Machine {
    pub fn block(&mut self, statements: &[Statement]) -> Run<ControlFlow<()>> {
        let mut flow = ControlFlow::Continue(());
        let mut owns_grid = false;
        for statement in statements {
            owns_grid |= matches!(statement, Statement::Grid(_));
            flow = self.statement(statement)?;
            if flow.is_break() {
                break;
            }
        }
        if owns_grid {
            self.world = World::default();
        }
        Ok(flow)
    }

    fn statement(&mut self, statement: &Statement) -> Run<ControlFlow<()>> {
        match statement {
            Statement::Read(targets, count) => self.read(targets, count.as_ref())?,
            Statement::Grid(grid) => self.grid(grid)?,
            Statement::Require(condition) => self.holds(condition)?.then_some(()).ok_or(Stop::InputError)?,
            Statement::Assign(slot, declared, value) => self.variables[*slot] = self.value_as(declared, value)?,
            Statement::SetItem(slot, declared, index, value) => {
                let (index, value) = (self.number(index)?, self.value_as(declared, value)?);
                let Value::List(items) = &mut self.variables[*slot] else { unreachable!("only a list has items") };
                *items.get_mut(index as usize).ok_or(Stop::Fault)? = value;
            }
            Statement::Print(parts) => self.print(parts)?,
            Statement::If(condition, yes, no) => {
                return if self.holds(condition)? { self.block(yes) } else { self.block(no) };
            }
            Statement::For(slot, items, body) => {
                for item in self.items(items, true)? {
                    self.spend(1)?;
                    self.variables[*slot] = item;
                    if self.block(body)?.is_break() {
                        break;
                    }
                }
            }
            Statement::Break => return Ok(ControlFlow::Break(())),
            Statement::Step(rules) => self.step(rules)?,
            Statement::Loop(repeated) => self.repeat(repeated)?,
            Statement::Slide(moving, offset, through) => self.slide(moving, offset, through)?,
            Statement::Tile(counts) => self.tile(counts)?,
        }
        Ok(ControlFlow::Continue(()))
    }

    fn print(&mut self, parts: &[Expression]) -> Run<()> {
        let texts = parts.iter().map(|part| self.value(part).map(|value| self.show(&value, &part.result)));
        let text = texts.collect::<Run<Vec<_>>>()?.join(" ");
        self.spend(text.len())?;
        self.output += &text;
        if !parts.first().is_some_and(|part| part.result.is_cellwise() || part.result == Type::Picture) {
            self.output.push('\n');
        }
        Ok(())
    }

    fn count(&mut self, expression: &Expression) -> Run<usize> {
        Some(self.number(expression)?)
            .filter(|count| (0..INF).contains(count))
            .map(|count| count as usize)
            .ok_or(Stop::Fault)
    }

    fn read(&mut self, targets: &[Target], count: Option<&Expression>) -> Run<()> {
        let mut lists = vec![Vec::new(); targets.len()];
        for _ in 0..count.map_or(Ok(1), |count| self.count(count))? {
            for (target, list) in targets.iter().zip(&mut lists) {
                let word = self.input.word()?;
                let value = if target.is_word { Value::Text(word) } else { Value::Plain(whole_number(&word)?) };
                if let Some((low, high)) = &target.range
                    && !(self.number(low)?..=self.number(high)?).contains(&value.at(0))
                {
                    return Err(Stop::InputError);
                }
                list.push(value.clone());
                self.variables[target.slot] = value;
            }
        }
        for (target, list) in targets.iter().zip(lists).filter(|_| count.is_some()) {
            self.variables[target.slot] = Value::List(list);
        }
        Ok(())
    }

    fn spend_on_cells(&mut self, sizes: &[usize]) -> Run<usize> {
        self.spend(sizes.iter().fold(1, |cells, &size| size.max(1).saturating_mul(cells)))?;
        Ok(sizes.iter().product())
    }

    fn grid(&mut self, grid: &Grid) -> Run<()> {
        let sizes = grid.sizes.iter().map(|size| size.as_ref().map(|size| self.count(size)).transpose());
        let sizes = sizes.collect::<Run<Vec<_>>>()?;
        self.world = World {
            wraps: vec![false; sizes.len()],
            format: grid.format,
            closed_legend: grid.closed.then(|| grid.legend.clone()),
            ..World::default()
        };
        match &grid.filled {
            None => (self.world.sizes, self.world.values) = self.input.grid(grid, &sizes)?,
            Some(filling) => self.fill(sizes.into_iter().flatten().collect(), filling)?,
        }
        let orthogonal = self.world.built_in_offsets("orthogonal");
        self.world.neighborhoods.insert(String::new(), orthogonal);
        if let Some(outside) = &grid.outside {
            let outside = self.number(outside)?;
            if let Some(padding) = &grid.padding {
                let padding = self.count(padding)?;
                self.pad(padding, outside)?;
            }
            self.world.outside = Some(outside);
        }
        for axis in self.numbers(&grid.wrap)? {
            *self.world.wraps.get_mut(axis as usize).ok_or(Stop::Fault)? = true;
        }
        for (name, neighborhood) in &grid.neighborhoods {
            let offsets = self.offsets(neighborhood)?;
            self.world.neighborhoods.insert(name.clone(), offsets);
        }
        Ok(())
    }

    fn fill(&mut self, sizes: Vec<usize>, filling: &Expression) -> Run<()> {
        let cells = self.spend_on_cells(&sizes)?;
        let values = match self.value(filling)? {
            Value::Plain(value) => vec![value; cells],
            list => list.items().iter().map(|item| item.at(0)).collect(),
        };
        if values.len() != cells || !values.iter().all(|&value| self.world.can_hold(value)) {
            return Err(Stop::Fault);
        }
        (self.world.sizes, self.world.values) = (sizes, values);
        Ok(())
    }

    fn pad(&mut self, padding: usize, outside: i64) -> Run<()> {
        if !self.world.can_hold(outside) {
            return Err(if padding == 0 { Stop::Unspecified } else { Stop::Fault });
        }
        let sizes: Vec<_> = self.world.sizes.iter().map(|size| size.saturating_add(2 * padding)).collect();
        let cells = self.spend_on_cells(&sizes)?;
        let value = |cell| {
            let before: Vec<_> = coordinates(&sizes, cell).iter().map(|at| at - padding as i64).collect();
            cell_at(&self.world.sizes, &before).map_or(outside, |cell| self.world.values[cell])
        };
        self.world.values = (0..cells).map(value).collect();
        self.world.sizes = sizes;
        Ok(())
    }

    fn step(&mut self, rules: &[(Expression, Expression)]) -> Run<()> {
        let (mut values, mut wholes) = (self.world.values.clone(), Wholes::new());
        if values.is_empty() {
            rules.iter().try_for_each(|(condition, value)| self.in_no_cell(condition).and(self.in_no_cell(value)))?;
        }
        for (cell, written) in values.iter_mut().enumerate() {
            for (condition, value) in rules {
                if self.in_cell(condition, cell, None, &mut wholes)? != 0 {
                    *written = self.in_cell(value, cell, None, &mut wholes)?;
                    self.world.can_hold(*written).then_some(()).ok_or(Stop::Fault)?;
                    break;
                }
            }
        }
        self.world.values = values;
        Ok(())
    }

    fn slide(&mut self, moving: &Expression, offset: &[Expression], through: &Expression) -> Run<()> {
        let (moving, offset, through) = (self.value(moving)?, self.numbers(offset)?, self.value(through)?);
        let wraps = offset.iter().zip(&self.world.wraps).any(|(&part, &wraps)| part != 0 && wraps);
        if wraps || offset.iter().all(|&part| part == 0) || offset.contains(&INF) {
            return Err(Stop::Fault);
        }
        let mut free: Vec<_> =
            (0..self.world.cells()).map(|cell| through.at(cell) != 0 && moving.at(cell) == 0).collect();
        let mut movers = self.members(&moving);
        let lead = |&cell: &usize| {
            self.world.coordinates(cell).iter().zip(&offset).map(|(at, part)| -at * part.signum()).sum::<i64>()
        };
        movers.sort_by_cached_key(lead);
        for mut cell in movers {
            while let Some(ahead) = self.world.shifted(cell, &offset, 1).filter(|&ahead| free[ahead]) {
                self.spend(1)?;
                self.world.values.swap(cell, ahead);
                free.swap(cell, ahead);
                cell = ahead;
            }
        }
        Ok(())
    }

    fn tile(&mut self, counts: &[Expression]) -> Run<()> {
        let counts = counts.iter().map(|count| self.count(count)).collect::<Run<Vec<_>>>()?;
        if counts.contains(&0) {
            return Err(Stop::Fault);
        }
        let before = self.world.sizes.clone();
        let sizes: Vec<_> = before.iter().zip(counts).map(|(size, count)| size.saturating_mul(count)).collect();
        let original = |cell| {
            let wrapped: Vec<_> =
                coordinates(&sizes, cell).iter().zip(&before).map(|(at, &size)| at % size as i64).collect();
            cell_at(&before, &wrapped).expect("a cell of the first copy")
        };
        let originals: Vec<_> = (0..self.spend_on_cells(&sizes)?).map(original).collect();
        let outside = self.world.cells();
        self.variables.iter_mut().for_each(|variable| repeat_cells(variable, &originals, outside));
        self.world.values = originals.iter().map(|&cell| self.world.values[cell]).collect();
        self.world.sizes = sizes;
        Ok(())
    }
}

fn repeat_cells(value: &mut Value, originals: &[usize], outside: usize) {
    match value {
        // A field of another length is out of scope, left over from an earlier grid.
        Value::Cells(cells) if cells.len() == outside + 1 => {
            *cells = Rc::new(originals.iter().chain([&outside]).map(|&cell| cells[cell]).collect());
        }
        Value::List(items) => items.iter_mut().for_each(|item| repeat_cells(item, originals, outside)),
        _ => {}
    }
}
