//! Sharing a limited number of frames among the moments of a run.

use rustc_hash::FxHashMap;

use super::census::Census;
use super::moments::{Moment, Subject};
use crate::ir::Operator;
use crate::plan::Plan;

/// The most frames for one wavefront, and for one that only prepares a rule.
const WAVE_FRAMES: usize = 100;
const RULE_WAVE_FRAMES: usize = 16;

pub struct Sampler {
    places: FxHashMap<Moment, Place>,
    /// The frames that each kept wavefront may take.
    wave_frames: usize,
    pub kept: u64,
    pub offered: u64,
}

struct Place {
    seen: u64,
    /// The occurrences to keep, in order.
    picks: Vec<u64>,
}

/// As many as `wanted` of `0..count`, evenly spaced. The last is always among them, and the first if there is room.
pub fn spread(count: u64, wanted: usize) -> impl Iterator<Item = u64> {
    let kept = u128::from(count).min(wanted as u128);
    (0..kept).map(move |pick| if kept == 1 { count - 1 } else { (pick * u128::from(count - 1) / (kept - 1)) as u64 })
}

impl Sampler {
    /// Each place in the program gets an equal share, and what a rare one leaves over goes to the others.
    pub fn new(census: &Census<'_>, plan: &Plan, frames: usize) -> Self {
        let is_wave = |moment: &Moment| match moment.subject {
            Subject::Search { node, .. } => {
                matches!(plan.graph[node].operator, Operator::Flood { .. } | Operator::Search(_) | Operator::Explore(_))
            }
            _ => false,
        };
        let for_waves = if census.order.iter().any(is_wave) { (frames / 4).min(WAVE_FRAMES) } else { 0 };
        let mut left = (frames - for_waves).max(census.order.len().min(frames));
        let mut moments: Vec<Moment> =
            spread(census.order.len() as u64, left).map(|index| census.order[index as usize]).collect();
        moments.sort_by_key(|moment| census.counts[moment]);

        let (mut places, mut kept, mut waves) = (FxHashMap::default(), 0, 0);
        for (done, moment) in moments.iter().enumerate() {
            let (count, share) = (census.counts[moment], left / (moments.len() - done));
            let picks: Vec<u64> = if moment.subject == (Subject::Change { may_end_loop: true }) && share > 1 {
                // The last is likely to be idle, and then the one before it is the last round.
                spread(count - 1, share - 1).chain([count - 1]).collect()
            } else {
                spread(count, share).collect()
            };
            left -= picks.len();
            kept += picks.len();
            waves += if is_wave(moment) { picks.len() } else { 0 };
            places.insert(*moment, Place { seen: 0, picks });
        }
        let wave_frames = (1 + (frames - kept) / waves.max(1)).min(WAVE_FRAMES);
        Self { places, wave_frames, kept: kept as u64, offered: census.counts.values().sum() }
    }

    /// Whether the next such moment is kept.
    pub fn wants(&self, moment: Moment) -> bool {
        self.places.get(&moment).is_some_and(|place| place.picks.binary_search(&place.seen).is_ok())
    }

    /// Counts the moment, and tells whether it is kept.
    pub fn takes(&mut self, moment: Moment) -> bool {
        let wanted = self.wants(moment);
        self.places.entry(moment).and_modify(|place| place.seen += 1);
        wanted
    }

    pub fn wave_frames(&self, in_rule: bool) -> usize {
        if in_rule { self.wave_frames.min(RULE_WAVE_FRAMES) } else { self.wave_frames }
    }

    /// How long to show such a moment: the more there are of them, the quicker.
    pub fn milliseconds(&self, moment: Moment) -> u32 {
        (8000 / self.places[&moment].picks.len() as u32).clamp(60, 700)
    }
}
