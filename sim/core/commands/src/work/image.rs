//! The loads and the store of a convolution. Each moves an *image*: planes of lines of pixels, where a pixel is a run
//! of elements in main memory. The weights are one too, whose planes and lines are the kernel's rows and columns.

use std::ops::Range;

use super::{Memory, Pool, Readout, Rows, Strided, Window, grid};

/// Local rows that hold `pixels` pixels of `columns` elements: the first `dim` of every pixel, then the next `dim`.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub memory: Memory,
    pub first: u32,
    pub pixels: u32,
    pub columns: u32,
    pub dim: u32,
}

impl Region {
    #[inline]
    pub fn blocks(&self) -> u32 {
        self.columns.div_ceil(self.dim)
    }

    /// The local row that holds an element.
    #[inline]
    pub fn row(&self, pixel: u32, column: u32) -> u32 {
        self.first + column / self.dim * self.pixels + pixel
    }

    /// The local rows that hold one pixel, each with the pixel's columns in it.
    #[inline]
    pub fn pieces(self, pixel: u32) -> impl Iterator<Item = (u32, Range<usize>)> {
        let piece = move |from: u32| (self.row(pixel, from), from as usize..self.columns.min(from + self.dim) as usize);
        (0..self.columns).step_by(self.dim as usize).map(piece)
    }

    pub(crate) fn span(&self, written: bool) -> Rows {
        Rows { memory: self.memory, range: self.first..self.first + self.blocks() * self.pixels, written }
    }
}

/// One direction of an [`Image`]: `count` places, of which `real` lie in main memory, after `padding` that do not.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub count: u32,
    pub padding: u32,
    pub real: u32,
    /// In elements.
    pub stride: u32,
}

impl Axis {
    pub(crate) fn unpadded(count: u32, stride: u32) -> Self {
        Self { count, padding: 0, real: count, stride }
    }

    fn offset(&self, place: u32) -> Option<u32> {
        place.checked_sub(self.padding).filter(|&it| it < self.real).map(|it| it.wrapping_mul(self.stride))
    }
}

/// An image in main memory. Addresses wrap at 32 bits.
#[derive(Clone, Copy, Debug)]
pub struct Image {
    /// That of the first pixel that is not padding.
    pub address: u32,
    pub element_bytes: u32,
    pub planes: Axis,
    pub lines: Axis,
    pub columns: Axis,
}

#[derive(Clone, Copy, Debug)]
pub struct Pixel {
    /// Its number in the whole image.
    pub index: u32,
    pub plane: u32,
    pub line: u32,
    pub column: u32,
    /// Padding has none.
    pub address: Option<u32>,
}

impl Image {
    pub fn pixels(self) -> impl Iterator<Item = Pixel> {
        self.pixels_from(false)
    }

    fn pixels_from(self, the_right: bool) -> impl Iterator<Item = Pixel> {
        let Self { address, element_bytes, planes, lines, columns } = self;
        let pixel = move |plane, line, column| {
            let offsets = [planes.offset(plane), lines.offset(line), columns.offset(column)];
            let add = |sum: u32, offset: Option<u32>| Some(sum.wrapping_add(offset?.wrapping_mul(element_bytes)));
            let index = (plane * lines.count + line) * columns.count + column;
            Pixel { index, plane, line, column, address: offsets.into_iter().try_fold(address, add) }
        };
        grid((planes.count, lines.count)).flat_map(move |(plane, line)| {
            (0..columns.count)
                .map(move |step| pixel(plane, line, if the_right { columns.count - 1 - step } else { step }))
        })
    }
}

/// The load of a convolution's input or weights. Padding is written as zeros.
#[derive(Clone, Copy, Debug)]
pub struct ImageLoad {
    pub from: Image,
    pub to: Region,
    /// 1, if the pixels pass through a scaler.
    pub scale: Option<u32>,
    /// A pixel's row also holds the pixels to its right, as far as there is room.
    pub packs: bool,
}

impl ImageLoad {
    /// In the order written. A line that is packed is loaded from the right.
    pub fn pixels(self) -> impl Iterator<Item = Pixel> {
        self.from.pixels_from(self.packs)
    }

    /// How many elements a pixel's row gets, if it is packed.
    pub fn packed_columns(&self, pixel: Pixel) -> Option<u32> {
        self.packs.then(|| ((self.from.columns.count - pixel.column) * self.to.columns).min(self.to.dim))
    }
}

/// The store of a convolution's tile.
#[derive(Clone, Copy, Debug)]
pub struct ImageStore {
    pub from: Region,
    pub readout: Readout,
    /// If it is given, each pixel of `to` is the maximum of one of its windows.
    pub window: Option<Window>,
    pub to: Image,
}

impl ImageStore {
    /// The pooling of a plane's `columns`, which lie in one block.
    pub fn pool(&self, plane: u32, columns: Range<usize>) -> Option<Pool> {
        let Self { from, readout, to, .. } = *self;
        let (window, start) = (self.window?, columns.start as u32);
        let offset = plane.wrapping_mul(to.planes.stride).wrapping_add(start);
        let to = Strided {
            address: to.address.wrapping_add(offset.wrapping_mul(to.element_bytes)),
            row_stride: to.columns.stride * to.element_bytes,
            strip_stride: 0,
            element_bytes: to.element_bytes,
        };
        let first = from.row(plane * window.image.0 * window.image.1, start);
        Some(Pool { memory: from.memory, first, channels: columns.len() as u32, readout, window, to })
    }

    /// That of every plane and block, if it pools.
    pub fn pools(self) -> Option<impl Iterator<Item = Pool>> {
        let of_plane = move |plane| self.from.pieces(0).filter_map(move |(_, columns)| self.pool(plane, columns));
        self.window.map(|_| (0..self.to.planes.count).flat_map(of_plane))
    }
}
