//! Showing a flood, a distance, a route or the states of a search as a wavefront that spreads.

use super::sampling::spread;
use super::scene::{Scene, counted, ramp_key};
use crate::engine::{Survey, Ways};
use crate::grid::{Cell, Shape};
use crate::ir::{Measure, Operator, Way};
use crate::number::INF;
use crate::trace::board::Board;
use crate::trace::look::Look;
use crate::trace::palette::Paint;
use crate::trace::recording::Key;

/// On a board with more rows or columns than this, a cell is too small to draw a line through.
const LONGEST_LINED_SIDE: usize = 256;

pub struct Wave {
    is_flood: bool,
    /// Whether the route is the result, and not just one way of getting the distance.
    is_route: bool,
    /// Whether it is a flood whose cubes would hide the rest of a volume. They then stand only at its far sides.
    is_cut_away: bool,
    /// What the distances are called.
    unit: &'static str,
    backdrop: Vec<Look>,
    kind_keys: Vec<Key>,
    distances: Vec<i64>,
    /// The nearest target's distance, or else the greatest.
    farthest: i64,
    /// How far it has come in each frame before the last.
    stages: Vec<i64>,
    /// For each stage, the cells that it comes to again, in another state.
    returns: Vec<Vec<usize>>,
    starts: Vec<usize>,
    targets: Option<Vec<usize>>,
    route: Vec<Vec<usize>>,
    route_moves: Option<u64>,
    result: String,
}

impl Wave {
    pub fn new(scene: &mut Scene, shape: &Shape, operator: &Operator, ways: &Ways, frames: usize) -> Self {
        let (board, is_flood) = (scene.frame.board.clone(), matches!(*operator, Operator::Flood { .. }));
        let (title, unit) = match operator {
            Operator::Flood { .. } => ("Flood", "moves"),
            Operator::Search(Way { measure: Measure::Bottleneck, .. }) => ("Bottleneck", "bottleneck"),
            Operator::Search(Way { measure: Measure::Route, .. }) => ("Route", "distance"),
            _ => ("Distance", "distance"),
        };
        let distances = board.sample(shape, &ways.distances);
        scene.frame.title = title.into();
        scene.set_numbers(unit, &distances);
        let top_slice = &distances[..distances.len().min(board.shown[1] * board.shown[2])];
        let is_cut_away = is_flood && board.is_volume() && !top_slice.contains(&INF);
        if !is_flood {
            scene.recede(|paint| paint);
        } else if !is_cut_away {
            scene.single_out(0);
        }
        let mut targets = ways.targets.as_ref().map(|targets| board.members(shape, targets));
        // Of a target such as `border`, the walls stay walls.
        let is_open = |&cell: &usize| distances[cell] != INF || scene.looks[cell].paint() != Paint::BARRIER;
        targets.iter_mut().filter(|cells| cells.iter().any(is_open)).for_each(|cells| cells.retain(is_open));

        let distance_of = |cell| ways.distances.get(shape, cell);
        let nearest = ways.targets.as_ref().map(|targets| targets.cells(shape).map(distance_of).fold(INF, i64::min));
        let limit = nearest.unwrap_or(INF).min(INF - 1);
        let mut reached: Vec<i64> = distances.iter().copied().filter(|&distance| distance <= limit).collect();
        reached.sort_unstable();
        reached.dedup();
        let result = match nearest {
            Some(INF) => "there is no way".into(),
            Some(nearest) => format!("the target is at {unit} {nearest}"),
            None => {
                let cells = shape.all_cells().filter(|&cell| distance_of(cell) != INF).count();
                format!("{} reached", counted(cells as u64, "cell"))
            }
        };
        Self {
            is_flood,
            is_route: matches!(operator, Operator::Search(Way { measure: Measure::Route, .. })),
            is_cut_away,
            unit,
            backdrop: scene.looks.clone(),
            kind_keys: scene.frame.legend.clone(),
            distances,
            farthest: nearest.filter(|&nearest| nearest != INF).or(reached.last().copied()).unwrap_or(0),
            stages: spread(reached.len() as u64, frames - 1).map(|rank| reached[rank as usize]).collect(),
            returns: Vec::new(),
            starts: if is_flood { Vec::new() } else { board.members(shape, &ways.starts) },
            targets,
            route: stretches(&board, shape, &ways.route),
            route_moves: (ways.route.len() as u64).checked_sub(1),
            result,
        }
    }

    /// Each cell shows the least cost of any state in it.
    pub fn of_states(scene: &mut Scene, shape: &Shape, survey: &Survey, frames: usize, result: String) -> Self {
        let board = scene.frame.board.clone();
        let place = |cell| board.place(shape, cell).0;
        let costs: Vec<i64> =
            survey.visits.chunk_by(|one, next| one.cost == next.cost).map(|run| run[0].cost).collect();
        let stages: Vec<i64> = spread(costs.len() as u64, frames - 1).map(|rank| costs[rank as usize]).collect();
        let mut distances = vec![INF; board.cells()];
        let mut returns = vec![Vec::new(); stages.len()];
        let mut latest_stages = vec![usize::MAX; board.cells()];
        let mut starts = Vec::new();
        for visit in survey.visits.iter() {
            let cell = place(visit.cell);
            let stage = stages.partition_point(|&front| front < visit.cost);
            let is_new_to_stage = std::mem::replace(&mut latest_stages[cell], stage) != stage;
            if distances[cell] == INF {
                distances[cell] = visit.cost;
            } else if let Some(returns) = returns.get_mut(stage).filter(|_| is_new_to_stage) {
                returns.push(cell);
            }
            starts.extend(visit.is_start.then_some(cell));
        }
        scene.set_numbers("cost", &distances);
        scene.recede(|paint| paint);

        let mut route: Vec<Cell> = survey.path.iter().filter_map(|stop| stop.cell).collect();
        route.dedup();
        Self {
            is_flood: false,
            is_route: false,
            is_cut_away: false,
            unit: "cost",
            backdrop: scene.looks.clone(),
            kind_keys: scene.frame.legend.clone(),
            farthest: distances.iter().copied().filter(|&cost| cost != INF).max().unwrap_or(0),
            distances,
            stages,
            returns,
            starts,
            targets: survey.path.last().and_then(|goal| goal.cell).map(|cell| vec![place(cell)]),
            route: stretches(&board, shape, &route),
            route_moves: (survey.path.len() as u64).checked_sub(1),
            result,
        }
    }

    pub fn frames(&self) -> usize {
        self.stages.len() + 1
    }

    /// The last frame has no front, and shows the result.
    pub fn show(&self, scene: &mut Scene, frame: usize) {
        let behind = frame.checked_sub(1).map_or(-1, |earlier| self.stages[earlier]);
        let (behind, front) = self.stages.get(frame).map_or((self.farthest, self.farthest), |&front| (behind, front));
        let is_last = frame == self.stages.len();
        scene.frame.front = if is_last { None } else { Some(front) };
        let front_paint = if self.is_flood { Paint::region(0, false) } else { Paint::FRONT };
        let flags = Look::SOLID | if self.is_flood { Look::region(0) } else { Look::SHOWS_NUMBER };
        for ((look, &backdrop), &distance) in scene.looks.iter_mut().zip(&self.backdrop).zip(&self.distances) {
            let paint = match distance {
                _ if distance > front => {
                    *look = backdrop;
                    continue;
                }
                _ if distance > behind => front_paint,
                _ if self.is_flood => Paint::region(0, true),
                _ => Paint::DISTANCES.scaled(distance, (0, self.farthest)),
            };
            *look = Look::new(paint, flags | backdrop.0 & Look::SHOWS_VALUE);
        }
        for &cell in self.returns.get(frame).into_iter().flatten() {
            scene.looks[cell] = scene.looks[cell].repainted(front_paint);
        }
        if self.is_cut_away {
            cut_away_flood(scene);
        }
        if is_last && self.route_moves.is_some() {
            let labels = Look::SHOWS_NUMBER | Look::SHOWS_VALUE;
            for look in scene.looks.iter_mut() {
                *look = look.without(Look::SOLID | if self.is_route { labels } else { 0 });
            }
            for &cell in self.route.iter().flatten() {
                scene.looks[cell] = scene.looks[cell].with(Look::SOLID | Look::ON_ROUTE).without(labels);
            }
            if scene.frame.board.shown[1..].iter().all(|&side| side <= LONGEST_LINED_SIDE) {
                scene.frame.route = self.route.clone();
            }
        }
        let ends =
            [(Some(&self.starts), Paint::START, "start", "S"), (self.targets.as_ref(), Paint::TARGET, "target", "T")];
        let mut keys = Vec::new();
        for (cells, paint, label, mark) in ends {
            let Some(cells) = cells.filter(|cells| !cells.is_empty()) else { continue };
            for &cell in cells {
                scene.looks[cell] = scene.looks[cell].repainted(paint).with(Look::SOLID).without(Look::ON_ROUTE);
            }
            keys.push(Key::new(paint, label, mark));
        }

        scene.frame.legend = self.kind_keys.clone();
        scene.frame.legend.retain(|kind| keys.iter().all(|end| end.paints != kind.paints));
        scene.frame.legend.extend(keys);
        if self.is_flood {
            let name = scene.frame.regions.first().map_or("flood", String::as_str);
            scene.frame.legend.push(Key::new(Paint::region(0, true), name, "a"));
        } else {
            scene.frame.legend.push(ramp_key(self.unit, (0, self.farthest)));
        }
        if is_last {
            let route = self.route_moves.map(|moves| format!("route of {}", counted(moves, "move")));
            scene.frame.legend.extend(route.map(|route| Key::new(Paint::FRONT, route, "*")));
            scene.frame.detail = self.result.clone();
        } else {
            scene.frame.legend.push(Key::new(front_paint, "wavefront", "*"));
            scene.frame.detail = match self.is_flood {
                true => format!("within {}", counted(front as u64, "move")),
                false => format!("up to {} {front}", self.unit),
            };
        }
    }
}

fn cut_away_flood(scene: &mut Scene) {
    scene.frame.is_cut_away = true;
    let board = &scene.frame.board;
    for (cell, look) in scene.looks.iter_mut().enumerate().filter(|(_, look)| look.has(Look::region(0))) {
        let [slice, row, column] = board.position(cell);
        if slice + 1 < board.shown[0] && row > 0 && column > 0 {
            *look = look.without(Look::SOLID);
        }
    }
}

/// Breaks a route where it leaves its slice or wraps around an edge.
fn stretches(board: &Board, shape: &Shape, route: &[Cell]) -> Vec<Vec<usize>> {
    let is_joined = |&from: &Cell, &to: &Cell| {
        let wraps_around = |axis: usize| {
            shape.wraps(axis)
                && shape.coordinate(from, axis).abs_diff(shape.coordinate(to, axis)) * 2 > shape.sizes()[axis]
        };
        from.row / shape.height() == to.row / shape.height() && !(0..shape.dimensions()).any(wraps_around)
    };
    route.chunk_by(is_joined).map(|cells| cells.iter().map(|&cell| board.place(shape, cell).0).collect()).collect()
}
