//! The size of a matrix product, as users type it.

use std::fmt;
use std::str::FromStr;

use crate::error::{Result, bail, ensure};
use crate::{Error, Shape};

/// The size of C (`m` × `n`) = A (`m` × `k`) · B (`k` × `n`), within the limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Size {
    /// Rows of A and C.
    pub m: usize,
    /// Columns of B and C.
    pub n: usize,
    /// Columns of A and rows of B.
    pub k: usize,
}

impl Size {
    /// The longest side.
    pub const MAX_SIDE: usize = 1 << 20;

    /// Most elements in one matrix.
    pub const MAX_ELEMENTS: usize = 1 << 28;

    /// Checks the limits.
    pub fn new(m: usize, n: usize, k: usize) -> Result<Self> {
        let (most, limit) = (Self::MAX_SIDE, Self::MAX_ELEMENTS);
        for (name, side) in [("M", m), ("N", n), ("K", k)] {
            ensure!((1..=most).contains(&side), Size, "{name} is {side}, but must be 1 to {most}");
        }
        for (name, rows, columns) in [("A", m, k), ("B", k, n), ("C", m, n)] {
            let count = rows * columns;
            ensure!(count <= limit, Size, "{name} is {rows}x{columns}, {count} elements, and the limit is {limit}");
        }
        Ok(Self { m, n, k })
    }

    /// The size of A·B. Each is given by its name, its shape, and whether that is the shape of its transpose.
    pub fn of_product(a: (&str, &[usize], bool), b: (&str, &[usize], bool)) -> Result<Self> {
        let sides = |(name, shape, is_transposed): (&str, &[usize], bool)| {
            let described = format!("{name} is {}", Shape(shape));
            match *shape {
                [rows, columns] if is_transposed => Ok((columns, rows, described + " (to be transposed)")),
                [rows, columns] => Ok((rows, columns, described)),
                _ => bail!(Size, "{described}, but a matrix of two dimensions is needed"),
            }
        };
        let ((m, k, a), (b_rows, n, b)) = (sides(a)?, sides(b)?);
        ensure!(k == b_rows, Size, "{a} and {b}: A has {k} columns, but B has {b_rows} rows");
        Self::new(m, n, k).map_err(|limit| Error::Size(format!("{a} and {b}: {limit}")))
    }

    /// Whether a bias may have this shape: that of C, or of one of its rows.
    pub fn fits_bias(self, shape: &[usize]) -> bool {
        shape == [self.m, self.n] || shape == [1, self.n] || shape == [self.n]
    }

    /// Whether scales may have this shape: one, or one for each column.
    pub fn fits_scales(self, shape: &[usize]) -> bool {
        shape.iter().all(|&side| side == 1) || shape == [1, self.n] || shape == [self.n]
    }

    /// Multiply-adds in the product.
    pub const fn macs(self) -> u64 {
        self.m as u64 * self.n as u64 * self.k as u64
    }
}

impl FromStr for Size {
    type Err = Error;

    /// Reads `MxNxK`, where the `x` may also be `X`, `×` or `*`, with or without spaces.
    fn from_str(text: &str) -> Result<Self> {
        let [m, n, k] = sides(text, "three whole numbers as MxNxK, such as 64x128x32", Self::MAX_SIDE)?;
        Self::new(m, n, k)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}x{}", self.m, self.n, self.k)
    }
}

/// What may stand between the sides of a size.
pub(crate) const TIMES: [char; 4] = ['x', 'X', '×', '*'];

/// The numbers in a size. `form` says what is wanted.
pub(crate) fn sides<const N: usize>(text: &str, form: &str, longest: usize) -> Result<[usize; N]> {
    let words: Vec<_> = text.split(TIMES).map(str::trim).collect();
    let is_number = |word: &&str| !word.is_empty() && word.bytes().all(|it| it.is_ascii_digit());
    ensure!(words.len() == N && words.iter().all(is_number), Size, "`{text}` is not a size: give {form}");
    let mut sides = [0; N];
    for (side, word) in sides.iter_mut().zip(words) {
        *side = word.parse().map_err(|_| Error::Size(format!("a side is {word}, past the limit of {longest}")))?;
    }
    Ok(sides)
}
