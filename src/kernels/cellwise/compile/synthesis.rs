//! From a table of truths to a small circuit of three-input gates.

use super::assembler::Assembler;
use super::table::{Bits, NEVER, Table, agreed, extract};
use crate::budget::Exhausted;
use crate::kernels::cellwise::kernel::{Operation, Register};

/// The truth table of "the third input chooses the second if set, else the first".
const MULTIPLEXER: u8 = 0b1100_1010;

impl Assembler {
    /// A register that holds the table's truth.
    pub fn bit(&mut self, table: &Table) -> Result<Register, Exhausted> {
        match (&*table.bits, &*table.entries) {
            ([], [entry]) => return self.emit(Operation::Fill(*entry == 1), &[]),
            ([bit], [0, 1]) => return Ok(*bit),
            (bits, entries) if bits.len() <= 3 => {
                let truths = (0..8).map(|index| u8::from(entries[index % entries.len()] == 1) << index).sum();
                let inputs = [0, 1, 2].map(|place| bits[place % bits.len()]);
                return self.emit(Operation::Gate(truths), &inputs);
            }
            _ => {}
        }
        // A ring may itself give a truth about the upper bits of its count, so those are tried first.
        let places = table.bits.iter().enumerate().filter(|&(_, &bit)| self.upper_bits_with(bit).is_some());
        let upper = places.map(|(place, _)| 1 << place).sum();
        if let Some((inner, mut outer)) = factored(table, upper) {
            let shortcut = self.bit(&inner.simplified())?;
            *outer.bits.last_mut().expect("a factored table ends with the inner bit") = shortcut;
            // The gate may be one that the table already depends on, and combining merges the two.
            return self.bit(&outer.map(|truth| truth));
        }
        let place = table.bits.len() - 1;
        let (clear, set) = (self.bit(&table.given(place, 0))?, self.bit(&table.given(place, 1))?);
        self.emit(Operation::Gate(MULTIPLEXER), &[clear, set, table.bits[place]])
    }
}

/// Finds two or three bits that matter only through one truth about them. The results are that truth, and the table
/// over the other bits and, last, a placeholder for it. `favourite` marks the bits to try first.
fn factored(table: &Table, favourite: usize) -> Option<(Table, Table)> {
    let all = 0..table.bits.len();
    let groups = |size: u32| (0..table.entries.len()).filter(move |group| group.count_ones() == size);
    let favourite = (2..=3).contains(&favourite.count_ones()).then_some(favourite);
    favourite.into_iter().chain(groups(3)).chain(groups(2)).find_map(|group| {
        let (inner, outer): (Bits, Bits) = all.clone().partition(|place| group >> place & 1 == 1);
        let mut columns = vec![NEVER; table.entries.len()];
        for (index, &entry) in table.entries.iter().enumerate() {
            columns[extract(index, &inner) << outer.len() | extract(index, &outer)] = entry;
        }
        let mut classes = [vec![NEVER; 1 << outer.len()], vec![NEVER; 1 << outer.len()]];
        let truths = columns.chunks(1 << outer.len()).map(|column| {
            let fits = |class: &Vec<i64>| class.iter().zip(column).all(|(&one, &other)| agreed(one, other).is_some());
            let class = classes.iter().position(fits)?;
            classes[class].iter_mut().zip(column).for_each(|(merged, &entry)| *merged = entry.max(*merged));
            Some(class as i64)
        });
        let truths: Vec<i64> = truths.collect::<Option<_>>()?;
        let registers = |places: &Bits| places.iter().map(|&place| table.bits[place]).collect::<Bits>();
        let outer_bits = registers(&outer).into_iter().chain([0]).collect();
        Some((Table::listing(registers(&inner), truths), Table::listing(outer_bits, classes.concat())))
    })
}
