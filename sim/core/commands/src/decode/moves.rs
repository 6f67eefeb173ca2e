//! MVIN, MVOUT and MVOUT_SPAD.

use warpmesh_isa::fields::{copy, local, transfer};
use warpmesh_isa::map::ACTIVATION_RELU;
use warpmesh_isa::scale::INTEGER_ONE;
use warpmesh_isa::{Command, Element, Violation};

use super::{Decoder, TileWord, require, word};
use crate::job::UnitJob;
use crate::work::{
    ImageStore, Inspection, Load, LocalCopy, Memory, Pool, Purpose, Readout, Store, Strided, Tiles, Work,
};

/// The step of normalisation that a store's local address asks for, unless that is 0.
fn step_of(address: u32) -> Option<u32> {
    Some(local::NORMALIZE.get(address) as u32).filter(|&step| step != 0 && local::ACCUMULATOR.is_set(address))
}

impl Decoder {
    pub(super) fn mvin(&self, command: Command, state: usize) -> Result<UnitJob, Violation> {
        let tile = TileWord::of(command, transfer::TILE);
        let to =
            Tiles { block_step: self.loads[state].block_step, ..self.tiles(tile, self.config.max_move_columns())? };
        require(to.blocks_across() == 1 || to.block_step >= to.rows, Violation::BlockStep)?;
        let repeats = self.loads[state].repeats;
        let copies_fit = to.memory == Memory::Scratchpad && repeats * to.columns <= self.config.dim;
        require(repeats == 1 || copies_fit, Violation::LoadRepeats)?;
        let load =
            self.load(state, word(command, transfer::MAIN_ADDRESS), 0, to, local::ACCUMULATE.is_set(tile.address));
        self.bounded(load)
    }

    pub(super) fn mvout(&self, command: Command) -> Result<UnitJob, Violation> {
        let tile = TileWord::of(command, transfer::TILE);
        let full_width = self.is_full_width(tile.address)?;
        if let Some(step) = step_of(tile.address) {
            let from = self.tiles(tile, self.config.max_move_columns());
            require(self.store.window.is_none(), Violation::StoreActivation)?;
            let purpose = Purpose::Step { step, scale: self.store.scale };
            return self.bounded(Work::Inspect(Inspection { from: from?, purpose }));
        }
        let readout = self.readout(full_width)?;
        let to = self.destination(word(command, transfer::MAIN_ADDRESS), 0, readout);
        let work = if let Some(window) = self.store.window {
            require(!full_width, Violation::PoolingMisplaced)?;
            let Tiles { memory, first, columns, .. } = self.tiles(TileWord { rows: 1, ..tile }, self.config.dim)?;
            Work::Pool(Pool { memory, first, channels: columns, readout, window, to })
        } else {
            let most_columns = if full_width { self.config.dim } else { self.config.max_move_columns() };
            Work::Store(Store { from: self.tiles(tile, most_columns)?, readout, to })
        };
        self.bounded(work)
    }

    pub(super) fn mvout_spad(&self, command: Command) -> Result<UnitJob, Violation> {
        let tile = TileWord::of(command, copy::TILE);
        let readout = self.copy_readout(self.is_full_width(tile.address)?)?;
        require(self.store.window.is_none(), Violation::PoolingMisplaced)?;
        let ((memory, first), step) = (self.locate(word(command, copy::ROW)), word(command, copy::STEP));
        require(memory == Memory::Scratchpad && step <= u16::MAX.into(), Violation::CopyDestination)?;
        let from = self.tiles(tile, self.config.dim)?;
        let job = self.bounded(Work::Copy(LocalCopy { from, readout, first, step }))?;
        require(step_of(tile.address).is_none(), Violation::StoreActivation).map(|()| job)
    }

    /// A load through one of the load states. `strip_stride` is in elements.
    pub(super) fn load(&self, state: usize, address: u32, strip_stride: u32, to: Tiles, add: bool) -> Work {
        let settings = self.loads[state];
        let wide = to.memory == Memory::Accumulator && !settings.shrunk && self.config.element.is_narrow();
        let from = (address != 0).then(|| self.strided(address, settings.stride, strip_stride, wide));
        let is_one =
            settings.scale == self.config.element.identity_load_scale() || wide && settings.scale == INTEGER_ONE;
        let has_scaler = self.config.features.load_scale && !wide;
        let (scale, half_rows) = ((has_scaler || !is_one).then_some(settings.scale), to.memory.rows(&self.config) / 2);
        Work::Load(Load { from, to, scale, add, repeats: settings.repeats, half_rows })
    }

    /// Refuses work that would apply a scale where the unit has no scaler. Such a path has no scale if it is 1.
    pub(super) fn check_scale(&self, work: &Work) -> Result<(), Violation> {
        let has = self.config.features;
        let (memory, readout) = match *work {
            Work::Load(Load { from: Some(from), scale: Some(_), .. }) => {
                require(from.element_bytes == self.config.element.bytes(), Violation::NoBiasScale)?;
                return require(has.load_scale, Violation::NoLoadScale);
            }
            Work::Store(Store { from, readout, .. }) | Work::Copy(LocalCopy { from, readout, .. }) => {
                (from.memory, readout)
            }
            Work::Pool(Pool { memory, readout, .. }) => (memory, readout),
            Work::StoreImage(ImageStore { from, readout, .. }) => (from.memory, readout),
            Work::Load(_) | Work::LoadImage(_) | Work::Inspect(_) => return Ok(()),
            Work::Pair(_) | Work::Product(_) | Work::Convolution(_) => return Ok(()),
        };
        let scales = memory == Memory::Accumulator && matches!(readout, Readout::Element { scale: Some(_), .. });
        require(has.store_scale || !scales, Violation::NoStoreScale)
    }

    pub(super) fn copy_readout(&self, full_width: bool) -> Result<Readout, Violation> {
        require(!(full_width && self.config.element.is_narrow()), Violation::CopyFullWidth)?;
        self.readout(full_width)
    }

    /// Where a store goes. `strip_stride` is in elements.
    pub(super) fn destination(&self, address: u32, strip_stride: u32, readout: Readout) -> Strided {
        self.strided(address, self.store.stride, strip_stride, matches!(readout, Readout::Raw { .. }))
    }

    pub(super) fn readout(&self, full_width: bool) -> Result<Readout, Violation> {
        let features = self.config.features;
        if full_width {
            require(features.full_width_store, Violation::NoFullWidthStore)?;
            return Ok(Readout::Raw { relu: self.store.full_width_relu });
        }
        let scale = Some(self.store.scale).filter(|&scale| features.store_scale || scale != 1.0);
        Ok(Readout::Element { relu: self.store.activation == ACTIVATION_RELU, scale })
    }

    fn is_full_width(&self, address: u32) -> Result<bool, Violation> {
        let accumulator = local::ACCUMULATOR.is_set(address);
        let full_width = local::FULL_WIDTH.is_set(address);
        let has_step = step_of(address).is_some();
        self.check_normalization(has_step || accumulator && !full_width && self.store.activation > ACTIVATION_RELU)?;
        Ok(accumulator && full_width && !has_step)
    }

    pub(super) fn strided(&self, address: u32, row_stride: u32, strip_stride: u32, wide: bool) -> Strided {
        let element_bytes = if wide { Element::ACCUMULATOR_BYTES } else { self.config.element.bytes() };
        let strip_stride = strip_stride.wrapping_mul(self.config.dim * element_bytes);
        Strided { address, row_stride, strip_stride, element_bytes }
    }

    fn tiles(&self, TileWord { address, rows, columns }: TileWord, most_columns: u32) -> Result<Tiles, Violation> {
        let dim = self.config.dim;
        require((1..=dim).contains(&rows), Violation::MoveRows)?;
        require((1..=most_columns).contains(&columns), Violation::MoveColumns)?;
        let (memory, first) = self.locate(address);
        Ok(Tiles { memory, first, rows, columns, block_step: dim, dim })
    }
}
