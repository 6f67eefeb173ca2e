//! The size of a matrix product, as users type it.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};

use crate::Shape;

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
    pub const MAX_SIDE: usize = 1 << 16;

    /// Most elements in one matrix.
    pub const MAX_ELEMENTS: usize = 1 << 26;

    /// Checks the limits.
    pub fn new(m: usize, n: usize, k: usize) -> Result<Self> {
        for (name, side) in [("M", m), ("N", n), ("K", k)] {
            ensure!((1..=Self::MAX_SIDE).contains(&side), "{name} is {side}, but must be 1 to {}", Self::MAX_SIDE);
        }
        for (name, rows, columns) in [("A", m, k), ("B", k, n), ("C", m, n)] {
            let (elements, limit) = (rows * columns, Self::MAX_ELEMENTS);
            ensure!(elements <= limit, "{name} is {rows}x{columns}, {elements} elements, and the limit is {limit}");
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
                _ => bail!("{described}, but a matrix of two dimensions is needed"),
            }
        };
        let ((m, k, a), (b_rows, n, b)) = (sides(a)?, sides(b)?);
        ensure!(k == b_rows, "{a} and {b}: A has {k} columns, but B has {b_rows} rows");
        Self::new(m, n, k).with_context(|| format!("{a} and {b}"))
    }

    /// Whether a bias may have this shape: that of C, or of one of its rows.
    pub fn fits_bias(self, shape: &[usize]) -> bool {
        shape == [self.m, self.n] || shape == [1, self.n] || shape == [self.n]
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
        let sides: Vec<_> = text.split(['x', 'X', '×', '*']).map(str::trim).collect();
        let is_number = |side: &&str| !side.is_empty() && side.bytes().all(|it| it.is_ascii_digit());
        let (&[m, n, k], true) = (&sides[..], sides.iter().all(is_number)) else {
            bail!("`{text}` is not a size: give three whole numbers as MxNxK, such as 64x128x32");
        };
        let side =
            |side: &str| side.parse().map_err(|_| anyhow!("a side is {side}, past the limit of {}", Self::MAX_SIDE));
        Self::new(side(m)?, side(n)?, side(k)?)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}x{}", self.m, self.n, self.k)
    }
}
