//! How the inventor chooses numbers: sizes, counts, coordinates and the rest.

use super::demand::{ANY, Limits, completed, limits_on, overlap};
use super::inventor::{Cue, Inventor, Plan};
use super::script::Change;
use super::settings::Style;
use super::survey::{Role, Site};
use super::tape::{Entry, Item};
use crate::diagnostics::{self, Diagnostic};
use crate::input::Request;
use crate::ir::{Node, NodeId, Operator};
use crate::number::LARGEST;

/// However much room there is, a list has no more records than this unless its range demands it.
pub const MOST_RECORDS: i64 = 1 << 20;
/// The numbers that are drawn for one name before its conditions are left to the whole run to judge.
const TRIES: usize = 64;

impl Inventor<'_> {
    /// The number, how near to zero a shrinker may bring it, and whether it is a sentinel.
    pub(super) fn invent_number(
        &mut self,
        site: &Site,
        request: &Request<'_>,
    ) -> Result<(i64, i64, bool), Box<Diagnostic>> {
        // What this and later names held belongs to an earlier round.
        for stale in &self.generator.survey.sites[site.index..] {
            self.numbers[stale.variable.index()] = None;
        }
        let cue = self.cue(request.span);
        if request.place.first {
            let sentinel = site.sentinel.filter(|_| matches!(cue, Cue::New));
            self.sentinel = sentinel.and_then(|sentinel| self.closing_number(site, sentinel));
        }
        if matches!(site.role, Role::Size { .. }) {
            self.grid = None;
        }
        let declared = request.range.as_ref().map(|range| (*range.start(), *range.end()));
        let is_allowed = |number: i64| declared.is_none_or(|(least, most)| (least..=most).contains(&number));
        let (number, simplest, is_sentinel) = match (self.sentinel, cue) {
            (Some(number), _) if is_allowed(number) => (number, number, true),
            (_, Cue::Follow(Entry { item: Item::Number { value, simplest }, is_sentinel, .. }, Change::None))
                if is_allowed(value) =>
            {
                if self.order_of(site).is_some() {
                    let limits = self.limits(site, request, declared).0;
                    self.spend(site, value, limits);
                }
                (value, simplest, is_sentinel)
            }
            (_, cue) => {
                let (limits, simplest) = self.limits(site, request, declared);
                if limits.0 > limits.1 {
                    self.obstacle = self.tightest_condition(site, limits);
                    return Err(diagnostics::nothing_to_draw(request.name, request.span));
                }
                let number = self.choose_number(site, request, cue, limits);
                self.spend(site, number, limits);
                (number, simplest, false)
            }
        };
        self.numbers[site.variable.index()] = Some(number).filter(|_| !site.is_list);
        if site.role == Role::Cases {
            self.cases = number.max(1);
        }
        Ok((number, simplest, is_sentinel))
    }

    fn choose_number(&mut self, site: &Site, request: &Request<'_>, cue: Cue, limits: Limits) -> i64 {
        let suggested = match cue {
            Cue::Follow(Entry { item: Item::Number { value, .. }, .. }, Change::Edited) => {
                Some(value.clamp(limits.0, limits.1))
            }
            _ => self.arranged_number(site, request, limits),
        };
        match suggested {
            Some(number) if site.is_list || self.accepts(site, number) => number,
            Some(number) if self.order_of(site).is_some() => {
                let others: Vec<i64> = (0..TRIES).filter_map(|_| self.arranged_number(site, request, limits)).collect();
                others.into_iter().find(|&other| self.accepts(site, other)).unwrap_or(number)
            }
            _ if matches!(cue, Cue::New) => self.draw_acceptable(site, limits),
            // The largest or the smallest number would only come again.
            _ => {
                let plan = self.plan;
                self.plan = Plan { style: None, reach: plan.reach.max(12), ..plan };
                let number = self.draw_acceptable(site, limits);
                self.plan = plan;
                number
            }
        }
    }

    /// Each condition that bounds the site's number, with those bounds.
    fn required_limits(&self, site: &Site) -> impl Iterator<Item = (NodeId, Limits)> {
        let is_subject = |node: &Node| node.operator == Operator::Variable(site.variable);
        site.conditions.iter().filter_map(move |&part| Some((part, limits_on(&self.facts(), part, is_subject)?.1)))
    }

    /// A condition that sets one of these limits.
    fn tightest_condition(&self, site: &Site, limits: Limits) -> Option<NodeId> {
        let mut required = self.required_limits(site);
        required.find(|&(_, (least, most))| least == limits.0 || most == limits.1).map(|(condition, _)| condition)
    }

    /// What the program and the options allow, and the number nearest to zero that the options and defaults allow.
    fn limits(&mut self, site: &Site, request: &Request<'_>, declared: Option<Limits>) -> (Limits, i64) {
        let required = self.required_limits(site).map(|(_, limits)| limits);
        let option = self.generator.settings.range(&site.name).map(|bounds| (bounds.least, bounds.most));
        let stated = required.chain(declared).fold(ANY, overlap);
        let mut usual = self.usual_limits(site.role);
        if site.role == Role::Plain
            && let Some((_, sites)) = self.order_of(site)
        {
            // There must be numbers enough for all to differ.
            let length = self.series_length(site, request).clamp(0, MOST_RECORDS);
            usual.1 += 2 * if sites.len() == 1 { length } else { length.isqrt() };
        }
        let (low, high) = completed(overlap(stated, option.unwrap_or(ANY)), usual);
        let preferred = match site.role {
            Role::Coordinate { axis, .. } if self.extent(axis).is_some() => usual,
            // A judge's solution would take a size of 0 for the sentinel.
            Role::Size { .. } if self.generator.survey.sites[site.leader].sentinel.is_some() => (1, LARGEST),
            Role::Size { .. } | Role::Count | Role::Cases => (0, LARGEST),
            _ => ANY,
        };
        let limits = Some(overlap((low, high), preferred)).filter(|(low, high)| low <= high).unwrap_or((low, high));
        // The program's own limits may move as other numbers shrink, and it checks them itself.
        let floor = if stated.0 > ANY.0 { overlap(option.unwrap_or(ANY), preferred).0.min(limits.0) } else { limits.0 };
        (limits, floor.max(0).min(limits.1))
    }

    pub(super) fn usual_limits(&mut self, role: Role) -> Limits {
        let stretch = self.plan.stretch;
        match role {
            Role::Plain => (1, 9 + stretch),
            Role::Cell => self.generator.alphabet.as_ref().map_or((0, 9), |alphabet| {
                let value = alphabet.draw(&mut self.random);
                (value, value)
            }),
            Role::Coordinate { axis, origin } | Role::NearCoordinate { axis, origin } => {
                let extent = self.extent(axis).unwrap_or(self.plan.reach.clamp(1, 8));
                (origin, origin.saturating_add(extent.max(1) - 1))
            }
            Role::Count => (1, 12 + stretch),
            Role::Cases => (1, 4),
            Role::Size { .. } => match self.open_sizes.len() {
                ..=2 => (1, 12 + stretch),
                3 => (1, 6 + stretch),
                _ => (1, 3),
            },
        }
    }

    /// The grid's size along an axis, if what has been read so far settles it.
    fn extent(&mut self, axis: usize) -> Option<i64> {
        let size = self.generator.survey.grid.as_ref()?.sizes[axis].value;
        match (size, self.facts().sizes.get(axis)) {
            (Some(size), _) => self.facts().evaluate(size, None),
            (None, Some(&size)) => Some(size as i64),
            (None, None) => Some(self.open_size(axis) as i64),
        }
    }

    /// The size that a `?` is to have in the next grid.
    pub(super) fn open_size(&mut self, axis: usize) -> usize {
        if let Some(size) = self.open_sizes[axis] {
            return size;
        }
        let role = Role::Size { axes: 1 << axis };
        let option = self.generator.settings.open_size_range(self.open_sizes.len() - 1 - axis);
        let limits = option.unwrap_or(self.usual_limits(role));
        let size = usize::try_from(self.draw(role, limits)).unwrap_or(usize::MAX);
        *self.open_sizes[axis].insert(size)
    }

    /// A number that meets the site's conditions and is no sentinel, if one can be found.
    fn draw_acceptable(&mut self, site: &Site, limits: Limits) -> i64 {
        let first = self.draw(site.role, limits);
        if site.is_list || self.accepts(site, first) {
            return first;
        }
        if self.plan.style == Some(Style::Largest) && self.accepts(site, limits.0) {
            let (mut good, mut bad) = (limits.0, first);
            while good.abs_diff(bad) > 1 {
                let middle = good.midpoint(bad);
                *(if self.accepts(site, middle) { &mut good } else { &mut bad }) = middle;
            }
            return good;
        }
        let near = |step: i64| first.saturating_add(if step % 2 == 0 { step / 2 } else { -step / 2 - 1 });
        let mut others: Vec<i64> = (0..TRIES).map(|_| self.draw(site.role, limits)).collect();
        others.extend((1..TRIES as i64).map(near).filter(|number| (limits.0..=limits.1).contains(number)));
        others.into_iter().find(|&number| self.accepts(site, number)).unwrap_or(first)
    }

    fn accepts(&mut self, site: &Site, number: i64) -> bool {
        self.numbers[site.variable.index()] = Some(number);
        let (facts, sites) = (self.facts(), &self.generator.survey.sites);
        site.conditions.iter().all(|&part| facts.evaluate(part, None) != Some(0))
            && (self.sentinel.is_some()
                || sites[site.leader].sentinel.is_none_or(|sentinel| sentinel.holds(&facts) != Some(true)))
    }

    pub(super) fn draw(&mut self, role: Role, (least, most): Limits) -> i64 {
        let affordable = match role {
            Role::Size { axes } => self.longest_side(axes),
            Role::Count => MOST_RECORDS.min(self.plan.room) / self.cases,
            Role::Cases => self.plan.room.isqrt(),
            _ => most,
        };
        let most = most.min(affordable).max(least);
        let reach = match (self.plan.style, role) {
            (_, Role::Coordinate { .. } | Role::NearCoordinate { .. }) => i64::MAX,
            (Some(Style::Largest), _) => return most,
            (Some(Style::Smallest), _) => self.plan.reach,
            (Some(Style::Thin), Role::Size { axes }) if axes == 1 << self.thin_axis && self.open_sizes.len() > 1 => {
                return 1.clamp(least, most);
            }
            (_, Role::Cases) => self.plan.reach / 2,
            (_, Role::Size { .. } | Role::Count) => self.plan.reach,
            (_, Role::Plain) if self.random.chance(50) => self.plan.reach.max(3),
            _ => i64::MAX,
        };
        let most = most.min(least.saturating_add_unsigned(if reach == i64::MAX { u64::MAX } else { reach as u64 }));
        let number = self.random.between(least, most);
        match role {
            // Patterns need room.
            Role::Size { .. } => number.max(self.random.between(least, most)),
            _ if self.random.chance(10) => *self.random.pick(&[least, most]),
            _ => number,
        }
    }

    /// The largest size of these axes that leaves those still to be chosen as much.
    fn longest_side(&mut self, axes: u16) -> i64 {
        let sizes = self.generator.survey.grid.iter().flat_map(|grid| &grid.sizes).enumerate();
        let (mut room, mut unknown) = (self.plan.room / self.cases, 0);
        for (axis, size) in sizes {
            let known = size
                .value
                .map_or(self.open_sizes[axis].map(|size| size as i64), |size| self.facts().evaluate(size, None));
            match known.filter(|_| axes >> axis & 1 == 0) {
                Some(size) => room /= size.max(1),
                None => unknown += 1,
            }
        }
        let fits = |side: &i64| side.checked_pow(unknown).is_some_and(|cells| cells <= room);
        (0..=self.plan.room.ilog2())
            .rev()
            .fold(0, |side, bit| Some(side | 1 << bit).filter(fits).unwrap_or(side))
            .max(1)
    }
}
