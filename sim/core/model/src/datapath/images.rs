//! The loads and the store of a convolution.

use bytemuck::cast_slice;
use warpmesh_commands::work::{ImageLoad, ImageStore};
use warpmesh_engine::Unmapped;

use super::{Typed, read_scaled};
use crate::{AccessHooks, Scalar};

impl<E: Scalar> Typed<E> {
    pub(super) fn load_image<H: AccessHooks + ?Sized>(
        &mut self,
        load: &ImageLoad,
        hooks: &mut H,
    ) -> Result<(), Unmapped> {
        let channels = load.to.columns as usize;
        // The latest pixel, and behind it those before.
        let mut values = vec![E::zero(); channels.max(self.scratchpad.dim)];
        let mut outcome = Ok(());
        for pixel in load.pixels() {
            values.rotate_right(channels);
            match pixel.address {
                Some(address) => {
                    outcome = outcome.and(read_scaled(address, load.scale, &mut values[..channels], hooks))
                }
                None => values[..channels].fill(E::zero()),
            }
            for (row, columns) in load.to.pieces(pixel.index) {
                let columns = load.packed_columns(pixel).map_or(columns, |count| 0..count as usize);
                self.scratchpad.write((row, 0), values[columns].iter().copied(), hooks);
            }
        }
        outcome
    }

    pub(super) fn store_image<H: AccessHooks + ?Sized>(
        &self,
        store: &ImageStore,
        hooks: &mut H,
    ) -> Result<(), Unmapped> {
        let mut values = vec![E::zero(); store.from.columns as usize];
        let mut outcome = Ok(());
        for pixel in store.to.pixels() {
            for (row, columns) in store.from.pieces(pixel.index) {
                let (part, first) = (&mut values[columns.clone()], columns.start);
                match store.pool(pixel.plane, columns) {
                    Some(pool) => part.copy_from_slice(&self.largest(&pool, (pixel.line, pixel.column), first, hooks)),
                    None => self.read(store.from.memory, (row, first), store.readout, part, hooks),
                }
            }
            outcome = outcome.and(pixel.address.map_or(Ok(()), |at| hooks.write_main(at, cast_slice(&values))));
        }
        outcome
    }
}
