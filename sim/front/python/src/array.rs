//! Arrays as they cross to and from Python.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use warpmesh::{Array, Error, Result, Scalar, Shape};

/// From Python: the type's name, the shape, and the values, row-major and little-endian.
#[derive(FromPyObject)]
pub struct Given(String, Vec<usize>, PyBackedBytes);

/// The same, to Python.
pub type Returned = (String, Vec<usize>, Vec<u8>);

impl Given {
    /// The array, which messages call `name`.
    pub fn array(&self, name: &str) -> Result<Array> {
        let Self(scalar, shape, bytes) = self;
        let scalar: Scalar = scalar.parse().map_err(|cause| Error::Value(format!("in {name}, {cause}")))?;
        if shape.iter().copied().try_fold(scalar.bytes(), usize::checked_mul) != Some(bytes.len()) {
            return Err(Error::Size(format!("{name} is {} of {scalar}, but has {} bytes", Shape(shape), bytes.len())));
        }
        Ok(Array::from_bytes(scalar, shape, bytes.to_vec()))
    }

    /// The array, converted to `scalar`.
    pub fn array_of(&self, name: &str, scalar: Scalar) -> Result<Array> {
        self.array(name)?.convert_named(name, scalar)
    }
}

/// Arrays that keep their names.
pub fn named(given: &[(String, Given)]) -> Result<Vec<(String, Array)>> {
    let what = |name: &str| if name.is_empty() { "the input".into() } else { format!("`{name}`") };
    given.iter().map(|(name, it)| Ok((name.clone(), it.array(&what(name))?))).collect()
}

pub fn returned(array: &Array) -> Returned {
    (array.scalar().to_string(), array.shape().into(), array.bytes().into())
}
