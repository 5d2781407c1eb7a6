//! The example programs and their inputs.

pub struct Example {
    pub name: &'static str,
    pub program: &'static str,
    pub input: &'static str,
}

macro_rules! embedded {
    ($($folder:literal: $($name:literal)*;)*) => {
        &[$($(Example {
            name: $name,
            program: include_str!(concat!("../", $folder, "/", $name, ".grid")),
            input: include_str!(concat!("../", $folder, "/", $name, ".in")),
        },)*)*]
    };
}

pub const EXAMPLES: &[Example] = embedded! {
    "programs": "asteroids" "cheese" "warming";
    "programs/gallery":
        "ant" "apples" "basins" "break-a-wall" "bugs" "cabbages" "chitons" "coast" "crosswords" "crucible"
        "cucumbers" "currents" "droplet" "dungeon" "eight-puzzle" "fabric" "fences" "grasshopper" "grid-paths"
        "guard" "hex" "hill-climbing" "housing" "iceberg" "icy-perimeter" "islands" "jumps" "keys" "laboratory"
        "labyrinth" "ladder" "large-island" "largest-square" "life" "marbles" "maze" "minesweeper" "monsters"
        "paper-rolls" "part-numbers" "rain-water" "reflector" "reindeer" "rising-path" "rooms" "safe-zones" "seats"
        "sunflowers" "swans" "tomatoes" "tree-house" "two-oceans" "vacuum" "word-search";
};

impl Example {
    /// # Errors
    /// The name of the example that was probably meant, if any is close.
    pub fn find(name: &str) -> Result<&'static Self, Option<&'static str>> {
        EXAMPLES.iter().find(|example| example.name == name).ok_or_else(|| {
            let likeness = |other: &str| strsim::jaro_winkler(&name.to_lowercase(), other);
            let alike = EXAMPLES.iter().map(|example| example.name).filter(|other| likeness(other) > 0.8);
            alike.max_by(|first, second| likeness(first).total_cmp(&likeness(second)))
        })
    }

    /// The comment on the program's first line, without the file name that may start it.
    pub fn summary(&self) -> String {
        let comment = self.program.lines().next().unwrap_or_default().trim_start_matches("# ");
        let mut letters = comment.split_once(".grid: ").map_or(comment, |(_, rest)| rest).chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }
}
