//! The values that a generated grid draws from.

use super::demand::{ANY, Limits, completed, overlap};
use super::random::Random;
use super::settings::Settings;
use crate::grid::{Format, Legend};
use crate::input::spaces_are_cells;
use crate::ir::{Form, Operator, Program};

/// A kind, or the values of an open legend that no kind names: one or more ranges.
type Class = Vec<Limits>;

/// The characters that cannot be cells: controls and blanks, and the halves of UTF-16 pairs.
const GAPS: [Limits; 3] = [(i64::MIN, 0x20), (0x7F, 0xA0), (0xD800, 0xDFFF)];

const GREYS: Limits = (0, 255);

#[derive(Clone)]
pub struct Alphabet {
    /// The legend's kinds in order, and then the other values. There is at least one class.
    classes: Vec<Class>,
    /// The value that patterns are drawn on.
    pub background: i64,
    /// Whether the background is a kind that is named as a wall.
    pub background_is_wall: bool,
}

impl Alphabet {
    /// `outside` is the value beyond the edge, if that is known, and `required` what the program asks of every cell.
    /// The result is `None` if no value is left to draw.
    pub fn new(
        program: &Program,
        legend: &Legend,
        settings: &Settings,
        form: Option<Form>,
        outside: Option<i64>,
        required: Limits,
    ) -> Option<Self> {
        let range = settings.cell_range(legend.format);
        let mut classes: Vec<Class> = legend
            .kinds
            .iter()
            .map(|kind| kind.values.iter().map(|range| (*range.start(), *range.end())).collect())
            .collect();
        if legend.closed {
            classes.iter_mut().for_each(|class| *class = clip(class, range.unwrap_or((i64::MIN, i64::MAX))));
        } else {
            let usual = || {
                other_values(program, legend).map(|usual| {
                    Some(completed(required, usual)).filter(|(least, most)| least <= most).unwrap_or(usual)
                })
            };
            classes.extend(range.or_else(usual).map(|others| vec![others]));
        }
        match form {
            Some(Form::Rle) => classes = life_states(legend, range, 255),
            Some(Form::Cells) => classes = life_states(legend, range, 1),
            Some(Form::Image) => {
                if let (false, None, Some(others)) =
                    (legend.closed, range, classes.last_mut().filter(|_| legend.kinds.is_empty()))
                {
                    *others = vec![overlap(required, GREYS)];
                }
                classes.iter_mut().for_each(|class| *class = clip(class, GREYS));
            }
            _ => classes.iter_mut().for_each(|class| *class = writable(class, legend)),
        }
        classes.retain(|class| !class.is_empty());

        let first = classes.first()?[0].0;
        let is_drawn = |value: &i64| classes.iter().flatten().any(|(least, most)| (least..=most).contains(&value));
        let usual = if legend.format == Format::Chars { &[b'.', b' ', b'0'][..] } else { &[0] };
        let background =
            outside.into_iter().chain(usual.iter().map(|&value| value.into())).find(is_drawn).unwrap_or(first);
        let background_is_wall =
            legend.kinds.iter().any(|kind| kind.name.starts_with("wall") && kind.holds(background));
        Some(Self { classes, background, background_is_wall })
    }

    pub fn classes(&self) -> usize {
        self.classes.len()
    }

    pub fn draw_from(&self, class: usize, random: &mut Random) -> i64 {
        let &(least, most) = random.pick(&self.classes[class]);
        random.between(least, most)
    }

    pub fn draw(&self, random: &mut Random) -> i64 {
        self.draw_from(random.below(self.classes()), random)
    }

    pub fn holds(&self, class: usize, value: i64) -> bool {
        self.classes[class].iter().any(|&(least, most)| (least..=most).contains(&value))
    }

    pub fn has_several(&self, class: usize) -> bool {
        self.values(class).nth(1).is_some()
    }

    fn values(&self, class: usize) -> impl Iterator<Item = i64> {
        self.classes[class].iter().flat_map(|&(least, most)| least..=most)
    }

    /// So many different values of the class in a random order, or all that it has.
    pub fn some_values(&self, class: usize, count: usize, random: &mut Random) -> Vec<i64> {
        let mut values: Vec<i64> = self.values(class).take(4 * count + 64).collect();
        values.sort_unstable();
        values.dedup();
        random.shuffle(&mut values);
        values.truncate(count);
        values
    }

    /// What a cell is to hold instead of a value of this class.
    pub fn filler(&self, class: usize) -> i64 {
        let other = (0..self.classes()).find(|&other| other != class).filter(|_| self.holds(class, self.background));
        match other {
            Some(other) if !self.has_several(other) && self.background != 0 => self.classes[other][0].0,
            _ => self.background,
        }
    }

    /// The same without the background, unless nothing would be left.
    pub fn foreground(&self) -> Self {
        let gap = (self.background, self.background);
        let classes: Vec<Class> =
            self.classes.iter().map(|class| without(class, gap)).filter(|class| !class.is_empty()).collect();
        if classes.is_empty() { self.clone() } else { Self { classes, ..*self } }
    }

    /// The same with only a few values of each class, so that equal neighbours are common.
    pub fn narrowed(&self, random: &mut Random) -> Self {
        let mut few = |class| (0..3).map(|_| self.draw_from(class, random)).map(|value| (value, value)).collect();
        Self { classes: (0..self.classes()).map(&mut few).collect(), ..*self }
    }

    /// The first value of the first kind.
    pub fn simplest(&self) -> i64 {
        self.classes[0][0].0
    }

    /// The first value of each range up to that of this value, and then ever nearer values in that range.
    pub fn simpler_than(&self, value: i64) -> Vec<i64> {
        let mut simpler = Vec::new();
        for &(least, most) in self.classes.iter().flatten() {
            if (least..=most).contains(&value) {
                let nearer =
                    std::iter::successors(Some(least), |&low| Some(low.midpoint(value)).filter(|&next| next != low));
                simpler.extend(nearer.chain([value - 1]).filter(|nearer| (least..value).contains(nearer)));
                break;
            }
            simpler.push(least);
        }
        simpler
    }
}

/// What an open legend is taken to allow beyond its kinds, if the program seems to expect anything.
fn other_values(program: &Program, legend: &Legend) -> Option<Limits> {
    let tells_values_apart = program.graph.nodes.iter().any(|node| node.operator == Operator::Value);
    let characters = |least: u8, most: u8| Some((least.into(), most.into()));
    match (legend.kinds.len(), legend.format) {
        (2.., _) if !tells_values_apart => None,
        (1, Format::Chars) if !tells_values_apart && !legend.names(b'.'.into()) => characters(b'.', b'.'),
        (_, Format::Chars) => characters(b'a', b'z'),
        _ => Some((0, 9)),
    }
}

/// The values that a Life file with states up to this one can hold.
fn life_states(legend: &Legend, range: Option<Limits>, last: i64) -> Vec<Class> {
    if legend.kinds.is_empty() {
        return vec![clip(&[range.unwrap_or((0, 1))], (0, last))];
    }
    let values = legend.kinds.iter().take(last as usize + 1).map(|kind| kind.first_value());
    values.map(|value| clip(&[(value, value)], range.unwrap_or(ANY))).collect()
}

fn clip(class: &[Limits], (low, high): Limits) -> Class {
    class.iter().map(|&(least, most)| (least.max(low), most.min(high))).filter(|(least, most)| least <= most).collect()
}

fn without(class: &[Limits], (first, last): Limits) -> Class {
    [clip(class, (i64::MIN, first.saturating_sub(1))), clip(class, (last + 1, i64::MAX))].concat()
}

/// The values that the format can show and the reader would take as cells.
fn writable(class: &[Limits], legend: &Legend) -> Class {
    match legend.format {
        Format::Numbers => class.to_vec(),
        Format::Digits => clip(class, (0, 9)),
        Format::Chars => {
            let space = if spaces_are_cells(legend) { clip(class, (0x20, 0x20)) } else { Vec::new() };
            [
                space,
                GAPS.into_iter().fold(clip(class, (0, u32::from(char::MAX).into())), |class, gap| without(&class, gap)),
            ]
            .concat()
        }
    }
}
