//! Components, floods, distances and routes, and the links that they follow.

use std::rc::Rc;

use super::binding::Context;
use super::list::List;
use super::value::{Route, Value};
use super::{Engine, Outcome};
use crate::diagnostics::Fault;
use crate::grid::{Axes, Layer, Offsets};
use crate::ir::{Builtin, Measure, Node, NodeId, Operator, RoutePart};
use crate::kernels::cellwise::Link;
use crate::kernels::flood::flood;
use crate::kernels::search::Search;
use crate::kernels::{Clauses, Links, Stop, Total, components, regions, sight};
use crate::number::INF;

impl Engine<'_> {
    pub(super) fn search(&mut self, id: NodeId, node: &Node) -> Outcome<Value> {
        let operands = &*node.operands;
        let outcome = match node.operator {
            Operator::Links => return Ok(Value::Links(Rc::new(self.judge_links(id, false)?.0))),
            Operator::RoutePart(part) => {
                let Value::Route(route) = self.value(operands[0])? else {
                    unreachable!("only a route has these parts")
                };
                return Ok(match part {
                    RoutePart::Found => (route.cost != INF).into(),
                    RoutePart::Cost => Value::Number(route.cost),
                    RoutePart::Cells => route.cells.clone(),
                    RoutePart::Moves => route.moves.clone(),
                });
            }
            Operator::Neighbors => {
                let operand = self.layer(operands[0])?;
                let (links, kept_outside) = self.judge_links(operands[1], self.world.has_outside)?;
                let mut outside = Total::default();
                outside.add(operand.outside, kept_outside);
                sight::sum_over_links(&operand, &links)
                    .map(|sums| sums.with_outside(outside.sum().unwrap_or(INF)).into())
            }
            Operator::Flood => {
                let (region, seeds, links) =
                    (self.layer(operands[0])?, self.layer(operands[1])?, self.links(operands[2])?);
                let flooded = if self.plan.optimized && self.plan.facts[id.index()].repeats {
                    self.cache.entry(id).flood.get_or_insert_default().flood(&region, &seeds, &links)
                } else {
                    flood(&region, &seeds, &links)
                };
                flooded.map(|flooded| flooded.with_outside(region.outside & seeds.outside).into())
            }
            Operator::Search(measure) => return self.measure(id, measure, node),
            _ => {
                let (region, links) = (self.layer(operands[0])?, self.links(operands[1])?);
                match node.operator {
                    Operator::Components => {
                        components::label(&region, &links).map(|parts| List::of_components(parts).into())
                    }
                    Operator::CountComponents => {
                        components::count(&region, &links, self.threads).map(|count| Value::Number(count as i64))
                    }
                    _ => Ok(Value::Number(regions::perimeter(&region, &links)? as i64)),
                }
            }
        };
        outcome.map_err(|stop| self.explain(stop, &[], node.span))
    }

    fn measure(&mut self, id: NodeId, measure: Measure, node: &Node) -> Outcome<Value> {
        let operands = &*node.operands;
        let (from, through, cost) = (self.layer(operands[0])?, self.layer(operands[1])?, self.layer(operands[2])?);
        let links = self.links(operands[3])?;
        let targets = operands.get(4).map(|&targets| self.layer(targets)).transpose()?;
        let search = Search {
            from: &from,
            through: &through,
            cost: &cost,
            links: &links,
            bottleneck: measure == Measure::Bottleneck,
            repeats: self.plan.optimized && self.plan.facts[id.index()].repeats,
        };
        let (shape, explain) = (&*self.world.shape, |stop| self.explain(stop, &[], node.span));
        let Some(targets) = targets else { return Ok(search.field().map_err(explain)?.into()) };
        if measure == Measure::Route {
            let route = search.route(&targets).map_err(explain)?;
            let cells = List::collect(route.cells.iter().map(|&(cell, _)| Layer::one_cell(shape, cell).into()))?;
            let moves = List::collect(route.cells.iter().skip(1).map(|&(_, index)| Value::Number(index as i64)))?;
            return Ok(Value::Route(Rc::new(Route { cost: route.cost, cells: cells.into(), moves: moves.into() })));
        }
        let least = match (!self.plan.optimized).then(|| search.field()) {
            Some(Ok(field)) => targets.cells(shape).map(|cell| field.get(shape, cell)).fold(INF, i64::min),
            // The whole field may overflow in cells that are farther than the target.
            None | Some(Err(Stop::Overflow(_))) => search.nearest(&targets).map_err(explain)?,
            Some(Err(stop)) => return Err(explain(stop)),
        };
        Ok(Value::Number(least))
    }

    pub(super) fn links(&mut self, id: NodeId) -> Outcome<Rc<Links>> {
        let Value::Links(links) = self.value(id)? else { unreachable!("the checker puts links here") };
        Ok(links)
    }

    /// Also gives how many links a cell far outside keeps, if links reach outside.
    fn judge_links(&mut self, id: NodeId, reach_outside: bool) -> Outcome<(Links, u64)> {
        let (plan, node) = (self.plan, &self.plan.graph[id]);
        let links = Links::plain(self.world.shape.clone(), self.offsets(id)?);
        if plan.are_plain(id) {
            return Ok((links, 0));
        }
        let (mut binding, context) = (self.binding(), Context::link(id, &links.offsets, plan.are_steps(id)));
        let stride = self.bind(&mut binding, node.operands[1], Context::default())?;
        let mut clause = |place: usize| self.bind(&mut binding, node.operands[place], context);
        let (past, keep, toll) = (clause(2)?, clause(3)?, clause(4)?);

        let (expression, mut kept_outside) = (binding.expression, 0);
        let times = expression.outside(stride);
        for (index, offset) in links.offsets.iter().enumerate().take_while(|_| reach_outside && times != INF) {
            let displacement: Axes<i64> =
                offset.iter().map(|by| by.saturating_mul(times).clamp(1 - INF, INF - 1)).collect();
            kept_outside +=
                expression.outside_for(keep, Some(&Link { index, displacement: &displacement, target: None })) as u64;
        }
        let judged = links.judged(Clauses { expression, stride, past, keep, toll }, reach_outside, self.threads);
        Ok((judged.map_err(|stop| self.explain(stop, &binding.failures, node.span))?, kept_outside))
    }

    /// The neighbourhood of a `Links` node.
    pub(super) fn offsets(&mut self, links: NodeId) -> Outcome<Offsets> {
        let (node, dimensions) = (&self.plan.graph[links], self.world.shape.dimensions());
        let id = node.operands[0];
        if let Operator::Offsets(builtin) = self.plan.graph[id].operator {
            return Ok(self.cache.entry(id).offsets.get_or_insert_with(|| built_in(builtin, dimensions)).clone());
        }
        let numbers = self.value(id)?;
        if numbers.list().iter().any(|by| by.number() == INF) {
            return Err(Fault::BadAmount { what: "an offset", value: INF, least: None }.at(node.span));
        }
        Ok(Offsets::new(dimensions, numbers.list().iter().map(|by| by.number())))
    }
}

pub(super) fn built_in(builtin: Builtin, dimensions: usize) -> Offsets {
    let length = |offset: &[i64]| offset.iter().map(|by| by.abs()).sum::<i64>();
    match builtin {
        Builtin::Orthogonal => Offsets::within(dimensions, 1, 1, |_| true),
        Builtin::FacesAndEdges => Offsets::within(dimensions, 1, 2, |_| true),
        Builtin::Surrounding => Offsets::within(dimensions, 1, dimensions, |_| true),
        Builtin::Diagonal => Offsets::within(dimensions, 1, dimensions, |offset| length(offset) > 1),
        Builtin::Knight => Offsets::within(dimensions, 2, 2, |offset| length(offset) == 3),
        Builtin::Axial => Offsets::within(dimensions, 1, 2, |offset| offset.iter().sum::<i64>().abs() < 2),
    }
}
