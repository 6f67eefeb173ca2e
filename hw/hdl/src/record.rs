//! Access by field name to nets that carry a rust-hdl `LogicStruct`.

use rust_hdl::prelude::{Synth, TypeDescriptor, TypeKind, clog2};

use crate::Net;

fn width_of(descriptor: &TypeDescriptor) -> usize {
    match &descriptor.kind {
        TypeKind::Bits(width) | TypeKind::Signed(width) => *width,
        TypeKind::Enum(variants) => clog2(variants.len()),
        TypeKind::Composite(fields) => fields.iter().map(|field| width_of(&field.kind)).sum(),
    }
}

/// The names and widths of a record's fields, least significant first.
pub fn record_layout(record: &TypeDescriptor) -> Vec<(String, usize)> {
    let TypeDescriptor { name, kind } = record;
    let TypeKind::Composite(fields) = kind else { panic!("{name} has no fields") };
    fields.iter().map(|field| (field.fieldname.clone(), width_of(&field.kind))).collect()
}

impl Net {
    /// A `T` made of a value for each of its fields, in order.
    pub fn record<'a, T: Synth>(fields: impl IntoIterator<Item = (&'a str, Net)>) -> Net {
        let (given, values): (Vec<_>, Vec<_>) =
            fields.into_iter().map(|(name, value)| ((name.to_owned(), value.width()), value)).unzip();
        assert_eq!(given, record_layout(&T::descriptor()), "these are not the fields of {}", T::descriptor().name);
        Net::from_lanes(values)
    }

    /// The field called `name` of the `T` that this net carries.
    pub fn field<T: Synth>(&self, name: &str) -> Net {
        assert!(self.width() == T::BITS, "`{}` does not carry a {}", self.text, T::descriptor().name);
        let mut low = 0;
        for (field, width) in record_layout(&T::descriptor()) {
            if field == name {
                return self.slice(low, width);
            }
            low += width;
        }
        panic!("{} has no field `{name}`", T::descriptor().name)
    }
}
