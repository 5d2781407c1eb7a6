//! An input that is much like another.

use super::generator::{Example, Generator, MODERATE_CELLS};
use super::inventor::{Inventor, Plan};
use super::random::Random;
use super::script::Script;

impl Generator<'_> {
    /// The example with a few numbers, letters or cells changed, if that happens to be valid. Its sizes stay.
    pub fn vary(&self, example: &Example, random: &mut Random) -> Option<Example> {
        let entries = &example.tape.0;
        let free: Vec<usize> = (0..entries.len()).filter(|&entry| self.survey.is_free(&entries[entry])).collect();
        if free.is_empty() {
            return None;
        }
        let grids: Vec<usize> = free.iter().copied().filter(|&entry| entries[entry].item.cells().is_some()).collect();
        let among = if !grids.is_empty() && random.chance(60) { &grids } else { &free };
        let span = entries[*random.pick(among)].span;
        let alike: Vec<usize> = free.into_iter().filter(|&entry| entries[entry].span == span).collect();
        let parts: usize = alike.iter().map(|&entry| entries[entry].item.parts()).sum();

        let mut script = Script::new(&example.tape);
        script.vary(&alike, (parts / 8).max(2), 1, self.alphabet.as_ref(), random);
        let random = random.fork();
        let places_single_cells = !self.survey.is_pinned;
        let plan = Plan { style: None, reach: 12, stretch: 0, room: MODERATE_CELLS, places_single_cells };
        let start = || Inventor { script: script.clone(), ..Inventor::new(self, plan, random.clone()) };
        let (inventor, run) = self.invent(&self.trial().program, self.patience, start);
        self.verify(inventor.tape, run.ok()?).ok()
    }
}
