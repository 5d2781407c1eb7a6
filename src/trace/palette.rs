//! The colours of cells. The hues start from Okabe and Ito's and Paul Tol's, and are moved until those that share a
//! board stay apart under the three kinds of colour blindness. Each ramp changes steadily in lightness.

/// `0xRRGGBB`.
pub type Color = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theme {
    Light,
    Dark,
}

/// A role that has a colour in each theme.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Paint(pub u8);

/// Light and dark, in the order of the constants below.
const SINGLES: [[Color; 2]; 36] = [
    [0xedf0f4, 0x2b3341],
    [0xd3e9f8, 0x1d3f78],
    [0x414b5c, 0xb4bdcb],
    [0x414b5c, 0x6e7888],
    [0xc9cfd8, 0x4a5466],
    [0xa83379, 0xb3509d],
    [0xe69902, 0xdd9f18],
    [0xd55e00, 0xf0721c],
    [0xe69902, 0xdd9f18],
    [0xc4470d, 0xcf4f1e],
    // Hues of kinds.
    [0x009e73, 0x1cb389],
    [0xf5cd3c, 0xf5cd3c],
    [0x8d98a8, 0x757a82],
    [0xdb9296, 0xc37eae],
    [0x332288, 0x8a8aef],
    [0x0072b2, 0x5094ce],
    [0x989936, 0xb0af48],
    [0xad0a00, 0xea4347],
    // Regions, on the ground and elsewhere.
    [0x9bd2f3, 0x2a6b9c],
    [0x0072b2, 0x56b4e9],
    [0xd8b1c7, 0x7e486a],
    [0x882255, 0xe8a3c9],
    [0xb2dcbf, 0x2e5e45],
    [0x117733, 0x6adeb0],
    [0xe6dc9c, 0x6d682b],
    [0x77701a, 0xddcc77],
    // Components.
    [0x0072b2, 0x338fce],
    [0xe69f00, 0xe69f00],
    [0x009e73, 0x06ae82],
    [0xcc79a7, 0xd17fb1],
    [0x56b4e9, 0x8ad0f5],
    [0xd55e00, 0xe2660a],
    [0xf0e442, 0xf0e442],
    [0x443a9f, 0x726ad7],
    [0xa8ddb5, 0xbfe8c8],
    [0x7a0143, 0x9c3449],
];

/// The stops of each ramp, light and dark.
const LEVEL_STOPS: [[Color; 3]; 2] = [[0xf4f0e8, 0xbfae94, 0x5e4d3a], [0x2f2d2b, 0x857663, 0xe8dcc8]];
const DISTANCE_STOPS: [[Color; 3]; 2] = [[0xfbf2a9, 0x83d0bb, 0x3690d0], [0xf1e88f, 0x6fd3b8, 0x4fa3f7]];

impl Paint {
    pub const GROUND: Self = Self(0);
    pub const WATER: Self = Self(1);
    pub const WALL: Self = Self(2);
    /// A wall beside a search's colours. In the dark theme it is dimmed, so that those stand out.
    pub const BARRIER: Self = Self(3);
    pub const FADED: Self = Self(4);
    pub const START: Self = Self(5);
    pub const TARGET: Self = Self(6);
    /// A wavefront or a route.
    pub const FRONT: Self = Self(7);
    pub const APPEARED: Self = Self(8);
    pub const VANISHED: Self = Self(9);
    pub const GREEN: Self = Self(10);
    pub const YELLOW: Self = Self(11);
    pub const RED: Self = Self(17);

    pub const HUES: Range = Range { first: 10, count: 8 };
    const FIRST_REGION: u8 = 18;
    pub const COMPONENTS: Range = Range { first: 26, count: 10 };
    pub const LEVELS: Range = Range { first: 36, count: 16 };
    pub const DISTANCES: Range = Range { first: 52, count: 32 };

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::DISTANCES.first + Self::DISTANCES.count).map(Self)
    }

    pub fn region(region: usize, on_ground: bool) -> Self {
        Self(Self::FIRST_REGION + 2 * region as u8 + u8::from(!on_ground))
    }

    /// Whether it stands for empty space.
    pub fn is_ground(self) -> bool {
        matches!(self, Self::GROUND | Self::WATER)
    }

    pub fn color(self, theme: Theme) -> Color {
        if let Some(colors) = SINGLES.get(usize::from(self.0)) {
            return colors[theme as usize];
        }
        let (ramp, stops) =
            if Self::LEVELS.holds(self) { (Self::LEVELS, LEVEL_STOPS) } else { (Self::DISTANCES, DISTANCE_STOPS) };
        let along = f32::from(self.0 - ramp.first) / f32::from(ramp.count - 1) * 2.0;
        let [low, middle, high] = stops[theme as usize];
        if along < 1.0 { mix(low, middle, along) } else { mix(middle, high, along - 1.0) }
    }
}

/// Paints that belong together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub first: u8,
    pub count: u8,
}

impl Range {
    pub fn holds(self, paint: Paint) -> bool {
        (self.first..self.first + self.count).contains(&paint.0)
    }

    /// It starts again after the last.
    pub fn nth(self, index: usize) -> Paint {
        Paint(self.first + (index % usize::from(self.count)) as u8)
    }

    /// The paint for a number on a scale.
    pub fn scaled(self, number: i64, (low, high): (i64, i64)) -> Paint {
        let along = number.abs_diff(low) as f64 / high.abs_diff(low).max(1) as f64;
        Paint(self.first + (along.min(1.0) * f64::from(self.count - 1) + 0.5) as u8)
    }

    /// A few of its paints, to stand for it in a legend.
    pub fn samples(self) -> Vec<Paint> {
        (0..4).map(|step| self.scaled(step, (0, 3))).collect()
    }
}

pub fn channels(color: Color) -> [u8; 3] {
    let [_, red, green, blue] = color.to_be_bytes();
    [red, green, blue]
}

pub fn mix(from: Color, to: Color, share: f32) -> Color {
    channels(from).into_iter().zip(channels(to)).fold(0, |color, (from, to)| {
        color << 8 | (f32::from(from) + (f32::from(to) - f32::from(from)) * share).round() as Color
    })
}

/// The colour of text that is written on this one.
pub fn ink_on(color: Color) -> Color {
    let [red, green, blue] = channels(color).map(u32::from);
    if 3 * red + 6 * green + blue > 1300 { 0x1a202b } else { 0xffffff }
}

/// The top, left and right faces of a cube.
pub fn faces(color: Color) -> [Color; 3] {
    [mix(color, 0xffffff, 0.22), mix(color, 0, 0.06), mix(color, 0, 0.3)]
}

#[cfg(test)]
mod tests {
    use super::*;

    type Matrix = [[f32; 3]; 3];

    /// On linear RGB: usual sight, and Machado's models of protanopia, deuteranopia and tritanopia.
    const SIGHTS: [Matrix; 4] = [
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
        [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
    ];
    /// From linear RGB to XYZ as shares of white.
    const TO_XYZ: Matrix = [[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]];
    /// In CIELAB, where about 2 is just noticeable.
    const LEAST_GAP: f32 = 10.0;

    fn lab(color: Color, sight: Matrix) -> [f32; 3] {
        let apply = |matrix: Matrix, [red, green, blue]: [f32; 3]| {
            matrix.map(|row| (row[0] * red + row[1] * green + row[2] * blue).clamp(0.0, 1.0))
        };
        let linear = channels(color).map(|channel| ((f32::from(channel) / 255.0 + 0.055) / 1.055).powf(2.4));
        let [x, y, z] = apply(TO_XYZ, apply(sight, linear)).map(f32::cbrt);
        [116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z)]
    }

    fn assert_apart(paints: &[Paint]) {
        for (theme, sight) in SIGHTS.into_iter().flat_map(|sight| [(Theme::Light, sight), (Theme::Dark, sight)]) {
            for (index, one) in paints.iter().enumerate() {
                for other in &paints[..index] {
                    let [from, to] = [one, other].map(|paint| lab(paint.color(theme), sight));
                    let gap = (0..3).map(|axis| (from[axis] - to[axis]).powi(2)).sum::<f32>().sqrt();
                    assert!(gap > LEAST_GAP, "{one:?} and {other:?} are {gap} apart in {theme:?} under {sight:?}");
                }
            }
        }
    }

    #[test]
    fn colours_that_share_a_board_stay_apart_for_every_sight() {
        let with = |range: Range, others: &[Paint]| -> Vec<Paint> {
            (0..range.count.into()).map(|index| range.nth(index)).chain(others.iter().copied()).collect()
        };
        assert_apart(&with(Paint::HUES, &[Paint::GROUND, Paint::WALL, Paint::START, Paint::APPEARED, Paint::VANISHED]));
        assert_apart(&with(Paint::COMPONENTS, &[Paint::GROUND, Paint::BARRIER, Paint::FADED]));
        assert_apart(&with(Range { first: Paint::FIRST_REGION, count: 8 }, &[Paint::GROUND]));
    }
}
