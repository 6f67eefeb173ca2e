//! The bytes of main memory that a job reads or writes.

use std::ops::Range;

use crate::job::UnitJob;
use crate::work::{Image, ImageLoad, ImageStore, Load, Pool, Store, Strided, Tiles, Work};

/// A row of a matrix, or a pixel of an image, in main memory.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MainRow {
    /// Its first byte.
    pub address: u32,
    /// Its length.
    pub bytes: u32,
    /// The next row starts where it ends, and the unit moves the beat that they share only once.
    pub is_continued: bool,
}

impl UnitJob {
    /// Calls `visit` for each row of main memory that a load reads or a store writes.
    pub fn for_each_main_row(&self, visit: impl FnMut(MainRow)) {
        match self.work {
            Work::Load(Load { from: Some(main), to: tiles, .. }) | Work::Store(Store { to: main, from: tiles, .. }) => {
                // A loop that normalises makes other passes between its rows.
                let may_join = !self.conversion.is_some_and(|it| it.by_rows);
                of_matrix(main, tiles, may_join).for_each(visit);
            }
            Work::Pool(pool) => of_pool(pool).for_each(visit),
            Work::LoadImage(ImageLoad { from, to, packs, .. }) => of_image(from, to.columns, !packs).for_each(visit),
            Work::StoreImage(ImageStore { from, to, .. }) => of_image(to, from.columns, true).for_each(visit),
            Work::Load(Load { from: None, .. }) | Work::Copy(_) | Work::Inspect(_) => {}
            Work::Pair(_) | Work::Product(_) | Work::Convolution(_) => {}
        }
    }

    /// Main memory from the lowest byte of those rows to the highest.
    pub fn main_span(&self) -> Option<Range<u64>> {
        let (mut start, mut end) = (u64::MAX, 0);
        self.for_each_main_row(|MainRow { address, bytes, .. }| {
            (start, end) = (start.min(address.into()), end.max(u64::from(address) + u64::from(bytes)))
        });
        (start < end).then_some(start..end)
    }
}

fn of_matrix(main: Strided, Tiles { rows, columns, dim, .. }: Tiles, may_join: bool) -> impl Iterator<Item = MainRow> {
    let bytes = columns * main.element_bytes;
    let (joins_rows, joins_strips) = (may_join && main.row_stride == bytes, main.strip_stride == bytes * dim);
    (0..rows).map(move |row| {
        let is_continued = joins_rows && row + 1 < rows && (joins_strips || !(row + 1).is_multiple_of(dim));
        MainRow { address: main.row(row, dim), bytes, is_continued }
    })
}

fn of_pool(pool: Pool) -> impl Iterator<Item = MainRow> {
    let bytes = pool.channels * pool.to.element_bytes;
    pool.pixels().map(move |pixel @ (_, column)| {
        let is_continued = pool.to.row_stride == bytes && column + 1 < pool.window.pooled.1;
        MainRow { address: pool.address(pixel), bytes, is_continued }
    })
}

fn of_image(image: Image, channels: u32, may_join: bool) -> impl Iterator<Item = MainRow> {
    let (bytes, across) = (channels * image.element_bytes, image.columns);
    let end = across.count.min(across.padding.saturating_add(across.real));
    image.pixels().filter_map(move |pixel| {
        let is_continued = may_join && across.stride == channels && pixel.column + 1 < end;
        Some(MainRow { address: pixel.address?, bytes, is_continued })
    })
}
