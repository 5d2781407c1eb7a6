//! Components, floods, distances and routes, and the links that they follow.

use std::rc::Rc;

use super::binding::{Context, fold_of};
use super::list::List;
use super::remembered::Remembered;
use super::value::{Route, Value};
use super::{Engine, Outcome, placed};
use crate::budget;
use crate::diagnostics::Fault;
use crate::grid::{Layer, Offsets};
use crate::ir::{Builtin, Measure, NodeId, Operator, RoutePart, Type, Way};
use crate::kernels::flood;
use crate::kernels::search::{self, Search};
use crate::kernels::{Clauses, Links, Purpose, Stop, Total, choice, components, sight};
use crate::number::INF;
use crate::plan::built_in;

/// Judging one link on demand takes about as long as judging the links of this many cells in advance.
const CELLS_PER_LINK: u64 = 32;

enum Found {
    Field(Layer),
    Distance(i64),
    Route(search::Route),
}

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
        let purpose = if self.world.has_outside { Purpose::ReachingOutside } else { Purpose::AnySearch };
        let (links, kept_outside) = self.judge_links(links, purpose)?;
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
        let repeats = self.repeats(id);
        let mut flooded = self.along_links(id, links, |links, remembered| {
            flood::flood(&region, &seeds, links, repeats, &mut remembered.flood)
        });
        if let Ok(flooded) = &mut flooded {
            flooded.outside = region.outside & seeds.outside;
        }
        flooded
    }

    /// Whether it pays to prepare for the next time.
    fn repeats(&self, id: NodeId) -> bool {
        self.plan.optimized && self.plan.usage[id.index()].repeats
    }

    /// The planner makes it a list of numbers where only the components' sizes are asked for.
    pub(super) fn components(&mut self, id: NodeId, region: NodeId, links: NodeId) -> Outcome<Value> {
        let node = &self.plan.graph[id];
        let region = self.members(region)?;
        let links = self.links(links)?;
        let list = if node.value_type.element() == Type::Number {
            components::sizes(&region, &links).map(List::of_numbers)
        } else {
            components::label(&region, &links).map(List::of_components)
        };
        Ok(list.map_err(|stop| self.explain(stop, &[], node.span))?.into())
    }

    /// Components that nothing else uses are numbered straight from their runs, with no list of their cells.
    pub(super) fn label(&mut self, regions: NodeId) -> Outcome<Layer> {
        let node = &self.plan.graph[regions];
        let is_own = self.plan.optimized && self.plan.usage[regions.index()].users == 1 && self.observer.is_none();
        let (true, &Operator::Components { region, links }) = (is_own, &node.operator) else {
            return self.paint(regions);
        };
        let region = self.layer(region)?;
        let links = self.links(links)?;
        let numbers = components::numbers(&region, &links).map_err(|stop| self.explain(stop, &[], node.span))?;
        choice::note("from runs");
        Ok(Layer::array(numbers))
    }

    pub(super) fn count_components(&mut self, id: NodeId, region: NodeId, links: NodeId) -> Outcome<i64> {
        let region = self.members(region)?;
        let links = self.links(links)?;
        let growing = self.repeats(id).then(|| &mut self.cache.remembered(id).count);
        let count = components::count(&region, &links, growing, self.threads);
        Ok(count.map_err(|stop| self.explain(stop, &[], self.plan.graph[id].span))? as i64)
    }

    pub(super) fn way(&mut self, id: NodeId, way: Way) -> Outcome<Value> {
        let from = self.layer(way.from)?;
        self.warn_of_no_start(id, way.from, &from);
        let through = self.layer(way.through)?;
        let cost = self.layer(way.cost)?;
        let targets = way.to.map(|targets| self.layer(targets)).transpose();
        if targets.is_err() {
            // A fault in the links comes first.
            self.links(way.links)?;
        }
        let targets = targets?;
        let bottleneck = way.measure == Measure::Bottleneck;
        let repeats = self.repeats(id);
        let stops_early = self.plan.optimized;
        let found = self.along_links(id, way.links, |links, remembered| {
            let search = Search { from: &from, through: &through, cost: &cost, links, bottleneck, repeats };
            let trail = &mut remembered.trail;
            let Some(targets) = &targets else { return search.field(trail).map(Found::Field) };
            if way.measure == Measure::Route {
                return search.route(targets, trail).map(Found::Route);
            }
            if !stops_early {
                match search.field(trail) {
                    Ok(field) => {
                        let distances = targets.cells(&links.shape).map(|cell| field.get(&links.shape, cell));
                        return Ok(Found::Distance(distances.fold(INF, i64::min)));
                    }
                    // The whole field may overflow in cells that are farther than the target.
                    Err(Stop::Overflow(_)) => {}
                    Err(stop) => return Err(stop),
                }
            }
            search.nearest(targets, trail).map(Found::Distance)
        })?;
        match found {
            Found::Field(field) => Ok(field.into()),
            Found::Distance(distance) => Ok(distance.into()),
            Found::Route(route) => {
                let shape = &*self.world.shape;
                let cells = List::collect(route.cells.iter().map(|&(cell, _)| Layer::one_cell(shape, cell).into()))?;
                let moves = List::collect(route.cells.iter().skip(1).map(|&(_, index)| Value::Number(index as i64)))?;
                Ok(Value::Route(Rc::new(Route { cost: route.cost, cells: cells.into(), moves: moves.into() })))
            }
        }
    }

    /// Runs a flood or search, first on links that are judged as it meets them if that may save judging them all.
    fn along_links<T>(
        &mut self,
        id: NodeId,
        links: NodeId,
        search: impl Fn(&Rc<Links>, &mut Remembered) -> Result<T, Stop>,
    ) -> Outcome<T> {
        let span = self.plan.graph[id].span;
        if let Some(on_demand) = self.links_on_demand(links)? {
            let visited = budget::cells_visited();
            let outcome = search(&on_demand, self.cache.remembered(id));
            self.cache.remembered(links).rent.paid += (budget::cells_visited() - visited + 16) * CELLS_PER_LINK;
            if !matches!(outcome, Err(Stop::Unjudged)) {
                return outcome.map_err(|stop| self.explain(stop, &[], span));
            }
        }
        let links = self.links(links)?;
        let outcome = if self.repeats(id) {
            search(&links, self.cache.remembered(id))
        } else {
            search(&links, &mut Remembered::default())
        };
        outcome.map_err(|stop| self.explain(stop, &[], span))
    }

    /// Such links hold on to the layers that their clauses read, so they are never kept.
    fn links_on_demand(&mut self, id: NodeId) -> Outcome<Option<Rc<Links>>> {
        let reads = &self.plan.usage[id.index()].reads;
        if self.cache.current(id, reads).is_some() || !self.plan.may_judge_on_demand(id) {
            return Ok(None);
        }
        let price = self.world.shape.cells() as u64;
        if self.cache.remembered_while(id, reads).rent.paid > price {
            return Ok(None);
        }
        let span = self.plan.graph[id].span;
        let judged = self.measured("links", span, |engine| engine.judge_links(id, Purpose::SmallSearch));
        let links = Rc::new(judged.map_err(|error| placed(error, span))?.0);
        if links.are_on_demand() {
            return Ok(Some(links));
        }
        self.cache.keep(id, &Value::Links(links));
        Ok(None)
    }

    #[inline]
    pub(super) fn links(&mut self, id: NodeId) -> Outcome<Rc<Links>> {
        if let Some(Value::Links(links)) = self.cache.current(id, &self.plan.usage[id.index()].reads) {
            return Ok(links.clone());
        }
        let Value::Links(links) = self.value(id)? else { unreachable!("the checker puts links here") };
        Ok(links)
    }

    pub(super) fn judged_links(&mut self, id: NodeId) -> Outcome<Value> {
        Ok(Value::Links(Rc::new(self.judge_links(id, Purpose::AnySearch)?.0)))
    }

    pub(super) fn offset_list(&mut self, builtin: Builtin, list_type: Type) -> Outcome<Value> {
        let parts = list_type.element().width().expect("an offset is a number or a point");
        Ok(List::collect(built_in(builtin, parts).iter().map(Value::from_parts))?.into())
    }

    /// Also gives how many links a cell far outside keeps, if links reach outside.
    fn judge_links(&mut self, id: NodeId, purpose: Purpose) -> Outcome<(Links, u64)> {
        let reach_outside = purpose == Purpose::ReachingOutside;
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
        let judged = links.judged(clauses, purpose, self.threads);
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
