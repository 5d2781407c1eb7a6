//! The generated parser, and the reading of its pairs.

use pest::iterators::Pairs;

use super::tree::Name;
use crate::diagnostics::Problems;
use crate::span::Span;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/gridlang.pest"]
pub struct Grammar;

pub type Pair<'i> = pest::iterators::Pair<'i, Rule>;

/// Where the parsed text comes from: the start of each stretch of it, with that stretch's start in the source.
#[derive(Default)]
pub struct Origin(pub Vec<(usize, usize)>);

impl Origin {
    /// The offset in the source of a byte of the parsed text.
    pub fn offset(&self, parsed: usize) -> usize {
        let stretches = &self.0[..self.0.partition_point(|&(start, _)| start <= parsed)];
        stretches.last().map_or(parsed, |&(start, in_source)| in_source + (parsed - start))
    }
}

/// Turns the pairs of one parse into a tree.
pub struct TreeBuilder<'a, 'p, 's> {
    pub source: &'a str,
    pub origin: &'p Origin,
    /// The height of the tallest expression built since this was last reset.
    pub height: usize,
    pub problems: &'p mut Problems<'s>,
}

impl<'a> TreeBuilder<'a, '_, '_> {
    /// A pair takes in the spaces before an optional part that is absent, which the span leaves out.
    pub fn span(&self, pair: &Pair<'_>) -> Span {
        let start = pair.as_span().start();
        let end = start + pair.as_str().trim_end_matches([' ', '\t']).len();
        Span::new(self.origin.offset(start), self.origin.offset(end - 1) + 1)
    }

    /// With any spaces that it ends in.
    pub fn exact_span(&self, pair: &Pair<'_>) -> Span {
        Span::new(self.origin.offset(pair.as_span().start()), self.origin.offset(pair.as_span().end() - 1) + 1)
    }

    /// The names at the start of some parts.
    pub fn names(&self, parts: &mut Parts<'_>) -> Vec<Name<'a>> {
        std::iter::from_fn(|| parts.optional(Rule::name)).map(|pair| self.name(&pair)).collect()
    }

    pub fn name(&self, pair: &Pair<'_>) -> Name<'a> {
        let span = self.span(pair);
        Name { text: &self.source[span.range()], span }
    }
}

/// The children of a pair, without its fixed words and signs.
pub struct Parts<'i> {
    pairs: Pairs<'i, Rule>,
    peeked: Option<Pair<'i>>,
}

impl<'i> Parts<'i> {
    pub fn new(pairs: Pairs<'i, Rule>) -> Self {
        Self { pairs, peeked: None }
    }

    pub fn of(pair: Pair<'i>) -> Self {
        Self::new(pair.into_inner())
    }

    pub fn required(&mut self) -> Pair<'i> {
        self.next().expect("the grammar requires this part")
    }

    pub fn optional(&mut self, rule: Rule) -> Option<Pair<'i>> {
        if self.peeked.is_none() {
            self.peeked = self.next();
        }
        self.peeked.take_if(|pair| pair.as_rule() == rule)
    }
}

impl<'i> Iterator for Parts<'i> {
    type Item = Pair<'i>;

    fn next(&mut self) -> Option<Pair<'i>> {
        self.peeked
            .take()
            .or_else(|| self.pairs.find(|pair| pair.as_rule() < Rule::ARROW && pair.as_rule() != Rule::EOI))
    }
}
