//! Running statements.

use smallvec::SmallVec;

use super::builders::place;
use super::texts::extend_text;
use super::value::Value;
use super::{Engine, Outcome, placed};
use crate::budget;
use crate::diagnostics::requirement_failed;
use crate::ir::Slot;
use crate::ir::{NodeId, Operator, Statement, StatementKind, Type, VariableId};
use crate::plan::is_fused;
use crate::span::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Onward,
    Break,
}

impl Engine<'_> {
    pub(super) fn block(&mut self, statements: &[Statement]) -> Outcome<Flow> {
        let progress = self.settings.progress.as_ref().filter(|_| std::ptr::eq(statements, &*self.plan.body));
        for statement in statements {
            progress.inspect(|progress| progress.enter(statement.span));
            let flow =
                if self.observer.is_none() { self.statement(statement) } else { self.observed_statement(statement) };
            if flow.map_err(|error| placed(error, statement.span))? == Flow::Break {
                return Ok(Flow::Break);
            }
        }
        Ok(Flow::Onward)
    }

    pub(super) fn statement(&mut self, statement: &Statement) -> Outcome<Flow> {
        let span = statement.span;
        budget::spend(16)?;
        match &statement.kind {
            StatementKind::Break => return Ok(Flow::Break),
            StatementKind::If { condition, then, otherwise } => {
                let block = if self.truth(*condition)? { then } else { otherwise };
                return self.block(block);
            }
            StatementKind::For { variable, items, body } => {
                self.measured("loop", span, |engine| engine.run_for(*variable, *items, body, span))
            }
            StatementKind::Loop(inner) => self.measured("loop", span, |engine| engine.run_loop(inner, span)),
            StatementKind::Read { records, targets, pattern } => {
                self.measured("read", span, |engine| engine.read(*records, targets, pattern.as_deref(), span))
            }
            StatementKind::Grid(grid) => self.measured("grid", span, |engine| engine.make_grid(grid, span)),
            StatementKind::Require { condition, message } => self.require(*condition, *message, span),
            StatementKind::Let { variable, value } => {
                // The value from the round before may share its cells with a kept one, which is about to be updated.
                self.take(*variable);
                self.value(*value).map(|value| self.set(*variable, value))
            }
            StatementKind::Assign { variable, value } => self.assign(*variable, *value, span),
            StatementKind::SetItem { variable, path, value } => {
                let [crate::ir::Access::Index(index)] = &path[..] else { return Err(super::unfinished(span)) };
                let (index, item) = (self.number(*index)?, self.value(*value)?);
                let list = self.variables[variable.index()].list_mut()?;
                self.cache.touch(Slot::of(*variable));
                list.edit(place(index, list.len(), span)?, item)
            }
            StatementKind::Print(values) => self.measured("print", span, |engine| engine.print(values, span)),
            StatementKind::Write(next) => self.measured("step", span, |engine| engine.write(*next)),
            StatementKind::Slide { region, offset, through } => {
                self.measured("slide", span, |engine| engine.slide(*region, offset, *through, span))
            }
            StatementKind::Reshape(reshaping) => {
                self.measured("reshape", span, |engine| engine.reshape(reshaping, span))
            }
            StatementKind::Solve { variable, value } => {
                self.measured("solve", span, |engine| engine.solve(*variable, *value, span))
            }
            StatementKind::Continue
            | StatementKind::Suppose(_)
            | StatementKind::Go { .. }
            | StatementKind::Poke { .. } => Err(super::unfinished(span)),
            StatementKind::Step(_) => unreachable!("the planner turns each step into a write"),
        }?;
        Ok(Flow::Onward)
    }

    fn assign(&mut self, variable: VariableId, id: NodeId, span: Span) -> Outcome {
        let (plan, node) = (self.plan, &self.plan.graph[id]);
        if let Operator::Append(parts) = &node.operator {
            return self.append(variable, parts);
        }
        if plan.optimized && is_fused(plan, id) && matches!(self.variables[variable.index()], Value::Layer(_)) {
            return self.measured("map", span, |engine| engine.assign_cellwise(variable, id));
        }
        self.value(id).map(|value| self.set(variable, value))
    }

    fn append(&mut self, variable: VariableId, parts: &[NodeId]) -> Outcome {
        // A part may read the variable, so all are evaluated before it changes.
        let values = self.values(parts)?;
        self.cache.touch(Slot::of(variable));
        let target = &mut self.variables[variable.index()];
        parts.iter().zip(&values).try_for_each(|(&part, value)| match target {
            Value::Text(_) => extend_text(target.text_mut()?, value, self.plan.graph[part].value_type, &[' ']),
            _ => target.list_mut()?.append(value.list()),
        })
    }

    fn values(&mut self, ids: &[NodeId]) -> Outcome<SmallVec<[Value; 2]>> {
        ids.iter().map(|&id| self.value(id)).collect()
    }

    fn require(&mut self, condition: NodeId, message: Option<NodeId>, span: Span) -> Outcome {
        if self.truth(condition)? {
            return Ok(());
        }
        let message = message.map(|message| self.value(message)).transpose()?;
        Err(requirement_failed(span, message.map(|message| message.text().iter().collect()), self.source.last_read()))
    }

    fn print(&mut self, ids: &[NodeId], span: Span) -> Outcome {
        let values = self.values(ids)?;
        let mut types = ids.iter().map(|&id| self.plan.graph[id].value_type);
        match &*values {
            [Value::Layer(layer)] => self.output.layer(layer, &self.world.shape, types.next() == Some(Type::Region))?,
            [Value::Picture(picture)] => self.output.picture(picture, self.legend().format, span)?,
            _ => {
                for (index, (value, value_type)) in values.iter().zip(types).enumerate() {
                    if index > 0 {
                        self.output.character(' ')?;
                    }
                    self.output.scalar(value, value_type)?;
                }
                self.output.character('\n')?;
            }
        }
        if self.settings.interactive { self.output.flush() } else { Ok(()) }
    }
}
