//! Test matrices, their `.npy` form and their products. None of it comes from the code under test.

use half::f16;
use npyz::NpyFile;

/// A row-major matrix. Every type that the tests use is exact in `f64`.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    pub rows: usize,
    pub columns: usize,
    pub values: Vec<f64>,
}

impl Matrix {
    pub fn from_fn(rows: usize, columns: usize, mut value: impl FnMut(usize, usize) -> f64) -> Self {
        Self { rows, columns, values: (0..rows * columns).map(|n| value(n / columns, n % columns)).collect() }
    }

    /// Binary32 values from −1 to 1.
    pub fn random(rows: usize, columns: usize, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        Self::from_fn(rows, columns, |_, _| f64::from((2.0 * random.f64() - 1.0) as f32))
    }

    /// Whole numbers from −2 to 2, so that short products are exact in every type.
    pub fn small(rows: usize, columns: usize, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        Self::from_fn(rows, columns, |_, _| random.i8(-2..=2).into())
    }

    pub fn at(&self, row: usize, column: usize) -> f64 {
        self.values[row * self.columns + column]
    }

    pub fn transposed(&self) -> Self {
        Self::from_fn(self.columns, self.rows, |row, column| self.at(column, row))
    }

    /// The product without rounding, for whole numbers.
    pub fn times(&self, b: &Self) -> Self {
        let b = b.transposed();
        Self::from_fn(self.rows, b.rows, |i, j| self.row(i).iter().zip(b.row(j)).map(|(a, b)| a * b).sum())
    }

    /// The product as a binary32 array of side `dim` rounds it: a running sum of fused chains, each `dim` long.
    pub fn times_in_blocks(&self, b: &Self, dim: usize) -> Self {
        let b = b.transposed();
        let chain =
            |(a, b): (&[f64], &[f64])| a.iter().zip(b).fold(0.0, |sum, (&a, &b)| (a as f32).mul_add(b as f32, sum));
        Self::from_fn(self.rows, b.rows, |i, j| {
            self.row(i).chunks(dim).zip(b.row(j).chunks(dim)).map(chain).sum::<f32>().into()
        })
    }

    fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.columns..][..self.columns]
    }

    /// The values as NumPy's type `kind`, such as `<f4`.
    pub fn bytes(&self, kind: &str) -> Vec<u8> {
        let encode = |&value: &f64| {
            let mut bytes = match &kind[1..] {
                "f2" => f16::from_f64(value).to_le_bytes().to_vec(),
                "f4" => (value as f32).to_le_bytes().to_vec(),
                "f8" => value.to_le_bytes().to_vec(),
                integer => (value as i64).to_le_bytes()[..integer[1..].parse().unwrap()].to_vec(),
            };
            if kind.starts_with('>') {
                bytes.reverse();
            }
            bytes
        };
        self.values.iter().flat_map(encode).collect()
    }

    pub fn npy(&self, kind: &str) -> Vec<u8> {
        npy(kind, false, &format!("({}, {})", self.rows, self.columns), &self.bytes(kind))
    }

    pub fn fortran_npy(&self, kind: &str) -> Vec<u8> {
        npy(kind, true, &format!("({}, {})", self.rows, self.columns), &self.transposed().bytes(kind))
    }

    /// The type and the values of a file. A vector is one row.
    pub fn from_npy(file: &[u8]) -> (String, Self) {
        let file = NpyFile::new(file).unwrap();
        let (kind, length) = (file.dtype().descr().replace('\'', ""), file.len() as usize);
        let columns = *file.shape().last().unwrap() as usize;
        let data = file.into_inner();
        let decode = |bytes: &[u8]| match &kind[..] {
            "<f2" => f16::from_le_bytes(bytes.try_into().unwrap()).into(),
            "<f4" => f32::from_le_bytes(bytes.try_into().unwrap()).into(),
            "<i4" => i32::from_le_bytes(bytes.try_into().unwrap()).into(),
            "|i1" => bytes[0].cast_signed().into(),
            other => panic!("unexpected type {other}"),
        };
        let values = data.chunks(data.len() / length).map(decode).collect();
        (kind, Self { rows: length / columns, columns, values })
    }

    /// Asserts equality, and names the first element that differs instead of printing them all.
    #[track_caller]
    pub fn assert_is(&self, expected: &Self, context: &str) {
        assert_eq!((self.rows, self.columns), (expected.rows, expected.columns), "{context}");
        for (n, (found, expected)) in self.values.iter().zip(&expected.values).enumerate() {
            assert_eq!(found, expected, "[{}, {}] of {context}", n / self.columns, n % self.columns);
        }
    }
}

/// A file as `numpy.save` writes it.
pub fn npy(kind: &str, fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let header = format!("{:117}\n", format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': {shape}, }}"));
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}
