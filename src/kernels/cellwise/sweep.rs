//! Running a kernel over the whole grid, on several threads if it is large.

use std::ops::Range;

use smallvec::SmallVec;

use super::machine::{Batch, Job, Machine};
use crate::budget::{self, Buffer, Exhausted};
use crate::grid::{Narrow, Numbers, Shape, Word, with_numbers};
use crate::kernels::{Threads, Total};
use crate::simd::prefetch;

/// The least work for one thread, in tenths of a nanosecond.
const WORK_PER_THREAD: usize = 200_000;
/// Several, so that a quick thread can take some from a slow one.
const BANDS_PER_THREAD: usize = 2;

/// Each of these gives the cells of the first word that faults, if any does.
pub struct Sweep<'a> {
    pub job: Job<'a>,
    /// One a band, kept from one sweep to the next.
    pub machines: &'a mut Vec<Machine>,
    pub threads: &'a Threads,
}

impl Sweep<'_> {
    pub fn planes(&mut self, planes: &mut [Buffer<u64>]) -> Result<Option<Word>, Exhausted> {
        let shape = self.job.shape;
        let mut rest: SmallVec<[&mut [u64]; 3]> = planes.iter_mut().map(|plane| &mut **plane).collect();
        let take = |rows: usize| -> SmallVec<[&mut [u64]; 3]> {
            rest.iter_mut().filter_map(|plane| plane.split_off_mut(..rows * shape.stride())).collect()
        };
        let last = shape.stride() - 1;
        let mask = shape.word_mask(last);
        self.run(take, |job, planes, machine, run| {
            let (mut words, count): ([&mut [u64]; 3], _) = (Default::default(), planes.len());
            for (words, plane) in words.iter_mut().zip(planes.iter_mut()) {
                *words = plane.split_off_mut(..run.len()).unwrap_or_default();
            }
            // The results are stored last, by which time their lines have come.
            for words in &words[..count] {
                (0..words.len()).step_by(8).for_each(|index| prefetch(words, index));
            }
            let fault = machine.run(job, &Batch::Run(run.clone()), &mut words[..count]);
            for words in &mut words[..count] {
                let mut end = last - shape.split(run.start).1;
                while let Some(word) = words.get_mut(end) {
                    (*word, end) = (*word & mask, end + last + 1);
                }
            }
            fault
        })
    }

    pub fn array(&mut self, numbers: &mut Numbers) -> Result<Option<Word>, Exhausted> {
        with_numbers!(numbers, items => self.items(items))
    }

    fn items<T: Narrow>(&mut self, mut items: &mut [T]) -> Result<Option<Word>, Exhausted> {
        let (shape, result) = (self.job.shape, self.job.kernel.results[0]);
        let take = |rows: usize| items.split_off_mut(..rows * shape.width()).unwrap_or_default();
        self.run(take, |job, items, machine, run| {
            let fault = machine.run(job, &Batch::Run(run.clone()), &mut []);
            for (unit, cells) in stretches_of(shape, run) {
                machine.lanes_into(result, unit, items.split_off_mut(..cells).unwrap_or_default());
            }
            fault
        })
    }

    /// Adds every cell's number to the total, storing none.
    pub fn total(&mut self, total: &mut Total) -> Result<Option<Word>, Exhausted> {
        let (shape, result) = (self.job.shape, self.job.kernel.results[0]);
        let mut totals = vec![Total::default(); self.parts()];
        let mut spare = totals.iter_mut();
        let fault = self.run(
            |_| spare.next(),
            |job, total, machine, run| {
                let fault = machine.run(job, &Batch::Run(run.clone()), &mut []);
                for (unit, cells) in stretches_of(shape, run) {
                    total.iter_mut().for_each(|total| machine.add_lanes(result, unit, cells, total));
                }
                fault
            },
        )?;
        totals.iter().for_each(|part| total.merge(part));
        Ok(fault)
    }

    fn parts(&self) -> usize {
        let (kernel, shape) = (self.job.kernel, self.job.shape);
        match self.threads.parts(shape.words().saturating_mul(kernel.costs().0), WORK_PER_THREAD) {
            1 => 1,
            threads => (threads * BANDS_PER_THREAD).min(shape.rows()),
        }
    }

    /// Cuts the grid into bands of rows. `take` gives the place for a band's results, and `compute` does one batch.
    fn run<P: Send>(
        &mut self,
        mut take: impl FnMut(usize) -> P,
        compute: impl Fn(&Job<'_>, &mut P, &mut Machine, Range<usize>) -> Option<Word> + Sync,
    ) -> Result<Option<Word>, Exhausted> {
        let (job, parts) = (&self.job, self.parts());
        let (rows, stride) = (job.shape.rows(), job.shape.stride());
        if job.shape.words() == 0 {
            return Ok(None);
        }
        budget::visit(job.shape.cells())?;
        while self.machines.len() < parts {
            self.machines.push(Machine::new(job.kernel, job.shape)?);
        }
        let work = |(machine, rows, mut place): (&mut Machine, Range<usize>, P)| {
            // Whole rows, where several fit, let a kernel work down the columns.
            let length = machine.capacity - if machine.capacity >= 4 * stride { machine.capacity % stride } else { 0 };
            for start in (rows.start * stride..rows.end * stride).step_by(length) {
                let run = start..(start + length).min(rows.end * stride);
                budget::spend(run.len() * job.kernel.instructions.len())?;
                if let Some(fault) = compute(job, &mut place, machine, run) {
                    return Ok(Some(fault));
                }
            }
            Ok(None)
        };
        if parts == 1 {
            return work((&mut self.machines[0], 0..rows, take(rows)));
        }
        let bands = (0..parts).map(|part| rows * part / parts..rows * (part + 1) / parts);
        let bands =
            self.machines.iter_mut().zip(bands).map(|(machine, rows)| (machine, rows.clone(), take(rows.len())));
        self.threads.map(bands.collect(), work).into_iter().find_map(Result::transpose).transpose()
    }
}

/// For each row that a run touches, its first word in the batch and how many cells it has there, whose lanes lie together.
fn stretches_of(shape: &Shape, run: Range<usize>) -> impl Iterator<Item = (usize, usize)> {
    let mut place = shape.split(run.start).1;
    let mut unit = 0;
    std::iter::from_fn(move || {
        let words = (shape.stride() - place).min(run.len() - unit);
        let stretch = (unit, (shape.width() - place * 64).min(words * 64));
        unit += words;
        place = 0;
        (words > 0).then_some(stretch)
    })
}
