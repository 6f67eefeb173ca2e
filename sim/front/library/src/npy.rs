//! NumPy's `.npy` files, as [`Array`]s.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use npyz::{DType, Endianness, NpyHeader, Order, WriteOptions, WriterBuilder};

use crate::error::{Result, bail, ensure};
use crate::{Array, Error, Scalar, Shape};

/// The types that NumPy has, by their codes.
const CODES: [(&str, Scalar); 12] = [
    ("f2", Scalar::F16),
    ("f4", Scalar::F32),
    ("f8", Scalar::F64),
    ("i1", Scalar::I8),
    ("i2", Scalar::I16),
    ("i4", Scalar::I32),
    ("i8", Scalar::I64),
    ("u1", Scalar::U8),
    ("u2", Scalar::U16),
    ("u4", Scalar::U32),
    ("u8", Scalar::U64),
    ("b1", Scalar::Bool),
];

/// Most values in a file.
const MAX_VALUES: u128 = 1 << 28;

/// A file whose header has been read, so that its shape can be judged before its data is.
pub struct Reader<R> {
    data: R,
    scalar: Scalar,
    shape: Vec<usize>,
    is_big_endian: bool,
    order: Order,
}

impl Reader<BufReader<File>> {
    /// Opens a file.
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(BufReader::new(File::open(path)?))
    }
}

impl<R: Read> Reader<R> {
    /// Reads the header.
    pub fn new(mut data: R) -> Result<Self> {
        let header = NpyHeader::from_reader(&mut data)
            .map_err(|cause| Error::Npy(format!("not a .npy file, as numpy.save writes them: {cause}")))?;
        let known = match header.dtype() {
            DType::Plain(kind) => CODES.iter().find(|it| it.0 == &kind.to_string()[1..]).map(|it| (it.1, kind)),
            _ => None,
        };
        let Some((scalar, kind)) = known else {
            let kind = header.dtype().descr();
            bail!(Npy, "its type is {kind}, but only arrays of floats and integers of up to 64 bits can be used");
        };
        let shape: Vec<usize> = header.shape().iter().map(|&side| side as usize).collect();
        let values = shape.iter().fold(1u128, |product, &side| product.saturating_mul(side.max(1) as u128));
        ensure!(values <= MAX_VALUES, Npy, "it is {}, and the limit is {MAX_VALUES} values", Shape(&shape));
        let is_big_endian = kind.endianness() == Endianness::Big;
        Ok(Self { data, scalar, shape, is_big_endian, order: header.order() })
    }

    /// The sides, outermost first.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// Reads the values, in whichever byte order and whichever of C and Fortran order the file has them.
    pub fn read(self) -> Result<Array> {
        let (length, size) = (self.shape.iter().product::<usize>(), self.scalar.bytes());
        let (mut stored, expected) = (Vec::new(), length * size);
        let found = self.data.take(expected as u64).read_to_end(&mut stored)?;
        ensure!(found == expected, Npy, "the file is truncated: it has {found} of its {expected} bytes of data");
        if self.is_big_endian {
            stored.chunks_mut(size).for_each(<[u8]>::reverse);
        }
        let reversed: Vec<_> = self.shape.iter().rev().copied().collect();
        Ok(match self.order {
            Order::C => Array::from_bytes(self.scalar, &self.shape, stored),
            Order::Fortran => Array::from_bytes(self.scalar, &reversed, stored).transposed(),
        })
    }
}

/// Writes `array` as a `.npy` file. NumPy has no bfloat16, which therefore travels as float32.
pub fn write(array: &Array, mut out: impl Write) -> io::Result<()> {
    let Some((code, _)) = CODES.iter().find(|it| it.1 == array.scalar()) else {
        return write(&array.clone().convert(Scalar::F32).map_err(io::Error::other)?, out);
    };
    let order = if array.scalar().bytes() == 1 { '|' } else { '<' };
    let kind = format!("{order}{code}").parse().map_err(io::Error::other)?;
    let shape: Vec<u64> = array.shape().iter().map(|&side| side as u64).collect();
    WriteOptions::new_header_only().dtype(DType::Plain(kind)).shape(&shape).writer(&mut out).write_header_only()?;
    out.write_all(array.bytes())
}
