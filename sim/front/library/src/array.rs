//! Arrays of numbers as the device holds them: dense, row-major and little-endian.

use std::fmt;
use std::str::FromStr;

use half::{bf16, f16};
use num_traits::NumCast;
use warpmesh_isa::{Element, NumberFormat};

use crate::error::{Result, bail};

/// Declares [`Scalar`] from one row per type: the variant, the Rust type, its name, and how a value becomes one.
macro_rules! scalars {
    ($($variant:ident($type:ty, $name:literal, $narrow:expr),)*) => {
        /// The type of an array's values.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Scalar {
            $(#[doc = $name] $variant,)*
        }

        impl Scalar {
            const ALL: &[Self] = &[$(Self::$variant,)*];

            /// Size of one value.
            pub const fn bytes(self) -> usize {
                match self { $(Self::$variant => size_of::<$type>(),)* }
            }

            fn decode<T: NumCast>(self, bytes: &[u8]) -> T {
                let value = match self {
                    $(Self::$variant => bytes.try_into().ok().map(<$type>::from_le_bytes).and_then(NumCast::from),)*
                };
                value.expect("the bytes of one value, and a type that holds it")
            }

            /// Appends `value`, rounded to nearest if this is a float. An integer takes only what it holds exactly.
            fn encode(self, value: f64, bytes: &mut Vec<u8>) -> Option<()> {
                match self { $(Self::$variant => bytes.extend(<$type>::to_le_bytes($narrow(value)?)),)* }
                Some(())
            }
        }

        impl fmt::Display for Scalar {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $(Self::$variant => $name,)* })
            }
        }
    };
}

scalars! {
    F16(f16, "float16", |value| Some(f16::from_f32(round_to_odd(value)))),
    Bf16(bf16, "bfloat16", |value| Some(bf16::from_f32(round_to_odd(value)))),
    F32(f32, "float32", |value| Some(value as f32)),
    F64(f64, "float64", Some),
    I8(i8, "int8", whole),
    I16(i16, "int16", whole),
    I32(i32, "int32", whole),
    I64(i64, "int64", whole),
    U8(u8, "uint8", whole),
    U16(u16, "uint16", whole),
    U32(u32, "uint32", whole),
    U64(u64, "uint64", whole),
    Bool(u8, "bool", |value| whole(value).filter(|&it: &u8| it <= 1)),
}

impl FromStr for Scalar {
    type Err = crate::Error;

    /// Takes NumPy's name for a type, in any letter case.
    fn from_str(name: &str) -> Result<Self> {
        let Some(&scalar) = Self::ALL.iter().find(|it| it.to_string().eq_ignore_ascii_case(name)) else {
            let names = Vec::from_iter(Self::ALL.iter().map(Self::to_string)).join(", ");
            bail!(Value, "`{name}` is not a type; the types are {names}")
        };
        Ok(scalar)
    }
}

fn whole<T: NumCast>(value: f64) -> Option<T> {
    T::from(value).filter(|_| value.fract() == 0.0)
}

/// Narrows so that a second rounding, to a 16-bit type, gives what a single rounding would have.
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    if !nearest.is_finite() || nearest as f64 == value {
        return nearest;
    }
    let toward_zero = nearest.to_bits() - (nearest.abs() as f64 > value.abs()) as u32;
    f32::from_bits(toward_zero | 1)
}

impl Scalar {
    /// Whether it is a floating-point type.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::Bf16 | Self::F32 | Self::F64)
    }

    /// The type of A and B on a unit of this kind.
    pub fn operand(element: Element) -> Self {
        Self::of(element.formats().element)
    }

    /// The type of the accumulator, and so of the bias.
    pub fn accumulator(element: Element) -> Self {
        Self::of(element.formats().sum)
    }

    /// The type of C.
    pub fn result(element: Element) -> Self {
        Self::of(element.formats().result)
    }

    fn of(format: NumberFormat) -> Self {
        format.name.parse().expect("NumPy's name for a type")
    }
}

/// The sides of an array, outermost first. It prints as `17x33`.
pub struct Shape<'a>(pub &'a [usize]);

impl fmt::Display for Shape<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [] => f.write_str("a single number"),
            [length] => write!(f, "a vector of {length}"),
            sides => f.write_str(&sides.iter().map(usize::to_string).collect::<Vec<_>>().join("x")),
        }
    }
}

/// An array of any number of dimensions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Array {
    scalar: Scalar,
    shape: Vec<usize>,
    bytes: Vec<u8>,
}

impl Array {
    /// Wraps little-endian values in row-major order. Panics unless there are as many as `shape` says.
    pub fn from_bytes(scalar: Scalar, shape: &[usize], bytes: Vec<u8>) -> Self {
        assert_eq!(bytes.len(), shape.iter().product::<usize>() * scalar.bytes(), "{shape:?} of {scalar}");
        Self { scalar, shape: shape.into(), bytes }
    }

    /// The array whose `n`th value in row-major order is `value(n)`. Floats round to nearest and overflow to
    /// infinity; a value that an integer type cannot hold is an error that names the element.
    pub fn from_fn(scalar: Scalar, shape: &[usize], mut value: impl FnMut(usize) -> f64) -> Result<Self> {
        let length = shape.iter().product();
        let mut array = Self { scalar, shape: shape.into(), bytes: Vec::with_capacity(length * scalar.bytes()) };
        for n in 0..length {
            let value = value(n);
            if scalar.encode(value, &mut array.bytes).is_none() {
                let problem = if value.fract() == 0.0 { "out of range" } else { "not a whole number" };
                bail!(Value, "element {:?} is {value}, which {scalar} cannot hold: it is {problem}", array.index(n));
            }
        }
        Ok(array)
    }

    /// The same values in another type. Floats are rounded, but no finite value may become infinite.
    pub fn convert(self, scalar: Scalar) -> Result<Self> {
        if scalar == self.scalar {
            return Ok(self);
        }
        if matches!((self.scalar, scalar), (Scalar::I64, Scalar::U64) | (Scalar::U64, Scalar::I64)) {
            // Binary64 would round these. What both types hold has the same bits in each.
            let mut values = self.bytes.chunks(scalar.bytes()).map(|it| self.scalar.decode::<i128>(it)).enumerate();
            if let Some((n, value)) = values.find(|it| !(0..=i64::MAX.into()).contains(&it.1)) {
                bail!(Value, "element {:?} is {value}, which {scalar} cannot hold: it is out of range", self.index(n));
            }
            return Ok(Self { scalar, ..self });
        }
        let converted = Self::from_fn(scalar, &self.shape, |n| self.get(n))?;
        if let Some(n) = converted.values().zip(self.values()).position(|(new, old)| new.is_infinite() && new != old) {
            let (index, value) = (self.index(n), self.get(n));
            bail!(Value, "element {index:?} is {value:e}, which {scalar} cannot hold: it is out of range");
        }
        Ok(converted)
    }

    /// [`Self::convert`], with an error that says which array it is about.
    pub fn convert_named(self, name: &str, scalar: Scalar) -> Result<Self> {
        self.convert(scalar).map_err(|cause| crate::Error::Value(format!("in {name}, {cause}")))
    }

    /// The same values with the order of the dimensions reversed, which for a matrix is its transpose.
    pub fn transposed(&self) -> Self {
        let size = self.scalar.bytes();
        let mut bytes = Vec::with_capacity(self.bytes.len());
        for n in 0..self.bytes.len() / size {
            let step = |(rest, place): (usize, usize), &side: &usize| (rest / side, place * side + rest % side);
            let (_, place) = self.shape.iter().fold((n, 0), step);
            bytes.extend_from_slice(&self.bytes[place * size..][..size]);
        }
        Self { scalar: self.scalar, shape: self.shape.iter().rev().copied().collect(), bytes }
    }

    /// The type of the values.
    pub fn scalar(&self) -> Scalar {
        self.scalar
    }

    /// The sides, outermost first.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The values as the device holds them.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The `n`th value in row-major order.
    pub fn get(&self, n: usize) -> f64 {
        self.scalar.decode(&self.bytes[n * self.scalar.bytes()..][..self.scalar.bytes()])
    }

    /// The values in row-major order. All but the largest 64-bit integers are exact.
    pub fn values(&self) -> impl ExactSizeIterator<Item = f64> {
        self.bytes.chunks(self.scalar.bytes()).map(|bytes| self.scalar.decode(bytes))
    }

    /// The subscripts of the `n`th value.
    pub fn index(&self, mut n: usize) -> Vec<usize> {
        let mut index = self.shape.clone();
        for side in index.iter_mut().rev() {
            (n, *side) = (n / *side, n % *side);
        }
        index
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn convert(value: f64, scalar: Scalar) -> Result<f64> {
        Ok(Array::from_fn(Scalar::F64, &[2, 3], |n| if n == 5 { value } else { 0.0 })?.convert(scalar)?.get(5))
    }

    #[test]
    fn narrowing_rounds_once() {
        let tiny = 2f64.powi(-45);
        for (scalar, step) in [(Scalar::F16, 2f64.powi(-10)), (Scalar::Bf16, 2f64.powi(-7))] {
            assert_eq!(convert(1.0 + step / 2.0, scalar).unwrap(), 1.0);
            assert_eq!(convert(1.0 + step / 2.0 + tiny, scalar).unwrap(), 1.0 + step);
            assert_eq!(convert(-1.0 - 1.5 * step + tiny, scalar).unwrap(), -1.0 - step);
        }
    }

    #[test]
    fn the_largest_integers_change_type_exactly_or_not_at_all() {
        let convert =
            |value: u64| Array::from_bytes(Scalar::U64, &[1], value.to_le_bytes().into()).convert(Scalar::I64);
        assert_eq!(convert((1 << 62) + 1).unwrap().bytes(), ((1i64 << 62) + 1).to_le_bytes());
        assert!(convert(1 << 63).unwrap_err().to_string().contains("is 9223372036854775808"));
    }

    #[test]
    fn what_a_type_cannot_hold_is_refused_by_its_subscripts() {
        for (value, scalar) in [(128.0, Scalar::I8), (0.5, Scalar::I8), (f64::NAN, Scalar::I32), (7e4, Scalar::F16)] {
            let message = convert(value, scalar).unwrap_err().to_string();
            assert!(message.starts_with("element [1, 2] is"), "{message}");
        }
        assert_eq!(convert(-128.0, Scalar::I8).unwrap(), -128.0);
        assert_eq!(convert(f64::INFINITY, Scalar::F16).unwrap(), f64::INFINITY);
    }
}
