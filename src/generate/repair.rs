//! Changes as few cells as it takes to meet demands on a grid.

use super::alphabet::Alphabet;
use super::demand::Demand;
use super::evaluate::{Facts, Here};
use super::random::Random;
use crate::grid::Shape;

/// Meeting one demand can open the way for one that was passed over before.
const PASSES: usize = 2;
/// The values that are tried in a cell, for each class of the alphabet.
const TRIES: usize = 3;

pub struct Repair<'a> {
    pub facts: Facts<'a>,
    /// The facts have the sizes after padding, and this has them before.
    pub shape: &'a Shape,
    pub padding: usize,
    pub alphabet: &'a Alphabet,
    pub demands: &'a [Demand],
}

impl Repair<'_> {
    /// No change takes any demand further from being met. Some may stay unmet.
    pub fn apply(&self, values: &mut [i64], random: &mut Random) {
        let count = |demand: &Demand| {
            self.count_in_padding(demand)
                + (0..values.len()).map(|index| self.passes(demand, index, values[index])).sum::<i64>()
        };
        let mut counts: Vec<i64> = self.demands.iter().map(count).collect();
        let mut order = Vec::new();
        for (wanted, demand) in self.demands.iter().enumerate().cycle().take(PASSES * self.demands.len()) {
            if demand.shortfall(counts[wanted]) == 0 {
                continue;
            }
            if order.is_empty() {
                order = (0..values.len()).collect();
            }
            random.shuffle(&mut order);
            for &index in &order {
                if demand.shortfall(counts[wanted]) == 0 {
                    break;
                }
                let is_surplus = counts[wanted] > demand.limits.1;
                if self.passes(demand, index, values[index]) == i64::from(is_surplus) {
                    self.improve(wanted, index, &mut values[index], &mut counts, random);
                }
            }
        }
    }

    /// One corner stands for all of the padding.
    fn count_in_padding(&self, demand: &Demand) -> i64 {
        let Some(value) = self.facts.outside().0.filter(|_| self.padding > 0) else { return 0 };
        let passes = demand.test.passes(&self.facts, Here { coordinates: &vec![0; self.shape.dimensions()], value });
        if passes { (self.facts.sizes.iter().product::<usize>() - self.shape.cells()) as i64 } else { 0 }
    }

    fn passes(&self, demand: &Demand, index: usize, value: i64) -> i64 {
        let mut coordinates = self.shape.coordinates(self.shape.cell(index));
        coordinates.iter_mut().for_each(|at| *at += self.padding);
        demand.test.passes(&self.facts, Here { coordinates: &coordinates, value }).into()
    }

    /// Looks for another value of one cell that brings the wanted demand nearer.
    fn improve(&self, wanted: usize, index: usize, value: &mut i64, counts: &mut Vec<i64>, random: &mut Random) {
        let (classes, first) = (self.alphabet.classes(), random.below(self.alphabet.classes()));
        for class in first..first + TRIES * classes {
            let other = self.alphabet.draw_from(class % classes, random);
            let change = |demand: &Demand| self.passes(demand, index, other) - self.passes(demand, index, *value);
            if change(&self.demands[wanted]) == 0 {
                continue;
            }
            let changed: Vec<i64> =
                self.demands.iter().zip(&*counts).map(|(demand, count)| count + change(demand)).collect();
            let mut compared = self.demands.iter().zip(counts.iter().zip(&changed));
            if compared.all(|(demand, (&before, &after))| demand.shortfall(after) <= demand.shortfall(before)) {
                (*value, *counts) = (other, changed);
                return;
            }
        }
    }
}
