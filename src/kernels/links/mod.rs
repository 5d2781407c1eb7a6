//! The moves that a search may make: a neighbourhood with its `stride`, `past`, `where` and `toll`.

mod flat;

use std::rc::Rc;

use self::flat::FlatSteps;
use super::cellwise::{Evaluator, Expression, Link, TermId, load_run};
use super::choice::tables::{JUDGING_LINKS, Judging};
use super::choice::{self, Fact};
use super::{Stop, Threads};
use crate::budget::{self, Buffer, Exhausted};
use crate::grid::{
    Arrival, Axes, Body, Cell, Encoding, Interval, Mover, Numbers, Offsets, Plane, Shape, Width, Word, set_bits,
};
use crate::number::INF;

#[derive(Clone, Debug)]
pub struct Clauses {
    pub expression: Expression,
    pub stride: TermId,
    pub past: TermId,
    pub keep: TermId,
    pub toll: TermId,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    AnySearch,
    /// Only for links with neither `stride` nor `past`.
    SmallSearch,
    ReachingOutside,
}

/// Where it can, it judges every link in advance, one offset at a time. Each list below is then indexed by offset and
/// is about the link that leaves a cell by it, or is empty if the program has no such clause.
#[derive(Debug)]
pub struct Links {
    pub shape: Rc<Shape>,
    pub offsets: Offsets,
    mover: Mover,
    along_row: [Option<usize>; 2],
    /// Whether the offsets are the usual four, on a flat grid that does not wrap.
    is_cross: bool,
    kept: Vec<Rc<Plane>>,
    passes: Vec<Rc<Plane>>,
    /// Each cell's tolls side by side, since a search reads them together.
    tolls: Option<Numbers>,
    /// Bounds on every toll.
    pub toll: Interval,
    /// Links whose length varies, or whose rays depend on where they started, are judged as they are followed.
    judged_singly: Option<Clauses>,
    /// Whether they are single steps that are judged singly, and so serve only a small search.
    on_demand: bool,
    /// Whether a link may end beyond the edge.
    pub reaches_outside: bool,
}

/// For each offset, the cells that some ray has already gone on from. A search that takes its cells cheapest first
/// gains nothing by going on from them again, which makes all its rays together cost one sweep.
#[derive(Default)]
pub struct Swept(Vec<Buffer<u64>>);

impl Clauses {
    /// How many links a cell far outside the grid keeps.
    pub fn kept_outside(&self, offsets: &Offsets) -> u64 {
        let times = self.expression.outside(self.stride);
        let mut kept = 0;
        for (index, offset) in offsets.iter().enumerate().take_while(|_| times != INF) {
            let displacement: Axes<i64> =
                offset.iter().map(|by| by.saturating_mul(times).clamp(1 - INF, INF - 1)).collect();
            let link = Link { index, displacement: &displacement, target: None };
            kept += self.expression.outside_for(self.keep, Some(&link)) as u64;
        }
        kept
    }
}

impl Links {
    pub fn plain(shape: Rc<Shape>, offsets: Offsets) -> Self {
        Self {
            mover: Mover::new(&shape, &offsets),
            along_row: [-1, 1].map(|by| offsets.along_row(by)),
            is_cross: shape.dimensions() == 2 && !shape.wraps_anywhere() && offsets.is_flat_ring(false),
            shape,
            offsets,
            kept: Vec::new(),
            passes: Vec::new(),
            tolls: None,
            toll: Interval::of(0),
            judged_singly: None,
            on_demand: false,
            reaches_outside: false,
        }
    }

    /// Judges the links, and fails if any of them faults.
    pub fn judged(mut self, clauses: Clauses, purpose: Purpose, threads: &Threads) -> Result<Self, Stop> {
        let Clauses { ref expression, stride, past, keep, toll } = clauses;
        self.toll = expression.interval(toll);
        self.reaches_outside = purpose == Purpose::ReachingOutside;
        let has_rays = expression.as_constant(past) != Some(0);
        let rays_vary = has_rays && [past, keep, toll].iter().any(|&clause| expression.depends_on_start(clause));
        let are_fixed = !rays_vary && expression.as_constant(stride) == Some(1);
        let are_constant = expression.as_constant(keep).is_some() && expression.as_constant(toll).is_some();
        let are_safe =
            !are_constant && !expression.may_fault(keep) && !expression.may_fault(toll) && self.toll.low >= 0;
        let mut clauses = Some(clauses);
        let holds = |fact| match fact {
            Fact::FixedLinks => are_fixed,
            Fact::WantedOnDemand => purpose == Purpose::SmallSearch,
            Fact::SafeClauses => are_safe,
            _ => false,
        };
        choice::run(JUDGING_LINKS, holds, |method| {
            let clauses = clauses.take().expect("neither way gives up");
            match method {
                Judging::OnDemand => {
                    self.on_demand = true;
                    self.leave_unjudged(clauses).map(Some)
                }
                Judging::InAdvance => self.judge_in_advance(clauses, threads).map(Some),
                Judging::Singly => self.leave_unjudged(clauses).map(Some),
            }
        })?;
        Ok(self)
    }

    /// Links whose faults are found only by following them.
    pub fn judged_when_followed(self, clauses: Clauses, reaches_outside: bool) -> Self {
        Self { toll: clauses.expression.interval(clauses.toll), judged_singly: Some(clauses), reaches_outside, ..self }
    }

    fn leave_unjudged(&mut self, clauses: Clauses) -> Result<(), Stop> {
        let Clauses { ref expression, stride, past, keep, toll } = clauses;
        let may_fault = [stride, past, keep, toll].iter().any(|&clause| expression.may_fault(clause));
        self.judged_singly = Some(clauses);
        if may_fault {
            for cell in self.shape.all_cells() {
                self.follow(cell, &mut Swept::default(), |_, _, _| Ok(()))?;
            }
        }
        Ok(())
    }

    fn judge_in_advance(&mut self, mut clauses: Clauses, threads: &Threads) -> Result<(), Stop> {
        let Clauses { ref mut expression, past, keep, toll, .. } = clauses;
        let has_rays = expression.as_constant(past) != Some(0);
        let (inside, zero) = (expression.link_is_inside(), expression.constant(0));
        let passes = expression.and(inside, past);
        let kept = if self.reaches_outside { keep } else { expression.and(inside, keep) };
        let charged = expression.choose(kept, toll, zero);
        let mut toll_bounds = None;
        for (index, displacement) in self.offsets.iter().enumerate() {
            let link = Link { index, displacement, target: None };
            let judge = |term, encoding| Evaluator::link_layer(expression, term, encoding, &link, threads);
            if has_rays {
                self.passes.push(judge(passes, &Encoding::Region)?.to_plane(&self.shape)?);
            }
            if expression.as_constant(keep) != Some(1) {
                self.kept.push(judge(kept, &Encoding::Region)?.to_plane(&self.shape)?);
            }
            if expression.as_constant(toll) != Some(0) {
                let Body::Array(tolls) = judge(charged, &Encoding::Array)?.body else {
                    unreachable!("an array was asked for")
                };
                toll_bounds = Some(tolls.interval().union(toll_bounds.unwrap_or(tolls.interval())));
                let all = self.tolls.take().map_or_else(
                    || Numbers::zeroed(Width::One, self.shape.cells().saturating_mul(self.offsets.len())),
                    Ok,
                )?;
                self.tolls.insert(all).interleave(
                    tolls.numbers(),
                    tolls.interval().width(),
                    index,
                    self.offsets.len(),
                )?;
            }
        }
        self.toll = toll_bounds.unwrap_or(self.toll);
        Ok(())
    }

    /// False of any fact that is not about links.
    #[inline]
    pub fn holds(&self, fact: Fact) -> bool {
        let is_everywhere_alike = || self.are_uniform() && !self.shape.wraps_anywhere();
        let is_ring =
            |corners| self.shape.dimensions() == 2 && is_everywhere_alike() && self.offsets.is_flat_ring(corners);
        match fact {
            Fact::Steps => self.are_steps() || self.on_demand,
            Fact::FourNeighbors => self.is_cross && self.are_uniform(),
            Fact::FourOrEightNeighbors => is_ring(false) || is_ring(true),
            Fact::NearLinks => is_everywhere_alike() && self.offsets.are_near(),
            _ => false,
        }
    }

    /// Whether each link is one offset long, so that [`Self::spread`] can move whole words.
    #[inline]
    pub fn are_steps(&self) -> bool {
        self.passes.is_empty() && self.judged_singly.is_none()
    }

    /// Whether every cell has a link for every offset.
    pub fn are_uniform(&self) -> bool {
        self.are_steps() && self.kept.is_empty()
    }

    /// The offsets that move one cell left and right, if links are steps, so that whole runs can be taken at once.
    #[inline]
    pub fn sideways(&self) -> [Option<usize>; 2] {
        if self.are_steps() { self.along_row } else { [None; 2] }
    }

    #[inline]
    pub fn are_on_demand(&self) -> bool {
        self.on_demand
    }

    /// For whatever is about to lay out the whole grid.
    pub fn expect_judged(&self) -> Result<(), Stop> {
        if self.on_demand { Err(Stop::Unjudged) } else { Ok(()) }
    }

    /// The same connections for a search to which a link's direction is nothing: each pair of cells is linked once, from
    /// the later, and cells side by side in a row are left out. The links must be steps.
    pub fn between_runs(&self) -> Result<Self, Exhausted> {
        let shape = &*self.shape;
        let last = shape.dimensions() - 1;
        let moves_by = |offset: &[i64], by: i64| offset[last] == by && offset[..last].iter().all(|&by| by == 0);
        // Runs are made from the first offset each way, and a repeat of it may be kept elsewhere.
        let is_repeated = |by: i64| self.offsets.iter().filter(|offset| moves_by(offset, by)).count() > 1;
        let runs_suffice = !shape.wraps(last) && !is_repeated(-1) && !is_repeated(1);
        let one_way = self.offsets.one_way();
        let wanted =
            one_way.iter().filter(|offset| shape.can_move_by(offset) && !(runs_suffice && moves_by(offset, -1)));
        let mut links = Self::plain(self.shape.clone(), Offsets::new(last + 1, wanted.flatten().copied()));
        if self.kept.is_empty() {
            return Ok(links);
        }
        let mut loaded = Buffer::zeroed(shape.words())?;
        for offset in links.offsets.iter() {
            let mut joined = Buffer::<u64>::zeroed(shape.words())?;
            for (own, kept) in self.offsets.iter().zip(&self.kept) {
                budget::spend(1)?;
                let more = if own == offset {
                    kept.bits()
                } else if own.iter().zip(offset).all(|(own, by)| *own == -by) {
                    load_run(shape, kept.bits(), offset, 0..shape.words(), &mut loaded);
                    &loaded
                } else {
                    continue;
                };
                budget::spend(shape.words())?;
                joined.iter_mut().zip(more).for_each(|(joined, more)| *joined |= more);
            }
            links.kept.push(Plane::new(joined));
        }
        Ok(links)
    }

    pub fn are_judged_singly(&self) -> bool {
        self.judged_singly.is_some()
    }

    #[inline]
    pub fn most_arrivals(&self) -> usize {
        self.mover.most_arrivals()
    }

    /// The cells of a word whose link for an offset is kept.
    #[inline(always)]
    pub fn kept(&self, offset: usize, word: usize) -> u64 {
        self.kept.get(offset).map_or(!0, |plane| plane.bits()[word])
    }

    /// The cells of a word whose ray for an offset goes on past the next cell.
    #[inline(always)]
    pub fn passes(&self, offset: usize, word: usize) -> u64 {
        self.passes.get(offset).map_or(0, |plane| plane.bits()[word])
    }

    #[inline(always)]
    pub fn spread(&self, word: Word, arrive: impl FnMut(Arrival)) {
        self.mover.spread_where(word, |offset| self.kept(offset, word.index), arrive);
    }

    pub fn unswept(&self) -> Result<Swept, Exhausted> {
        Ok(Swept(self.passes.iter().map(|_| Buffer::zeroed(self.shape.words())).collect::<Result<_, _>>()?))
    }

    /// The toll of the link that leaves a cell by an offset, if links are judged in advance.
    #[inline(always)]
    pub fn toll_of(&self, from: Cell, offset: usize) -> i64 {
        let Some(tolls) = &self.tolls else { return 0 };
        tolls.get(self.shape.index(from) * self.offsets.len() + offset)
    }

    #[inline(always)]
    pub fn flat_steps(&self) -> Option<FlatSteps<'_>> {
        let suits = self.are_steps() && !self.shape.wraps_anywhere() && !self.reaches_outside;
        let offsets = self.offsets.flat().filter(|offsets| suits && offsets.len() <= 64)?;
        Some(FlatSteps { links: self, offsets })
    }

    /// Reports each link from a cell, by offset and then nearest first: its offset's index, its end and its toll.
    #[inline(always)]
    pub fn follow(
        &self,
        start: Cell,
        swept: &mut Swept,
        mut arrive: impl FnMut(usize, Option<Cell>, i64) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        if let Some(clauses) = &self.judged_singly {
            return self.follow_singly(clauses, start, &mut arrive);
        }
        if let Some(steps) = self.flat_steps() {
            let mut links = set_bits(steps.passing(start, |_, _| true));
            return links
                .try_for_each(|index| arrive(index, Some(steps.end(start, index)), self.toll_of(start, index)));
        }
        let shape = &*self.shape;
        for (index, offset) in self.offsets.iter().enumerate() {
            let mut from = start;
            loop {
                let (target, word) = (shape.shifted(from, offset), Word::of(shape, from));
                if target.is_none() && !self.reaches_outside || (from != start && target == Some(start)) {
                    break;
                }
                if self.kept(index, word.index) & word.bits != 0 {
                    arrive(index, target, self.toll_of(from, index))?;
                }
                let Some(target) =
                    target.filter(|&target| self.passes(index, word.index) & word.bits != 0 && target != start)
                else {
                    break;
                };
                budget::visit(1)?;
                if let Some(swept) = swept.0.get_mut(index) {
                    if swept[word.index] & word.bits != 0 {
                        break;
                    }
                    swept[word.index] |= word.bits;
                }
                from = target;
            }
        }
        Ok(())
    }

    fn follow_singly(
        &self,
        clauses: &Clauses,
        start: Cell,
        arrive: &mut dyn FnMut(usize, Option<Cell>, i64) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (shape, expression) = (&*self.shape, &clauses.expression);
        if self.on_demand {
            budget::visit(self.offsets.len())?;
            for (index, displacement) in self.offsets.iter().enumerate() {
                let link = Link { index, displacement, target: shape.shifted(start, displacement) };
                if link.target.is_some() && expression.at(clauses.keep, start, Some(&link))? != 0 {
                    arrive(index, link.target, expression.at(clauses.toll, start, Some(&link))?)?;
                }
            }
            return Ok(());
        }
        let stride = expression.at(clauses.stride, start, None)?;
        for (index, offset) in self.offsets.iter().enumerate().take_while(|_| stride != INF) {
            let step: Axes<i64> =
                offset.iter().zip(0..).map(|(&by, axis)| shape.scaled_move(axis, by, stride)).collect();
            let mut from = start;
            for length in 1i64.. {
                budget::visit(1)?;
                let target = shape.shifted(from, &step);
                if target.is_none() && !self.reaches_outside || (length > 1 && target == Some(start)) {
                    break;
                }
                let whole = |by: &i64| by.saturating_mul(stride).saturating_mul(length).clamp(1 - INF, INF - 1);
                let link = Link { index, displacement: &offset.iter().map(whole).collect::<Axes<_>>(), target };
                let judge = |clause| expression.at(clause, start, Some(&link));
                if judge(clauses.keep)? != 0 {
                    arrive(index, target, judge(clauses.toll)?)?;
                }
                match target {
                    Some(target) if judge(clauses.past)? != 0 => from = target,
                    _ => break,
                }
            }
        }
        Ok(())
    }
}
