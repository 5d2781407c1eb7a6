//! Every search lists all the links of the grid first, and then walks that graph.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::arithmetic::{INF, finite, reduce};
use super::cellwise::{Move, Wholes};
use super::machine::Machine;
use super::tree::{Clauses, Expression, Neighborhood};
use super::value::Value;
use super::world::Offsets;
use super::{Run, Stop};

#[derive(Clone, Copy)]
pub struct Link {
    pub target: usize,
    index: usize,
    price: i128,
}

/// For each cell, the links that leave it: by position in the neighbourhood, and then nearest first.
type Graph = Vec<Vec<Link>>;

/// For each cell, the cost of the cheapest way to it and the fewest moves of such a way.
type Ways = Vec<Option<(i128, usize)>>;

/// What `neighbors`, `neighbors.min` or `neighbors.max` makes of the neighbours' numbers.
pub fn over_neighbors(name: &str, numbers: &[i64]) -> Option<i64> {
    match name {
        "min" | "max" if numbers.is_empty() => Some(INF),
        "min" | "max" => reduce(name, numbers),
        _ => reduce("sum", numbers),
    }
}

impl Machine {
    pub fn offsets(&mut self, neighborhood: &Neighborhood) -> Run<Offsets> {
        let world = &self.world;
        Ok(match neighborhood {
            Neighborhood::Named(name) => {
                world.neighborhoods.get(name).cloned().unwrap_or_else(|| world.built_in_offsets(name))
            }
            Neighborhood::Count(count) => ["orthogonal", "faces and edges", "surrounding"]
                .into_iter()
                .map(|name| world.built_in_offsets(name))
                .find(|offsets| offsets.len() == *count)
                .expect("a count that fits the grid"),
            Neighborhood::Listed(list) => {
                let offsets: Offsets = self.value(list)?.items().iter().map(Value::parts).collect();
                if offsets.iter().any(|offset| offset.contains(&INF)) {
                    return Err(Stop::Fault);
                }
                offsets
            }
        })
    }

    pub fn offsets_via(&mut self, clauses: &Clauses) -> Run<Offsets> {
        self.offsets(clauses.via.as_ref().unwrap_or(&Neighborhood::Named(String::new())))
    }

    fn operand(&mut self, operand: Option<&Expression>, absent: i64) -> Run<Value> {
        operand.map_or(Ok(Value::Plain(absent)), |operand| self.value(operand))
    }

    pub fn links_from(
        &mut self,
        cell: usize,
        clauses: &Clauses,
        offsets: &Offsets,
        stride: i64,
        looks_outside: bool,
        wholes: &mut Wholes,
    ) -> Run<Vec<Link>> {
        let outside = self.world.cells();
        let beyond = (looks_outside && self.world.outside.is_some()).then_some(outside);
        let mut links = Vec::new();
        for (index, offset) in offsets.iter().enumerate().filter(|_| stride != INF) {
            for length in 1.. {
                self.spend(2)?;
                let times = length * stride as i128;
                let inside = if cell == outside { None } else { self.world.shifted(cell, offset, times) };
                let Some(target) = inside.or(beyond).filter(|&target| length == 1 || target != cell) else { break };
                let link = Move { target, index, offset, times };
                let mut judge = |clause: &Option<Expression>, absent| match clause {
                    Some(clause) => self.in_cell(clause, cell, Some(&link), wholes),
                    None => Ok(absent),
                };
                if judge(&clauses.condition, 1)? != 0 {
                    links.push(Link { target, index, price: judge(&clauses.toll, 0)? as i128 });
                }
                if target == outside || judge(&clauses.past, 0)? == 0 {
                    break;
                }
            }
        }
        Ok(links)
    }

    fn links(&mut self, clauses: &Clauses, looks_outside: bool) -> Run<Graph> {
        let offsets = self.offsets_via(clauses)?;
        let stride = self.operand(clauses.stride.as_ref(), 1)?;
        let outside = self.world.cells();
        let beyond = (looks_outside && self.world.outside.is_some()).then_some(outside);
        let mut wholes = Wholes::new();
        let mut graph = vec![Vec::new(); outside + 1];
        for cell in (0..outside).chain(beyond) {
            graph[cell] = self.links_from(cell, clauses, &offsets, stride.at(cell), looks_outside, &mut wholes)?;
        }
        if graph.iter().all(Vec::is_empty) {
            [&clauses.condition, &clauses.past, &clauses.toll]
                .into_iter()
                .flatten()
                .try_for_each(|clause| self.in_no_cell(clause))?;
        }
        Ok(graph)
    }

    pub fn search(&mut self, name: &str, subject: Option<&Expression>, clauses: &Clauses) -> Run<Value> {
        let subject = self.operand(subject, 0)?;
        let outside = self.world.cells();
        match name {
            "perimeter" => self.perimeter(&subject, clauses.via.as_ref()),
            "around" => {
                let offsets = self.offsets_via(clauses)?;
                self.around(&subject.parts(), &offsets)
            }
            "offsets" => {
                let item =
                    |offset: &Vec<i64>| if let [only] = offset[..] { Value::Plain(only) } else { Value::point(offset) };
                Ok(Value::List(self.offsets_via(clauses)?.iter().map(item).collect()))
            }
            "neighbors" | "touching" | "min" | "max" => {
                let graph = self.links(clauses, true)?;
                let total = |cell: usize| {
                    over_neighbors(name, &graph[cell].iter().map(|link| subject.at(link.target)).collect::<Vec<_>>())
                };
                let inside: Vec<_> = (0..outside).map(total).collect::<Option<_>>().ok_or(Stop::Fault)?;
                Ok(self.field(total(outside).unwrap_or(INF), |cell| inside[cell]))
            }
            "flood" => {
                let seeds = self.operand(clauses.from.as_ref(), 0)?;
                let reached = spread(&self.links(clauses, false)?, self.members(&seeds), &subject);
                Ok(self.field(subject.at(outside) & seeds.at(outside), |cell| reached[cell] as i64))
            }
            "components" => {
                let mut graph = self.links(clauses, false)?;
                for (cell, links) in reversed(&graph).into_iter().enumerate() {
                    graph[cell].extend(links);
                }
                let (mut components, mut left) = (Vec::new(), self.members(&subject));
                while let Some(&first) = left.first() {
                    self.spend(outside / 2)?;
                    let reached = spread(&graph, vec![first], &subject);
                    left.retain(|&cell| !reached[cell]);
                    components.push(self.field(0, |cell| reached[cell] as i64));
                }
                Ok(Value::List(components))
            }
            _ => self.measure(name, clauses),
        }
    }

    fn perimeter(&mut self, region: &Value, via: Option<&Neighborhood>) -> Run<Value> {
        let is_axial =
            self.world.sizes.len() == 2 && self.world.neighborhoods[""] == self.world.built_in_offsets("axial");
        let offsets =
            self.offsets(via.unwrap_or(&Neighborhood::Named(if is_axial { "axial" } else { "orthogonal" }.into())))?;
        let members = self.members(region);
        self.spend(members.len() * offsets.len())?;
        let targets = members.iter().flat_map(|&cell| offsets.iter().map(move |offset| (cell, offset)));
        let leaving = targets
            .filter(|&(cell, offset)| self.world.shifted(cell, offset, 1).is_none_or(|target| region.at(target) == 0));
        Ok(Value::Plain(leaving.count() as i64))
    }

    /// The moves that a way may make, each with its full price.
    fn moves(&mut self, clauses: &Clauses) -> Run<Graph> {
        let through = self.operand(clauses.through.as_ref(), 1)?;
        let cost = self.operand(clauses.cost.as_ref(), clauses.toll.is_none() as i64)?;
        let mut graph = self.links(clauses, false)?;
        for links in &mut graph {
            links.retain(|link| through.at(link.target) != 0);
        }
        if self.members(&through).iter().any(|&cell| cost.at(cell) < 0)
            || graph.iter().flatten().any(|link| link.price < 0)
        {
            return Err(Stop::Fault);
        }
        for links in &mut graph {
            links.retain(|link| link.price != INF as i128 && cost.at(link.target) != INF);
            links.iter_mut().for_each(|link| link.price += cost.at(link.target) as i128);
        }
        Ok(graph)
    }

    fn measure(&mut self, name: &str, clauses: &Clauses) -> Run<Value> {
        let starts = self.operand(clauses.from.as_ref(), 0).map(|region| self.members(&region))?;
        let ends = self.operand(clauses.to.as_ref(), 0).map(|region| self.members(&region))?;
        let graph = self.moves(clauses)?;
        let ways = cheapest(&graph, &starts, name == "bottleneck");
        let costs: Vec<_> = ways.iter().map(|way| way.map_or(Some(INF), |(cost, _)| finite(cost))).collect();
        if costs.contains(&None) {
            // A search for one target may stop before it gets as far as the overflow.
            let matters =
                ends.iter().filter_map(|&end| ways[end]).min().is_some_and(|(cost, _)| finite(cost).is_none());
            return Err(if matters || clauses.to.is_none() { Stop::Fault } else { Stop::Unspecified });
        }
        let costs: Vec<_> = costs.into_iter().flatten().collect();
        let least = ends.iter().map(|&end| costs[end]).min().unwrap_or(INF);
        if name != "route" {
            return Ok(if clauses.to.is_some() { Value::Plain(least) } else { self.field(INF, |cell| costs[cell]) });
        }
        let remaining = cheapest(&reversed(&graph), &ends, false);
        let mut here =
            starts.into_iter().filter(|&start| remaining[start].is_some()).min_by_key(|&start| remaining[start]);
        let (mut cells, mut moves) = (Vec::new(), Vec::new());
        while let Some(cell) = here {
            cells.push(self.one_cell(cell)?);
            let by_way_of = |link: &Link| remaining[link.target].map(|(cost, moves)| (cost + link.price, moves + 1));
            let link = graph[cell].iter().find(|link| by_way_of(link) == remaining[cell]);
            moves.extend(link.map(|link| Value::Plain(link.index as i64)));
            here = link.map(|link| link.target);
        }
        Ok(Value::List(vec![
            Value::Plain((least != INF) as i64),
            Value::Plain(least),
            Value::List(cells),
            Value::List(moves),
        ]))
    }
}

fn reversed(graph: &Graph) -> Graph {
    let mut reversed = vec![Vec::new(); graph.len()];
    for (cell, links) in graph.iter().enumerate() {
        links.iter().for_each(|link| reversed[link.target].push(Link { target: cell, ..*link }));
    }
    reversed
}

fn spread(graph: &Graph, mut pending: Vec<usize>, region: &Value) -> Vec<bool> {
    let mut reached = vec![false; graph.len()];
    while let Some(cell) = pending.pop() {
        if region.at(cell) != 0 && !reached[cell] {
            reached[cell] = true;
            pending.extend(graph[cell].iter().map(|link| link.target));
        }
    }
    reached
}

fn cheapest(graph: &Graph, starts: &[usize], by_dearest_move: bool) -> Ways {
    let mut ways = vec![None; graph.len()];
    let mut pending: BinaryHeap<_> = starts.iter().map(|&start| Reverse((0, 0, start))).collect();
    while let Some(Reverse((cost, moves, cell))) = pending.pop() {
        if ways[cell].is_none() {
            ways[cell] = Some((cost, moves));
            for link in graph[cell].iter().filter(|link| ways[link.target].is_none()) {
                let cost = if by_dearest_move { link.price.max(cost) } else { cost + link.price };
                pending.push(Reverse((cost, moves + 1, link.target)));
            }
        }
    }
    ways
}
