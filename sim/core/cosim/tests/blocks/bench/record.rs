//! The records that travel between blocks, as plain numbers.

use std::collections::BTreeMap;
use std::ops::Index;

use rust_hdl::prelude::Synth;
use warpmesh_hdl::Layout;
use warpmesh_isa::Command;

use crate::bench::Bench;

/// A value for each field. Those that are not named are 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record(BTreeMap<String, usize>);

/// `record! { row: 3, relu: true, ..base }`, in which the base may be left out.
macro_rules! record {
    ($($field:ident: $value:expr,)* ..$base:expr) => { $base.clone()$(.with(stringify!($field), $value as usize))* };
    ($($field:ident: $value:expr),* $(,)?) => {
        record! { $($field: $value,)* ..crate::bench::record::Record::default() }
    };
}
pub(crate) use record;

impl Record {
    pub fn with(mut self, field: &str, value: usize) -> Self {
        self.0.insert(field.into(), value);
        self.0.retain(|_, value| *value != 0);
        self
    }

    pub fn flag(&self, field: &str) -> bool {
        self[field] != 0
    }
}

impl Index<&str> for Record {
    type Output = usize;

    fn index(&self, field: &str) -> &usize {
        self.0.get(field).unwrap_or(&0)
    }
}

/// For each bit of a `T`, its field and its place in that field.
fn layout<T: Synth>() -> Vec<(String, usize)> {
    let bits = |(name, _, part): (&str, _, &Layout)| Vec::from_iter((0..part.width()).map(|bit| (name.into(), bit)));
    Layout::of::<T>().fields().flat_map(bits).collect()
}

impl Record {
    /// The bytes of a port that carries this as a `T`.
    pub fn pack<T: Synth>(&self) -> Vec<u8> {
        let byte = |bits: &[(String, usize)]| {
            bits.iter().rfold(0, |high, (field, bit)| high << 1 | (self[field] >> bit & 1) as u8)
        };
        let bytes: Vec<u8> = layout::<T>().chunks(8).map(byte).collect();
        assert_eq!(&Self::unpack::<T>(&bytes), self, "this is no {}", T::descriptor().name);
        bytes
    }

    pub fn unpack<T: Synth>(bytes: &[u8]) -> Self {
        let mut record = Self::default();
        for (index, (field, bit)) in layout::<T>().into_iter().enumerate() {
            if bytes[index / 8] >> (index % 8) & 1 == 1 {
                *record.0.entry(field).or_default() |= 1 << bit;
            }
        }
        record
    }
}

impl Bench {
    /// Offers a packed record, if there is one.
    pub fn offer_word(&mut self, stream: &'static str, word: Option<&Vec<u8>>) {
        self.set_bytes(&format!("{stream}_data"), word.map_or(&[], Vec::as_slice)).offer(stream, word.is_some());
    }
}

/// A command as it leaves the command port: the operands, the number, and whether it is an undefined CISC word.
pub fn pack_command(command: Command, is_undefined: bool) -> Vec<u8> {
    [&command.operands().to_le_bytes()[..], &[command.number | u8::from(is_undefined) << 7]].concat()
}
