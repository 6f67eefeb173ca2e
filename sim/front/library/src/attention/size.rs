//! The size of attention, as users type it and as arrays have it.

use std::fmt;
use std::str::FromStr;

use warpmesh_sw::attention::{MAX_HEAD, Problem};

use crate::error::{Result, bail, ensure};
use crate::size::{TIMES, sides};
use crate::{Error, Shape};

/// The sizes of attention's arrays, within the limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AttentionSize {
    /// How many sequences there are.
    pub batch: usize,
    /// The heads of queries in each.
    pub heads: usize,
    /// The heads of keys and of values: a divisor of that.
    pub key_heads: usize,
    /// The sequence length, which is the number of queries in a head.
    pub length: usize,
    /// The number of keys and of values in a head.
    pub key_length: usize,
    /// The head size, which is the number of columns.
    pub head: usize,
}

impl AttentionSize {
    /// The longest sequence.
    pub const MAX_LENGTH: usize = Self::MAX_ELEMENTS / MAX_HEAD as usize;

    /// Most elements in one array.
    pub const MAX_ELEMENTS: usize = 1 << 26;

    /// One head with as many keys as queries. Checks the limits.
    pub fn new(length: usize, head: usize) -> Result<Self> {
        Self::from_sides([1, 1, length, head])
    }

    /// As many keys as queries, whose sides are the batch, the heads, the length and the head size.
    pub fn from_sides([batch, heads, length, head]: [usize; 4]) -> Result<Self> {
        Self { batch, heads, key_heads: heads, length, key_length: length, head }.checked()
    }

    /// The same queries with other keys and values.
    pub fn with_keys(self, key_heads: usize, key_length: usize) -> Result<Self> {
        Self { key_heads, key_length, ..self }.checked()
    }

    /// The size of Q, K and V. Each is given by its name and its shape.
    pub fn of([q, k, v]: [(&str, &[usize]); 3]) -> Result<Self> {
        let describe = |(name, shape): (&str, &[usize])| format!("{name} is {}", Shape(shape));
        let both = |a, b| format!("{} and {}", describe(a), describe(b));
        let Some((queries, keys)) = four_sides(q.1).zip(four_sides(k.1)).filter(|_| q.1.len() > 1) else {
            let wrong = describe(if (2..=4).contains(&q.1.len()) { k } else { q });
            bail!(Size, "{wrong}, but two to four dimensions are needed: [[BATCH x] HEADS x] SEQ x DIM");
        };
        ensure!(k.1 == v.1, Size, "{}, but K and V must have one shape", both(k, v));
        ensure!(q.1.len() == k.1.len(), Size, "{}, but they must have as many dimensions", both(q, k));
        ensure!(queries[3] == keys[3], Size, "{}, but they must have one head size, the last side", both(q, k));
        ensure!(queries[0] == keys[0], Size, "{}, but they must have one batch, the first side", both(q, k));
        let size = Self::from_sides(queries).map_err(|limit| Error::Size(format!("{}: {limit}", describe(q))))?;
        size.with_keys(keys[1], keys[2]).map_err(|limit| Error::Size(format!("{}: {limit}", both(q, k))))
    }

    /// Checks that a mask, given by its name and its shape, can be broadcast to the scores.
    pub fn check_mask(self, name: &str, shape: &[usize]) -> Result<()> {
        let scores = [self.batch, self.heads, self.length, self.key_length];
        let fits = |sides: [usize; 4]| sides.iter().zip(scores).all(|(&side, full)| side == full || side == 1);
        ensure!(
            four_sides(shape).is_some_and(fits) && shape.last() == Some(&self.key_length),
            Size,
            "{name} is {}, but a mask must be BATCH x HEADS x SEQ x KEYS, which is {}; each of the first three may be \
             1, and leading ones may be left out",
            Shape(shape),
            Shape(&scores)
        );
        Ok(())
    }

    /// The kernel's problem of this size, with no causal mask and the usual scale.
    pub fn problem(self) -> Problem {
        let Self { batch, heads, key_heads, length, key_length, head } = self;
        let [batch, heads, key_heads, length, key_length, head] =
            [batch, heads, key_heads, length, key_length, head].map(|side| side as u32);
        Problem { batch, heads, key_heads, key_length, ..Problem::new(length, head) }
    }

    /// The shapes of Q and of K, without the leading sides that are 1 in both.
    pub(super) fn shapes(self) -> [Vec<usize>; 2] {
        let unused = if self.batch > 1 { 0 } else { 1 + usize::from(self.heads == 1) };
        [(self.heads, self.length), (self.key_heads, self.key_length)]
            .map(|(heads, length)| [self.batch, heads, length, self.head][unused..].into())
    }

    fn checked(self) -> Result<Self> {
        let Self { batch, heads, key_heads, length, key_length, head } = self;
        for (name, side, most) in [
            ("head size", head, MAX_HEAD as usize),
            ("sequence length", length, Self::MAX_LENGTH),
            ("number of keys", key_length, Self::MAX_LENGTH),
            ("number of heads", heads, Self::MAX_LENGTH),
            ("number of key heads", key_heads, heads),
            ("batch", batch, Self::MAX_LENGTH),
        ] {
            ensure!((1..=most).contains(&side), Size, "the {name} is {side}, but must be 1 to {most}");
        }
        ensure!(heads.is_multiple_of(key_heads), Size, "{heads} heads cannot share {key_heads} key heads evenly");
        for (name, shape) in ["Q", "K"].into_iter().zip(self.shapes()) {
            let (count, limit) = (shape.iter().map(|&side| side as u128).product::<u128>(), Self::MAX_ELEMENTS);
            ensure!(count <= limit as u128, Size, "{name} has {count} elements, and the limit is {limit}");
        }
        Ok(self)
    }
}

/// A shape with ones before it, unless it has more than four sides.
pub(super) fn four_sides(shape: &[usize]) -> Option<[usize; 4]> {
    let mut sides = [1; 4];
    sides[4usize.checked_sub(shape.len())?..].copy_from_slice(shape);
    Some(sides)
}

impl FromStr for AttentionSize {
    type Err = Error;

    /// Reads `SEQxDIM`, `HEADSxSEQxDIM` or `BATCHxHEADSxSEQxDIM`, spelt as a [`crate::Size`] may be.
    fn from_str(text: &str) -> Result<Self> {
        let form = "whole numbers as SEQxDIM, HEADSxSEQxDIM or BATCHxHEADSxSEQxDIM, such as 256x64 or 12x128x32";
        Self::from_sides(match text.split(TIMES).count() {
            2 => sides(text, form, Self::MAX_LENGTH).map(|[length, head]| [1, 1, length, head]),
            3 => sides(text, form, Self::MAX_LENGTH).map(|[heads, length, head]| [1, heads, length, head]),
            _ => sides(text, form, Self::MAX_LENGTH),
        }?)
    }
}

impl fmt::Display for AttentionSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [q, k] = self.shapes();
        write!(f, "{}", Shape(&q))?;
        if k == q { Ok(()) } else { write!(f, ", with keys of {}", Shape(&k)) }
    }
}
