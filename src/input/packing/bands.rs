//! Packing one batch on several threads. Each guesses where its band of rows starts, from the length of the first line,
//! and its rows count only if the band before it ended just there.

use super::target::Planes;
use super::{Batch, Packed};
use crate::grid::{Palette, words_per_row};
use crate::input::row::RowRules;
use crate::kernels::Threads;

/// The least text for one thread.
const BAND_BYTES: usize = 256 << 10;

pub(super) struct Bands<'a> {
    pub batch: Batch<'a>,
    /// The bytes from the start of the first line to that of the second.
    pub pitch: usize,
    pub palette: &'a Palette,
    pub rules: &'a RowRules<'a>,
    pub threads: &'a Threads,
}

impl Bands<'_> {
    pub fn pack<const PLANES: usize, const CODES: usize>(&self, mut planes: [&mut [u64]; PLANES]) -> Packed {
        let (batch, pitch) = (self.batch, self.pitch);
        let target = |planes| Planes::<PLANES, CODES>::new(planes, self.palette, self.rules, batch.width);
        let count = self.threads.parts(batch.most * pitch, BAND_BYTES).min(batch.most);
        if count == 1 {
            return batch.run(target(planes));
        }
        let first_row = |band: usize| batch.most * band / count;
        let bands = (0..count).map(|band| {
            let (start, most) = (first_row(band) * pitch, first_row(band + 1) - first_row(band));
            let words = most * words_per_row(batch.width);
            let planes = planes.each_mut().map(|plane| plane.split_off_mut(..words).unwrap_or_default());
            (Batch { text: &batch.text[start..], arrived: batch.arrived - start, most, ..batch }, target(planes))
        });
        let mut all = Packed::default();
        for (band, packed) in self.threads.map(bands.collect(), |(batch, target)| batch.run(target)).iter().enumerate()
        {
            let start = all.next_line;
            if packed.rows == 0 || all.rows != first_row(band) || start != all.rows * pitch {
                break;
            }
            let last_row = start + packed.last_row.start..start + packed.last_row.end;
            all = Packed { rows: all.rows + packed.rows, last_row, next_line: start + packed.next_line };
        }
        all
    }
}
