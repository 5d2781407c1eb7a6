//! Running statements.

use smallvec::SmallVec;

use super::value::Value;
use super::{Engine, Outcome, placed};
use crate::budget;
use crate::diagnostics::requirement_failed;
use crate::ir::{NodeId, Statement, StatementKind, Type};
use crate::span::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Onward,
    Break,
    Continue,
}

impl Engine<'_> {
    pub(super) fn block(&mut self, statements: &[Statement]) -> Outcome<Flow> {
        let progress = self.settings.progress.as_ref().filter(|_| std::ptr::eq(statements, &*self.plan.body));
        for statement in statements {
            progress.inspect(|progress| progress.enter(statement.span));
            let flow =
                if self.observer.is_none() { self.statement(statement) } else { self.observed_statement(statement) };
            let flow = flow.map_err(|error| placed(error, statement.span))?;
            if flow != Flow::Onward {
                return Ok(flow);
            }
        }
        Ok(Flow::Onward)
    }

    pub(super) fn statement(&mut self, statement: &Statement) -> Outcome<Flow> {
        let span = statement.span;
        budget::spend(16)?;
        if self.world.window.is_some() && self.plan.sees_slack(statement) {
            self.drop_slack()?;
        }
        match &statement.kind {
            StatementKind::Break => return Ok(Flow::Break),
            StatementKind::Continue => return Ok(Flow::Continue),
            StatementKind::Suppose(body) => return self.suppose(body, span),
            StatementKind::If { condition, then, otherwise } => {
                let block = if self.truth(*condition)? { then } else { otherwise };
                return self.block(block);
            }
            StatementKind::For { .. } | StatementKind::Loop(_) if let Some(routine) = self.loop_routine(statement) => {
                self.measured("loop", span, |engine| engine.run_routine(&routine, None).map(drop))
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
            StatementKind::SetItem { variable, path, value } => self.set_item(*variable, path, *value, span),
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
            StatementKind::Go { cost, state } => self.go(*cost, state, span),
            StatementKind::Poke { coordinates, value } => self.measured("poke", span, |engine| {
                let coordinates = engine.numbers(coordinates)?;
                let value = engine.number(*value)?;
                engine.poke(&coordinates, value, span)
            }),
            StatementKind::Step(_) => unreachable!("the planner turns each step into a write"),
        }?;
        Ok(Flow::Onward)
    }

    pub(super) fn values(&mut self, ids: &[NodeId]) -> Outcome<SmallVec<[Value; 2]>> {
        ids.iter().map(|&id| self.value(id)).collect()
    }

    fn require(&mut self, condition: NodeId, message: Option<NodeId>, span: Span) -> Outcome {
        if self.truth(condition)? {
            return Ok(());
        }
        let message = message.map(|message| self.value(message)).transpose()?;
        Err(requirement_failed(span, message.map(|message| message.text().iter().collect()), self.source.last_read()))
    }

    pub(super) fn print_numbers(&mut self, numbers: &[i64]) -> Outcome {
        self.output.numbers(numbers)?;
        if self.settings.interactive { self.output.flush() } else { Ok(()) }
    }

    fn print(&mut self, ids: &[NodeId], span: Span) -> Outcome {
        let values = self.values(ids)?;
        let mut types = ids.iter().map(|&id| self.plan.graph[id].value_type);
        match &*values {
            [Value::Layer(layer)] => self.output.layer(layer, &self.world.shape, types.next() == Some(Type::Region))?,
            [list] if self.plan.graph[ids[0]].value_type.depth() > 1 => {
                self.output.lines(list, self.plan.graph[ids[0]].value_type)?
            }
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
