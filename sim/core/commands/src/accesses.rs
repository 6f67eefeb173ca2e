//! How many elements a job moves to and from the local memories, which is what they spend energy on.

use crate::job::UnitJob;
use crate::work::{Block, Memory, Tiles, Work};

impl UnitJob {
    /// The elements of one memory that it reads, and those that it writes, each as often as it does. An addition to the
    /// accumulator is both. Padding does not count.
    pub fn accesses(&self, memory: Memory) -> u64 {
        let of =
            |place: Memory, rows: u32, columns: u32| u64::from(place == memory) * u64::from(rows) * u64::from(columns);
        let tiles = |it: Tiles| of(it.memory, it.rows, it.columns);
        let block = |it: Block| of(it.memory, it.rows, it.columns);
        let writes = |adds: bool| 1 + u64::from(adds && memory == Memory::Accumulator);
        match self.work {
            Work::Load(load) => tiles(load.to) * writes(load.add),
            Work::Store(store) => tiles(store.from),
            Work::Pool(pool) => {
                of(pool.memory, pool.pixels().flat_map(|at| pool.sources(at)).flatten().count() as u32, pool.channels)
            }
            Work::Copy(copy) => tiles(copy.from) + tiles(Tiles { memory: Memory::Scratchpad, ..copy.from }),
            Work::Pair(pair) => {
                let operands = [pair.stationary, pair.a, pair.streamed].into_iter().flatten();
                operands.map(block).sum::<u64>() + pair.result.map_or(0, block) * writes(pair.add)
            }
            // A passes each column of B's blocks, and each row of those adds to C.
            Work::Product(product) => {
                let (depth, width) = product.b.counts();
                let sums = writes(product.accumulate) + u64::from(depth - 1) * writes(true);
                block(product.a.whole) * u64::from(width) + block(product.b.whole) + block(product.c.whole) * sums
            }
        }
    }
}
