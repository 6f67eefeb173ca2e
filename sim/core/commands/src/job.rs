//! The unit of work that waits in a queue.

use crate::work::{
    Conversion, Dataflow, ImageLoad, ImageStore, Inspection, Pair, Pool, Product, Readout, Rows, Store, Work,
};

/// The in-order queue that a job waits in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Queue {
    /// Reads main memory.
    Load,
    /// Uses the array.
    Execute,
    /// Writes main memory, or copies to the scratchpad.
    Store,
}

impl Queue {
    /// In the order of any array that a queue indexes.
    pub const ALL: [Self; 3] = [Self::Load, Self::Execute, Self::Store];
}

/// One MVIN, MVOUT or MVOUT_SPAD, one PRELOAD with its COMPUTE, or one stage of a loop.
#[derive(Clone, Debug)]
pub struct UnitJob {
    /// What it does.
    pub work: Work,
    /// What a store from the accumulator does beyond its [`Readout`]. Other jobs have none.
    pub conversion: Option<Conversion>,
    rows: Vec<Rows>,
}

impl UnitJob {
    pub(crate) fn new(work: Work) -> Self {
        let rows = match &work {
            Work::Load(load) => vec![load.span()],
            Work::Store(Store { from, .. }) | Work::Inspect(Inspection { from, .. }) => vec![from.span(false)],
            Work::Pool(pool) => Vec::from_iter(pool.span()),
            Work::Copy(copy) => vec![copy.from.span(false), copy.destination_span()],
            Work::Pair(pair) => pair.spans(),
            Work::Product(product) => product.spans(),
            Work::LoadImage(load) => vec![load.to.span(true)],
            Work::StoreImage(store) => vec![store.from.span(false)],
            Work::Convolution(it) => vec![it.input.span(false), it.weights.span(false), it.sums.span(true)],
        };
        Self { work, conversion: None, rows }
    }

    /// Where it waits.
    pub fn queue(&self) -> Queue {
        match self.work {
            Work::Load(_) | Work::LoadImage(_) => Queue::Load,
            Work::Pair(_) | Work::Product(_) | Work::Convolution(_) => Queue::Execute,
            Work::Store(_) | Work::Pool(_) | Work::Copy(_) | Work::StoreImage(_) | Work::Inspect(_) => Queue::Store,
        }
    }

    /// The local rows that it uses.
    pub fn rows(&self) -> &[Rows] {
        &self.rows
    }

    /// Whether it stores raw sums, and not elements, in main memory.
    pub fn stores_sums(&self) -> bool {
        matches!(self.work, Work::Store(Store { readout: Readout::Raw { .. }, .. }))
    }

    /// Its multiply-adds, without padding.
    pub fn macs(&self) -> u64 {
        let (a, across) = match self.work {
            Work::Pair(Pair { dataflow: Dataflow::WeightStationary, a, result, .. }) => (a, result),
            Work::Pair(Pair { a, streamed, .. }) => (a, streamed),
            Work::Product(Product { a, b, .. }) => (Some(a.whole), Some(b.whole)),
            Work::Convolution(convolution) => return convolution.macs(),
            Work::Load(_) | Work::Store(_) | Work::Pool(_) | Work::Copy(_) => (None, None),
            Work::LoadImage(_) | Work::StoreImage(_) | Work::Inspect(_) => (None, None),
        };
        a.zip(across).map_or(0, |(a, across)| [a.rows, a.columns, across.columns].map(u64::from).iter().product())
    }

    /// The address in main memory that a command gave it.
    pub fn main_address(&self) -> Option<u32> {
        match self.work {
            Work::Load(load) => load.from.map(|it| it.address),
            Work::Store(Store { to, .. }) | Work::Pool(Pool { to, .. }) => Some(to.address),
            Work::LoadImage(ImageLoad { from: image, .. }) | Work::StoreImage(ImageStore { to: image, .. }) => {
                Some(image.address)
            }
            Work::Copy(_) | Work::Pair(_) | Work::Product(_) | Work::Convolution(_) | Work::Inspect(_) => None,
        }
    }
}
