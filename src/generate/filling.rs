//! How the inventor chooses a grid.

use super::alphabet::Alphabet;
use super::arrangement::Subject;
use super::demand::{Demand, Test};
use super::evaluate::Facts;
use super::generator::Generator;
use super::inventor::{Cue, Inventor};
use super::pattern;
use super::repair::Repair;
use super::script::Change;
use super::settings::{Style, WHOLE};
use super::tape::{Cells, Entry, Item};
use crate::diagnostics::Diagnostic;
use crate::grid::{Axes, Shape};
use crate::input::GridRequest;

/// Those to choose among, the more revealing ones twice.
const STYLES: [Style; 12] = {
    use Style::*;
    [Noise, Noise, Sparse, Dense, Dense, Blobs, Blobs, Rings, Rings, Maze, Snake, Uniform]
};

impl Inventor<'_> {
    pub(super) fn invent_grid(&mut self, request: &GridRequest<'_>) -> Result<Cells, Box<Diagnostic>> {
        let form = request.form;
        let fits = |cells: &Cells| {
            request.sizes.iter().zip(&cells.sizes).all(|((asked, _), &size)| asked.is_none_or(|asked| asked == size))
        };
        let (mut cells, change) = match self.cue(request.span) {
            Cue::Follow(Entry { item: Item::Grid(cells), .. }, change) if fits(&cells) => (*cells, change),
            _ => {
                let open = request.sizes.iter().map(|(size, _)| size.is_none()).collect();
                let sizes = request.sizes.iter().enumerate();
                let sizes = sizes.map(|(axis, (size, _))| size.unwrap_or_else(|| self.open_size(axis))).collect();
                (Cells { sizes, open, form, values: Vec::new() }, Change::Dropped)
            }
        };
        self.open_sizes.fill(None);
        let shape = request.shape(&cells.sizes)?;
        self.weigh(shape.cells(), request.span)?;
        let Some(alphabet) = &self.generator.alphabet else { return Ok(cells) };
        if change == Change::Dropped {
            cells.values = self.fill(&shape, alphabet);
        }
        if change != Change::None {
            self.meet_densities(&mut cells.values, &shape, alphabet);
            self.meet_requirements(&mut cells.values, &shape, alphabet);
        }
        // Last, since meeting a count puts any value in the cells that were too many.
        for arrangement in &self.arrangements {
            if let (Subject::Cells(class), Change::Dropped) = (&arrangement.subject, change) {
                arrangement.order.arrange_cells(&mut cells.values, *class, alphabet, &mut self.random);
            }
        }
        Ok(cells)
    }

    fn fill(&mut self, shape: &Shape, alphabet: &Alphabet) -> Vec<i64> {
        let has_densities = !self.generator.settings.densities.is_empty();
        let (style, asked_for) = match self.plan.style {
            Some(Style::Thin) if !shape.sizes().contains(&1) => (Style::Snake, true),
            None | Some(Style::Smallest | Style::Largest) if has_densities => (Style::Noise, true),
            None | Some(Style::Smallest | Style::Largest) => (*self.random.pick(&STYLES), false),
            Some(style) => (style, true),
        };
        pattern::fill(shape.sizes(), style, asked_for, alphabet, &mut self.random)
    }

    fn meet_densities(&mut self, values: &mut [i64], shape: &Shape, alphabet: &Alphabet) {
        let Generator { settings, program, .. } = self.generator;
        let facts = Facts { sizes: shape.sizes(), ..self.generator.facts(&self.numbers) };
        let kinds = program.checked().legend.iter().flat_map(|legend| &legend.kinds);
        let density = |(name, share): &(String, u64)| {
            let count = ((shape.cells() as u64 * share + self.random.below(WHOLE as usize) as u64) / WHOLE) as i64;
            Some(Demand {
                test: Test::Kind(kinds.clone().position(|kind| kind.name == *name)?),
                limits: (count, count),
            })
        };
        let densities: Vec<Demand> = settings.densities.iter().filter_map(density).collect();
        Repair { facts, shape, padding: 0, alphabet, demands: &densities }.apply(values, &mut self.random);
    }

    fn meet_requirements(&mut self, values: &mut [i64], shape: &Shape, alphabet: &Alphabet) {
        let survey = &self.generator.survey;
        let facts = Facts { sizes: shape.sizes(), ..self.generator.facts(&self.numbers) };
        let padding = facts.outside().1;
        let sizes: Axes<usize> =
            shape.sizes().iter().map(|&size| size.saturating_add(padding.saturating_mul(2))).collect();
        if Shape::new(&sizes).is_err() {
            return;
        }
        let facts = Facts { sizes: &sizes, ..facts };
        let mut demands: Vec<Demand> = survey.grid_conditions.iter().map(|&part| Demand::of(&facts, part)).collect();
        if self.plan.places_single_cells {
            demands.extend(&survey.single_cells);
        }
        Repair { facts, shape, padding, alphabet, demands: &demands }.apply(values, &mut self.random);
    }
}
