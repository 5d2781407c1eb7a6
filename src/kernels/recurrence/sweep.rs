//! Solving a line of cells at a time, each step for the whole line before the next.

use std::ops::Range;

use super::lanes::{self, SPOILT};
use super::line::{LANES, Line};
use super::{Given, Instruction, Order, Recurrence, Step};
use crate::budget::{self, Buffer, Exhausted};
use crate::grid::{Axes, Body, Narrow, Numbers, Shape, Width, with_numbers};
use crate::kernels::cellwise::{Aim, Found};
use crate::kernels::{Fold, Links};
use crate::number::{Arithmetic, INF};

/// Shorter lines are no quicker than single cells.
const LEAST_BREADTH: usize = 6;
/// More would take megabytes, and leave the cache.
const MOST_REGISTERS: usize = 1024;

/// The unknowns, as far as they are solved.
struct Solved<'a> {
    shape: &'a Shape,
    unknowns: Vec<Numbers>,
    /// The rows that anything has been stored in.
    started: Range<usize>,
    /// For each row, whether it is known to be finished.
    is_finished: Buffer<bool>,
    /// The line before this one, and each unknown's lanes in it. Most reads find their numbers there side by side.
    previous: Option<Line>,
    previous_lanes: Buffer<[i64; LANES]>,
}

/// Why a sweep ends early.
enum Ending {
    /// A cell faults, or gathers from one that is not solved yet.
    Spoilt,
    Exhausted(Exhausted),
}

impl From<Exhausted> for Ending {
    fn from(exhausted: Exhausted) -> Self {
        Self::Exhausted(exhausted)
    }
}

/// `None` if it gives up.
pub fn solve(recurrence: &Recurrence, order: &Order) -> Result<Option<Numbers>, Exhausted> {
    let Recurrence { shape, equations, .. } = recurrence;
    if shape.cells() == 0 || order.breadth(shape) < LEAST_BREADTH || recurrence.registers.len() > MOST_REGISTERS {
        return Ok(None);
    }
    let mut registers = Buffer::collect(recurrence.registers.iter().map(|&number| [number; LANES]))?;
    let mut solved = Solved {
        shape,
        unknowns: equations.iter().map(|_| Numbers::zeroed(Width::One, shape.cells())).collect::<Result<_, _>>()?,
        started: 0..0,
        is_finished: Buffer::zeroed(if order.goes_by_rows() { shape.rows() } else { 0 })?,
        previous: None,
        previous_lanes: Buffer::filled([0; LANES], equations.len())?,
    };
    let mut scratch = [[0; LANES]; 2];
    let ending = order.each_line(shape, |line| {
        budget::visit(line.length)?;
        budget::spend(line.length * registers.len() / 8)?;
        for step in equations.iter().flat_map(|equation| &equation.steps) {
            run(recurrence, step, line, &solved, &mut registers, &mut scratch)?;
        }
        solved.start(line);
        for (unknown, equation) in equations.iter().enumerate() {
            solved.store(unknown, line, &registers[equation.result][..line.length])?;
        }
        if order.goes_by_rows() && line.first.column + line.length == shape.width() {
            solved.is_finished[line.first.row] = true;
        }
        Ok(())
    });
    match ending {
        Ok(()) => Ok(Some(solved.unknowns.swap_remove(0))),
        Err(Ending::Spoilt) => Ok(None),
        Err(Ending::Exhausted(exhausted)) => Err(exhausted),
    }
}

fn run(
    recurrence: &Recurrence,
    step: &Step,
    line: Line,
    solved: &Solved<'_>,
    registers: &mut [[i64; LANES]],
    scratch: &mut [[i64; LANES]; 2],
) -> Result<(), Exhausted> {
    if let Instruction::Here(unknown) = step.instruction {
        registers[step.output] = registers[recurrence.equations[unknown].result];
        return Ok(());
    }
    let (inputs, outputs) = registers.split_at_mut(step.output);
    let input = |register: usize| &inputs[register][..line.length];
    let output = &mut outputs[0][..line.length];
    match step.instruction {
        Instruction::Given(given) => load(&recurrence.givens[given], solved.shape, line, output)?,
        Instruction::Fail(_) => output.fill(SPOILT),
        Instruction::Peek { unknown, ref offset, beyond } => solved.peek(unknown, line, offset, beyond, output),
        Instruction::Gather { unknown, ref aim, ref numbers } => {
            let numbers: Axes<&[i64]> = numbers.iter().map(|&register| input(register)).collect();
            solved.gather(unknown, line, aim, &numbers, output);
        }
        Instruction::Neighbors { unknown, fold, ref links, beyond } => {
            budget::spend(line.length * links.offsets.len() / 8)?;
            let beyond = links.reaches_outside.then_some(beyond);
            solved.neighbors(unknown, line, (fold, links, beyond), scratch, output);
        }
        Instruction::Arithmetic(operator, left, right) => {
            lanes::arithmetic(operator, input(left), input(right), output)
        }
        Instruction::Compare(comparison, left, right) => lanes::compare(comparison, input(left), input(right), output),
        Instruction::Map(ref mapping, keys) => {
            for (output, &key) in output.iter_mut().zip(input(keys)) {
                *output = if key == SPOILT { SPOILT } else { mapping.get(key).unwrap_or(SPOILT) };
            }
        }
        Instruction::Select { condition, then, otherwise } => {
            lanes::select(input(condition), input(then), input(otherwise), output);
        }
        Instruction::Here(_) | Instruction::Skip { .. } => {}
    }
    Ok(())
}

fn load(given: &Given, shape: &Shape, line: Line, output: &mut [i64]) -> Result<(), Exhausted> {
    match given {
        Given::Stored(layer) if let Body::Array(array) = &layer.body => line.load(shape, array.numbers(), output),
        Given::Stored(layer) if let Body::Plane(plane) = &layer.body => {
            let bits = plane.bits();
            line.each_bit(shape, |word| bits[word], output, |lane, bit| *lane = bit);
        }
        _ => {
            budget::spend(line.length * 16)?;
            for (lane, output) in output.iter_mut().enumerate() {
                *output = given.at(shape, line.cell(lane)).unwrap_or(SPOILT);
            }
        }
    }
    Ok(())
}

impl Solved<'_> {
    fn peek(&self, unknown: usize, line: Line, offset: &[i64], beyond: i64, output: &mut [i64]) {
        let Some((start, targets)) = line.shifted(self.shape, offset) else { return output.fill(beyond) };
        output[..start].fill(beyond);
        output[start + targets.length..].fill(beyond);
        let output = &mut output[start..][..targets.length];
        let (recent, first_lane) = self.among_previous(targets).unwrap_or((0..0, 0));
        output[recent.clone()].copy_from_slice(&self.previous_lanes[unknown][first_lane..][..recent.len()]);
        for lanes in [0..recent.start, recent.end..targets.length] {
            if !lanes.is_empty() {
                targets.part(lanes.clone()).load(self.shape, &self.unknowns[unknown], &mut output[lanes]);
            }
        }
    }

    /// The lanes of a line whose cells the previous one had too, and the lane that the first of them had there.
    fn among_previous(&self, line: Line) -> Option<(Range<usize>, usize)> {
        let previous = self.previous?;
        let stride = line.stride(self.shape.width());
        let distance = self.shape.index(line.first) as isize - self.shape.index(previous.first) as isize;
        if distance.checked_rem(stride)? != 0 {
            return None;
        }
        let lead = distance / stride;
        let start = (-lead).max(0);
        let end = (previous.length as isize - lead).min(line.length as isize);
        (start < end).then_some((start as usize..end as usize, (start + lead) as usize))
    }

    fn gather(&self, unknown: usize, line: Line, aim: &Aim, numbers: &[&[i64]], output: &mut [i64]) {
        let mut own = Axes::from_elem(0, numbers.len());
        let own = &mut own[..];
        for (lane, output) in output.iter_mut().enumerate() {
            own.iter_mut().zip(numbers).for_each(|(own, lanes)| *own = lanes[lane]);
            *output = match aim.find(self.shape, line.cell(lane), own) {
                _ if own.contains(&SPOILT) => SPOILT,
                Found::Cell(cell) if self.is_finished[cell.row] => self.unknowns[unknown].get(self.shape.index(cell)),
                Found::Number(number) => number,
                Found::Cell(_) | Found::Fault => SPOILT,
            };
        }
    }

    /// A sum whose part overflows is spoilt even if the whole would not, and is then left to the exact method.
    fn neighbors(
        &self,
        unknown: usize,
        line: Line,
        (fold, links, beyond): (Fold, &Links, Option<i64>),
        scratch: &mut [[i64; LANES]; 2],
        output: &mut [i64],
    ) {
        let (operator, neutral) = match fold {
            Fold::Sum => (Arithmetic::Add, 0),
            Fold::Min => (Arithmetic::Min, INF),
            // Less than every number, but not spoilt.
            Fold::Max => (Arithmetic::Max, -INF),
        };
        let read = |index: usize, lanes: &mut [i64]| {
            self.peek(unknown, line, links.offsets.get(index), beyond.unwrap_or(neutral), lanes);
            if !links.are_uniform() {
                let drop_unless = |lane: &mut i64, is_kept: i64| *lane = if is_kept == 0 { neutral } else { *lane };
                line.each_bit(self.shape, |word| links.kept(index, word), lanes, drop_unless);
            }
        };
        let [so_far, next] = scratch.each_mut().map(|lanes| &mut lanes[..line.length]);
        match links.offsets.len() {
            0 => output.fill(neutral),
            1 => read(0, output),
            _ => read(0, so_far),
        }
        for index in 1..links.offsets.len() {
            if index > 1 {
                so_far.copy_from_slice(output);
            }
            read(index, next);
            lanes::arithmetic(operator, so_far, next, output);
        }
        if fold == Fold::Max {
            output.iter_mut().for_each(|lane| *lane = if *lane == neutral { INF } else { *lane });
        }
    }

    /// Before a line is stored.
    fn start(&mut self, line: Line) {
        let [one, other] = [line.first.row, line.cell(line.length - 1).row];
        let rows = one.min(other)..one.max(other) + 1;
        self.started = match self.previous {
            Some(_) => self.started.start.min(rows.start)..self.started.end.max(rows.end),
            None => rows,
        };
        self.previous = Some(line);
    }

    fn store(&mut self, unknown: usize, line: Line, lanes: &[i64]) -> Result<(), Ending> {
        let numbers = &mut self.unknowns[unknown];
        let width = lanes::width_for(lanes, numbers.width()).ok_or(Ending::Spoilt)?;
        if width > numbers.width() {
            // Numbers mostly outgrow a width early, and the memory of the rows to come need not be touched.
            let used = self.started.start * self.shape.width()..self.started.end * self.shape.width();
            let mut wider = Numbers::zeroed(width, numbers.len())?;
            with_numbers!(&mut wider, targets => with_numbers!(&*numbers, sources => {
                let pairs = targets[used.clone()].iter_mut().zip(&sources[used]);
                pairs.for_each(|(target, source)| *target = Narrow::narrow(source.widen()));
            }));
            *numbers = wider;
        }
        line.store(self.shape, lanes, numbers);
        self.previous_lanes[unknown][..lanes.len()].copy_from_slice(lanes);
        Ok(())
    }
}
