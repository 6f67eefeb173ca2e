//! How many elements a job moves to and from the local memories, which is what they spend energy on.

use crate::job::UnitJob;
use crate::work::{Block, ImageStore, Memory, Pair, Pool, Tiles, Work};

impl UnitJob {
    /// The elements of one memory that it reads, and those that it writes, each as often as it does. An addition to the
    /// accumulator is both. Padding does not count.
    pub fn accesses(&self, memory: Memory) -> u64 {
        let of =
            |place: Memory, rows: u32, columns: u32| u64::from(place == memory) * u64::from(rows) * u64::from(columns);
        let tiles = |it: Tiles| of(it.memory, it.rows, it.columns);
        let block = |it: Block| of(it.memory, it.rows, it.columns);
        let writes = |adds: bool| 1 + u64::from(adds && memory == Memory::Accumulator);
        let pool =
            |it: Pool| of(it.memory, it.pixels().flat_map(|at| it.sources(at)).flatten().count() as u32, it.channels);
        let pair = |it: Pair| {
            let operands = [it.stationary, it.a, it.streamed].into_iter().flatten();
            operands.map(block).sum::<u64>() + it.result.map_or(0, block) * writes(it.add)
        };
        match self.work {
            Work::Load(load) => tiles(load.to) * writes(load.add) * load.copies(load.to.first).count() as u64,
            Work::Store(store) => tiles(store.from) * if self.conversion.is_some_and(|it| it.by_rows) { 3 } else { 1 },
            Work::Inspect(inspection) => tiles(inspection.from),
            Work::Pool(it) => pool(it),
            Work::Copy(copy) => tiles(copy.from) + tiles(Tiles { memory: Memory::Scratchpad, ..copy.from }),
            Work::Pair(it) => pair(it),
            // A passes each column of B's blocks, and each row of those adds to C.
            Work::Product(product) => {
                let (depth, width) = product.b.counts();
                let sums = writes(product.adds_to_each_row()) + u64::from(depth - 1) * writes(true);
                let bias =
                    block(Block { rows: (product.accumulate && product.has_bias_row).into(), ..product.c.whole });
                let operands = block(product.a.whole) * u64::from(width) + block(product.b.whole);
                operands + bias + block(product.c.whole) * sums
            }
            Work::LoadImage(load) => {
                let columns = |pixel| load.packed_columns(pixel).unwrap_or(load.to.columns);
                load.pixels().map(|pixel| of(load.to.memory, 1, columns(pixel))).sum()
            }
            Work::StoreImage(store @ ImageStore { from, .. }) => {
                store.pools().map_or(of(from.memory, from.pixels, from.columns), |pools| pools.map(pool).sum())
            }
            Work::Convolution(convolution) => convolution.pairs().map(pair).sum(),
        }
    }
}
