//! Running all the rounds of a spreading erosion as one wave.

use super::history::Record;
use super::{Engine, Outcome};
use crate::budget::Buffer;
use crate::grid::{Change, Encoding, Layer, Word};
use crate::ir::Operator;
use crate::kernels::cellwise::Evaluator;
use crate::kernels::choice::tables::{ERODING, Eroding};
use crate::kernels::search::Wave;
use crate::kernels::{Links, choice};
use crate::plan::Spreading;
use crate::span::Span;

impl Engine<'_> {
    /// Gives false, having changed nothing, if this grid is not one that a wave can cross.
    pub(super) fn spread(
        &mut self,
        spreading: Spreading,
        count: Option<u64>,
        record: &mut Record,
        span: Span,
    ) -> Outcome<bool> {
        if self.world.window.is_some() {
            // Unless the outside erodes, neither does the margin, and so the window stays as it is.
            let Operator::Kind(kind) = self.plan.graph[spreading.eroding].operator else { return Ok(false) };
            if self.legend().kinds[kind].holds(self.world.cells.outside) {
                return Ok(false);
            }
            self.drop_slack()?;
            record.follow(&self.world)?;
        }
        // Any fault is left for the ordinary rounds to report, since their guards may hide it.
        let Ok(links) = self.links(spreading.links) else { return Ok(false) };
        choice::run(
            ERODING,
            |fact| links.holds(fact),
            |method| match method {
                Eroding::Wave => Ok(self.cross(spreading, &links, count, record, span)?.then_some(true)),
                Eroding::Rounds => Ok(Some(false)),
            },
        )
    }

    fn cross(
        &mut self,
        spreading: Spreading,
        links: &Links,
        count: Option<u64>,
        record: &mut Record,
        span: Span,
    ) -> Outcome<bool> {
        let (graph, shape) = (&self.plan.graph, &*links.shape);
        let mut free = None;
        if let Some(flood) = spreading.flood
            && let Operator::Flood { region, seeds, .. } = graph[flood].operator
        {
            let Ok(flooded) = self.layer(flood) else { return Ok(false) };
            // A cell that only the outside touches joins the flood only if it is a seed, as the border is.
            if self.world.has_outside && flooded.outside != 0 && graph[seeds].operator != Operator::Border {
                return Ok(false);
            }
            let region = self.layer(region)?;
            free = Some(self.without(region, flooded, span)?);
        }
        let (first, eroding) = (self.layer(spreading.first)?, self.layer(spreading.eroding)?);
        let mut wave = Wave::new(links, &eroding, free.as_ref(), &first)?;
        drop((first, free));

        let mut last = Buffer::new();
        let mut is_watched = self.has_padding_left();
        while !wave.front().is_empty() && count.is_none_or(|count| record.rounds < count) {
            record.rounds += 1;
            self.start_round(span, record.rounds, count)?;
            if record.wanted.changes.is_some() {
                record.changes += u128::from(Word::count(wave.front()));
            }
            if record.wanted.time.is_some() {
                record.stamp(shape, wave.front_cells())?;
            }
            if record.wanted.last.is_some() {
                last.clear();
                last.extend_from_slice(wave.front())?;
            }
            if is_watched && count.is_none_or(|count| record.rounds < count) {
                is_watched = self.watch_front(wave.front_cells(), span);
            }
            wave.advance()?;
        }
        record.stable = count.is_none_or(|count| record.rounds < count);
        if count.is_none_or(|count| record.rounds == count) {
            let mut words = Buffer::collect(wave.cells_of(&last).map(|cell| Word::of(shape, cell)))?;
            Word::normalize(&mut words);
            record.last = Change::Listed(words);
        }
        record.rounds = count.unwrap_or(record.rounds);

        let mut binding = self.binding();
        let (unchanged, expression) = (self.bind_value(&mut binding), &mut binding.expression);
        let (eroding, unreached, value) =
            (expression.input(eroding), expression.input(wave.unreached()?), expression.constant(spreading.value));
        let if_eroding = expression.choose(unreached, unchanged, value);
        let root = expression.choose(eroding, if_eroding, unchanged);
        self.write_bound(spreading.links, binding, root)?;
        Ok(true)
    }

    fn without(&mut self, region: Layer, other: Layer, span: Span) -> Outcome<Layer> {
        let mut expression = self.binding().expression;
        let (region, other) = (expression.input(region), expression.input(other));
        let not_other = expression.not(other);
        let root = expression.and(region, not_other);
        Evaluator::default()
            .layer(&expression, root, &Encoding::Region, self.setting())
            .map_err(|stop| self.explain(stop, &[], span))
    }
}
