//! A random grid: its statement, its declarations and inputs that fit it.

use fastrand::Rng;

use super::{joined, nested_lists, one_in, pick, texture};

const KIND_NAMES: [&str; 5] = ["sea", "land", "rock", "sand", "ice"];
const LARGEST: i64 = i64::MAX - 1;

#[derive(Clone)]
pub struct Setting {
    pub sizes: Vec<usize>,
    pub format: &'static str,
    /// The values that the input holds.
    pub palette: Vec<i64>,
    /// Each kind's name and its values as written. The first two share no value.
    pub kinds: Vec<(String, String)>,
    pub is_closed: bool,
    pub wraps: Vec<bool>,
    pub padding: usize,
    pub is_growing: bool,
    /// Whether the input writes the grid as lists inside lists.
    pub is_nested: bool,
    /// How often the program runs, on a new grid each time.
    pub cases: usize,
    is_filled: bool,
    /// How many of the last sizes are `?`.
    unknown_sizes: usize,
}

impl Setting {
    pub fn any(random: &mut Rng) -> Self {
        let dimensions = if one_in(random, 40) { 5 } else { pick(random, &[1, 2, 2, 2, 2, 3, 3, 4]) };
        let mut sizes: Vec<_> = (0..dimensions).map(|_| random.usize(1..=[9, 7, 4, 3, 2][dimensions - 1])).collect();
        let axis = if one_in(random, 4) { random.usize(..dimensions) } else { dimensions - 1 };
        sizes[axis] = pick(random, &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 17, 31, 33, 63, 64, 65, 128, 130]);
        let values = pick(random, &[1, 2, 2, 2, 3, 3, 4, 5, 6, 7, 8, 9, 10, 20]);
        let mut setting = Self::new(sizes, values, random);
        let is_empty = setting.sizes.contains(&0);
        setting.is_filled = one_in(random, 8);
        if !is_empty && !setting.is_filled && one_in(random, 4) {
            setting.unknown_sizes = random.usize(1..=dimensions.min(3));
        }
        if setting.unknown_sizes < 3 && one_in(random, 10) {
            setting.cases = random.usize(2..=3);
        }
        if one_in(random, 12) {
            setting.padding = random.usize(1..=2);
        }
        if !setting.is_closed && one_in(random, 3) {
            setting.kinds.clear();
        }
        setting
    }

    /// A grid of one of these shapes, with the kinds `sea`, `land` and `rock`.
    pub fn landscape(shapes: &str, random: &mut Rng) -> Self {
        let shape = pick(random, &shapes.split(' ').collect::<Vec<_>>());
        let values = pick(random, &[3, 3, 3, 4, 5, 10]);
        let sizes: Vec<usize> = shape.split('x').map(|size| size.parse().expect("a size")).collect();
        let cases = if sizes.iter().product::<usize>() < 2000 && one_in(random, 6) { 2 } else { 1 };
        Self { cases, ..Self::new(sizes, values, random) }
    }

    fn new(sizes: Vec<usize>, values: usize, random: &mut Rng) -> Self {
        let is_closed = !one_in(random, 3);
        let format = pick(random, &["chars", "numbers", if is_closed { "chars" } else { "digits" }]);
        let wrapping = pick(random, &[0, 0, 0, 0, 1, 2]);
        let mut setting = Self {
            wraps: sizes.iter().map(|_| wrapping == 2 || wrapping == 1 && random.bool()).collect(),
            sizes,
            format,
            palette: palette(format, values, random),
            kinds: Vec::new(),
            is_closed,
            padding: 0,
            is_growing: false,
            is_nested: false,
            cases: 1,
            is_filled: false,
            unknown_sizes: 0,
        };
        setting.name_kinds(random);
        setting
    }

    fn name_kinds(&mut self, random: &mut Rng) {
        let count = self.palette.len().min(random.usize(3..=KIND_NAMES.len()));
        let mut groups: Vec<_> = self.palette[..count].iter().map(|&value| vec![self.literal(value)]).collect();
        for &value in &self.palette[count..] {
            if self.is_closed || random.bool() {
                groups[random.usize(..count)].push(self.literal(value));
            }
        }
        self.kinds = KIND_NAMES.iter().zip(groups).map(|(name, group)| (name.to_string(), group.join(" | "))).collect();
        if one_in(random, 3) {
            let ends = [pick(random, &self.palette), pick(random, &self.palette)];
            let (low, high) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
            let link = if random.bool() && low.abs_diff(high) < 1000 { "to" } else { "|" };
            let values = if low == high {
                self.literal(low)
            } else {
                format!("{} {link} {}", self.literal(low), self.literal(high))
            };
            self.kinds.push(("mixed".into(), values));
        }
    }

    pub fn literal(&self, value: i64) -> String {
        if self.format == "chars" { format!("'{}'", self.cell(value)) } else { value.to_string() }
    }

    fn cell(&self, value: i64) -> String {
        if self.format == "chars" {
            char::from_u32(value as u32).expect("a character").into()
        } else {
            value.to_string()
        }
    }

    /// Whether numbers may follow the grid in the input.
    pub fn allows_reading(&self) -> bool {
        self.cases == 1 && self.unknown_sizes < 3
    }

    pub fn statement(&self, random: &mut Rng) -> String {
        let known = &self.sizes[..self.sizes.len() - self.unknown_sizes];
        let mut sizes: Vec<_> = known.iter().map(usize::to_string).collect();
        let mut text = String::new();
        if self.has_header() {
            sizes = (0..known.len()).map(|axis| format!("extent{axis}")).collect();
            text += &format!("read {}; ", sizes.join(", "));
        }
        sizes.resize(self.sizes.len(), "?".into());
        text += &format!("grid {}", sizes.join(" by "));
        if !self.is_closed {
            text += &format!(" of {}", self.format);
        }
        if !self.kinds.is_empty() {
            text += &format!(
                " {{ {} }}",
                joined(self.kinds.iter().map(|(name, values)| format!("{name}: {values}")), ", ")
            );
        }
        if self.is_filled && one_in(random, 3) {
            text += &format!(" filled {}", self.writable(random));
        } else if self.is_filled {
            text +=
                &format!(" filled [{}]", joined(self.cells(random).into_iter().map(|value| self.literal(value)), ", "));
        }
        let may_name_brackets = !self.is_closed || self.kinds.iter().any(|(_, values)| values.contains(" to "));
        if self.reads_nested_lists() && (self.format == "chars" && may_name_brackets || one_in(random, 4)) {
            text += " as list";
        }
        if self.is_growing {
            text += &format!("; outside {} growing", self.writable(random));
        } else if self.padding > 0 {
            text += &format!("; outside {} padded {}", self.writable(random), self.padding);
        } else if one_in(random, 3) {
            let foreign = one_in(random, 6).then(|| pick(random, &["inf", "-1", "0", "77", "max(value)"]).to_owned());
            text += &format!("; outside {}", foreign.unwrap_or_else(|| self.writable(random)));
        }
        let wrapped =
            (0..self.sizes.len()).filter(|&axis| self.wraps[axis]).map(|axis| match self.sizes.len() - axis {
                from_last @ 1..=3 if random.bool() => ["col", "row", "layer"][from_last - 1].into(),
                _ => format!("axis({axis})"),
            });
        match self.wraps.iter().filter(|&&wraps| wraps).count() {
            0 => text + "; ",
            count if count == self.sizes.len() => text + "; wrap; ",
            _ => format!("{text}; wrap {}; ", joined(wrapped, ", ")),
        }
    }

    fn reads_nested_lists(&self) -> bool {
        self.is_nested && !self.is_filled && !self.sizes.contains(&0)
    }

    fn has_header(&self) -> bool {
        self.unknown_sizes < self.sizes.len() && self.palette.len() != 4
    }

    fn writable(&self, random: &mut Rng) -> String {
        match self.kinds.first() {
            Some((name, _)) if random.bool() => name.clone(),
            _ => self.literal(pick(random, &self.palette)),
        }
    }

    fn cells(&self, random: &mut Rng) -> Vec<i64> {
        texture::paint(&self.sizes, self.palette.len(), random).into_iter().map(|index| self.palette[index]).collect()
    }

    /// A grid for each case. They may be larger than `sizes`, so that every place in the program stays on them.
    pub fn input(&self, random: &mut Rng) -> String {
        let may_grow = self.cases > 1 && self.has_header() && !self.is_filled;
        let grid = |_| {
            let mut grown = self.clone();
            grown.sizes[random.usize(..self.sizes.len())] += usize::from(may_grow) * random.usize(..3);
            grown.one_input(random)
        };
        joined((0..self.cases).map(grid), "\n")
    }

    fn one_input(&self, random: &mut Rng) -> String {
        let mut text = String::new();
        if self.has_header() {
            text += &(joined(&self.sizes[..self.sizes.len() - self.unknown_sizes], " ") + "\n");
        }
        if self.is_filled || self.sizes.contains(&0) {
            return text;
        }
        if self.reads_nested_lists() {
            let cells: Vec<_> = self.cells(random).into_iter().map(|value| self.cell(value)).collect();
            return text + &nested_lists::write(&self.sizes, &cells, self.format, random);
        }
        let mut from_last = self.sizes.iter().rev();
        let (width, height) = (from_last.next().unwrap_or(&1), from_last.next().unwrap_or(&1));
        for (index, row) in self.cells(random).chunks(*width).enumerate() {
            if index > 0 && index % height == 0 && self.unknown_sizes >= 2 {
                text.push('\n');
            }
            text +=
                &(joined(row.iter().map(|&value| self.cell(value)), if self.format == "numbers" { " " } else { "" })
                    + "\n");
        }
        text
    }
}

/// Distinct values, often astride the widths that a field may be stored in.
fn palette(format: &str, count: usize, random: &mut Rng) -> Vec<i64> {
    let mut values: Vec<i64> = match (format, random.u32(..12)) {
        ("chars", 0) => ".#é치😀Ωabcdefghijklmnop".chars().map(|character| character as i64).collect(),
        ("chars", _) => ".#XO*+abcdefghzABC019".chars().map(|character| character as i64).collect(),
        ("digits", _) => (0..10).collect(),
        (_, 0) => vec![0, 1, 127, 128, 255, 256, -128, -129, 32767, 32768, 65535, 65536, -32769],
        (_, 1) => vec![0, 1, -1, 1 << 31, (1 << 31) - 1, -(1 << 31) - 1, 1 << 32, 1 << 62, LARGEST, -LARGEST],
        (_, 2 | 3) => (-3..17).collect(),
        _ => (0..count as i64).collect(),
    };
    if random.bool() {
        random.shuffle(&mut values);
    }
    values.truncate(count);
    values
}
