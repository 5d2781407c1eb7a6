//! Giving each kind of cell a colour that suits it.

use crate::grid::{Format, Kind, Legend};
use crate::trace::look::Look;
use crate::trace::palette::Paint;
use crate::trace::recording::{Key, value_text};

pub struct Kinds<'a> {
    pub legend: &'a Legend,
    pub paints: Vec<Paint>,
    /// The kinds from the fewest values to the most, since the narrowest that holds a value says most about it.
    narrowest_first: Vec<usize>,
}

fn value_count(kind: &Kind) -> u128 {
    kind.values.iter().map(|range| u128::from(range.end().abs_diff(*range.start())) + 1).sum()
}

fn by_name(name: &str) -> Option<Paint> {
    Some(match name.to_lowercase().as_str() {
        "air" | "blank" | "dead" | "empty" | "floor" | "free" | "off" | "open" | "path" | "space" => Paint::GROUND,
        "lake" | "ocean" | "river" | "sea" | "water" => Paint::WATER,
        "block" | "blocked" | "obstacle" | "rock" | "stone" | "wall" => Paint::WALL,
        "forest" | "grass" | "island" | "land" | "plant" | "tree" => Paint::GREEN,
        "cheese" | "coin" | "gold" | "key" | "sand" => Paint::YELLOW,
        "fire" | "lava" | "mine" | "monster" => Paint::RED,
        "entrance" | "source" | "start" => Paint::START,
        "end" | "exit" | "finish" | "goal" | "target" => Paint::TARGET,
        _ => return None,
    })
}

fn by_value(format: Format, value: i64) -> Option<Paint> {
    match (format, u8::try_from(value).ok()?) {
        (Format::Chars, b'.' | b' ' | b'0') | (Format::Digits | Format::Numbers, 0) => Some(Paint::GROUND),
        (Format::Chars, b'#') => Some(Paint::WALL),
        _ => None,
    }
}

impl<'a> Kinds<'a> {
    pub fn new(legend: &'a Legend) -> Self {
        let kinds = &legend.kinds;
        let mut paints: Vec<Option<Paint>> = vec![None; kinds.len()];
        let mut offer = |suggest: &dyn Fn(&Kind) -> Option<Paint>| {
            for (index, kind) in kinds.iter().enumerate() {
                let clashes = |paint: &Paint| {
                    paints.iter().flatten().any(|taken| taken == paint || (taken.is_ground() && paint.is_ground()))
                };
                paints[index] = paints[index].or_else(|| suggest(kind).filter(|paint| !clashes(paint)));
            }
        };
        offer(&|kind| by_name(&kind.name));
        offer(&|kind| by_value(legend.format, kind.first_value()));
        (0..Paint::HUES.count).for_each(|hue| offer(&|_| Some(Paint::HUES.nth(hue.into()))));
        let paints = paints.iter().enumerate().map(|(index, paint)| paint.unwrap_or(Paint::HUES.nth(index))).collect();
        let mut narrowest_first: Vec<usize> = (0..kinds.len()).collect();
        narrowest_first.sort_by_key(|&index| value_count(&kinds[index]));
        Self { legend, paints, narrowest_first }
    }

    pub fn ground(&self) -> Paint {
        if self.paints.contains(&Paint::WATER) { Paint::WATER } else { Paint::GROUND }
    }

    pub fn kind_of(&self, value: i64) -> Option<usize> {
        self.narrowest_first.iter().copied().find(|&index| self.legend.kinds[index].holds(value))
    }

    /// Whether it is shaded by its size.
    pub fn is_level(&self, value: i64) -> bool {
        self.legend.format != Format::Chars && self.kind_of(value).is_none()
    }

    /// `levels` are the least and greatest of the values that are shaded by their size.
    pub fn look(&self, value: i64, levels: (i64, i64)) -> Look {
        let (paint, is_labelled) = match self.kind_of(value) {
            Some(index) => {
                let (kind, paint) = (&self.legend.kinds[index], self.paints[index]);
                let is_plain = value_count(kind) == 1 || (paint.is_ground() && value == kind.first_value());
                (paint, !is_plain || matches!(paint, Paint::START | Paint::TARGET))
            }
            None if self.is_level(value) => (Paint::LEVELS.scaled(value, levels), true),
            None => match by_value(Format::Chars, value).filter(|paint| !self.paints.contains(paint)) {
                Some(paint) if value != i64::from(b'0') => (paint, false),
                _ => (Paint::COMPONENTS.nth(value as usize), true),
            },
        };
        let is_hollow = paint.is_ground() || (value == 0 && self.is_level(value));
        Look::new(paint, if is_hollow { 0 } else { Look::SOLID } | if is_labelled { Look::SHOWS_VALUE } else { 0 })
    }

    pub fn keys(&self) -> Vec<Key> {
        let key = |(kind, &paint): (&Kind, &Paint)| {
            let mark = value_text(self.legend.format, kind.first_value());
            Key::new(paint, &kind.name, if value_count(kind) > 1 { mark + "…" } else { mark })
        };
        self.legend.kinds.iter().zip(&self.paints).map(key).collect()
    }
}
