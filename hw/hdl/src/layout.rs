//! How the bits of a net divide into named fields.

use std::ops::Range;
use std::sync::Arc;

use rust_hdl::prelude::{Synth, TypeDescriptor, TypeKind, clog2};

/// The type of a net. In the Verilog, each field of a record is a signal of its own, called `NET_FIELD`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    /// A plain vector of this many bits.
    Bits(usize),
    /// Named fields, least significant first.
    Record(Arc<[(String, Layout)]>),
}

/// A part of a net that is no record: one Verilog signal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leaf {
    /// Its Verilog name.
    pub name: String,
    /// Its lowest bit in the net.
    pub low: usize,
    /// Its number of bits.
    pub width: usize,
}

impl Layout {
    /// The layout of a rust-hdl type, such as a `LogicStruct`.
    pub fn of<T: Synth>() -> Self {
        Self::from(&T::descriptor())
    }

    /// A record with these fields, least significant first.
    pub fn record<'a>(fields: impl IntoIterator<Item = (&'a str, Layout)>) -> Self {
        Self::Record(fields.into_iter().map(|(name, layout)| (name.into(), layout)).collect())
    }

    /// Number of bits.
    pub fn width(&self) -> usize {
        match self {
            Self::Bits(width) => *width,
            Self::Record(fields) => fields.iter().map(|(_, layout)| layout.width()).sum(),
        }
    }

    /// The name, lowest bit and layout of each field. A plain vector has none.
    pub fn fields(&self) -> impl Iterator<Item = (&str, usize, &Layout)> {
        let fields = if let Self::Record(fields) = self { &fields[..] } else { &[] };
        fields
            .iter()
            .scan(0, |end, (name, layout)| Some((name.as_str(), std::mem::replace(end, *end + layout.width()), layout)))
    }

    /// The Verilog signals of a net called `name`, least significant first.
    pub fn leaves(&self, name: &str) -> Vec<Leaf> {
        self.leaves_among(name, 0..usize::MAX)
    }

    /// Those of them that hold some of `bits`.
    pub(crate) fn leaves_among(&self, name: &str, bits: Range<usize>) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.gather(&mut name.to_owned(), &mut 0, &bits, &mut leaves);
        leaves
    }

    /// Moves `low` past this part of a net, or at least past `bits`.
    fn gather(&self, name: &mut String, low: &mut usize, bits: &Range<usize>, leaves: &mut Vec<Leaf>) {
        match self {
            &Self::Bits(width) => {
                leaves.extend((bits.start < *low + width).then(|| Leaf { name: name.clone(), low: *low, width }));
                *low += width;
            }
            Self::Record(fields) => {
                let length = name.len();
                for (field, layout) in fields.iter() {
                    if *low >= bits.end {
                        break;
                    }
                    name.extend(["_", field]);
                    layout.gather(name, low, bits, leaves);
                    name.truncate(length);
                }
            }
        }
    }

    /// The layout of `width` bits from bit `low` up: a record, if they are exactly one.
    pub(crate) fn part(&self, low: usize, width: usize) -> Self {
        if width == self.width() {
            return self.clone();
        }
        let holder = self.fields().find(|&(_, start, layout)| start <= low && low + width <= start + layout.width());
        holder.map_or(Self::Bits(width), |(_, start, layout)| layout.part(low - start, width))
    }
}

impl From<usize> for Layout {
    fn from(width: usize) -> Self {
        Self::Bits(width)
    }
}

impl From<&TypeDescriptor> for Layout {
    fn from(descriptor: &TypeDescriptor) -> Self {
        match &descriptor.kind {
            TypeKind::Bits(width) | TypeKind::Signed(width) => Self::Bits(*width),
            TypeKind::Enum(variants) => Self::Bits(clog2(variants.len())),
            TypeKind::Composite(fields) => Self::record(fields.iter().map(|it| (&*it.fieldname, Self::from(&it.kind)))),
        }
    }
}
