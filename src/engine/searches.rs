//! Components, floods, distances and routes, and the links that they follow.

use std::rc::Rc;

use super::binding::{Context, fold_of};
use super::list::List;
use super::value::{Route, Value};
use super::{Engine, Outcome};
use crate::diagnostics::Fault;
use crate::grid::{Layer, Offsets};
use crate::ir::{Builtin, Measure, NodeId, Operator, RoutePart, Way};
use crate::kernels::flood;
use crate::kernels::search::Search;
use crate::kernels::{Clauses, Links, Stop, Total, components, sight};
use crate::number::INF;
use crate::plan::built_in;
use crate::span::Span;

impl Engine<'_> {
    pub(super) fn route_part(&mut self, part: RoutePart, route: NodeId) -> Outcome<Value> {
        let Value::Route(route) = self.value(route)? else { unreachable!("only a route has these parts") };
        Ok(match part {
            RoutePart::Found => (route.cost != INF).into(),
            RoutePart::Cost => Value::Number(route.cost),
            RoutePart::Cells => route.cells.clone(),
            RoutePart::Moves => route.moves.clone(),
        })
    }

    /// `neighbors`, `neighbors.min` or `neighbors.max` with a `stride` or a `past`.
    pub(super) fn along_rays(&mut self, id: NodeId, operand: NodeId, links: NodeId) -> Outcome<Layer> {
        let span = self.plan.graph[id].span;
        let fold = fold_of(&self.plan.graph[id].operator);
        let operand = self.layer(operand)?;
        let (links, kept_outside) = self.judge_links(links, self.world.has_outside)?;
        let mut outside = Total::default();
        outside.add(operand.outside, kept_outside);
        let field = sight::fold_over_links(fold, &operand, &links).map_err(|stop| self.explain(stop, &[], span))?;
        Ok(field.with_outside(outside.folded(fold).unwrap_or(INF)))
    }

    pub(super) fn flood(&mut self, id: NodeId, region: NodeId, seeds: NodeId, links: NodeId) -> Outcome<Layer> {
        let region = self.layer(region)?;
        let from = seeds;
        let seeds = self.layer(from)?;
        self.warn_of_no_start(id, from, &seeds);
        let links = self.links(links)?;
        let repeats = self.plan.optimized && self.plan.usage[id.index()].repeats;
        let memory = self.cache.entry(id).flood.get_or_insert_default();
        let flooded = flood::flood(&region, &seeds, &links, repeats, memory);
        let flooded = flooded.map_err(|stop| self.explain(stop, &[], self.plan.graph[id].span))?;
        Ok(flooded.with_outside(region.outside & seeds.outside))
    }

    pub(super) fn components(&mut self, region: NodeId, links: NodeId, span: Span) -> Outcome<Value> {
        let parts = components::label(&self.layer(region)?, &*self.links(links)?);
        Ok(List::of_components(parts.map_err(|stop| self.explain(stop, &[], span))?).into())
    }

    pub(super) fn count_components(&mut self, region: NodeId, links: NodeId, span: Span) -> Outcome<i64> {
        let count = components::count(&self.layer(region)?, &*self.links(links)?, self.threads);
        Ok(count.map_err(|stop| self.explain(stop, &[], span))? as i64)
    }

    pub(super) fn way(&mut self, id: NodeId, way: Way) -> Outcome<Value> {
        let node = &self.plan.graph[id];
        let measure = way.measure;
        let from = self.layer(way.from)?;
        self.warn_of_no_start(id, way.from, &from);
        let through = self.layer(way.through)?;
        let cost = self.layer(way.cost)?;
        let links = self.links(way.links)?;
        let targets = way.to.map(|targets| self.layer(targets)).transpose()?;
        let search = Search {
            from: &from,
            through: &through,
            cost: &cost,
            links: &links,
            bottleneck: measure == Measure::Bottleneck,
            repeats: self.plan.optimized && self.plan.usage[id.index()].repeats,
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

    pub(super) fn judged_links(&mut self, id: NodeId) -> Outcome<Value> {
        Ok(Value::Links(Rc::new(self.judge_links(id, false)?.0)))
    }

    pub(super) fn offset_list(&mut self, builtin: Builtin, list_type: crate::ir::Type) -> Outcome<Value> {
        let parts = list_type.element().width().expect("an offset is a number or a point");
        Ok(List::collect(built_in(builtin, parts).iter().map(Value::from_parts))?.into())
    }

    /// Also gives how many links a cell far outside keeps, if links reach outside.
    fn judge_links(&mut self, id: NodeId, reach_outside: bool) -> Outcome<(Links, u64)> {
        let (plan, node) = (self.plan, &self.plan.graph[id]);
        let links = Links::plain(self.world.shape.clone(), self.offsets(id)?);
        if plan.are_plain(id) {
            return Ok((links, 0));
        }
        let (mut binding, context) = (self.binding(), Context::link(id, &links.offsets, plan.are_steps(id)));
        let clauses = plan.graph.clauses(id);
        let stride = self.bind(&mut binding, clauses.stride, Context::default())?;
        let past = self.bind(&mut binding, clauses.past, context)?;
        let keep = self.bind(&mut binding, clauses.keep, context)?;
        let toll = self.bind(&mut binding, clauses.toll, context)?;

        let clauses = Clauses { expression: binding.expression, stride, past, keep, toll };
        let kept_outside = if reach_outside { clauses.kept_outside(&links.offsets) } else { 0 };
        let judged = links.judged(clauses, reach_outside, self.threads);
        Ok((judged.map_err(|stop| self.explain(stop, &binding.failures, node.span))?, kept_outside))
    }

    /// The neighbourhood of a `Links` node.
    pub(super) fn offsets(&mut self, links: NodeId) -> Outcome<Offsets> {
        let (node, dimensions) = (&self.plan.graph[links], self.world.shape.dimensions());
        let id = self.plan.graph.clauses(links).offsets;
        if let Operator::Offsets(builtin) = self.plan.graph[id].operator {
            return Ok(self.cache.entry(id).offsets.get_or_insert_with(|| built_in(builtin, dimensions)).clone());
        }
        let numbers = self.value(id)?;
        if numbers.list().flat_numbers().any(|by| by == INF) {
            return Err(Fault::BadAmount { what: "an offset", value: INF, least: None }.at(node.span));
        }
        Ok(Offsets::new(dimensions, numbers.list().flat_numbers()))
    }
}
