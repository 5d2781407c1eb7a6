//! A frame being made: the grid in its kinds' colours, and the regions and changes laid over it.

use super::kinds::Kinds;
use crate::grid::{Cell, Layer, Shape};
use crate::number::INF;
use crate::trace::board::Board;
use crate::trace::look::{Look, MAX_REGIONS};
use crate::trace::palette::Paint;
use crate::trace::recording::{Frame, Key, pack_number};

#[derive(Default)]
pub struct Scene {
    pub frame: Frame,
    pub looks: Vec<Look>,
    pub values: Vec<i64>,
    /// Packed. Empty if the frame has none.
    pub numbers: Vec<u64>,
}

/// Such as `1 cell` and `2 cells`.
pub fn counted(count: impl Into<u128>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The least and the greatest.
pub fn bounds(numbers: impl Iterator<Item = i64>) -> Option<(i64, i64)> {
    numbers.map(|number| (number, number)).reduce(|(low, high), (number, _)| (low.min(number), high.max(number)))
}

impl Scene {
    /// `levels` widens to take in this grid's, so that a shade keeps its meaning from frame to frame.
    pub fn of_grid(
        kinds: &Kinds<'_>,
        (shape, cells): (&Shape, &Layer),
        board: Board,
        levels: &mut Option<(i64, i64)>,
    ) -> Self {
        let values = board.sample(shape, cells);
        if !kinds.legend.closed {
            let earlier = levels.iter().flat_map(|&(low, high)| [low, high]);
            *levels = bounds(values.iter().copied().filter(|&value| kinds.is_level(value)).chain(earlier));
        }
        let look = |value| kinds.look(value, levels.unwrap_or_default());
        let common: Vec<Look> = (0..128).map(look).collect();
        let known = |value: i64| common.get(usize::try_from(value).ok()?).copied();
        let looks = values.iter().map(|&value| known(value).unwrap_or_else(|| look(value))).collect();
        let mut legend = kinds.keys();
        legend.extend(levels.map(|(low, high)| Key {
            paints: Paint::LEVELS.samples(),
            label: format!("values {low} to {high}"),
            mark: String::new(),
        }));
        Self { frame: Frame { board, legend, ..Frame::default() }, looks, values, numbers: Vec::new() }
    }

    /// Smaller regions are painted over larger ones.
    pub fn show_regions(&mut self, shape: &Shape, regions: &[(String, Layer)]) {
        let ground: Vec<bool> = self.looks.iter().map(|look| look.paint().is_ground()).collect();
        let mut members: Vec<_> =
            regions.iter().map(|(_, region)| self.frame.board.members(shape, region)).enumerate().collect();
        let mut covers_ground = false;
        for (index, cells) in &members {
            let is_met = |on_ground: &bool| cells.iter().any(|&cell| ground[cell] == *on_ground);
            let mut paints: Vec<Paint> =
                [true, false].into_iter().filter(is_met).map(|on_ground| Paint::region(*index, on_ground)).collect();
            covers_ground |= is_met(&true);
            paints.resize(paints.len().max(1), Paint::region(*index, true));
            let (name, mark) = (&regions[*index].0, char::from(b'a' + *index as u8));
            self.frame.legend.push(Key { paints, label: name.clone(), mark: mark.into() });
            self.frame.regions.push(name.clone());
        }
        members.sort_by_key(|(_, cells)| std::cmp::Reverse(cells.len()));
        for (index, cells) in members {
            for cell in cells {
                self.looks[cell] =
                    self.looks[cell].repainted(Paint::region(index, ground[cell])).with(Look::region(index));
            }
        }
        for key in self.frame.legend.iter_mut().filter(|key| covers_ground && key.paints[0].is_ground()) {
            key.label.insert_str(0, "other ");
        }
    }

    /// Shows one cell as one more region, on top of all else, unless the frame has no room for another.
    pub fn mark(&mut self, shape: &Shape, label: &str, cell: Cell) {
        let index = self.frame.regions.len();
        if index == MAX_REGIONS {
            return;
        }
        let paint = Paint::region(index, false);
        let look = &mut self.looks[self.frame.board.place(shape, cell).0];
        *look = look.repainted(paint).with(Look::region(index) | Look::SOLID);
        self.frame.legend.push(Key::new(paint, label, char::from(b'a' + index as u8)));
        self.frame.regions.push(label.into());
    }

    /// In a volume, leaves only the cells with this flag standing.
    pub fn single_out(&mut self, flag: u64) {
        for look in &mut self.looks {
            *look = if look.has(flag) { look.with(Look::SOLID) } else { look.without(Look::SOLID) };
        }
    }

    /// A cell that has become empty space looks different from one that has become something else.
    pub fn show_changes(&mut self, kinds: &Kinds<'_>, shape: &Shape, changed: &Layer) {
        // For each of the two, the kind that all such cells now have, if they have one.
        let mut became: [Option<Option<usize>>; 2] = [None; 2];
        for cell in self.frame.board.members(shape, changed) {
            let (look, kind) = (self.looks[cell], kinds.kind_of(self.values[cell]));
            let is_gone = !look.has(Look::SOLID);
            let so_far = &mut became[usize::from(is_gone)];
            *so_far = Some(kind.filter(|_| so_far.is_none_or(|earlier| earlier == kind)));
            self.looks[cell] =
                look.repainted(if is_gone { Paint::VANISHED } else { Paint::APPEARED }).with(Look::CHANGED);
        }
        for (kind, (paint, mark)) in became.into_iter().zip([(Paint::APPEARED, "+"), (Paint::VANISHED, "-")]) {
            let label = match kind {
                None => continue,
                Some(Some(kind)) => format!("became {}", kinds.legend.kinds[kind].name),
                Some(None) if paint == Paint::VANISHED => "became 0".into(),
                Some(None) => "changed".into(),
            };
            self.frame.legend.push(Key::new(paint, label, mark));
        }
    }

    pub fn show_field(&mut self, name: &str, shape: &Shape, field: &Layer) {
        let numbers = self.frame.board.sample(shape, field);
        let range = bounds(numbers.iter().copied().filter(|&number| number != INF));
        self.recede(|paint| paint);
        for (look, &number) in self.looks.iter_mut().zip(&numbers).filter(|(_, number)| **number != INF) {
            let paint = Paint::DISTANCES.scaled(number, range.unwrap_or_default());
            *look = Look::new(paint, Look::SHOWS_NUMBER | if number != 0 { Look::SOLID } else { 0 });
        }
        self.drop_unused_keys();
        self.frame.legend.extend(range.map(|range| ramp_key(name, range)));
        self.set_numbers(name, &numbers);
    }

    pub fn set_numbers(&mut self, name: &str, numbers: &[i64]) {
        self.frame.number_name = Some(name.into());
        self.numbers = numbers.iter().map(|&number| pack_number(number)).collect();
    }

    /// Makes the grid a backdrop. `other` gives the new paint of whatever is neither ground nor wall.
    pub fn recede(&mut self, other: impl Fn(Paint) -> Paint) {
        let backdrop = |paint: Paint| match paint {
            Paint::WALL => Paint::BARRIER,
            _ if paint.is_ground() => paint,
            _ => other(paint),
        };
        self.looks.iter_mut().for_each(|look| *look = look.repainted(backdrop(look.paint())).without(Look::SOLID));
        for key in &mut self.frame.legend {
            key.paints.iter_mut().for_each(|paint| *paint = backdrop(*paint));
            key.paints.dedup();
        }
    }

    pub fn drop_unused_keys(&mut self) {
        let mut is_used = [false; 256];
        self.looks.iter().for_each(|look| is_used[usize::from(look.paint().0)] = true);
        self.frame.legend.retain(|key| key.paints.iter().any(|paint| is_used[usize::from(paint.0)]));
    }
}

pub fn ramp_key(name: &str, (low, high): (i64, i64)) -> Key {
    Key { paints: Paint::DISTANCES.samples(), label: format!("{name} {low} to {high}"), mark: "0-9".into() }
}
