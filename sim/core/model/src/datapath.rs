//! What each job does to the memories. A job runs to its end at once.

mod images;

use std::borrow::Cow;
use std::ops::Range;

use bytemuck::{cast, cast_slice, cast_slice_mut};
use num_traits::Zero;
use warpmesh_commands::work::{
    Block, Dataflow, Inspection, Load, LocalCopy, Pair, Pool, Product, Readout, Store, Tiles, Work, grid,
};
use warpmesh_commands::{Memory, UnitJob};
use warpmesh_engine::{MainMemory, Unmapped};
use warpmesh_isa::Config;

use crate::conversion::Converter;
use crate::fused::multiply_add;
use crate::number::scale;
use crate::{AccessHooks, Reader, Scalar, Sum};

/// The memories and the array, whatever the element type.
pub(crate) trait Datapath: Send {
    /// Carries out `job`. A burst that leaves main memory reads zeros or writes nothing, and the first is returned.
    fn run(&mut self, job: &UnitJob, main: &mut MainMemory) -> Result<(), Unmapped>;

    /// The same, with `hooks` in place of main memory.
    fn replay(&mut self, job: &UnitJob, hooks: &mut dyn AccessHooks) -> Result<(), Unmapped>;

    fn reset(&mut self);

    fn scratchpad_bytes(&mut self) -> &mut [u8];

    fn accumulator_bytes(&mut self) -> &mut [u8];
}

pub(crate) fn new(config: &Config) -> Box<dyn Datapath> {
    crate::with_scalar!(config.element, E => Box::new(Typed::<E>::new(config)))
}

/// Rows of `dim` values. Their number is a power of two, and row numbers wrap.
struct Ram<T> {
    values: Vec<T>,
    dim: usize,
}

impl<T: Scalar> Ram<T> {
    fn new(rows: u32, dim: u32) -> Self {
        Self { values: vec![T::zero(); (rows * dim) as usize], dim: dim as usize }
    }

    fn start(&self, row: u32) -> usize {
        (row as usize * self.dim) & (self.values.len() - 1)
    }

    fn wrapped(&self, row: u32) -> u32 {
        (self.start(row) >> self.dim.trailing_zeros()) as u32
    }

    fn row(&self, row: u32) -> &[T] {
        &self.values[self.start(row)..][..self.dim]
    }

    fn row_mut(&mut self, row: u32) -> &mut [T] {
        let start = self.start(row);
        &mut self.values[start..][..self.dim]
    }

    /// Where a block's values are, if they are whole rows that follow one another.
    fn dense(&self, Block { first, step, rows, columns, transposed, .. }: Block) -> Option<Range<usize>> {
        let values = self.start(first)..self.start(first) + rows as usize * self.dim;
        (step == 1 && columns as usize == self.dim && !transposed && values.end <= self.values.len()).then_some(values)
    }

    /// Writes the start of a row, and leaves the rest.
    fn put(&mut self, row: u32, values: impl Iterator<Item = T>) {
        self.row_mut(row).iter_mut().zip(values).for_each(|(old, new)| *old = new);
    }

    /// Writes a scratchpad row from a column on.
    fn write(
        &mut self,
        (row, column): (u32, u32),
        values: impl ExactSizeIterator<Item = T>,
        hooks: &mut (impl AccessHooks + ?Sized),
    ) {
        let part = &mut self.row_mut(row)[column as usize..][..values.len()];
        part.iter_mut().zip(values).for_each(|(old, new)| *old = new);
        hooks.wrote_local(Memory::Scratchpad, row, column as usize, cast_slice(part), false);
    }

    /// A scratchpad row as `reader` finds it.
    fn read(&self, row: u32, reader: Reader, hooks: &mut (impl AccessHooks + ?Sized)) -> Cow<'_, [T]> {
        let mut values = Cow::Borrowed(self.row(row));
        for (offset, byte) in hooks.read_local(reader, self.wrapped(row)) {
            cast_slice_mut(values.to_mut())[offset] = byte;
        }
        values
    }

    /// Makes `matrix` the operand `block`, with zeros all around it.
    fn fetch(
        &self,
        block: Option<Block>,
        matrix: &mut Ram<T::Sum>,
        reader: Reader,
        hooks: &mut (impl AccessHooks + ?Sized),
    ) {
        let dense = block.and_then(|it| self.dense(it));
        let (copied, rest) = matrix.values.split_at_mut(dense.as_ref().map_or(0, Range::len));
        T::widen_all(&self.values[dense.clone().unwrap_or_default()], copied);
        rest.fill(Zero::zero());
        let Some(block) = block else { return };
        let (rows, columns) = block.stored();
        for row in 0..rows {
            let stored = self.read(block.first + row * block.step, reader, hooks);
            if dense.is_some() && matches!(stored, Cow::Borrowed(_)) {
                continue;
            }
            let values = stored[..columns as usize].iter().map(|it| it.widen());
            if block.transposed {
                (0..).zip(values).for_each(|(column, value)| matrix.row_mut(column)[row as usize] = value);
            } else {
                matrix.put(row, values);
            }
        }
    }
}

impl<S: Sum> Ram<S> {
    /// Replaces, or adds to, the start of an accumulator row.
    fn write_sums(
        &mut self,
        row: u32,
        values: impl ExactSizeIterator<Item = S>,
        add: bool,
        hooks: &mut (impl AccessHooks + ?Sized),
    ) {
        let columns = values.len();
        if add {
            self.row_mut(row).iter_mut().zip(values).for_each(|(old, new)| *old = old.plus(new));
        } else {
            self.put(row, values);
        }
        hooks.wrote_local(Memory::Accumulator, self.wrapped(row), 0, cast_slice(&self.row(row)[..columns]), add);
    }
}

struct Typed<E: Scalar> {
    scratchpad: Ram<E>,
    accumulator: Ram<E::Sum>,
    /// What the array holds between pairs: weights, or partial sums.
    stationary: Ram<E::Sum>,
    /// The operands of the current pair. `streamed` ends up as its result.
    a: Ram<E::Sum>,
    streamed: Ram<E::Sum>,
    converter: Converter,
}

impl<E: Scalar> Datapath for Typed<E> {
    fn run(&mut self, job: &UnitJob, main: &mut MainMemory) -> Result<(), Unmapped> {
        self.perform(job, main)
    }

    fn replay(&mut self, job: &UnitJob, hooks: &mut dyn AccessHooks) -> Result<(), Unmapped> {
        self.perform(job, hooks)
    }

    fn reset(&mut self) {
        self.converter = Converter::default();
    }

    fn scratchpad_bytes(&mut self) -> &mut [u8] {
        cast_slice_mut(&mut self.scratchpad.values)
    }

    fn accumulator_bytes(&mut self) -> &mut [u8] {
        cast_slice_mut(&mut self.accumulator.values)
    }
}

impl<E: Scalar> Typed<E> {
    fn new(config: &Config) -> Self {
        let block = || Ram::new(config.dim, config.dim);
        Self {
            scratchpad: Ram::new(config.scratchpad_rows(), config.dim),
            accumulator: Ram::new(config.accumulator_rows(), config.dim),
            stationary: block(),
            a: block(),
            streamed: block(),
            converter: Converter::default(),
        }
    }

    fn perform<H: AccessHooks + ?Sized>(&mut self, job: &UnitJob, hooks: &mut H) -> Result<(), Unmapped> {
        self.converter.start(job);
        match &job.work {
            Work::Inspect(Inspection { from, purpose }) => {
                (0..from.rows).for_each(|row| self.converter.inspect(*purpose, &self.integers(*from, row)));
            }
            Work::Load(load) => return self.load(load, hooks),
            Work::Store(store) => return self.store(store, hooks),
            Work::Pool(pool) => return self.pool(pool, hooks),
            Work::Copy(copy) => self.copy(copy, hooks),
            Work::Pair(pair) => self.compute(pair, hooks),
            Work::Product(product) => self.multiply(product, hooks),
            Work::LoadImage(load) => return self.load_image(load, hooks),
            Work::StoreImage(store) => return self.store_image(store, hooks),
            Work::Convolution(convolution) => convolution.pairs().for_each(|pair| self.compute(&pair, hooks)),
        }
        Ok(())
    }

    fn load<H: AccessHooks + ?Sized>(&mut self, load: &Load, hooks: &mut H) -> Result<(), Unmapped> {
        let Self { scratchpad, accumulator, .. } = self;
        if load.from.is_some_and(|from| from.element_bytes as usize != size_of::<E>()) {
            return read_rows(load, hooks, |(row, _), sums, hooks| {
                accumulator.write_sums(row, sums.iter().copied(), load.add, hooks);
            });
        }
        read_rows(load, hooks, |place, elements: &[E], hooks| match load.to.memory {
            Memory::Scratchpad => scratchpad.write(place, elements.iter().copied(), hooks),
            Memory::Accumulator => {
                accumulator.write_sums(place.0, elements.iter().map(|it| it.widen()), load.add, hooks)
            }
        })
    }

    /// One row of a matrix of integer sums.
    fn integers(&self, matrix: Tiles, row: u32) -> Vec<i32> {
        let piece = |(local, columns): (u32, Range<usize>)| cast_slice(&self.accumulator.row(local)[..columns.len()]);
        matrix.pieces(row).flat_map(piece).copied().collect()
    }

    /// Reads the start of a local row as elements, which lie from `column` on in their matrix.
    fn read<H: AccessHooks + ?Sized>(
        &self,
        memory: Memory,
        (row, column): (u32, usize),
        readout: Readout,
        elements: &mut [E],
        hooks: &mut H,
    ) {
        if memory == Memory::Scratchpad {
            return elements.copy_from_slice(&self.scratchpad.read(row, Reader::Store, hooks)[..elements.len()]);
        }
        let is_plain = self.converter.is_plain();
        for ((element, &sum), column) in elements.iter_mut().zip(self.accumulator.row(row)).zip(column..) {
            *element = match readout {
                // Only a unit of integers has the parts that do more than the usual.
                Readout::Element { scale: Some(factor), .. } if !is_plain => {
                    E::narrow(cast(self.converter.convert(cast(sum), column, factor)))
                }
                // The decoder lets raw sums stand for elements only when they are the same type.
                Readout::Raw { relu } => cast(rectified(sum, relu)),
                Readout::Element { relu, scale: factor } => {
                    let sum = rectified(sum, relu);
                    factor.map_or_else(|| E::narrow(sum), |factor| scale(sum, factor))
                }
            };
        }
    }

    fn store<H: AccessHooks + ?Sized>(&mut self, store: &Store, hooks: &mut H) -> Result<(), Unmapped> {
        let Store { from, readout, .. } = *store;
        match readout {
            Readout::Raw { relu } => write_rows(store, hooks, |row, sums: &mut [E::Sum], _| {
                for (local, columns) in from.pieces(row) {
                    let pairs = sums[columns].iter_mut().zip(self.accumulator.row(local));
                    pairs.for_each(|(stored, &sum)| *stored = rectified(sum, relu));
                }
            }),
            Readout::Element { scale: factor, .. } => write_rows(store, hooks, |row, elements, hooks| {
                if let Some(factor) = factor.filter(|_| self.converter.goes_by_rows()) {
                    self.converter.measure_row(row % from.dim, &self.integers(from, row), factor);
                }
                for (local, columns) in from.pieces(row) {
                    self.read(from.memory, (local, columns.start), readout, &mut elements[columns], hooks);
                }
            }),
        }
    }

    fn pool<H: AccessHooks + ?Sized>(&self, pool: &Pool, hooks: &mut H) -> Result<(), Unmapped> {
        let mut outcome = Ok(());
        for pixel in pool.pixels() {
            let largest = self.largest(pool, pixel, 0, hooks);
            outcome = outcome.and(hooks.write_main(pool.address(pixel), cast_slice(&largest)));
        }
        outcome
    }

    /// One pooled pixel, whose channels lie from `column` on in their matrix.
    fn largest<H: AccessHooks + ?Sized>(&self, pool: &Pool, pixel: (u32, u32), column: usize, hooks: &mut H) -> Vec<E> {
        let larger =
            |a: Vec<E>, b| a.into_iter().zip(b).map(|(a, b)| std::cmp::max_by_key(a, b, |it| it.rank())).collect();
        let channels = |source: Option<u32>| {
            let mut values = vec![E::narrow(cast(self.converter.padding())); pool.channels as usize];
            source.inspect(|&row| self.read(pool.memory, (row, column), pool.readout, &mut values, hooks));
            values
        };
        pool.sources(pixel).map(channels).reduce(larger).unwrap_or_default()
    }

    fn copy<H: AccessHooks + ?Sized>(&mut self, copy: &LocalCopy, hooks: &mut H) {
        let mut elements = vec![E::zero(); copy.from.columns as usize];
        for (row, columns) in (0..copy.from.rows).flat_map(|row| copy.from.pieces(row)) {
            self.read(copy.from.memory, (row, columns.start), copy.readout, &mut elements[columns.clone()], hooks);
            self.scratchpad.write((copy.destination(row), 0), elements[columns].iter().copied(), hooks);
        }
    }

    fn multiply<H: AccessHooks + ?Sized>(&mut self, product: &Product, hooks: &mut H) {
        // The hardware writes no such copies, so the hooks are not told of them.
        for (down, across) in grid(product.c.counts()).filter(|_| product.has_bias_row) {
            let (block, bias) =
                (product.c.block(down, across), self.accumulator.start(product.c.block(0, across).first));
            for row in block.first..block.first + block.rows {
                let start = self.accumulator.start(row);
                self.accumulator.values.copy_within(bias..bias + block.columns as usize, start);
            }
        }
        product.pairs().for_each(|pair| self.compute(&pair, hooks));
    }

    fn compute<H: AccessHooks + ?Sized>(&mut self, pair: &Pair, hooks: &mut H) {
        let Self { scratchpad, accumulator, stationary, a, streamed, .. } = self;
        let dim = scratchpad.dim;
        let (stays, streams) = match pair.dataflow {
            Dataflow::WeightStationary => (Reader::B, Reader::D),
            Dataflow::OutputStationary { .. } => (Reader::D, Reader::B),
        };
        if pair.preloaded {
            scratchpad.fetch(pair.stationary, stationary, stays, hooks);
        }
        scratchpad.fetch(pair.a, a, Reader::A, hooks);
        scratchpad.fetch(pair.streamed, streamed, streams, hooks);
        match pair.dataflow {
            Dataflow::WeightStationary => multiply_add(&mut streamed.values, &a.values, &stationary.values, dim, dim),
            Dataflow::OutputStationary { shift } => {
                multiply_add(&mut stationary.values, &a.values, &streamed.values, dim, dim);
                streamed.values.iter_mut().zip(&stationary.values).for_each(|(out, sum)| *out = sum.shifted(shift));
            }
        }

        let Some(result) = pair.result else { return };
        if let Some(values) = accumulator.dense(result).filter(|_| pair.add && result.memory == Memory::Accumulator) {
            let sums = &mut accumulator.values[values.clone()];
            sums.iter_mut().zip(&streamed.values).for_each(|(old, new)| *old = old.plus(*new));
            for (row, sums) in (values.start as u32 >> dim.trailing_zeros()..).zip(sums.chunks(dim)) {
                hooks.wrote_local(Memory::Accumulator, row, 0, cast_slice(sums), true);
            }
            return;
        }
        let activate = |element: E| rectified(element, pair.relu);
        for i in 0..result.rows {
            let row = result.first + i * result.step;
            let sums = streamed.row(i)[..result.columns as usize].iter().copied();
            match result.memory {
                Memory::Accumulator => accumulator.write_sums(row, sums, pair.add, hooks),
                Memory::Scratchpad => scratchpad.write((row, 0), sums.map(E::narrow).map(activate), hooks),
            }
        }
    }
}

fn rectified<T: Scalar>(value: T, relu: bool) -> T {
    if relu { value.relu() } else { value }
}

/// Reads `values` from main memory, and scales them.
fn read_scaled<T: Scalar, H: AccessHooks + ?Sized>(
    address: u32,
    scale: Option<u32>,
    values: &mut [T],
    hooks: &mut H,
) -> Result<(), Unmapped> {
    let read = hooks.read_main(address, cast_slice_mut(values)).inspect_err(|_| values.fill(T::zero()));
    if let Some(bits) = scale {
        values.iter_mut().for_each(|value| *value = value.load_scaled(bits));
    }
    read
}

/// Reads and scales each row of a load as values of type `T`, and gives `put` the part for each local row and column.
fn read_rows<T: Scalar, H: AccessHooks + ?Sized>(
    load: &Load,
    hooks: &mut H,
    mut put: impl FnMut((u32, u32), &[T], &mut H),
) -> Result<(), Unmapped> {
    let mut values = vec![T::zero(); load.to.columns as usize];
    let mut outcome = Ok(());
    for row in 0..load.to.rows {
        if let Some(from) = load.from {
            outcome = outcome.and(read_scaled(from.row(row, load.to.dim), load.scale, &mut values, hooks));
        }
        for (local, columns) in load.to.pieces(row) {
            load.copies(local).for_each(|place| put(place, &values[columns.clone()], hooks));
        }
    }
    outcome
}

/// Writes each row of a store as values of type `T`, which `get` supplies.
fn write_rows<T: Scalar, H: AccessHooks + ?Sized>(
    store: &Store,
    hooks: &mut H,
    mut get: impl FnMut(u32, &mut [T], &mut H),
) -> Result<(), Unmapped> {
    let mut values = vec![T::zero(); store.from.columns as usize];
    let mut outcome = Ok(());
    for row in 0..store.from.rows {
        get(row, &mut values, hooks);
        outcome = outcome.and(hooks.write_main(store.to.row(row, store.from.dim), cast_slice(&values)));
    }
    outcome
}
